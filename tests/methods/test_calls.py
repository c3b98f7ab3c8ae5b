import sqlite3
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from readerloop import ChapterPlan, InputError, Story
from readerloop.methods.calls import Caller

STORY = Story(threads=[{"id": "letter"}])


def caller(**members):
    return Caller("mine", lambda story: SimpleNamespace(**{"observe": print, **members}), STORY)


@pytest.mark.parametrize(
    "reply",
    [
        {"axes": {"pace": 0.75}},
        {"axes": {"pace": np.float32(0.75)}, "pays_off": ("letter",), "notes": "my own key"},
        ChapterPlan(axes={"pace": 0.75}),
        SimpleNamespace(axes={"pace": 0.75}),
    ],
)
def test_a_reply_may_be_a_record_a_dict_or_an_object(reply):
    plan = caller(plan=lambda *_: reply).plan("ana", 7, None)
    assert (plan.axes, plan.trace, plan.events) == ({"pace": 0.75}, None, None)


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (lambda *_: {"axes": {"pace": float("nan")}}, "axes.pace is nan"),
        (lambda *_: {"axes": {"pace": 1.2}}, "less than or equal to 1"),
        (lambda *_: {"axes": {"pacing": 0.5}}, "unknown axis 'pacing'. Did you mean 'pace'"),
        (lambda *_: {"pays_off": ["leter"]}, "Did you mean 'letter'"),
        (lambda *_: {"speed": 0.7}, "unknown ChapterPlan key 'speed'"),
        (lambda *_: {"pace": 0.7, "prompt": "Go"}, r"'pace', and no 'axes'. .* {'axes': {'pace': 0.7}}"),
        (lambda *_: {"preferences": {"pace": 0.7}, "trace": {}}, "'preferences', and no 'axes'"),
        (lambda *_: {"axes": {}, "pay_off": []}, "Did you mean 'pays_off'"),
        (lambda *_: None, "it returned None"),
        (lambda *_: 1 / 0, "ZeroDivisionError"),
        (lambda *_: sys.exit(0), "SystemExit"),
        (lambda reader: {}, r"It is called as plan\(reader, chapter, context\)"),
    ],
)
def test_a_fault_names_the_method_member_reader_and_chapter(plan, message):
    with pytest.raises(InputError, match=f"method mine, in plan for reader 'ana' at chapter 7: .*{message}"):
        caller(plan=plan).plan("ana", 7, None)


def test_levels_beside_a_known_key_are_not_dropped():
    with pytest.raises(InputError, match="'pace', and no 'preferences'"):
        caller(state=lambda *_: {"pace": 0.9, "trust": 0.5}).state("ana", 1, None)


def test_a_class_that_takes_no_story_is_told_to():
    with pytest.raises(InputError, match=r"takes no arguments. Give it __init__\(self, story\)"):
        Caller("mine", type("Bare", (), {}), STORY)


def test_missing_members_are_named_and_async_ones_are_awaited():
    async def state(reader, chapter, context):
        return {}

    with pytest.raises(InputError, match="has none of state"):
        caller()
    with pytest.raises(InputError, match="has no observe"):
        caller(observe=None, state=print)
    assert caller(state=state).state("ana", 1, None).preferences is None


def test_a_time_out_keeps_errors_and_one_thread_for_the_instance():
    def build(story):
        database = sqlite3.connect(":memory:")
        return SimpleNamespace(
            observe=print, prompt=lambda *_: database.execute("select 'hi'").fetchone()[0], plan=lambda *_: 1 / 0
        )

    timed = Caller("mine", build, STORY, timeout=30)
    assert timed.prompt("ana", 1, None) == "hi"
    with pytest.raises(InputError, match=r"test_calls.py:\d+: .*ZeroDivisionError"):
        timed.plan("ana", 1, None)


@pytest.mark.parametrize("hang", ["time.sleep(600)", "while True: pass"])
@pytest.mark.slow
def test_a_hung_call_is_an_error_and_the_process_still_exits(hang):
    script = f"""
import time
from readerloop import InputError, Story
from readerloop.blocks import Layout
from readerloop.methods.loading import Method

class Hung:
    def __init__(self, story): pass
    def observe(self, feedback): pass
    def state(self, reader, chapter, context):
        {hang}
try:
    Method("hung", Hung, timeout=0.3).cohort(Layout(Story()), ["ana"]).state(1, -1)
except InputError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60, check=True)
    assert "in state for reader 'ana' at chapter 1: it timed out after 0.3 seconds" in done.stdout
    assert done.stderr == ""
