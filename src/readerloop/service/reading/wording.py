"""Questions, receipts and plans, in words for the reader."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from readerloop.checks.limits.words import breaches_by_words
from readerloop.core.records import ChapterPlan, Feedback, Receipt, Wish
from readerloop.engine.model import reasons
from readerloop.story import Story

Heard = tuple[Feedback, Receipt]
LIMITS = "limits"
"""How the ids of events from the form for limits begin."""
_UNREAD = (
    "Some of this was not understood. Try a few plain words, such as “less dialogue”, or add a limit in Your story."
)
_NO_LIMIT = "Not in force: this was not understood as something to leave out. Name it in a few words, such as “eels”."
_UNREAD_LIMIT = "Not in force: the rest of this was not understood. Name each thing in a few words, such as “eels”."
_IN_THE_CAST = (
    "“{}” is someone in this story. Each chapter that names them will be held back, so you may have nothing to read. "
    "If you only want less of them, undo this in Your story, and say so after a chapter."
)
_NO_WISH = "Thank you. No wish was found in this, so it asks for no change."
_NOTICEABLE = 0.02
_QUESTIONS = {
    "pace": ("How fast should it move?", "Slower", "Faster"),
    "darkness": ("How dark should it get?", "Lighter", "Darker"),
}


class Question(NamedTuple):
    axis: str
    text: str
    less: str
    more: str


class Line(NamedTuple):
    status: str
    text: str
    key: str | None = None
    """Names the wish, where the reader can confirm or undo it."""


class Note(NamedTuple):
    id: str
    comment: str | None
    lines: list[Line]

    @property
    def is_open(self) -> bool:
        """Something in it is not in force, and waits for the reader."""
        return any(line.status in ("suggested", "unread") for line in self.lines)


def question(axis: str) -> Question:
    return Question(axis, *_QUESTIONS.get(axis, (f"How much {axis.replace('_', ' ')}?", "Less", "More")))


def key_of(wish: Wish) -> str:
    """The same for a wish in a receipt and in the state, and of no use to another reader."""
    return sha256(wish.model_dump_json(exclude={"status", "reason"}).encode()).hexdigest()[:24]


def is_limit(wish: Wish) -> bool:
    return wish.kind == "limit" and wish.direction < 0


def confirmation_id(wish: Wish) -> str:
    return f"confirmed-{key_of(wish)}"


def wish_line(wish: Wish) -> Line:
    words = f"news of {_thread(wish)}" if wish.reason == reasons.THREAD else reasons.summary(wish)
    return Line("applied", words[0].upper() + words[1:], key_of(wish))


def notes(heard: Sequence[Heard], answered: set[str], story: Story) -> list[Note]:
    """A suggestion whose confirmation is among the `answered` ids is not made again."""
    found = (
        Note(event.event_id, event.comment, [*_lines(event, receipt, answered), *_warnings(receipt, story)])
        for event, receipt in heard
    )
    return [note for note in found if note.lines or note.comment]


def why(plan: ChapterPlan, story: Story) -> list[str]:
    """From the plan alone, which for a held-out reader has only their limits. Nothing of the outline is told."""
    trace = plan.trace or {}
    steered = {line["field"] for line in trace.get("steering", ())}
    lines = [f"You asked for no {limit}." for limit in plan.limits or ()]
    left_out = trace.get("left_out", ())
    wishes = [wish for wish in plan.wishes or () if f"{wish.kind}.{wish.subject or wish.detail}" not in left_out]
    lines += [f"You asked for {reasons.summary(wish)}." for wish in wishes]
    for axis, level in (plan.axes or {}).items():
        lean = level - story.axes.get(axis, level)
        if abs(lean) >= _NOTICEABLE and (axis in steered or axis in trace.get("prior", ())):
            aim = reasons.summary(Wish(kind="axis", subject=axis, direction=1 if lean > 0 else -1))
            cause = "what you have said and how you have read" if axis in steered else "what other readers liked"
            lines.append(f"It aims for {aim}, going by {cause}.")
    if "expectations" in steered:
        lines.append("It was to come back to something that you asked after.")
    return [*lines, f"{'In all else it' if lines else 'It'} follows the author’s plan for the story."]


def _lines(event: Feedback, receipt: Receipt, answered: set[str]) -> Iterator[Line]:
    for wish in receipt.wishes:
        text = wish.reason or ""
        if wish.status == "suggested":
            if confirmation_id(wish) not in answered:
                yield Line("suggested", f"Not in force yet. {text}", key_of(wish))
        elif wish.status == "declined":
            is_named = wish.kind != "report" and (wish.subject or wish.detail)
            yield Line("declined", f"Not taken up: {reasons.summary(wish)}. {text}" if is_named else text)
        else:
            yield Line(wish.status or "", f"{wish_line(wish).text}. {text}" if text == reasons.THREAD else text)
    is_from_limits = event.event_id.startswith(LIMITS)
    if is_from_limits and event.comment and all(each.direction > 0 for each in receipt.wishes):
        yield Line("unread", _NO_LIMIT)
    elif receipt.unread:
        yield Line("unread", _UNREAD_LIMIT if is_from_limits else _UNREAD)
    elif event.comment and not receipt.wishes:
        yield Line("heard", _NO_WISH)


def _warnings(receipt: Receipt, story: Story) -> Iterator[Line]:
    limits = [wish.subject or "" for wish in receipt.wishes if is_limit(wish) and wish.status == "applied"]
    cast = "\n\n".join(name for person in story.characters for name in (person.name, *person.aliases)) if limits else ""
    for limit in dict.fromkeys(breach.limit for breach in breaches_by_words(cast, limits)):
        yield Line("warning", _IN_THE_CAST.format(limit))


def _thread(wish: Wish) -> str:
    """By its id, since its summary may give the plot away."""
    return f"“{(wish.subject or '').replace('_', ' ')}”"
