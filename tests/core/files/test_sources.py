import io
import pickle
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from readerloop import InputError
from readerloop.core.files import Document, Unreadable, parse_documents, read_document, read_documents
from readerloop.core.files.sources import parse_line

JSON = '{\n "a": [\n  "x, ]",\n  {"b\\u0020":\n   2}\n ]\n}\n'
YAML = "# a plan\na:\n  - x, ]\n  -\n    'b ': 2\n"


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def outcomes(*sources):
    return [(each.name, None if isinstance(each, Unreadable) else each.data) for each in read_documents(sources)]


@pytest.mark.parametrize("name", ["p.json", "p.yaml", "p.txt"])
@pytest.mark.parametrize(
    ("text", "offset"),
    [
        (JSON, 0),
        (YAML, 0),
        (JSON.replace("2}", "2,}"), 0),
        ("Plan:\n" + JSON, 1),
        (f"<think>\n{{}}\n</think>\nSure!\n```json\n{JSON}```", 5),
        (f"Sure!\n```yaml\n{YAML}```", 2),
        ("%YAML 1.2\n---\n" + YAML + "...\n", 2),
    ],
)
def test_every_format_gives_the_data_and_its_lines(name, text, offset):
    document = pickle.loads(pickle.dumps(read_document(save(name, text))))
    assert (document.name, document.data) == (name, {"a": ["x, ]", {"b ": 2}]})
    paths = [("a",), ("a", 0), ("a", 1, "b "), ("a", 9, "gone"), ("a", 0, "gone")]
    assert [document.line_of(*keys) - offset for keys in paths] == [2, 3, 5, 2, 3]


def test_data_from_no_file_has_no_lines():
    assert (Document({"a": 1}).path, Document({"a": 1}).line_of("a")) == (None, None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"a": 1,\n"a": 2}', "p.json:3: the key 'a'"),
        ('{\n"a": 1\n"b": 2}', "p.json:3: broken JSON"),
        ('{"a": [\n{"b": 1},\n{"b": 2}\n', "p.json:3: the JSON is cut off"),
        ('{"a": 1}\n{"a": 2}', "p.json:2: .*more than one"),
        ("# nothing\n", "empty"),
        pytest.param("a: b\n" * 10**6, "too large for YAML", id="huge"),
        pytest.param("[" + '"word", ' * 10**6, "cut off", id="huge-and-cut"),
        ("Sorry, I can't.", "neither JSON nor YAML"),
    ],
)
def test_refusals_give_the_place(text, cause):
    with pytest.raises(InputError, match=cause):
        read_document(save("p.json", text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["p.jsonl", "p.json"])
def test_a_bad_line_costs_only_itself(name, encoding):
    save(name, '{"a": "x\r\n{"a": "\u2028"}\r\n\r\n{"a":1,"a":1}\r\n{"a": 5,}'.encode(encoding))
    expected = {1: None, 2: {"a": "\u2028"}, 4: None, 5: {"a": 5}}
    assert outcomes(name) == [(f"{name}:{line}", data) for line, data in expected.items()]


def test_comments_and_fences_in_json_lines_are_skipped():
    assert outcomes(save("p.jsonl", "```jsonl\n# one\n// two\n{}\n```\n")) == [("p.jsonl:4", {})]


def test_json_pasted_into_yaml_is_not_taken_for_a_reply():
    assert read_document(save("p.yaml", 'a: 1\nb: [\n{"c": 2}\n]')).data == {"a": 1, "b": [{"c": 2}]}
    assert read_document(save("p.txt", 'Plan: {"c": 2}')).data == {"c": 2}


def test_a_binary_line_costs_only_itself():
    assert outcomes(save("p.jsonl", b"{}\n\0\xff\n{}")) == [("p.jsonl:1", {}), ("p.jsonl:2", None), ("p.jsonl:3", {})]


def test_a_bad_yaml_document_costs_only_itself():
    save("p.yaml", "a: 1\n---\na: [\n---\na: 3\n---\n")
    assert outcomes("p.yaml") == [("p.yaml:1", {"a": 1}), ("p.yaml:2", None), ("p.yaml:4", {"a": 3})]


def test_folders_are_read_in_natural_order():
    for name in ["p10.json", "p2.JSON", "sub/p1.yml", ".hidden.json", ".git/x.json", "README.md", "cover.png"]:
        save(f"plans/{name}", "{}")
    Path("plans/sub/back").symlink_to("..")
    Path("empty").mkdir()
    assert outcomes("empty", "./plans", "gone.json") == [
        ("empty", None),
        ("./plans/p2.JSON", {}),
        ("./plans/p10.json", {}),
        ("./plans/sub/p1.yml", {}),
        ("gone.json", None),
    ]


@pytest.mark.parametrize(
    ("data", "expected"),
    [(b"a: 1", [("-", {"a": 1})]), (b"{}\n{}\n", [("-:1", {}), ("-:2", {})]), (b"", [("-", None)])],
)
def test_standard_input(monkeypatch, data, expected):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert outcomes("-") == expected


PIECES = [*"{}[],:\"'\\#|>-?!%\n\n\t 1é", "a: ", "- ", "&a ", "*a", "<<: ", "---\n", "...\n", "```", "<think>", '"a":']


@settings(derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.sampled_from(["p.yaml", "p.json", "p.jsonl"]))
def test_any_text_gives_a_document_or_a_reason(text, name):
    found = list(read_documents([save(name, text)]))
    assert found
    assert all(each.error.path == name if isinstance(each, Unreadable) else each.line_of("a") >= 1 for each in found)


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
