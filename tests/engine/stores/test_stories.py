"""Several stories in one store, through the engine."""

import unicodedata

import pytest

from readerloop import Engine, InputError, Story
from readerloop.engine.stores import open_store

SALT, TIDE = {"id": "salt", "title": "The Salt Ledger"}, {"id": "tide", "title": "Low Tide"}


def say(url, comment="Far too slow.", **story):
    with Engine(Story(**story), url) as engine:
        engine.observe({"event_id": "e1", "reader": "ana", "chapter": 1, "comment": comment})


def heard(url, **story):
    with Engine(Story(**story), url) as engine:
        return [event["feedback"]["comment"] for event in engine.export("ana")["events"]]


def test_a_wish_and_its_id_stay_in_their_story(database_url):
    say(database_url, **SALT)
    with Engine(Story(**TIDE), database_url) as tide:
        assert tide.plan("ana", 2) == tide.plan("a newcomer", 2)
        say(database_url, "More humor.", **TIDE)
        tide.retract("ana", "e1")
    assert (heard(database_url, **SALT), heard(database_url, **TIDE)) == (["Far too slow."], [])


@pytest.mark.parametrize("everywhere", [False, True])
def test_forgetting_reaches_other_stories_only_when_asked(database_url, stored_bytes, everywhere):
    say(database_url, "Far too slow, canary.", **SALT)
    say(database_url, "More humor.", **TIDE)
    with Engine(Story(**SALT), database_url) as salt, Engine(Story(**TIDE), database_url) as tide:
        assert salt.state("ana", 2) != salt.state("a newcomer", 2)
        tide.forget("ana", everywhere=everywhere)
        assert tide.export("ana")["events"] == []
        assert (salt.state("ana", 2) == salt.state("a newcomer", 2)) == everywhere
    assert (b"canary" not in stored_bytes(database_url)) == everywhere


@pytest.mark.parametrize(
    ("first", "later", "same"),
    [
        (SALT, SALT | {"title": "Renamed"}, True),
        (SALT, SALT | {"id": "salt-2"}, False),
        (SALT, {"title": "Low Tide"}, False),
        ({"title": "The Salt Ledger"}, TIDE, False),
        ({"title": "Café"}, {"title": unicodedata.normalize("NFD", "Café")}, True),
        ({}, {}, True),
        ({}, {"id": "untitled", "title": "Named at last"}, True),
    ],
)
def test_which_edits_keep_the_readers(sqlite_url, first, later, same):
    say(sqlite_url, **first)
    assert heard(sqlite_url, **later) == ["Far too slow."] * same


def test_a_new_title_with_no_id_is_refused_and_both_mends_work(database_url):
    say(database_url, title="The Salt Ledger")
    with pytest.raises(InputError, match=r'add `id: "The Salt Ledger"`.*an `id` of its own'):
        heard(database_url, title="Low Tide")
    assert heard(database_url, **TIDE) == []
    assert heard(database_url, id="The Salt Ledger", title="Low Tide") == ["Far too slow."]


@pytest.mark.parametrize(
    ("first", "later"),
    [(SALT, {"title": "The Salt Ledger"}), ({"title": "The Salt Ledger"}, SALT), ({}, {"id": "salt"})],
)
def test_other_doubts_are_refused(sqlite_url, first, later):
    say(sqlite_url, **first)
    with pytest.raises(InputError, match="`id: "):
        heard(sqlite_url, **later)


def test_a_story_that_only_read_stands_in_nobodys_way(database_url):
    open_store(database_url).close()
    assert heard(database_url, title="A Draft") == []
    say(database_url, title="The Salt Ledger")
    assert heard(database_url, title="A Draft") == []
