"""Story files as authors write them, held against chapters."""

import json
import re

import pytest

from readerloop import Story, load_story
from readerloop.checks.prose import check_prose
from readerloop.checks.prose.coverage import reading_notes
from readerloop.checks.prose.knowledge import reading_of
from readerloop.checks.prose.records import Chapter
from readerloop.core.errors import InputError


@pytest.fixture
def load(tmp_path):
    def from_text(name, text):
        (tmp_path / name).write_text(text if isinstance(text, str) else json.dumps(text, indent=1), encoding="utf-8")
        story = load_story(tmp_path / name)
        assert Story.from_dict(json.loads(json.dumps(story.to_dict()))) == story
        return story

    return from_text


def facts(story):
    return {each.text: each.line for each in reading_of(story).facts}


WALKS = "Nils opened the gate and crossed the yard."
BLUE = "Rhea narrowed her blue eyes."
CASES = [
    ("s.yaml", "characters:\n  Rhea Dunn:\n    eye_color: Brown\n", [BLUE], 1),
    (
        "s.yaml",
        "cast:\n- name: Rhea Dunn\n  description: A tall ferry pilot with brown eyes and a bad knee.",
        [BLUE],
        1,
    ),
    ("s.yaml", "characters:\n- name: Nils Berg\n  alive: no\n", [WALKS], 1),
    ("s.yaml", "characters:\n- name: Nils Berg\n  status: Killed in Chapter 2\n", [WALKS] * 3, 3),
    ("s.yaml", "characters: [Nils Berg]\nfacts:\n- Nils drowned last spring.\n", [WALKS], 1),
    ("b.md", "# Cast\n\n| Name | Age | Eyes |\n|--|--|--|\n| Rhea Dunn | 30 | brown |\n", [BLUE], 1),
    ("b.md", "# Bible\n\n## Nils Berg (the miller)\n\n- **Age**: 60\n- **Status**: Deceased (ch. 1)\n", [WALKS] * 2, 2),
    ("c.json", {"name": "Rhea", "description": "[Age: 30; Eyes: brown; Hair: red]", "first_mes": "Hi"}, [BLUE], 1),
    (
        "l.json",
        {"entries": [{"displayName": "Nils", "keys": ["nils"], "text": "The miller. Died in the flood."}]},
        [WALKS],
        1,
    ),
    ("s.yaml", "characters:\n- {name: Nils Berg, status: 'missing, presumed drowned', age: 60}\n", [WALKS], None),
    (
        "b.md",
        "## Nils Berg\n**Age:** 60\n\nHis wife drowned years ago.\n\n### Arc\nHe dies saving the mill.\n",
        [WALKS],
        None,
    ),
    ("b.md", "## Rhea Dunn\n- Age: 30\n\nShe envies Ola's brown eyes.\n\n## Ola Dunn\n- Eyes: brown\n", [BLUE], None),
]


@pytest.mark.parametrize(("name", "text", "chapters", "faulty"), CASES)
def test_chapters_are_held_against_what_the_author_wrote(load, name, text, chapters, faulty):
    problems = check_prose(load(name, text), [Chapter(n, each) for n, each in enumerate(chapters, 1)]).problems
    assert [each.quote.chapter for each in problems if each.against and not each.against.chapter] == (
        [faulty] if faulty else []
    )


