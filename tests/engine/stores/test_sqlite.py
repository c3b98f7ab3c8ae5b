import os
import random
import re
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from readerloop.core.errors import InputError, ServerError
from readerloop.engine.stores import StreamEntry, open_store

FULL_DISK = """
import resource, sys
from readerloop import Story
from readerloop.engine.stores import StreamEntry, open_store
from readerloop.core.errors import ServerError
store, kept = open_store(sys.argv[1], Story()), []
usual = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, usual[1]))
try:
    for number in range(100):
        entry = StreamEntry(str(number), "x" * 20_000)
        store.append("ana", entry)
        kept.append(entry)
except ServerError:
    assert kept and store.read("ana").entries == kept
    resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    store.append("ana", entry)
    assert store.read("ana").entries == [*kept, entry]
    print("recovered")
"""
CRASHED_UPGRADE = """
import os, sqlite3, sys
connection = sqlite3.connect(sys.argv[1], isolation_level=None)
connection.execute("UPDATE readerloop_version SET version_num = '99'")
os._exit(0)
"""


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_refused_untouched(path, cause):
    before = files(path.parent)
    with pytest.raises(InputError, match=cause) as refusal:
        open_store(path)
    assert refusal.value.path == str(path)
    assert files(path.parent) == before


@pytest.mark.parametrize("content", [b"\n", b"title: A story\n", b"reader,chapter\n" * 500, bytes(8192)], ids=len)
def test_another_kind_of_file_is_refused_untouched(tmp_path, content):
    (tmp_path / "notes").write_bytes(content)
    assert_refused_untouched(tmp_path / "notes", "not a SQLite database")


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_another_programs_database_is_refused_untouched(tmp_path, journal):
    connection = sqlite3.connect(tmp_path / "app.db")
    connection.executescript(f"PRAGMA journal_mode = {journal}; CREATE TABLE invoices (total)")
    connection.close()
    assert_refused_untouched(tmp_path / "app.db", "not a readerloop store.*'invoices'")


def test_a_cut_off_store_is_refused_untouched(tmp_path):
    path = tmp_path / "readers.db"
    open_store(path).close()
    path.write_bytes(path.read_bytes()[:5000])
    assert_refused_untouched(path, "damaged")


def test_a_newer_store_keeps_its_left_over_log(tmp_path):
    path = tmp_path / "readers.db"
    open_store(path).close()
    subprocess.run([sys.executable, "-c", CRASHED_UPGRADE, path], check=True)
    before = files(tmp_path)
    with pytest.raises(InputError, match="newer"):
        open_store(path)
    assert all(files(tmp_path)[name] == before[name] for name in ("readers.db", "readers.db-wal"))


def test_an_empty_file_becomes_a_store(tmp_path, opened):
    (tmp_path / "new").touch()
    assert opened(tmp_path / "new").read("ana").entries == []


def test_an_erasure_that_a_long_read_holds_up_says_so(sqlite_url, opened, connect, stored_bytes, impatient):
    store, backup = opened(sqlite_url), connect(sqlite_url)
    store.append("ana", StreamEntry("e1", "canary"))
    backup.execute("BEGIN")
    backup.execute("SELECT * FROM readerloop_events").fetchall()
    with pytest.raises(ServerError, match="forget again"):
        store.erase("ana")
    backup.execute("COMMIT")
    store.erase("ana")
    assert b"canary" not in stored_bytes(sqlite_url)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size to set")
@pytest.mark.slow
def test_no_room_is_an_outage_that_passes(sqlite_url):
    assert subprocess.check_output([sys.executable, "-c", FULL_DISK, sqlite_url], text=True) == "recovered\n"


def test_a_read_searches_indexes_and_scans_nothing(sqlite_url, opened, connect):
    query = f"EXPLAIN QUERY PLAN {opened(sqlite_url)._sql.tail}"
    steps = [row[3] for row in connect(sqlite_url).execute(query, {"reader": "ana", "mark": "m", "length": 1})]
    assert not any(step.startswith("SCAN") for step in steps)
    assert any("stream=? AND number>?" in step for step in steps)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3))])
@pytest.mark.slow
def test_no_erased_word_outlives_interleaved_writes_and_page_splits(sqlite_url, opened, stored_bytes, seed):
    store, rng, live = opened(sqlite_url), random.Random(seed), {}

    def erase_some():
        reader = rng.choice(list(live.values()))
        store.erase(reader)
        for number, whose in list(live.items()):
            if whose != reader and rng.random() < 0.01:
                store.append(whose, StreamEntry(str(number), None))
            elif whose != reader:
                continue
            del live[number]
        assert set(map(int, re.findall(rb"canary(\d+)\.", stored_bytes(sqlite_url)))) == set(live)

    for number in range(2000):
        live[number] = f"r{rng.randrange(15)}"
        repeats = 900 if number % 100 == 0 else rng.randint(1, 30)
        store.append(live[number], StreamEntry(str(number), f"canary{number}." * repeats))
        if number % 400 == 399:
            erase_some()
    while live:
        erase_some()


def test_forgetting_a_stranger_needs_no_lock_and_writes_nothing(sqlite_url, opened, connect, impatient):
    store, holder = opened(sqlite_url), connect(sqlite_url)
    store.append("ana", StreamEntry("e1", "{}"))
    holder.execute("BEGIN IMMEDIATE")
    log = Path(f"{sqlite_url.removeprefix('sqlite:///')}-wal")
    size = log.stat().st_size
    store.erase("a stranger", everywhere=True)
    assert log.stat().st_size == size > 0


def test_others_write_between_the_steps_of_an_erasure_and_a_crash_there_is_made_good(sqlite_url, opened, stored_bytes):
    store, other = opened(sqlite_url), opened(sqlite_url)
    for number in range(250):
        store.append("ana", StreamEntry(str(number), "canary"))

    def write_and_crash():
        other.append("bo", StreamEntry("e1", "{}"))
        raise KeyboardInterrupt

    store._make_way = write_and_crash
    with pytest.raises(KeyboardInterrupt):
        store.erase("ana")
    assert other.read("ana").entries == []
    assert b"canary" in stored_bytes(sqlite_url)
    assert opened(sqlite_url).read("bo").entries == [StreamEntry("e1", "{}")]
    assert b"canary" not in stored_bytes(sqlite_url)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_a_new_stores_files_are_for_their_owner_alone(tmp_path, opened):
    usual = os.umask(0)
    try:
        opened(tmp_path / "readers.db").append("ana", StreamEntry("e1", "{}"))
    finally:
        os.umask(usual)
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert modes == dict.fromkeys(["readers.db", "readers.db-wal", "readers.db-shm"], 0o600)
