"""The metrics' declarations in words: for `readerloop explain`, and as a page of the docs.

`python -m readerloop.report.glossary docs/reference/metrics.md` writes the page.
"""

import sys
from inspect import signature
from pathlib import Path

import readerloop.metrics as metrics
from readerloop.checks.plan import PLAN_METRICS
from readerloop.checks.plan.semantic_score import LABELS
from readerloop.core.declaration import Declaration
from readerloop.core.errors import unknown_name
from readerloop.metrics.declared import Section
from readerloop.report.catalog import DECLARED, SECTIONS
from readerloop.report.terminal import Terminal, page

_SECTIONS = (*SECTIONS, Section("Plan check", PLAN_METRICS))
_BY_LABEL = {label.lower(): name for name, label in LABELS.items()}
_BETTER = {"higher": "higher", "lower": "lower", "must be 1": "must be 1", "neither": "neither; see the notes"}
_UNCHANGED_BY = {
    "order": "the order of rows",
    "duplication": "repeating every row",
    "shift": "adding one number to every input",
    "scale": "multiplying every input by one positive number",
}
_INTRODUCTION = """\
<!-- Generated from the declarations: python -m readerloop.report.glossary docs/reference/metrics.md -->

# Metrics

Every name that a report can show. `readerloop explain METRIC` prints the same text. Those with a Python line are pure
functions of lists or arrays:

```python
>>> from readerloop import metrics
>>> round(metrics.ncfu(model=[1.1, 1.4], no_update=[1, 1], gold=[1.1, 1.9]), 3)
0.5
>>> score = metrics.story_consistency(0.1, 0.2, 0.0, 0.1)
>>> round(score, 3), score.components["contradiction_rate"]
(0.9, 0.1)

```

| Case | Result |
|---|---|
| A value is undefined | NaN from the function; `null` with a reason in a report |
| A composite | A float with `components`. One NaN component makes it NaN |
| No rows | NaN, or 0 where the formula divides by a count + `eps`; `null` in a report. `eps` is 1e-9 |
| Unequal lengths, a NaN or infinite row, a probability outside [0, 1] | `InputError` with argument and index |
| A number larger than 1e100 in size | `InputError` |
| Float32 arrays | Summed in float64 |"""
_HEADINGS = {"scars": "behavioral_scar_rate", "leaks": "contamination_leakage"}
"""As the leaderboard heads them."""


def metric_list(terminal: Terminal) -> str:
    """Every name with its meaning."""
    column = max(map(len, DECLARED)) + 2
    blocks = [
        [
            terminal.text(section.title, "bold"),
            *(
                line
                for name, declaration in section.declarations.items()
                for line in terminal.prose(declaration.meaning, lead=f"  {name:{column}}")
            ),
        ]
        for section in _SECTIONS
    ]
    return page(*blocks, terminal.prose("`readerloop explain METRIC` gives one in full.", "dim"))


def metric_entry(name: str, terminal: Terminal) -> str:
    """One metric in full, by name or as M1 to M5, in any letter case. A hyphen or space may stand for `_`."""
    key = name.strip().lower().replace("-", "_").replace(" ", "_")
    declaration = DECLARED.get((_BY_LABEL | _HEADINGS).get(key, key))
    if declaration is None:
        raise unknown_name("metric", name, DECLARED)
    facts = _facts(declaration).items()
    return page(
        terminal.prose(f"{declaration.name}: {declaration.meaning}", "bold"),
        [line for label, fact in facts for line in terminal.prose(fact.replace("`", ""), lead=f"  {label:14}")],
        *(terminal.prose(note) for note in declaration.notes),
    )


def metrics_page() -> str:
    """The whole of docs/reference/metrics.md."""
    blocks = [[_INTRODUCTION]]
    for section in _SECTIONS:
        index = [f"| [`{name}`](#{name}) | {found.meaning} |" for name, found in section.declarations.items()]
        blocks += [[f"## {section.title}"], ["| Name | Meaning |", "|---|---|", *index]]
        for declaration in section.declarations.values():
            facts = [f"- **{label}:** {fact}" for label, fact in _facts(declaration).items()]
            blocks += [[f"### {declaration.name}"], facts, list(declaration.notes)]
    return page(*blocks)


def _facts(declaration: Declaration) -> dict[str, str]:
    facts = {
        "Formula": f"`{declaration.formula}`",
        "Range": _range(*declaration.range),
        "Better": _BETTER[declaration.direction],
        "Components": ", ".join(f"`{name}`" for name in declaration.components),
        "Part of": ", ".join(f"`{name}`" for name, whole in DECLARED.items() if declaration.name in whole.components),
        "Unchanged by": "; ".join(_UNCHANGED_BY[invariance] for invariance in declaration.invariances),
        "Python": f"`{_call(declaration.name)}`" if declaration.name in metrics.__all__ else "",
    }
    return {label: fact for label, fact in facts.items() if fact}


def _range(low: float | None, high: float | None) -> str:
    if low is None:
        return "any number" if high is None else f"at most {high:g}"
    return f"{low:g} or more" if high is None else f"{low:g} to {high:g}"


def _call(name: str) -> str:
    parameters = signature(getattr(metrics, name)).parameters.values()
    return f"metrics.{name}({', '.join(str(each.replace(annotation=each.empty)) for each in parameters)})"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(metrics_page(), encoding="utf-8", newline="\n")
