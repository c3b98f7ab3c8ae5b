import hashlib
import itertools
import math
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from readerloop import Engine, InputError, ServerError, Story, score_log
from readerloop.logs.score import run
from readerloop.logs.score.trial import chance_of_split
from readerloop.logs.sources import read_source
from readerloop.logs.stored import StoreTables, trial_log
from readerloop.logs.survival.silence import DAY

STORY = Story(title="Tides")
NOW, IDS = 1000 * DAY, itertools.count()


def say(engine, reader, chapter, **fields):
    engine.observe({"event_id": (name := f"e{next(IDS)}"), "reader": reader, "chapter": chapter, **fields})
    return name


def store(engine, reader, chapter, status="ready"):
    chapters = engine.store.chapters
    chapters.finish(chapters.claim(reader, chapter, 0, 60), status, "{}")


def rules(result):
    return {each.rule: each for each in result.findings}


def tables(readers, *, page):
    """Each reader is (arm, days since joining, chapters read, what they last said of going on[, share])."""
    people, events, chapters = [], [], []
    for at, (arm, age, read, said, *share) in enumerate(readers):
        name, joined = f"r{at:05}", NOW - age * DAY
        people.append({"reader": name, "arm": arm, "holdout": arm and (share or [0.5])[0], "joined": joined})
        for chapter in range(1, read + 1):
            when = joined + 60 * chapter
            events.append((name, chapter, when + 30, True if chapter < read else said, 5.0))
            chapters.append((name, chapter, "ready", when - 1, when if page else when + 31))
    kinds = {"reader": pl.String, "chapter": pl.Int32}
    return StoreTables(
        "readers.db",
        "Tides",
        NOW,
        pl.DataFrame(people, schema_overrides={"arm": pl.String, "holdout": pl.Float64}),
        pl.DataFrame(events, kinds | {"arrived": float, "continued": bool, "rating": float}, orient="row"),
        pl.DataFrame(chapters, kinds | {"status": str, "written": float, "opened": float}, orient="row"),
        {"adapted": 0, "holdout": 0},
    )


def scored(readers, *, page=False, forgotten=None, **options):
    made = tables(readers, page=page)
    return run.score_log(trial_log(replace(made, forgotten=forgotten or made.forgotten)), **options)


def both(*readers):
    return [(arm, *each) for arm in ("adapted", "holdout") for each in readers]


def test_events_about_a_chapter_are_one_row_and_retracted_ones_are_gone(database_url):
    with Engine(STORY, database_url, holdout=0.5) as engine:
        say(engine, "ana", 0, wants={"pace": 1})
        store(engine, "ana", 1)
        engine.store.chapters.open("ana", 1)
        say(engine, "ana", 2, rating=2, axes={"pace": 0.25})
        say(engine, "ana", 2, rating=4)
        say(engine, "ana", 2, dwell_seconds=90, comment="Far too slow.")
        engine.retract("ana", say(engine, "ana", 2, rating=1))
        say(engine, "ana", 4, continued=False)
        rows = read_source("score", database_url).rows
        taught = read_source("train", database_url).rows
    assert rows["chapter", "rating", "dwell_seconds", "commented", "continued"].rows() == [
        (1, None, None, False, True),
        (2, 4, 90, True, True),
        (3, None, None, False, True),
        (4, None, None, False, False),
    ]
    assert "comment_text" not in rows
    assert taught["want_pace", "axis_pace", "comment_text"].rows()[:3:2] == [
        (1, None, ""),
        (None, 0.25, "Far too slow."),
    ]


def test_a_store_is_read_in_use_and_left_unchanged(tmp_path, cli_in_process):
    path = tmp_path / "readers.db"
    with Engine(STORY, path) as engine:
        say(engine, "early", 1, continued=False)
    with Engine(STORY, path, holdout=0.5) as engine:
        for at in range(24):
            say(engine, f"r{at}", 1, rating=4, continued=at % 4 > 0)
        arm = engine.export("r0")["arm"]
        engine.forget("r0")
        with closing(sqlite3.connect(path, isolation_level=None)) as writer:
            writer.execute("BEGIN IMMEDIATE")
            live = score_log(f"sqlite:///{path}", control="holdout")
    before = {each.name: hashlib.sha256(each.read_bytes()).digest() for each in tmp_path.iterdir()}
    assert score_log(path).results == live.results
    assert {each.name: hashlib.sha256(each.read_bytes()).digest() for each in tmp_path.iterdir()} == before
    assert (live.settings["readers"], live.settings["trial"]["no_arm"]) == (23, 1)
    assert live.settings["trial"]["forgotten"] == {"adapted": 0, "holdout": 0, arm: 1}
    assert "at random, so the uplift is causal" in rules(live)["causal"].message
    assert "a verdict needs is not known" in " ".join(cli_in_process("score", str(path)).stdout.split())


