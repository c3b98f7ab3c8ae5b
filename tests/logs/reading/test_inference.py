import json
import random
from datetime import UTC, datetime

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from readerloop.logs.reading import read_log

START, DAY = 1_651_622_400, 86_400


def iso(seconds, form="%FT%TZ"):
    return datetime.fromtimestamp(seconds, UTC).strftime(form)


def views(lengths=(20, 20), readers=200, seed=0):
    """Each reader has one of the books, joins on some day, and reads a chapter a day until quitting."""
    rng = random.Random(seed)
    for reader in range(readers):
        book, joined = reader % len(lengths), START + rng.randrange(30 * DAY)
        read = min(lengths[book], 1 + int(rng.expovariate(0.07)))
        for chapter in range(1, read + 1):
            at = joined + chapter * DAY
            yield {"reader": reader, "chapter": chapter, "book": book, "joined": joined, "at": at, "read": read}


def csv(rows, *names, **made):
    return pl.DataFrame([{n: row[n] for n in names} | {n: f(row) for n, f in made.items()} for row in rows]).write_csv()


def chapters(rows=None, **made):
    return csv(rows or views(), "reader", "chapter", **made)


def with_events(place, name, view, other, **made):
    rows = [row | {"is": view} for row in views()]
    rows += [row | {"is": other, "at": row["at"] + 60} for row in rows[::3]]
    columns = {place: lambda row: row["at" if place == "time" else place], name: lambda row: row["is"]}
    return csv(rows, "reader", **columns, **made)


@pytest.mark.parametrize("place", ["chapter", "time"])
@pytest.mark.parametrize("named", [("interaction", "view", "comment"), ("verb", "Opened", "Commented")])
@pytest.mark.parametrize("beside", [{}, {"type": lambda row: "ab"[row["book"]]}, {"event": lambda _: "engagement"}])
def test_events_are_told_by_their_values(read, place, named, beside):
    log = read(with_events(place, *named, **beside))
    assert_frame_equal(log.rows, read(with_events(place, "event", *named[1:])).rows)
    assert (len(log.rows), log.provenance["columns"]["event"]) == (len(list(views())), named[0])
    assert named[0] not in log.provenance["ignored"]


@pytest.mark.parametrize("place", ["chapter", "time"])
@pytest.mark.parametrize("pair", [("start", "reply"), ("page_view", "comment_added"), ("view", "tip"), ("", "comment")])
def test_what_resembles_events_is_asked_about(read, refusal, place, pair):
    log = with_events(place, "what", *pair)
    assert "--column event=what" in refusal(log)
    assert len(read(log, "event=what", view_events=[pair[0] or "(blank)"]).rows) == len(list(views()))


def test_two_columns_of_events_and_what_became_of_a_view_are_asked_about(read, refusal):
    assert "'verb', 'act'" in refusal(with_events("time", "verb", "view", "comment", act=lambda row: row["is"]))
    log = chapters(outcome=lambda row: "read" if row["chapter"] % 3 else "liked")
    assert "--column event=outcome" in refusal(log)
    assert len(read(log, "event=").rows) == len(list(views()))


@pytest.mark.parametrize("name", ["content_id", "comic", "Manga ID", "publication_id"])
def test_books_that_share_no_reader_stay_apart(read, name):
    assert read(chapters(**{name: lambda row: row["book"]})).provenance["books"] == 2


@pytest.mark.parametrize(
    ("name", "values", "lengths", "sign"),
    [
        ("asset", ["x1", "x2"], (10, 30), "stop at chapter 10"),
        ("item", [7, 8, 9], (20, 20, 12), "stop at chapter 12"),
        ("shelf", ["The Salt Road", "Iron and Ash"], (20, 20), "titles"),
        ("path", ["the-salt-road", "crown-of-ash"], (20, 20), "titles"),
        ("story_ref", [7, 8], (20, 20), "its name"),
    ],
)
def test_what_may_be_books_is_asked_about(read, refusal, name, values, lengths, sign):
    log = chapters(views(lengths), **{name: lambda row: values[row["book"]]})
    assert all(words in refusal(log) for words in (sign, f"--column book={name}"))
    assert read(log, f"book={name}").provenance["books"] == len(values)
    assert not read(log, "book=").has("scenario")


@pytest.mark.parametrize("seed", range(8))
def test_facts_about_readers_are_neither_events_nor_books_nor_times(read, seed):
    facts = {
        "country": ["United States", "New Zealand", "South Africa"],
        "device": ["Google Pixel", "Kindle Fire"],
        "platform": ["ios", "web"],
        "app_version": ["1.2.10", "2.0.11"],
        "project_id": ["Reader Prod", "Reader Beta"],
        "referrer": ["share", "bookmark", "search"],
        "access": ["open", "paid"],
        "shard": list(range(25)),
    }
    made = {name: lambda row, some=some: some[row["reader"] % len(some)] for name, some in facts.items()}
    made |= {
        "n": lambda row: row["read"],
        "depth": lambda row: "low" if row["read"] < 4 else "high",
        "finished": lambda row: row["read"] == 20,
        "arc": lambda row: "The Long Road" if row["chapter"] < 12 else "The Way Home",
        "since": lambda row: iso(row["joined"]),
        "live": lambda row: iso(START + row["chapter"] * DAY),
        "request_id": lambda row: row["at"],
        "followed_up": lambda row: None if row["chapter"] % 4 else iso(row["at"]),
    }
    rows = list(views(seed=seed))
    assert_frame_equal(read(chapters(rows, **made)).rows, read(chapters(rows)).rows)


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("viewed_at", iso),
        ("read_on", lambda at: iso(at, "%F")),
        ("opened_ts", lambda at: at * 1000),
        ("zeit", lambda at: iso(at, "%d.%m.%Y %H:%M")),
        ("day", lambda at: iso(at, "%b %d, %Y")),
        ("t", int),
    ],
)
def test_times_are_told_by_their_values(read, name, written):
    rows = [row for row in views() if row["at"] < START + 32 * DAY]
    log = read(chapters(rows, since=lambda row: iso(row["joined"]), **{name: lambda row: written(row["at"])}))
    assert_frame_equal(log.rows, read(chapters(rows, time=lambda row: written(row["at"]))).rows)
    assert log.has("unseen")
    assert any(f"Read '{name}' as time" in finding.message for finding in log.findings)


def test_several_times_and_unreadable_ones_are_asked_about(read, refusal):
    log = chapters(opened_at=lambda row: iso(row["at"]), synced=lambda row: row["at"] + 9)
    assert all(words in refusal(log) for words in ("'opened_at', 'synced'", "--column time=opened_at"))
    assert read(log, "time=synced").has("time")
    assert not read(log, "time=").has("time")
    said = refusal(chapters(viewed_at=lambda row: 2_459_703.5 + row["chapter"]))
    assert all(words in said for words in ("Julian day", "--column time="))


def test_properties_and_typed_columns_are_told_too(read, tmp_path):
    flat = pl.read_csv(with_events("chapter", "verb", "view", "comment", seen=lambda row: iso(row["at"])).encode())
    expected = read(flat.write_csv(), "event=verb", "time=seen").rows
    nested = "\n".join(json.dumps({"reader": row.pop("reader"), "properties": row}) for row in flat.to_dicts())
    assert_frame_equal(read(nested).rows, expected)
    typed = flat.with_columns(pl.col("seen").str.to_datetime(time_zone="UTC"), tags=[1], ok=True, raw=b"\xff", no=None)
    typed.write_parquet(tmp_path / "log")
    assert_frame_equal(read_log(str(tmp_path / "log")).rows, expected)
