import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from readerloop import Chat, ConflictError, Engine, InputError, ServerError, Story
from readerloop.engine.writing import leases

STORY = Story(
    title="Tides",
    contexts=["harbour", "court"],
    characters=[{"name": "Mara"}, {"name": "Tobias", "status": "dead"}],
)
SOUND, BROKEN = "Mara counted the quinces on the quay.", "Tobias opened the door."


@pytest.fixture
def engines(store_url, fake_chat):
    """Each call gives another worker's engine, or in memory the same one."""
    with ExitStack() as stack:
        chat, made = stack.enter_context(Chat(fake_chat.url, "any", retries=0)), []

        def engine(**options):
            if store_url or not made:
                made.append(stack.enter_context(Engine(STORY, store_url, chat=chat, **options)))
            return made[-1]

        yield engine


def say(engine, event_id, chapter, reader="ana", **fields):
    return engine.observe({"event_id": event_id, "reader": reader, "chapter": chapter, **fields})


def prompt(fake_chat):
    return fake_chat.requests[-1].body["messages"][0]["content"]


def stalled(fake_chat):
    """The model answers once the second event is set."""
    asked, go = threading.Event(), threading.Event()
    fake_chat.reply(lambda _: (asked.set(), go.wait(20), SOUND)[-1])
    return asked, go


def test_a_chapter_is_written_once_and_kept_with_its_plan(engines, fake_chat):
    engine = engines()
    fake_chat.reply(SOUND)
    assert engine.chapter("ana", 1) is None
    chapter = engine.write("ana", 1, "court")
    assert (chapter.text, chapter.status, chapter.attempts) == (SOUND, "ready", 1)
    assert chapter.plan == engine.plan("ana", 1, "court")
    assert engines().write("ana", 1, again=True) == engines().chapter("ana", 1) == chapter
    assert len(fake_chat.requests) == 1
    assert engine.chapter("ben", 1) is None


def test_requests_at_once_make_one_call_however_long_it_takes(engines, fake_chat, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 1.0)
    asked, go = stalled(fake_chat)
    with ThreadPoolExecutor(4) as pool:
        chapters = [pool.submit(each.write, "ana", 1) for each in [engines(), engines()] * 2]
        assert asked.wait(20)
        time.sleep(1.3)
        go.set()
    assert [each.result().text for each in chapters] == [SOUND] * 4
    assert len(fake_chat.requests) == 1


def test_a_dead_writers_chapter_is_taken_over(engines, fake_chat):
    engine = engines()
    lease = engine.store.chapters.claim("ana", 1, 0, 0.1)
    fake_chat.reply(SOUND)
    assert engine.chapter("ana", 1) is None
    assert engine.write("ana", 1).attempts == 1
    assert not engine.store.chapters.finish(lease, "ready", "late")
    assert engine.chapter("ana", 1).text == SOUND


def test_a_held_chapter_is_no_part_of_the_story_until_it_is_written_again(engines, fake_chat):
    engine = engines()
    fake_chat.reply(BROKEN).reply(SOUND)
    held = engine.write("ana", 1)
    assert (held.status, engine.write("ana", 1), len(fake_chat.requests)) == ("held", held, 1)
    engine.write("ana", 2)
    assert BROKEN not in prompt(fake_chat)
    again = engine.write("ana", 1, again=True)
    assert (again.status, again.attempts, again.text) == ("ready", 2, SOUND)
    assert BROKEN in prompt(fake_chat)


def test_what_a_chapter_established_binds_that_reader_alone(engines, fake_chat):
    engine = engines()
    fake_chat.reply("Mara died that night.").reply("Mara opened the door.")
    assert engine.write("ana", 1).status == "ready"
    assert engine.write("ana", 2).status == "held"
    assert "Mara died that night." in prompt(fake_chat)
    assert '- "Mara is dead"' in prompt(fake_chat)
    assert engine.write("ben", 2).status == "ready"


