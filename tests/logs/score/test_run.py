import numpy as np
import polars as pl
import pytest

from benchmarks.score_readers import trial
from readerloop import InputError, metrics
from readerloop.logs.score.diagnostics import chance_of_sizes
from readerloop.logs.score.run import NAMES
from readerloop.report.catalog import DECLARATIONS


def rules(result):
    return {finding.rule for finding in result.findings}


def test_the_barest_log_names_what_each_metric_lacks(score):
    result = score("reader,chapter  ana,1 ana,2")
    assert set(metrics.__all__) <= {figure.metric for figure in result.results} == set(NAMES) <= set(DECLARATIONS)
    for figure in result.results:
        assert figure.value is not None or "column" in figure.reason or "`readerloop " in figure.reason


def test_the_order_of_the_file_changes_nothing(score):
    rows = trial(0, 900)
    one, other = (score(each, control="a").results for each in (rows, rows.sample(fraction=1, shuffle=True, seed=0)))
    for first, second in zip(one, other, strict=True):
        assert first.model_dump() == pytest.approx(second.model_dump(), abs=1e-4)


def test_a_segment_named_all_stays_apart_from_the_overall_row(score):
    result = score("reader,chapter,segment  1,1,all  2,1,new  2,2,old")
    assert {row.segment: row.n for row in result.results if row.metric == "retention"} == {
        "all": 2,
        "all (logged)": 1,
        "new": 1,
    }
    assert "segment-changed" in rules(result)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"arm": 51}, "arm has 51 different values, and the limit is 50"),
        ({"segment": 101}, "--column segment=NAME"),
        ({"scenario": 47, "segment": 53}, "more than 2,000 combinations"),
    ],
)
def test_too_many_groups_are_refused(score, columns, message):
    labels = {name: (np.arange(3000) % count).astype(str) for name, count in columns.items()}
    with pytest.raises(InputError, match=message):
        score(pl.DataFrame({"reader": range(3000), "chapter": 1, **labels}))


def test_broken_assignment_is_a_warning(score):
    rows = pl.DataFrame({"reader": range(2000), "chapter": 1, "arm": ["a"] * 1030 + ["b"] * 970})
    assert rules(score(rows)) & {"unequal-arms", "reader-in-two-arms", "causal"} == {"causal"}
    assert "unequal-arms" in rules(score(rows.head(1850)))
    assert "unequal-arms" in rules(score(rows.with_columns(scenario=pl.Series(["x"] * 1500 + ["y"] * 500))))
    assert "reader-in-two-arms" in rules(score(rows.with_columns(pl.col("reader") % 1999)))


@pytest.mark.parametrize(("arms", "critical"), [(2, 10.828), (3, 13.816), (4, 16.266), (7, 22.458), (50, 85.351)])
def test_the_chi_square_test_meets_its_table(arms, critical):
    sizes = np.full(arms, 1000.0)
    assert chance_of_sizes(sizes) == 1
    sizes[:2] += np.array([1, -1]) * (critical * 500) ** 0.5
    assert chance_of_sizes(sizes) == pytest.approx(0.001, rel=0.001)
