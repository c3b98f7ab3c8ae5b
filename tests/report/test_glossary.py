import doctest
from pathlib import Path

from readerloop.checks.plan import PLAN_METRICS
from readerloop.report.catalog import DECLARATIONS
from readerloop.report.glossary import metric_entry, metric_list, metrics_page
from readerloop.report.terminal import Terminal

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "metrics.md"


def test_the_docs_page_is_current():
    current = PAGE.read_text(encoding="utf-8") == metrics_page()
    assert current, (
        "docs/reference/metrics.md is stale. Run: python -m readerloop.report.glossary docs/reference/metrics.md"
    )


def test_the_example_on_the_docs_page_runs():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed


def test_every_declared_name_is_listed_and_explained_within_the_width():
    assert not DECLARATIONS.keys() & PLAN_METRICS.keys()
    listing = metric_list(Terminal(80))
    for name, declaration in (DECLARATIONS | PLAN_METRICS).items():
        entry = metric_entry(name, Terminal(80))
        assert f"\n  {name} " in listing
        assert declaration.formula.replace("`", "") in " ".join(entry.split())
        assert max(map(len, (listing + entry).splitlines())) <= 80


def test_a_composite_and_its_component_point_to_each_other():
    assert "Components    auc_continue" in metric_entry("behavior_fidelity", Terminal())
    assert "Part of       behavior_fidelity" in metric_entry("auc_continue", Terminal())
