"""The reading page as a browser without script has it."""

import html
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import pytest
from starlette.testclient import TestClient

from readerloop import Story
from readerloop.core.chat import ChatError, Failure
from readerloop.engine.stores.invitations import Invitations
from readerloop.engine.stores.snapshot import snapshot
from readerloop.logs.stored import tables_of, trial_log
from readerloop.service import ServiceSettings
from readerloop.service.app import build_app
from readerloop.service.reading import ready_lines
from readerloop.service.reading.settings import ReadingSettings
from readerloop.service.stories import served_stories

STORY = Story(title="Tides", characters=[{"name": "Mara"}, {"name": "Ines"}, {"name": "Tobias", "status": "dead"}])
SOUND, BROKEN = "Mara counted the quinces on the quay.", "Tobias opened the zinc door."
HOME = "/read/tides"


class Site:
    def __init__(self, settings, client):
        self.settings, self.client = settings, client
        self.engine = client.app.state.all_calls[0].engine
        self.invitations = Invitations(self.engine.store)

    def link(self, seats=5):
        return self.invitations.make(seats).link("")

    def reader(self, link=None):
        person = Person(self)
        person.get(link or self.link())
        assert person.post(person.page.url.path).url.path == f"{HOME}/start"
        return person


class Person:
    """One browser: its own cookies, and the form values of the last page that it saw."""

    def __init__(self, site):
        self.client = TestClient(site.client.app, base_url=site.client.base_url)
        self.client.portal = site.client.portal
        self.hidden = {}

    def get(self, path, **options):
        return self._saw(self.client.get(path if path.startswith(("/", "http")) else f"{HOME}/{path}", **options))

    def post(self, path, headers=None, **form):
        path = path if path.startswith(("/", "http")) else f"{HOME}/{path}"
        return self._saw(self.client.post(path, data=self.hidden | form, headers=headers))

    def read(self, number, **form):
        self.post("write", chapter=number, **form)
        return self.wait(number)

    def wait(self, number):
        deadline = time.monotonic() + 30
        while self.client.get(f"{HOME}/{number}/progress").json()["writing"] and time.monotonic() < deadline:
            time.sleep(0.005)
        return self.get(str(number)).text

    def events(self):
        return [each["feedback"] for each in self.get("export").json()["events"]]

    def wishes(self):
        return dict(re.findall(r'(?s)id="wish-\d+">(.*?)<.*?name="wish" value="(\w+)"', self.get("you").text))

    def _saw(self, reply):
        self.page = reply
        self.hidden |= dict(re.findall(r'name="(csrf|once)" value="(\w+)"', reply.text))
        return reply


@pytest.fixture
def drafts(fake_chat):
    """The prompts for chapters. The model writes `drafts.text`, finds no limit broken, and reads no comment."""

    class Drafts(list):
        text = SOUND

    def step(handler):
        prompt = handler.body["messages"][-1]["content"]
        if is_draft := "Write chapter" in prompt:
            made.append(prompt)
        text = (made.text() if callable(made.text) else made.text) if is_draft else '{"found": []}'
        handler.send(200 if text else 400, {"choices": [{"finish_reason": "stop", "message": {"content": text}}]})

    made = Drafts()
    fake_chat.then(step)
    return made


@pytest.fixture
def sites(sqlite_url, fake_chat, drafts):
    """Each call gives another worker on the same store."""
    with ExitStack() as stack:

        def site(story=STORY, store=sqlite_url, token=None, holdout=None, **reading):
            settings = ServiceSettings(
                stories=served_stories([story], ()),
                store=store,
                token=token,
                chat={"base_url": fake_chat.url, "model": "any", "retries": 0},
                holdout=holdout,
                reading=ReadingSettings(**reading),
            )
            url = reading.get("public_url", "http://127.0.0.1")
            return Site(settings, stack.enter_context(TestClient(build_app(settings), base_url=url)))

        yield site


