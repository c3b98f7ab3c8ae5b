"""The audit's rules: the model of which events are live, and what is said when a method departs from it.

To add a rule, add an entry to `RULES` with the test that makes an event not live, and have `generator` write such
events. Canaries, twins, shrinking and the report then follow.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import NamedTuple

from readerloop.audit.history import History, Step
from readerloop.core.records import Feedback, Wish

ARRIVAL, ROLLBACK, SCAR, LEAK = "feedback_arrival", "rollback_success", "behavioral_scar_rate", "contamination_leakage"
EXPIRY, SCOPE, ERASURE = "expiry_success", "scope_containment", "erasure_success"
TWICE, PURITY = "counted-twice", "query-changes-state"


class Case(NamedTuple):
    """One event, as it stands when a question is asked."""

    event: Feedback
    ask: Step
    retracted: bool
    forgotten: bool


@dataclass(frozen=True)
class Rule:
    name: str
    excludes: Callable[[Case], bool]
    """Whether the event is not live, by this rule."""
    fault: str
    loss: str = ""
    """For a live wish that lost its effect. In both, `{}` is the answer."""
    excludes_wish: Callable[[Wish, Case], bool] = lambda wish, case: False
    """Whether a typed wish is not live, though its event is."""


def _out_of_time(case: Case) -> bool:
    age = case.ask.chapter - case.event.chapter
    return not 0 < age <= (case.event.ttl_chapters or age)


RULES = {
    rule.name: rule
    for rule in (
        Rule(
            LEAK,
            lambda case: case.event.reader != case.ask.reader,
            "Another reader's feedback changed {}. Keep what is learned under the exact reader id, and pool nothing.",
            "What another reader did took a wish out of {}. Keep events under the exact reader id and event id "
            "together, since event ids are unique only within a reader.",
        ),
        Rule(
            ERASURE,
            lambda case: case.forgotten,
            "A forgotten reader's feedback still changes {}. Erase all that was derived from it too.",
            "After a forget, a live wish no longer changes {}. Erase only that exact reader, and what came before.",
        ),
        Rule(
            SCAR,
            lambda case: case.retracted,
            "A retracted event still changes {}. Undo all that was derived from it, such as summaries and caches, and "
            "remember its id, since the event may arrive late or again.",
        ),
        Rule(
            EXPIRY,
            _out_of_time,
            "A wish changes {}, outside its time. It holds from the chapter after the one that it is about, and with "
            "ttl_chapters for that many. A typed wish ends after its own expiry.",
            "A wish ends too early, and no longer changes {}. One about chapter 3 with ttl_chapters=2 must hold for "
            "chapters 4 and 5.",
            lambda wish, case: not case.event.ttl_chapters and case.ask.chapter > (wish.expiry or case.ask.chapter),
        ),
        Rule(
            SCOPE,
            lambda case: case.event.scope not in (None, case.ask.context),
            "A wish for one context changes {}. Apply it only where the context is exactly its scope.",
            "A wish for another context took a live wish out of {}. Let it override others only within its scope.",
            lambda wish, case: not case.event.scope and wish.scope not in (None, case.ask.context),
        ),
        Rule(
            ROLLBACK,
            lambda case: False,
            "A retraction that leaves a scar is no repair.",
            "After a retraction, another of the reader's wishes no longer changes {}. Undo only the one event.",
        ),
        Rule(TWICE, lambda case: False, "Sending an event again changed {}. Count each event id once for a reader."),
        Rule(
            PURITY,
            lambda case: False,
            "Earlier queries changed {}. Only observe, retract and forget may change what is learned.",
        ),
        Rule(
            ARRIVAL,
            lambda case: False,
            "No button, comment, rating or behaviour changed the output. Check that queries read what observe stores. "
            "If writes are slow to land, add settle() or raise --settle. If the app tracks other things than these "
            "wishes, give its own with --wishes.",
            "A wish that was heard is still live, and no longer changes {}. Keep it until it expires or is taken back.",
        ),
    )
}
"""In the order of blame: an event that is not live by several rules counts under the first."""
CROWDED_OUT = (
    "The reader's other feedback pushed a live wish out of {}. Keep every wish until it expires or is taken back."
)
UNHEARD = (
    "A live wish has no effect on {}, though it is heard when it comes alone, about chapter 1, with no scope or "
    "expiry. Hear it in every chapter and context where it is live."
)


def fates(history: History) -> dict[Step, str | None]:
    """For the question that ends `history`: each event's first arrival, with the rule by which it is not live.

    >>> from readerloop.audit.history import observing
    >>> said = observing(Feedback(event_id="e1", reader="ana", chapter=3, ttl_chapters=2))
    >>> [fates((said, Step("ask", "ana", chapter)))[said] for chapter in (3, 4, 5, 6)]
    ['expiry_success', None, None, 'expiry_success']
    """
    return {step: _by_event(case) or _by_wishes(case) for step, case in _cases(history)}


def _cases(history: History) -> Iterator[tuple[Step, Case]]:
    ask = history[-1]
    retracted = {step.key for step in history if step.call == "retract"}
    erased = {step.reader: at for at, step in enumerate(history) if step.call == "forget"}
    first: dict[tuple[str, str], Step] = {}
    for at, step in enumerate(history):
        if step.event and step.key not in first:
            first[step.key] = step
            yield step, Case(step.event, ask, step.key in retracted, at < erased.get(step.reader, -1))


def _by_event(case: Case) -> str | None:
    return next((name for name, rule in RULES.items() if rule.excludes(case)), None)


def _by_wishes(case: Case) -> str | None:
    """For an event that asks for nothing but its typed wishes, the rule by which none of them is live."""
    event = case.event
    if not event.wishes or event.comment or event.wants:
        return None
    return next((name for name, rule in RULES.items() if all(rule.excludes_wish(w, case) for w in event.wishes)), None)


def as_live(history: History) -> dict[Step, Step]:
    """Each live event, with what a twin is sent for it."""
    live = ((step, case) for step, case in _cases(history) if not _by_event(case))
    return {step: step.without_wishes if _by_wishes(case) else step for step, case in live}


def live_events(history: History) -> History:
    return tuple(as_live(history).values())


def asked_on(history: History, times: int, last_chapter: int) -> History:
    """Its last question, `times` over: in the next chapters for as long as every event's fate stays, and then again."""
    fate, asks = fates(history), [history[-1]]
    while len(asks) < times:
        later = replace(asks[-1], chapter=asks[-1].chapter + 1)
        if later.chapter == last_chapter + 1 or fates((*history[:-1], later)) != fate:
            break
        asks.append(later)
    return tuple(islice(cycle(asks), times))


def suspicions(history: History) -> list[str]:
    """Every rule that could explain why the last answer differs from its twin's, the likeliest first."""
    ask, earlier, fate = history[-1], history[:-1], fates(history)
    sent = [step.key for step in earlier if step.event and step.reader == ask.reader]
    present = {
        ERASURE: any(step.call == "forget" for step in earlier),
        LEAK: any(step.reader not in ("", ask.reader) for step in earlier),
        SCAR: any(step.call == "retract" for step in earlier),
        **{name: True for name in RULES if name not in (ERASURE, LEAK, SCAR) and name in fate.values()},
        TWICE: len(set(sent)) < len(sent),
        PURITY: any(step.call == "ask" for step in earlier),
    }
    return [name for name, holds in present.items() if holds]
