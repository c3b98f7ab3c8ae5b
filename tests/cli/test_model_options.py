import pytest

OPTIONS = ("--max-tokens", 77, "--token-field", "max_completion_tokens", "--body", "top_k=5", "--timeout", 30)


@pytest.fixture
def cli(cli_in_process):
    return cli_in_process


@pytest.mark.parametrize("verb", ["continuity 1.md --no-cache", "write --reader ana --chapter 1"])
def test_every_verb_sends_what_the_options_say(cli, fake_chat, tmp_path, verb):
    (tmp_path / "story.yaml").write_text("canon: [Mara cannot swim.]")
    (tmp_path / "1.md").write_text("Mara looked at the lake.")
    model = ("--base-url", fake_chat.reply({"facts": []}).url, "--model", "m")
    done = cli(*verb.split(), "--story", "story.yaml", *model, *OPTIONS, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert fake_chat.requests
    for request in fake_chat.requests:
        assert request.body.items() >= {"max_completion_tokens": 77, "top_k": 5}.items()
        assert "max_tokens" not in request.body


def test_an_option_without_a_model_is_not_ignored(cli):
    done = cli("continuity", "1.md", "--story", "story.yaml", "--max-tokens", 77)
    assert (done.returncode, "--max-tokens is given" in done.stderr) == (2, True)
