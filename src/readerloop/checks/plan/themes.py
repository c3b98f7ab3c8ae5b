"""M1 and M2: the brief's themes against the plan's arcs."""

from collections.abc import Iterable

from readerloop.checks.plan.outcome import Measure, Outcome, Remark, listed
from readerloop.checks.plan.plan import Plan
from readerloop.core.text import fold, keywords


class ThemeCoverage:
    """M1: a theme is covered when it contains, or is contained in, some arc's theme."""

    def __init__(self, themes: Iterable[str]) -> None:
        self._themes = [(theme, folded) for theme in themes if (folded := fold(theme))]

    def __call__(self, plan: Plan) -> Outcome:
        if not self._themes:
            return Outcome({"intent_theme_coverage": Measure(1, 0, "the brief has no themes")}, [])
        arcs = {passage.folded for passage in plan.themes}
        missed = [theme for theme, folded in self._themes if not any(folded in arc or arc in folded for arc in arcs)]
        n = len(self._themes)
        return Outcome({"intent_theme_coverage": Measure((n - len(missed)) / n, n)}, _missing(missed, plan))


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


class ThemeFidelity:
    """M2, the Jaccard index of the brief's keywords and the arcs', and beside it the share of the brief's found."""

    def __init__(self, themes: Iterable[str]) -> None:
        self._wanted = frozenset(word for theme in themes for word in keywords(fold(theme)))

    def __call__(self, plan: Plan) -> Outcome:
        wanted = self._wanted
        used = keywords(" ".join(passage.folded for passage in plan.themes + plan.progressions))
        shared, either = len(wanted & used), len(wanted | used)
        if wanted:
            fidelity, recall = Measure(shared / either, either), Measure(shared / len(wanted), len(wanted))
        else:
            reason = "the brief's themes have no keywords"
            fidelity, recall = Measure(0 if used else 1, 0, reason), Measure(1, 0, reason)
        remarks = [self._difference(used, plan)] if shared < either else []
        return Outcome({"theme_fidelity": fidelity, "theme_recall": recall}, remarks)

    def _difference(self, used: set[str], plan: Plan) -> Remark:
        """Only a note: any plan with detail has words that the brief lacks."""
        missing, extra = sorted(self._wanted - used), sorted(used - self._wanted)
        causes = [f"lack the brief's {listed(missing)}"] if missing else []
        causes += [f"add {listed(extra)}"] if extra else []
        if missing:
            mend = "Use the missing words in an arc's theme or progression"
        elif self._wanted:
            mend = "Only cutting detail would raise theme_fidelity, so go by theme_recall"
        else:
            mend = "Give the brief themes"
        keys = plan.themes[0].keys if plan.themes else plan.arcs_keys
        evidence = {"quote": (missing or extra)[0], "missing": missing, "extra": extra}
        return Remark("theme-keywords", "note", keys, f"The arcs {', and '.join(causes)}", mend, evidence)
