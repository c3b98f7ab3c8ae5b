"""M1: how many of the brief's themes the plan's arcs take up."""

from collections.abc import Iterable

from readerloop.checks.plan.plan import Plan
from readerloop.checks.plan.rule import Measure, Remark, RuleResult, component, listed
from readerloop.core.text import fold

COMPONENT = component(
    "M1",
    0.2,
    name="intent_theme_coverage",
    meaning="How many of the brief's themes the plan's arcs take up",
    formula="themes that contain, or are contained in, some arc's theme / themes",
    notes=("1 with no themes.",),
)


class ThemeCoverage:
    """A theme is covered when it contains, or is contained in, some arc's theme."""

    def __init__(self, themes: Iterable[str]) -> None:
        self._themes = [(theme, folded) for theme in themes if (folded := fold(theme))]

    def __call__(self, plan: Plan) -> RuleResult:
        if not self._themes:
            return RuleResult({"intent_theme_coverage": Measure(1, 0, "the brief has no themes")}, [])
        arcs = {passage.folded for passage in plan.themes}
        missed = [theme for theme, folded in self._themes if not any(folded in arc or arc in folded for arc in arcs)]
        n = len(self._themes)
        return RuleResult({"intent_theme_coverage": Measure((n - len(missed)) / n, n)}, _missing(missed, plan))


def _missing(themes: list[str], plan: Plan) -> list[Remark]:
    if not themes:
        return []
    found = f"the arcs have {listed(p.quote() for p in plan.themes)}" if plan.themes else "no arc has a theme"
    keys = plan.themes[0].keys if plan.themes else plan.arcs_keys
    mend = "Name it in an arc's theme"
    return [
        Remark(
            "theme-missing", "warning", keys, f'No arc takes up the theme "{theme}": {found}', mend, {"quote": theme}
        )
        for theme in themes
    ]
