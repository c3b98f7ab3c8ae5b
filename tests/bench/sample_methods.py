"""Methods as users write them."""

import os
import random

DICE = random.Random(0)


class Obeys:
    step = 0.15

    def __init__(self, story):
        self.defaults, self.preferences = story.axes, {}

    def observe(self, feedback):
        own = self.preferences.setdefault(feedback.reader, dict(self.defaults))
        for axis, direction in (feedback.wants or {}).items():
            own[axis] = min(1, max(0, own[axis] + self.step * direction))

    def state(self, reader, chapter, context):
        return {"preferences": self.preferences.get(reader, {})}


class Defies(Obeys):
    step = -0.15


class Plans(Obeys):
    state = None

    def plan(self, reader, chapter, context):
        return {"axes": self.preferences.get(reader, {})}


class SharesItsStore(Obeys):
    store = {}  # noqa: RUF012

    def __init__(self, story):
        self.defaults, self.preferences = story.axes, self.store


class Gambles(Obeys):
    def observe(self, feedback):
        if DICE.random() < 0.9 and random.random() < 0.9:
            super().observe(feedback)


class Raises(Obeys):
    def observe(self, feedback):
        return {1: None, 2: None}[feedback.chapter]


class Dies(Obeys):
    def observe(self, feedback):
        os._exit(1)


class Prints(Obeys):
    def observe(self, feedback):
        print("heard", feedback.event_id)


class Watchful:
    def __init__(self, story):
        self.story, self.latest, self.ids = story, {}, set()

    def observe(self, feedback):
        assert feedback.event_id not in self.ids
        assert feedback.axes.keys() == self.story.axes.keys()
        assert feedback.context in self.story.contexts
        self.ids.add(feedback.event_id)
        self.latest[feedback.reader] = max(feedback.chapter, self.latest.get(feedback.reader, 0))

    def state(self, reader, chapter, context):
        assert chapter > self.latest.get(reader, 0)
        return {}


class CannotExplain(Obeys):
    def explain(self, reader, chapter, context):
        raise NotImplementedError


class BreaksTheBrief(Obeys):
    def plan(self, reader, chapter, context):
        return {"scene": {"objective": "Suddenly Benno returns"}, "events": [{"kind": "acts", "entity": "Benno"}]}
