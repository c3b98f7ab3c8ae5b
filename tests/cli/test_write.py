from importlib.resources import files

import pytest

from readerloop import Engine, Feedback, load_story

pytestmark = pytest.mark.slow

STORY = str(files("readerloop.starter") / "story.yaml")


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
