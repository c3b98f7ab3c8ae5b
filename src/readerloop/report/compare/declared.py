"""Every metric's declaration, those of the plan check included, and what follows from them."""

from collections.abc import Iterator

from readerloop.checks.plan import PLAN_METRICS
from readerloop.metrics.catalog import DECLARATIONS

DECLARED = DECLARATIONS | PLAN_METRICS


def better(metric: str) -> int:
    """1 if more is better, -1 if less is, and 0 if neither or unknown."""
    direction = DECLARED[metric].direction if metric in DECLARED else "neither"
    return {"lower": -1, "neither": 0}.get(direction, 1)


def outline(metrics: list[str]) -> Iterator[tuple[int, str]]:
    """Each metric with its depth: a composite's components follow it."""

    def parts(metric: str) -> list[str]:
        return [part for part in DECLARED[metric].components if part in metrics] if metric in DECLARED else []

    def branch(metric: str, depth: int) -> Iterator[tuple[int, str]]:
        yield depth, metric
        for part in parts(metric):
            yield from branch(part, depth + 1)

    nested = {part for metric in metrics for part in parts(metric)}
    for metric in metrics:
        if metric not in nested:
            yield from branch(metric, 0)
