import re
import time

import httpx
import pytest
from bs4 import BeautifulSoup
from starlette.testclient import TestClient

from readerloop import Story, score_log
from readerloop.engine.stores.invitations import Cap, Invitations
from readerloop.service.app import build_app
from readerloop.service.author import overview, passes
from readerloop.service.reading.settings import ReadingSettings
from readerloop.service.settings import ServiceSettings
from readerloop.service.stories import served_stories

TOKEN = "a-long-secret"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
TIDES = Story(id="tides", title="Tides", characters=[{"name": "Mara"}, {"name": "Tobias", "status": "dead"}])
MARKUP = '"><script>alert(1)</script>'


def client_of(store, *stories, token=TOKEN, chat=None, holdout=0.5, reading=None):
    served = served_stories(list(stories or [TIDES]), ())
    settings = ServiceSettings(stories=served, store=store, token=token, chat=chat, holdout=holdout, reading=reading)
    return TestClient(build_app(settings), base_url="http://127.0.0.1")


def engine_of(client):
    return client.app.state.all_calls[0].engine


def parsed(reply):
    assert reply.status_code == 200, reply.text
    return BeautifulSoup(reply.text, "html.parser")


def sign_in(client):
    return client.get(client.post("/v1/author-link", headers=BEARER).json()["url"])


def test_the_token_or_a_fresh_link_opens_the_page_and_the_cookie_opens_nothing_else(sqlite_url, monkeypatch):
    with client_of(sqlite_url) as client:
        assert client.get("/author").status_code == client.post("/v1/author-link").status_code == 401
        assert client.get("/author", headers={"Authorization": "Bearer wrong"}).status_code == 401
        assert "Nobody has joined" in client.get("/author", headers=BEARER).text
        link = client.post("/v1/author-link", headers=BEARER).json()["url"]
        for wrong in (link[:-1], link.replace("pass=1", "pass=9"), "/author/enter?pass=é.é", "/author/enter"):
            assert client.get(wrong).status_code == 403
        page = client.get(link)
        cookie = page.history[0].headers["set-cookie"]
        assert (page.status_code, page.url.path) == (200, "/author")
        assert {"HttpOnly", "Path=/author"} <= set(cookie.split("; "))
        assert TOKEN not in link + cookie + page.text
        sent = {"Cookie": cookie.partition(";")[0]}
        assert client.post("/v1/export", json={"reader": "ana"}, headers=sent).status_code == 401
        now = time.time()
        monkeypatch.setattr(passes.time, "time", lambda: now + 16 * 60)
        assert (client.get(link).status_code, client.get("/author").status_code) == (403, 200)
        monkeypatch.setattr(passes.time, "time", lambda: now + 13 * 3600)
        assert client.get("/author", headers=sent).status_code == 401


def test_with_no_token_a_browser_on_the_same_machine_needs_the_link(sqlite_url):
    with client_of(sqlite_url, token=None) as client:
        assert client.get("/author").status_code == client.get("/author", headers=BEARER).status_code == 401
        assert client.post("/v1/author-link", headers={"Origin": "http://127.0.0.1"}).status_code == 403
        assert client.get("/v1/author-link").status_code == 405
        assert sign_in(client).status_code == 200


def test_it_shows_the_figures_of_score_and_readers_words_as_text(database_url):
    with client_of(database_url, TIDES, Story(id="ash", title="Ash")) as client:
        engine = engine_of(client)
        for at in range(50):
            said = {"rating": 1 + at % 5, "continued": False, "wants": {"pace": 1}}
            engine.observe({"event_id": "e", "reader": f"r{at}", "chapter": 1 + at % 3, **said})
        report = {"comment": f"{MARKUP} {{{{ 7 * 7 }}}}", "wishes": [{"kind": "report"}]}
        engine.observe({"event_id": "e", "reader": MARKUP, "chapter": 1, "continued": False, **report})
        reply, other = (client.get(path, headers=BEARER) for path in ("/author", "/author/stories/ash"))
        result = score_log(database_url)
        assert client.get("/author/stories/oak", headers=BEARER).status_code == 404
    page, uplift = parsed(reply), result.figure("uplift", "adapted")
    assert f"Uplift {uplift.value:+.3f} ({uplift.low:+.3f} to {uplift.high:+.3f})" in page.text
    assert len(page.select("svg polyline")) == len(page.select("svg polygon")) == 2
    last = [cell.text for cell in page.select("[aria-label='Retention by chapter'] tr")[-1].select("td")]
    assert [each.split()[0] for each in last] == [
        f"{result.figure('retention', arm).value:.0%}" for arm in ("adapted", "holdout")
    ]
    assert [cell.text for cell in page.select("[aria-label=Wishes] tr")[1]] == ["More pace", "axis", "applied", "50"]
    assert report["comment"] in page.text
    assert not page.select("script")
    assert "default-src 'none'" in reply.headers["content-security-policy"]
    assert "Nobody has joined" in other.text


