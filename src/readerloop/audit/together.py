"""Many readers' rollback trials in one pair of instances. It can clear a method, and never accuses one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from readerloop.audit.answers import Answer, changes, differing
from readerloop.audit.examination import on_axis
from readerloop.audit.replayer import Replayer
from readerloop.audit.script import STORY, Pair, Script, Step, twin_of
from readerloop.audit.survey import Survey
from readerloop.audit.tester import Tester
from readerloop.audit.trials import LEAK, SCAR, Trial

_PREFIX = "t-"
"""Keeps these ids apart from those of a full examination, should instances share state."""
_ONLOOKERS = 4
_WITHOUT = "without"


def clean_together(replayer: Replayer, trials: Sequence[Trial], survey: Survey) -> list[bool] | None:
    """Whether each wish had an effect. `None` on any noise, difference or doubt, which needs a full examination."""
    authors = {trial.script[-1].reader for trial in trials}
    if len(authors) < len(trials):
        return None
    script = _joined(trials, authors)
    undoing = [step for at, trial in enumerate(trials) for step in _own(at, _undoing(trial))]
    wished, neutral = replayer.play([script, (*twin_of(script), *undoing)], _PREFIX)
    shows = [f"{at} {trial.shows[0]}" for at, trial in enumerate(trials)]
    if any(differing(wished[label], neutral[label]) for label in wished if label not in shows):
        return None
    effects = [bool(differing(wished[label], neutral[label])) for label in shows]
    silent = [trial.wish for trial, effect in zip(trials, effects, strict=True) if not effect]
    ways = survey.followed(Tester(replayer, 0)) if silent else None
    if ways and any(wish.direction not in ways.get(wish.axis, ()) for wish in silent):
        return None
    doubtful = {
        at: trial.survivals[0].control
        for at, trial in enumerate(trials)
        if effects[at]
        and not _moved(trial.survivals[0].pair, neutral[f"{at} {trial.hidden[SCAR][0]}"], neutral[f"{at} {_WITHOUT}"])
    }
    return None if doubtful and _any_effect(replayer, doubtful) else effects


def _joined(trials: Sequence[Trial], authors: set[str]) -> Script:
    """Every wish is made before a few other readers are asked, and retracted after."""
    before: list[Step] = []
    onlookers: list[Step] = []
    after: list[Step] = []
    for at, trial in enumerate(trials):
        (label,) = set(trial.hidden[LEAK]) - {STORY}
        cut = [step.label for step in trial.script].index(label)
        steps = _own(at, trial.script)
        before += steps[:cut]
        onlookers += [steps[cut]] if steps[cut].reader not in authors else []
        after += steps[cut + 1 :]
    latest = max(step.chapter for step in before)
    return (*before, *(replace(step, chapter=latest) for step in onlookers[:_ONLOOKERS]), *after)


def _undoing(trial: Trial) -> Script:
    """If retracting the earlier wish too changes the answer, that wish had kept its effect."""
    earlier = next(step for step in trial.survivals[0].pair.script if step.twin)
    query = trial.script[-1]
    return Step("retract", query.reader, query.chapter, event=earlier.event), replace(query, label=_WITHOUT)


def _any_effect(replayer: Replayer, controls: dict[int, Pair]) -> bool:
    """Whether an earlier wish that now has no effect has one where nothing is retracted."""
    bare = {at: pair.without(s for s in pair.script[:-1] if s.call == "ask") for at, pair in controls.items()}
    script = tuple(step for at, pair in bare.items() for step in _own(at, pair.script))
    first, second = replayer.play([script, twin_of(script)], f"c{_PREFIX}")
    return any(_moved(pair, first[f"{at} {pair.label}"], second[f"{at} {pair.label}"]) for at, pair in bare.items())


def _moved(pair: Pair, one: Answer, other: Answer) -> bool:
    return bool(on_axis(pair, changes(one, other), one | other))


def _own(at: int, steps: Iterable[Step]) -> Script:
    """With event ids and labels that no other trial has."""
    return tuple(
        replace(
            step,
            event=step.event and step.event.model_copy(update={"event_id": f"{at}-{step.event.event_id}"}),
            label=f"{at} {step.label}",
            twin=step.twin and _own(at, [step.twin])[0],
        )
        for step in steps
    )
