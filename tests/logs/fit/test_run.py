import json

import numpy as np
import polars as pl
import pytest

from benchmarks.score_censoring import arm, trial
from readerloop import InputError, Story
from readerloop.bench.run import run_bench
from readerloop.logs.fit.encoder import predicted
from readerloop.logs.fit.run import run_fit
from readerloop.logs.fit.split import split
from readerloop.logs.fit.world import fit_world
from readerloop.logs.reading import read_log
from readerloop.sim.world import load_world, save_world

pytestmark = pytest.mark.slow

START, DAY = 1_700_000_000, 86_400
OUTCOMES = ("continued", "commented", "fast_swipe", "rating", "dwell_seconds")


@pytest.fixture(autouse=True, scope="module")
def few_simulated_readers():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("readerloop.logs.fit.simulation._MOST_READERS", 4000)
        yield


@pytest.fixture
def rough_world(monkeypatch):
    """For tests that do not depend on how closely simulated readers match the log's."""
    monkeypatch.setattr("readerloop.logs.fit.simulation._MOST_READERS", 300)


def made_up(readers=1200, chapters=10, taste=6.0):
    """Readers who share nothing with the simulator: two segments, and an ideal pace around 0.7."""
    rng = np.random.default_rng(0)
    shape, column = (readers, chapters), (readers, 1)
    keen, pace = rng.random(column) < 0.5, rng.random(shape)
    liking = 0.8 - taste * (pace - rng.normal(0.7, 0.2, column)) ** 2 + rng.normal(0, 0.5, column)
    continued = rng.random(shape) < 1 / (1 + np.exp(-1.6 - keen - 0.5 * liking))
    table = {
        "reader": np.arange(readers)[:, None],
        "chapter": np.arange(1, chapters + 1),
        "time": START + DAY * (rng.integers(0, 30, column) + np.arange(chapters)),
        "segment": np.where(keen, "keen", "idle"),
        "item": np.arange(chapters),
        "feature_device": rng.choice(["phone", "tablet"], shape),
        "axis_pace": pace,
        "continued": continued,
        "commented": rng.random(shape) < np.where(keen, 0.1, 0.02),
        "fast_swipe": rng.random(shape) < 1 / (1 + np.exp(1.5 + liking)),
        "rating": np.where(
            rng.random(shape) < 0.5, np.rint(3.2 + liking + rng.normal(0, 0.5, shape)).clip(1, 5), np.nan
        ),
        "dwell_seconds": np.exp(5 + rng.normal(0, 0.5, column) + rng.normal(0, 0.3, shape)),
    }
    read = np.cumsum(~continued, axis=1) - ~continued == 0
    return pl.DataFrame({name: np.broadcast_to(each, shape)[read] for name, each in table.items()}, nan_to_null=True)


@pytest.fixture(scope="module")
def as_log(tmp_path_factory):
    def read(rows):
        path = tmp_path_factory.mktemp("log") / "log.parquet"
        rows.write_parquet(path)
        return read_log(str(path))

    return read


@pytest.fixture(scope="module")
def fit(as_log):
    return run_fit(as_log(made_up()), Story())


def test_it_beats_the_base_rate_in_every_segment(fit):
    for segment in ("all", "keen", "idle"):
        own, base = (fit.result.figure("behavior_fidelity", each, segment=segment) for each in ("fitted", "base_rate"))
        assert own.low > base.value
    assert fit.result.figure("ece_behavior", "fitted").value < 0.03


def test_its_readers_are_like_the_log_s(fit):
    for chart in fit.result.settings["charts"]["distributions"]:
        assert chart["simulated"] == pytest.approx(chart["real"], abs=0.04), chart["name"]
    keen, idle = fit.world.segments["keen"], fit.world.segments["idle"]
    assert keen.loyalty - idle.loyalty == pytest.approx(1, abs=0.35)
    assert keen.comments / idle.comments == pytest.approx(5, rel=0.4)


def test_tastes_are_found_where_there_are_some_and_only_there(fit, as_log):
    assert fit.world.tastes.ideals["pace"] == pytest.approx(0.7, abs=0.05)
    assert "tastes" not in {finding.evidence.get("what") for finding in fit.result.findings}
    indifferent = run_fit(as_log(made_up(taste=0)), Story()).world
    assert not indifferent.tastes.ideals
    assert indifferent.enjoyment.miss < fit.world.enjoyment.miss


