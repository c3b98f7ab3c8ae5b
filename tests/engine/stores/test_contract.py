"""What every store promises, asked of all three."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop.core.errors import ConflictError
from readerloop.engine.stores import Position, StreamEntry, Tail

ONE, TWO = StreamEntry("e1", '{"n":1}', '{"read":true}'), StreamEntry("e2", '{"n":2}')
NOTHING = Tail([], None, follows=False)
IDS = ["u1", "u10", "U1", "u%", "u_", "u1 ", "007", "7", "7.0", "é", "e\u0301", "魔法", "'; --", "%(reader)s", "\\"]


@pytest.fixture
def store(store_url, opened):
    return opened(store_url)


def test_a_new_store_is_empty_and_up(store):
    store.ping()
    store.erase("ana")
    assert store.read("ana") == store.read("ana", Position("gone", 3)) == NOTHING


def test_reading_goes_on_from_a_position(store):
    store.append("ana", TWO)
    first = store.read("ana")
    assert (first.entries, first.position.length, first.follows) == ([TWO], 1, False)
    assert store.read("ana", first.position) == Tail([], first.position, follows=True)
    store.append("ana", ONE)
    end = store.read("ana").position
    assert store.read("ana", first.position) == Tail([ONE], end, follows=True)
    assert store.read("ana", Position(end.mark, 3)) == store.read("ana") == Tail([TWO, ONE], end, follows=False)


def test_a_repeat_is_kept_once_with_its_first_reading(store):
    for entry in (
        ONE,
        StreamEntry("e1", ONE.feedback, '{"read":false}'),
        StreamEntry("e2", None),
        StreamEntry("e2", None),
        ONE,
    ):
        store.append("ana", entry)
    assert store.read("ana").entries == [ONE, StreamEntry("e2", None)]
    assert store.read("ana").position.length == 2


def test_a_conflict_changes_nothing(store):
    store.append("ana", ONE)
    before = store.read("ana")
    with pytest.raises(ConflictError, match="'e1'"):
        store.append("ana", StreamEntry("e1", TWO.feedback))
    assert store.read("ana") == before


@pytest.mark.parametrize("order", ["er", "re", "ere", "rere"])
def test_a_retracted_event_is_not_kept_whenever_it_comes(store, store_url, stored_bytes, order):
    for step in order:
        store.append("ana", StreamEntry("e1", "canary", "canary's reading") if step == "e" else StreamEntry("e1", None))
    assert store.read("ana").entries == [StreamEntry("e1", None)]
    assert store_url is None or b"canary" not in stored_bytes(store_url)


def test_a_stream_begun_again_does_not_follow_the_old_one(store):
    store.append("ana", ONE)
    old = store.read("ana").position
    store.erase("ana")
    assert store.read("ana", old) == NOTHING
    again = [StreamEntry("e1", TWO.feedback), TWO]
    for entry in again:
        store.append("ana", entry)
    tail = store.read("ana", old)
    assert (tail.entries, tail.follows) == (again, False)


def test_ids_are_exact_text(store):
    ids = [*IDS, "".join(chr(0x1F300 + number) for number in range(256))]
    for name in ids:
        store.append(name, StreamEntry(name, name, name))
        store.append("all", StreamEntry(name, name))
    assert [entry.event_id for entry in store.read("all").entries] == ids
    for name in ids:
        assert store.read(name).entries == [StreamEntry(name, name, name)]
        store.erase(name)
        assert store.read(name) == NOTHING


def live(entries):
    return [entry for entry in entries if entry.feedback is None or StreamEntry(entry.event_id, None) not in entries]


def test_any_history_matches_plain_lists(store):
    runs = itertools.count()
    entries = st.builds(StreamEntry, st.sampled_from("abc"), st.sampled_from([None, "1", "2"]))

    @settings(max_examples=25)
    @given(st.lists(st.tuples(st.sampled_from("xy"), st.one_of(entries, entries, st.none())), max_size=25))
    def check(steps):
        run, sent, seen, positions = next(runs), {}, {}, {}
        for name, entry in steps:
            reader = f"{name}{run}"
            kept = sent.setdefault(reader, [])
            if entry is None:
                store.erase(reader)
                kept.clear()
            elif entry.feedback and any(e.event_id == entry.event_id and e.feedback and e != entry for e in live(kept)):
                with pytest.raises(ConflictError):
                    store.append(reader, entry)
            else:
                store.append(reader, entry)
                kept += [] if entry in kept else [entry]
            for other, all_sent in sent.items():
                tail = store.read(other, positions.get(other))
                seen[other] = (seen[other] if tail.follows else []) + tail.entries
                positions[other] = tail.position
                assert live(seen[other]) == store.read(other).entries == live(all_sent)

    check()


def test_threads_lose_nothing_and_a_follower_misses_nothing(store):
    def write(name):
        for number in range(50):
            store.append(name, StreamEntry(str(number), name))
            store.append("shared", StreamEntry(f"{name}{number}", name))
            store.append("repeated", StreamEntry(str(number), "same"))

    seen, position, done = [], None, False
    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(write, name) for name in "abcd"]
        while not done:
            done = all(job.done() for job in jobs)
            tail = store.read("shared", position)
            seen, position = seen + tail.entries, tail.position
    for name, job in zip("abcd", jobs, strict=True):
        job.result()
        assert store.read(name).entries == [StreamEntry(str(number), name) for number in range(50)]
        assert [entry.event_id for entry in seen if entry.feedback == name] == [f"{name}{n}" for n in range(50)]
    assert seen == store.read("shared").entries
    assert store.read("repeated").entries == [StreamEntry(str(number), "same") for number in range(50)]


def test_erasing_races_with_appending_and_reading(store, store_url, stored_bytes):
    def write():
        for number in range(200):
            store.append("ana", StreamEntry(str(number), "canary"))

    def erase():
        while not writer.done():
            store.erase("ana")

    seen, position = [], None
    with ThreadPoolExecutor(2) as pool:
        writer = pool.submit(write)
        eraser = pool.submit(erase)
        while not eraser.done():
            tail = store.read("ana", position)
            seen = (seen if tail.follows else []) + [int(entry.event_id) for entry in tail.entries]
            position = tail.position
            assert seen == (list(range(seen[0], seen[0] + position.length)) if position else [])
    writer.result()
    eraser.result()
    store.erase("ana")
    assert store_url is None or b"canary" not in stored_bytes(store_url)
