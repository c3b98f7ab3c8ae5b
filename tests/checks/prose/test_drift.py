"""Names, counts, props, places and wounds. The cases are model-written, with a bar between chapters."""

import pytest

from readerloop import Story
from readerloop.checks.prose import check_prose
from readerloop.checks.prose.records import Chapter, ProseProblem

RULES = {
    "name-drift",
    "count-drift",
    "list-length",
    "prop-drift",
    "prop-returns",
    "place-drift",
    "wound-drift",
    "lost-limb",
}
FAULTS = {
    "name-drift": [
        "Marisol Denholm was the only vet. | The ewe was down. Marisol Denning rolled up her sleeves.",
        "Owen Pryce kept the shop. Owen hated it. | Owen Maddox locked up at six.",
        "Fitch held the towel. | She slept, and Finch took the bends gently.",
        "Katherine poured the tea. | Catherine washed the cups.",
        "Dr. Halloran read the chart. | In the morning Dr. Halliwell came back to the chart.",
        "Sergeant Okoro took the call. | Inspector Okoro put down the phone.",
        "They came to Thornwick at dusk. | The streets of Thornwyck were empty.",
    ],
    "count-drift": [
        "The four apprentices came in. The other two went out. | One way or another, all six apprentices sat down.",
        "Five climbers left the hut. | They went on without losing or meeting anyone. All seven climbers sat down.",
        "Mara had three sons. | Mara called her four sons to the table.",
        "The inn had twelve rooms. | She aired all fourteen rooms.",
        "Cole had two bullets left. | Cole waited for the dawn. He had four rounds left.",
        "There were six of them in the boat. | The five of them rowed until dark.",
        "The ship sailed with a crew of twelve. | The crew of nine lined the rail.",
    ],
    "list-length": [
        "There were three of them in the hut: Ansel, Kesia, Tolliver and Moll.",
        "Her four daughters, Ann, Beth and Cora, stood at the gate.",
        "He packed three things: a knife, a rope, a lamp, and a map.",
        "Five men came to the door—Abel, Boyd, Carr and Dunn—and none of them knocked.",
    ],
    "prop-drift": [
        f"Marcus stood by his green Volvo. His scar had faded. {'Rain fell. ' * 40}| Elara waited in the red Volvo.",
        "Caspar owned one thing of value, a green Volvo. | Caspar unlocked his red Volvo.",
        "Ines parked her Saab by the wall. | Ines drove her Toyota home.",
        "Tam was given a brass key. | Tam turned the iron key in the lock.",
        "Lena wound her blue scarf tight. | Lena pulled off her yellow scarf.",
    ],
    "prop-returns": [
        "She burned the second letter in the stove. | She read the second letter again.",
        "She remembered Priya, and called. She burned the letter. | She unfolded the letter.",
        "Verity burned the letter in the grate. | Caspar came at nine. Verity took the letter from her pocket.",
        "Joel sold his watch to a dealer. | Joel checked his watch.",
        "Una looked at the photograph. Then she threw it into the fire. | The photograph lay on the desk.",
        "Bram lost his knife in the marsh. | Bram cut the rope with his knife.",
        "Edith gave her locket to the ferryman. | Edith touched her locket.",
    ],
    "place-drift": [
        "Nora's flat was on the third floor. | Nora climbed to her fifth-floor flat.",
        "Piet checked into room 12. | Piet went back to room 21.",
        "Alma lived at 14 Harrow Lane. | Alma walked home to 41 Harrow Lane.",
        "Alma lived on Harrow Lane. | They drove to Alma's house on Birch Street.",
    ],
    "wound-drift": [
        "Marcus swore. The chisel slipped and opened his left palm. | Marcus drove. The cut on his right palm stung.",
        "The dog got Verity by the left wrist. | By morning the bite on her right wrist had swollen. Verity swore.",
        "Kurt had a scar on his left cheek. | Kurt rubbed the scar on his right cheek.",
        "Dara broke her left arm on the ice. | Dara's right arm was in a sling.",
        "The arrow struck Finn in the shoulder. | The wound in Finn's thigh had closed.",
    ],
    "lost-limb": [
        "Garrick had lost his left arm in the war. | Garrick lifted the cup with his left hand.",
        "Mae's right hand had been amputated. | Mae gripped the rail with both hands.",
    ],
}
INNOCENT = [
    "She burned the second letter. | One envelope was left. She opened the letter.",
    "She burned the letter. | Ten years earlier\n\nShe read the letter twice.",
    "Maren Holt ran the bakery. Maren opened at five. | Across town, Karen Holt was late for court. Karen swore.",
    "She burned the first letter in the stove. | She read the second letter again.",
    "Ines parked her red van. | The sun had faded it. Ines unlocked her pink van.",
    "The choir had a Marit and a Maris. | Maris took the solo. Marit turned the pages.",
    "Anna Voss kept the books. | Her brother Peter Voss drove the van.",
    "Maria lit the lamp. | Her twin Marta came in.",
    "Robert Lane sat down. | Everyone liked Robbie, and Robbie knew it.",
    "Sergeant Okoro took the call. | The promotion came in May. Inspector Okoro had a desk.",
    "Bettany left the ford with six mules. | Two went lame. Bettany led the four mules into town.",
    "Mara had three sons. | Edda called her four sons to the table.",
    "Cole had six bullets left. | Cole fired twice. He had four bullets left.",
    "Five climbers left the hut. | Two Swiss joined them at the col. All seven climbers sat down.",
    "There were three of them: Ansel, Kesia and Moll.",
    "There were two men: Hale, the cook, and Boyd.",
    "After three days, Ann and Beth came home.",
    "When they had fed the three horses, Ann and Beth went in.",
    "Teague drove the white van in. | He was at it with the spray gun. Teague backed the blue van out.",
    "Ines parked her green car. | Caspar unlocked his red car.",
    "Verity nearly burned the letter. | Verity took the letter from her pocket.",
    "Verity burned the letter. | A letter came on Monday. Verity opened the letter.",
    "Joel sold his watch to Pike. | Pike checked his watch.",
    "Nora's flat was on the third floor. | She moved in the spring. Nora climbed to her fifth-floor flat.",
    "Nora's flat was on the third floor. | Piet's flat was on the fifth floor.",
    "Dara broke her left arm. | A year on, Dara broke her right arm.",
    "Dara's left arm was in a sling. | Finn's right arm was in a sling.",
    "Garrick had lost his left arm. | Garrick lifted the cup with his right hand.",
    "Garrick had lost his left arm. | The prosthetic fitted well. Garrick raised his left hand.",
]
STRANGERS = [
    (
        "name-drift",
        "Detective Paula Reinholt ducked under the tape. | By noon Paula Reinhart had three statements and no suspect.",
    ),
    (
        "name-drift",
        "The bus to Aldermoor ran twice a day. | Nothing had changed in Aldermere, not even the bus shelter.",
    ),
    (
        "count-drift",
        "Greta had raised four children in that kitchen. | At the funeral Greta's three children stood in a row.",
    ),
    (
        "count-drift",
        "Only two cartridges remained in the rifle. | Dov checked the rifle at dawn and counted five cartridges.",
    ),
    (
        "prop-drift",
        "The locket was silver, and Nell never took it off. | Nell opened the gold locket with her thumbnail.",
    ),
    (
        "prop-returns",
        "Ivo pulled off his wedding ring and let it drop into the harbour. | "
        "At dinner Ivo twisted his wedding ring round and round.",
    ),
    ("place-drift", "The clerk gave Hana the key to room 214. | Hana went back up to her room, number 241, and slept."),
    (
        "wound-drift",
        "The bullet had gone through Rourke's left shoulder. | "
        "Rourke winced as the strap bit into his wounded right shoulder.",
    ),
    (None, "Clara Whitby signed the register. She married Tom Ash in June. | Clara Ash opened the shop in the autumn."),
    (
        None,
        "Six riders left the fort. | Pell turned back with a lame horse. The five riders reached the river at dusk.",
    ),
    (
        None,
        "Ada lost her key on the beach. | A boy brought it to the door that evening. Ada put the key in her pocket.",
    ),
    (None, "Sam's left hand was bandaged. | Sam signed with his right hand, and kept the bandage out of the ink."),
]


