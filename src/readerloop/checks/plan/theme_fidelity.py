"""M2: how closely the arcs keep to the words of the brief's themes."""

from collections.abc import Iterable

from readerloop.checks.plan.plan import Plan
from readerloop.checks.plan.rule import Measure, Remark, RuleResult, component, listed
from readerloop.core.declaration import Declaration
from readerloop.core.text import fold, keywords

COMPONENT = component(
    "M2",
    0.15,
    name="theme_fidelity",
    meaning="How closely the arcs keep to the words of the brief's themes",
    formula="Jaccard index of the keywords of the brief's themes and of all arc themes and progressions",
    notes=("1 if both are empty.", "It punishes detail, so read it beside theme_recall."),
)
RECALL = Declaration(
    name="theme_recall",
    meaning="How many of the words of the brief's themes the arcs use",
    formula="keywords of the brief's themes found in arc themes and progressions / keywords of the brief's themes",
    notes=("It has no weight in semantic_score.", "1 with no keywords."),
)


class ThemeFidelity:
    """The Jaccard index of the brief's keywords and the arcs', and beside it the share of the brief's found."""

    def __init__(self, themes: Iterable[str]) -> None:
        self._wanted = frozenset(word for theme in themes for word in keywords(fold(theme)))

    def __call__(self, plan: Plan) -> RuleResult:
        wanted = self._wanted
        used = keywords(" ".join(passage.folded for passage in plan.themes + plan.progressions))
        shared, either = len(wanted & used), len(wanted | used)
        if wanted:
            fidelity, recall = Measure(shared / either, either), Measure(shared / len(wanted), len(wanted))
        else:
            reason = "the brief's themes have no keywords"
            fidelity, recall = Measure(0 if used else 1, 0, reason), Measure(1, 0, reason)
        remarks = [self._difference(used, plan)] if shared < either else []
        return RuleResult({"theme_fidelity": fidelity, "theme_recall": recall}, remarks)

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
