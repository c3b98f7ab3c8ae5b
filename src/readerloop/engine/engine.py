"""The engine as an app uses it."""

import json
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from functools import cache, partial
from itertools import compress
from typing import Any, Self

import numpy as np

from readerloop.blocks import NONE, Layout
from readerloop.comments import Reading, reader_for
from readerloop.comments.chat import read_with_chat
from readerloop.core.chat import Chat
from readerloop.core.errors import ConflictError, InputError, ServerError, shown
from readerloop.core.records import (
    MAX_CHAPTER,
    Behavior,
    ChapterPlan,
    Credit,
    Feedback,
    ReaderReport,
    ReaderState,
    Receipt,
)
from readerloop.engine.arguments import (
    ChapterQuery,
    Erasure,
    PredictionQuery,
    Query,
    Reader,
    ReportQuery,
    Retraction,
    WriteQuery,
    checked_event,
    checked_query,
)
from readerloop.engine.export import exported
from readerloop.engine.ledger import Ledger
from readerloop.engine.model.forecast import forecast
from readerloop.engine.model.reader import DIGITS, ReaderModel
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.model.state import state_of
from readerloop.engine.model.typed_wishes import TypedWishes
from readerloop.engine.planning.guard import Guard
from readerloop.engine.planning.planner import Planner
from readerloop.engine.planning.questions import questions
from readerloop.engine.stores import open_store
from readerloop.engine.stores.contract import HOLDOUT
from readerloop.engine.training.crowd import Crowd
from readerloop.engine.training.fitting import train
from readerloop.engine.training.prior_file import PriorSource, load_prior
from readerloop.engine.writing.draft import USUAL_WORDS
from readerloop.engine.writing.serial import Chapter, Length, Serial
from readerloop.story import Story

_LOG = logging.getLogger("readerloop")


