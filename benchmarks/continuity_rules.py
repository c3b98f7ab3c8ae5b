"""How often the continuity rules cry wolf, how many planted errors they find, and how fast they read.

Run `python benchmarks/continuity_rules.py NOVELS_DIR`. The folder holds a JSON Lines file for each story file in
`novels/`, under the same name, with a `chapter` and its `text` on each line. Times are CPU time.

The story files and everything in `planted/` are model-labelled, and were written without sight of the rules. In
`errors.jsonl`, a row with `extra` adds invented facts to a novel's cast, for the planted sentences only.
"""

import argparse
import json
import random
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

from readerloop import Story, load_story
from readerloop.checks.prose import check_prose
from readerloop.checks.prose.records import Chapter, ProseProblem

HERE = Path(__file__).parent
NOVELS = ("the-hound-of-the-baskervilles", "the-time-machine", "treasure-island")
HELD_OUT = "treasure-island"
PARTS = ("clean", "planted", "cases", "speed")
RECALL_TARGETS = {"status": 0.8, "attributes": 0.6, "relations": 0.6}
SERIALS = (100_000, 1_000_000)
SENTENCE_END = re.compile(r"(?<=[a-z]{4}[.!?]) (?=[A-Z])")

Row = dict[str, Any]
Novels = dict[str, list[Chapter]]


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def read_novel(folder: Path, name: str) -> list[Chapter]:
    return [Chapter(int(row["chapter"]), row["text"]) for row in read_rows(folder / f"{name}.jsonl")]


def story_of(name: str) -> Story:
    return load_story(HERE / "novels" / f"{name}.yaml")


def count_words(chapters: list[Chapter]) -> int:
    return sum(len(chapter.text.split()) for chapter in chapters)


def errors_in(problems: list[ProseProblem]) -> list[ProseProblem]:
    return [problem for problem in problems if problem.severity == "error"]


def share(hits: int, total: int) -> str:
    return f"{hits / total:.2f} ({hits}/{total})" if total else "null (none to count)"


def report_clean(novels: Novels, misses: bool) -> None:
    print("Unchanged novels (target: at most 0.1 false errors per 10,000 words)")
    for name, chapters in novels.items():
        problems = check_prose(story_of(name), chapters).problems
        errors, words = errors_in(problems), count_words(chapters)
        print(
            f"  {name}{' (held out)' if name == HELD_OUT else ''}: {len(errors) / words * 10_000:.2f}"
            f" ({len(errors)} in {words:,} words), {len(problems) - len(errors)} warnings"
        )
        if misses:
            for error in errors:
                print(f"    chapter {error.quote.chapter}, {error.rule}: {error.quote.text}\n      {error.message}")


def with_extra(story: Story, extra: dict[str, Row]) -> Story:
    data = story.to_dict()
    cast = {character["name"]: character for character in data["characters"]}
    for name, additions in extra.items():
        for key, facts in additions.items():
            cast[name][key] = cast[name].get(key, {}) | facts
    return Story.from_dict(data)


def plant(text: str, sentence: str, rng: random.Random) -> str:
    """Put the sentence before a paragraph with no speech in it, or between two of that paragraph's sentences.

    Where a whole chapter is spoken, the sentence stands alone before any paragraph.
    """
    paragraphs = [line for line in text.splitlines() if line.strip()]
    plain = [index for index, paragraph in enumerate(paragraphs) if not re.search('[“”"]', paragraph)]
    index = rng.choice(plain or range(len(paragraphs)))
    paragraph = paragraphs[index]
    gaps = [gap.end() for gap in SENTENCE_END.finditer(paragraph)] if plain else []
    if gaps and rng.random() < 0.5:
        gap = rng.choice(gaps)
        paragraphs[index] = f"{paragraph[:gap]}{sentence} {paragraph[gap:]}"
    else:
        paragraphs.insert(index, sentence)
    return "\n\n".join(paragraphs)


def letters(text: str) -> str:
    return re.sub(r"\W+", "", text).casefold()


