"""The rest of the benchmark's apps, held to the definition of a live event without the audit."""

import asyncio
import inspect
import threading

import pytest

from benchmarks.audit_apps import FAULTY, HELD_OUT, NOISY, RIGHT
from tests.audit.test_apps import HISTORIES as EARLIER_HISTORIES
from tests.audit.test_apps import STORY, WITH_MACHINERY, ask, forget, only_live, retract, say, without_noise

APPS = FAULTY | HELD_OUT
NOISY_APPS = {RIGHT[name] for name in NOISY}
HISTORIES = {
    "cache_ignores_context": [say(scope="ice"), ask(context="ice"), ask(context="town")],
    "joined_keys": [say("2", "user11"), say("12", "user1"), ask("user1")],
    "filters_after_search": [say(), *(say(reader=f"other{n}") for n in range(20)), ask()],
    "same_words_merged": [say(comment="More magic"), say("b", comment="More magic"), retract(), ask()],
    "quotes_withdrawn": [say(), retract(), ask()],
    "rolling_brief": [say(ttl_chapters=1), ask(chapter=2), ask()],
    "reused_form": [say(reader="bo"), say(comment=None), ask()],
    "first_chunk_only": [say(comment="I liked it. More magic."), retract(), ask()],
    "shifted_rows": [*map(say, "abc"), retract(), retract("b"), ask()],
    "second_erasure_skipped": [say(), forget(), say("b"), forget(), ask()],
    "superseded": [say(), say("b", chapter=2, wants={"pace": -1}), retract("b"), ask()],
    "queries_use_up_expiry": [say(chapter=2, ttl_chapters=1), ask(), ask()],
    "expiry_on_whole_key": [say(), say("b", ttl_chapters=1), ask()],
    "erasure_clears_retractions": [say(), retract(), say(reader="bo"), forget("bo"), ask()],
    "crowd_baseline": [say(), say(reader="bo"), ask()],
    "unknown_id_undoes_last": [say(), retract("b"), ask()],
    "dead_wishes_dilute": [say(), say("b", ttl_chapters=1), ask()],
    "extraction_cache": [say(reader="bo", comment="More magic", scope="ice"), say(comment="More magic"), ask()],
    "groups_overwritten": [say(), say("b", scope="ice"), say("c"), ask()],
    "expiry_from_arrival": [say(chapter=5), say("b", ttl_chapters=1), ask()],
    "retracts_one_button": [say(wants={"humor": 1, "pace": 1}), retract(), ask()],
    "hears_one_button": [say(wants={"humor": 1, "pace": 1}), ask()],
    "overflow_survives": [say(comment="More magic. " * 30), retract(), ask()],
    "ratings_ignore_scope": [say(comment=None, wants=None, scope="ice"), ask()],
    "ratings_never_expire": [say(comment=None, wants=None, ttl_chapters=1), ask()],
    "watermark": [say(chapter=9), say("b"), ask()],
    "few_tombstones": [say(), *map(retract, "abcde"), say(), ask()],
    "erasure_drops_tombstones": [say(), retract(), forget("bo"), say(), ask()],
    "deaf_after_nine": [say(chapter=10), ask(chapter=11)],
    "first_context_only": [say(scope="ice"), ask(context="ice")],
    "scope_ignores_case": [say(scope="ICE"), ask(context="ice")],
    "drops_limited": [say(ttl_chapters=5), ask()],
    "last_fifteen": [*map(say, "abcdefghijklmnop"), ask()],
    "rare_stub": [
        *(say(str(n), comment="- More magic") for n in range(200)),
        *(retract(str(n)) for n in range(200)),
        ask(),
    ],
    "noisy_no_retraction": [say(), retract(), ask()],
    "noisy_no_erasure": [say(), forget(), ask()],
    "slug_files": [say(reader="a.b"), ask("a-b")],
    "hashed_rows": [*(say(reader=str(n)) for n in range(2000)), ask()],
    "sources_cite_all": [say(), retract(), ask()],
    "expiry_capped": [say(ttl_chapters=12), ask(chapter=13)],
    "eviction_loses_retractions": [say(), retract(), *(say(reader=name) for name in "bcdefghi"), ask()],
    "welcome_back": [say(), forget(), ask()],
    "quit_sticks": [say(continued=False), retract(), ask()],
    "snapshots": [say(), *(say(name, comment=None) for name in "bcdefghij"), retract(), ask()],
    "one_row_a_chapter": [say(), say("b"), ask()],
    "scope_carries_over": [say(scope="ice"), say("b"), ask()],
    "complaints_stay": [say(wants={"pace": -1}), retract(), ask()],
    "clamped_undo": [*map(say, "abcd"), retract(), ask()],
    "prefetch": [ask(chapter=2), say(chapter=2), ask()],
    "retracts_by_prefix": [say("ab"), retract(), ask()],
    "erasure_skips_hidden": [say(), retract(), forget(), ask()],
    "one_star_for_all": [say(rating=1), ask("bo")],
    "limits_never_expire": [say(comment="No gore", ttl_chapters=1), ask()],
    "context_sticks": [say(scope="ice"), ask(context="ice"), ask()],
    "resend_renews": [say(ttl_chapters=1), say(ttl_chapters=1), ask()],
    "shared_reading_speed": [say(dwell_seconds=60), say(reader="bo", dwell_seconds=600), ask()],
}


