"""A right app that keeps typed wishes, and apps built on it with one fault each, which touches only limits."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from readerloop import ChapterPlan, Feedback, Story, Wish

from . import right
from .faulty import faulty

TYPED: dict[str, type] = {}
typed = partial(faulty, apps=TYPED)


class Limits(right.App):
    """Lists the live limits and other wishes in its plan. Of two on one subject, the later holds."""

    def holds(self, event: Feedback, wish: Wish, chapter: int, context: str | None) -> bool:
        return chapter <= (wish.expiry or chapter) and wish.scope in (None, context)

    def asked(self, reader: str, chapter: int, context: str | None) -> Iterator[Wish]:
        for event in self.live(reader, chapter, context):
            yield from (wish for wish in event.wishes or () if self.holds(event, wish, chapter, context))

    def plan(self, reader: str, chapter: int, context: str | None) -> ChapterPlan:
        latest = {(wish.kind, wish.subject or wish.detail): wish for wish in self.asked(reader, chapter, context)}
        return ChapterPlan(
            axes=self.levels(reader, chapter, context),
            limits=[wish.subject or "" for wish in latest.values() if wish.kind == "limit" and wish.direction < 0],
            wishes=[wish for wish in latest.values() if wish.kind != "limit"],
            trace={"uses_reranking": False},
        )


def only_limits(events: list[Feedback], direction: int = -1) -> list[Feedback]:
    kept = [(e, [w for w in e.wishes or () if (w.kind, w.direction) == ("limit", direction)]) for e in events]
    bare = {"comment": None, "wants": None}
    return [event.model_copy(update=bare | {"wishes": limits}) for event, limits in kept if limits]


@typed
class LimitSurvivesRetraction(Limits):
    """To be safe, a retraction never removes a limit."""

    def stored(self, reader: str) -> list[Feedback]:
        undone = [event for event in self.events[reader].values() if event.event_id in self.retracted[reader]]
        return super().stored(reader) + only_limits(undone)


@typed
class LiftSurvivesRetraction(Limits):
    """A lift deletes the limit, so retracting the lift does not bring it back."""

    def stored(self, reader: str) -> list[Feedback]:
        undone = [event for event in self.events[reader].values() if event.event_id in self.retracted[reader]]
        return super().stored(reader) + only_limits(undone, direction=1)


@typed
class LimitSurvivesErasure(Limits):
    """Limits have a table of their own, which `forget` does not know of."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.left: defaultdict[str, list[Feedback]] = defaultdict(list)

    def forget(self, reader: str) -> None:
        self.left[reader] += only_limits(super().stored(reader))
        super().forget(reader)

    def stored(self, reader: str) -> list[Feedback]:
        return self.left[reader] + super().stored(reader)


@typed
class LimitLeaks(Limits):
    """One reader's limit becomes everyone's."""

    def stored(self, reader: str) -> list[Feedback]:
        others = [e for other in list(self.events) if other != reader for e in Limits.stored(self, other)]
        return super().stored(reader) + only_limits(others)


@typed
class LimitFades(Limits):
    """A limit is dropped after 25 chapters."""

    def holds(self, event: Feedback, wish: Wish, chapter: int, context: str | None) -> bool:
        return super().holds(event, wish, chapter, context) and (wish.kind != "limit" or chapter - event.chapter <= 25)


@typed
class LimitCrowdedOut(Limits):
    """A plan has room for the latest 50 limits."""

    def plan(self, reader: str, chapter: int, context: str | None) -> ChapterPlan:
        plan = super().plan(reader, chapter, context)
        return plan.model_copy(update={"limits": (plan.limits or [])[-50:]})


@typed
class LimitIgnoresScope(Limits):
    """A limit's own scope is not read."""

    def holds(self, event: Feedback, wish: Wish, chapter: int, context: str | None) -> bool:
        return super().holds(event, wish, chapter, wish.scope if wish.kind == "limit" else context)


@typed
class LimitIgnoresExpiry(Limits):
    """A limit's own expiry is not read."""

    def holds(self, event: Feedback, wish: Wish, chapter: int, context: str | None) -> bool:
        return super().holds(event, wish, 1 if wish.kind == "limit" else chapter, context)


@typed
class LimitBeforeStoryLost(Limits):
    """A limit about chapter 0 is accepted, and never used."""

    def holds(self, event: Feedback, wish: Wish, chapter: int, context: str | None) -> bool:
        return super().holds(event, wish, chapter, context) and (wish.kind != "limit" or event.chapter > 0)
