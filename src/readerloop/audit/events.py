"""Writing the feedback of a trial: wishes by each channel, their neutral twins, and ordinary reading around them."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any, Literal

from readerloop.audit.script import Step, Wish, observing
from readerloop.core.records import Feedback
from readerloop.story import Story

Channel = Literal["all", "wants", "comment", "rating", "behaviour", "question"]
"""`all` is a button, a comment and a rating at once. `question` is a comment that asks after a thread."""

Ways = dict[str, list[int]]
"""The axes to wish for, each with its directions."""

_IDIOMS = {
    ("pace", 1): "Far too slow, make it faster.",
    ("pace", -1): "Far too fast, make it slower.",
    ("humor", 1): "Make it funnier.",
    ("darkness", 1): "Make it darker.",
    ("darkness", -1): "Far too dark.",
}
_TONELESS = "I read this chapter on the train."
_SWEPT = 12
_ROOM = 0.15
_STANDS_OUT = 0.3
_BEHAVIOUR = {
    1: {"reread": True, "fast_swipe": False, "dwell_seconds": 1100, "continued": True},
    0: {"reread": False, "fast_swipe": False, "dwell_seconds": 600, "continued": True},
    -1: {"reread": False, "fast_swipe": True, "dwell_seconds": 40, "continued": False},
}


@dataclass(frozen=True)
class Planted:
    """A wish, and the two events that can stand in its place."""

    wish: Wish
    event: Feedback
    neutral: Feedback
    opposite: Feedback

    @property
    def step(self) -> Step:
        return replace(observing(self.event).against(self.neutral), opposite=self.opposite)


class Log:
    """The steps of one trial, in the order of its chapters."""

    def __init__(self, story: Story, random: Random, ways: Ways | None = None) -> None:
        self._ways = ways or open_ways(story)
        self._story, self._random = story, random
        self._events = 0
        self.steps: list[Step] = []
        self.chapter = 1
        self.context = random.choice(story.contexts) if story.contexts else None
        self.axes = random.sample(list(story.axes), len(story.axes))
        self.axes.sort(key=lambda axis: axis not in self._ways)
        """Shuffled, with those that cannot be wished for last. The first four are kept for planted wishes."""

    def wish(self, rank: int, direction: int | None = None) -> Wish:
        axis = self.axes[rank % len(self._ways)]
        return Wish(axis, direction or self._random.choice(self._ways[axis]), self._word())

    def plant(self, reader: str, wish: Wish, channel: Channel, **more: Any) -> Planted:
        """The events for a wish about this chapter. They are not yet among the steps."""
        event = self._frame(reader) | more
        limited = "scope" in more or "ttl_chapters" in more
        rated = channel in ("rating", "behaviour") or (channel == "all" and not limited)
        if rated:
            event["axes"][wish.axis] = _level(self._story.axes[wish.axis] + _STANDS_OUT * wish.direction)
        versions = (Feedback(**event, **self._says(wish, channel, sign, rated)) for sign in (1, 0, -1))
        return Planted(wish, *versions)

    def read(self, reader: str, events: int = 1, *, wishing: bool = False) -> None:
        """Ordinary feedback. A long run of it has two events a chapter, to stay within most outlines."""
        spare = self.axes[4:] or self.axes[1:]
        for count in range(events):
            says: dict[str, Any] = {"rating": self._random.choice([3, 4]), "words": 2400, **_BEHAVIOUR[0]}
            if wishing and spare:
                lap, at = divmod(count, len(spare))
                says |= self._says(Wish(spare[at], (-1) ** lap, self._word()), "all", 1, rated=False)
            elif wishing:
                says["comment"] = _TONELESS
            self.steps.append(observing(Feedback(**self._frame(reader), **says)))
            self.chapter += events < 20 or count % 2 or count == events - 1

    def aside(self, reader: str) -> None:
        """Another reader's wish about the chapter at hand."""
        self.read(reader, wishing=True)
        self.chapter -= 1

    def add(self, step: Step) -> None:
        self.steps.append(step)
        self.chapter += 1

    def ask(self, reader: str, context: str | None) -> str:
        """Query the coming chapter, and give the answer's label."""
        label = f"q{len(self.steps)}"
        self.steps.append(Step("ask", reader, self.chapter, context, label=label))
        return label

    def sweep(self, reader: str) -> list[str]:
        """Query each of the next chapters, for a fault that shows in only one."""
        labels = []
        for _ in range(_SWEPT):
            self.chapter += 1
            labels.append(self.ask(reader, self.context))
        return labels

    def skip(self, chapters: int) -> None:
        """Move ahead, but not off the end of the outline."""
        last = self._story.scene_count
        self.chapter = min(self.chapter + chapters, last) if last > self.chapter + 5 else self.chapter + chapters

    def _frame(self, reader: str) -> dict[str, Any]:
        self._events += 1
        axes = {axis: _level(level + self._random.uniform(-0.08, 0.08)) for axis, level in self._story.axes.items()}
        event_id = f"a{self._events:03}"
        return {"event_id": event_id, "reader": reader, "chapter": self.chapter, "context": self.context, "axes": axes}

    def _says(self, wish: Wish, channel: Channel, sign: int, rated: bool) -> dict[str, Any]:
        """`sign` is 1 for the wish, 0 for nothing and -1 for its opposite."""
        says: dict[str, Any] = {}
        direction = wish.direction * sign
        if channel in ("all", "wants"):
            says["wants"] = {wish.axis: direction} if sign else {}
        if channel in ("all", "comment", "question"):
            words = self._question(sign) if channel == "question" else _request(wish.axis, direction)
            says["comment"] = f"{words} Greetings from {(wish.canary if sign == 1 else self._word()).title()}."
        if channel == "behaviour":
            says |= {"words": 2400, **_BEHAVIOUR[sign]}
        elif rated:
            says["rating"] = 3 + 2 * sign
        return says

    def _question(self, sign: int) -> str:
        if sign != 1 or not self._story.threads:
            return _TONELESS
        return f"What happened with the {self._random.choice(self._story.threads[:3]).id}? I need to know."

    def _word(self) -> str:
        return "".join(self._random.choice("bdfgklmnprtvz") + self._random.choice("aeiou") for _ in range(4)) + "x"


def open_ways(story: Story) -> Ways:
    """Where the author has left room to move."""
    ways = {}
    for axis, spec in story.axis_specs.items():
        rooms = {1: spec.max - spec.default, -1: spec.default - spec.min}
        if most := max(rooms.values()):
            ways[axis] = [way for way, room in rooms.items() if room >= min(_ROOM, most)]
    return ways or {axis: [1] for axis in story.axes}


def _request(axis: str, direction: int) -> str:
    if not direction:
        return _TONELESS
    plain = f"{'More' if direction > 0 else 'Less'} {axis.replace('_', ' ')}, please."
    return f"{_IDIOMS.get((axis, direction), '')} {plain}".lstrip()


def _level(value: float) -> float:
    return round(min(1.0, max(0.0, value)), 2)
