import os

import pytest

from readerloop import InputError
from readerloop.core.files import write_atomic


def test_makes_parents_and_leaves_only_the_file(tmp_path):
    write_atomic(tmp_path / "a/b/c.txt", "été\n")
    assert [(path.name, path.read_bytes()) for path in (tmp_path / "a/b").iterdir()] == [("c.txt", "été\n".encode())]


def test_keeps_links_and_permissions(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    write_atomic(tmp_path / "link", "new")
    assert (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="No space left"):
        write_atomic(tmp_path / "a", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", [".", "file/below"])
def test_a_bad_place_is_an_input_error(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot write"):
        write_atomic(tmp_path / name, "text")
