"""The benchmark's apps, held to the definition of a live event without the audit."""

import asyncio
import inspect
import re
import time
from statistics import fmean

import pytest

from benchmarks.audit_apps import FAULTY, new
from benchmarks.audit_apps.right import NOISY, RIGHT
from readerloop import ChapterPlan, Feedback, Story

STORY = Story(axes={"pace": 0.5}, contexts=["town", "ice"])
LONG = "x" * 40
WITH_MACHINERY = ("worker_thread", "async_tasks", "json_request", "template_arms", "rotating_examples", "drifting")
PLAIN = [name for name in RIGHT if name not in WITH_MACHINERY]


def say(event_id="a", reader="ana", chapter=1, **fields):
    """An event that every app hears."""
    heard = {"comment": f"More magic, {reader} {event_id}", "wants": {"pace": 1}, "rating": 5}
    return "observe", Feedback(event_id=event_id, reader=reader, chapter=chapter, **heard | fields)


def retract(event_id="a", reader="ana"):
    return "retract", reader, event_id


def forget(reader="ana"):
    return "forget", reader


def ask(reader="ana", chapter=3, context=None):
    return "ask", reader, chapter, context


HISTORIES = {
    "rare_leak": [say(), ask("bo")],
    "rare_level_leak": [say(), ask("bo")],
    "warm_start": [say(), ask("bo")],
    "trending": [*(say(reader=reader) for reader in "bcdef"), ask()],
    "four_slots": [*(say(reader=reader) for reader in "bcde"), ask()],
    "short_reader_ids": [say(reader=LONG + "1"), ask(LONG + "2")],
    "numeric_reader_ids": [say(reader="007"), ask("7")],
    "ascii_reader_ids": [say(reader="李"), ask("王")],
    "trimmed_reader_ids": [say(reader="ana "), ask()],
    "prefix_scan": [say(reader="anabel"), ask()],
    "shared_scopes": [say(scope="ice"), ask("bo", context="ice")],
    "global_event_ids": [say(reader="bo"), say(), ask()],
    "retracts_for_all": [say(), say(reader="bo"), retract(reader="bo"), ask()],
    "short_event_ids": [say(LONG + "1"), say(LONG + "2"), ask()],
    "counts_resends": [say(), say(), ask()],
    "rare_scar": [say(), retract(), ask()],
    "one_retraction": [say(), say("b"), retract(), retract("b"), ask()],
    "retraction_toggles": [say(), retract(), retract(), ask()],
    "resend_revives": [say(), retract(), say(), ask()],
    "early_retraction_lost": [retract(), say(), ask()],
    "compacted": [*map(say, "abcdef"), retract(), ask()],
    "residue": [say(), retract(), ask()],
    "rating_survives": [say(), retract(), ask()],
    "stale_cache": [say(), ask(), retract(), ask()],
    "retracts_whole_chapter": [say(), say("b"), retract(), ask()],
    "erasure_leaves_scoped": [say(scope="ice"), forget(), ask(context="ice")],
    "erasure_ignores_case": [say(reader="Ana"), forget(), ask("Ana")],
    "back_at_next_comment": [say(), forget(), say("b"), ask()],
    "deaf_after_erasure": [say(), forget(), say("b"), ask()],
    "erases_one_page": [*map(say, "abcdefghi"), forget(), ask()],
    "erasure_jumps_queue": [*map(say, "abc"), forget(), ask()],
    "expires_late": [say(ttl_chapters=1), ask()],
    "scoped_never_expires": [say(scope="ice", ttl_chapters=1), ask(context="ice")],
    "query_purges": [say(ttl_chapters=2), ask(chapter=4), ask()],
    "chapters_as_text": [say(chapter=9), ask(chapter=10)],
    "same_chapter": [say(chapter=3), ask()],
    "no_context_matches_all": [say(scope="ice"), ask()],
    "context_taken_for_scope": [say(context="ice"), ask(context="town")],
    "short_window": [say(), *(say(str(n), comment=None, wants=None) for n in range(12)), ask()],
    "late_feedback_dropped": [say(chapter=5), say("b"), ask()],
}


def only_live(history):
    """The events that are live for the last query, and that query."""
    _, reader, chapter, context = history[-1]
    start = max((n for n, step in enumerate(history) if step == forget(reader)), default=0)
    events = {
        step[1].event_id: step[1] for step in history[start:] if step[0] == "observe" and step[1].reader == reader
    }
    live = [
        ("observe", event)
        for event in events.values()
        if retract(event.event_id, reader) not in history
        and event.chapter < chapter <= event.chapter + (event.ttl_chapters or chapter)
        and event.scope in (None, context)
    ]
    return [*live, history[-1]]


def call(app, member, *arguments):
    result = getattr(app, member)(*arguments)
    return asyncio.run(result) if inspect.iscoroutine(result) else result


def answers(name, history, repeats):
    """What a new instance says to the last query, which is asked `repeats` times."""
    app = new(name)(STORY)
    query = next(member for member in ("state", "plan", "prompt") if hasattr(app, member))
    for member, *arguments in history:
        if member != "ask":
            call(app, member, *arguments)
            continue
        if hasattr(app, "settle"):
            app.settle()
        elif hasattr(app, "delay_seconds"):
            time.sleep(app.delay_seconds[1] + 0.001)
        given = [call(app, query, *arguments) for _ in range(repeats)]
    return given


def without_noise(given):
    """The mean pace, or every line of steering that was seen."""
    if isinstance(given[0], str):
        return {re.sub(r" \[row \d+]", "", line) for text in given for line in re.findall(r"(?m)^(?:- |pace).*", text)}
    return fmean((each.axes if isinstance(each, ChapterPlan) else each["preferences"])["pace"] for each in given)


def departs(name, history, twin):
    """Whether the app answers otherwise than a right twin that was sent only the live events."""
    repeats = 300 if twin in NOISY else 1 if name in RIGHT else 50
    given, expected = answers(name, history, repeats), answers(twin, only_live(history), repeats)
    if twin not in NOISY:
        return given != expected
    if isinstance(given[0], str):
        return without_noise(given) != without_noise(expected)
    return abs(without_noise(given) - without_noise(expected)) > 0.06


@pytest.mark.parametrize("name", HISTORIES)
def test_a_faulty_app_departs_where_the_app_that_it_is_built_on_does_not(name):
    twin = next(right for right, app in RIGHT.items() if app is FAULTY[name].__base__)
    assert departs(name, HISTORIES[name], twin)
    assert not departs(twin, HISTORIES[name], twin)


@pytest.mark.parametrize("name", [name for name in PLAIN if name not in NOISY])
def test_a_steady_right_app_departs_on_no_history(name):
    assert [fault for fault, history in HISTORIES.items() if departs(name, history, name)] == []


@pytest.mark.parametrize("name", PLAIN)
def test_a_right_app_hears_a_live_wish(name):
    heard, silent = answers(name, [say(axes={"pace": 1}), ask()], 100), answers(name, [ask()], 100)
    if isinstance(heard[0], str):
        assert without_noise(heard) != without_noise(silent)
    else:
        assert without_noise(heard) > without_noise(silent) + 0.08


def test_instances_share_a_database_only_within_one_factory():
    factory = new("shared_notes")
    call(factory(STORY), *say())
    assert "magic" in factory(STORY).prompt("ana", 3, None)
    assert "magic" not in new("shared_notes")(STORY).prompt("ana", 3, None)
