import re

import pytest

from readerloop import InputError, load_story
from readerloop.starter import FOLDER, scaffold


def test_files_are_copies_and_each_story_has_its_own_id(tmp_path):
    written = scaffold.write_starter(tmp_path / "new" / "serial")
    copies = [re.sub(rb"(?m)^id: .*\n", b"", path.read_bytes()) for path in written]
    assert copies == [(FOLDER / name).read_bytes() for name in scaffold.FILES]
    scaffold.write_starter(tmp_path)
    assert load_story(tmp_path / "story.yaml").id != load_story(tmp_path / "new" / "serial" / "story.yaml").id


def test_a_dangling_link_is_not_written_through(tmp_path):
    (tmp_path / "plan.yaml").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match=r"already holds plan\.yaml"):
        scaffold.write_starter(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["plan.yaml"]


@pytest.mark.parametrize("folder", ["notes", "notes/serial", "new/" + "x" * 300])
def test_an_impossible_folder_is_refused_and_leaves_nothing(tmp_path, folder):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="cannot write here"):
        scaffold.write_starter(tmp_path / folder)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"notes": "mine"}


def test_a_failure_partway_takes_back_what_was_written(tmp_path, monkeypatch):
    monkeypatch.setattr(scaffold, "FILES", (*scaffold.FILES, "missing.txt"))
    with pytest.raises(InputError, match="nothing was written"):
        scaffold.write_starter(tmp_path / "new" / "serial")
    assert not list(tmp_path.iterdir())
