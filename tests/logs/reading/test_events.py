import csv
import io
import json
import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import polars as pl
import pytest
from polars.testing import assert_frame_equal

START = 1_651_622_400
EVENTS = [
    ("ana", "App Launched", {}),
    ("ana", "Chapter Viewed", {"book_id": "salt", "chapter": 0}),
    ("ana", "Chapter Viewed", {"book_id": "salt", "chapter": 1}),
    ("ana", "Comment Posted", {"book_id": "salt", "chapter": 1, "text": 'So "slow",\n\x01'}),
    ("ana", "Chapter Viewed", {"book_id": "iron", "chapter": 1}),
    ("bo", "Chapter Viewed", {"book_id": "salt", "chapter": 0}),
    ("bo", "Chapter Rated", {"chapter": 0, "rating": 4}),
    ("bo", "Comment Posted", {"book_id": "salt", "chapter": 1}),
]
ARMS = {"ana": "new", "bo": "control"}
VIEWS = [
    ("ana", "new", "iron", 1, START + 4, False, None),
    ("ana", "new", "salt", 0, START + 1, False, None),
    ("ana", "new", "salt", 1, START + 2, True, None),
    ("bo", "control", "salt", 0, START + 5, False, 4),
]


def moment(at, form):
    return datetime.fromtimestamp(START + at, UTC).strftime(form)


def amplitude(at, user, name, properties):
    times = {"event_time": moment(at, "%F %T.%f"), "server_upload_time": moment(99, "%F %T.%f")}
    ids = {"user_id": user, "amplitude_id": len(user), "event_id": at % 2, "$insert_id": f"i{at}"}
    about = {"event_properties": properties, "user_properties": {"arm": ARMS[user], "chapter": 9}}
    return {"event_type": name, **ids, **times, **about}


def mixpanel(at, user, name, properties):
    own = {"time": START + at, "distinct_id": user, "$insert_id": f"i{at}", "arm": ARMS[user]}
    return {"event": name, "properties": own | properties}


def posthog(at, user, name, properties):
    own = {"$lib": "web", "$set": {"arm": ARMS[user], "book": "other"}}
    when = moment(at, "%FT%T+00:00")
    return {"uuid": f"u{at}", "event": name, "distinct_id": user, "timestamp": when, "properties": own | properties}


def segment(at, user, name, properties):
    ids = {"messageId": f"m{at}", "userId": None if at == 1 else user, "anonymousId": f"device of {user}"}
    about = {"properties": properties, "context": {"page": {"title": f"Page {at}"}, "traits": {"arm": ARMS[user]}}}
    return {"type": "track", "event": name, **ids, "timestamp": moment(at, "%FT%T.000Z"), **about}


def google(at, user, name, properties):
    def listed(pairs):
        return [
            {"key": key, "value": {"string_value": None, "int_value": None} | {kinds[type(value)]: value}}
            for key, value in pairs.items()
        ]

    kinds = {str: "string_value", int: "int_value"}
    about = {"event_params": listed(properties), "user_properties": listed({"arm": ARMS[user]})}
    when = {"event_date": moment(at, "%Y%m%d"), "event_timestamp": (START + at) * 10**6}
    return {"event_name": name, "user_id": None, "user_pseudo_id": user, **when, **about, "geo": {"city": "Oslo"}}


def as_cells(events):
    return [[json.dumps(cell) if isinstance(cell, dict | list) else cell for cell in e.values()] for e in events]


def as_csv(events):
    csv.writer(text := io.StringIO()).writerows([list(events[0]), *as_cells(events)])
    return text.getvalue()


def as_jsonl(events):
    return "".join(json.dumps(event) + "\n" for event in events)


def as_jsonl_of_text(events):
    return as_jsonl(dict(zip(events[0], cells, strict=True)) for cells in as_cells(events))


def as_parquet(events):
    pl.read_ndjson(as_jsonl(events).encode()).write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


def as_sqlite(events):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE events ({', '.join(f'[{name}]' for name in events[0])})")
        database.executemany(f"INSERT INTO events VALUES ({', '.join('?' * len(events[0]))})", as_cells(events))
        database.commit()
        return database.serialize()


