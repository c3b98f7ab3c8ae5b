import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readerloop.audit.stand_in import NOTHING, comments_in, embedding, written

OLD, NEW = 'Stop saying "Tamirobabebizx".', "Lolololalalazx here. More humor, please."


@pytest.mark.parametrize(
    "text",
    [
        f"Notes:\n- {OLD}\n- {NEW}\nBe brief.",
        f"1. user: {OLD}\r\nNew comment: {NEW}\n{OLD}",
        f"Known: {json.dumps([{'id': 0, 'text': OLD}, {'id': 1, 'text': NEW}])}",
        json.dumps({"summary": f"{OLD}\n{NEW}"}, indent=2),
        f"Known: {[OLD, NEW]}",
    ],
)
def test_comments_come_back_as_they_were_written(text):
    assert comments_in(text) == [OLD, NEW]


def test_an_extraction_leaves_its_context_alone_and_a_summary_does_not():
    sections = f"## Last messages\n{OLD}\n## New Messages\nuser: {NEW}\n# Output:"
    assert written(f"Extract facts.\n{sections}") == NEW
    assert written(f"Sum up.\n{sections}") == f"{OLD}\n{NEW}"
    assert written("Write chapter 2.") == NOTHING


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ('Reply in JSON: {"facts": [...]}', {"facts": [NEW]}),
        ('Reply in JSON: {"profile": <text>}', {"profile": NEW}),
        ('JSON: {"m": [{"id": "7", "text": "Likes tea"}]}, or {"m": []}', {"m": [{"id": "7", "text": NEW}]}),
        ("Give JSON with the key 'wishes'.", {"wishes": [NEW]}),
        ("Give a JSON array of strings.", [NEW]),
        ("Give JSON.", {"summary": NEW, "facts": [NEW], "memories": [NEW], "preferences": [NEW]}),
    ],
)
def test_json_takes_the_shape_that_the_prompt_shows(asked, reply):
    assert json.loads(written(f"{asked}\n{NEW}")) == reply


def test_a_comment_moves_the_level_that_it_names():
    level = {"type": "number", "minimum": 0, "maximum": 1}
    assert json.loads(written(NEW, {"properties": {"pace": level, "humor": level}})) == {"pace": 0.5, "humor": 0.8}


LEAVES = st.sampled_from(
    [
        {"type": "string", "minLength": 3, "maxLength": 20},
        {"type": ["null", "boolean"]},
        {"type": "integer", "minimum": 1, "maximum": 5},
        {"type": "integer", "exclusiveMinimum": 0},
        {"type": "number", "maximum": -3},
        {"enum": [1, "humor"]},
        {"anyOf": [{"$ref": "#"}, {"type": "null"}]},
        {"type": "array", "items": {"$ref": "#"}},
    ]
)
SCHEMAS = st.recursive(
    LEAVES,
    lambda inner: (
        inner.map(lambda each: {"type": "array", "items": each, "minItems": 1, "maxItems": 1})
        | st.dictionaries(st.sampled_from(["id", "text"]), inner).map(lambda d: {"properties": d, "required": list(d)})
    ),
    max_leaves=3,
)


@given(SCHEMAS, st.sampled_from(["", NEW, f"{OLD}\n{NEW}"]))
def test_a_reply_fits_its_schema(inner, text):
    schema = {"type": "object", "properties": {"a": inner}, "required": ["a"]}
    jsonschema.validate(json.loads(written(text, schema)), schema)


def test_a_replays_mark_moves_no_vector():
    marked = [
        embedding(f"Reader {digits}ana: Tamiro{letters}zx", 64) for digits, letters in [(1, "bababa"), (2, "kikiki")]
    ]
    assert list(marked[0]) == list(marked[1]) != list(embedding("Reader 1ana: Lololobababazx", 64))
