import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop.bench.summary import Sample, Summary
from readerloop.metrics.intervals import Estimate, pooled
from readerloop.sim.draws import Draws

KEY = ("m", "x")


def summary(values, first=0, seed=0):
    readers = range(first, first + len(values))
    return Summary.of({KEY: values}, np.array(readers) % 2, 2, Draws.of(seed, "s", readers))


def interval(estimate):
    row = estimate.figure("m", "all", "all", "x")
    return row.low, row.high


@settings(max_examples=20)
@given(st.integers(0, 99), st.integers(1, 59))
def test_summaries_merge_to_the_same_bits_however_readers_are_split(seed, cut):
    values = np.random.default_rng(seed).normal(size=60)
    merged = summary(values[cut:], cut)
    merged.merge(summary(values[:cut]))
    assert np.array_equal(merged.sums[KEY], summary(values).sums[KEY])


def test_the_interval_of_a_mean_is_the_textbook_one():
    values = np.random.default_rng(0).normal(size=2000)
    low, high = interval(Sample(summary(values), None).mean(*KEY))
    assert high - low == pytest.approx(2 * 1.96 * values.std() / np.sqrt(2000), rel=0.08)


def test_an_interval_from_one_reader_is_undefined():
    row = Sample(summary(np.array([0.5])), None).mean(*KEY).figure("m", "all", "all", "x")
    assert (row.value, row.low, row.high, row.n) == (0.5, None, None, 1)
    assert "too few" in row.reason


def test_a_ratio_that_is_one_in_every_resample_has_the_interval_one_to_one():
    assert interval(Estimate(np.ones(1001), 50)) == (1, 1)


def test_ten_clean_trials_do_not_prove_a_rate_of_zero():
    assert interval(Estimate(np.zeros(1001), 10, trials=True)) == pytest.approx((0, 0.2775), abs=1e-3)


def test_pooling_gives_equal_weight_and_keeps_what_is_undefined():
    small, large = Estimate(np.full(3, 0.2), 10), Estimate(np.full(3, 0.4), 1000)
    assert pooled([small, large, Estimate.missing("not here")]).value == pytest.approx(0.3)
    undefined = pooled([small, Estimate(np.full(3, np.nan), 10, "no room")])
    assert (np.isnan(undefined.value), undefined.reason) == (True, "no room")
