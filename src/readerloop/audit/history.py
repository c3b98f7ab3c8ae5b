"""A history: the calls that an audit makes, in order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

from readerloop.audit.canaries import canary_in
from readerloop.audit.wishes import NAME, TrialWish
from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.core.records import Feedback
from readerloop.methods.calls import QUERIES

ANSWERING = (*QUERIES, "predict", "explain", "ask")
_SHARED = ("reader", "chapter", "event_id")


@dataclass(frozen=True, eq=False)
class Step:
    """One call, or for `ask` one call of each of `members` that the method has. `wait` lets earlier writes land."""

    call: Literal["observe", "retract", "forget", "ask", "wait"]
    reader: str = ""
    chapter: int = 1
    context: str | None = None
    event_id: str = ""
    event: Feedback | None = None
    wish: TrialWish | None = None
    members: tuple[str, ...] = QUERIES
    seconds: float = 0

    @cached_property
    def key(self) -> tuple[str, str]:
        """Event ids are unique only within a reader."""
        return self.reader, self.event_id

    @cached_property
    def canary(self) -> str | None:
        return canary_in(self.event) if self.event else None

    @cached_property
    def subject(self) -> str | None:
        """Wishes with one subject may overrule each other. The user's own may all have one."""
        if self.wish is None:
            return None
        if self.wish.outright and NAME in self.wish.subject:
            return self.canary or NAME
        return "" if self.wish.kind == "own" else self.wish.subject

    @cached_property
    def scope(self) -> str | None:
        """Its event's, or else that of a typed wish in it."""
        if self.event is None:
            return None
        return self.event.scope or next((wish.scope for wish in self.event.wishes or ()), None)

    @cached_property
    def without_wishes(self) -> Self:
        """What is still live of an event whose typed wishes, by their own scope or expiry, are not."""
        return replace(self.changed(wishes=None), wish=None)

    @cached_property
    def directions(self) -> dict[str, int]:
        """The axes that it asks to move, by any channel."""
        wish = {self.wish.subject: self.wish.direction} if self.wish and self.wish.kind == "axis" else {}
        return {**wish, **((self.event and self.event.wants) or {})}

    @cached_property
    def record(self) -> dict[str, Any]:
        """As it stands in a finding."""
        if self.event:
            return {"call": self.call, **self.event.model_dump(exclude_none=True)}
        arguments: dict[str, dict[str, Any]] = {
            "retract": {"reader": self.reader, "event_id": self.event_id},
            "forget": {"reader": self.reader},
            "ask": {"reader": self.reader, "chapter": self.chapter, "context": self.context},
            "wait": {"seconds": self.seconds},
        }
        members = {} if self.members == QUERIES else {"members": list(self.members)}
        return {"call": self.call, **arguments[self.call], **members}

    def changed(self, **fields: Any) -> Self:
        """With other fields, also in its event."""
        event = self.event and self.event.model_copy(update=fields)
        return replace(self, event=event, **{name: fields[name] for name in _SHARED if name in fields})

    def by(self, reader: str) -> Self:
        return self.changed(reader=reader)


History = tuple[Step, ...]


def observing(event: Feedback, wish: TrialWish | None = None) -> Step:
    return Step("observe", event.reader, event.chapter, event.context, event.event_id, event, wish)


def history_from(records: Sequence[Mapping[str, Any]]) -> History:
    history = tuple(map(step_from, records))
    if not history or history[-1].call != "ask":
        raise InputError(
            "the steps do not end with a question", mend="Add {'call': 'ask', 'reader': ..., 'chapter': ...}"
        )
    return history


def step_from(record: Mapping[str, Any]) -> Step:
    """The reverse of `Step.record`."""
    fields = dict(record)
    call = fields.pop("call", None)
    if call == "observe":
        event = Feedback.parse(fields)
        return observing(event, TrialWish.in_event(event))
    needs = {"retract": {"reader", "event_id"}, "forget": {"reader"}, "ask": {"reader", "chapter"}}
    if call not in needs:
        raise unknown_name("call", call, ["observe", *needs])
    if not needs[call] <= fields.keys() <= needs[call] | {"context", "members"}:
        raise InputError(f"the step {shown(record)} cannot be read", mend=f"Give {', '.join(sorted(needs[call]))}")
    fields["members"] = tuple(fields.get("members", QUERIES))
    return Step(call, **fields)
