"""Every declared name: the 17 metrics, their components, the other rows of a benchmark, and those of the plan check."""

from readerloop.checks.plan import PLAN_METRICS
from readerloop.core.declaration import Declaration
from readerloop.metrics import encoder, fidelity, trust, uplift

SECTIONS = (uplift.SECTION, trust.SECTION, fidelity.SECTION, encoder.SECTION)
DECLARATIONS: dict[str, Declaration] = {
    name: declaration for section in SECTIONS for name, declaration in section.declarations.items()
}
DECLARED = DECLARATIONS | PLAN_METRICS


def better(metric: str) -> int:
    """1 if more is better, -1 if less is, and 0 if neither or unknown."""
    direction = DECLARED[metric].direction if metric in DECLARED else "neither"
    return {"lower": -1, "neither": 0}.get(direction, 1)
