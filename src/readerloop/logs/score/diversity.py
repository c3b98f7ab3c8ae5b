"""How far apart the chapters are that different readers got at the same point of one scenario."""

import numpy as np

from readerloop.bench.estimate import Estimate
from readerloop.blocks import Floats, Ints
from readerloop.logs.log import AXIS
from readerloop.logs.score.horizon import Horizon
from readerloop.logs.score.population import Figures, Population, by_part, estimate

MOST_VALUES = 1_000_000
"""A log with more axis values than this is measured on a random sample of its readers."""
_FEWEST_READERS = 1000


def sampled_readers(population: Population) -> int:
    values = population.log.rows.height * len(population.log.named(AXIS))
    return min(population.readers, max(_FEWEST_READERS, population.readers * MOST_VALUES // max(values, 1)))


def diversity(population: Population, horizon: Horizon) -> Figures:
    """Chapters weigh by their number of readers, and axes alike."""
    if not (names := population.log.named(AXIS)):
        return {}
    rows = np.flatnonzero(
        horizon.counted & (population.reader < sampled_readers(population)).repeat(population.lengths)
    )
    streams = population.stream_of_row[rows]
    points = population.scenario.codes[streams] << 32 | horizon.chapter_of_row[rows]
    point = np.unique(points, return_inverse=True)[1]
    axes = (population.log.rows[name].gather(rows).to_numpy() for name in names)
    parts = by_part(population, streams, point.astype(np.min_scalar_type(len(points) and point.max())), *axes)
    return {"direct_generation_diversity": [_estimate(population, *columns) for columns in parts]}


def _estimate(population: Population, cluster: Ints, point: Ints, *axes: Floats) -> Estimate:
    values, used = [], np.zeros(len(cluster), np.bool_)
    for axis in axes:
        rows, distance, usual = _distances(point, axis)
        if len(rows):
            used[rows] = True
            influence = (2 * distance - usual - distance.mean()) / len(rows)  # a row is also in the others' distances
            moved = np.bincount(cluster[rows], influence, minlength=population.clusters)
            values.append(population.spread(float(distance.mean()), moved.astype(np.float64)))
    reason = "no two readers have axes for the same chapter"
    if not values:
        return Estimate.missing(reason)
    return estimate(np.mean(values, axis=0).clip(0), np.bincount(cluster[used]).astype(np.float64), reason)


def _distances(point: Ints, axis: Floats) -> tuple[Ints, Floats, Floats]:
    """The rows that share their point with another, each one's mean distance to those, and the mean at its point."""
    rows = np.flatnonzero(~np.isnan(axis))
    rows = rows[np.bincount(point[rows])[point[rows]] > 1]
    if not len(rows):
        return rows, np.zeros(0), np.zeros(0)
    rows = rows[np.argsort(axis[rows])]
    rows = rows[np.argsort(point[rows], kind="stable")]
    sizes = np.bincount(point[rows])
    sizes = sizes[sizes > 0]
    starts = sizes.cumsum() - sizes
    value, size = axis[rows].astype(np.float64), sizes.repeat(sizes)
    before = value.cumsum() - value
    below, lower = np.arange(len(rows)) - starts.repeat(sizes), before - before[starts].repeat(sizes)
    distance = (value * (2 * below - size) + np.add.reduceat(value, starts).repeat(sizes) - 2 * lower) / (size - 1)
    return rows, distance, (np.add.reduceat(distance, starts) / sizes).repeat(sizes)
