"""Wordings of one state get one figure, or none."""

import json
import runpy
from pathlib import Path

import pytest

from readerloop import run_bench
from readerloop.core.chat import Chat
from readerloop.methods.model_reading import KNOWN, ChatReader
from readerloop.methods.prompt_reading import UnreadError

ROOT = Path(__file__).parents[2]
WORDINGS = runpy.run_path(str(ROOT / "benchmarks" / "prompt_wordings.py"))
ALL_WORDINGS = WORDINGS["FIRST"] | WORDINGS["HELD_ASIDE"]
Stated = WORDINGS["Stated"]


def worded(name, **options):
    return WORDINGS["worded"](name, ALL_WORDINGS[name], **options)


def run(*methods, **options):
    return run_bench(methods, **{"scenario": ["explicit"], "readers": 24, "chapters": 12, "sample": 0} | options)


def test_stated_levels_and_steering_score_as_the_state_does():
    result = run(Stated, worded("json"), worded("percent"), worded("adverbs", steering=True))
    stated = result.figure("ncfu", "Stated").value
    assert stated != 0
    for name in ("json", "percent", "adverbs"):
        assert result.figure("ncfu", name).value == pytest.approx(stated, abs=0.01)


@pytest.mark.parametrize("name", ["german", "synonyms", "number_first", "only_moved"])
def test_an_uncertain_wording_is_null_and_fails_a_gate(name):
    result = run(worded(name), readers=60, chapters=20, require=["ncfu>-9"])
    assert not result.passed
    for metric in ("ncfu", "ncfu_blind", "dynamic_return", "retention", "selectivity", "direct_generation_diversity"):
        figure = result.figure(metric, name)
        assert (figure.value, "`steering`" in figure.reason, "--model" in figure.reason) == (None, True, True)


def test_a_reversed_scale_is_null_where_the_defaults_cannot_show_it():
    result = run(worded("inverted"), story={"title": "Even"}, readers=30)
    assert "reversed" in result.figure("ncfu", "inverted").reason


@pytest.mark.slow
def test_pasted_comments_keep_their_scars_and_leaks():
    app = f"{ROOT / 'examples' / 'prompt_app.py'}:Adapter"
    result = run(app, "reminder", sample=2)
    assert result.figure("ncfu", app).value is None
    assert result.figure("ncfu", "reminder").value is not None
    assert result.figure("behavioral_scar_rate", app).value == 0


def test_steering_that_the_prompt_does_not_carry_is_not_credited():
    result = run(WORDINGS["worded"]("mute", lambda levels: "", steering=True))
    assert "stays the same" in result.figure("ncfu", "mute").reason


@pytest.mark.slow
def test_a_chat_model_reads_each_prompt_once(fake_chat):
    def read(body):
        asked = json.loads(body["messages"][-1]["content"])
        if asked["prompt"] in KNOWN:
            return asked["defaults"] | KNOWN[asked["prompt"]]
        names, levels = (line.split(",") for line in asked["prompt"].splitlines()[1:])
        return dict(zip(names, map(float, levels), strict=True))

    fake_chat.reply(read)
    result = run(Stated, worded("row"), base_url=fake_chat.url, model="able", chapters=5)
    assert result.figure("ncfu", "row").value != 0
    assert result.figure("ncfu", "row").value == pytest.approx(result.figure("ncfu", "Stated").value, abs=0.01)
    sent = [request.body["messages"][-1]["content"] for request in fake_chat.requests]
    assert (len(set(sent)), result.settings["prompt_reader"]) == (len(sent), "able")


def test_a_chat_model_that_misreads_known_wordings_is_not_trusted(fake_chat, cli_in_process):
    fake_chat.reply(lambda body: json.loads(body["messages"][-1]["content"])["defaults"])
    app = f"{ROOT / 'examples' / 'prompt_app.py'}:Adapter"
    options = ["--readers", 2, "--chapters", 2, "--sample", 0, "--workers", 1, "--format", "json"]
    done = cli_in_process("bench", app, *options, "--base-url", fake_chat.url, "--model", "dim")
    assert "misread 9 of 10" in done.stdout
    assert len(fake_chat.requests) == len(KNOWN)


def test_a_prompt_that_gets_no_answer_spoils_no_other_and_is_sent_once(fake_chat):
    def read(body):
        asked = json.loads(body["messages"][-1]["content"])
        return "" if asked["prompt"] == "declined" else asked["defaults"] | KNOWN.get(asked["prompt"], {})

    fake_chat.reply(read)
    reader = ChatReader(Chat(base_url=fake_chat.url, model="able"), {"pace": 0.5}, limit=100)
    with pytest.raises(UnreadError, match="gave no levels"):
        reader(["declined", "plain"])
    sent = len(fake_chat.requests)
    with pytest.raises(UnreadError, match="gave no levels"):
        reader(["declined"])
    assert reader(["plain"]) == [{"pace": 0.5}]
    assert len(fake_chat.requests) == sent


def test_a_decimal_comma_is_read():
    def wording(levels):
        return "\n".join(f"{axis}: {level:.2f}".replace(".", ",") for axis, level in levels.items())

    result = run(Stated, WORDINGS["worded"]("comma", wording))
    assert result.figure("ncfu", "comma").value == pytest.approx(result.figure("ncfu", "Stated").value, abs=0.01)


@pytest.mark.parametrize(("scenario", "rules"), [("explicit", []), ("off_centre", ["cannot-train"])])
def test_a_member_with_other_arguments_is_warned_of_where_it_would_be_used(scenario, rules):
    members = {"train": lambda self, events, epochs: None, "steering": lambda self, reader: {}}
    result = run(type("Unfit", (worded("json"),), members), scenario=[scenario], readers=2, chapters=2)
    assert [each.rule for each in result.findings if each.rule.startswith("cannot-")] == [*rules, "cannot-steer"]
