# A plan, as a planning model might write one: here, a three-scene telling of story.yaml.
#
#     readerloop check plan.yaml --story story.yaml
#
# To see the gate fail, make a beat deny the canon: "There is no glacier".
scene_count: 3
arcs:
  - theme: secrets and duty
    progression: The secrets come back early, and duty says to publish them
    scenes:
      - objective: Oda books in a biscuit tin that is due in nineteen years
        conflict: Its owner is alive and waiting at the counter
        beats:
          - action: Oda works out that her own letter will be out by autumn
        events: [{kind: acts, entity: Oda}]
      - objective: Oda asks Kasimir why the early parcels are wet
        conflict: She last spoke to him on the day he came home with half a rope
        beats:
          - action: He takes her up the ice, where they can hear water lapping
        events: [{kind: acts, entity: Oda}, {kind: acts, entity: Kasimir}]
  - theme: grief and forgiveness
    progression: Grief gives way to forgiveness
    scenes:
      - objective: Oda claims the letter that she posted at nine years old
        conflict: It weighs a gram more than it did
        beats:
          - action: She finds her mother's answer inside
        events: [{kind: acts, entity: Oda}]
emotion_trajectory:
  - {position: 0.1, emotion: unease}
  - {position: 0.5, emotion: grief}
  - {position: 0.85, emotion: fear}
  - {position: 1.0, emotion: peace}
