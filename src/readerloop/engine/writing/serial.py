"""Each reader's own serial: chapters that are written once, checked, and kept with their plans."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from readerloop.checks.limits import check_limits
from readerloop.checks.prose.records import Chapter as Prose
from readerloop.core.chat import Chat
from readerloop.core.errors import InputError, ServerError
from readerloop.core.records import ChapterPlan, Feedback, Record
from readerloop.core.results import Finding
from readerloop.engine.stores.contract import Chapters, ChapterStatus, Lease
from readerloop.engine.writing.chatter import without_chatter
from readerloop.engine.writing.draft import USUAL_WORDS, Order, limits_of, outlined_context
from readerloop.engine.writing.leases import Leases
from readerloop.story import Story

Planning = Callable[[str, int, str | None], ChapterPlan]
_FIRST_WAIT, _LONGEST_WAIT = 0.02, 0.5
_LIMITS = {"words": (20, 50_000), "window": (256, 100_000_000)}


class Chapter(Record):
    """One reader's chapter. A held one has an error: do not show it. It is no part of the story so far."""

    format_version: Literal[1] = 1
    reader: str
    chapter: int
    context: str | None
    text: str
    status: ChapterStatus
    findings: list[Finding]
    plan: ChapterPlan
    attempts: int = Field(description="How many drafts have been written.")


@dataclass(frozen=True)
class Length:
    words: int = USUAL_WORDS
    window: int | None = None
    """The server's context, in tokens."""

    def __post_init__(self) -> None:
        for name, (least, most) in _LIMITS.items():
            value = getattr(self, name)
            if (value is not None or name == "words") and not (isinstance(value, int) and least <= value <= most):
                raise InputError(f"{name} is {value!r}", mend=f"Use a whole number from {least} to {most:,}")


class Serial:
    def __init__(self, story: Story, chapters: Chapters, plan: Planning, chat: Chat | None, length: Length) -> None:
        self._story, self._chapters, self._plan, self._chat, self._length = story, chapters, plan, chat, length
        self._leases = Leases(chapters)

    def chapter(self, reader: str, number: int) -> Chapter | None:
        return next(iter(self.chapters(reader, number, number)), None)

    def chapters(self, reader: str, first: int, last: int) -> list[Chapter]:
        return [
            Chapter.model_validate_json(each.body) for each in self._chapters.read(reader, first, last) if each.body
        ]

    def write(
        self, reader: str, number: int, context: str | None, *, again: bool, permit: Callable[[], None] = lambda: None
    ) -> Chapter:
        """Whoever finds the chapter being written waits for that draft, and shares its failure too.

        `permit` is called just before the model is, and may raise to prevent that.
        """
        wait, seen, has_waited = _FIRST_WAIT, None, False
        while True:
            row = next(iter(self._chapters.read(reader, number, number)), None)
            stored = Chapter.model_validate_json(row.body) if row and row.body else None
            attempts = stored.attempts if stored else 0
            seen = attempts if seen is None else seen
            if stored and (stored.status == "ready" or not again or attempts > seen):
                return stored
            if has_waited and not (row and row.expires):
                raise ServerError(f"chapter {number} was being written for another request, which failed. Ask again.")
            if row and row.is_being_written:
                has_waited = True
                time.sleep(wait := min(1.5 * wait, _LONGEST_WAIT))
                continue
            if self._chat is None:
                mend = "Give Engine a `chat`, or `readerloop serve` a --base-url and a --model"
                raise InputError("there is no model to write with", mend=mend)
            with self._leases.claimed(reader, number, attempts) as lease:
                if lease:
                    permit()
                    return self._written(lease, self._chat, context, stored)

    def described(self, event: Feedback) -> Feedback:
        """The event with what it leaves unsaid of its chapter's axes and context."""
        lacks = event.chapter and (event.axes is None or event.context is None)
        chapter = self.chapter(event.reader, event.chapter) if lacks else None
        if chapter is None or chapter.status != "ready":
            return event
        axes = chapter.plan.axes if event.axes is None else event.axes
        return event.model_copy(update={"axes": axes, "context": event.context or chapter.context})

    def spared(self, reader: str, event_id: str, shapes: Callable[[int, str | None], bool]) -> int:
        """The last chapter before the first unread one that the event shaped. Later ones go on from that, and go too.

        `shapes` tells of a plan made now. A stored plan may follow an event that a later one has since overruled.
        """
        rows = self._chapters.listed(reader)
        for number in (row.number for row in rows if row.opened is None):
            chapter = self.chapter(reader, number)
            context = chapter.context if chapter else outlined_context(self._story, number)
            if (chapter and event_id in (chapter.plan.sources or ())) or shapes(number, context):
                return number - 1
        return rows[-1].number if rows else 0

    def recheck(self, reader: str) -> None:
        """Hold back the unread chapters that break a limit which was set since their plans."""
        for row in self._chapters.listed(reader):
            chapter = self.chapter(reader, row.number) if row.is_unread else None
            if chapter and (held := self._held_by_new_limits(chapter)):
                self._chapters.hold(reader, row.number, held.attempts, held.model_dump_json())

    def close(self) -> None:
        """Give up the chapters that are being written, so that another process need not wait to write them."""
        self._leases.release_all()

    def _held_by_new_limits(self, chapter: Chapter) -> Chapter | None:
        """By words alone, so that feedback never waits for a model."""
        plans = chapter.plan, self._plan(chapter.reader, chapter.chapter, chapter.context)
        known, live = (limits_of(self._story, plan) for plan in plans)
        findings = check_limits(chapter.text, [limit for limit in live if limit not in known])
        return (
            chapter.model_copy(update={"status": "held", "findings": findings + chapter.findings}) if findings else None
        )

    def _written(self, lease: Lease, chat: Chat, context: str | None, held: Chapter | None) -> Chapter:
        reader, number, length = lease.reader, lease.number, self._length
        context = context or (held and held.context) or outlined_context(self._story, number)
        plan = self._plan(reader, number, context)
        faults = held.findings if held else ()
        before = self.chapters(reader, 1, number - 1)
        earlier = [Prose(each.chapter, each.text) for each in before if each.status == "ready"]
        order = Order.of(self._story, number, plan, earlier, length.words, length.window, chat.max_tokens, faults)
        text, cuts = without_chatter(order.draft(chat, order.prompt()))
        result = order.check(text, chat)
        chapter = Chapter(
            reader=reader,
            chapter=number,
            context=context,
            text=text,
            status="ready" if result.passed else "held",
            findings=[*result.findings, *cuts],
            plan=plan,
            attempts=held.attempts + 1 if held else 1,
        )
        chapter = self._held_by_new_limits(chapter) or chapter
        body = chapter.model_dump_json()
        if not self._chapters.finish(lease, chapter.status, body):
            cause = "the reader took back a wish or was forgotten, or the store was out of reach for long"
            raise ServerError(f"the draft of chapter {number} was not kept: meanwhile, {cause}. Ask again.")
        return Chapter.model_validate_json(body)
