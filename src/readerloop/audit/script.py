"""What a replay does, step by step, and the twin that differs from it in one respect."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

from readerloop.core.records import Feedback

STORY = "story"
"""The label of the shared story's condition after a replay, which stands among the answers to its queries."""


@dataclass(frozen=True)
class Step:
    """One call, or for `ask` one call of each of state, plan and prompt.

    `restart` stands only in evidence, where the steps after it went to a fresh instance.
    """

    call: Literal["observe", "retract", "forget", "ask", "predict+explain", "restart"]
    reader: str
    chapter: int
    context: str | None = None
    event: Feedback | None = None
    label: str = ""
    """Names the answer to an `ask`."""
    twin: "Step | None" = None
    """What the twin replay does here."""
    opposite: Feedback | None = None
    """For a wish, the event that asks for the reverse."""

    @cached_property
    def record(self) -> dict[str, Any]:
        """As it stands in a finding's evidence."""
        if self.call == "restart":
            return {"call": self.call}
        if self.event is None:
            query = {} if self.call == "forget" else {"chapter": self.chapter, "context": self.context}
            return {"call": self.call, "reader": self.reader, **query}
        if self.call == "retract":
            return {"call": self.call, "reader": self.reader, "event_id": self.event.event_id}
        return {"call": self.call, **self.event.model_dump(exclude_none=True)}

    def against(self, event: Feedback | None) -> Self:
        """This `observe`, with `event` in the twin, or the same in both."""
        return replace(self, twin=observing(event) if event else None)


Script = tuple[Step, ...]


def observing(event: Feedback) -> Step:
    return Step("observe", event.reader, event.chapter, event=event)


def twin_of(script: Iterable[Step]) -> Script:
    return tuple(step.twin or step for step in script)


@dataclass(frozen=True)
class Wish:
    """What to look for in noisy output."""

    axis: str
    direction: int
    canary: str


@dataclass(frozen=True)
class Pair:
    """A script and its twin, compared at one answer."""

    script: Script
    label: str
    wish: Wish
    steering_only: bool = False
    """Compare what steers the chapter, and not the reader's mood or the plan's bookkeeping."""

    @property
    def arms(self) -> tuple[Script, Script]:
        return self.script, twin_of(self.script)

    def cut(self) -> Self:
        """Without what follows the answer."""
        end = next((at for at, step in enumerate(self.script) if step.label == self.label), len(self.script))
        return replace(self, script=self.script[: end + 1])

    def spare(self) -> list[Step]:
        """The steps without which the comparison still means the same."""
        undone = {step.event.event_id for step in self.script if step.event and step.call == "retract"}
        return [
            step
            for step in self.script
            if step.call not in ("retract", "forget")
            and step.label != self.label
            and not (step.event and (step.twin or step.event.event_id in undone))
        ]

    def without(self, steps: Iterable[Step]) -> Self:
        gone = set(map(id, steps))
        return replace(self, script=tuple(step for step in self.script if id(step) not in gone))

    def mirrored(self) -> Self:
        """With the opposite wish in the twin, which doubles a difference that has a direction."""
        steps = (step.against(step.opposite) if step.twin and step.opposite else step for step in self.script)
        return replace(self, script=tuple(steps))

    def asking(self, reader: str) -> Self:
        """With the last query put for another reader."""
        return replace(self, script=(*self.script[:-1], replace(self.script[-1], reader=reader)))

    def core(self) -> Self:
        cut = self.cut()
        return cut.without(cut.spare())
