"""The metrics that a page names, each with its declaration."""

from collections.abc import Iterator

from readerloop.core.declaration import Declaration
from readerloop.report.compare.declared import DECLARED


class Terms:
    """Remembers which were looked up, so that the page explains just those."""

    def __init__(self) -> None:
        self._used: dict[str, Declaration] = {}

    def use(self, metric: str) -> Declaration | None:
        if metric in DECLARED:
            self._used[metric] = DECLARED[metric]
        return DECLARED.get(metric)

    def __iter__(self) -> Iterator[Declaration]:
        return iter(self._used.values())
