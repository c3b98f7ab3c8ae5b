import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop.core.records import Feedback
from readerloop.service.reading.limits import limits_in

ANSWERS = {
    "spiders snakes clowns": ["spiders", "snakes", "clowns"],
    "blood guts gore": ["blood", "guts", "gore"],
    "spiders. snakes.": ["spiders", "snakes"],
    "no spiders no snakes lol": ["spiders", "snakes"],
    "big spiders especially": ["spiders"],
    "car crashes / love triangles": ["car crashes", "love triangles"],
    "harm to children or animals": ["harm to children or animals"],
    "violence is ok, but not against children": ["violence against children"],
    "anything with animals getting hurt (esp. cats)": ["animals getting hurt", "cats getting hurt"],
    "I can't stand gore, but fights are fine.": ["gore"],
    "bugs like spiders and ants": ["bugs", "spiders", "ants"],
    "not too much swearing": ["swearing"],
    "only spiders": ["spiders"],
    "eels, I don't hate spiders": ["eels"],
    "gore isn't fine": ["gore"],
    "anything is fine except torture": ["torture"],
    "no animals except cats": ["animals"],
    "मकड़ी": ["मकड़ी"],
    "nothing really": [],
    "I don't hate spiders": [],
    "idk": [],
    "n/a": [],
}


@pytest.mark.parametrize("answer", ANSWERS)
def test_answers_as_people_type_them(answer):
    assert limits_in(answer) == (ANSWERS[answer], [])


def test_what_is_not_understood_is_passed_on():
    assert limits_in("cancer, my mum had it") == (["cancer"], ["my mum had it"])


@settings(max_examples=60)
@given(st.text(st.sampled_from("ab no,\n.-\u200b\u202e\0蜘"), max_size=120))
def test_whatever_is_typed_as_a_limit_can_be_stored(answer):
    wishes = [{"kind": "limit", "subject": each} for each in limits_in(answer).subjects]
    assert len(Feedback(event_id="e", reader="r", chapter=0, wishes=wishes).wishes) == len(wishes)
