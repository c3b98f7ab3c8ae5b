"""`--max-calls`: the best design that fits, and how precise it will be."""

import math
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from readerloop.bench.call_counts import TO_FIND_ROUTES, calls, shard_costs
from readerloop.bench.experiment import FURTHER_ARMS, NO_UPDATE, Experiment, default_sizes
from readerloop.bench.figures import figures, metrics_of
from readerloop.bench.gates import Requirement
from readerloop.bench.shard import run_shard
from readerloop.bench.spending import Spending
from readerloop.core.errors import InputError
from readerloop.core.results import ALL, Finding
from readerloop.methods.calls import MethodError
from readerloop.methods.loading import Method

_EXTRAS = {
    FURTHER_ARMS: "ncfu_blind, ncfu_update",
    "encoder": "the state and behaviour figures",
    "counterfactuals": "separation",
    "selectivity": "selectivity",
    "credit": "credit",
    "story": "the story figures",
    "reader_trace": "the chart of one reader",
}
"""What goes first, with its name in a message."""
_TRUST = {"trust": "scars and leaks"}
_PROBES = {"selectivity", "credit", "story", "reader_trace", "trust"}
"""What a user asks for by setting --sample."""
_TRUST_SHARE = 0.25
_ENOUGH_READERS, _FEWEST_READERS = 100, 10
"""In a scenario: below the first a scenario is dropped, and below the second there is no interval."""
_SHARDS, _SHARDS_WITHOUT_BUDGET, _SMALLEST_WITHOUT_BUDGET = 24, 12, 200
_STAND_IN, _PILOT_READERS = "step_rule", 1200


@dataclass(frozen=True)
class Fixed:
    """What the user set, which no design may change."""

    scenarios: bool
    readers: bool
    sample: bool
    requirements: Sequence[Requirement]


def budgeted(
    wanted: Experiment,
    called: Sequence[Method],
    max_calls: int | None,
    fixed: Fixed,
    spending: Spending,
    announce: Callable[[str], None],
    *,
    here: bool,
) -> tuple[Experiment, list[Finding]]:
    """The experiment to run, and a note of what was chosen.

    `called` are the methods that have no array form. Their calls can be counted only if they are made `here`.
    """
    if not called:
        return wanted, []
    if max_calls is None:
        size = max(_SMALLEST_WITHOUT_BUDGET, wanted.sample, _share(wanted, _SHARDS_WITHOUT_BUDGET))
        if any(method.remote for method in called) and size < min(wanted.readers, len(wanted.shards()[0].readers)):
            wanted = replace(wanted, shard_readers=size)
        for method in called:
            hint = " --max-calls N chooses the best design within N." * method.remote
            announce(f"{method.name} will be called up to about {calls(wanted):,} times.{hint}")
        return wanted, []
    budget = spending.design_budget(max_calls)
    _design(wanted, [{"observe", "state"}], budget, fixed)  # refuses before any call, if no method could fit
    if here:
        wanted = replace(wanted, meters={method.name: spending.meter(method.name, max_calls) for method in called})
    members = {method.name: _members(wanted, method.name) for method in called}
    design = _design(wanted, members.values(), budget, fixed)
    promise = f"and never over {max_calls:,}" if here else "but with --scheduler no call is counted"
    for name, own in members.items():
        announce(f"{name} will be called up to about {calls(design, own):,} times, {promise}.")
    message = " ".join(_described(design, wanted))
    announce(message)
    return design, [Finding(subject=ALL, rule="budget", severity="note", message=message)]


