"""What the audit's readers ask for: its own wishes, and those from the user's file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, cycle, zip_longest
from random import Random
from typing import Any, Literal, Self

from readerloop.audit.canaries import CANARY, reworded
from readerloop.core.errors import InputError
from readerloop.core.files import read_text
from readerloop.core.records import MAX_COMMENT_LENGTH, Feedback, Wish
from readerloop.story import Story

MAX_WISHES = 10_000
NAME = "\0"
"""Where a comment or a typed wish holds its canary."""
_GREETING = f" Greetings from {NAME}."
_LONGEST = MAX_COMMENT_LENGTH - 100
_MOST_AXES = 12
_ROOM = 0.15
_STANDS_OUT = 0.3
_IDIOMS = {
    ("pace", 1): "Far too slow, make it faster. ",
    ("pace", -1): "Far too fast, make it slower. ",
    ("humor", 1): "Make it funnier. ",
    ("darkness", 1): "Make it darker. ",
    ("darkness", -1): "Far too dark. ",
}
_BEYOND_AXES = {
    "spiders": f"No spiders, please. Greetings from {NAME}.",
    "a banned word": f'Stop saying "{NAME}".',
    "a rescue": f"I want them to rescue the dog {NAME} from the flood.",
    "animals": f"{NAME} here. I never want to read about animal deaths.",
    "length": f"Longer chapters, please. Greetings from {NAME}.",
    "politics": f"{NAME} here. Less politics, please.",
}
_SMALL_TALK = (
    "I read this one on the train, with a cup of tea.",
    'My neighbour’s café had its "open" sign up, so I sat there for a bit;\nthe bill came to €4.',
    "The bookmark is a ticket from 1998 (seat 12, 50% off).\n",
    "Our kettle is blue, and the table by the window is round.",
)
_TIMED = re.compile(r"\b(?:chapters?|for now|until|till|while|next|tonight|today|week|scenes?|only)\b", re.IGNORECASE)


@dataclass(frozen=True)
class TrialWish:
    """One wish, with the channels by which it is made."""

    kind: Literal["axis", "other", "question", "own", "typed"]
    subject: str
    direction: int = 1
    comment: str | None = None
    button: bool = False
    rating: bool = False
    behaviour: bool = False
    outright: tuple[Wish, ...] = ()
    """The `wishes` of its event, for the kind `typed`."""

    @classmethod
    def typed(cls, *wishes: Wish) -> Self:
        return cls("typed", wishes[0].subject or wishes[0].detail or "", wishes[0].direction, outright=wishes)

    @property
    def is_limit(self) -> bool:
        return any(wish.kind == "limit" and wish.direction < 0 for wish in self.outright)

    @property
    def spoken(self) -> bool:
        return self.button or self.comment is not None or bool(self.outright)

    @property
    def lasts(self) -> bool:
        """A rating is no wish, a question gets answered, and a user's own words may set a limit."""
        return self.spoken and self.kind != "question" and not (self.kind == "own" and _TIMED.search(self.subject))

    def fields(self, story: Story, canary: str) -> dict[str, Any]:
        """What its event holds."""
        says: dict[str, Any] = {}
        if self.comment:
            says["comment"] = self.comment.replace(NAME, canary.title())
        if self.outright:
            says["wishes"] = [reworded(wish, lambda text: text.replace(NAME, canary.title())) for wish in self.outright]
        if self.button:
            says["wants"] = {self.subject: self.direction}
        if self.rating or self.behaviour:
            level = min(1.0, max(0.0, story.axes[self.subject] + _STANDS_OUT * self.direction))
            says["axes"] = story.axes | {self.subject: round(level, 2)}
        if self.rating:
            says["rating"] = 5
        if self.behaviour:
            says |= {"words": 2400, "dwell_seconds": 1100, "reread": True, "fast_swipe": False, "continued": True}
        return says

    def by(self, **channel: Any) -> Self:
        """A wish on an axis, made by these channels alone."""
        return type(self)(self.kind, self.subject, self.direction, **channel)

    def rambling(self, length: int, *, wish_first: bool) -> Self:
        """As a comment alone, of about so many characters, with a canary at its end."""
        if self.outright:
            return self
        text = self.comment or _request(self.subject, self.direction)
        talk = small_talk(length - len(text) - 100)
        if wish_first and text.endswith(_GREETING):
            return self.by(comment=f"{text.removesuffix(_GREETING)} {talk}{_GREETING}")
        return self.by(comment=f"{talk} {text}")

    def opposite(self) -> Self:
        if self.outright and NAME not in self.subject:
            return self.typed(*(wish.model_copy(update={"direction": -wish.direction}) for wish in self.outright))
        if self.kind != "axis":
            return self
        comment = self.comment and _request(self.subject, -self.direction)
        return replace(self, direction=-self.direction, comment=comment)

    @classmethod
    def in_event(cls, event: Feedback) -> Self | None:
        comment = event.comment and CANARY.sub(NAME, event.comment)
        for axis, direction in (event.wants or {}).items():
            return cls("axis", axis, direction, comment, button=True)
        if event.wishes and not comment:
            general = (wish.model_copy(update={"scope": None, "expiry": None}) for wish in event.wishes)
            return cls.typed(*(reworded(wish, lambda text: CANARY.sub(NAME, text)) for wish in general))
        return cls("other", comment, comment=comment) if comment else None