def test_stories_are_never_pooled_and_one_without_a_holdout_says_why(tmp_path):
    path = tmp_path / "readers.db"
    for name, readers in (("tides", 2), ("ash", 4)):
        with Engine(Story(id=name, title=name.title()), path) as engine:
            for at in range(readers):
                say(engine, f"r{at}", 1 + at % 2, continued=bool(at % 2))
    with pytest.raises(InputError, match=r"never pooled: .ash., .tides.*--story"):
        score_log(path)
    with pytest.raises(InputError, match="tides"):
        score_log(path, story="tide")
    assert score_log(path, story=Story(id="tides")).settings["readers"] == 2
    result = score_log(path, story="Ash", control="holdout")
    assert (result.figure("retention").value, result.figure("retention").n) == (0.5, 4)
    assert "nobody was held out" in result.figure("uplift").reason
    assert not score_log(path, story="ash", require="uplift.low>0").passed


def test_what_cannot_be_read_is_refused_and_no_password_is_shown(tmp_path):
    with pytest.raises(InputError, match="no such store"):
        score_log(f"sqlite:///{tmp_path / 'none.db'}")
    Engine(STORY, tmp_path / "new.db").close()
    with pytest.raises(InputError, match="no readers yet"):
        score_log(tmp_path / "new.db")
    with pytest.raises(InputError, match="are for logs"):
        score_log(tmp_path / "new.db", column={"reader": "id"})
    with pytest.raises(ServerError, match="cannot be read") as error:
        score_log(f"postgresql://ana:hunter2@/books?host={tmp_path}")
    assert "hunter2" not in str(error.value)
    assert [each.name for each in tmp_path.iterdir()] == ["new.db"]


def test_an_app_that_states_quits_is_believed_at_once_and_its_other_readers_are_censored():
    result = scored(both(*[(0, 3, False)] * 40, *[(0, 1, False)] * 20, *[(0, 2, True)] * 20, *[(0, 0, None)] * 5))
    retention = result.figure("retention", "holdout")
    assert (retention.value, retention.n) == (pytest.approx(0.75), 85)
    assert rules(result)["still-reading"].evidence == {"readers": 50}


def test_on_the_page_silence_is_leaving_only_once_it_is_long_and_never_at_the_end():
    old = [*[(9, 3, None)] * 40, *[(9, 1, None)] * 20, *[(9, 0, None)] * 20]
    new = [*[(0.5, 3, None)] * 10, *[(0.5, 1, None)] * 30, *[(0.5, 0, None)] * 3]
    result = scored(both(*old, *new), page=True)
    assert result.figure("retention", "adapted").n == 123
    (curve, _) = result.settings["charts"]["retention"]
    assert curve["values"] == pytest.approx([0.75, 0.5, 0.5])
    assert (curve["low"][2], curve["high"][2]) == pytest.approx((0.393, 0.607), abs=1e-3)  # Wilson's, for 40 of 80
    stars, went_on = 0.75 + 0.5 + 0.5, 0.5 + 0.5 + 0.5 * 1 / 1.25
    assert result.figure("dynamic_return", "adapted").value == pytest.approx((stars + 0.6 * went_on) / 3)


def test_on_its_first_day_the_page_has_no_quitters():
    result = scored(both(*[(0.1, 3, None)] * 3, *[(0.1, 1, None)] * 3), page=True)
    assert (result.figure("retention", "adapted").value, result.settings["horizon"]) == (None, {"all": 1})
    assert "horizon-cut" in rules(result)
    assert result.settings["readers_needed"]["more"] is None


def test_a_reader_behind_a_held_chapter_counts_against_their_arm():
    made = tables(both(*[(0, 2, False)] * 10, *[(0, 1, True)] * 10), page=False)
    held = pl.DataFrame({"reader": [f"r{at:05}" for at in range(10, 20)]})
    held = held.with_columns(chapter=pl.lit(2, pl.Int32), status=pl.lit("held"), written=NOW)
    result = run.score_log(trial_log(replace(made, chapters=pl.concat([made.chapters, held], how="diagonal"))))
    assert [result.figure("retention", arm).value for arm in ("adapted", "holdout")] == [0.5, 1]
    assert rules(result)["behind-held-chapter"].severity == "warning"


def test_a_change_of_share_makes_no_uplift():
    loyal = [*[("adapted", 0, 2, False, 0.1)] * 90, *[("holdout", 0, 2, False, 0.1)] * 10]
    fickle = both(*[(0, 1, False)] * 50)
    result = scored([*loyal, *fickle])
    assert result.figure("uplift", "adapted").value == pytest.approx(0)
    assert [each["values"] for each in result.settings["charts"]["retention"]] == [[1, 0.5]] * 2
    assert "several-shares" in rules(result)
    assert "unequal-arms" not in rules(result)


