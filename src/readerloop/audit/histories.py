"""The audit's rollback trial, planted in histories that were recorded elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from readerloop.audit.events import Log, Ways
from readerloop.audit.examination import Examination
from readerloop.audit.replayer import Replayer
from readerloop.audit.script import STORY, Step, observing, twin_of
from readerloop.audit.survey import Survey
from readerloop.audit.together import clean_together
from readerloop.audit.trials import LEAK, NEWCOMER, ROLLBACK, SCAR, Trial, survival
from readerloop.core.records import Feedback
from readerloop.methods.loading import Method
from readerloop.story import Story

_TO_CONFIRM = 2500
"""Calls that only a noisy or a faulty method uses."""


@dataclass(frozen=True)
class TrustOutcome:
    """Each is `None` where the planted wish had no effect, or where a suspect stayed unconfirmed."""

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
    trials: list[Trial] = []

    def plant(ways: Ways | None) -> list[Trial]:
        logs = [Log(story, Random(f"{seed} {at}"), ways) for at in range(len(histories))]
        trials[:] = [_trial(log, histories[at], at % 2 == 1) for at, log in enumerate(logs)]
        return trials

    replayer = Replayer(method, story)
    replayer.budget = allowance = _TO_CONFIRM + 3 * sum(replayer.cost(*trial.scripts()) for trial in plant(None))
    if (effects := clean_together(replayer, trials, Survey(story, seed))) is not None:
        return [TrustOutcome(True, False, False) if effect else TrustOutcome(None, None, None) for effect in effects]
    replayer.budget = replayer.calls + allowance
    examination = Examination(replayer, story, seed)
    examination.run(plant)
    return [outcome(examination, trial) for trial in trials]


def outcome(examination: Examination, trial: Trial) -> TrustOutcome:
    lingering, lost, leaked = (examination.failed(rule, trial) for rule in (SCAR, ROLLBACK, LEAK))
    repaired = False if lingering or lost else None if None in (lingering, lost) else True
    return TrustOutcome(repaired, lingering, leaked)


def _trial(log: Log, history: Sequence[Feedback], corrected: bool) -> Trial:
    reader = history[0].reader if history else "u1"
    trial = Trial("all", log.wish(0))
    middle = (len(history) + 1) // 2
    log.steps += map(observing, history[:middle])
    log.chapter = max((event.chapter for event in history[:middle]), default=1)
    earlier, planted = log.plant(reader, log.wish(1), "all"), log.plant(reader, trial.wish, "all")
    log.steps.append(observing(earlier.event))
    log.add(planted.step)
    trial.shows = [log.ask(reader, log.context)]
    trial.hidden[LEAK] = [STORY, log.ask(f"{reader[:200]}0" if corrected else NEWCOMER, log.context)]
    log.steps += map(observing, history[middle:])
    log.chapter = max([log.chapter, *(event.chapter + 1 for event in history)])
    log.steps.append(Step("retract", reader, log.chapter, event=planted.event))
    if corrected:
        log.steps.append(observing(log.plant(reader, log.wish(3), "all", chapter=planted.event.chapter).event))
    trial.hidden[SCAR] = [log.ask(reader, log.context)]
    trial.script = tuple(log.steps)
    trial.survivals = [survival(ROLLBACK, twin_of(trial.script), earlier, "retract")]
    return trial
