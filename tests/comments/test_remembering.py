import json
from pathlib import Path

from readerloop.comments import reader_for
from readerloop.comments.reader import remembering
from readerloop.starter import example_story

LABELLED = Path(__file__).parents[2] / "benchmarks" / "comments" / "wishes-1.jsonl"


def test_what_was_read_before_changes_no_reading():
    alone = [json.loads(line)["comment"] for line in LABELLED.read_text(encoding="utf-8").splitlines()[:30]]
    texts = [*alone, *(f"{first}\n{second}" for first, second in zip(alone, reversed(alone), strict=True))]
    reader = reader_for(example_story())
    readings = list(map(reader.read, texts))
    assert sum(bool(each.requests) for each in readings) > 20
    assert list(map(remembering(reader), texts)) == readings
