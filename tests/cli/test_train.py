import json

import pytest

from readerloop import Engine
from readerloop.starter import example_story

COMMENTS = ["Far too slow."] * 7 + ["Slow down please.", "Thanks for the chapter!", ""]


@pytest.fixture
def log(tmp_path):
    """Each comment is an event of its own, beside the view."""
    rows = [
        f"member-{n},1,{kind},{text}"
        for n in range(100)
        for kind, text in [("view", ""), ("comment", COMMENTS[n % 10])]
    ]
    (tmp_path / "log.csv").write_text("\n".join(["who,chapter,event,said", *rows]))
    return [tmp_path / "log.csv", "--column", "reader=who", "--column", "comment=said", "--out", tmp_path / "p.json"]


def test_comments_alone_give_a_prior_with_nothing_of_a_reader(cli_in_process, log):
    done = cli_in_process("train", *log)
    assert done.returncode == 0
    assert done.stdout.startswith("Readers lean toward more pace")
    assert "variety stays at 1" in " ".join(done.stdout.split())
    assert "no wish on an axis (10)" in done.stdout
    assert not any(word in log[-1].read_text() for word in ("member", "slow", "log.csv"))
    assert Engine(example_story(), prior=log[-1]).plan("new", 1).axes["pace"] > 0.6
    result = json.loads(cli_in_process("train", *log, "--format", "json").stdout)
    assert (result["command"], result["settings"]["informative_readers"]) == ("train", 80)
    write = ["--story", example_story().path, "--reader", "new", "--chapter", 1, "--dry-run", "--prior", log[-1]]
    assert "readers tend to like" in cli_in_process("write", *write, cwd=log[0].parent).stdout


def test_a_small_log_is_refused(cli_in_process, log):
    log[0].write_text("\n".join(log[0].read_text().splitlines()[:101]))
    done = cli_in_process("train", *log)
    assert (done.returncode, log[-1].exists()) == (2, False)
    assert "40 of the log's 50 readers" in done.stderr


def test_it_replaces_no_other_file(cli_in_process, log):
    log[-1].write_text("notes")
    assert (cli_in_process("train", *log).returncode, log[-1].read_text()) == (2, "notes")


@pytest.mark.slow
def test_a_server_takes_a_prior_and_only_a_sandbox_trains(cli_in_process, log, serve):
    cli_in_process("train", *log)
    story = ["--story", example_story().path]
    server = serve(*story, "--store", f"sqlite:///{log[0].parent}/readers.db", "--prior", log[-1])
    assert server.call("state", reader="new", chapter=1)["preferences"]["pace"] > 0.6
    assert server.post("train", events=[]).status_code == 404
    sandbox = serve(*story, "--sandbox")
    sandbox.call(
        "train", events=[{"event_id": "e", "reader": f"r{n}", "chapter": 1, "wants": {"pace": -1}} for n in range(60)]
    )
    assert sandbox.call("state", reader="new", chapter=1)["preferences"]["pace"] < 0.4


def test_it_says_what_is_assumed_and_what_the_author_s_range_cuts_off(cli_in_process, log):
    story = log[0].with_name("story.yaml")
    story.write_text("axes: {pace: {default: 0.5, min: 0.45, max: 0.55}, humor: 0.5}")
    result = json.loads(cli_in_process("train", *log, "--story", story, "--format", "json").stdout)
    assert {"assumed-spread", "outside-range"} <= {each["rule"] for each in result["findings"]}
    assert {row["value"] for row in result["results"] if row["metric"] == "spread"} == {None}


def test_a_log_with_nothing_to_learn_names_its_ignored_columns(cli_in_process, log):
    done = cli_in_process("train", *log[:3], *log[5:])
    assert done.returncode == 2
    assert "ignored: 'said'" in done.stderr
    assert "--column wants=" in done.stderr
