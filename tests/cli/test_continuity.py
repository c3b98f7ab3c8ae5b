import json
from pathlib import Path

import pytest

from readerloop import Engine, Story, check_chapters, check_plan, load_story
from readerloop.checks.prose.gate import Models, check_files

STORY = """\
canon:
  - Elin Roe has green eyes.
characters:
  - {name: Mara Venn, aliases: [Mara], status: dead, since: 3}
  - {name: Tobias, attributes: {eyes: grey}}
"""
BROKEN = "Tobias walked down to the quay in the rain.\n\nMara opened the door.\n"


@pytest.fixture
def cli(cli_in_process):
    return cli_in_process


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.yaml").write_text(STORY)
    return tmp_path


def checked(folder, chapters, story="", **options):
    for name, text in chapters.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    (folder / "story.yaml").write_text(STORY + story)
    return check_files(load_story("story.yaml"), list(chapters), Models(), **options)


def rules(result, severity):
    return [finding.rule for finding in result.findings if finding.severity == severity]


def test_the_dead_acting_is_an_error_that_cites_both_places(cli, folder):
    (folder / "chapter6.md").write_text(BROKEN)
    done = cli("continuity", ".", "--story", "story.yaml", "--format", "json", cwd=folder)
    (error,) = [finding for finding in json.loads(done.stdout)["findings"] if finding["severity"] == "error"]
    assert (done.returncode, error["line"], error["evidence"]["quote"]) == (1, 3, "Mara opened the door.")
    assert "story.yaml:4" in error["message"]
    assert "FAILED" in cli("continuity", ".", "--story", "story.yaml", cwd=folder).stdout


@pytest.mark.parametrize(
    "saved",
    [
        BROKEN.replace("\n", "\r\n").encode("utf-8-sig"),
        BROKEN.encode("utf-16"),
        b"# Six\n\nTobias walked down to the quay\nin the rain.\n\n**Mara** opened\nthe door.\n",
    ],
)
def test_a_chapter_reads_the_same_however_it_was_saved(folder, saved):
    assert checked(folder, {"ch6.md": saved}).results == checked(folder, {"ch6.md": BROKEN}).results


def test_a_waiver_makes_a_note_that_counts_against_nothing(folder):
    waiver = "waivers: [{rule: acts-against-status, match: MARA opened, reason: Her twin}]"
    result = checked(folder, {"ch6.md": BROKEN}, waiver)
    assert (result.passed, result.figure("entity_status_error_rate").value) == (True, 0)
    assert "acts-against-status" in rules(result, "note")
    assert "waiver-unusable" not in {finding.rule for finding in check_plan({"arcs": [{}]}, "story.yaml").findings}


def test_missing_chapters_are_named_and_numbers_sort_as_numbers(folder):
    result = checked(folder, {f"chapter{number}.txt": "It rained all day." for number in (10, 1, 2)})
    assert result.settings["chapters"] == [1, 2, 10]
    assert "Chapters 3 to 9 are missing." in [finding.message for finding in result.findings]


def test_nothing_to_check_is_null_and_is_not_called_a_pass(cli, folder):
    assert checked(folder, {"ch1.txt": "It rained all day."}).figure("story_consistency").value is None
    report = cli("continuity", "ch1.txt", "--story", "story.yaml", cwd=folder).stdout
    assert "NOT CHECKED" in report
    assert "PASSED" not in report


def test_another_language_is_said_to_be_so(folder):
    french = {"ch1.txt": "Elle ouvrit la porte et regarda longtemps la mer, sans rien dire à son père. " * 5}
    assert "language-unknown" in rules(checked(folder, french), "warning")
    assert not checked(folder, french, fail_on_warning=True).passed


@pytest.mark.slow
def test_a_chat_model_that_fails_is_never_a_clean_story(cli, folder, fake_chat):
    (folder / "ch1.txt").write_text("Tobias walked down to the quay.")
    fake_chat.respond(401, "{}")
    options = ("--base-url", fake_chat.url, "--model", "m", "--no-cache")
    done = cli("continuity", "ch1.txt", "--story", "story.yaml", *options, cwd=folder)
    assert (done.returncode, done.stdout) == (2, "")


