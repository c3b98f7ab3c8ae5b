"""How well and how fast the comment reader reads, through the receipts of `Engine.observe`.

    python benchmarks/comment_reader.py [--rows] [PATH ...]

A `.jsonl` file has a line for each comment, with its wishes and the characters of its story:

    {"comment": "More Ines", "wishes": [{"kind": "focus", "subject": "Ines", "direction": 1}], "names": ["Ines"]}

The rules were developed on `comments/wishes-*.jsonl`, so those give no fair score. A folder holds `books.jsonl`,
the book reviews of DMASTE (Xu et al., Findings of ACL 2023), whose `test` part is reported apart from `dev`.
"""

import argparse
import json
import re
import time
from collections import Counter
from pathlib import Path
from typing import Any

from readerloop import Engine, Feedback, Story
from readerloop.comments import CommentReader
from readerloop.core.english import STOP_WORDS, noun_stem
from readerloop.core.records import Receipt, Wish
from readerloop.core.text import printable

Row = dict[str, Any]

KINDS = ("axis", "limit", "focus", "pairing", "form", "plot", "report")
PACE = re.compile(r"\b(slow|pace|pacing|drag|rush|plod)", re.IGNORECASE)
OTHER_AXES = re.compile(r"\b(action|roman[ct]|humou?r|predictable|dark|dialog|descri|detail|wordy|depress)", re.I)
TYPICAL = ["Far too slow.", "Loved the banter, more of that!", "Good chapter, but a bit less romance at court please."]
REPEATS = (
    "no rats, ",
    "please ",
    "he should ",
    "more of ",
    "i hope ",
    "too ",
    "a",
    '"',
    "'a ",
    "Ann and ",
    "* ",
    "no. ",
)


def rows_of(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]


def show(label: str, count: int, total: int) -> None:
    print(f"  {label}: {count} of {total}" + (f" ({count / total:.1%})" if total else ""))


def receipt_for(comment: str, names: list[str]) -> Receipt:
    engine = Engine(Story(characters=[{"name": name} for name in dict.fromkeys(names)]))
    return engine.observe(Feedback(event_id="e", reader="r", chapter=1, comment=comment))


def stems(phrase: str | None) -> set[str]:
    words = re.findall(r"\w+", (phrase or "").lower())
    return {noun_stem(word) for word in words if len(word) > 2 and word not in STOP_WORDS} or set(words)


def agrees(label: Row, wish: Wish) -> bool:
    """Subjects agree if they share a word's stem. Either character of a pairing will do."""
    if (label["kind"], label["direction"]) != (wish.kind, wish.direction):
        return False
    named = stems(wish.subject) | (stems(wish.detail) if wish.kind == "pairing" else set())
    return wish.kind in ("plot", "report") or bool(stems(label["subject"]) & named)


def tally(row: Row, receipt: Receipt) -> Counter[str]:
    if not row["wishes"]:
        is_applied = any(wish.status == "applied" for wish in receipt.wishes)
        return Counter(idle=1, applied=is_applied, imagined=bool(receipt.wishes), puzzled=receipt.unread)
    counts = Counter(asking=1, heard=int(bool(receipt.wishes) or receipt.unread))
    for label in row["wishes"]:
        matches = [wish for wish in receipt.wishes if agrees(label, wish)]
        for group in (label["kind"], "all"):
            counts[group] += 1
            counts[f"{group} right"] += bool(matches)
            counts[f"{group} sure"] += any(wish.status != "suggested" for wish in matches)
    applied = [wish for wish in receipt.wishes if wish.status == "applied"]
    counts["astray"] = any(not any(agrees(label, wish) for label in row["wishes"]) for wish in applied)
    return counts


