import pytest


def library(name, values=("salt", "iron"), readers="ab"):
    rows = (f"{reader},{chapter},{value}\n" for reader in readers for value in values for chapter in (1, 2, 3))
    return f"reader,chapter,{name}\n" + "".join(rows)


@pytest.mark.parametrize("name", ["book", "Book ID", "story_id", "novelTitle", "series", "title", "properties.book"])
def test_each_book_is_a_scenario(read, name):
    log = read(library(name))
    assert log.rows["scenario"].to_list() == (["iron"] * 3 + ["salt"] * 3) * 2
    assert any(finding.rule == "log-books" for finding in log.findings)


def test_books_stay_apart_within_a_scenario_and_when_their_column_has_another_use(read):
    both = read("reader,chapter,scenario,book\na,1,web,salt\na,1,web,iron\n")
    assert both.rows["scenario"].to_list() == ["web / iron", "web / salt"]
    assert read(library("book"), "segment=book").rows["stream"].n_unique() == 4


def test_one_book_and_the_titles_of_its_chapters_make_no_scenario(read):
    assert not read(library("book", ["salt"])).has("scenario")
    assert not read("reader,chapter,title\na,1,Dawn\na,2,Dusk\nb,1,Dawn\n").has("scenario")


@pytest.mark.parametrize("name", ["shelf", "item"])
def test_books_under_an_unknown_name_are_asked_about(read, refusal, name):
    assert f"--column book={name}" in refusal(library(name))
    assert len(read(library(name), f"book={name}").rows) == 12
    assert len(read(library(name), "book=").rows) == 6


def test_a_reread_is_not_taken_for_another_book(read):
    assert len(read(library("day", ["2022-05-04", "2022-05-09"])).rows) == 6
    assert len(read(library("device", ["phone", "phone"])).rows) == 6


def test_what_may_not_be_books_is_asked_about(refusal):
    assert "may or may not be books" in refusal(library("story_id", range(101)))
    assert "may or may not be books" in refusal("reader,chapter,title\na,1,Dawn\na,2,Dusk\nb,1,Ash\nb,2,Ember\n")
