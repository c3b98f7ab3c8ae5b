"""A log as it stands once read, whatever file it came from, and the streams that its rows form."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from readerloop.blocks import Flags, Floats, Ints
from readerloop.core.errors import shown
from readerloop.core.results import ALL, Finding, Severity

AXIS, FEATURE, WANT = "axis_", "feature_", "want_"
UNSEEN = "unseen"
TEXT = "comment_text"
GOES_ON = (pl.col("stream") == pl.col("stream").shift(-1)).fill_null(False)
"""Whether the next row is of the same stream."""


@dataclass
class Provenance:
    """What is done to a log on its way in, as counts and in words."""

    path: str
    facts: dict[str, Any] = field(default_factory=lambda: {"skipped": {}, "merged": {}, "converted": {}})
    findings: list[Finding] = field(default_factory=list)

    def note(self, rule: str, message: str) -> None:
        self._tell(rule, "note", message)

    def warn(self, rule: str, message: str) -> None:
        self._tell(rule, "warning", message)

    def skip(self, kind: str, count: int, detail: str = "") -> None:
        if count:
            self.facts["skipped"][f"{kind}s".replace(" ", "_")] = count
            self.note("log-skipped", f"Skipped {counted(count, kind)}{detail}.")

    def ignore(self, ours: str) -> None:
        """A column whose values show that it is not what its name suggested."""
        self.facts["ignored"].append(theirs := self.facts["columns"].pop(ours))
        self.note("log-ignored", f"Ignored {shown(theirs)}, whose values are not {ours}s.")

    def _tell(self, rule: str, severity: Severity, message: str) -> None:
        self.findings.append(Finding(subject=ALL, rule=rule, severity=severity, message=message, path=self.path))


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


@dataclass(frozen=True)
class Trial:
    """What a store records of its holdout."""

    story: str | None
    sizes: dict[float, dict[str, int]]
    """By the share that was held out when they joined, each arm's readers. Empty if nobody was assigned."""
    unassigned: int
    forgotten: dict[str, int]
    patience: float
    """The seconds of silence after which a reader has left."""
    too_young: bool
    """Nobody has said that they leave, and nobody joined long enough ago for silence to say it."""

    def size(self, arm: str) -> int:
        return sum(each[arm] for each in self.sizes.values())


@dataclass(frozen=True)
class ViewLog:
    """One row for each view, sorted by `stream` and then in the order of reading. A blank cell is null, never NaN.

    | Always there | |
    |---|---|
    | `reader` | String |
    | `stream` | UInt32 from 0, without gaps: one reader within one arm and scenario |
    | `chapter` | Int32 from 0. Without the column, the row's place in its stream |
    | `continued` | Boolean. Null where it is not yet known |

    | Only if the log has a value in it | |
    |---|---|
    | `time` | Float64 seconds since 1970, UTC |
    | `last_time` | Where rows were merged, the time of each view's last event |
    | `arm`, `scenario`, `segment` | String, never null |
    | `item`, `context` | String |
    | `commented`, `reread`, `fast_swipe` | Boolean. `commented` is also true where `comment` has text |
    | `comment_text` | String, only if it was asked for: the view's comments, one a line |
    | `rating` | Float32 from 1 to 5 |
    | `dwell_seconds`, `words`, `fatigue`, `axis_<name>` | Float32 |
    | `p_continue`, `p_comment`, `p_fast_swipe`, `predicted_dwell_seconds` | Float64 |
    | `want_<axis>` | Int8, -1 or +1, from `wants` |
    | `feature_<name>` | Float64 if every value is a number, else String |

    | Only if quits are told from times, and the log ends while readers are under way | |
    |---|---|
    | `unseen` | Float32: the chance that going on would not show yet. Null where the step is not at risk |
    """

    path: str
    rows: pl.DataFrame
    derived: frozenset[str] = frozenset()
    """Which of `chapter`, `continued` and `commented` were worked out and not read."""
    provenance: dict[str, Any] = field(default_factory=dict)
    """What was read, derived, merged and skipped, for a result's settings."""
    findings: list[Finding] = field(default_factory=list)
    """The same in words."""
    trial: Trial | None = None
    """Only from a store. `continued` is then settled, and a row of chapter 0 is a reader yet to begin."""

    @property
    def hides_quits(self) -> bool:
        """Whether nothing in it tells a reader who quit from one who is behind."""
        return bool(self.provenance.get("quit_or_behind"))

    def has(self, column: str) -> bool:
        return column in self.rows.columns

    def named(self, prefix: str) -> list[str]:
        return [column for column in self.rows.columns if column.startswith(prefix)]


def times_and_steps(rows: pl.DataFrame) -> tuple[Floats, Flags]:
    """Times and `GOES_ON`. A row without a time has its reader's one before, or else after, or else the log's first."""
    time = pl.col("time")
    if rows["time"].has_nulls():
        time = time.forward_fill().backward_fill().over("stream").fill_null(time.min())
    found = rows.select(time, GOES_ON)
    return found["time"].to_numpy(), found["stream"].to_numpy()


def streams_by(rows: pl.DataFrame, ends: Ints, by: tuple[str, ...]) -> Iterator[Ints]:
    """The streams of each group. `ends` holds each stream's last row."""
    if names := [name for name in by if name in rows]:
        found = rows.select(pl.col(names).gather(ends)).with_row_index("streams").group_by(names).agg("streams")
        yield from (each.to_numpy().astype(np.intp) for each in found["streams"])
    else:
        yield np.arange(len(ends))


def places(lengths: Ints) -> Ints:
    """For runs of these lengths, each member's place in its run, from 0."""
    place: Ints = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
    return place


def rows_of(starts: Ints, lengths: Ints) -> Ints:
    """The rows of the streams that start there.

    >>> rows_of(np.array([0, 5]), np.array([2, 3])).tolist()
    [0, 1, 5, 6, 7]
    """
    rows: Ints = starts.repeat(lengths) + places(lengths)
    return rows