def test_a_failing_model_leaves_nothing(engines, fake_chat):
    engine = engines()
    fake_chat.respond(500).reply("Mara counted the", finish_reason="length").reply(SOUND)
    for _ in range(2):
        with pytest.raises(ServerError):
            engine.write("ana", 1)
        assert engine.chapter("ana", 1) is None
    assert engine.write("ana", 1).attempts == 1


def test_feedback_is_given_its_chapters_axes_and_can_be_sent_again(engines, fake_chat):
    engine = engines()
    fake_chat.reply(SOUND)
    say(engine, "early", 2, rating=2)
    chapter = engine.write("ana", 2, "court")
    for _ in range(2):
        say(engine, "early", 2, rating=2)
        say(engine, "e", 2, rating=4)
    early, filled = (each["feedback"] for each in engine.export("ana")["events"])
    assert (filled["axes"], filled["context"], "axes" in early) == (chapter.plan.axes, "court", False)
    with pytest.raises(ConflictError):
        say(engine, "e", 2, rating=5)


def test_a_retraction_drops_only_unread_chapters_that_it_shaped(engines, fake_chat):
    engine = engines()
    fake_chat.reply(SOUND)

    def kept():
        return [each["chapter"] for each in engine.export("ana")["chapters"]]

    say(engine, "wish", 0, comment="Far too slow.")
    say(engine, "idle", 0, comment="Hello.")
    read = [engine.write("ana", number) for number in (1, 2, 3, 4)][:2]
    say(engine, "stars", 2, rating=4)
    say(engine, "late", 2, comment="More romance.")
    for event in ("idle", "late", "never sent"):
        engine.retract("ana", event)
        assert kept() == [1, 2, 3, 4]
    engine.retract("ana", "wish")
    assert (kept(), [engine.chapter("ana", number) for number in (1, 2)]) == ([1, 2], read)
    engine.retract("ana", "stars")
    assert kept() == [1, 2]


def test_an_unread_chapter_goes_with_its_wish_even_if_that_was_since_overruled(engines, fake_chat):
    engine = engines()
    fake_chat.reply(SOUND)
    say(engine, "wish", 0, comment="Longer chapters.")
    assert engine.write("ana", 1).plan.sources == ["wish"]
    say(engine, "later", 0, comment="Shorter chapters.")
    engine.retract("ana", "wish")
    assert engine.chapter("ana", 1) is None
    chapter = engine.write("ana", 1)
    engine.retract_replaced("ana", "later")
    assert (engine.chapter("ana", 1), engine.history("ana")) == (chapter, [])


@pytest.mark.parametrize(
    "undo", [lambda e: e.retract("ana", "wish"), lambda e: e.forget("ana")], ids=["retract", "forget"]
)
def test_a_draft_under_way_does_not_outlive_its_wish(engines, fake_chat, undo):
    engine, (asked, go) = engines(), stalled(fake_chat)
    say(engine, "wish", 0, wants={"pace": 1})
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(engine.write, "ana", 1)
        assert asked.wait(20)
        undo(engines())
        go.set()
    with pytest.raises(ServerError, match="not kept"):
        writing.result()
    assert engine.export("ana")["chapters"] == []


def test_a_new_limit_holds_back_an_unread_chapter_that_breaks_it(engines, fake_chat):
    engine = engines()
    fake_chat.reply(SOUND).reply("It rained all day.").reply(SOUND)
    for number in (1, 2, 3):
        engine.write("ana", number)
    asked, go = stalled(fake_chat)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(engine.write, "ana", 4)
        assert asked.wait(20)
        say(engines(), "limit", 1, wishes=[{"kind": "limit", "subject": "quinces"}])
        go.set()
    assert [engine.chapter("ana", number).status for number in (1, 2, 3, 4)] == ["ready", "ready", "held", "held"]
    assert [row.status for row in engine.store.chapters.listed("ana")] == ["ready", "ready", "held", "held"]
    assert engine.chapter("ana", 3).findings[0].rule == "limit-broken"


