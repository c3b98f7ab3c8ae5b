import random
import re
from pathlib import Path

import pytest

from readerloop.core.errors import InputError
from readerloop.core.files.manuscript import headings as heading_rules
from readerloop.core.files.manuscript import read_manuscript


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(files):
    """Each `@x` becomes a paragraph by which to tell where it was put."""
    for name, text in files.items():
        Path("book", name).parent.mkdir(parents=True, exist_ok=True)
        Path("book", name).write_text(re.sub(r"@(\w)", r"\n\nThe ferry came in at pier_\1 again.\n\n", text), "utf-8")
    return ["book"]


def layout(manuscript):
    return " ".join(f"{each.number}{''.join(re.findall('pier_(.)', each.text))}" for each in manuscript.chapters)


@pytest.mark.parametrize(
    "headings",
    [
        "## 1. Rain|## 2. Sun|## 3. Snow",
        "## 1 Rain|## 2 Sun|## 3 Snow",
        "Ch. 1|Ch. 2|Ch. 3",
        "ONE|TWO|THREE",
        "One|Two|Three",
        "I.|II.|III.",
        "1|2|3",
        "- 1 -|- 2 -|- 3 -",
        "1. Slack water|2. The Open Window|3. Why?",
        "**1. Rain**|**2. Sun**|**3. Snow**",
        "Chapter the First|Chapter the Second|Chapter the Third",
        "The First Chapter|The Second Chapter|The Third Chapter",
        "CHAPTER I. The Old Sea-dog|CHAPTER II THE SPOT|**Chapter Three — In which it rains.**",
        "# Book\n\n## Rain|## Seven|## One Last Thing",
        "Chapter 1 the long night|Chapter 2 the long day|Chapter 3",
        "Contents\n\nChapter 1: Rain.\nChapter 2: The sun is out.\n\nChapter 1: Rain.|Chapter 2: Sun.|Chapter 3",
        "## 12 Hours Earlier|## 3 March|## 9 PM",
        "## By the Sea|## Dedication|## The End",
        "## Field Notes|## Section Nine|## The Note",
        "# Book\n\n# Rain|# 1987|# Liv",
        "Rain\n====|Sun\n===|Snow\n====",
        "THE POTS\n\nSLACK WATER|THE WINDOW|FIRST LIGHT",
        "**Slack Water**|**The Window**|**First Light**",
        "# Summer\n\n## Rain|## Sun|# Winter\n\n## Snow",
        "# Part One\n\n## Chapter 1|## Chapter 2|# Part Two\n\n## Chapter 1",
        "BOOK I\n\nONE|TWO|BOOK II\n\nONE",
        "# Summer\n\n## 1|## 2|# Winter\n\n## 1",
        "## Part 1, Chapter 1|## Part 1, Chapter 2|## Part 2, Chapter 1",
        "## Part One|## Part Two|## Part Three",
        "# S01E01|# S01E02|# S02E01",
        "## Chapter 1|## The Letter|## Chapter 3",
        "## Chapter 1|## 2. Sun|## Chapter 3",
        "# Chapter 1\n# Rain|# Chapter 2\n\n## Chapter 2: Sun|# Chapter 3",
        "Contents\n\nChapter 1\nChapter 2\nChapter 3\nEpilogue\n\nChapter 1|Chapter 2|Chapter 3",
        "## Contents\n\n1. [Rain](#a)\n2. [Sun](#b)\n\n## Rain|## Sun|## Snow",
        "---\ntitle: Book\n---\n# Chapter 1|```\n\n# Chapter 2|<!--\n\n# Chapter 3",
    ],
)
def test_three_chapters_however_they_are_headed(headings):
    text = "".join(f"{heading}@{mark}" for heading, mark in zip(headings.split("|"), "abc", strict=True))
    manuscript = read_manuscript(written({"novel.md": text}))
    assert (layout(manuscript), manuscript.warnings) == ("1a 2b 3c", [])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"n.md": "# Prologue@a# Chapter 1@b# Interlude@c# Chapter 2@d# Epilogue@e# Glossary@f"}, "0a 1bc 2d 3e"),
        ({"n.md": "# Prologue@a# Rain@b# Sun@c# Epilogue: Later@d"}, "0a 1b 2c 3d"),
        ({"n.md": "@a# Chapter 1@b# Chapter 2\n\n# Chapter 3@c"}, "0a 1b 2 3c"),
        ({"n.md": "@a# Chapter 2@b# Chapter 3@c"}, "1a 2b 3c"),
        ({"n.md": "# Chapter 1@a## 1@b## 2@c# Chapter 2@d# Chapter 2 (continued)@e# Author's Note@f"}, "1abc 2def"),
        ({"n.md": "@aOne.@bTwo.@cChapter 3 was the hardest.@d1. Milk\n\n2. Eggs\n"}, "1abcd"),
        ({"n.md": "Chapter Ninety-Ninth@aChapter One Hundred@bChapter One Hundred and One@c"}, "99a 100b 101c"),
        ({"n.md": "# Book@a## Prologue@b## Rain@c## Sun@d## The End"}, "0ab 1c 2d"),
        ({"n.md": "## Rain\n\n## Sun@a## Snow@b"}, "1 2a 3b"),
        ({"n.md": "## Rain@aChapter 7@b## Sun@c"}, "1ab 2c"),
        ({"ch1.md": "# Chapter 1@aChapter 2: Sun", "ch2.md": "@b"}, "1a 2b"),
        ({"n.md": "## 3 Rain@a## 4 Sun@b"}, "3a 4b"),
        ({"n.md": "## 📖 Chapter 4@a## The Pots: Chapter 5@b"}, "4a 5b"),
        ({"s1/e1.md": "@a", "s1/e2.md": "@b", "s2/e1.md": "@c"}, "1a 2b 3c"),
        ({"v1c1.md": "@a", "v1c2.md": "@b", "v2c1.md": "@c"}, "1a 2b 3c"),
        ({"ch1/scene_a.md": "@a", "ch1/scene_b.md": "@b", "ch2/scene_a.md": "@c"}, "1ab 2c"),
        ({"1_part1_rain.md": "@a", "2_part1_sun.md": "@b", "3_part2_fog.md": "@c"}, "1a 2b 3c"),
        ({"00-prologue.md": "@a", "01-rain.md": "@b", "99-epilogue.md": "@c"}, "0a 1b 2c"),
        ({"n.md": "# Chapter 1@a# Chapter 2\n<think>\n# Chapter 1\n# Chapter 2\n</think>@b"}, "1a 2b"),
        ({"ch3.md": "Chapter 1: Rain@aChapter 2: Sun@b"}, "3ab"),
        ({"ch3.md": "# Rain@a## Morning@b## Night@c"}, "3abc"),
        ({"01.md": "## 1@a## 2@b", "02.md": "## 1@c## 2@d"}, "1ab 2cd"),
        ({"01.md": "## 1@a## 2@b", "02.md": "## 3@c## 4@d"}, "1a 2b 3c 4d"),
        ({"ch1.md": "@a", "ch2.md": "", "ch10.md": "@b"}, "1a 2 10b"),
        ({"vol2/ch1.md": "@b", "vol10/ch1.md": "@c", "vol1/ch1.md": "@a", "epilogue.md": "@d"}, "1a 2b 3c 4d"),
        ({"Part One/1.md": "@a", "Part Two/1.md": "@b", "Part Three/1.md": "@c"}, "1a 2b 3c"),
        ({"01 Summer/ch1.md": "@a", "02 Winter/ch1.md": "@b"}, "1a 2b"),
        ({"01 Rain/01 Quay.md": "@a", "01 Rain/02 Inn.md": "@b", "02 Sun/only.md": "@c"}, "1ab 2c"),
        ({"act1/ch1/s1.md": "@a", "act1/ch1/s2.md": "@b", "act2/ch1/s1.md": "@c"}, "1ab 2c"),
        ({"ch1-scene1.md": "@a", "ch1-scene2.md": "@b", "ch2a.md": "@c", "ch2b.md": "@d"}, "1ab 2cd"),
        ({"ch1.md": "@a", "ch1.5.md": "@b", "ch2.md": "@c"}, "1ab 2c"),
        ({"Show.S01E01.md": "@a", "s01e02 Sun.md": "@b", "S02E01.md": "@c"}, "1a 2b 3c"),
        ({"book1_ch1.md": "@a", "book1_ch2.md": "@b", "book2_ch1.md": "@c"}, "1a 2b 3c"),
        ({"part1.md": "@a", "part2.md": "@b"}, "1a 2b"),
        ({"part1.md": "# Chapter 1@a# Chapter 2@b", "part2.md": "# Chapter 1@c# Chapter 2@d"}, "1a 2b 3c 4d"),
        ({"part1.md": "# Rain@a# Sun@b", "part2.md": "# Snow@c# Fog@d"}, "1a 2b 3c 4d"),
        ({"part1.md": "# Chapter 1@a# Chapter 2@b", "part2.md": "# Chapter 3@c"}, "1a 2b 3c"),
        ({"z.md": "# Chapter 1@a# Chapter 2@b", "a.md": "# Chapter 3@c# Chapter 4@d"}, "1a 2b 3c 4d"),
        ({"ch1-2.md": "## 1. A@a## 2. B@b", "ch3-4.md": "## 3. C@c## 4. D@d"}, "1a 2b 3c 4d"),
        ({"storm.md": "# Chapter 1@a", "calm.md": "# Chapter 2@b"}, "1a 2b"),
        ({"1-prologue.md": "@a", "2-ch1.md": "@b", "3-interlude.md": "@c", "4-ch2.md": "@d"}, "0a 1bc 2d"),
        ({"01.md": "# Prologue@a", "02.md": "# Chapter 1@b", "03.md": "# Chapter 2@c"}, "0a 1b 2c"),
    ],
)
def test_every_passage_is_in_its_own_chapter(files, expected):
    assert layout(read_manuscript(written(files))) == expected


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"n.md": "# Chapter 1@a# Chapter 2@b# Chapter 2@c"}, "both chapter 2"),
        ({"n.md": "# Chapter 1@a# Chapter 3@b# Chapter 2@c"}, "chapter 2 comes after chapter 3"),
        ({"n.md": "# Chapter 1@a# Chapter 2@b# Chapter 1@c"}, "chapter 1 comes after chapter 2"),
        ({"ch2.md": "@a", "ch2_v2.md": "@b"}, "both chapter 2"),
        ({"draft/ch1.md": "@a", "final/ch1.md": "@b"}, "both chapter 1"),
        ({"draft1.md": "# Chapter 1@a# Chapter 2@b", "draft2.md": "# Chapter 1@a# Chapter 2@b"}, "ambiguous"),
        ({"storm.md": "@a", "calm.md": "@b"}, "have numbers"),
        ({"ch1/quay.md": "@a", "ch1/inn.md": "@b", "ch2/road.md": "@c"}, "both chapter 1"),
        ({"ch1.md": "@a", "ch2.md": "@b", "interlude.md": "@c"}, "which chapter this interlude follows"),
        ({"1-01.md": "@a", "1-02.md": "@b"}, "both chapter 1"),
        ({"cover.png": ""}, "holds no chapter"),
    ],
)
def test_an_ambiguous_order_is_refused(files, cause):
    with pytest.raises(InputError, match=cause):
        read_manuscript(written(files))


