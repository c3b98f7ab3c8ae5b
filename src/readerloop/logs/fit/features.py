"""The terms of the encoder's regressions: what is known of a row before it is read, and its reader's state.

For each signal, a reader's habit is the posterior mean of how far they stand from the world's rate, with the world's
own spread between readers as the prior. Items and other groups of rows get the same treatment, so that a dull chapter
is not held against its reader.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import polars as pl

from readerloop.blocks import Floats, Ints
from readerloop.logs.fit.moments import pair_covariance
from readerloop.logs.fit.views import Views
from readerloop.logs.log import AXIS, FEATURE
from readerloop.sim.world import Weights

_MOST_LEVELS, _FEWEST_ROWS, _KNOTS, _AXIS_KNOTS = 40, 30, 9, 3
_FEW_VALUES = 64
"""A feature with no more different values than this is taken for categories."""
_MOST_TERMS = 400
Terms = dict[str, Floats]
MOMENT, SETTLED = "moment", "settled"
"""The columns that rank in time when each row began, and when its last event came."""
LIKING = {"continued": 1, "rating": 1, "fast_swipe": -1, "reread": 1, "dwell": 1}
_GROUPED = ("continued", "commented", "fast_swipe", "dwell")
_RECENT_ROWS = (1, 4)
_MOST_GROUPINGS = 6
_TASTE_PRIOR = 0.8  # twenty chapters, each 0.2 from the usual
_PAUSES = np.log1p([0, 60, 3600, 86_400, 7 * 86_400]).tolist()
_CROSSED = [f"{signal}: {part}" for signal in ("continued", "dwell") for part in ("reader", "item", "last 4")]
_WIDEST = 4.0


class History:
    """For each row, the rows of its group that came strictly before it. Rows at one moment do not see each other.

    States are built from these sums alone, which keeps out later rows and a row's own outcomes.

    >>> History(group=np.array([0, 1, 0, 0]), moment=np.array([1, 1, 2, 2])).sum(np.array([1.0, 2, 4, 8])).tolist()
    [0.0, 0.0, 1.0, 1.0]
    """

    def __init__(self, group: Ints, moment: Ints, settled: Ints | None = None) -> None:
        """A row counts only after it has `settled`, which may be later than its own moment."""
        settled = moment if settled is None else settled
        self.group, start = group, group.astype(np.int64) * (int(settled.max()) + 1)
        self._order = np.argsort(start + settled, kind="stable")
        keys = (start + settled)[self._order]
        self._first, self._end = np.searchsorted(keys, start), np.searchsorted(keys, start + moment)

    def sum(self, values: Floats, last: int | None = None) -> Floats:
        running = np.concatenate([[0], np.cumsum(values[self._order], dtype=np.float64)])
        first = self._first if last is None else np.maximum(self._first, self._end - last)
        sums: Floats = running[self._end] - running[first]
        return sums

    def latest(self, values: Floats) -> Floats:
        """NaN for a row with none before it."""
        return np.where(self._end > self._first, values[self._order[self._end - 1]], np.nan)


def condition_columns(rows: pl.DataFrame) -> list[str]:
    named = ("arm", "scenario", "context", "words")
    return [name for name in rows.columns if name in named or name.startswith((FEATURE, AXIS))]


def described(rows: pl.DataFrame) -> tuple[dict[str, list[str]], dict[str, list[float]]]:
    """From training rows: the levels of each column of categories, and the knots of each column of numbers."""
    levels, knots, columns = {}, {}, condition_columns(rows)
    room = max(2, _MOST_TERMS // max(1, len(columns)))
    for name in columns:
        values = rows[name].drop_nulls()
        if values.n_unique() < 2:
            continue
        if values.dtype == pl.String or (name.startswith(FEATURE) and values.n_unique() <= _FEW_VALUES):
            counts = values.cast(pl.String).alias("level").value_counts().sort("count", "level", descending=True)
            levels[name] = counts.filter(pl.col("count") >= _FEWEST_ROWS)["level"][: min(room, _MOST_LEVELS)].to_list()
        if values.dtype != pl.String and values.n_unique() > 2 * name.startswith(FEATURE):
            shares = np.linspace(0.01, 0.99, min(room, _KNOTS if name.startswith(FEATURE) else _AXIS_KNOTS))
            knots[name] = np.unique(np.quantile(values.to_numpy().astype(np.float64), shares)).tolist()
    return levels, knots


def condition_terms(rows: pl.DataFrame, levels: dict[str, list[str]], knots: dict[str, list[float]]) -> Terms:
    return {"constant": np.full(len(rows), 10, np.float32), **dict(_terms(rows, levels, knots))}  # barely penalised


def _terms(
    rows: pl.DataFrame, levels: dict[str, list[str]], knots: dict[str, list[float]]
) -> Iterator[tuple[str, Floats]]:
    for name in levels.keys() & set(rows.columns):
        text = rows[name].cast(pl.String)
        for level in levels[name]:
            yield f"{name} = {level}", text.eq_missing(level).to_numpy().astype(np.float32)
    for name in knots.keys() & set(rows.columns):
        values = rows[name].cast(pl.Float64).to_numpy()
        yield from bends(name, values, knots[name]).items()


def bends(name: str, values: Floats, knots: Sequence[float]) -> Terms:
    """The terms of a line that may bend at each knot, and is flat beyond them. A blank adds nothing."""
    return {
        f"{name} near knot {place}": np.nan_to_num(np.interp(values, knots, hat)).astype(np.float32)
        for place, hat in enumerate(np.eye(len(knots)))
    }


@dataclass(frozen=True)
class SignalEvidence:
    """What each row says about one signal's logit or mean: about `information` times its true departure, plus noise."""

    score: Floats
    information: Floats
    added: Floats
    """What the row's conditions added to the world's rate."""


