"""A dataset's three tables for one shard of readers, and what each column holds."""

import json
from io import BytesIO
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from readerloop.bench.arms import Arm, Arms, Watch
from readerloop.bench.dataset.logging_policy import LoggingPolicy
from readerloop.bench.episodes import drawn_reward
from readerloop.bench.export import LogWatch
from readerloop.blocks import NONE, Delivery, Floats, Layout, PlanBlock, Withdrawal
from readerloop.sim.readers import Reaction

ARM = "logging"
_VIEW = {"reader": "The reader's id. No id is in both splits", "chapter": "The chapter, from 1"}
COLUMNS = {
    "events": {
        **_VIEW,
        "time": "A made-up time, in UTC: one chapter a day",
        "arm": f"Always `{ARM}`",
        "scenario": "The scenario",
        "context": "The chapter's context",
        "continued": "Whether the reader stayed. A reader has no row after they quit",
        "rating": "1 to 5 stars, or empty",
        "dwell_seconds": "The time spent on the chapter",
        "words": "The chapter's length",
        "reread": "Whether they read it again",
        "fast_swipe": "Whether they swiped through it",
        "commented": "Whether there is a comment",
        "comment": "All that they wrote about this chapter, even if it came late or was taken back",
        "wants": "The buttons that they pressed, as a JSON object of axis to -1 or 1",
        "axis_<axis>": "The action: the chapter's level on this axis",
        "centre_<axis>": "The logging policy's estimate of the taste, which it drew that level around",
        "propensity_<axis>": "The probability that the logging policy gave that level",
        "propensity": "The probability of the whole action, which is the product over the axes",
        "pays_off": "The threads that the chapter paid off, as a JSON list. They are chosen by rule, not drawn",
    },
    "states": {
        **_VIEW,
        "segment": "The kind of reader",
        "true_<axis>": "The level that the reader would have liked best in this chapter",
        "importance_<axis>": "How much the axis matters to them. A reader's sum to 1",
        "trust": "From 0 to 1, before the chapter",
        "fatigue": "From 0 to 1, before the chapter",
        "satisfaction": "From 0 to 1, before the chapter",
        "p_continue": "The true probability of staying after it",
        "stars": "The stars that they would give it, reported or not",
        "reward": "(stars - 1) / 4 + 0.6 continued + 0.3 reread - 0.4 fast_swipe - 0.2 fatigue after the chapter",
        "expected_reward": "Its expectation, given how much they enjoyed the chapter",
    },
    "remarks": {
        "reader": _VIEW["reader"],
        "arrived": "The chapter after which it reached the app. 0 is before the story",
        "remark": "Its id, among this reader's",
        "retraction": "If true, the row only takes back the earlier remark with this id",
        "chapter": "The chapter that it is about",
        "rating": "1 to 5 stars, or empty",
        "comment": "Its text, or empty",
        "wants": "Its buttons, as in the events",
        "scope": "The one context in which it holds, where the app was told so",
        "ttl_chapters": "How many chapters it holds for, where the app was told so",
    },
}
_REMARKS: dict[str, Any] = {
    "place": pl.Int64,
    **{"arrived": pl.Int32, "remark": pl.String, "retraction": pl.Boolean, "chapter": pl.Int32, "rating": pl.Int8},
    **{"comment": pl.String, "wants": pl.String, "scope": pl.String, "ttl_chapters": pl.Int32},
}
_MOODS = ("trust", "fatigue", "satisfaction")


def described(table: str, axes: list[str]) -> dict[str, str]:
    """Each column of a table, in order, with its meaning."""
    return {column.replace("<axis>", axis): meaning for column, meaning in COLUMNS[table].items() for axis in axes}