def test_files_without_numbers_count_in_the_order_given():
    written({"storm.md": "@a", "interlude.md": "@b", "calm.md": "@c"})
    assert layout(read_manuscript(["book/storm.md", "book/interlude.md", "book/calm.md"])) == "1ab 2c"


def test_whatever_is_not_read_as_it_stands_is_named():
    files = {"ch1.md": "# Chapter 2@a", "ch3.md": "@b", "notes.md": "@c", "old.pdf": "", "dedication.md": "@d"}
    manuscript = read_manuscript(written(files | {"outline.md": "# Chapter 1@e# Chapter 2@f"}))
    assert layout(manuscript) == "1a 3b"
    assert sorted((each.rule, Path(each.path or "").name) for each in manuscript.warnings + manuscript.notes) == [
        ("chapter-misnumbered", "ch1.md"),
        ("chapters-missing", ""),
        ("file-left-out", "notes.md"),
        ("file-left-out", "old.pdf"),
        ("file-left-out", "outline.md"),
        ("matter-left-out", "dedication.md"),
    ]


def test_every_passage_keeps_its_place_under_any_headings():
    headings = [
        "# Chapter {}",
        "## {}. Rain",
        "Part {}",
        "# Interlude",
        "Epilogue",
        "## Rain",
        "RAIN\n---",
        "```",
        "{}",
    ]
    for seed in range(200):
        draw = random.Random(seed)
        text = "".join(draw.choice(headings).format(number) + f"@{number}" for number in range(1, draw.randint(2, 9)))
        chapters = read_manuscript(written({"n.md": text})).chapters
        rows = Path("book/n.md").read_text().split("\n")
        places = [
            chapter.place(line)[1]
            for chapter in chapters
            for line, row in enumerate(chapter.text.split("\n"), chapter.line)
            if "pier_" in row
        ]
        assert places == [line for line, row in enumerate(rows, 1) if "pier_" in row], seed


@pytest.mark.parametrize("six", ["SİX", "sıx", "ſix"])
def test_a_number_may_have_a_foreign_letter(six):
    assert layout(read_manuscript(written({"all.md": f"# Chapter Five@a# Chapter {six}@b"}))) == "5a 6b"


def test_a_looping_table_of_contents_is_read_once(monkeypatch):
    read = []
    monkeypatch.setattr(heading_rules, "has_prose", read.extend)
    rows = ["Chapter 1", "", "Chapter 2", ""] * 100
    heading_rules.headings_of(rows)
    assert len(read) < 5 * len(rows)