class Groups:
    """The ways in which rows belong together."""

    def __init__(self, rows: pl.DataFrame, views: Views, categories: list[str]) -> None:
        moments = [rows[name].to_numpy().astype(np.int64) for name in (MOMENT, SETTLED)]
        self.reader = History(views.stream, *moments)
        kinds = [name for name in categories if name == "context" or name.startswith(FEATURE)][:_MOST_GROUPINGS]
        self.shared = {name: History(_codes(rows, name), *moments) for name in ("item", *kinds) if name in rows.columns}
        self.own = {
            f"reader and {name}": History(_codes(rows, "stream", name), *moments)
            for name in kinds
            if name in rows.columns
        }


def spreads_of(evidence: SignalEvidence, groups: Groups) -> Weights:
    """From training rows: the variance between the groups of each kind. Within a reader, beyond the reader's own."""
    score, information = evidence.score, evidence.information
    reader = pair_covariance(score, groups.reader.group, information)
    spreads = {name: pair_covariance(score, each.group, information) for name, each in groups.shared.items()}
    spreads |= {name: pair_covariance(score, each.group, information) - reader for name, each in groups.own.items()}
    return {name: min(spread, _WIDEST) for name, spread in spreads.items() if spread > 0}


def state_terms(
    rows: pl.DataFrame,
    views: Views,
    groups: Groups,
    evidence: dict[str, SignalEvidence],
    spreads: dict[str, Weights],
    habits: Weights,
) -> Terms:
    """`habits` is each signal's variance between the world's readers."""
    terms: Terms = {}
    for signal, each in evidence.items():
        terms |= _habit(signal, each, groups, spreads[signal] if signal in _GROUPED else {}, habits[signal])
    liking = np.zeros(len(views))
    for signal in sorted(LIKING.keys() & evidence.keys()):
        liking += LIKING[signal] * evidence[signal].score / np.sqrt(np.maximum(evidence[signal].information, 1e-3))
    terms |= _taste(views, groups.reader, liking)
    terms["rows read"] = np.log1p(groups.reader.sum(np.ones(len(views)))) / 2
    if "time" in rows.columns:
        pause = np.log1p(np.maximum(rows["time"].to_numpy() - groups.reader.latest(rows["time"].to_numpy()), 0))
        terms |= bends("pause", pause, _PAUSES) | bends("hour", rows["time"].to_numpy() / 3600 % 24, range(0, 25, 3))
    main = {name: terms[name] for name in _CROSSED if name in terms}
    main |= {f"{signal}: conditions": evidence[signal].added for signal in ("continued", "dwell") if signal in evidence}
    terms |= {f"{one} x {other}": main[one] * main[other] for one, other in combinations_with_replacement(main, 2)}
    return {name: values.astype(np.float32) for name, values in terms.items()}


def _habit(
    signal: str, evidence: SignalEvidence, groups: Groups, spreads: Weights, variance: float
) -> Iterator[tuple[str, Floats]]:
    score, information = evidence.score, evidence.information

    def posterior(history: History, spread: float, last: int | None = None) -> Floats:
        mean: Floats = history.sum(score, last) / (history.sum(information, last) + 1 / spread)
        return mean.clip(-_WIDEST, _WIDEST)

    for name, history in {**groups.shared, "reader": groups.reader, **groups.own}.items():
        if name == "reader":
            for last in _RECENT_ROWS:
                yield f"{signal}: last {last}", posterior(history, variance, last)
        if spread := variance if name == "reader" else spreads.get(name):
            yield f"{signal}: {name}", (effect := posterior(history, spread))
            score = score - information * effect


def _taste(views: Views, reader: History, liking: Floats) -> Terms:
    """How much more the reader has liked chapters that departed from their usual in the way that this one does."""
    fit, seen = np.zeros(len(views)), reader.sum(np.ones(len(views)))
    usual_liking = reader.sum(liking) / np.maximum(seen, 1)
    for values in (np.nan_to_num(each, nan=0.5) for each in views.axes.values()):
        usual = reader.sum(values) / np.maximum(seen, 1)
        together = reader.sum(values * liking) - seen * usual * usual_liking
        varied = reader.sum(values**2) - seen * usual**2
        fit += (values - usual) * together / (varied + _TASTE_PRIOR)
    return {"taste": fit.clip(-_WIDEST, _WIDEST)} if views.axes else {}


def _codes(rows: pl.DataFrame, *columns: str) -> Ints:
    """A number for each group. A row with a blank is alone in its own."""
    ranks = rows.select(pl.struct(columns).rank("dense")).to_series().to_numpy().astype(np.int64)
    return np.where(rows[columns[-1]].is_null().to_numpy(), len(rows) + 1 + np.arange(len(rows)), ranks)