def test_bench_runs_the_saved_world(fit, tmp_path):
    save_world(fit.world, tmp_path / "world.json")
    assert load_world(str(tmp_path / "world.json")) == fit.world
    result = run_bench(
        Story(), ["no_update"], scenarios=["implicit"], world=str(tmp_path / "world.json"), chapters=8, sample=0
    )
    kept = fit.result.settings["charts"]["distributions"][0]["real"][7]
    assert result.figure("retention", "no_update").value == pytest.approx(kept, abs=0.04)


@pytest.mark.parametrize(
    "left_out", [(), *(pytest.param([each], marks=pytest.mark.slow) for each in ("continued", "time", "chapter"))]
)
@pytest.mark.usefixtures("rough_world")
def test_a_prediction_uses_no_later_row_and_none_of_its_own_outcomes(as_log, left_out):
    """From a moment on, outcomes are shuffled, and after it rows are dropped. Nothing up to it may notice."""
    rows = made_up(readers=400)
    clock, first, now = ("chapter", 5, 7) if "time" in left_out else ("time", START + 20 * DAY, START + 25 * DAY)
    shuffled = (pl.when(pl.col(clock) >= now).then(pl.col(name).shuffle(1)).otherwise(name) for name in OUTCOMES)
    answers = []
    for version in (rows, rows.with_columns(shuffled).filter(pl.col(clock) <= now)):
        parts = split(as_log(version.drop(left_out)), str(first))
        fitted = fit_world(parts.training, Story(), "log")
        table = parts.rows.with_columns(**predicted(fitted.world, Story(), parts.as_known))
        answers.append((fitted.world, table.filter(pl.col(clock) <= now).sort("reader", clock).select("^p(_|red).*$")))
    assert answers[0][0] == answers[1][0]
    assert answers[0][1].width == 4
    np.testing.assert_allclose(answers[0][1].to_numpy(), answers[1][1].to_numpy(), rtol=1e-5)


@pytest.mark.usefixtures("rough_world")
def test_one_model_both_predicts_and_simulates(as_log):
    parts = split(as_log(made_up(readers=400)), None)
    fitted = fit_world(parts.training, Story(), "log")
    keen = fitted.world.segments["keen"].model_copy(update={"loyalty": -3})
    changed = fitted.world.model_copy(update={"segments": fitted.world.segments | {"keen": keen}})
    firsts = parts.as_known.filter(chapter=1, segment="keen")
    before, after = (predicted(each, Story(), firsts)["p_continue"].mean() for each in (fitted.world, changed))
    assert after < before - 0.2


def test_a_bare_log_fits_and_lists_what_it_could_not_identify(cli, tmp_path):
    made_up().select("reader", "chapter").write_csv(tmp_path / "log.csv")
    done = cli("fit", "log.csv", "--out", "world.json", "--format", "json", cwd=tmp_path)
    record = json.loads(done.stdout)
    assert {"rating", "dwell_seconds", "tastes", "segment"} <= {
        each["evidence"].get("what") for each in record["findings"]
    }
    assert "no commented or dwell_seconds" in record["results"][0]["reason"]
    assert load_world(str(tmp_path / "world.json")).encoder
    assert cli("fit", "log.csv", "--out", "log.csv", cwd=tmp_path).returncode == 2


def test_a_log_too_small_says_how_much_is_needed(as_log):
    with pytest.raises(InputError, match="at least 500 rows of 50 readers"):
        run_fit(as_log(made_up(readers=30)), Story())


def test_the_text_report_draws_both_distributions(fit):
    from readerloop.report import render

    text = render(fit.result, "text")
    assert all(each in text for each in ("fidelity by segment", "kept at chapter", "#####", "=====", "not-identified"))


