import pytest

from readerloop.core.errors import InputError
from readerloop.core.files.chapters import find_chapters


def folder(path, *names):
    for name in names:
        (path / name).write_text(f"Élodie\r\n{name}", encoding="utf-16", newline="")
    return path


def test_order_gaps_and_strays(tmp_path):
    folder(tmp_path, "chapter10.md", "Chapter2.TXT", "1.md", "chapter5.md", "notes.md", "README.md", "3.png", ".4.md")
    chapters, warnings = find_chapters([tmp_path, tmp_path / "1.md"])
    assert [chapter.number for chapter in chapters] == [1, 2, 5, 10]
    assert chapters[0].read() == "Élodie\n1.md"
    assert "notes.md is left out" in warnings[0]
    assert warnings[1:] == ["chapters 3 and 4 are missing", "chapters 6 to 9 are missing"]


def test_files_without_numbers_count_in_the_order_given(tmp_path):
    folder(tmp_path, "a.md", "b.md")
    chapters, _ = find_chapters([tmp_path / "b.md", tmp_path / "a.md"])
    assert [(chapter.number, chapter.path[-4:]) for chapter in chapters] == [(1, "b.md"), (2, "a.md")]


def test_two_files_for_one_number_and_a_wrong_path_are_refused(tmp_path):
    with pytest.raises(InputError, match="both chapter 2"):
        find_chapters([folder(tmp_path, "ch2.md", "chapter-002.txt")])
    with pytest.raises(InputError, match="Check the path"):
        find_chapters([tmp_path / "nowhere"])