@pytest.mark.parametrize(
    ("keys", "since"),
    [
        *(({"status": word}, 0) for word in ("drowned", "Lost at sea", "dead (fever)", "murdered by his son", "KIA")),
        *((keys, 0) for keys in ({"dead": True}, {"alive": False}, {"died": 1987}, {"died": "in the flood"})),
        *(
            (keys, 3)
            for keys in ({"died": 3}, {"deathChapter": "3"}, {"dead": True, "since": 3}, {"fate": "dies in ch. 3"})
        ),
        *(({"status": words}, 3) for words in ("died in chapter three", "alive until chapter 3", "Alive (dies Ch 3)")),
        ({"status": "alive", "died": 3}, 3),
        ({"status": "dead", "chapter": 3}, 3),
        ({"death": {"chapter": 3, "cause": "fever"}}, 3),
        ({"description": "The miller. He dies in chapter 3."}, 3),
        ({"description": "Drowned in chapter 3."}, 3),
        *(
            ({"status": word}, None)
            for word in ("presumed dead", "undead", "dead tired", "dead (a ghost)", "dies later")
        ),
        *((keys, None) for keys in ({"dead": False}, {"died": "no"}, {"died": "Act 3"}, {"killed": "his brother"})),
        *(
            ({"notes": text}, None)
            for text in ("He dies at the end.", "Killed his brother.", "Nearly drowned as a boy.")
        ),
        *(
            ({"notes": text}, None)
            for text in ("His wife, Ola, died in May.", "Had a son, drowned at sea.", "Parents: dead")
        ),
        *(
            ({"notes": text}, None)
            for text in ("One son, killed in the war.", "Drowned the kittens.", "Late, as always.")
        ),
        *(
            ({"notes": text}, None)
            for text in ("Killed two men.", "Killed King Aldo.", "Dead-eyed.", "Buried in books.")
        ),
    ],
)
def test_deaths(keys, since):
    dated = f" as of chapter {since}" if since else ""
    found = [
        each
        for each in facts(Story(characters=[{"name": "Nils", **keys}]))
        if re.fullmatch(r"Nils is dead( as .*)?", each)
    ]
    assert found == ([] if since is None else [f"Nils is dead{dated}"])


def test_each_key_is_read_or_listed(load):
    story = load(
        "s.yaml",
        "genre: noir\ncast:\n  Rhea Dunn:\n    aka: Ree\n    sister: Ola\n    appearance:\n      hair: red\n"
        "    family: Nils (father)\n    arc: Learns to stay\n    bio: Hums. Grey eyes.\n  7: 7\n",
    )
    read = {"Ola is Rhea Dunn's sister": 5, "Rhea Dunn has red hair": 7, "Nils is Rhea Dunn's father": 8}
    assert facts(story) == read | {"Rhea Dunn has grey eyes": 10}
    assert (story.characters[0].aliases, story.warnings) == (["Ree"], [])
    assert story.unread == [("genre", 1), ("Rhea Dunn: arc", 9), ("7: description", 11)]
    assert [each.text for each in reading_of(story).unread_sentences] == ["Hums."]
    assert [(each.rule, each.severity) for each in reading_notes(story)] == [
        ("facts-read", "note"),
        ("keys-unread", "note"),
    ]


def test_facts_by_name_and_fragments():
    characters = {
        "Rhea": "5'9\". Dark brown hair.",
        "Bo": "Her son, 9.",
        "Tor": "Looks: eyes(grey), tall",
        "Nils": None,
    }
    story = Story(characters=characters, facts={"Rhea": {"eyes": "grey", "age": 30}, "Nils": "dead"})
    looks = {"Rhea has brown hair", "Rhea has grey eyes", "Tor has grey eyes", "Tor is tall"}
    assert {each.replace("dark ", "") for each in facts(story)} == looks | {"Rhea is 30 years old", "Nils is dead"}


def test_a_plain_story_needs_no_note():
    assert not list(reading_notes(Story(characters=[{"name": "Rhea", "attributes": {"eyes": "grey"}}])))


def test_two_values_and_typos_are_warned_of():
    story = Story(characters=[{"name": "Rhea", "attributes": {"eyes": "grey"}, "eyes": "blue", "staus": "dead"}])
    assert sorted(each.rule for each in story.warnings) == ["repeated-key", "unknown-key"]
    assert list(facts(story)) == ["Rhea has grey eyes"]


BIBLE = """---
genre: noir
---
# The Mill: Story Bible

## Main Characters

### 1. RHEA "REE" DUNN — Protagonist
**Age:** 30 (at the start) **Eyes:** grey

#### Appearance
- Tall, with red hair

#### Relationships
- **Ola Dunn** — younger sister

### Nils Berg (deceased)

| Field | Value |
|---|---|
| Occupation | miller |

## Minor Characters
- **Pia Holm** (12): green eyes
- **Tor**
  - Hair: black
  - Weapon: axe

## World
- The mill stands on the Lune.

## Plot
- Rhea dies.
"""


