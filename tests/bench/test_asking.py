from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
import pytest

from readerloop import run_bench, score_log
from readerloop.bench.arms import Arms
from readerloop.bench.experiment import Experiment
from readerloop.methods.loading import BUILT_INS, as_method
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world
from readerloop.starter import example_story

STORY = example_story()
ASKING = SCENARIOS["asking"]


def costing(rate):
    return replace(ASKING, questions=replace(ASKING.questions, leave_rate=rate))


def arms_of(scenario=ASKING, readers=40, chapters=8):
    experiment = Experiment(STORY, load_world(), (scenario,), (), readers, chapters, seed=0)
    return Arms.of(experiment, experiment.shards()[0])


def met(arms, method):
    return arms.met(arms.instance(method, "met"))


class Silent:
    def __init__(self, story):
        pass

    def observe(self, feedback):
        pass

    def state(self, reader, chapter, context):
        return {}


class Nags(Silent):
    def ask(self, reader, chapter, context):
        return ["pace"] if chapter in (1, 2, 5) else []


def test_readers_answer_and_leave_as_the_scenario_says():
    readers = arms_of(readers=16_000, chapters=1).fresh.readers
    axes = np.zeros(readers.who.ideal.shape, bool)
    axes[:3] = True
    lean = readers.who.ideal - readers.serial.layout.default
    round_ = readers.answer(axes, None)
    answered, wants = round_.answers.present, round_.answers.wants
    assert answered.mean() == pytest.approx(0.6, abs=0.015)
    assert [round_.left[each].mean() for each in (answered, ~answered)] == pytest.approx([0.02, 0.02], abs=0.005)
    assert ((wants != 0) == (axes & answered)).all()
    assert np.corrcoef(wants[:3, answered].ravel(), lean[:3, answered].ravel())[0, 1] == pytest.approx(0.7, abs=0.02)
    assert (readers.answer(axes, None).answers.wants == wants).all()
    assert readers.answer(axes, readers.who.ideal - 1).answers.wants[:3, answered].mean() > 0.99


def test_answers_are_events_of_their_own_about_the_chapter_before():
    heard = []

    class Listens(Nags):
        def observe(self, feedback):
            heard.append(feedback)

    met(arms_of(), as_method(Listens))
    answers = [event for event in heard if event.axes is None]
    assert {event.chapter for event in answers} == {0, 1, 4}
    assert all(list(event.wants) == ["pace"] and event.continued is event.rating is None for event in answers)
    assert len({event.event_id for event in heard}) == len(heard)


def test_every_round_costs_as_much_and_the_blind_arm_has_none():
    arms, nags = arms_of(), as_method(Nags)
    assert met(arms, nags).read_last == pytest.approx(arms.control.read_last * 0.98**3)
    assert arms.updated(nags).read_last == pytest.approx(arms.control.read_last * 0.98**2)
    assert arms.blind(nags).returns == pytest.approx(arms.control.returns)


def test_without_questions_it_is_explicit():
    asking, explicit, asks = arms_of(), arms_of(SCENARIOS["explicit"]), BUILT_INS["step_rule"]
    assert (asking.control.returns == explicit.control.returns).all()
    assert (asking.unasked(asks).returns == met(explicit, asks).returns).all()
    assert (met(asking, as_method(Silent)).returns == explicit.control.returns).all()
    assert (met(explicit, as_method(Nags)).returns == explicit.control.returns).all()


@cache
def result():
    class Helped(Silent):
        def ask(self, question):
            raise AssertionError

    options = {"scenario": ["asking"], "readers": 300, "chapters": 10, "sample": 0}
    return run_bench(["moving_average", Nags, Helped], STORY, **options)


@pytest.mark.slow
def test_at_the_break_even_cost_asking_earns_nothing():
    figure, method = result().figure("break_even_cost", "moving_average"), BUILT_INS["moving_average"]
    assert 0 <= figure.low < figure.value < figure.high
    arms = arms_of(costing(figure.value), 300, 10)
    assert met(arms, method).returns.mean() == pytest.approx(arms.unasked(method).returns.mean(), abs=1e-6)


@pytest.mark.slow
def test_answers_that_are_ignored_only_cost_and_no_questions_have_no_figure():
    assert result().figure("break_even_cost", "Nags").value == pytest.approx(0, abs=1e-6)
    assert result().figure("asking_gain", "Nags").high < 0
    figure = result().figure("break_even_cost", "Helped")
    assert (figure.value, figure.reason) == (None, "the method asked no questions here")
    assert [each.subject for each in result().findings if each.rule == "cannot-ask"] == ["Helped"]


@pytest.mark.slow
def test_the_log_holds_the_answers_and_those_who_left(tmp_path, monkeypatch):
    monkeypatch.setitem(SCENARIOS, "asking", costing(0.3))
    path = tmp_path / "log.parquet"
    bench = run_bench([Nags], STORY, scenario=["asking"], readers=800, chapters=6, sample=0, export_log=path)
    rows = pl.read_parquet(path).filter(arm="Nags")
    opening = rows.filter(chapter=0)
    assert (len(opening), opening["continued"].mean()) == (800, pytest.approx(0.7, abs=0.05))
    assert opening.filter("continued")["wants"].is_not_null().mean() == pytest.approx(0.6, abs=0.06)
    assert [rows.filter(chapter=n)["continued"].sum() for n in range(6)] == [
        len(rows.filter(chapter=n + 1)) for n in range(6)
    ]
    scored = score_log(path)
    for metric in ("dynamic_return", "retention"):
        assert scored.figure(metric, "Nags").value == pytest.approx(bench.figure(metric, "Nags").value, abs=0.05)