class Engine:
    """Learns each reader from their own events alone, and plans their next chapter. Threads may share one.

    `store` is a database URL or an SQLite file's path; without one, events are kept in memory. With `chat`, that model
    reads the comments, and its reading is stored with each event. `prior` is a file that `readerloop train` wrote:
    every reader starts from it. `chat` also writes chapters, of about `words`, within its `window` of tokens. `holdout`
    is the share of new readers whose plans, for good, follow nothing of theirs but their limits. A `writer`
    writes and checks the chapters in place of `chat`.

    >>> engine = Engine(Story())
    >>> receipt = engine.observe(Feedback(event_id="e1", reader="ana", chapter=1, comment="Far too slow."))
    >>> receipt.wishes[0].reason
    'Noted for the chapters to come: a faster pace.'
    >>> engine.plan("ana", 2).axes["pace"] > 0.5
    True
    >>> engine.retract("ana", "e1")
    >>> engine.plan("ana", 2) == engine.plan("a newcomer", 2)
    True
    """

    def __init__(
        self,
        story: Story,
        store: str | os.PathLike[str] | None = None,
        *,
        chat: Chat | None = None,
        writer: Chat | None = None,
        prior: PriorSource | None = None,
        holdout: float | None = None,
        words: int = USUAL_WORDS,
        window: int | None = None,
    ) -> None:
        if not isinstance(story, Story):
            raise InputError(f"the story is {shown(story)}", mend="Pass a Story, such as load_story('story.yaml')")
        if holdout is not None and not (isinstance(holdout, int | float) and 0 <= holdout < 1):
            raise InputError(f"the holdout is {shown(holdout)}", mend="Give a share from 0 to under 1, such as 0.2")
        self._layout, self._chat, length = Layout(story), chat, Length(words, window)
        self._guard = Guard(story)
        self._planner = Planner(self._layout, self._guard)
        self._prior = None if prior is None else load_prior(prior, story).arrays(self._layout, EngineSettings())
        self.store = open_store(store, story)
        self.store.holdout = holdout or None
        self._ledger = Ledger(self.store, reader_for(story), self._new_model)
        self.serial = Serial(story, self.store.chapters, self.plan, writer or chat, length)

    def train(self, events: Iterable[Feedback | Mapping[str, Any]]) -> None:
        """Fit a prior to other readers' feedback, for as long as this engine lasts. None of the events is kept.

        It is refused once the story has a reader, whose plans it would change, and for too few readers to hide one.
        """
        layout, store = self._layout, self.store
        comments = reader_for(layout.story)
        crowd = Crowd.of((checked_event(event, layout) for event in events), layout, cache(comments.read))
        if any(True for _ in store.streams()):
            mend = "Train before the first event, or start again with the file that `readerloop train` writes"
            raise InputError("the engine has readers, whose plans training would change", mend=mend)
        self._prior = train(crowd, layout, EngineSettings()).prior.arrays(layout, EngineSettings())
        self._ledger = Ledger(store, comments, self._new_model)

    def observe(self, feedback: Feedback | Mapping[str, Any], *, by_rules: bool = False) -> Receipt:
        """Store one event, and say what was made of it.

        Sent twice, it counts once and has the same receipt. Its id with other content raises `ConflictError`.
        With `by_rules`, the chat model is not asked to read its comment.
        """
        event = checked_event(feedback, self._layout)
        described, reading = self.serial.described(event), None if by_rules else self._model_reading(event)
        try:
            self._ledger.record(described, reading)
        except ConflictError:  # it may first have come before its chapter was ready
            self._ledger.record(event, reading)
        if not (event.comment or event.wants or event.wishes):
            return Receipt()
        with self._ledger.learned(event.reader) as model:
            receipt = model.wishes.receipt(event.event_id)
        if any(wish.kind == "limit" for wish in receipt.wishes):
            self.serial.recheck(event.reader)
        return receipt

    def history(self, reader: str) -> list[tuple[Feedback, Receipt]]:
        """The reader's live events in the order of their arrival, each with its receipt."""
        entries = self.store.read(Reader(reader=reader).reader).entries
        events = [Feedback.parse(json.loads(entry.feedback)) for entry in entries if entry.feedback is not None]
        with self._ledger.learned(reader) as model:
            return [(event, model.wishes.receipt(event.event_id)) for event in events]

    def retract(self, reader: str, event_id: str) -> None:
        """Make it as if the event had never been sent, even if it has yet to arrive. Its text is erased.

        Chapters that were read stay as they are. Unread ones that it shaped are dropped, with those after them.
        """
        retraction = Retraction(reader=reader, event_id=event_id)
        spared = self.serial.spared(retraction.reader, retraction.event_id, partial(self._shapes, retraction))
        self._ledger.retract(retraction.reader, retraction.event_id, spared)

    def retract_replaced(self, reader: str, event_id: str) -> None:
        """`retract` for an event that a newer one has brought up to date, such as a rating. Every chapter stays."""
        retraction = Retraction(reader=reader, event_id=event_id)
        self._ledger.retract(retraction.reader, retraction.event_id, spared=MAX_CHAPTER)

    def forget(self, reader: str, *, everywhere: bool = False) -> None:
        """Erase everything about a reader in this story, or with `everywhere` in every story of the store."""
        erasure = Erasure(reader=reader, everywhere=everywhere)
        self._ledger.erase(erasure.reader, everywhere=erasure.everywhere)

    def state(self, reader: str, chapter: int, context: str | None = None) -> ReaderState:
        """What is believed of the reader before this chapter. `confidence` has the fields that have changed."""
        query = Query(reader=reader, chapter=chapter, context=context)
        row = checked_query(query, self._layout)
        with self._ledger.learned(query.reader, query.chapter) as model:
            return state_of(model, query.chapter, row)

    def plan(self, reader: str, chapter: int, context: str | None = None) -> ChapterPlan:
        """The one plan for this chapter. Its `trace` has each steering line's events, and what was refused and why."""
        query = Query(reader=reader, chapter=chapter, context=context)
        row = checked_query(query, self._layout)
        with self._planning(query.reader, query.chapter) as model:
            return self._planner.plan(model, query.chapter, row)

    def prompt(self, reader: str, chapter: int, context: str | None = None) -> str:
        """The plan's brief for a writer."""
        return self.plan(reader, chapter, context).prompt or ""

    def ask(self, reader: str, chapter: int, context: str | None = None) -> list[str]:
        """Up to three axes to ask this reader about before chapter 1. Send the answers as `wants` about chapter 0."""
        query, axes = Query(reader=reader, chapter=chapter, context=context), self._layout.axes
        row = checked_query(query, self._layout)
        with self._ledger.learned(query.reader, query.chapter) as model:
            barred = np.array([[bool(model.wishes.touches(axis, query.chapter, query.context))] for axis in axes])
            return list(compress(axes, questions(model.encoder, query.chapter, row, barred)[:, 0]))

    def predict(
        self, reader: str, chapter: int, context: str | None = None, axes: Mapping[str, float] | None = None
    ) -> Behavior:
        """How the reader would take a chapter with these axes, or else the planned one."""
        query = PredictionQuery.parse({"reader": reader, "chapter": chapter, "context": context, "axes": axes})
        row = checked_query(query, self._layout)
        with self._planning(query.reader, query.chapter) as model:
            if query.axes is None:
                levels = self._planner.steer(model, query.chapter, row).axes
            else:
                levels = np.array([[level] for level in (self._layout.story.axes | query.axes).values()], np.float32)
            block = forecast(model.encoder, query.chapter, row, levels)
        return Behavior(**{each.name: round(float(getattr(block, each.name)[0]), DIGITS) for each in fields(block)})

    def explain(self, reader: str, chapter: int, context: str | None = None) -> Credit:
        """Which events and fields moved this plan, the weightiest first."""
        query = Query(reader=reader, chapter=chapter, context=context)
        row = checked_query(query, self._layout)
        with self._planning(query.reader, query.chapter) as model:
            return self._planner.explain(model, query.chapter, row)

    def write(self, reader: str, chapter: int, context: str | None = None, *, again: bool = False) -> Chapter:
        """The stored chapter, or else one plan, one draft and its checks. A draft with an error is stored as held.

        With `again`, a held chapter is written anew, with its findings in the brief. A ready one never is.
        """
        query = WriteQuery(reader=reader, chapter=chapter, context=context, again=again)
        checked_query(query, self._layout)
        return self.serial.write(query.reader, query.chapter, query.context, again=query.again)

    def chapter(self, reader: str, chapter: int) -> Chapter | None:
        """The stored chapter, if there is one. It calls no model."""
        query = ChapterQuery(reader=reader, chapter=chapter)
        return self.serial.chapter(query.reader, query.chapter)

    def export(self, reader: str) -> dict[str, Any]:
        """All that is stored about a reader, as plain data: live events and their effects, retracted ids, chapters."""
        return exported(Reader(reader=reader).reader, self._ledger, self.serial, self._new_model())

    def reports(self, chapter: int | None = None) -> list[ReaderReport]:
        """What readers have left for the author, by chapter. It reads every event of the story."""
        wanted = ReportQuery(chapter=chapter).chapter
        found = [report for each in self.receipts() for report in ReaderReport.left_in(*each)]
        found = [report for report in found if wanted in (None, report.chapter)]
        return sorted(found, key=lambda report: (report.chapter, report.reader))

    def receipts(self) -> Iterator[tuple[Feedback, Receipt]]:
        """Every live event of the story with what was made of it, one reader at a time."""
        for entries in self.store.streams():
            wishes = TypedWishes(self._guard)
            for event, reading in (self._ledger.parse(entry) for entry in entries if entry.feedback is not None):
                wishes.hear(event, reading)
                yield event, wishes.receipt(event.event_id)

    def ping(self) -> None:
        """Raise `ServerError` if the store cannot be reached."""
        self.store.ping()

    def close(self) -> None:
        self.serial.close()
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _planning(self, reader: str, chapter: int) -> Iterator[ReaderModel]:
        """The model that the reader's plans are made from."""
        with self._ledger.learned_in_arm(reader, chapter) as (model, arm):
            yield model.unadapted() if arm == HOLDOUT else model

    def _shapes(self, event: Retraction, chapter: int, context: str | None) -> bool:
        """Whether this chapter's plan would be another without the event."""
        row = self._layout.context_row.get(context or "", NONE)
        without = self._ledger.learned_without(event.reader, event.event_id, chapter)
        with self._ledger.learned_in_arm(event.reader, chapter) as (model, arm):
            models = (each.unadapted() if arm == HOLDOUT else each for each in (model, without))
            one, other = (self._planner.plan(each, chapter, row) for each in models)
        return one != other

    def _new_model(self) -> ReaderModel:
        return ReaderModel(self._layout, EngineSettings(), self._guard, self._prior)

    def _model_reading(self, event: Feedback) -> Reading | None:
        if self._chat and event.comment and not self._ledger.has(event.reader, event.event_id):
            try:
                return read_with_chat(self._chat, self._layout.story, event.comment)
            except ServerError as error:  # feedback is never lost for want of a model
                _LOG.warning("The chat model could not read a comment (%s), so the rules will.", type(error).__name__)
        return None