@pytest.mark.parametrize("saved", [as_jsonl, json.dumps, as_jsonl_of_text, as_csv, as_parquet, as_sqlite])
@pytest.mark.parametrize("tool", [amplitude, mixpanel, posthog, segment, google])
def test_an_export_is_read_without_options_and_every_row_is_accounted_for(read, tool, saved):
    log = read(saved([tool(at, *event) for at, event in enumerate(EVENTS)]))
    assert log.rows.select("reader", "arm", "scenario", "chapter", "time", "commented", "rating").rows() == VIEWS
    assert log.provenance["skipped"] == {"rows_without_chapter": 1, "unmatched_events": 1}
    assert log.provenance["merged"] == {"other_events": 2}
    assert not log.has("context")


@pytest.mark.parametrize("name", ["event", "Event Name", "action"])
@pytest.mark.parametrize("place", ["chapter", "time"])
def test_comments_change_nothing_but_commented(read, name, place):
    rng = random.Random(0)
    views = [f"r{reader},{2 * at},view\n" for reader in range(30) for at in range(rng.randint(1, 6))]
    comments = [f"r{rng.randrange(30)},{rng.randrange(12)},comment\n" for _ in range(80)]
    plain, log = (read(f"reader,{place},{name}\n" + "".join(rows)) for rows in (views, views + comments))
    assert_frame_equal(log.rows.select(plain.rows.columns), plain.rows)
    assert log.rows["commented"].any()


def test_without_chapters_an_event_is_about_the_latest_view(read):
    log = read("reader,time,event,rating\na,5,rating,1\na,10,view,\na,15,rating,4\na,20,view,\nb,16,view,\n")
    assert log.rows.select("time", "last_time", "rating").rows() == [(10, 15, 4), (20, 20, None), (16, 16, None)]


def test_events_in_doubt_are_asked_about(read, refusal):
    log = "reader,chapter,event\na,1,chapter_view\na,2,Reader Screen\na,3,unlock\na,,login\n"
    said = refusal(log)
    assert all(words in said for words in ("which events are views", "'unlock' (1)", "--view-event chapter_view"))
    assert read(log, view_events=["chapter_view", "reader screen"]).rows["chapter"].to_list() == [1, 2]
    assert read(log, "event=").rows["chapter"].to_list() == [1, 2, 3]
    assert "Did you mean 'unlock'" in refusal(log, view_events=["unlok"])
    assert "which events are views" in refusal("reader,chapter,event\na,1,comment\n")
    assert "--column event=" in refusal("reader,chapter\na,1\n", view_events=["view"])


def test_a_type_that_is_no_event_is_ignored(read):
    log = read("reader,chapter,type\na,1,free\na,2,paid\n")
    assert (len(log.rows), log.provenance["ignored"]) == (2, ["type"])


def test_a_row_with_no_chapter_gives_its_arm_and_nothing_else(read):
    log = read("reader,chapter,event,arm,rating\na,,assigned,new,\na,1,view,,\na,,survey,,10\n")
    assert log.rows.select("arm", "chapter").rows() == [("new", 1)]
    assert any("2 rows with no chapter, first row 2" in finding.message for finding in log.findings)


def test_a_property_is_named_by_its_path_or_its_key_however_late_it_comes(read):
    events = [{"who": "a", "blob": {"n": at}} for at in range(1500)] + [{"who": "a", "blob": {"in": {"part": 3}}}]
    for content in (as_jsonl(events), as_csv(events)):
        assert read(content, "reader=who", "chapter=blob.in.part").rows["chapter"].to_list() == [3]
    assert read(as_csv(events[-1:]), "reader=who", "chapter=part").rows["chapter"].to_list() == [3]


def test_cut_off_properties_are_refused(refusal):
    assert "column 'properties', row 3" in refusal('reader\tproperties\na\t{"chapter": 1}\na\t{"chapter": 2, "b\n')


def test_axes_under_another_name_and_among_properties(read):
    assert read('{"reader": 1, "chapter": 1, "levels": {"pace": 1}}', "axes=levels").rows["axis_pace"][0] == 1
    assert read('{"reader": 1, "properties": {"chapter": 1, "wants": {"pace": 1}}}').rows["want_pace"][0] == 1
