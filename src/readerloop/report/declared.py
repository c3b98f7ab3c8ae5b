"""Every metric's declaration, those of the plan check included, and what follows from them."""

from readerloop.checks.plan import PLAN_METRICS
from readerloop.metrics.catalog import DECLARATIONS

DECLARED = DECLARATIONS | PLAN_METRICS


def better(metric: str) -> int:
    """1 if more is better, -1 if less is, and 0 if neither or unknown."""
    direction = DECLARED[metric].direction if metric in DECLARED else "neither"
    return {"lower": -1, "neither": 0}.get(direction, 1)
