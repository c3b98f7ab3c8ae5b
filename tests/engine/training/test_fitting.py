"""Crowds with known tastes, made here and not by the simulator."""

from dataclasses import replace

import numpy as np
import pytest

from readerloop import InputError, Story
from readerloop.blocks import Layout
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.training.crowd import Crowd
from readerloop.engine.training.fitting import LEAST_READERS, train

LAYOUT = Layout(Story.from_dict({"axes": dict.fromkeys(["pace", "action", "romance", "humor"], 0.5)}))
CHAPTERS = 12
LEANING = (0.65, 0.35, 0.5, 0.5)


def crowd(readers, centre=(0.5,) * 4, *, together=0.0, adapts=0.0, speaks=0.08, tedium=0.0, explores=0.15, seed=0):
    """The first two axes are correlated by `together`, and chapters lie `adapts` of the way to each reader's ideal."""
    random = np.random.default_rng(seed)
    normal = random.normal(size=(4, readers))
    normal[1] = together * normal[0] + (1 - together**2) ** 0.5 * normal[1]
    ideal = np.array(centre)[:, None] + 0.2 * normal
    axes, wants = np.zeros((2, 4, readers, CHAPTERS))
    signals, tired = np.full((5, readers, CHAPTERS), np.nan), np.zeros(readers)
    for chapter in range(CHAPTERS):
        if chapter % 4 == 0:
            held = (random.random(readers) < 0.5) & (chapter > 0)
        fresh = 0.5 + adapts * (ideal - 0.5) + explores * random.normal(size=ideal.shape)
        axes[..., chapter] = np.where(held, axes[..., chapter - 1], fresh.clip(0, 1))
        gap = ideal - axes[..., chapter]
        wants[..., chapter] = np.sign(gap) * (random.random(gap.shape) < speaks * 5 * gap**2)
        tired += 0.3 * (held - tired)
        stars = 4.5 - 14 * np.square(gap).mean(axis=0) - tedium * tired + random.normal(0, 0.7, readers)
        signals[0, :, chapter] = stars.round().clip(1, 5)
    reader, chapter = np.indices((readers, CHAPTERS)).reshape(2, -1)
    return Crowd(reader, chapter + 1, axes.reshape(4, -1), signals.reshape(5, -1), wants.reshape(4, -1).astype(np.int8))


def fitted(log):
    return train(log, LAYOUT, EngineSettings()).prior


def numbers(log):
    prior = fitted(log).arrays(LAYOUT, EngineSettings())
    correlation = np.eye(4) if prior.correlation is None else prior.correlation
    return prior.centre[:, 0], prior.spread[:, 0], correlation, prior.variety


@pytest.mark.parametrize("how", [{}, {"explores": 0}, {"speaks": 0}])
def test_it_finds_the_centre_from_wishes_or_from_stars(how):
    assert numbers(crowd(1000, LEANING, **how))[0] == pytest.approx(LEANING, abs=0.05)


@pytest.mark.parametrize("explores", [0, 0.15])
def test_a_crowd_of_one_mind_is_heard(explores):
    log = crowd(60, speaks=0, explores=explores)
    log.wants[0, ::CHAPTERS], log.signals[:] = 1, np.nan
    assert 0.65 < numbers(log)[0][0] < 1


def test_an_app_that_knew_its_readers_from_the_start_blurs_the_centre_but_does_not_hide_it():
    assert numbers(crowd(1000, LEANING, adapts=0.5, explores=0.06))[0] == pytest.approx(LEANING, abs=0.14)


@pytest.mark.parametrize("seed", range(4))
def test_a_centred_crowd_leaves_the_belief_where_it_was(seed):
    centre, _, correlation, _ = numbers(crowd(200, seed=seed))
    assert centre == pytest.approx(0.5, abs=0.021)
    assert correlation == pytest.approx(np.eye(4), abs=0.1)


