"""Sums over earlier rows. States are built from these alone, which keeps out later rows and a row's own outcomes."""

import numpy as np

from readerloop.blocks import Floats, Ints


class History:
    """For each row, the rows of its group that came strictly before it. Rows at one moment do not see each other.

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