def shard_tables(arms: Arms, explore: float, split: str, first: int) -> dict[str, pl.DataFrame]:
    """In their ids, the readers are numbered from `first`."""
    arm, layout = arms.fresh.fork(), arms.layout
    policy = LoggingPolicy(arm.readers, explore)
    log, hidden = LogWatch(arms, ARM, None, []), _HiddenWatch(policy, layout, len(arm.readers))
    for delivery in arm.readers.twist.preface():
        hidden.hear(delivery, 0)
    arm.run(policy, policy.learner.take, watches=[log, hidden])

    reader = (f"{split}-" + (pl.col("place") + first).cast(pl.String)).alias("reader")
    views = pl.concat(hidden.chapters).sort("place", "chapter").with_columns(reader)
    logged = pl.read_ipc(BytesIO(log.rows(arm.readers)))
    views = views.with_columns(logged.drop(*views.columns, strict=False))
    remarks = pl.DataFrame(hidden.remarks, _REMARKS, orient="row").sort("place", maintain_order=True)
    rows = {"events": views, "states": views, "remarks": remarks.with_columns(reader)}
    return {table: each[list(described(table, layout.axes))] for table, each in rows.items()}


class _HiddenWatch(Watch):
    """What an exported log leaves out: the true state, the propensities, and each remark as it arrived."""

    def __init__(self, policy: LoggingPolicy, layout: Layout, readers: int) -> None:
        super().__init__()
        self._policy, self._layout = policy, layout
        self._reading = np.ones(readers, np.bool_)
        self._columns: dict[str, NDArray[Any]] = {}
        self.chapters: list[pl.DataFrame] = []
        self.remarks: list[tuple[Any, ...]] = []

    def before(self, arm: Arm, plan: PlanBlock) -> None:
        readers, policy, truth = arm.readers, self._policy, arm.readers.truth()
        by_axis: dict[str, Floats] = {
            "centre": policy.centre,
            "propensity": policy.propensity,
            "true": truth.preferences,
            "importance": readers.who.importance,
        }
        pairs, pair = np.unique(plan.pays_off, axis=1, return_inverse=True)
        threads = [_json([self._layout.threads[row] for row in rows if row != NONE]) for rows in pairs.T]
        for name, rows in by_axis.items():
            self._keep({f"{name}_{axis}": rows[row] for axis, row in self._layout.axis_row.items()})
        self._keep({name: getattr(truth, name) for name in _MOODS})
        self._keep({"place": np.arange(len(readers)), "chapter": np.full(len(readers), readers.chapter, np.int32)})
        self._keep({"propensity": policy.propensity.prod(axis=0), "pays_off": np.array(threads)[pair.ravel()]})

    def after(self, arm: Arm, reaction: Reaction) -> None:
        self._keep(
            {
                "p_continue": reaction.p_continue,
                "stars": reaction.stars.astype(np.int8),
                "reward": drawn_reward(reaction, arm.readers.mind.fatigue),
                "expected_reward": reaction.reward,
            }
        )
        self.chapters.append(pl.DataFrame(self._columns))
        for delivery in reaction.deliveries:
            self.hear(delivery, arm.readers.chapter - 1)
        self._reading &= reaction.continued

    def hear(self, event: Delivery, arrived: int) -> None:
        if isinstance(event, Withdrawal):
            retracting = np.flatnonzero(event.readers & self._reading).tolist()
            self.remarks += [(place, arrived, event.label, True, *[None] * 6) for place in retracting]
            return
        comments = dict(zip(event.commenters.tolist(), event.comments, strict=True))
        spoke = event.wants.any(axis=0) | (event.rating > 0)
        spoke[event.commenters] = True
        places = np.flatnonzero(spoke & self._reading)
        arrays = (event.chapter, event.rating, event.wants.T, event.scope, event.ttl_chapters)
        rows = zip(places.tolist(), *(each[places].tolist() for each in arrays), strict=True)
        for place, chapter, rating, pressed, scope, chapters in rows:
            wants = {axis: way for axis, way in zip(self._layout.axes, pressed, strict=True) if way}
            said = int(rating) if rating > 0 else None, comments.get(place), _json(wants) if wants else None
            limits = self._layout.context_name(scope), chapters or None
            self.remarks.append((place, arrived, event.label, False, chapter, *said, *limits))

    def _keep(self, columns: dict[str, NDArray[Any]]) -> None:
        self._columns = self._columns | {name: values[self._reading] for name, values in columns.items()}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
