import json
from importlib.resources import files

import pytest

from readerloop import Engine, Feedback, load_story

pytestmark = pytest.mark.slow

STORY = str(files("readerloop.starter") / "story.yaml")


@pytest.fixture
def cli(cli_in_process):
    return cli_in_process


@pytest.fixture
def write(cli, tmp_path):
    return lambda *args: cli("write", "--story", STORY, "--reader", "ana", "--chapter", 2, *args, cwd=tmp_path)


def test_one_call_sends_the_dry_runs_prompt_and_saves_the_chapter(write, fake_chat, tmp_path):
    (tmp_path / "ch1.md").write_text("The tuba lay flat.")
    options = ("--chapters", ".", "--base-url", fake_chat.reply("It rained.").url, "--model", "m", "--body", "seed=1")
    dry, done, again = write(*options, "--dry-run"), write(*options), write(*options)
    [request] = fake_chat.requests
    assert request.body["messages"] == [{"role": "user", "content": dry.stdout.removesuffix("\n")}]
    assert request.body["seed"] == 1
    assert "The tuba lay flat." in dry.stdout
    assert "Using no feedback" in dry.stderr
    assert done.stdout == (tmp_path / "chapter-002.md").read_text() == "It rained.\n"
    assert (again.returncode, "--force" in again.stderr) == (2, True)
    assert not (tmp_path / "readers.db").exists()


def test_force_replaces_a_chapter_only_with_a_whole_one(write, fake_chat, tmp_path):
    (tmp_path / "2.txt").write_text("Old.")
    fake_chat.reply("It rai", finish_reason="length").reply("New.")
    options = ("--chapters", ".", "--force", "--base-url", fake_chat.url, "--model", "m")
    cut = write(*options)
    assert (cut.returncode, cut.stdout, (tmp_path / "2.txt").read_text()) == (2, "", "Old.")
    assert "cut off" in cut.stderr
    assert write(*options).stdout == (tmp_path / "2.txt").read_text() == "New.\n"


@pytest.fixture
def after_a_death(cli, fake_chat, tmp_path):
    (tmp_path / "story.yaml").write_text("characters: [{name: Mara, status: dead, since: 1}, {name: Tam}]")
    options = ("--story", "story.yaml", "--reader", "ana", "--base-url", fake_chat.url, "--model", "m")
    return lambda chapter, *args: cli("write", *options, "--chapter", chapter, *args, cwd=tmp_path)


def test_a_chapter_that_breaks_the_story_is_never_taken_for_the_chapter(after_a_death, fake_chat, cli, tmp_path):
    folder = tmp_path / "ana"
    folder.mkdir()
    (folder / "2.md").write_text("Tam opened the window.")
    fake_chat.reply("Mara opened the door.").reply("Mara opened the gate.")
    for options in (("--chapters", "ana", "--force"), ("--chapters", "ana", "--force"), ()):
        held = after_a_death(2, *options)
        assert (held.returncode, held.stdout, "line 1: error acts-against-status" in held.stderr) == (1, "", True)
    assert {str(path.relative_to(tmp_path)): path.read_text() for path in tmp_path.rglob("*.draft-*")} == {
        "ana/.held/chapter-002.draft-1": "Mara opened the door.\n",
        "ana/.held/chapter-002.draft-2": "Mara opened the gate.\n",
        ".held/chapter-002.draft-1": "Mara opened the gate.\n",
    }
    prompt = after_a_death(3, "--chapters", "ana", "--dry-run").stdout
    assert ("Tam opened" in prompt, "Mara opened" in prompt) == (True, False)
    checked = json.loads(cli("continuity", "ana", "--story", "story.yaml", "--format", "json", cwd=tmp_path).stdout)
    assert "Mara opened" not in str(checked["findings"])


@pytest.mark.parametrize(("text", "code", "status"), [("Mara opened the door.", 1, "held"), ("Rain.", 0, "ready")])
def test_the_result_is_about_the_new_chapter_alone(after_a_death, fake_chat, cli, tmp_path, text, code, status):
    (tmp_path / "2.md").write_text("Mara opened the window.")
    fake_chat.reply(text)
    done = after_a_death(3, "--chapters", ".", "--format", "json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["command"], result["passed"]) == (code, "write", not code)
    assert (result["settings"]["status"], result["settings"]["text"]) == (status, text)
    assert (tmp_path / result["settings"]["path"]).read_text() == f"{text}\n"
    assert [each["evidence"]["quote"] for each in result["findings"] if each["severity"] == "error"] == [text] * code
    assert result["results"][0]["n"] == code
    (tmp_path / "result.json").write_text(done.stdout)
    for form in ("text", "markdown", "junit", "html"):
        drawn = cli("report", tmp_path, "--format", form)
        assert (drawn.returncode, "acts-against-status" in drawn.stdout) == (code, bool(code)), drawn.stderr


def test_a_chapter_that_cannot_be_kept_is_not_lost(after_a_death, fake_chat, tmp_path):
    (tmp_path / ".held").write_text("mine")
    fake_chat.reply("Mara opened the door.")
    done = after_a_death(2)
    assert (done.returncode, done.stdout, "Mara opened the door." in done.stderr) == (2, "", True)


def test_a_long_reply_does_not_crowd_out_the_story_so_far(write, tmp_path):
    (tmp_path / "ch1.md").write_text("The tuba lay flat.")
    assert "The tuba lay flat." in write("--chapters", ".", "--words", 3000, "--dry-run").stdout


def test_the_default_store_steers_the_prompt(write, tmp_path):
    story = load_story(STORY)
    with Engine(story, store=tmp_path / "readers.db") as engine:
        engine.observe(Feedback(event_id="e1", reader="ana", chapter=1, comment="Far too slow."))
        brief = engine.prompt("ana", 2, story.scene(2).get("context"))
    assert brief in write("--dry-run").stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ((), "--dry-run"),
        (("--dry-run", "--format", "json"), "Leave out --format"),
        (("--dry-run", "--store", "sqlite:///raeders.db"), "no such store"),
        (("--dry-run", "--body", "effort=low"), "KEY=JSON"),
    ],
)
def test_bad_options_change_nothing(write, tmp_path, options, words):
    done = write(*options)
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert words in done.stderr