@pytest.mark.parametrize(
    "wrapped",
    [
        "{}",
        "```markdown\n{}\n```",
        "---\n\n{}\n\n---",
        "{}\n\n*End of Chapter 1*",
        "{}\n\n**Notes:**\n\n- I raised the pace.\n- Tobias is gone.",
    ],
)
def test_what_the_model_says_around_a_chapter_is_not_kept(fake_chat, wrapped):
    fake_chat.reply(f"Sure! Here is chapter 1:\n\n{wrapped.format(SOUND)}\n\nLet me know if you'd like any changes.")
    with Chat(fake_chat.url, "any") as chat:
        chapter = Engine(STORY, chat=chat).write("ana", 1)
    assert (chapter.text, chapter.status) == (SOUND, "ready")
    assert any("Here is chapter 1" in each.message for each in chapter.findings)


def test_forget_erases_chapters_and_drafts(database_url, fake_chat, stored_bytes):
    fake_chat.reply(f"{BROKEN} Medlars!").reply(SOUND * 300)
    with Chat(fake_chat.url, "any") as chat, Engine(STORY, database_url, chat=chat) as engine:
        engine.write("ana", 1)
        engine.write("ana", 1, again=True)
        for number in range(2, 25):
            engine.store.chapters.finish(engine.store.chapters.claim("ana", number, 0, 9), "ready", SOUND)
        assert b"quinces" in stored_bytes(database_url)
        engine.forget("ana")
        assert engine.store.chapters.listed("ana") == []
        assert b"quinces" not in stored_bytes(database_url)
        assert b"Medlars" not in stored_bytes(database_url)


def test_held_out_readers_keep_their_limits_and_their_arm(engines, store_url):
    engine, readers = engines(holdout=0.5), [f"r{number}" for number in range(40)]
    for reader in readers:
        say(engine, "e", 1, reader, comment="Far too slow. No spiders, please. Longer chapters.")
    later, newcomer = engines(holdout=0.1), Engine(STORY).plan("anyone", 2)
    arms = [later.export(reader)["arm"] for reader in readers]
    assert 6 <= arms.count("holdout") == 40 - arms.count("adapted") <= 34
    for reader, arm in zip(readers, arms, strict=True):
        plan = later.plan(reader, 2)
        assert plan.limits == ["spiders"]
        assert (plan.axes == newcomer.axes) == (not plan.wishes) == (arm == "holdout")
        assert ("pace" in later.explain(reader, 2).fields) == (arm == "adapted")


def test_bad_settings_are_refused():
    with pytest.raises(InputError, match="no model to write with"):
        Engine(STORY).write("ana", 1)
    for options in ({"holdout": 1}, {"holdout": -0.1}, {"holdout": "half"}, {"words": 0}, {"window": 3}):
        with pytest.raises(InputError, match=next(iter(options))):
            Engine(STORY, **options)


def test_a_thread_waits_behind_a_limit_in_another_form_of_its_word():
    engine = Engine(Story(threads=[{"id": "cup", "summary": "Who poisoned Aldous"}]))
    say(engine, "e", 1, wishes=[{"kind": "limit", "subject": "poisoning"}])
    assert (engine.plan("ana", 2).pays_off, engine.plan("ben", 2).pays_off) == ([], ["cup"])


def test_a_long_name_does_not_crowd_the_point_out_of_a_plot_wish():
    cast = [{"name": "Aldous Pike", "aliases": ["Aldous"]}, {"name": "Wren Hale", "aliases": ["Wren"]}]
    engine = Engine(Story(characters=cast))
    assert say(engine, "e", 1, comment="Make Aldous turn out to be Wren's father").wishes[0].detail.endswith("father")
    assert say(engine, "f", 1, comment="Please don't let Wren die!").wishes[0].detail == "not Wren Hale die"
