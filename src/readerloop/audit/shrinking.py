"""From a history that shows a fault to the shortest and plainest one that still does."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from readerloop.audit.generator import PLAIN_IDS, odd_ids
from readerloop.audit.history import History, Step
from readerloop.audit.player import Player
from readerloop.audit.rules import live_events

_ALLOWANCE = 350
_TO_CONFIRM = 120
_SHORT = 5
_DETAILS = ("context", "axes", "continued", "rating", "dwell_seconds", "words", "reread", "fast_swipe")


@dataclass(frozen=True)
class Proof:
    """That a method breaks a rule, at the question that ends `history`."""

    rule: str
    history: History
    evidence: dict[str, Any] = field(default_factory=dict)
    lost: bool = False
    """A live wish has no effect, rather than that another event has one."""
    message: str = ""
    """In place of the rule's own."""


def shrink(history: History, shows: Callable[[History], bool], culprits: Collection[Step], player: Player) -> History:
    """Try the culprits alone, drop ever smaller runs of steps, and then details. It stops when its calls are spent."""
    stop = player.calls + min(_ALLOWANCE, (player.left - _TO_CONFIRM) // 2)

    failed: set[History] = set()

    def attempt(candidate: History) -> bool:
        nonlocal history
        if candidate == history or candidate in failed or player.calls + player.cost(candidate) >= stop:
            return False
        if not shows(candidate):
            failed.add(candidate)
            return False
        history = candidate
        return True

    if not any(map(attempt, guesses(history, culprits))) and len(history) > _SHORT:
        attempt((*(step for step in history[:-1] if step.call != "ask"), history[-1]))
        attempt(tuple(step for step in history if step.reader == history[-1].reader))
    run = len(history)
    while run > 1:
        run = (run + 1) // 2
        for start in reversed(range(0, len(history) - 1, run)):
            if len(history) > 2:
                attempt((*history[:start], *history[min(start + run, len(history) - 1) :]))
    for simplify in (_without_details, _without_limits, _with_plain_ids):
        for candidate in simplify(history):
            if attempt(candidate):
                break
    return history


def guesses(history: History, culprits: Collection[Step]) -> Iterator[History]:
    """The culprits alone; with the asker's live events or earlier questions; and with every retraction or forget."""
    core, ask = set(around(history, culprits)), history[-1]
    live = set(live_events(history))
    extras: list[Callable[[Step], bool]] = [
        lambda step: False,
        lambda step: step.call in ("retract", "forget"),
        lambda step: step.call == "ask" and step.reader == ask.reader,
        lambda step: step in live,
    ]
    kept = (tuple(step for step in history if step in core or is_kept(step)) for is_kept in extras if culprits)
    return iter(dict.fromkeys(kept))


def around(history: History, culprits: Collection[Step]) -> History:
    """The steps that name these events, the erasures of their readers, and the last question."""
    keys = {step.key for step in culprits}
    readers = {reader for reader, _ in keys}
    kept = (step for step in history[:-1] if step.key in keys or (step.call == "forget" and step.reader in readers))
    return (*kept, history[-1])


def narrowed(history: History, field: str) -> History:
    """With its last question put only to the member that gives this field."""
    return (*history[:-1], replace(history[-1], members=(field.partition(".")[0],)))


def _without(history: History, *names: str) -> Iterator[History]:
    def has_one(step: Step) -> bool:
        return any(getattr(step.event, name, None) is not None for name in names)

    plainer = {step: step.changed(**dict.fromkeys(names)) for step in history if has_one(step)}
    if plainer:
        yield tuple(plainer.get(step, step) for step in history)


def _without_details(history: History) -> Iterator[History]:
    return _without(history, *_DETAILS)


def _without_limits(history: History) -> Iterator[History]:
    yield from _without(history, "scope", "ttl_chapters")
    if any(step.event and step.event.scope for step in history) and any(_without(history, "ttl_chapters")):
        yield from _without(history, "scope")
        yield from _without(history, "ttl_chapters")


def _with_plain_ids(history: History) -> Iterator[History]:
    if odd_ids(history):
        yield with_plain_ids(history)


def with_plain_ids(history: History) -> History:
    names = (f"{name}{lap or ''}" for lap in range(len(history)) for name in PLAIN_IDS)
    readers = dict(zip(dict.fromkeys(step.reader for step in history), names, strict=False))
    events = {text: f"e{n}" for n, text in enumerate(dict.fromkeys(s.event_id for s in history if s.event_id), 1)}
    renamed = {
        step: step.changed(reader=readers[step.reader], event_id=events.get(step.event_id, "")) for step in history
    }
    return tuple(renamed[step] for step in history)
