"""The `reminder` baseline: what most apps do, which is to paste the reader's comments into the prompt."""

import json

import numpy as np

from readerloop.blocks import FeedbackBlock, Layout, StateBlock, filled
from readerloop.comments import Reading
from readerloop.core.records import Feedback
from readerloop.engine.model.expiry import last_chapter
from readerloop.engine.model.wishes import ExplicitFeedback, Wishes
from readerloop.methods.baselines import Asks, push
from readerloop.methods.cohort import BuiltIn
from readerloop.methods.prompt_reading import PromptSettings
from readerloop.methods.replayed import Ledgered
from readerloop.story import Story


class _Notes(list[tuple[str, str | None, float]]):
    """Each line with its context and its last chapter."""

    latest = 0

    def apply(self, event: Feedback, reading: Reading) -> None:
        self.latest = max(self.latest, event.chapter)
        last = last_chapter(event.chapter, event.ttl_chapters or 0) or np.inf
        for axis, direction in (event.wants or {}).items():
            self.append((f"{'More' if direction > 0 else 'Less'} {axis}.", event.scope, last))
        if event.comment:
            scopes = {wish.scope for wish in reading.wishes}
            lasts = [last_chapter(event.chapter, wish.chapters or 0) or np.inf for wish in reading.wishes]
            scope = event.scope or (scopes.pop() if len(scopes) == 1 else None)
            # A comment with no wish in it, such as a question, is news for one chapter only.
            self.append((event.comment, scope, last if event.ttl_chapters else max(lasts, default=self.latest + 1)))


class Reminder(Ledgered[_Notes]):
    """A prompt that lists the reader's live comments and buttons."""

    def __init__(self, story: Story) -> None:
        super().__init__(story, _Notes)

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        with self._ledger.learned(reader, chapter) as notes:
            live = [text for text, scope, last in notes if chapter <= last and scope in (None, context)]
        quoted = "".join(f"\n- {json.dumps(text, ensure_ascii=False)}" for text in live)
        return f"Write chapter {chapter}." + (quoted and f"\nThe reader has said:{quoted}")


class ReminderCohort(BuiltIn):
    """What reading `Reminder`'s prompts gives, without writing them out."""

    members = frozenset({"observe", "prompt"})

    def __init__(self, layout: Layout, readers: int, settings: PromptSettings | None = None) -> None:
        super().__init__(layout, readers)
        self._settings = settings or PromptSettings()
        self._lasting = filled((len(layout.axes), readers), 0)
        self._local: list[Wishes] = []
        self._asks = Asks(layout, readers)

    def learn(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        general = explicit.wishes.only(~explicit.wishes.local)
        np.add.at(self._lasting, general.cell, push(general, self._settings.emphasis))
        if len(general) < len(explicit.wishes):
            self._local.append(explicit.wishes.only(explicit.wishes.local))
        self._asks.hear(feedback, explicit)

    def state(self, chapter: int, context: int) -> StateBlock:
        pushes = self._lasting.copy()
        for wishes in self._local:
            np.add.at(pushes, wishes.cell, push(wishes, self._settings.emphasis) * wishes.hold(chapter, context))
        state = StateBlock.of(self._settings.preferences(self.layout, pushes))
        state.expectations = self._asks.at(chapter)
        return state
