from readerloop import Engine, Story
from readerloop.service.author import overview


def test_a_kept_overview_shows_no_word_that_was_since_erased(sqlite_url, monkeypatch):
    monkeypatch.setattr(overview, "_QUICK", 0)
    monkeypatch.setattr(overview, "_REUSE", 1e6)
    story = Story()
    with Engine(story, sqlite_url) as engine:
        for reader, limit in ("ana", "spiders"), ("ben", "rats"), ("cy", "rats"):
            comment = f"No {limit}, please. This chapter repeats the last."
            engine.observe({"event_id": "e", "reader": reader, "chapter": 1, "comment": comment})
        overviews = overview.Overviews(sqlite_url, story, engine)
        before = overviews.current()
        engine.forget("ana")
        engine.retract("ben", "e")
        after = overviews.current()
    assert (after.made, len(before.reports), len(before.wishes)) == (before.made, 3, 2)
    assert ([each.reader for each in after.reports], [each.subject for each, _ in after.wishes]) == (["cy"], ["rats"])