def test_it_finds_which_tastes_go_together():
    correlation = numbers(crowd(3000, together=-0.6))[2]
    assert correlation[0, 1] < -0.2
    assert correlation[2, 3] == pytest.approx(0, abs=0.2)


def test_variety_is_learned_only_where_the_log_shows_it():
    assert fitted(crowd(1000, tedium=1)).variety >= 0.9
    assert fitted(crowd(2000)).variety <= 0.2
    assert fitted(crowd(1000, tedium=1, explores=0)).variety is None


def test_readers_whose_stars_are_noise_say_nothing_of_variety():
    log = crowd(1000)
    log.signals[0] = np.random.default_rng(0).integers(1, 6, log.signals.shape[1])
    assert fitted(log).variety in (None, pytest.approx(1, abs=0.3))


def assert_near(one, other):
    for first, second, bound in zip(one, other, (0.021, 0.021, 0.15, 0.21), strict=True):
        assert first == pytest.approx(second, abs=bound)


def test_leaving_out_any_one_reader_changes_little():
    log = crowd(60, LEANING, speaks=0.5)
    whole = numbers(log)
    for reader in range(0, 60, 3):
        kept = log.reader != reader
        rest = (each[..., kept] for each in (log.chapter, log.axes, log.signals, log.wants))
        assert_near(numbers(Crowd(log.reader[:-CHAPTERS], *rest)), whole)


@pytest.mark.parametrize("explores", [0, 0.15])
def test_one_extreme_reader_with_ten_thousand_rows_changes_little(explores):
    log, rows = crowd(100, LEANING, explores=explores), 10_000
    high = np.arange(rows) % 2
    signals = np.array([1 + 4 * high, 1e9 * high, 1 - high, high, np.ones(rows)])
    more = np.full(rows, 100), np.arange(rows) + 1, np.tile(high, (4, 1)), signals, np.ones((4, rows), np.int8)
    parts = zip((log.reader, log.chapter, log.axes, log.signals, log.wants), more, strict=True)
    assert_near(numbers(Crowd(*(np.concatenate(each, axis=-1) for each in parts))), numbers(log))


def test_an_axis_that_few_spoke_of_is_not_learned():
    log = crowd(300, LEANING, explores=0)
    log.wants[0, 5 * CHAPTERS :] = 0
    assert [axis for axis, learned in fitted(log).axes.items() if not learned] == ["pace"]


def test_it_refuses_too_few_readers_and_a_log_that_tells_nothing():
    with pytest.raises(InputError, match=f"a prior needs {LEAST_READERS}"):
        fitted(crowd(LEAST_READERS - 1, speaks=1))
    silent = crowd(200, speaks=0)
    with pytest.raises(InputError, match="nothing says what the chapters were like"):
        fitted(replace(silent, axes=silent.axes * np.nan))
    with pytest.raises(InputError, match="chapters that differed"):
        fitted(crowd(200, speaks=0, explores=0))


@pytest.mark.parametrize("spread", [0.1, 0.19, 0.3])
@pytest.mark.parametrize("lean", [0.08, 0.15])
def test_with_an_assumed_spread_the_prior_beats_the_defaults_and_its_interval_holds_the_truth(spread, lean):
    gap = np.random.default_rng(0).normal(lean, spread, (4, 1000))
    wants = (np.sign(gap) * (np.abs(gap) > 0.05)).astype(np.int8)
    log = Crowd(np.arange(1000), np.ones(1000, int), gap * np.nan, np.full((5, 1000), np.nan), wants)
    training = train(log, LAYOUT, EngineSettings())
    assert not training.measured_spreads
    for axis, (low, high) in training.interval.items():
        assert abs(training.prior.axes[axis].centre - 0.5 - lean) < lean
        assert low < 0.5 + lean < high


def test_levels_that_vary_measure_the_spread():
    assert train(crowd(1000), LAYOUT, EngineSettings()).measured_spreads == LAYOUT.axes