def test_a_markdown_bible(load):
    story = load("bible.md", BIBLE)
    assert [each.name for each in story.characters] == ["Rhea Dunn", "Nils Berg", "Pia Holm", "Tor"]
    assert facts(story) == {
        "Rhea Dunn is 30 years old": 9,
        "Rhea Dunn has grey eyes": 9,
        "Rhea Dunn is tall": 12,
        "Rhea Dunn has red hair": 12,
        "Ola Dunn is Rhea Dunn's sister": 15,
        "Nils Berg is deceased": 17,
        "Nils Berg is a miller": 21,
        "Pia Holm is 12 years old": 24,
        "Pia Holm has green eyes": 24,
        "Tor has black hair": 26,
        "Tor's weapon is axe": 27,
    }
    assert story.unread == [("Rhea dies.", 33)]


@pytest.mark.parametrize(
    "text",
    [
        "#\xa0Rhea\xa0Dunn\nAge: 30\nEyes: grey\n\n# Tor\nHair: black\n",
        "# Rhea Dunn\nAge: 30\nEyes: grey\n\n# Tor\nHair: black\n",
        "**Rhea Dunn**\n- Age: 30\n- Eyes: grey\n\n**Tor**\n- Hair: black\n",
        "Name: Rhea Dunn\nAge: 30\nEyes: grey\n\nName: Tor\nHair: black\n",
        "## Protagonist\n**Name:** Rhea Dunn\n**Age:** 30\n**Eyes:** grey\n## Antagonist: Tor\n*Hair:* black\n",
        "# Cast\n- Rhea Dunn: 30, grey eyes\n- Tor: black-haired\n",
        "# Cast\n## The Harbour\n**Rhea Dunn** — 30, grey eyes.\n\n**Tor** — has black hair.\n",
        "Character | Age | Eye colour | Hair\n--|--|--|--\n**Rhea Dunn** | 30 | grey |\nTor | | | black\n",
        "# Cast\n## Rhea Dunn\n| Age | 30 |\n|--|--|\n| Eyes | grey |\n## Tor\n**Appearance:**\n- Hair: black\n",
        "Here:\n```yaml\ncharacters: {Rhea Dunn: {age: 30, eyes: grey}, Tor: {hair: black}}\n```\n",
    ],
)
def test_layouts_of_a_bible(load, text):
    assert set(facts(load("b.md", text))) == {
        "Rhea Dunn is 30 years old",
        "Rhea Dunn has grey eyes",
        "Tor has black hair",
    }


def test_broken_yaml_in_a_text_file_is_no_bible(load):
    with pytest.raises(InputError):
        load("s.txt", "# mine\ncharacters:\n- {name: Rhea\n")


def test_a_card_with_its_book(load):
    book = [
        {"keys": ["Bartholomew", "Bart", "mill"], "content": "He is {{char}}'s brother."},
        {"keys": ["Ola"], "content": "Ola is dead.", "enabled": False},
    ]
    card = {
        "name": "Rhea",
        "description": '{{Char}} has red hair. {{user}} has blue eyes.\nAge("30")',
        "first_mes": "Hello",
        "character_book": {"entries": book},
    }
    story = load("card.json", {"spec": "chara_card_v3", "data": card})
    found = facts(story)
    assert (found["Rhea has red hair"], found["Rhea is 30 years old"], found["Bartholomew is Rhea's brother"]) == (
        5,
        5,
        15,
    )
    assert not any("blue" in each or "dead" in each for each in found)
    assert [each.text for each in story.unread] == ["first_mes", "Ola (switched off)"]
    assert story.characters[1].aliases == ["Bart"]


@pytest.mark.parametrize("field", ["dead: maybe", "deceased: unconfirmed", "died: possibly in chapter 3"])
def test_a_doubtful_death_is_unread(load, field):
    story = load("story.yaml", f"characters:\n  - name: Ada\n    {field}\n")
    assert (story.characters[0].status, len(story.unread)) == (None, 1)
