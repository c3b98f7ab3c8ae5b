"""What a log's axes say about tastes: where ideals centre, and how much it matters to meet each reader's own."""

from dataclasses import dataclass, replace

import numpy as np

from readerloop.blocks import Floats, Ints
from readerloop.logs.fit.features import LIKING
from readerloop.logs.fit.simulation import SimulationSetup, simulate
from readerloop.logs.fit.views import Views
from readerloop.sim.world import World

_CLEAR = 3.5
"""How many standard errors make an effect clear."""
_LEAST_SD = 0.01
_ALIKE = 0.8
"""Axes that correlate more than this cannot be told apart."""
_SCALES = (0.1, 3.0)


@dataclass(frozen=True)
class TasteFit:
    world: World
    spread: bool
    """Whether the log could tell how far readers' tastes differ."""


def with_tastes(world: World, setting: SimulationSetup, views: Views) -> TasteFit:
    views = views.where(~np.isnan(np.array(list(views.axes.values()))).any(axis=0)) if views.axes else views
    varied = {
        name: each for name, each in views.axes.items() if len(each) and _centred(each, views.stream).std() > _LEAST_SD
    }
    if not varied:
        return TasteFit(world, spread=False)
    views = replace(views, axes=varied)
    world = world.model_copy(update={"tastes": world.tastes.model_copy(update={"ideals": _ideals(views)})})
    unknown = {name: float(each.mean()) for name, each in varied.items() if name not in setting.story.axes}
    story = setting.story.replace(axes={**setting.story.to_dict()["axes"], **unknown})
    real, error = _disagreement(views)
    made, _ = _disagreement(simulate(world, replace(setting, story=story), axes=varied))
    if max(made.sum(), real.sum()) < _CLEAR * error or made.sum() <= 0:
        return TasteFit(world, spread=False)
    scale = float(np.sqrt(max(real.sum(), 0) / made.sum()).clip(*_SCALES))
    enjoyment = world.enjoyment.model_copy(update={"miss": world.enjoyment.miss * scale})
    tastes = world.tastes
    if len(varied) > 1 and real.sum() > 2 * _CLEAR * error and _are_distinct(varied):
        ratios = np.sqrt(np.maximum(real, 0) / np.maximum(made, made.mean() / 10)) / scale
        tastes = tastes.model_copy(update={"weights": dict(zip(varied, ratios.clip(*_SCALES).tolist(), strict=True))})
    return TasteFit(world.model_copy(update={"enjoyment": enjoyment, "tastes": tastes}), spread=True)


def _liking(views: Views) -> Floats:
    """One score a row, about its reader's and its chapter's usual. Quitting is left out, since it ends the rows."""
    total = np.zeros(len(views))
    for name, sign in LIKING.items():
        values = views.signals.get(name)
        if name != "continued" and values is not None and (known := ~np.isnan(values)).any() and values[known].std():
            total[known] += sign * _centred(values[known], views.stream[known]) / values[known].std()
    return _centred(total, views.chapter)


def _ideals(views: Views) -> dict[str, float]:
    """The top of a parabola in each axis, where readers of one chapter met different values and it clearly told."""
    middles = {name: each.mean() for name, each in views.axes.items()}
    powers = [(each - middles[name]) ** power for name, each in views.axes.items() for power in (1, 2)]
    terms = np.array([_centred(_centred(each, views.stream), views.chapter) for each in powers])
    inverse, liking = np.linalg.inv(terms @ terms.T + 1e-6 * np.eye(len(terms))), _liking(views)
    weights = inverse @ (terms @ liking)
    clear = np.abs(weights) > _CLEAR * np.sqrt(np.diag(inverse)) * liking.std()
    ideals = {}
    for (name, values), (slope, bend), is_clear in zip(
        views.axes.items(), weights.reshape(-1, 2), clear.reshape(-1, 2), strict=True
    ):
        if is_clear[0] or (is_clear[1] and bend < 0):
            top = middles[name] + (slope / (-2 * bend) if bend < 0 and is_clear[1] else np.sign(slope))
            ideals[name] = float(np.clip(top, *np.quantile(values, [0.05, 0.95])).clip(0, 1))
    return ideals


def _disagreement(views: Views) -> tuple[Floats, float]:
    """For each axis, the variance between readers of the slope of liking, and the standard error of their sum.

    It comes from the products of a reader's earlier and later slopes, whose noise is independent.
    """
    rows = np.bincount(views.stream)
    order = np.lexsort((views.chapter, views.stream))
    place = np.empty(len(views), np.intp)
    place[order] = np.arange(len(views)) - (np.cumsum(rows) - rows)[views.stream[order]]
    half = 2 * views.stream + (2 * place >= rows[views.stream])
    liking, by_reader = _centred(_liking(views), half), []
    for values in views.axes.values():
        moved = _centred(values, half)
        together, varied = (np.bincount(half, moved * each, 2 * len(rows)).reshape(-1, 2) for each in (liking, moved))
        own = together - varied * together.sum() / max(varied.sum(), 1e-9)
        by_reader.append(own.prod(axis=1) / max(varied.prod(axis=1).sum(), 1e-9))
    table = np.array(by_reader)
    return table.sum(axis=1), max(float(table.sum(axis=0).std() * np.sqrt(len(rows))), 1e-9)


def _are_distinct(axes: dict[str, Floats]) -> bool:
    return bool(np.abs(np.corrcoef(list(axes.values())) - np.eye(len(axes))).max() < _ALIKE)


def _centred(values: Floats, group: Ints) -> Floats:
    centred: Floats = values - (np.bincount(group, values) / np.maximum(np.bincount(group), 1))[group]
    return centred
