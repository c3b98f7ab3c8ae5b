"""Fit the weights of the comment reader's second stage, and write them into the package.

    python benchmarks/train_comment_reader.py [--leave-out FILE ...]

It learns from the model-labelled comments in `comments/` and in the tests, and from the frames of both, filled with
words of each axis. Run it after any change to the words, rules or features. Files that are left out can then be scored
by `comment_reader.py`.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from comment_reader import Labelled, labelled, sections
from numpy.typing import NDArray

from readerloop import comments
from readerloop.comments import axis_words, topic_words
from readerloop.comments.clauses import sentences
from readerloop.comments.evidence import Signs, evidence_in, mood_of
from readerloop.comments.lexicon import Lexicon, phrases
from readerloop.comments.tokens import tokenise
from readerloop.comments.topics import TopicFinder
from readerloop.comments.wishes import wishes_in
from readerloop.story import Story

Floats = NDArray[np.float64]
Feature = tuple[str, str]
Word = tuple[str, str, int]

DATA = Path(__file__).with_name("comments")
FRAMES = DATA / "frames.txt"
TESTED = Path(__file__).parents[1] / "tests/comments/comments.txt"
PLAIN_FRAMES = TESTED.with_name("plain_frames.txt")
SEED, FILLS, JOINS, STEPS = 0, 4, 2400, 200
RATE, RIDGE, LASSO = 0.15, 2.0, 0.3
TRUSTED = {"standing": 6.0, "rule": 4.0, "ruled": 4.0, "is": 8.0, "cues": 4.0, "leaning T": 5.0, "tags before T": 4.0}
"""How many times lighter the ridge penalty is on these families."""


@dataclass
class Case:
    """One axis of one comment. Each mention has features, each with the direction that it speaks of, or 0."""

    direction: int
    mentions: list[list[tuple[Feature, int]]]


def terms(tags: str) -> list[Word]:
    return [
        (" ".join(phrase), axis, int(key[1] + "1"))
        for axis, lists in axis_words.WORDS.items()
        for key, listing in lists.items()
        if key[0] in tags
        for phrase in sorted(phrases(listing))
        if len(phrase) < 3
    ]


def pointers(lists: dict[str, str]) -> list[Word]:
    return [(word, key[:-1], int(key[-1] + "1")) for key, words in lists.items() for word in words.split()]


def filled_frames() -> Iterator[Labelled]:
    draw, things, qualities = random.Random(SEED), terms("TU"), terms("Q")
    topics, hints = pointers(topic_words.TOPICS), pointers(topic_words.HINTS)
    for frame, slots in [*sections(FRAMES), *sections(PLAIN_FRAMES)]:
        for fill in range(FILLS):
            first = draw.choice(qualities if "{quality}" in frame else topics if fill % 2 else things)
            second = draw.choice([word for word in draw.choice([things, topics]) if word[1] != first[1]])
            words = {"thing": first, "quality": first, "other": second, "prop": draw.choice(hints)}
            text = frame.format_map({slot: word[0] for slot, word in words.items()})
            yield text, {words[slot][1]: words[slot][2] * direction for slot, direction in slots.items()}


def joined(examples: list[Labelled]) -> Iterator[Labelled]:
    """Longer comments, made by adding remarks that ask for nothing."""
    draw, idle = random.Random(SEED), [example for example in examples if not example[1]]
    plain = [example for example in labelled(TESTED) if example[1]]
    for _ in range(JOINS):
        parts = [draw.choice(draw.choice([examples, idle, plain])), *draw.sample(idle, draw.randint(1, 2))]
        wishes = parts[0][1]
        draw.shuffle(parts)
        yield ". ".join(text for text, _ in parts), wishes


def training_set(examples: list[Labelled]) -> list[Labelled]:
    """Comments that ask for nothing count double: a false move costs more than a miss."""
    return [*examples, *(example for example in examples if not example[1]), *joined(examples), *filled_frames()]


def signed(signs: Signs, direction: int) -> list[tuple[Feature, int]]:
    return sorted(((family, feature), direction) for family, features in signs for feature in features)


def cases_of(examples: list[Labelled]) -> Iterator[Case]:
    lexicon = Lexicon(Story())
    finder = TopicFinder(Story(), lexicon)
    for text, wishes in examples:
        entries, words = lexicon.entries(tokenise(text, lexicon.words))
        parsed = sentences(entries)
        ruled = {wish.axis: wish.direction for wish in wishes_in(parsed)}
        passages = list(finder.passages(parsed, entries, words))
        for axis, evidence in evidence_in(passages, ruled).items():
            shared = signed(mood_of(passages) + evidence.standing, 0) + signed(evidence.wording, 1)
            yield Case(wishes.get(axis, 0), [shared + signed(said.signs, said.end) for said in evidence.mentions])


class Likelihood:
    """The model of `second_opinion` over all cases at once."""

    def __init__(self, cases: list[Case], features: list[Feature]) -> None:
        column = {feature: index for index, feature in enumerate(features)}
        mentions = [mention for case in cases for mention in case.mentions]
        cells = [
            (row, column[name], end) for row, named in enumerate(mentions) for name, end in named if name in column
        ]
        self._rows, self._columns, self._ends = np.array(cells).T.copy()
        self._case = np.repeat(np.arange(len(cases)), [len(case.mentions) for case in cases])
        self._truth = np.array([case.direction for case in cases])

    def gradient(self, weights: Floats) -> Floats:
        """Of the negative log-likelihood. The rows of `weights` are "made" and "leaning"."""
        made = np.bincount(self._rows, weights[0][self._columns])
        upward = np.bincount(self._rows, weights[1][self._columns] * self._ends)
        up, down = np.exp(made + upward), np.exp(made - upward)
        ups, downs = np.bincount(self._case, up), np.bincount(self._case, down)
        up *= (1 / (1 + ups + downs) - (self._truth > 0) / ups)[self._case]
        down *= (1 / (1 + ups + downs) - (self._truth < 0) / downs)[self._case]
        by_cell = (up + down)[self._rows], (up - down)[self._rows] * self._ends
        return np.array([np.bincount(self._columns, part) for part in by_cell])


def fit(cases: list[Case]) -> dict[Feature, Floats]:
    """Proximal Adam, under an elastic net."""
    counts = Counter(name for case in cases for name in {name for mention in case.mentions for name, _ in mention})
    features = sorted(name for name, count in counts.items() if count > 1)
    likelihood = Likelihood(cases, features)
    ridge = np.array([RIDGE / TRUSTED.get(family, 1.0) for family, _ in features])
    weights, mean, square = np.zeros((3, 2, len(features)))
    for step in range(1, STEPS + 1):
        gradient = likelihood.gradient(weights) + ridge * weights
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        rate = RATE * (1 - step / (STEPS + 1)) / (np.sqrt(square / (1 - 0.99**step)) + 1.0)
        weights = weights - rate * mean
        weights = np.sign(weights) * np.maximum(np.abs(weights) - rate * LASSO, 0)
    return {name: pair for name, pair in zip(features, weights.T.round(2) + 0.0, strict=True) if abs(pair).max() > 0.02}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--leave-out", nargs="*", type=Path, default=[], metavar="FILE")
    skipped = {path.resolve() for path in [FRAMES, *parser.parse_args().leave_out]}
    paths = [path for path in [*sorted(DATA.glob("*.txt")), TESTED] if path.resolve() not in skipped]
    examples = [example for path in paths for example in labelled(path)]
    weights = fit(list(cases_of(training_set(examples))))
    rows = [f"{family}\t{feature}\t{made:g}\t{leaning:g}\n" for (family, feature), (made, leaning) in weights.items()]
    table = Path(comments.__file__).with_name("weights.tsv")
    table.write_text("family\tfeature\tmade\tleaning\n" + "".join(rows), encoding="utf-8", newline="\n")
    print(f"{len(rows):,} features from {len(examples):,} comments, in {table}")


if __name__ == "__main__":
    main()