def predicted_margin(design: Experiment) -> float | None:
    """Half the width of the overall NCFU's interval, from a baseline's on more readers. It calls no method."""
    readers = max(_ENOUGH_READERS, _PILOT_READERS // len(design.scenarios))
    pilot = replace(design, methods=(_STAND_IN, NO_UPDATE), readers=readers, sample=0, shard_readers=None)
    pilot = replace(pilot, leaderboard_only=True, logged=False, meters={}, given={})
    summaries = {shard.scenario.name: run_shard(pilot, shard) for shard in pilot.shards()}
    row = next(row for row in figures(pilot, summaries, {}) if row.metric == "ncfu")
    if row.low is None or row.high is None or design.readers * len(design.scenarios) < _FEWEST_READERS:
        return None
    return (row.high - row.low) / 2 * math.sqrt(readers / design.readers)


def _members(experiment: Experiment, name: str) -> frozenset[str]:
    try:
        return experiment.load(name).instance(experiment.story).members
    except MethodError:  # the run reports it
        return frozenset({"observe", "state"})


def _design(wanted: Experiment, members: Collection[Collection[str]], budget: int, fixed: Fixed) -> Experiment:
    """Extras go first, then scenarios, then readers."""

    def need(design: Experiment) -> int:
        """With the calls to run the dearest shard again, should it be interrupted."""
        return max(calls(design, each) + max(shard_costs(design, each)) + TO_FIND_ROUTES for each in members)

    def sized(scenarios: int, readers: int, left_out: Collection[str]) -> Experiment:
        design = replace(wanted, scenarios=wanted.scenarios[:scenarios], readers=readers, left_out=frozenset(left_out))
        size = max(2, _share(design, _SHARDS), design.sample * (not design.left_out >= _PROBES))
        return replace(design, shard_readers=min(size, len(design.shards()[0].readers)))

    everything = len(wanted.scenarios)
    if need(full := sized(everything, wanted.readers, ())) <= budget:
        return full
    kept = _PROBES if fixed.sample and wanted.sample else set()
    kept = kept | {
        name for name in _EXTRAS | _TRUST if any(each.metric in metrics_of(name) for each in fixed.requirements)
    }
    lean, leanest = _EXTRAS.keys() - kept, (_EXTRAS | _TRUST).keys() - kept
    for scenarios in range(everything, everything - 1 if fixed.scenarios else 0, -1):
        is_last = fixed.scenarios or scenarios == 1
        most = wanted.readers if fixed.readers else default_sizes(scenarios)[0]
        fewest = most if fixed.readers else min(most, 2 if is_last else _ENOUGH_READERS)
        least = sized(scenarios, fewest, leanest)
        if need(least) > budget:
            continue
        with_trust = need(sized(scenarios, fewest, lean))
        left_out = (
            lean
            if with_trust <= budget and (fixed.readers or with_trust - need(least) <= _TRUST_SHARE * budget)
            else leanest
        )
        counts = range(fewest, most + 1)
        too_many = bisect_left(counts, True, key=lambda count: need(sized(scenarios, count, left_out)) > budget)
        return sized(scenarios, counts[too_many - 1], left_out)
    cause = f"the smallest such run needs {need(least):,} calls of each method, and --max-calls is {budget:,}"
    raise InputError(cause, mend="Raise it, lower --readers, --chapters or --sample, or name fewer scenarios")


def _share(experiment: Experiment, shards: int) -> int:
    """The readers of a shard if there are to be about so many in all. It is even, since readers are paired."""
    return 2 * math.ceil(experiment.readers * len(experiment.scenarios) / (2 * shards))


def _described(design: Experiment, wanted: Experiment) -> Iterator[str]:
    names = [each.name for each in design.scenarios]
    yield f"To fit --max-calls: {design.readers:,} readers in {'each of ' * (len(names) > 1)}{', '.join(names)}."
    if dropped := [each.name for each in wanted.scenarios[len(names) :]]:
        yield f"Not run: {', '.join(dropped)}."
    if extras := [words for name, words in (_EXTRAS | _TRUST).items() if name in design.left_out]:
        yield f"Left out, and so null: {', '.join(extras)}."
    if (margin := predicted_margin(design)) is None:
        yield "NCFU may have no interval."
    else:
        yield f"NCFU's 95% interval will be about {2 * margin:.2g} wide (±{margin:.2g}) for a method like {_STAND_IN}."