def test_a_late_comment_counts_only_from_when_it_came(as_log):
    rows = made_up(readers=400).with_columns(commented=False)
    late = rows.filter(chapter=1).select(
        "reader", "chapter", time=START + 90 * DAY, commented=pl.col("reader") % 2 == 0
    )
    parts = split(as_log(pl.concat([rows, late.filter("commented")], how="diagonal_relaxed")), str(START + 25 * DAY))
    assert parts.rows["commented"].sum() == 200
    assert not parts.training["commented"].any()
    assert parts.rows.filter("commented")["settled"].min() > parts.rows["moment"].max()


def test_readers_who_are_only_behind_are_not_taken_for_quitters(as_log):
    rows = made_up().filter(pl.col("time") < START + 20 * DAY)
    tests = split(as_log(rows.drop("continued")), None).rows.filter("tested")
    assert tests["continued"].mean() == pytest.approx(rows["continued"].mean(), abs=0.03)


@pytest.mark.parametrize("case", ["slower/regular/next-row", "later+slower/heavy/no-continued", "earlier/random/dates"])
def test_the_retention_curve_is_that_of_readers_followed_to_their_end(as_log, case):
    result = run_fit(as_log(trial(0, *case.split("/"))), Story(), control="b").result
    curve = result.settings["charts"]["distributions"][0]
    told = min(10, len(curve["real"]))
    for name in ("real", "simulated"):
        assert curve[name][:told] == pytest.approx(0.95 ** np.arange(told), abs=0.04)
    if "heavy" in case:  # two weeks of such gaps cannot tell a quit from a pause well enough for ten chapters
        assert 3 <= told < 10
        assert any(f"cannot tell retention past chapter {told}," in finding.message for finding in result.findings)
    else:
        assert told == 10


@pytest.mark.usefixtures("rough_world")
def test_the_retention_curve_stops_before_a_few_quick_readers_stand_for_all(as_log, fit):
    rows = made_up().filter((pl.col("chapter") <= 5) | (pl.col("reader") < 40))
    result = run_fit(as_log(rows), Story()).result
    assert result.settings["charts"]["distributions"][0]["labels"][-1] == "6"
    assert "short-follow-up" in {each.rule for each in result.findings} - {each.rule for each in fit.result.findings}


@pytest.mark.parametrize("left_out", [[], ["continued"]])
def test_the_last_chapters_are_not_those_of_quick_readers_alone(as_log, monkeypatch, left_out):
    monkeypatch.setattr("benchmarks.score_censoring.KEEN", 0.06)
    rows = arm(np.random.default_rng(0), "a", 8000, "keen", 0, 2.5, 0.08).drop(left_out)
    result = run_fit(as_log(rows), Story()).result
    curve = result.settings["charts"]["distributions"][0]
    steps = np.arange(len(curve["real"]))
    for name in ("real", "simulated"):
        assert curve[name] == pytest.approx((0.86**steps + 0.98**steps) / 2, abs=0.025)
    assert "pace-matters" in {finding.rule for finding in result.findings}


@pytest.mark.usefixtures("rough_world")
def test_segments_have_their_shares_among_readers_who_begin(as_log):
    rows = made_up(readers=4000).filter(pl.col("time").is_between(START + 9 * DAY, START + 13 * DAY))
    world = run_fit(as_log(rows), Story()).world
    assert world.segments["keen"].share == pytest.approx(0.5, abs=0.04)


def test_a_chapter_0_is_the_world_s_first(as_log, fit):
    assert run_fit(as_log(made_up().with_columns(pl.col("chapter") - 1)), Story()).world == fit.world


def test_plain_dwell_late_ratings_and_a_later_first_chapter(as_log):
    rows = (
        made_up()
        .drop("fast_swipe", "axis_pace")
        .with_columns(pl.col("chapter") + 200, rating=pl.when(pl.col("time") > START + 33 * DAY).then("rating"))
    )
    result = run_fit(as_log(rows), Story()).result
    assert "unlike" not in {finding.rule for finding in result.findings}
    assert "rating" in {finding.evidence.get("what") for finding in result.findings}


@pytest.mark.parametrize(("text", "message"), [("8", "looks like a chapter"), ("soon", "--test-from 'soon' is not")])
def test_a_log_with_times_is_split_at_a_time(as_log, text, message):
    with pytest.raises(InputError, match=message):
        split(as_log(made_up(readers=5)), text)
