"""The most calls that a design takes of a method with given members. Building an instance counts as one."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from readerloop.bench.experiment import ALIKE_READERS, FURTHER_ARMS, PROBED_READERS, Experiment, Shard, opening
from readerloop.methods.calls import ARGUMENTS
from readerloop.sim.scenarios import Scenario

EVERY_MEMBER = frozenset(ARGUMENTS) - {"settle"}
TO_FIND_ROUTES = len(ARGUMENTS) + 2
_EVENTS_A_CHAPTER = 1.15
"""Most chapters give one event, and some a late comment or a retraction too."""
_TO_CONFIRM = 2500
"""What a noisy or faulty method may take to settle whether it scars or leaks."""


def calls(experiment: Experiment, members: Collection[str] = EVERY_MEMBER) -> int:
    in_shards = sum(count * cost for cost, count in shard_costs(experiment, members).items())
    return TO_FIND_ROUTES + in_shards + _on_secret_readers(experiment, members)


def _on_secret_readers(experiment: Experiment, members: Collection[str]) -> int:
    """A few in each scenario, and more in one if the method is then a suspect."""
    screened, deciding = experiment.secret_readers()
    met = replace(experiment, left_out=frozenset({FURTHER_ARMS, "encoder", "counterfactuals"}), sample=0)

    def meeting(scenario: Scenario, readers: int) -> float:
        return _cost(met, Shard(scenario, range(1, 1 + readers)), members)

    arms = 1 + 0.6 * ("state" in members and FURTHER_ARMS not in experiment.left_out)
    screening = arms * sum(meeting(each, screened) for each in experiment.scenarios)
    return round(screening + max(meeting(each, deciding) for each in experiment.scenarios))


def shard_costs(experiment: Experiment, members: Collection[str]) -> Counter[int]:
    """How many shards cost each number of calls."""
    return Counter(round(_cost(experiment, shard, members)) for shard in experiment.shards())


def _cost(experiment: Experiment, shard: Shard, members: Collection[str]) -> float:
    def has(member: str) -> bool:
        return member in members

    def takes(measurement: str) -> bool:
        return measurement not in experiment.left_out

    n, readers = experiment.length(shard.scenario), len(shard.readers)
    by_prompt = not (has("state") or has("plan"))
    query, instance = 1 + (by_prompt and has("steering")), 1 + (has("train") and shard.scenario.trains)
    asks = has("ask") and shard.scenario.questions is not None
    heard = _EVENTS_A_CHAPTER + 2 * asks  # at worst, a question and its answer before every chapter
    taught, met = heard * opening(n) + 1, (heard + query) * n + 1
    watched = takes("encoder") * (4 * has("state") + n * has("predict") * shard.is_first)
    watched += takes("counterfactuals") * 8 * has("predict")
    cost = instance + readers * (met + watched) + by_prompt * query * n + has("settle") * 2 * n * experiment.concurrency
    cost += asks * (instance + readers * ((_EVENTS_A_CHAPTER + query) * n + 1))
    if takes(FURTHER_ARMS):
        cost += 2 * instance + readers * (query * n + has("state") * (taught + n - opening(n)))
    if shard.is_first:  # the control for diversity
        cost += 3 * instance + min(ALIKE_READERS, readers) * (2 * _EVENTS_A_CHAPTER * n + 3 * query) + 2
    if not (shard.is_first and experiment.sample):
        return cost
    sample, probed = min(experiment.sample, readers), min(PROBED_READERS, readers)
    is_charted = shard.scenario == experiment.scenarios[0]
    probes = {
        "selectivity": 2 * (instance + probed * (taught + 2 + 3 * query)) + 3 * query,
        "trust": _TO_CONFIRM + 12 * 18 * sample + TO_FIND_ROUTES,
        "story": has("plan") * (instance + sample * met),
        "credit": has("explain") * 8 * (instance + sample * (8 + query)),
        "reader_trace": is_charted * has("state") * (instance + sample * (met + n)),
    }
    return cost + sum(each for name, each in probes.items() if takes(name)) + has("settle") * 4 * n
