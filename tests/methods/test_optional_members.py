import asyncio

import pytest

from readerloop import Feedback, Story, run_audit
from readerloop.methods.baselines import StepRule
from readerloop.methods.built_in import StateBaseline
from readerloop.methods.calls import MethodError
from readerloop.methods.loading import as_method

STORY = Story()
EVENT = Feedback(event_id="e1", reader="ana", chapter=1)


class Plain(StateBaseline):
    def __init__(self, story):
        super().__init__(StepRule, story)


def having(**members):
    return as_method(type("Mine", (Plain,), members)).instance(STORY)


def test_each_may_be_async():
    trained = []

    async def ask(self, reader, chapter, context=None):
        return ("pace", "pace")

    async def steering(self, who, number, place):
        return {"axes": {"pace": 0.7}}

    async def train(self, events):
        trained.extend(events)

    method = having(ask=ask, steering=steering, train=train)
    method.train([EVENT])
    assert (method.ask("ana", 1, None), method.steering("ana", 1, None), trained) == (["pace"], {"pace": 0.7}, [EVENT])


@pytest.mark.parametrize(
    ("member", "reply", "cause"),
    [
        ("ask", list(STORY.axes)[:4], "it asks about 4 axes"),
        ("ask", ["pase"], "'pase'"),
        ("ask", "pace", "it returned 'pace'"),
        ("steering", {"pase": 0.5}, "'pase'"),
        ("steering", {"pace": 7}, "pace"),
        ("steering", "faster", "it returned 'faster'"),
    ],
)
def test_a_bad_reply_is_an_error_with_its_place(member, reply, cause):
    with pytest.raises(MethodError, match=f"in {member} for reader 'ana' at chapter 1: .*{cause}"):
        getattr(having(**{member: lambda *_: reply}), member)("ana", 1, None)


def test_helpers_of_the_same_names_are_left_alone():
    async def ask(self, prompt, model="small", tries=1):
        return prompt

    def observe(self, feedback):
        asyncio.run(self.ask("Is this a wish?"))

    method = having(ask=ask, observe=observe, train=lambda self, mode=True: None, steering=lambda self, reader: "")
    method.observe(EVENT)
    assert method.unfit.keys() == {"ask", "train", "steering"}
    assert method.members.isdisjoint(method.unfit)


@pytest.mark.slow
def test_the_audit_judges_questions_and_calls_no_helper():
    class Remembers(Plain):
        def __init__(self, story):
            super().__init__(story)
            self.heard = set()

        def observe(self, feedback):
            super().observe(feedback)
            if feedback.wants:
                self.heard.add(feedback.reader)

        def ask(self, reader, chapter, context):
            return ["pace"] if reader in self.heard else []

    class Helped(Remembers):
        def ask(self, system, user, model):
            raise AssertionError

    def errors(method):
        return [each for each in run_audit(method, max_calls=1500).findings if each.severity == "error"]

    assert errors(Remembers)
    assert errors(Helped) == []
