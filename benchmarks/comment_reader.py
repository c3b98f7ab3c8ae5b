"""How well and how fast the comment reader reads.

    python benchmarks/comment_reader.py [REVIEWS_FOLDER] [COMMENTS ...]

The folder holds `books.jsonl`, the book reviews of DMASTE (Xu et al., Findings of ACL 2023). Its `test` part is
reported apart from `dev`, which the reader was developed on. A file of comments has a line such as
`{"comment": "Too slow", "wishes": {"pace": 1}}` for each, or is a `.txt` file like those in `comments/`.
"""

import argparse
import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from readerloop.comments import CommentReader
from readerloop.story import Story

Labelled = tuple[str, dict[str, int]]

PACE = re.compile(r"\b(slow|pace|pacing|drag|rush|plod)", re.IGNORECASE)
OTHER_AXES = re.compile(r"\b(action|roman[ct]|humou?r|predictable|dark|dialog|descri|detail|wordy|depress)", re.I)
TYPICAL = ["Far too slow.", "Loved the banter, more of that!", "Good chapter, but a bit less romance at court please."]


def rows_of(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]


def sections(path: Path) -> Iterator[Labelled]:
    """Each line, with the directions of the heading above it, such as `[pace+ humor-]`."""
    wishes: dict[str, int] = {}
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        if line.startswith("["):
            wishes = {word[:-1]: int(word[-1] + "1") for word in line.strip("[]").split()}
        elif line and not line.startswith("#"):
            yield line, wishes


def labelled(path: Path) -> list[Labelled]:
    return list(sections(path)) if path.suffix == ".txt" else [(row["comment"], row["wishes"]) for row in rows_of(path)]


def show(label: str, count: int, total: int) -> None:
    print(f"  {label}: {count} of {total}" + (f" ({count / total:.1%})" if total else ""))


def complains(review: dict[str, Any], subject: re.Pattern[str]) -> bool:
    spans = (f"{label['aspect']} {label['opinion']}" for label in review["labels"] if label["polarity"] == "NEG")
    return any(subject.search(span) for span in spans)


def score_reviews(reader: CommentReader, reviews: list[dict[str, Any]]) -> None:
    read = [(review, {wish.axis for wish in reader.read(review["text"]).wishes}) for review in reviews]
    pace = ["pace" in axes for review, axes in read if complains(review, PACE)]
    other = [bool(axes - {"pace"}) for review, axes in read if complains(review, OTHER_AXES)]
    happy = [bool(axes) for review, axes in read if all(label["polarity"] == "POS" for label in review["labels"])]
    show("pace complaints with a pace wish", sum(pace), len(pace))
    show("complaints on another axis with such a wish", sum(other), len(other))
    show("all-positive reviews with a wish", sum(happy), len(happy))


def score_comments(reader: CommentReader, comments: list[Labelled]) -> None:
    """A comment is wrong if any wish is reversed, else missed if any is absent."""
    counts: Counter[str] = Counter()
    for text, wishes in comments:
        found = {wish.axis: wish.direction for wish in reader.read(text).wishes}
        if not wishes:
            counts.update({"idle": 1, "moved": bool(found)})
            continue
        agreement = min(found.get(axis, 0) * direction for axis, direction in wishes.items())
        counts.update(["asking", "right" if agreement > 0 else "wrong" if agreement < 0 else "missed"])
        counts["extra"] += bool(found.keys() - wishes.keys())
    for outcome in ("right", "wrong", "missed"):
        show(outcome, counts[outcome], counts["asking"])
    show("with a wish on a further axis", counts["extra"], counts["asking"])
    show("false moves, of comments that ask for nothing", counts["moved"], counts["idle"])
    print(f"  CPU time: {microseconds(reader, [text for text, _ in comments], 3):.0f} µs a comment")


def microseconds(reader: CommentReader, texts: list[str], rounds: int) -> float:
    start = time.process_time()
    for text in texts * rounds:
        reader.read(text)
    return (time.process_time() - start) / (rounds * len(texts)) * 1e6


def show_speed(reader: CommentReader) -> None:
    start = time.process_time()
    CommentReader(Story())
    print(f"CPU time\n  building a further reader: {(time.process_time() - start) * 1e3:.1f} ms")
    print(f"  a typical comment: {microseconds(reader, TYPICAL, 2000):.0f} µs")
    for length in (2_000, 20_000):
        print(f"  {length:,} characters: {microseconds(reader, [(' '.join(TYPICAL) * 250)[:length]], 10):,.0f} µs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path)
    reader = CommentReader(Story())
    for path in parser.parse_args().paths:
        if path.is_dir():
            reviews = rows_of(path / "books.jsonl")
            for title, is_dev in (("Reviews developed on", True), ("Other reviews", False)):
                print(title)
                score_reviews(reader, [review for review in reviews if (review["split"] == "dev") == is_dev])
        else:
            print(path.name)
            score_comments(reader, labelled(path))
    show_speed(reader)


if __name__ == "__main__":
    main()