def score_wishes(rows: list[Row], *, shows_rows: bool) -> None:
    counts: Counter[str] = Counter()
    for row in rows:
        receipt = receipt_for(row["comment"], row.get("names", []))
        own = tally(row, receipt)
        counts.update(own)
        if shows_rows and (own["all right"] < own["all"] or own["imagined"] or own["astray"]):
            labels = [(label["kind"], label["subject"], label["direction"]) for label in row["wishes"]]
            read = [(wish.kind, wish.subject, wish.direction, wish.status) for wish in receipt.wishes]
            print(printable(f"{row['comment']} | labelled {labels} | read {read}{' unread' * receipt.unread}"))
    show("wishes with the right kind, subject and direction", counts["all right"], counts["all"])
    show("  and not only suggested", counts["all sure"], counts["all"])
    for kind in filter(counts.__getitem__, KINDS):
        show(f"  {kind} ({counts[f'{kind} sure']} not only suggested)", counts[f"{kind} right"], counts[kind])
    show("comments with a wish that are read or unread", counts["heard"], counts["asking"])
    show("comments with a wish that get another applied", counts["astray"], counts["asking"])
    show("comments with no wish that get one applied", counts["applied"], counts["idle"])
    show("  that get a wish of any status", counts["imagined"], counts["idle"])
    show("  that are unread", counts["puzzled"], counts["idle"])


def complains(review: Row, subject: re.Pattern[str]) -> bool:
    spans = (f"{label['aspect']} {label['opinion']}" for label in review["labels"] if label["polarity"] == "NEG")
    return any(subject.search(span) for span in spans)


def score_reviews(reviews: list[Row]) -> None:
    """People labelled what each review praises and blames. One that only praises is taken to ask for nothing."""
    read = [(review, receipt_for(review["text"], [])) for review in reviews]
    moved = [(review, {wish.subject for wish in each.wishes if wish.kind == "axis"}) for review, each in read]
    pace = ["pace" in axes for review, axes in moved if complains(review, PACE)]
    other = [bool(axes - {"pace"}) for review, axes in moved if complains(review, OTHER_AXES)]
    happy = [each for review, each in read if all(label["polarity"] == "POS" for label in review["labels"])]
    counts = sum((tally({"wishes": []}, each) for each in happy), Counter[str]())
    show("pace complaints with a pace wish", sum(pace), len(pace))
    show("complaints on another axis with such a wish", sum(other), len(other))
    show("all-positive reviews that get a wish applied", counts["applied"], len(happy))
    show("  that get a wish of any status", counts["imagined"], len(happy))
    show("  that are unread", counts["puzzled"], len(happy))


def microseconds(reader: CommentReader, texts: list[str], rounds: int) -> float:
    for text in texts:
        reader.read(text)
    start = time.process_time()
    for text in texts * rounds:
        reader.read(text)
    return (time.process_time() - start) / (rounds * len(texts)) * 1e6


def show_speed(reader: CommentReader) -> None:
    print(f"CPU time\n  a typical comment: {microseconds(reader, TYPICAL, 500):.0f} µs")
    for length in (2_000, 20_000):
        usual = microseconds(reader, [(" ".join(TYPICAL) * 250)[:length]], 3)
        worst = max(microseconds(reader, [(each * length)[:length]], 1) for each in REPEATS)
        print(f"  {length:,} characters: {usual:,.0f} µs, and {worst:,.0f} µs for the worst repeated phrase")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, help="With none, the speed is measured")
    parser.add_argument("--rows", action="store_true", help="Print each comment of a .jsonl file that is misread")
    arguments = parser.parse_args()
    for path in arguments.paths:
        if path.is_dir():
            reviews = rows_of(path / "books.jsonl")
            for part in ("dev", "test"):
                print(f"Reviews, {part}")
                score_reviews([review for review in reviews if (review["split"] == "dev") == (part == "dev")])
        else:
            print(path.name)
            score_wishes(rows_of(path), shows_rows=arguments.rows)
    if not arguments.paths:
        show_speed(CommentReader(Story()))


if __name__ == "__main__":
    main()
