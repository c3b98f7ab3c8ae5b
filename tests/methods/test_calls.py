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
        (lambda *_: {"pace": 0.7}, "unknown ChapterPlan key 'pace'"),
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


def test_missing_and_async_members_are_named():
    async def state(reader, chapter, context):
        return {}

    with pytest.raises(InputError, match="has none of state"):
        caller()
    with pytest.raises(InputError, match="has no observe"):
        caller(observe=None, state=print)
    with pytest.raises(InputError, match="state is async"):
        caller(state=state)
