import pytest

from readerloop.core.files import parse_documents
from readerloop.core.files.formats import parse_line


@pytest.mark.parametrize("line", ["{bad", "{t", '{"a": bad', '{"a": 1 x'])
def test_broken_json_is_not_called_cut_off(line):
    assert "broken JSON" in parse_line(line, "p.jsonl", 1).error.cause


@pytest.mark.parametrize("line", ["{", '{"a": tru', '{"a": 1.', '{"a": -', '{"a": 1,', '{"a": "\\u00', '{"a"'])
def test_json_that_could_go_on_is_cut_off(line):
    assert "cut off" in parse_line(line, "p.jsonl", 1).error.cause


@pytest.mark.parametrize(
    "text",
    [
        "a:\n  - theme:\u00a0x\n    b: y",
        "a:\n  Key2:\u00a0x\n\n  b: y",
        "a: 1\nb: {c:\u202fx}",
        "a: 1\nB:\u00a0x\nc: 2",
    ],
)
def test_a_no_break_space_after_a_key_is_named(text):
    (document,) = parse_documents(text, "p.yaml")
    assert ("no-break" in document.error.cause, document.error.line) == (True, 2)


def test_a_no_break_space_in_text_stays():
    (document,) = parse_documents("a: Il dit\u00a0:\u00a0non", "p.yaml")
    assert document.data == {"a": "Il dit\u00a0:\u00a0non"}
