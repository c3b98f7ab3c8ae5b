"""A log as it stands once read, whatever file it came from."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from readerloop.core.results import Finding

AXIS, FEATURE, WANT = "axis_", "feature_", "want_"
UNSEEN = "unseen"


@dataclass(frozen=True)
class Log:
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
    account: dict[str, Any] = field(default_factory=dict)
    """What was read, derived, merged and skipped, for a result's settings."""
    findings: list[Finding] = field(default_factory=list)
    """The same in words."""

    @property
    def hides_quits(self) -> bool:
        """Whether nothing in it tells a reader who quit from one who is behind."""
        return bool(self.account.get("quit_or_behind"))

    def has(self, column: str) -> bool:
        return column in self.rows.columns

    def named(self, prefix: str) -> list[str]:
        return [column for column in self.rows.columns if column.startswith(prefix)]