def test_a_real_server_writes_and_its_cut_off_chapter_is_not_saved(write, llama_server, tmp_path):
    (tmp_path / "ch1.md").write_text("Oda weighed the parcel, and wrote it in the register.\n" * 500)
    options = ("--chapters", ".", "--base-url", llama_server, "--model", "m", "--window", 1400)
    cut = write(*options, "--max-tokens", 4, "--body", "ignore_eos=true")
    assert (cut.returncode, "cut off" in cut.stderr, (tmp_path / "chapter-002.md").exists()) == (2, True, False)
    done = write(*options, "--max-tokens", 64, "--body", 'grammar="root ::= [A-Z] [a-z ]{10,30} [.]"')
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip()
    assert (tmp_path / "chapter-002.md").read_text() == done.stdout


@pytest.fixture
def wishing(write, fake_chat, tmp_path):
    """`write` for a reader who has made one wish."""

    def run(wish, *args):
        with Engine(load_story(STORY), store=str(tmp_path / "readers.db")) as engine:
            engine.observe(Feedback(event_id="e", reader="ana", chapter=1, wishes=[wish]))
        return write("--chapters", "ana", "--base-url", fake_chat.url, "--model", "m", *args)

    return run


SPIDERS = {"kind": "limit", "subject": "spiders"}


def test_a_chapter_that_breaks_a_limit_is_held_back(wishing, fake_chat, tmp_path):
    fake_chat.reply("It rained.\nA spider's leg moved.")
    done = wishing(SPIDERS)
    assert (done.returncode, done.stdout, len(fake_chat.requests)) == (1, "", 1)
    assert (
        """line 2: error limit-broken: "A spider's leg moved." breaks this reader's limit "spiders".""" in done.stderr
    )
    assert [path.name for path in (tmp_path / "ana").rglob("chapter*")] == ["chapter-002.draft-1"]
    assert "breaks 1 limit" in wishing(SPIDERS, "--format", "markdown").stdout


def test_the_model_checks_the_meaning_for_a_reader_with_limits(wishing, fake_chat, tmp_path):
    verdict = {"subject": "tarantula", "quote": "A tarantula ... away", "is_subject": True}
    fake_chat.reply("A tarantula moved.").reply({"found": [verdict]}).reply("It rained.").reply({"found": []})
    held, ready = wishing(SPIDERS), wishing(SPIDERS, "--format", "json")
    assert (held.returncode, ready.returncode, len(fake_chat.requests)) == (1, 0, 4)
    assert json.loads(ready.stdout)["settings"]["limits"] == 1
    assert (tmp_path / "ana/chapter-002.md").read_text() == "It rained.\n"


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_chapter_that_could_not_be_checked_is_held_and_not_lost(wishing, fake_chat, tmp_path, form):
    fake_chat.reply("It rained.").respond(401)
    done = wishing(SPIDERS, "--format", form)
    assert (done.returncode, "could not be checked" in done.stderr) == (2, True)
    assert "limits-unchecked" in done.stdout + done.stderr
    assert (tmp_path / "ana/.held/chapter-002.draft-1").read_text() == "It rained.\n"
    assert not (tmp_path / "ana/chapter-002.md").exists()


@pytest.mark.parametrize(("direction", "words"), [(1, 450), (-1, 200)])
def test_a_wish_changes_the_length_that_is_asked_for_and_checked(wishing, fake_chat, direction, words):
    fake_chat.reply("It rained. " * 150)
    done = wishing({"kind": "form", "subject": "length", "direction": direction}, "--words", 300)
    [request] = fake_chat.requests
    assert f"in about {words} words" in request.body["messages"][0]["content"]
    assert request.body["max_tokens"] == 2 * words + 200
    assert (done.returncode, f"about 300 words, and {words} were asked for" in done.stderr) == (0, True)


@pytest.mark.parametrize("reply", ["Tam sat.\n\nSorry, I can't continue this story.", "# Chapter 2", "Tam opened the"])
def test_a_damaged_chapter_is_held_back(after_a_death, fake_chat, tmp_path, reply):
    fake_chat.reply(reply)
    held = after_a_death(2, "--chapters", "ana")
    assert (held.returncode, held.stdout, "is damaged" in held.stderr) == (1, "", True)
    assert [path.name for path in (tmp_path / "ana").rglob("chapter-*")] == ["chapter-002.draft-1"]
