"""What an app may fairly refuse, and so what the audit may send it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Self

from readerloop.audit.history import ANSWERING, History, Step, observing
from readerloop.audit.wishes import small_talk
from readerloop.core.errors import shown
from readerloop.core.records import Feedback
from readerloop.methods.calls import MethodError
from readerloop.story import Story

CHAPTERS = 40
"""The length of a story that has no outline, or one too short for a history."""
FAR_CHAPTER = 95
LONGEST_COMMENT = 5000
_SHORT_OUTLINE = 12


@dataclass
class Bounds:
    contexts: list[str]
    last_chapter: int
    miscased: str | None = None
    """A scope that is the first context in other case, and so is no context. To refuse it is to get it right."""
    far_chapters: bool = True
    long_comments: bool = True
    refused_ids: set[str] = field(default_factory=set)
    refusals: list[tuple[str, MethodError]] = field(default_factory=list)
    """What was left out, in words, and how the method failed on it."""

    @classmethod
    def of(cls, story: Story) -> Self:
        last, miscased = story.scene_count, story.contexts[0].swapcase()
        return cls(
            [*story.contexts],
            last if last >= _SHORT_OUTLINE else CHAPTERS,
            None if miscased in story.contexts else miscased,
        )

    def narrow(self, story: Story, unlisted: Collection[str], refusal: Callable[[History], MethodError | None]) -> None:
        """Try what the user's story does not promise, all at once and then one by one. Leave out what fails."""
        far, long = FAR_CHAPTER + CHAPTERS, small_talk(LONGEST_COMMENT)
        if not refusal(_visit(far, list(unlisted), long, self.miscased)):
            return
        if error := refusal(_visit()):
            raise error
        for context in unlisted:
            if error := refusal(_visit(contexts=[context])):
                self.contexts.remove(context)
                self.refusals.append((f"the context {shown(context)}, which the story does not list", error))
        if refusal(_visit(scope=self.miscased)):
            self.miscased = None
        if error := refusal(_visit(comment=long)):
            self.long_comments = False
            self.refusals.append((f"a comment of {len(long):,} characters", error))
        if error := refusal(_visit(far)):
            self.far_chapters = False
            if 0 < story.scene_count < self.last_chapter and refusal(_visit(self.last_chapter)):
                self.last_chapter = story.scene_count
            self.refusals.append((f"a chapter past {self.last_chapter}", error))

    def clamped(self, history: History) -> History:
        """With no chapter that the method refuses."""
        if self.far_chapters:
            return history
        late = {step: step.changed(chapter=self.last_chapter) for step in history if step.chapter > self.last_chapter}
        return tuple(late.get(step, step) for step in history)


def _visit(
    chapter: int = 2, contexts: Collection[str] = (), comment: str | None = None, scope: str | None = None
) -> History:
    places: list[str | None] = [*contexts] or [None]
    ask = Step("ask", "ana", chapter, members=ANSWERING)
    frame = {"reader": "ana", "chapter": chapter - 1, "comment": comment}
    limits = [{"context": place, "scope": place} for place in places] + [{"scope": scope}] * bool(scope)
    events = (Feedback.parse(frame | {"event_id": f"e{n}"} | each) for n, each in enumerate(limits, 1))
    return (*map(observing, events), *(replace(ask, context=place) for place in places))