def test_only_a_post_takes_a_seat_and_a_reader_comes_back_to_their_place(sites):
    site = sites()
    link, ana, ben = site.link(seats=1), Person(site), Person(site)
    assert "some stories adapt less" in ben.get(link).text
    assert ana.get(link).headers["cache-control"] == "no-store"
    assert site.invitations.listed()[0].taken == 0
    before = dict(ana.client.cookies)
    ana.client.post(link, data=ana.hidden, follow_redirects=False)
    ana.client.cookies = before  # a second tap, before the first reply has come
    assert ana.post(link).url.path == f"{HOME}/start"
    assert ben.post(link).status_code == ben.get(link).status_code == 410
    assert SOUND in ana.read(1)
    assert ana.get(link).url.path == ana.get("/").url.path == f"{HOME}/1"
    assert ben.get("1").status_code == ben.get("export").status_code == 403
    revoked = site.link()
    site.invitations.revoke(revoked.rpartition("/")[2])
    assert (ben.get(revoked).status_code, ben.get("/join/" + "0" * 32).status_code) == (410, 404)
    first, second = (ready_lines(site.client.app.state.all_calls, site.settings, "http://x") for _ in range(2))
    assert first == second
    assert "20 of 20 seats" in first[0]


def test_other_sites_other_readers_and_bad_forms_change_nothing(sites, drafts):
    site = sites()
    ana, ben = site.reader(), site.reader()
    for headers in ({"Origin": "http://127.0.0.1:9"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        assert ana.post("write", headers, chapter=1).status_code == 403
    for token in ("", "é", ben.hidden["csrf"]):
        assert ana.post("erase", csrf=token).status_code == 403
    assert ana.post("write", chapter=2).status_code == 409
    assert ana.get("1").url.path == f"{HOME}/start"
    assert ana.post("1/feedback", rating=5).status_code == ana.get("9" * 5000).status_code == 404
    assert not drafts
    ana.read(1)
    for form in ({"rating": 6}, {"rating": 2.5}, {"dwell": "nan"}, {"comment": "a" * 2001}):
        assert ana.post("1/feedback", **form).status_code == 422
    assert ana.events() == []
    assert SOUND not in ben.get("1").text
    assert ana.post("look", theme="dark", back="//elsewhere.example").url.path == f"{HOME}/you"
    assert 'data-theme="dark"' in ana.page.text
    for headers in ({"Host": "rebound.example"}, {"X-Forwarded-For": "192.0.2.1"}, {"Forwarded": "for=192.0.2.1"}):
        assert ana.get("1", headers=headers).status_code == 403
        assert site.client.post("/v1/export", json={"reader": "x"}, headers=headers).status_code == 403


def test_behind_tls_the_cookie_is_secure_and_opens_nothing_else(sites, stored_bytes, sqlite_url):
    site = sites(token="the-token", public_url="https://read.example")
    ana = site.reader()
    cookie = next(each for each in ana.get(HOME).history[0].headers.get_list("set-cookie") if ".reader." in each)
    assert all(part in cookie for part in ("__Host-", "Secure", "HttpOnly", "SameSite=lax"))
    assert ana.client.post("/v1/export", json={"reader": "x"}).status_code == 401
    assert ana.client.get("/author/tides", follow_redirects=False).status_code != 200
    assert re.search("=(\\w+);", cookie)[1].encode() not in stored_bytes(sqlite_url)


def test_answers_and_limits_are_kept_and_what_is_not_understood_is_said(sites, drafts):
    ana = sites().reader()
    axis = re.search(r'name="(wants\.\w+)"', ana.page.text)[1]
    form = {axis: 1, "limits": "No spiders, harm to dogs\nI was at sea when my aunt was small", **ana.hidden}
    for _ in range(2):
        page = ana.post("start", **form).text
    assert all(part in page for part in ("no spiders", "no harm to dogs", "was not understood"))
    assert [each["chapter"] for each in ana.events()] == [0, 0, 0]
    assert "no eels" in ana.post("start", begin=1, limits="eels").text
    assert ana.post("start", begin=1).url.path == f"{HOME}/1"
    ana.wait(1)
    assert "harm to dogs" in drafts[0]


def test_what_is_not_in_force_or_would_hold_every_chapter_is_said_before_chapter_1(sites):
    site = sites()
    assert site.reader().post("start", begin=1, limits="idk").url.path == f"{HOME}/1"
    ana = site.reader()
    assert "someone in this story" not in ana.post("start", begin=1, limits="eels").text
    assert "without it" not in ana.page.text
    page = ana.post("start", begin=1, limits="mara\nI was at sea once").text
    assert all(part in page for part in ("“mara” is someone in this story", "Not in force", "chapter 1 without it"))


def test_undoing_a_limit_asks_first_and_keeps_what_is_typed(sites):
    ana = sites().reader()
    ana.post("start", limits="spiders")
    key = ana.wishes()["No spiders"]
    assert "Remove this limit?" in ana.post("undo", wish=key, limits="eels").text
    assert set(ana.wishes()) == {"No spiders", "No eels"}
    assert "Undone." in ana.post("undo", wish=key, sure=1).text
    assert set(ana.wishes()) == {"No eels"}


def test_a_chapter_has_one_rating_and_one_dwell(sites):
    ana = sites().reader()
    ana.read(1)
    form = {"rating": 2, "comment": "Far too slow.", "dwell": 10, **ana.hidden}
    for _ in range(2):
        assert "a faster pace" in ana.post("1/feedback", **form).text
    ana.post("1/dwell", dwell=30)
    ana.post("1/dwell", dwell=20)
    ana.post("1/feedback", rating=4, next=1)
    ana.post("1/dwell", dwell=90)
    comment, reaction = ana.events()
    assert comment["comment"] == "Far too slow."
    assert [reaction[name] for name in ("rating", "dwell_seconds", "words", "continued")] == [4, 30, 7, True]
    assert SOUND in ana.wait(2)
    assert "It aims for a faster pace" in ana.get("you").text


def test_changing_the_stars_costs_no_chapter(sites, drafts):
    ana, go = sites().reader(), threading.Event()
    ana.read(1)
    ana.post("1/feedback", rating=5, dwell=3)
    ana.read(2)
    drafts.text = lambda: go.wait(20) and SOUND
    ana.post("2/feedback", rating=1, dwell=1, next=1)
    ana.post("2/feedback", rating=5)
    ana.post("1/feedback", rating=1)
    go.set()
    assert "<h1>Chapter 3</h1>" in ana.wait(3)
    assert (len(drafts), [each["rating"] for each in ana.events()]) == (3, [5, 1])


@pytest.mark.parametrize("step", ["observe", "retract"])
def test_a_request_under_way_does_not_bring_an_erased_reader_back(sites, sqlite_url, monkeypatch, step):
    site = sites(holdout=0.5)
    ana, late = site.reader(), getattr(site.engine, step)
    ana.read(1)
    ana.post("limits", limits="spiders")
    reader, wish = ana.get("export").json()["reader"], ana.wishes()["No spiders"]
    monkeypatch.setattr(site.engine, step, lambda *given, **named: (site.engine.forget(reader), late(*given, **named)))
    reply = ana.post("write", chapter=2) if step == "observe" else ana.post("undo", wish=wish, sure=1)
    with snapshot(sqlite_url, STORY) as taken:
        tables = tables_of(taken)
    assert (len(tables.readers), sum(tables.forgotten.values()), reply.status_code) == (0, 1, 410)


def test_undoing_one_wish_keeps_the_rest_of_its_comment(sites):
    site = sites()
    ana, ben = site.reader(), site.reader()
    ana.read(1)
    report = "This chapter repeats the last."
    ana.post("1/feedback", rating=3, comment=f"No spiders. More of Ines. Longer chapters please. {report}")
    ana.post("1/feedback", comment="Less of Ines. No spiders.")
    wishes = ana.wishes()
    assert set(wishes) == {"No spiders", "Less of Ines", "Longer chapters"}
    ben.post("undo", wish=wishes["Longer chapters"])
    for _ in range(2):
        ana.post("undo", wish=wishes["No spiders"], sure=1)
    assert set(ana.wishes()) == {"Less of Ines", "Longer chapters"}
    assert [each["rating"] for each in ana.events() if "rating" in each] == [3]
    assert "spiders" not in ana.get("export").text
    assert [each.text for each in site.engine.reports()] == [report]


def test_a_suggestion_is_confirmed_in_one_tap(sites):
    ana = sites().reader()
    ana.read(1)
    ana.post("limits", limits="giant spiders")
    key = re.search(r'name="wish" value="(\w+)"', ana.post("1/feedback", comment="Spiders are fine now.").text)[1]
    assert ana.post("confirm", wish="made up").status_code == 404
    assert list(ana.wishes()) == ["No giant spiders"]
    for _ in range(2):
        assert "Yes, please" not in ana.post("confirm", wish=key, back=1).text
    assert (ana.wishes(), len(ana.events())) == ({}, 3)


def test_a_held_chapter_is_never_shown_and_is_written_again_only_when_asked(sites, drafts):
    ana, drafts.text = sites().reader(), BROKEN
    pages = [ana.read(1), ana.read(1)]
    assert "Write it again" in pages[0]
    assert len(drafts) == 1
    pages += [ana.read(1, again=attempts) for attempts in (1, 1, 2, 3, 4)]
    assert len(drafts) == 4
    assert "Write it again" not in pages[-1]
    pages += [ana.get(page).text for page in ("export", "you", "contents")]
    assert not any(word in page for page in pages for word in ("zinc", "Tobias"))
    assert ana.post("write", chapter=2).status_code == 409


def test_a_held_chapter_says_what_happened_and_promises_no_more_than_the_cap(sites, drafts):
    ana, drafts.text = sites(reader_cap=3).reader(), BROKEN
    page = ana.read(1)
    assert ("2 more times" in page, "never want" in page, "did not work" in page) == (True, False, False)
    for drafts.text, has_failed in ((None, True), (BROKEN, False)):
        url = str(ana.post("write", chapter=1, again=1).url)
        ana.wait(1)
        assert ("did not work" in ana.get(url).text) == has_failed


def test_a_failed_check_is_not_blamed_on_the_chapter(sites, monkeypatch):
    def failed(*_):
        raise ChatError(Failure.TRANSPORT, "no reply", "Try again")

    monkeypatch.setattr("readerloop.checks.limits.gate.verdicts_by_meaning", failed)
    ana = sites().reader()
    ana.post("limits", limits="eels")
    assert "Could not be checked" in ana.read(1)


def test_a_chapter_that_waits_for_the_author_is_freed_by_undoing_its_limit(sites):
    ana = sites().reader()
    ana.post("limits", limits="Mara")
    assert "Look at your limits" in [ana.read(1, again=attempts or "") for attempts in range(4)][-1]
    ana.post("undo", wish=ana.wishes()["No Mara"], sure=1)
    assert SOUND in ana.read(1)
    assert ana.get("export.txt").text == f"Tides\n\n\nChapter 1\n\n{SOUND}\n"


def test_a_mistyped_address_gives_a_browser_a_page(sites):
    client, accept = sites(token="t" * 32).client, {"accept": "text/html"}
    for path in ("/raed/tides", "/join", "/join/a/b"):
        reply = client.get(path, headers=accept)
        assert (reply.status_code, "no such page" in reply.text) == (404, True)
    assert client.get("/raed").status_code == client.get("/v1/state", headers=accept).status_code == 401


def test_progress_and_failure_show_on_another_worker(sites, drafts):
    ana, go = sites().reader(), threading.Event()
    elsewhere = Person(sites())
    elsewhere.client.cookies = ana.client.cookies
    drafts.text = lambda: go.wait(20) and None
    assert "Being written" in ana.post("write", chapter=1).text
    assert '<meta http-equiv="refresh"' in elsewhere.get(HOME).text
    elsewhere.post("write", chapter=1)
    go.set()
    assert "Try again" in elsewhere.wait(1)
    drafts.text = SOUND
    assert SOUND in elsewhere.read(1)
    assert len(drafts) == 2


def test_caps_hold_across_workers_and_erasure(sites, drafts, database_url):
    one, other = (sites(store=database_url, reader_cap=1, daily_cap=3) for _ in range(2))
    link = one.link()
    ana = one.reader(link)
    assert SOUND in ana.read(1)
    assert "writing for you is used up" in ana.read(2)
    assert "Try again" not in ana.page.text
    ana.post("erase")
    ana.get(link)
    ana.post(link)
    assert "writing for you is used up" in ana.read(1)
    with ThreadPoolExecutor(4) as pool:
        pages = list(pool.map(lambda each: each.read(1), [site.reader() for site in (one, other) * 2]))
    assert sum(SOUND in page for page in pages) == sum("All of today’s" in page for page in pages) == 2
    assert len(drafts) == 3


def test_past_their_cap_comments_are_read_by_the_rules(sites, fake_chat):
    ana = sites(reader_cap=1).reader()
    ana.read(1)
    for comment in ("Lovely.", "Fine."):
        ana.post("1/feedback", comment=comment)
    asked = len(fake_chat.requests)
    assert "no spiders" in ana.post("1/feedback", comment="No spiders.").text
    assert len(fake_chat.requests) == asked > 1


def test_events_are_capped_but_undo_and_going_on_are_not(sites, monkeypatch):
    monkeypatch.setattr("readerloop.service.reading.caps._EVENTS", 1)
    ana = sites(reader_cap=2).reader()
    ana.read(1)
    ana.post("limits", limits="spiders")
    statuses = [ana.post("1/feedback", rating=1 + turn % 2).status_code for turn in range(10)]
    assert statuses == [200] * 9 + [429]
    ana.post("undo", wish=ana.wishes()["No spiders"], sure=1)
    assert ana.wishes() == {}
    assert SOUND in ana.read(2)


def test_a_private_link_moves_a_reader_and_dies_with_them(sites, stored_bytes, sqlite_url):
    site = sites()
    ana, ben = site.reader(), site.reader()
    ana.read(1)
    ana.post("1/feedback", comment="No marmosets.")
    link = html.unescape(re.search(r'readonly value="(.*?)"', ana.get("you").text)[1])
    assert "another reader" in ben.get(link).text
    assert ben.post(link).status_code == 409
    assert ben.post(link, replace=1).url.path == f"{HOME}/1"
    assert "Everything is erased" in ana.post("erase").text
    assert (ben.get("1").status_code, ben.get(link).status_code) == (403, 404)
    assert not any(word in stored_bytes(sqlite_url) for word in (b"marmosets", b"quinces"))


def test_a_held_out_reader_is_told_the_truth_but_not_their_arm_or_the_outline(sites):
    scenes = [{"title": "Ebb", "objective": "Mara finds the key"}, {"title": "Flood", "objective": "Mara loses it"}]
    ana = sites(STORY.replace(outline={"arcs": [{"scenes": scenes}]}), holdout=0.999999).reader()
    ana.read(1)
    ana.post("1/feedback", comment="Far too slow. No spiders.")
    assert "Flood" not in ana.get("contents").text
    assert "The end" in ana.read(2)
    assert ana.post("write", chapter=3).status_code == 409
    why = re.search(r'(?s)class="why">(.*?)</ul>', ana.get("you").text)[1]
    assert "no spiders" in why
    assert "pace" not in why
    assert not re.search("holdout|the key", ana.page.text + ana.get("export").text)


def test_score_reads_what_the_page_records(sites, sqlite_url):
    site = sites(holdout=0.5)
    ana, ben, _ = (site.reader() for _ in range(3))
    for person in (ana, ben):
        person.read(1)
    for stars in (2, 4):
        ana.post("1/feedback", rating=stars, dwell=30)
    ana.read(2)
    with snapshot(sqlite_url) as taken:
        tables = tables_of(taken)
    today, later = (trial_log(replace(tables, now=tables.now + days * 86_400)).rows for days in (0, 3))
    assert (today["reader"].n_unique(), today["continued"].count()) == (3, 0)
    assert set(later["chapter", "rating", "continued"].rows()) == {
        (0, None, False),
        (1, None, False),
        (1, 4, True),
        (2, None, None),
    }


def test_a_session_holds_for_one_story_alone(sites):
    tides, salt = sites(), sites(STORY.replace(id="salt", title="Salt"))
    ana, elsewhere = tides.reader(), Person(salt)
    elsewhere.client.cookies = {"readerloop.reader.salt": ana.client.cookies["readerloop.reader.tides"]}
    assert elsewhere.get("/read/salt/you").status_code == 403
    assert elsewhere.get(tides.link()).status_code == 404


def test_a_reader_who_is_erased_while_a_chapter_is_written_stays_erased(sites, drafts):
    site, go = sites(), threading.Event()
    ana, drafts.text = site.reader(), lambda: go.wait(20) and SOUND
    reader = ana.get("export").json()["reader"]
    ana.post("write", chapter=1)
    ana.post("erase")
    go.set()
    while site.client.app.state.all_calls[0].is_writing(reader, 1):
        time.sleep(0.005)
    assert list(site.engine.store.streams()) == []


def test_a_title_that_breaks_a_limit_is_not_shown(sites):
    site = sites(STORY.replace(outline={"arcs": [{"scenes": [{"title": "The Poisoning", "objective": "Mara waits"}]}]}))
    ana, ben = site.reader(), site.reader()
    ana.post("start", limits="poison")
    for person in (ana, ben):
        pages = [person.read(1), person.get("contents").text, person.get("export.txt").text]
        assert ["Poisoning" in page for page in pages] == [person is ben] * 3
