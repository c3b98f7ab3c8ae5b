"""Stores of format 1, which the first release wrote, and of format 2.

In each, Ana, Ольга and Zelda left 12 comments each; Ana retracted 13 more.
"""

import shutil
from pathlib import Path

import pytest

from readerloop import Chat, Engine, Story
from readerloop.core.errors import ConflictError
from readerloop.engine.stores import open_store

STORY = Story(title="The Salt Ledger")


def comments(reader):
    comment = f"Far too slow, says {reader}."
    return [{"event_id": f"e{n}", "reader": reader, "chapter": n, "comment": comment} for n in range(1, 13)]


@pytest.fixture(params=["first_release", "format_2"])
def old(request, database_url, connect):
    folder = Path(__file__).with_name(request.param)
    if database_url.startswith("sqlite"):
        shutil.copyfile(folder / "readers.sqlite", database_url.removeprefix("sqlite:///"))
    else:
        connect(database_url).execute((folder / "postgres.sql").read_text(encoding="utf-8"))
    return database_url


first_release_only = pytest.mark.parametrize("old", ["first_release"], indirect=True)


@first_release_only
def test_no_retracted_word_is_kept(old, stored_bytes):
    assert b"canary" in stored_bytes(old)
    with Engine(STORY, old):
        assert b"canary" not in stored_bytes(old)


def test_every_live_event_is_kept_and_chapters_can_follow(old, fake_chat):
    chat = Chat(fake_chat.reply("The quinces lay on the quay.").url, "any")
    with chat, Engine(STORY, old, chat=chat, holdout=0.99) as engine, Engine(STORY) as fresh:
        for reader in ("ana", "Ольга", "zelda"):
            for event in comments(reader):
                fresh.observe(event)
            assert engine.export(reader)["events"] == fresh.export(reader)["events"]
            assert engine.plan(reader, 13) == fresh.plan(reader, 13)
        assert engine.export("ana")["retracted"] == ["early", *(f"regret{n}" for n in range(1, 13))]
        written = engine.write("ana", 13)
        assert (written.status, written.plan) == ("ready", fresh.plan("ana", 13))
    with Engine(STORY, old) as engine:
        assert engine.chapter("ana", 13) == written


def test_old_events_can_be_resent_retracted_and_forgotten(old, stored_bytes):
    with Engine(STORY, old) as engine:
        before = engine.export("ana")
        engine.observe(comments("ana")[0])
        engine.observe({"event_id": "regret1", "reader": "ana", "chapter": 1, "comment": "More romance, canary."})
        with pytest.raises(ConflictError):
            engine.observe(comments("ana")[0] | {"rating": 1})
        assert engine.export("ana") == before
        engine.retract("ana", "e1")
        assert engine.export("ana")["events"][0]["feedback"]["event_id"] == "e2"
        engine.forget("zelda")
        assert not any(word in stored_bytes(old) for word in (b"zelda", b"canary"))


@first_release_only
def test_the_readers_go_to_the_first_story_and_not_to_a_probe(old):
    open_store(old, create=False).close()
    with Engine(Story(id="salt"), old) as first, Engine(Story(id="tide"), old) as second:
        assert (len(first.export("ana")["events"]), second.export("ana")["events"]) == (12, [])