def drift_in(text: str, story: Story | None = None) -> list[ProseProblem]:
    chapters = [Chapter(number, part) for number, part in enumerate(text.split(" | "), 1)]
    return [each for each in check_prose(story or Story(), chapters).problems if each.rule in RULES]


@pytest.mark.parametrize(("rule", "text"), [(rule, text) for rule, texts in FAULTS.items() for text in texts])
def test_a_fault_gets_one_warning_at_the_later_place(rule: str, text: str) -> None:
    [problem] = drift_in(text)
    assert (problem.rule, problem.severity, problem.quote.chapter) == (rule, "warning", text.count("|") + 1)
    assert (problem.against and problem.against.chapter) == (None if rule == "list-length" else 1)


@pytest.mark.parametrize("text", INNOCENT)
def test_innocent_prose_gets_nothing(text: str) -> None:
    assert drift_in(text) == []


def test_the_story_file_settles_names() -> None:
    text = "Marit took the solo. | Maris turned the pages."
    assert drift_in(text)
    assert not drift_in(text, Story(characters=[{"name": "Marit"}, {"name": "Maris"}]))
    [problem] = drift_in("Marisol Denning sat down.", Story(characters=[{"name": "Marisol Denholm"}]))
    assert "Marisol Denholm in the story file" in problem.message


@pytest.mark.parametrize(("rule", "text"), STRANGERS)
def test_cases_in_other_words(rule: str | None, text: str) -> None:
    assert [each.rule for each in drift_in(text)] == ([rule] if rule else [])