def test_check_applies_the_rules_to_scenes_apart_from_m3(folder):
    result = check_plan({"arcs": [{"scenes": [{"objective": "Mara opens the door"}] * 4}]}, "story.yaml")
    assert [finding.evidence["chapter"] for finding in result.findings if finding.severity == "error"] == [4]
    assert result.figure("canon_respect").value == 1


def test_the_planner_s_guard_knows_the_facts_in_plain_canon(folder):
    event = {"kind": "attribute", "entity": "Elin Roe", "key": "eyes", "value": "blue"}
    story = load_story("story.yaml").replace(outline={"arcs": [{"scenes": [{"events": [event]}]}]})
    assert Engine(story).plan("ana", 1).events == []


@pytest.mark.slow
def test_write_reports_on_the_new_chapter_and_holds_it_back(cli, folder, fake_chat):
    fake_chat.reply(BROKEN)
    options = ("--reader", "ana", "--chapter", "6", "--base-url", fake_chat.url, "--model", "m")
    done = cli("write", "--story", "story.yaml", *options, cwd=folder)
    assert (done.returncode, done.stdout) == (1, "")
    assert "acts-against-status" in done.stderr
    assert [draft.read_text().strip() for draft in (folder / ".held").iterdir()] == [BROKEN.strip()]


def test_acts_with_no_fact_to_hold_them_against_are_not_checked(folder):
    (folder / "ch1.txt").write_text("Mara opened the door.")
    result = check_files(Story(characters=[{"name": "Mara"}]), ["ch1.txt"], Models(), fail_on_warning=True)
    assert (result.passed, result.figure("story_consistency").value) == (False, None)


def test_a_misspelt_waiver_and_a_file_without_a_number_are_named(folder):
    waiver = "waivers: [{rule: acts-against-state, match: Mara, reason: Twin}]"
    result = checked(folder, {"ch1.md": BROKEN, "notes.md": BROKEN}, waiver)
    assert {"waiver-unusable", "file-left-out"} <= set(rules(result, "warning"))


def test_a_book_is_read_at_any_depth_in_the_order_of_its_numerals(folder):
    (folder / "book/part2").mkdir(parents=True)
    for name in ("prologue.md", "Chapter One.md", "Chapter Two.md", "part2/Chapter III.md", "epilogue.md", "ch4.pdf"):
        (folder / "book" / name).write_text(BROKEN)
    result = check_files(load_story("story.yaml"), ["book"], Models())
    assert result.settings["chapters"] == [0, 1, 2, 3, 4]
    assert [Path(finding.path).name for finding in result.findings if finding.severity == "error"] == ["epilogue.md"]
    assert rules(result, "warning") == ["file-left-out"]


def test_a_manuscript_is_split_at_its_headings(folder):
    result = checked(folder, {"novel.md": f"# Chapter 3\n\n{BROKEN}\n# Chapter Four: Rain\n\n{BROKEN}"})
    assert [(each.line, each.evidence["chapter"]) for each in result.findings if each.severity == "error"] == [(11, 4)]


def test_without_a_story_the_chapters_are_held_against_each_other(cli, folder):
    (folder / "ch1.md").write_text("Oda Lind came down to the quay before dawn. Oda's grey eyes searched the water.")
    (folder / "ch2.md").write_text("The ferry was late again, and the wind had turned. Oda's brown eyes narrowed.")
    done = cli("continuity", "ch1.md", "ch2.md", cwd=folder)
    assert "The order that was read" in done.stdout
    assert "brown eyes narrowed" in done.stdout
    assert check_chapters(["ch1.md", "ch2.md"]).settings["story"] is None


def test_a_finding_in_a_folder_of_scenes_names_its_own_file_and_line(folder):
    (folder / "book/chapter 4").mkdir(parents=True)
    (folder / "book/chapter 4/scene 1.md").write_text("It rained.\n\nThe tide turned.\n")
    (folder / "book/chapter 4/scene 2.md").write_text(BROKEN)
    result = check_files(load_story("story.yaml"), ["book"], Models())
    places = [(Path(each.path).name, each.line) for each in result.findings if each.rule == "acts-against-status"]
    assert places == [("scene 2.md", 3)]
    assert [(each["number"], Path(each["path"]).name) for each in result.settings["order"]] == [(4, "scene 1.md")]
