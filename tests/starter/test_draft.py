import pytest

from readerloop import InputError, check_chapters, load_story
from readerloop.core.files.manuscript import read_manuscript
from readerloop.starter.scaffold import write_draft

CHAPTERS = (
    "Ilka Brand took the ferry. Ilka's grey eyes were tired. Ilka was thirty-one. Hobb Tarrant nodded.",
    "Ilka's brother, Joren, smiled. Hobb died before dawn.",
)


def drafted(tmp_path, *chapters):
    book = tmp_path / "book"
    book.mkdir()
    for number, text in enumerate(chapters, 1):
        (book / f"ch{number}.md").write_text(text, encoding="utf-8")
    return write_draft(tmp_path / "out", read_manuscript([book]))


def errors(tmp_path, path):
    return [each for each in check_chapters(tmp_path / "book", path).findings if each.severity == "error"]


def test_the_draft_has_the_cast_and_each_fact_with_its_source(tmp_path):
    path = drafted(tmp_path, *CHAPTERS)
    story = load_story(path)
    cast = {each.name: each for each in story.characters}
    assert set(cast) == {"Ilka Brand", "Hobb Tarrant", "Joren"}
    assert (cast["Ilka Brand"].aliases, cast["Ilka Brand"].attributes) == (["Ilka"], {"eyes": "grey", "age": 31})
    assert cast["Ilka Brand"].relations == {"brother": ["Joren"]}
    assert (cast["Hobb Tarrant"].status, cast["Hobb Tarrant"].since) == ("dead", 2)
    assert "# chapter 2: Hobb died before dawn." in path.read_text(encoding="utf-8")
    assert story.id.startswith("story-")
    assert not story.warnings
    assert list(path.parent.iterdir()) == [path]
    assert errors(tmp_path, path) == []


def test_a_break_in_the_manuscript_is_still_found_with_the_draft(tmp_path):
    path = drafted(tmp_path, *CHAPTERS, "Ilka's brown eyes shone.")
    assert [each.rule for each in errors(tmp_path, path)] == ["canon-contradicted"]


def test_a_fact_that_does_not_hold_from_the_start_is_left_out(tmp_path):
    path = drafted(tmp_path, "Ilka smiled. Ilka was in her teens.", "Many years later she came home. Ilka was fifty.")
    assert load_story(path).characters[0].attributes == {}
    assert "Left out, as it may not hold in every chapter: age: 50" in path.read_text(encoding="utf-8")
    assert errors(tmp_path, path) == []


def test_text_stays_text(tmp_path):
    path = drafted(tmp_path, "Null smiled. Null's blue eyes \x1b[31m\u2028title: {x} \ufffe # shone.")
    story = load_story(path)
    assert [(each.name, each.attributes) for each in story.characters] == [("Null", {"eyes": "blue"})]
    assert not story.title
    assert "\x1b" not in path.read_text(encoding="utf-8")


def test_with_nobody_in_the_chapters_nothing_is_written(tmp_path):
    with pytest.raises(InputError, match="no named character"):
        drafted(tmp_path, "The rain fell all day.")
    assert not (tmp_path / "out").exists()
