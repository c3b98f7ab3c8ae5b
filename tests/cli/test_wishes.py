import json

import pytest

from readerloop import Engine, InputError, Story
from readerloop.comments.files import read_comments

COMMENTS = ["Far too slow, really.", "Très bien"]
FILES = {
    "a.txt": "\ufeffFar too slow, really.\r\n\r\nTrès bien\r\n",
    "a.csv": 'Export\n\nid;Comment\n1;Far too slow, really.\n;\n2;"Très bien"\n',
    "b.csv": 'comment\n"Far too slow, really."\nTrès bien',
    "a.jsonl": "\n".join(json.dumps({"Text": each}) for each in COMMENTS),
    "a.json": json.dumps({"comments": COMMENTS}),
}


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_gives_the_same_comments(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name].encode())
    assert [each.text for each in read_comments(str(tmp_path / name))] == COMMENTS


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "comment\n\n", "no comments"),
        ("a.csv", "id,stars\n1,5", "no column of comments"),
        ("a.csv", "id,comment\n1,Slow, and no spiders", r"a.csv:2.*more cells"),
        ("a.jsonl", '{"comment": "Slow"}\n{"stars": 5}', r"a.jsonl:2.*is no comment"),
    ],
)
def test_a_file_that_would_lose_a_comment_is_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_comments(str(tmp_path / name))


@pytest.mark.slow
def test_comments_are_read_from_arguments_and_files(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Lovely.\x1b[2J\n")
    done = cli("wishes", "Far too slow.", "a.txt", cwd=tmp_path)
    assert "applied: axis “pace” +1" in done.stdout
    assert "a.txt:1: Lovely.\\x1b[2J" in done.stdout
    [row] = json.loads(cli("wishes", "Far too slow.", "--format", "json").stdout)["comments"]
    assert (row["wishes"][0]["subject"], row["unread"]) == ("pace", False)


@pytest.mark.slow
def test_the_inbox_lists_reports_and_makes_no_store(cli, tmp_path):
    (tmp_path / "story.yaml").write_text("title: The Ferry")
    assert cli("inbox", "--story", "story.yaml", cwd=tmp_path).returncode == 2
    with Engine(Story(title="The Ferry"), tmp_path / "readers.db") as engine:
        engine.observe(
            {"event_id": "e", "reader": "ana", "chapter": 3, "comment": "Zq", "wishes": [{"kind": "report"}]}
        )
    assert "Chapter 3\n  - ana: Zq" in cli("inbox", "--story", "story.yaml", cwd=tmp_path).stdout
