"""What an app may fairly refuse, and so what the audit may send it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from readerloop.audit.history import ANSWERING, History, Step, observing
from readerloop.audit.wishes import TrialWish, small_talk, typed_wishes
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
    chapter_zero: bool = True
    own_limits: bool = True
    """Whether a typed wish may have a scope or an expiry of its own."""
    refused_ids: set[str] = field(default_factory=set)
    refusals: list[tuple[str, MethodError]] = field(default_factory=list)
    """What was left out, in words, and how the method failed on it."""
    declined: list[str] = field(default_factory=list)
    """What was left out that a method need not accept."""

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

    def accepted(
        self, story: Story, usual: TrialWish, refusal: Callable[[History], MethodError | None]
    ) -> list[TrialWish]:
        """The typed wishes that the method takes. One that was written without them, or chapter 0, may refuse both."""

        def refuses(wishes: Sequence[TrialWish], chapter: int = 1, **limits: object) -> bool:
            given = [each for wish in wishes for each in wish.fields(story, "Robin").get("wishes", ())]
            fields = usual.fields(story, "Robin") | {"event_id": "e1", "reader": "ana", "chapter": chapter}
            event = Feedback.parse(fields | {"wishes": [each.model_copy(update=limits) for each in given] or None})
            return bool(refusal((observing(event), Step("ask", "ana", chapter + 1, members=ANSWERING))))

        wishes = typed_wishes(story)
        both_ways = [*wishes, *(wish.opposite() for wish in wishes)]
        limits: dict[str, Any] = {"scope": next(iter(self.contexts), None), "expiry": 3}
        if not refuses(both_ways, 0, **limits):
            return wishes
        if refuses([], 0):
            self.chapter_zero = False
            self.declined.append("feedback about chapter 0")
        if refuses(wishes[:1]):
            self.declined.append("`wishes`")
            return []
        taken = [wish for wish in wishes if not refuses([wish, wish.opposite()])]
        self.declined += [f"a wish of the kind {wish.outright[0].kind}" for wish in wishes if wish not in taken]
        if refuses(taken, **limits):
            self.own_limits = False
            self.declined.append("a wish's own `scope` or `expiry`")
        return taken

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
