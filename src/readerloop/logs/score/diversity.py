"""How far apart the chapters are that different readers got at the same point of one scenario."""

import numpy as np

from readerloop.blocks import Floats, Ints
from readerloop.logs.log import AXIS
from readerloop.logs.score.horizon import Horizon
from readerloop.logs.score.population import Figures, Population, by_part, estimate
from readerloop.metrics.intervals import Estimate

MOST_VALUES = 1_000_000
"""A log with more axis values than this is measured on a random sample of its readers."""
_FEWEST_READERS = 1000


def sampled_readers(population: Population) -> int:
    values = population.log.rows.height * len(population.log.named(AXIS))
    return min(population.readers, max(_FEWEST_READERS, population.readers * MOST_VALUES // max(values, 1)))


def diversity(population: Population, horizon: Horizon) -> Figures:
    """Chapters weigh by the number of readers who get that far, and axes alike."""
    if not (names := population.log.named(AXIS)):
        return {}
    rows = np.flatnonzero(
        horizon.counted & (population.reader < sampled_readers(population)).repeat(population.lengths)
    )
    weight = horizon.weights(rows)
    rows, weight = rows[weight > 0], weight[weight > 0]
    streams = population.stream_of_row[rows]
    points = population.scenario.codes[streams] << 32 | horizon.chapter_of_row[rows]
    point = np.searchsorted(found := np.unique(points), points).astype(np.min_scalar_type(len(found)))
    axes = [_Axis(point, population.log.rows[name].gather(rows).to_numpy()) for name in names]
    cluster = population.cluster[streams]
    parts = by_part(population, streams, *(axis.place for axis in axes))
    estimates = []
    for part, (_, *places) in zip(population.parts, parts, strict=True):
        groups = ((int(population.arm_of_cell[at]), int(population.scenario_of_cell[at])) for at in part.cells)
        reason = next(filter(None, map(horizon.unknown.get, groups)), None)
        estimates.append(Estimate.missing(reason) if reason else _estimate(population, cluster, weight, axes, places))
    return {"direct_generation_diversity": estimates}


class _Axis:
    """The rows sorted by point and then by value, once for all parts."""

    def __init__(self, point: Ints, value: Floats) -> None:
        order = np.argsort(value)
        self.row = order[np.argsort(point[order], kind="stable")]
        self.point, self.value = point[self.row], value[self.row].astype(np.float64)
        self.place = np.empty(len(order), np.int32)
        """Of each row in that order, or -1 for a blank."""
        self.place[self.row] = np.where(np.isnan(self.value), -1, np.arange(len(order)))

    def comparable(self, places: Ints) -> tuple[Ints, Ints]:
        """In order, those that have a value and share their point with another, and how many each point has."""
        places = np.sort(places[places >= 0]).astype(np.intp)
        point = self.point.take(places)
        ends = np.flatnonzero(point[1:] != point[:-1]) + 1
        sizes = np.diff(ends, prepend=0, append=len(places))
        return places[(sizes > 1).repeat(sizes)], sizes[sizes > 1]


def _estimate(population: Population, cluster: Ints, weight: Floats, axes: list[_Axis], places: list[Ints]) -> Estimate:
    values, used = [], []
    for axis, own in zip(axes, places, strict=True):
        compared, sizes = axis.comparable(own)
        if len(compared):
            distance, usual = _distances(axis.value.take(compared), sizes)
            used.append(rows := axis.row.take(compared))
            share = weight.take(rows) / weight.take(rows).sum()
            mean = float((share * distance).sum())
            influence = share * (2 * distance - usual - mean)  # a row is also in the others' distances
            moved = np.bincount(cluster.take(rows), influence, minlength=population.clusters)
            values.append(population.spread(mean, moved.astype(np.float64)))
    reason = "no two readers have axes for the same chapter"
    if not values:
        return Estimate.missing(reason)
    is_used = np.zeros(len(cluster), np.bool_)
    is_used[np.concatenate(used)] = True
    return estimate(np.mean(values, axis=0).clip(0), np.bincount(cluster.compress(is_used)).astype(np.float64), reason)


def _distances(value: Floats, sizes: Ints) -> tuple[Floats, Floats]:
    """For sorted runs of these sizes: each value's mean distance to the others of its run, and the run's mean."""
    starts = sizes.cumsum() - sizes
    before = value.cumsum() - value
    balance = np.arange(0.0, 2 * len(value), 2) - (2 * starts + sizes).repeat(sizes)
    rest = (np.add.reduceat(value, starts) + 2 * before[starts]).repeat(sizes) - 2 * before
    distance = (value * balance + rest) / (sizes - 1.0).repeat(sizes)
    return distance, (np.add.reduceat(distance, starts) / sizes).repeat(sizes)
