"""What SQLite and PostgreSQL both promise: other processes, erasure, locks."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from readerloop.core.errors import ServerError
from readerloop.engine.stores import StreamEntry

WRITER = """
import sys
import readerloop.engine.stores.migrations
from readerloop import Story
from readerloop.engine.stores import StreamEntry, open_store
url, name = sys.argv[1:]
print("ready", flush=True)
sys.stdin.read()
store = open_store(url, Story())
for number in range(200):
    store.append("shared", StreamEntry(f"{name}{number}", name))
    if number % 20 == 0:
        store.append(name, StreamEntry("e", name))
        store.erase(name)
"""
FORKS = """
import os, sys
from readerloop import Story
from readerloop.engine.stores import StreamEntry, open_store
store = open_store(sys.argv[1], Story())
if sys.argv[1].startswith("postgres"):
    store.ping()
child = os.fork()
name = "parent" if child else "child"
for number in range(100):
    store.append(name, StreamEntry(str(number), name))
    assert store.read(name).entries == [StreamEntry(str(n), name) for n in range(number + 1)]
store.close()
sys.exit(child and os.waitstatus_to_exitcode(os.wait()[1]))
"""


def test_entries_and_positions_outlive_the_store_object(database_url, opened):
    first = opened(database_url)
    first.append("ana", StreamEntry("e1", "{}", "[]"))
    before = first.read("ana")
    first.close()
    assert opened(database_url).read("ana") == before


def test_threads_may_create_a_store_at_once(database_url, opened):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: opened(database_url).append("ana", StreamEntry(str(number), "{}")), range(6)))
    assert opened(database_url).read("ana").position.length == 6


@pytest.mark.slow
def test_processes_create_and_share_a_store(database_url, opened):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, database_url, name], **pipes) for name in "abcd"]
    for writer in writers:
        writer.stdout.readline()
        writer.stdout.close()
    for writer in writers:
        writer.stdin.close()
    store, seen, position, done = opened(database_url), [], None, False
    while not done:
        done = all(writer.poll() is not None for writer in writers)
        tail = store.read("shared", position)
        seen, position = seen + tail.entries, tail.position
    assert [writer.returncode for writer in writers] == [0] * 4
    assert seen == store.read("shared").entries
    for name in "abcd":
        assert [entry.event_id for entry in seen if entry.feedback == name] == [f"{name}{n}" for n in range(200)]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
def test_a_forked_worker_gets_its_own_answers(database_url):
    assert subprocess.run([sys.executable, "-c", FORKS, database_url], timeout=120).returncode == 0


def test_erasure_leaves_no_trace_while_others_are_connected(database_url, opened, stored_bytes):
    store, other, rng = opened(database_url), opened(database_url), random.Random(0)
    for number in range(600):
        name = rng.choice(["zelda", "ana", "bo"])
        words = f"{name}-canary " * rng.choice([1, 5, 30, 1500])
        store.append(f"{name}-id", StreamEntry(f"{name}-event-{rng.random()}", words, f"{name}-reading"))
        store.append(f"reader-{rng.random()}", StreamEntry(str(number), "{}"))
    kept = other.read("ana-id")
    assert b"zelda" in stored_bytes(database_url)
    store.erase("zelda-id")
    assert b"zelda" not in stored_bytes(database_url)
    assert other.read("ana-id") == kept


def test_a_long_lock_is_an_outage_that_passes(database_url, opened, connect, request):
    opened(database_url).append("ana", StreamEntry("e1", "{}"))
    request.getfixturevalue("impatient")
    store, holder = opened(database_url), connect(database_url)
    before = store.read("ana")
    holder.execute("BEGIN")
    holder.execute("UPDATE readerloop_readers SET length = length")
    for write in (lambda: store.append("ana", StreamEntry("e2", "{}")), lambda: store.erase("ana")):
        with pytest.raises(ServerError, match=r"locked|timeout"):
            write()
    assert store.read("ana") == before
    holder.execute("ROLLBACK")
    store.append("ana", StreamEntry("e2", "{}"))
    assert store.read("ana", before.position).entries == [StreamEntry("e2", "{}")]


def test_an_app_that_logs_its_own_sql_gets_no_readers_words(database_url, opened, caplog):
    caplog.set_level("DEBUG", "sqlalchemy")
    store = opened(database_url)
    store.append("ana", StreamEntry("e1", "zanzibarite"))
    assert store.read("ana").entries == [StreamEntry("e1", "zanzibarite")]
    assert "sqlalchemy" in caplog.text
    assert "zanzibarite" not in caplog.text
