import sys
from importlib.util import find_spec

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readerloop.checks.models import nli, nli_warnings
from readerloop.checks.models.cache import FILE_NAME
from readerloop.checks.models.nli import DEFAULT_MODEL
from readerloop.checks.models.pairs import MAX_PAIRS, pairs_by_chapter
from readerloop.checks.prose.records import Chapter
from readerloop.core.errors import InputError
from readerloop.story import Story, load_story

STORY = Story(canon=["Mara Venn is a pilot with black hair. She cannot swim.", "Tam is a cook. He has red hair."])
needs_nli = pytest.mark.skipif(not find_spec("transformers"), reason="needs the nli extra: run .ci/nli.sh first")


@pytest.fixture
def asked(monkeypatch):
    """The pairs put to a model for which only black and red contradict."""
    pairs = []

    class Scripted:
        def __init__(self, model):
            self.identity = str(model)

        def __call__(self, batch):
            pairs.extend(batch)
            return [8.0 if "black" in one + other and "red" in one + other else -8.0 for one, other in batch]

    monkeypatch.setattr(nli, "Scorer", Scripted)
    return pairs


def test_quotes_both_sides_as_written_and_asks_in_both_directions(asked):
    chapter = Chapter(1, "Mara came in.\n\nShe had red hair.", "one.md")
    (warning,) = nli_warnings(STORY, [chapter])
    assert (warning.rule, warning.severity, warning.rate) == ("nli-conflict", "warning", None)
    assert (warning.quote.text, warning.quote.path, warning.quote.line) == ("She had red hair.", "one.md", 3)
    assert warning.against.text == "Mara Venn is a pilot with black hair."
    assert 0.5 < warning.confidence < 1
    assert {("Mara had red hair.", "Mara has black hair."), ("Mara has black hair.", "Mara had red hair.")} <= {*asked}


@pytest.mark.parametrize(
    "text",
    [
        "Tam had red hair.",
        "Tam waved to Mara. He had red hair.",
        '"Mara has red hair," said Tam.',
        "Mara dreamed that she had red hair.",
        "Mara wished she had red hair.",
    ],
)
def test_other_owners_speech_and_dreams_are_clean(asked, text):
    assert nli_warnings(STORY, [Chapter(1, text)]) == []


def test_typed_facts_and_aliases(asked, tmp_path):
    path = tmp_path / "story.yaml"
    path.write_text("characters:\n  - name: Mara\n    aliases: [the pilot]\n    attributes: {hair: black}\n")
    (warning,) = nli_warnings(load_story(path), [Chapter(1, "The pilot had red hair.")])
    assert (warning.against.text, warning.against.line) == ("Mara has black hair.", 4)


def test_earlier_chapters_establish_facts(asked):
    (warning,) = nli_warnings(Story(), [Chapter(2, "Ode had red hair."), Chapter(1, "Ode had black hair.")])
    assert (warning.quote.chapter, warning.against.chapter) == (2, 1)


def test_a_dated_fact_replaces_an_earlier_one(asked):
    story = Story(canon=["Mara has black hair.", {"statement": "Mara has red hair.", "since": 3}])
    chapters = [Chapter(2, "Mara had red hair."), Chapter(3, "Mara had red hair."), Chapter(4, "Mara had red hair.")]
    assert [warning.quote.chapter for warning in nli_warnings(story, chapters)] == [2]


def test_pairs_and_warnings_are_bounded(asked):
    text = " ".join(f"Mara had red hair on day {day}." for day in range(400))
    assert len(nli_warnings(STORY, [Chapter(1, text)])) == nli.MAX_WARNINGS
    assert len(asked) <= 2 * MAX_PAIRS


def test_a_new_chapter_costs_only_that_chapter(asked, tmp_path):
    chapters = [Chapter(1, "Mara had red hair."), Chapter(2, "Tam had black hair.")]
    first = nli_warnings(STORY, chapters[:1], cache=tmp_path)
    cost = len(asked)
    assert nli_warnings(STORY, chapters[:1], cache=tmp_path) == first
    assert len(asked) == cost > 0
    assert len(nli_warnings(STORY, chapters, cache=tmp_path)) == 2
    assert all("Tam had black hair." in pair for pair in asked[cost:])
    asked.clear()
    nli_warnings(STORY, chapters[:1], model="another", cache=tmp_path)
    assert len(asked) == cost


def test_a_damaged_cache_changes_nothing(asked, tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database" * 100)
    chapters = [Chapter(1, "Mara had red hair.")]
    assert nli_warnings(STORY, chapters, cache=tmp_path) == nli_warnings(STORY, chapters) != []


WORDS = st.sampled_from(["Mara", "Tam", "She", "her", "his", "'s", "is", "a", "who", "and", "with", "hair", ",", "."])


@given(st.lists(WORDS | st.text(max_size=4), max_size=25).map(" ".join), st.text("aÉ李 .'-(\\1", max_size=6))
def test_pairs_always_share_a_character(text, name):
    story = Story(canon=[f"Mara is {text}"], characters=[{"name": f"X{name}x", "attributes": {"hair": "red"}}])
    for pairs in pairs_by_chapter(story, [Chapter(1, f"Mara {text}"), Chapter(2, f"X{name}x {text}")]):
        assert all(set(pair.fact.names) & set(pair.claim.names) and 0 < pair.closeness <= 1 for pair in pairs)


def test_a_missing_extra_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"needs torch.*pip install .*\[nli\]"):
        nli_warnings(STORY, [])


@pytest.mark.slow
@needs_nli
def test_the_default_model_by_name_and_from_a_folder(tmp_path):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    chapters = [Chapter(1, "Tam had red hair. Mara swam across the lake.")]
    (warning,) = nli_warnings(STORY, chapters)
    assert (warning.quote.text, warning.against.text) == ("Mara swam across the lake.", "She cannot swim.")
    for kind in (AutoModelForSequenceClassification, AutoTokenizer):
        kind.from_pretrained(DEFAULT_MODEL).save_pretrained(tmp_path)
    assert nli_warnings(STORY, chapters, model=str(tmp_path)) == [warning]


@pytest.mark.slow
@needs_nli
@pytest.mark.parametrize(
    ("config", "message"),
    [(None, "hf download"), ("{", "hf download"), ('{"model_type": "bert"}', "no label for contradiction")],
)
def test_a_folder_without_a_fit_model_is_an_error(tmp_path, config, message):
    if config:
        (tmp_path / "config.json").write_text(config)
    with pytest.raises(InputError, match=message):
        nli_warnings(STORY, [Chapter(1, "Mara had red hair.")], model=str(tmp_path))


@pytest.mark.slow
@needs_nli
def test_a_model_that_cannot_be_fetched_gives_the_command(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    (tmp_path / "story.yaml").write_text("canon: [Mara cannot swim.]\n")
    (tmp_path / "1.txt").write_text("Mara swam across the lake.")
    done = cli("continuity", "1.txt", "--story", "story.yaml", "--nli", "--no-cache", cwd=tmp_path)
    assert done.returncode == 2
    assert f"hf download {DEFAULT_MODEL}" in " ".join(done.stderr.split())