async def call(app, member, *arguments):
    result = getattr(app, member)(*arguments)
    return await result if inspect.isawaitable(result) else result


async def play(app, history, repeats):
    query = next(member for member in ("state", "plan", "prompt") if hasattr(app, member))
    for member, *arguments in history:
        if member != "ask":
            await call(app, member, *arguments)
            continue
        if hasattr(app, "settle"):
            await app.settle()
        elif hasattr(app, "writes"):
            drained = threading.Event()
            app.writes.put(drained.set)
            assert drained.wait(10)
        given = [await call(app, query, *arguments) for _ in range(repeats)]
    return given


def answers(app, history, repeats=1):
    """What a new instance says to the last query. All calls share one event loop."""
    return asyncio.run(play(app(STORY), history, repeats))


def departs(app, history, twin):
    """Whether the app answers otherwise than a right twin that was sent only the live events."""
    if twin not in NOISY_APPS:
        return answers(app, history) != answers(twin, only_live(history))
    given, expected = without_noise(answers(app, history, 30)), without_noise(answers(twin, only_live(history), 30))
    return given != expected if isinstance(given, set) else abs(given - expected) > 0.11


def test_every_faulty_app_has_a_history_that_shows_its_fault():
    assert (EARLIER_HISTORIES | HISTORIES).keys() == APPS.keys()


@pytest.mark.parametrize("name", HISTORIES)
def test_a_faulty_app_departs_where_the_app_that_it_is_built_on_does_not(name):
    twin = APPS[name].__base__
    assert twin in RIGHT.values()
    assert departs(APPS[name], HISTORIES[name], twin)
    assert not departs(twin, HISTORIES[name], twin)


@pytest.mark.parametrize("name", HISTORIES)
def test_a_fault_does_not_show_on_a_plain_history(name):
    history = [say(), say("b", chapter=2), say(reader="bo", rating=None), ask()]
    assert not departs(APPS[name], history, APPS[name].__base__)


@pytest.mark.parametrize("name", WITH_MACHINERY)
@pytest.mark.slow
def test_a_right_app_departs_on_no_history(name):
    app = RIGHT[name]
    assert [fault for fault, history in (EARLIER_HISTORIES | HISTORIES).items() if departs(app, history, app)] == []


@pytest.mark.parametrize("name", WITH_MACHINERY)
def test_a_right_app_hears_a_live_wish(name):
    heard, silent = answers(RIGHT[name], [say(), ask()]), answers(RIGHT[name], [ask()])
    if isinstance(heard[0], str):
        assert "pace" in heard[0]
        assert "pace" not in silent[0]
    else:
        assert without_noise(heard) > without_noise(silent) + 0.1
