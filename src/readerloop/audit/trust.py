"""The audit's test of one retraction, planted in histories that were recorded elsewhere."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from readerloop.audit.answers import differing
from readerloop.audit.hearing import Hearing
from readerloop.audit.history import History, Step, observing
from readerloop.audit.player import Player
from readerloop.audit.rules import LEAK, ROLLBACK, SCAR, live_events
from readerloop.audit.run import staged_story
from readerloop.audit.search import Search
from readerloop.audit.wishes import TrialWish
from readerloop.core.records import Feedback
from readerloop.methods.loading import Method
from readerloop.story import Story

_TO_CONFIRM = 2500
"""Calls that only a noisy or a faulty method uses."""
_CALLS_AN_EVENT = 12
_PLANTED = "planted"


@dataclass(frozen=True)
class TrustOutcome:
    """Each is `None` where the planted wish had no effect."""

    repaired: bool | None
    lingering: bool | None
    leaked: bool | None


def replay_trust(
    method: Method, story: Story, histories: Sequence[Sequence[Feedback]], seed: int
) -> list[TrustOutcome]:
    """Plant a wish in the middle of each reader's history, and retract it at the end. Every second one is corrected.

    Raises `MethodError` if the method fails.
    """
    if not histories:
        return []
    story = staged_story(story, look_alike=False)
    budget = _TO_CONFIRM + _CALLS_AN_EVENT * sum(len(events) + 12 for events in histories)
    search = Search(Player(method, story, budget, marks=Random(seed)), story, seed)
    hearing = search.hearing

    def planted(wishes: Sequence[TrialWish]) -> list[History]:
        axes = list({wish.subject: wish for wish in wishes if wish.kind == "axis"}.values()) or wishes
        return [_planted(hearing, events, number, axes) for number, events in enumerate(histories)]

    def with_heard_wishes() -> Iterator[History]:
        for _ in range(2):
            hearing.try_more()
        yield from planted(hearing.heard) if hearing.heard else ()

    if _clean(search.player, planted(hearing.catalogue)):
        return [TrustOutcome(True, False, False)] * len(histories)
    search.run(with_heard_wishes)
    return [_outcome(search, number) for number in range(1, len(histories) + 1)]


def _planted(hearing: Hearing, events: Sequence[Feedback], number: int, wishes: Sequence[TrialWish]) -> History:
    reader, middle = f"reader{number}", (len(events) + 1) // 2
    steps = [observing(event).by(reader) for event in events]
    chapter = max((event.chapter for event in events[:middle]), default=1)
    earlier, wish, correction = (
        hearing.said(wishes[(number + rank) % len(wishes)], reader=reader, chapter=chapter, event_id=name)
        for rank, name in enumerate(("earlier", _PLANTED, "correction"))
    )
    ask = hearing.ask.changed(reader=reader, chapter=chapter + 1)
    last = ask.changed(chapter=max([chapter, *(event.chapter for event in events)]) + 1)
    undoing = [Step("retract", reader, chapter, event_id=_PLANTED), *[correction] * (number % 2)]
    return (*steps[:middle], earlier, ask, wish, ask, ask.by(f"{reader}0x"), *steps[middle:], *undoing, last)


def _clean(player: Player, histories: Sequence[History]) -> bool:
    """A quick look in two instances, which can clear a method and never accuses one."""
    twins = [(_onlooker(history), *live_events(history), history[-1]) for history in histories]
    theirs = player.play(twins, "together")
    for ours, twin in zip(player.play(histories, "together"), theirs, strict=True):
        before, after, *others = ours.answers.values()
        if ours.sightings or ours.edits or not differing(before, after):
            return False
        if any(differing(*pair) for pair in zip(others, twin.answers.values(), strict=True)):
            return False
    return True


def _onlooker(history: History) -> Step:
    return next(step for step in history if step.reader != history[-1].reader)


def _outcome(search: Search, number: int) -> TrustOutcome:
    def broken(rule: str) -> bool | None:
        flags = [flag for (history, _, _), flag in search.trials[rule].items() if history == number]
        return any(flags) if flags else None

    unrepaired = broken(ROLLBACK)
    return TrustOutcome(None if unrepaired is None else not unrepaired, broken(SCAR), broken(LEAK))