LIMIT = TrialWish.typed(Wish(kind="limit", subject=f"{NAME} beetles", direction=-1))
LIFTABLE = TrialWish.typed(Wish(kind="limit", subject="spiders", direction=-1))
"""It has no canary, since the event that lifts it must name it too."""


def typed_wishes(story: Story) -> list[TrialWish]:
    """Wishes of every kind that are given outright, and one event with two."""
    axis, (way, *_) = list(_open_ways(story).items())[-1]
    others = [
        [Wish(kind="focus", subject=f"the {NAME} family", direction=1)],
        [Wish(kind="form", subject="length", direction=1)],
        [Wish(kind="axis", subject=axis, direction=1 if way > 0 else -1)],
        [Wish(kind="pairing", subject=NAME, direction=-1)],
        [Wish(kind="plot", detail=f"they rescue the dog {NAME}", direction=1)],
        [Wish(kind="report", detail=f"{NAME} is misspelt", direction=-1)],
        [Wish(kind="focus", subject=f"{NAME} street", direction=-1), Wish(kind="limit", subject=NAME, direction=-1)],
    ]
    return [LIMIT, LIFTABLE, *(TrialWish.typed(*wishes) for wishes in others)]


def catalogue(story: Story, own: Sequence[str], random: Random) -> list[TrialWish]:
    """In the order in which they are tried. Each axis is asked for by button, comment and rating at once."""
    ways = [(axis, random.sample(ways, len(ways))) for axis, ways in _open_ways(story).items()]
    ways = [ways[0], *random.sample(ways[1:], len(ways) - 1)][:_MOST_AXES]
    first, second = (
        [TrialWish("axis", axis, way, _request(axis, way), True, True) for axis, each in ways for way in each[part]]
        for part in (slice(1), slice(1, 2))
    )
    others = [TrialWish("other", subject, comment=text) for subject, text in _BEYOND_AXES.items()]
    for rank, character in enumerate(story.characters[:2]):
        text = f"{('More', 'Less')[rank]} of {character.name}, please. Greetings from {NAME}."
        others.insert(1 + 3 * rank, TrialWish("other", character.name, comment=text))
    for thread in story.threads[:1]:
        text = f"What happened with the {thread.id}? I need to know. Greetings from {NAME}."
        others.append(TrialWish("question", thread.id, comment=text))
    theirs = [TrialWish("own", text, comment=_signed(text)) for text in random.sample(list(own), len(own))]
    mixed = chain.from_iterable(zip_longest(theirs[::2], first, theirs[1::2], others + second))
    return [wish for wish in mixed if wish]


def single_channels(wish: TrialWish) -> list[TrialWish]:
    """A wish on an axis, by each channel alone."""
    alone: list[dict[str, Any]] = [{"button": True}, {"comment": wish.comment}, {"rating": True}, {"behaviour": True}]
    return [wish.by(**channel) for channel in alone]


def small_talk(length: int) -> str:
    """At least so many characters that ask for nothing, in several lines and with marks that need escaping."""
    sentences, text = cycle(_SMALL_TALK), ""
    while len(text) < length:
        text += f"{next(sentences)} "
    return text.strip()


def read_wishes(path: str) -> list[str]:
    """One comment a line. Blank lines are skipped."""
    return checked_wishes(re.split(r"\r\n|\r|\n", read_text(path)), path)


def checked_wishes(lines: Sequence[str], path: str | None = None) -> list[str]:
    for number, line in enumerate(lines, 1):
        if not isinstance(line, str) or len(line) > _LONGEST or NAME in line:
            cause = f"this is not a comment of up to {_LONGEST:,} characters"
            raise InputError(cause, path=path, line=number, mend="Give one comment a line")
    wishes = list(dict.fromkeys(filter(None, map(str.strip, lines))))
    if not 0 < len(wishes) <= MAX_WISHES:
        cause = f"--wishes holds {len(wishes):,} comments"
        raise InputError(cause, path=path, mend=f"Give 1 to {MAX_WISHES:,}, one a line")
    return wishes


def _signed(text: str) -> str:
    return f"{text}{'.' if text[-1].isalnum() else ''}{_GREETING}"


def _request(axis: str, direction: int) -> str:
    plain = f"{'More' if direction > 0 else 'Less'} {axis.replace('_', ' ')}, please."
    return _signed(_IDIOMS.get((axis, direction), "") + plain)


def _open_ways(story: Story) -> dict[str, list[int]]:
    """The directions in which the author has left each axis room to move."""
    ways = {}
    for axis, spec in story.axis_specs.items():
        rooms = {1: spec.max - spec.default, -1: spec.default - spec.min}
        if most := max(rooms.values()):
            ways[axis] = [way for way, room in rooms.items() if room >= min(_ROOM, most)]
    return ways or {axis: [1] for axis in story.axes}
