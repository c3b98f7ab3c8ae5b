import random

from polars.testing import assert_frame_equal


def test_continued_is_unknown_for_the_newest_chapter_of_each_scenario(read):
    log = read("reader,scenario,chapter\na,long,3\na,long,1\nb,long,2\na,short,2\nb,short,1\n")
    assert log.rows.select("stream", "chapter", "continued").rows() == [
        (0, 1, True),
        (0, 3, None),
        (1, 2, None),
        (2, 2, False),
        (3, 1, False),
    ]
    assert log.derived == {"continued"}


def test_without_chapters_rows_are_numbered_by_time(read):
    log = read("reader,time,item\na,20,y\nb,5,z\na,10,x\n")
    assert log.rows.select("item", "chapter").rows() == [("x", 1), ("y", 2), ("z", 1)]
    assert log.derived == {"chapter", "continued"}


def test_a_logged_continued_is_left_alone(read):
    assert read("reader,chapter,continued\na,1,\na,2,no\n").rows["continued"].to_list() == [None, False]


def test_events_about_one_chapter_become_one_view(read):
    log = read(
        "reader,chapter,time,arm,dwell_seconds,rating,commented,comment\n"
        "a,1,30,,,2,no,Too slow\na,1,10,new,60,4,no,\na,2,40,new,50,,no,\nb,1,5,old,9,,no,\nb,1,5,old,9,,no,\n"
    )
    assert log.rows.select("arm", "time", "dwell_seconds", "rating", "commented").rows() == [
        ("new", 10, 60, 2, True),
        ("new", 40, 50, None, False),
        ("old", 5, 9, None, False),
    ]
    assert log.provenance["merged"] == {"exact_duplicates": 1, "same_chapter": 1}
    assert log.provenance["disagreements"] == {"rating": 1}


def test_a_resent_event_counts_once_and_a_reused_id_loses_no_row(read):
    log = read("event_id,reader,chapter\n1,a,1\n1,b,1\n1,a,1\n1,a,2\n,b,2\n,b,3\n")
    assert log.rows.select("reader", "chapter").rows() == [("a", 1), ("a", 2), ("b", 1), ("b", 2), ("b", 3)]
    assert (log.provenance["merged"], log.provenance["reused_event_ids"]) == ({"exact_duplicates": 1}, 1)
    assert read("event_id,reader,time\ne1,a,12\ne1,a,10\ne2,a,20\n").rows["time"].to_list() == [10, 20]


def test_without_chapters_a_duplicate_must_match_in_ignored_columns_too(read):
    log = read("reader,time,video\na,1,x\na,1,y\na,1,x\n")
    assert len(log.rows) == 2
    assert log.provenance["merged"] == {"exact_duplicates": 1}


def test_a_blank_arm_that_cannot_be_told_is_a_group_of_its_own(read):
    log = read("reader,chapter,arm\na,1,x\na,2,y\na,3,\nb,1,\n")
    assert log.rows["arm"].to_list() == ["(blank)", "x", "y", "(blank)"]
    assert log.rows["stream"].to_list() == [0, 1, 2, 3]


def test_order_and_copies_make_no_difference(read):
    rows = [f"r{reader},{chapter},{reader * chapter}\n" for reader in range(40) for chapter in range(1, reader % 7 + 2)]
    clean = read("reader,chapter,words\n" + "".join(rows))
    noisy = rows + rows[::3] + rows[::5]
    random.Random(0).shuffle(noisy)
    log = read("reader,chapter,words\n" + "".join(noisy))
    assert_frame_equal(log.rows, clean.rows)
    assert log.provenance["rows_read"] - sum(log.provenance["merged"].values()) == len(rows)


def test_names_that_differ_only_in_spelling_get_a_warning(read):
    log = read("reader,chapter,arm\na,1,control\nb,1,Control\nc,1, control\n")
    assert set(log.rows["arm"]) == {"control", "Control"}
    assert "log-similar-names" in {f.rule for f in log.findings if f.severity == "warning"}


def test_an_accent_is_the_same_however_it_is_stored(read):
    log = read("reader,chapter,arm\na,1,caf\u00e9\na,2,cafe\u0301\na,3,\n")
    assert log.rows["arm"].to_list() == ["caf\u00e9"] * 3


def test_a_database_null_is_no_comment(read, refusal):
    assert read("reader,chapter,comment\na,1,NULL\na,2,no\n").rows["commented"].to_list() == [False, True]
    assert "commented=comment" in refusal("reader,chapter,comment\na,1,0\na,2,1\n")


def test_streams_have_no_gaps_when_each_reader_has_a_story_of_their_own(read):
    log = read("reader,scenario,chapter\n" + "".join(f"r{n},s{n},1\n" for n in range(9)))
    assert log.rows["stream"].to_list() == list(range(9))
