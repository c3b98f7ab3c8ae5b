import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop import InputError
from readerloop.core.files import extract_json

AWKWARD = st.lists(st.sampled_from([*'a"\\,]}{[\n', "```", "<think>", "</think>", "//", "/*"]), max_size=4).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-9, 9) | AWKWARD,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(AWKWARD, inner, max_size=3),
    max_leaves=6,
)
OBJECTS = st.dictionaries(AWKWARD, VALUES, min_size=1, max_size=3)


@pytest.mark.parametrize(
    "reply",
    [
        'Here is the plan:\n```json\n{"a": 1}\n```\nAnything else?',
        '<think>{"a":0}</think>{"a":1}',
        '<THINKING>a lone { and a "</THINKING>\n{"a":1}',
        'perhaps {"a": 0, or not\n</think>\n{"a":1}',
        'As in [1], and {as you asked} :-[ here: {"a": 1}. See [2].',
        'The shape is {"a": 0}:\n```\n{"a": 1}\n```',
        '{"a": 1, // the answer }\n}',
        '{"a": 1}\nOnce more: {"a": 1}',
        '```json\n{"a": 1}',
    ],
)
def test_finds_the_answer(reply):
    assert extract_json(reply) == {"a": 1}


def test_trailing_commas_go_and_strings_stay():
    assert extract_json('{"a":"wait, ]","b":[1,]}') == {"a": "wait, ]", "b": [1]}


def test_half_a_character_is_replaced():
    assert extract_json(r'["\ud83d", "\ud83d\ude00", "\\ud83d"]') == ["\ufffd", "😀", r"\ud83d"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ('{"m":[{"t":"x"},{"t":"y', "cut off"),
        ('```json\n{"m":[{"t":"x"},\n```', "cut off"),
        ('For example {"a": 0}. Now: {"a": [1,', "cut off"),
        ('<think>{"a":0}', "unclosed <think>"),
        ('{"a": 1} or {"a": 2}', "more than one answer"),
        ('{"a": 1}, "b": 2}', "broken JSON"),
        ('Plan: {a: 1, "b": {"c": 1}}', "broken JSON"),
        ('{"a": [,]}', "broken JSON"),
        ('{"a": 1, "a": 2}', "twice"),
        ("I cannot help with that.", "no JSON"),
        ("[" * 101 + "]" * 101, "too deeply"),
        pytest.param("Here: " + "[" * 100_000, "too deeply", id="deep"),
        pytest.param("[" + "9" * 5000 + "]", "digits", id="digits"),
    ],
)
def test_refuses_rather_than_guesses(reply, cause):
    with pytest.raises(InputError, match=cause):
        extract_json(reply)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(OBJECTS, st.sampled_from([None, 2]), st.sampled_from(["", "Sure:\n```json\n", "<think>{</think>"]))
def test_a_whole_object_is_found_and_no_part_of_one_is(value, indent, lead_in):
    text = json.dumps(value, indent=indent)
    assert extract_json(lead_in + text) == value
    for length in range(1, len(text)):
        with pytest.raises(InputError, match="cut off"):
            extract_json(lead_in + text[:length])
