import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readerloop.core.chat import ChatError
from readerloop.core.chat.replies import answer_in, content_of

ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "text", "refusal", "stop"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text"]), inner),
    max_leaves=4,
)


@given(ANYTHING, ANYTHING, ANYTHING)
def test_any_body_gives_text_or_a_chat_error(content, reason, other):
    choice = {"message": {"content": content}, "finish_reason": reason}
    for body in (other, {"choices": other}, {"choices": [{"message": other}]}, {"choices": [choice], "usage": other}):
        with suppress(ChatError):
            assert isinstance(content_of(json.dumps(body), 9), str)


def test_content_may_come_in_parts():
    parts = [{"type": "thinking", "text": "Hm."}, {"type": "text", "text": "It "}, {"type": "text", "text": "\ud83d"}]
    assert content_of(json.dumps({"choices": [{"message": {"content": parts}}]}), 9) == "It \ufffd"


@pytest.mark.parametrize(
    "content",
    [
        "[THINK]Hm.[/THINK]It rained.",
        "Hm.[/THINK]\nIt rained.",
        "◁think▷Hm.◁/think▷It rained.",
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>It rained.<|return|>",
        "<think>Hm.</think><answer>It rained.</answer>",
        "Hm.</think>It rained.",
        "<THINK>a</THINK><reasoning>b</reasoning>It rained.",
        "It <think>a</think>rained.",
    ],
)
def test_reasoning_is_removed(content):
    assert answer_in(content) == "It rained."


@pytest.mark.parametrize(
    "content",
    ["I cannot fulfill this request.", "Sorry, I can’t write that.", "As an AI model, I am unable to assist."],
)
def test_a_refusal_in_plain_words_is_one(content):
    with pytest.raises(ChatError, match="refused"):
        answer_in(content)


@pytest.mark.parametrize(
    "content",
    [
        '"I can\'t help with that," said Mara.',
        "The sign read [think] in chalk. Here is my response: no.",
        "I can't help loving the sea.",
        "I cannot write this calmly." + " Rain." * 200,
    ],
)
def test_a_character_who_refuses_is_prose(content):
    assert answer_in(content) == content
