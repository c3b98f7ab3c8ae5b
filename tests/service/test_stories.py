"""Several stories on one server."""

import asyncio
import json

import pytest

from readerloop import InputError, Story
from readerloop.engine.arguments import Erasure
from readerloop.service import ServiceSettings
from readerloop.service.calls import open_calls
from readerloop.service.protocol import MEMBERS
from readerloop.service.reading.settings import public_origin
from readerloop.service.stories import served_stories, slug_of
from readerloop.starter import example_story

SALT, TIDE = Story(id="salt", title="The Salt Ledger"), Story(title="Tides")


def prior_for(name, folder):
    path = folder / f"{name}.json"
    learned = {"axes": dict.fromkeys(SALT.axes), "correlations": [], "variety": None}
    path.write_text(json.dumps({"format_version": 1, "holds": "prior", "story": name, "readers": 50} | learned))
    return str(path)


@pytest.mark.parametrize("twin", [{"id": "salt"}, {"id": "Salt!"}, {"title": "salt"}, {"title": "The Salt Ledger"}])
def test_two_files_of_one_story_are_refused(twin):
    with pytest.raises(InputError, match="would be one story"):
        served_stories([SALT, TIDE, Story(**twin)])


def test_stories_with_ids_may_share_a_title_and_titles_in_other_scripts_stay_apart():
    stories = [SALT, Story(id="pepper", title=SALT.title), Story(title="Соль 2"), Story(title="Море 2")]
    assert len(served_stories(stories)) == 4
    assert all(slug_of(story).isascii() for story in stories)


def test_a_prior_goes_to_its_own_story(tmp_path):
    tides = prior_for("Tides", tmp_path)
    assert [each.prior and each.prior.story for each in served_stories([SALT, TIDE], [tides])] == [None, "Tides"]
    with pytest.raises(InputError, match="same story"):
        served_stories([SALT, TIDE], [tides, tides])
    for name in (None, "another"):
        with pytest.raises(InputError, match="does not name"):
            served_stories([SALT, TIDE], [prior_for(name, tmp_path)])


def test_forgetting_everywhere_empties_every_engines_cache(sqlite_url):
    settings = ServiceSettings(stories=served_stories([SALT, TIDE]), store=sqlite_url, token=None, chat=None)
    forget = next(member for member in MEMBERS if member.name == "forget")
    with open_calls(settings) as all_calls:
        for calls in all_calls:
            calls.engine.observe({"event_id": "e", "reader": "ana", "chapter": 1, "comment": "No spiders, please."})
        assert all(calls.engine._ledger._cache for calls in all_calls)
        asyncio.run(all_calls[0].answer(forget, Erasure(reader="ana", everywhere=True)))
        assert not any(calls.engine._ledger._cache or calls.engine.export("ana")["events"] for calls in all_calls)


@pytest.mark.parametrize("url", ["", "read.example", "ftp://a", "https://a/b", "https://u@a", "http://a:x", "http://["])
def test_a_public_url_is_an_origin(url):
    with pytest.raises(InputError, match="--public-url"):
        public_origin(url)


@pytest.mark.slow
def test_each_story_has_its_own_routes(serve, story_file, tmp_path):
    other_file = tmp_path / "other.yaml"
    other_file.write_text(json.dumps(example_story().to_dict() | {"id": "other", "title": "Another"}))
    server = serve("--story", story_file, "--story", other_file, token="a-token")
    salt, other = (f"/stories/{each['slug']}" for each in server.client.get("/v1/stories").json()["stories"])
    assert (salt, f"{server.url}{other}/v1" in server.log) == ("/stories/the-salt-ledger", True)
    event = {"event_id": "e", "reader": "ana", "chapter": 1, "rating": 2}
    bare, unknown = (
        server.post("observe", **event),
        server.client.post("/stories/the-salt-leger/v1/observe", json=event),
    )
    assert (bare.status_code, "several stories" in bare.text) == (404, True)
    assert (unknown.status_code, "Did you mean" in unknown.text) == (404, True)
    server.client.post(f"{salt}/v1/observe", json=event).raise_for_status()
    exports = [server.client.post(f"{each}/v1/export", json={"reader": "ana"}).json() for each in (salt, other)]
    assert [len(each["events"]) for each in exports] == [1, 0]
    assert "/v1/plan" not in server.client.get("/openapi.json").json()["paths"]
    del server.client.headers["Authorization"]
    assert {server.client.get(path).status_code for path in ("/v1/stories", f"{salt}/v1/plan", "/", "/author")} == {401}
