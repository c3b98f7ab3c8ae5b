"""Stores that the first release wrote. Ana, Ольга and Zelda left 12 comments each; Ana retracted 13 more."""

import shutil
from pathlib import Path

import pytest

from readerloop import Engine, Story
from readerloop.core.errors import ConflictError
from readerloop.engine.stores import open_store

FOLDER = Path(__file__).with_name("first_release")
STORY = Story(title="The Salt Ledger")


def comments(reader):
    comment = f"Far too slow, says {reader}."
    return [{"event_id": f"e{n}", "reader": reader, "chapter": n, "comment": comment} for n in range(1, 13)]


@pytest.fixture
def old(database_url, connect):
    if database_url.startswith("sqlite"):
        shutil.copyfile(FOLDER / "readers.sqlite", database_url.removeprefix("sqlite:///"))
    else:
        connect(database_url).execute((FOLDER / "postgres.sql").read_text(encoding="utf-8"))
    return database_url


def test_every_live_event_is_kept_and_no_retracted_word(old, stored_bytes):
    assert b"canary" in stored_bytes(old)
    with Engine(STORY, old) as engine, Engine(STORY) as fresh:
        assert b"canary" not in stored_bytes(old)
        for reader in ("ana", "Ольга", "zelda"):
            for event in comments(reader):
                fresh.observe(event)
            assert engine.export(reader)["events"] == fresh.export(reader)["events"]
            assert engine.plan(reader, 13) == fresh.plan(reader, 13)
        assert engine.export("ana")["retracted"] == ["early", *(f"regret{n}" for n in range(1, 13))]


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


def test_the_readers_go_to_the_first_story_and_not_to_a_probe(old):
    open_store(old, create=False).close()
    with Engine(Story(id="salt"), old) as first, Engine(Story(id="tide"), old) as second:
        assert (len(first.export("ana")["events"]), second.export("ana")["events"]) == (12, [])