@pytest.mark.slow
def test_a_held_chapter_is_written_again_once_and_only_by_the_pages_own_form(sqlite_url, fake_chat):
    fake_chat.reply("Tobias opened the door.").reply("Tobias opened the door.").reply("Mara counted the quinces.")
    with client_of(sqlite_url, chat={"base_url": fake_chat.url, "model": "any"}, holdout=None) as client:
        held = engine_of(client).write(MARKUP, 1)
        page = parsed(sign_in(client))
        assert held.findings[0].message in page.text
        assert "nobody was held out" in page.text

        def form(page):
            return {each["name"]: each["value"] for each in page.select("form input")}

        action = page.form["action"]
        assert client.post(action, data=form(page) | {"csrf": "0"}).status_code == 403
        assert client.post(action, data=form(page), headers={"Origin": "null"}).status_code == 403
        assert client.post(action, data=form(page) | {"chapter": "x"}).status_code == 422
        assert client.post(action, data=form(page) | {"reader": "nobody"}).status_code == 200
        again = [parsed(client.post(action, data=form(page))) for _ in range(2)][-1]
        assert (len(fake_chat.requests), form(again)["attempts"]) == (2, "2")
        assert "None is held" in client.post(action, data=form(again)).text
        client.cookies.clear()
        assert client.post(action, data=form(again)).status_code == 401


def test_it_lists_invitations_and_counts_a_reader_who_has_only_joined(sqlite_url):
    with client_of(sqlite_url, reading=ReadingSettings(daily_cap=7)) as client:
        invitations = Invitations(engine_of(client).store)
        made = invitations.make(3, MARKUP)
        invitations.admit(made.secret, "ana", {})
        invitations.spend("ana", Cap("chapters", 5, 7))
        page = parsed(client.get("/author", headers=BEARER))
    for words in (f"{MARKUP}: 1 of 3 seats", made.link("http://127.0.0.1"), "used 1 of 7 chapters", "no reader yet"):
        assert words in page.text
    assert page.select("[aria-label=Arms] td")[0].text == "1"


def test_figures_that_were_slow_to_make_are_reused(sqlite_url, monkeypatch):
    monkeypatch.setattr(overview, "_QUICK", 0)
    monkeypatch.setattr(overview, "_REUSE", 1e9)
    with client_of(sqlite_url) as client:
        client.get("/author", headers=BEARER)
        engine_of(client).observe({"event_id": "e", "reader": "ana", "chapter": 1})
        assert "Nobody has joined" in client.get("/author", headers=BEARER).text


@pytest.mark.slow
def test_the_printed_link_works_in_every_worker(serve, story_file):
    server = serve("--story", story_file, "--holdout", 0.5, "--workers", 2, token=TOKEN)
    link = re.search(r"http\S+/author/enter\S+", server.log)[0]
    with httpx.Client(trust_env=False, follow_redirects=True, headers={"Connection": "close"}, timeout=60) as browser:
        assert {browser.get(link).status_code for _ in range(6)} == {200}


def test_on_day_one_it_says_too_early_and_keeps_names_as_they_are_written(sqlite_url):
    with client_of(sqlite_url) as client:
        for at in range(30):
            wishes = [{"kind": "focus", "subject": "QUINCES" if at % 2 else "Quinces", "direction": 1}]
            engine_of(client).observe({"event_id": "e", "reader": f"r{at}", "chapter": 1, "wishes": wishes})
        page = parsed(client.get("/author", headers=BEARER))
    assert "too early" in page.text
    assert not page.select(".headline")
    assert "100%" not in page.text
    wish, *_, readers = (cell.text for cell in page.select("[aria-label=Wishes] tr")[1])
    assert (wish in ("More Quinces", "More QUINCES"), readers) == (True, "30")
