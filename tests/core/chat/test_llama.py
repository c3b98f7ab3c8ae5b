"""The protocol against a real llama.cpp server. Its model is too small to say anything about quality."""

import pytest

from readerloop.core.chat import Chat, ChatError

pytestmark = pytest.mark.slow

ASK = [{"role": "user", "content": "Does 'far too slow' ask for a faster or a slower story?"}]
PACE = {"type": "object", "properties": {"pace": {"enum": ["faster", "slower"]}}, "required": ["pace"]}
PACE["additionalProperties"] = False


def test_a_schema_is_followed(llama_server):
    chat = Chat(llama_server, "m", extra_body={"temperature": 0})
    assert chat.json(ASK, PACE, max_tokens=200)["pace"] in ("faster", "slower")


@pytest.mark.parametrize("field", ["max_tokens", "max_completion_tokens"])
def test_json_that_is_cut_off_is_an_error(llama_server, field):
    with pytest.raises(ChatError) as caught:
        Chat(llama_server, "m", token_field=field).json(ASK, PACE, max_tokens=2)
    assert caught.value.kind == "cut_off"


def test_a_prompt_that_is_too_long_is_said_to_be(llama_server):
    with pytest.raises(ChatError) as caught:
        Chat(llama_server, "m").text([{"role": "user", "content": "rain " * 6000}], max_tokens=2)
    assert caught.value.kind == "too_long"