def test_a_share_that_is_too_new_to_compare_hides_no_verdict():
    old = both(*[(9, 2, None)] * 30, *[(9, 1, None)] * 30)
    result = scored([*old, *both(*[(0.1, 1, None, 0.4)] * 5)], page=True)
    assert (result.figure("uplift", "adapted").value, result.figure("retention", "holdout").value) == (0, 0.5)
    assert rules(result)["share-left-out"].message.startswith("10 readers")


def test_weekly_readers_get_a_week():
    made = tables(both(*[(30, 3, None)] * 40, *[(4, 1, None)] * 40), page=True)
    weeks = (pl.col("chapter") - 1) * 7 * DAY
    events, chapters = (
        made.events.with_columns(pl.col("arrived") + weeks),
        made.chapters.with_columns(pl.col("opened") + weeks),
    )
    result = run.score_log(trial_log(replace(made, events=events, chapters=chapters)))
    assert result.figure("retention", "holdout").value == 1
    assert result.figure("retention", "holdout").low < 0.95
    assert result.settings["trial"]["patience_seconds"] == pytest.approx(7 * DAY, rel=0.01)


def test_an_old_copy_of_a_store_does_not_turn_those_then_reading_into_quitters():
    finished = [(40 + at / 10, 4, False) for at in range(1, 100)]
    under_way = [(40 + 60 * read / DAY, read, True) for read in (1, 2, 3) for _ in range(30)]
    result = scored(both(*finished, *under_way))
    assert result.figure("retention", "holdout").value == 1
    assert "store-stopped" in rules(result)


def test_arms_that_do_not_fit_the_share_and_forgotten_readers_are_warned_of():
    readers = both(*[(0, 2, False)] * 50, *[(0, 1, False)] * 50)
    assert "unequal-arms" in rules(scored([(*each, 0.2) for each in readers]))
    few, many = (scored(readers, forgotten={"adapted": count, "holdout": 0}) for count in (1, 30))
    assert (rules(few)["forgotten"].severity, rules(many)["forgotten"].severity) == ("note", "warning")


def test_the_readers_needed_agree_with_a_power_analysis():
    result = scored(both(*[(0, 2, False)] * 200, *[(0, 1, False)] * 200), effect=0.05)
    needed, spread = result.settings["readers_needed"], 0.4  # returns of 1.3 and 0.5
    assert needed["total"] == pytest.approx(4 * (2.8016 * spread / 0.05) ** 2, rel=0.2)
    assert needed["more"] == needed["total"] - 800


def test_the_test_of_a_split_is_the_binomial():
    tail = sum(math.comb(1000, held) * 4 ** (1000 - held) for held in range(151)) / 5**1000
    assert chance_of_split(150, 1000, 0.2) == pytest.approx(2 * tail)


def test_any_small_store_is_scored_and_counts_every_reader():
    random = np.random.default_rng(0)
    for _ in range(12):
        arms = [["adapted", "holdout"], [None], ["adapted"]][random.integers(3)]
        choices = (arms, [0, 1, 5, 90], range(random.integers(1, 5)), [True, False, None], [0.2, 0.5])
        readers = [[each[random.integers(len(each))] for each in choices] for _ in range(random.integers(1, 14))]
        result = scored(readers, page=bool(random.integers(2)))
        waiting = int(found.message.split()[0]) if (found := rules(result).get("share-left-out")) else 0
        assert result.figure("retention", "all").n + waiting == len(readers)


@pytest.mark.slow
def test_train_and_fit_read_a_store(tmp_path, cli_in_process):
    path, random = tmp_path / "readers.db", np.random.default_rng(0)
    with Engine(STORY, path, holdout=0.5) as engine:
        for at in range(170):
            say(engine, f"r{at}", 0, wants={"pace": 1})
            for chapter in range(1, (last := int(random.integers(1, 9))) + 1):
                seen = {"rating": int(random.integers(1, 6)), "dwell_seconds": random.uniform(50, 300), "words": 700}
                say(engine, f"r{at}", chapter, continued=chapter < last, **seen)
    for verb in ("train", "fit"):
        done = cli_in_process(verb, str(path), "--out", str(tmp_path / f"{verb}.json"))
        assert done.returncode == 0, done.stderr
    assert Engine(STORY, prior=tmp_path / "train.json").plan("new", 1).axes["pace"] > 0.55


def test_on_day_one_nothing_that_was_filled_in_is_a_figure(tmp_path, cli_in_process):
    path = tmp_path / "readers.db"
    with Engine(Story(title="Café Noir"), f"sqlite:///{path}", holdout=0.5) as engine:
        for at in range(30):
            say(engine, f"r{at}", 1, rating=None if at else 4)
    result = score_log(str(path), story="cafe-noir")
    for metric in ("uplift", "dynamic_return", "retention"):
        figure = result.figure(metric, "adapted")
        assert figure.value is None
        assert "too early" in figure.reason
    assert result.settings["charts"]["retention"] == []
    assert "too early to tell" in cli_in_process("score", str(path)).stdout