def is_found(story: Story, chapters: list[Chapter], row: Row, seed: int) -> bool:
    """Whether an error quotes the planted words. Each is planted alone, so that none can hide or reveal another."""
    chapter = chapters[row["chapter"] - 1]
    changed = replace(chapter, text=plant(chapter.text, row["text"], random.Random(f"{seed} {row['text']}")))
    errors = errors_in(check_prose(story, [*chapters[: chapter.number - 1], changed]).problems)
    planted = letters(row["text"])
    quotes = (letters(error.quote.text) for error in errors if error.quote.chapter == chapter.number)
    return any(quote and (quote in planted or planted in quote) for quote in quotes)


def report_planted(novels: Novels, seed: int, misses: bool) -> None:
    print("Recall of planted errors (model-labelled)")
    rows = read_rows(HERE / "planted" / "errors.jsonl")
    extras = {row["novel"]: row["extra"] for row in rows if "extra" in row}
    stories = {name: with_extra(story_of(name), extras.get(name, {})) for name in novels}
    groups = {"development": [name for name in novels if name != HELD_OUT], "held out": [HELD_OUT]}
    for group, names in groups.items():
        for kind, target in RECALL_TARGETS.items():
            chosen = [row for row in rows if row.get("kind") == kind and row["novel"] in novels.keys() & names]
            missed = [row for row in chosen if not is_found(stories[row["novel"]], novels[row["novel"]], row, seed)]
            if chosen:
                print(f"  {group}, {kind}: {share(len(chosen) - len(missed), len(chosen))}, target {target}")
            if misses:
                for row in missed:
                    print(f"    {row['novel']}, chapter {row['chapter']}: {row['text']}")


def report_cases(misses: bool) -> None:
    print("Canon-and-passage cases (model-labelled; aim: precision 0.9 at recall 0.4)")
    cases = read_rows(HERE / "planted" / "cases.jsonl")
    flagged = []
    for line, case in enumerate(cases, 1):
        story = Story.from_dict({"canon": [case["canon"]]})
        errors = errors_in(check_prose(story, [Chapter(1, case["passage"])]).problems)
        if errors:
            flagged.append(case)
        if misses and bool(errors) != case["contradicts"]:
            print(
                f"    line {line}: " + (f"false error: {errors[0].quote.text}" if errors else f"missed {case['kind']}")
            )
    hits = sum(case["contradicts"] for case in flagged)
    positives = sum(case["contradicts"] for case in cases)
    print(f"  precision {share(hits, len(flagged))}, recall {share(hits, positives)}")


def serial(chapters: list[Chapter], words: int) -> Iterator[Chapter]:
    """The chapters over and over, renumbered, until there are that many words."""
    for number, chapter in enumerate(cycle(chapters), 1):
        if words <= 0:
            return
        yield replace(chapter, number=number)
        words -= count_words([chapter])


def seconds_for(story: Story, chapters: list[Chapter]) -> float:
    start = time.process_time()
    check_prose(story, chapters)
    return time.process_time() - start


def report_speed(novels: Novels) -> None:
    print("Speed (target: ten times the words in at most 12 times as long)")
    for name, chapters in novels.items():
        print(f"  {name}: {count_words(chapters) / seconds_for(story_of(name), chapters):,.0f} words a second")
    times = []
    for size in SERIALS:
        chapters = list(serial(novels[NOVELS[0]], size))
        times.append(seconds_for(story_of(NOVELS[0]), chapters))
        words = count_words(chapters)
        print(f"  a serial of {words:,} words: {times[-1]:.2f} s, {words / times[-1]:,.0f} words a second")
    print(f"  {SERIALS[1] // SERIALS[0]} times the words take {times[1] / times[0]:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("novels_dir", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    parser.add_argument("--misses", action="store_true", help="list the false errors and what was not found")
    parser.add_argument("--development", action="store_true", help="leave out the held-out novel")
    parser.add_argument("--seed", type=int, default=0, help="decides where the sentences are planted")
    args = parser.parse_args()
    names = [name for name in NOVELS if not (args.development and name == HELD_OUT)]
    novels = {name: read_novel(args.novels_dir, name) for name in names}
    if "clean" in args.only:
        report_clean(novels, args.misses)
    if "planted" in args.only:
        report_planted(novels, args.seed, args.misses)
    if "cases" in args.only:
        report_cases(args.misses)
    if "speed" in args.only:
        report_speed(novels)


if __name__ == "__main__":
    main()
