"""A log-linear model that adds the wishes that the rules miss, and withdraws those that it finds unlikely.

A feature has two weights: for a wish being made, and for its leaning toward the end of the axis that is spoken of. Each
mention of an axis gives odds of exp(made + leaning) for that end and exp(made - leaning) for the other, against 1 for
no wish. `benchmarks/train_comment_reader.py` fits the weights.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import groupby, repeat
from math import exp
from typing import Literal

from readerloop.comments.clauses import Clause
from readerloop.comments.evidence import Evidence, Signs, evidence_in, mood_of
from readerloop.comments.lexicon import Entry, Lexicon
from readerloop.comments.reading import AxisWish
from readerloop.comments.topics import Passage, TopicFinder
from readerloop.comments.wishes import wish_of_clause
from readerloop.story import Story

Weights = dict[str, dict[str, complex]]
"""By family and feature. The real part is "made" and the imaginary part "leaning", so that one sum adds up both."""

_LONGEST, _LONGEST_WHOLE, _LONGEST_TO_ADD = 400, 60, 32  # in phrases: the model was fitted on short comments
_ADD, _KEEP = 0.5, 0.5  # the least chance at which a wish is added, and at which a rule's wish stays
_KEEP_IN_LONG = 0.15  # the many words of a long comment count against a wish more than they should
_DOUBT = 0.15  # the greatest chance of the opposite at which a wish is added
_DIRECTIONS: tuple[Literal[-1, 1], ...] = (1, -1)


@cache
def shipped_weights() -> Weights:
    weights: Weights = {}
    for line in files(__package__).joinpath("weights.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        family, feature, made, leaning = line.split("\t")
        weights.setdefault(family, {})[feature] = complex(float(made), float(leaning))
    return weights


class SecondOpinion:
    def __init__(self, story: Story, lexicon: Lexicon, weights: Weights) -> None:
        self._finder, self._weights = TopicFinder(story, lexicon), weights
        self._axes = lexicon.heirs
        self._defaults = {axis: default for default, axis in lexicon.heirs.items()}

    def revise(
        self, wishes: tuple[AxisWish, ...], parsed: list[list[Clause]], entries: list[Entry], words: list[list[str]]
    ) -> tuple[AxisWish, ...]:
        """The rules' `wishes`, revised. The model is not asked where it could add nothing or the words are plain."""
        tags = {entry.tag for entry in entries}
        if "W" in tags or len(entries) > (_LONGEST if wishes else _LONGEST_TO_ADD):
            return wishes
        if "x" not in tags and (_ends_plainly(parsed) if wishes else not tags.isdisjoint("gpR")):
            return wishes
        passages = list(self._finder.passages(parsed, entries, words))
        ruled = {self._defaults.get(wish.axis, ""): wish.direction for wish in wishes}
        touched = {topic.axis for passage in passages for topic in passage.topics}
        if not touched or ("z" in tags and touched <= ruled.keys() and _ends_plainly(parsed)):
            return wishes
        if len(entries) > _LONGEST_WHOLE:
            return tuple(wish for wish in wishes if self._survives(wish, passages))
        return self._revised(wishes, ruled, passages)

    def _survives(self, wish: AxisWish, passages: list[Passage]) -> bool:
        """Whether a wish in a long comment is likely in any one sentence that names its axis."""
        axis = self._defaults.get(wish.axis, "")
        sentences = [list(own) for _, own in groupby(passages, lambda passage: passage.sentence)]
        naming = [own for own in sentences if any(_names(passage, axis) for passage in own)]
        return not naming or any(
            own[-1].clause.stop - own[0].clause.start > _LONGEST_WHOLE
            or self._stands_alone(axis, {axis: wish.direction}, own, _KEEP_IN_LONG)
            for own in naming
        )

    def _revised(
        self, wishes: tuple[AxisWish, ...], ruled: Mapping[str, int], passages: list[Passage]
    ) -> tuple[AxisWish, ...]:
        is_short = passages[-1].clause.stop <= _LONGEST_TO_ADD
        mood, keep = self._total(mood_of(passages)).real, _KEEP if is_short else _KEEP_IN_LONG
        for default, evidence in evidence_in(passages, ruled).items():
            axis = self._axes[default]
            if sum(wish.axis == axis for wish in wishes) > 1:
                continue
            chances, clause = self._chances(evidence, mood)
            if default in ruled and (
                _upholds(chances, ruled[default], keep) or self._stands_alone(default, ruled, passages, keep)
            ):
                continue
            if default in ruled:  # where the two disagree, neither is followed
                wishes = tuple(wish for wish in wishes if wish.axis != axis)
                continue
            for direction in _DIRECTIONS:
                if is_short and chances[direction] > _ADD and chances[-direction] < _DOUBT:
                    wishes += (wish_of_clause(clause, axis, direction),)
        return wishes

    def _stands_alone(self, axis: str, ruled: Mapping[str, int], passages: list[Passage], keep: float) -> bool:
        """Whether a rule's wish is likely in its own sentences: thanks in the next do not undo "so slow"."""
        naming = {passage.sentence for passage in passages if _names(passage, axis)}
        own = [passage for passage in passages if passage.sentence in naming] or passages
        chances, _ = self._chances(evidence_in(own, ruled)[axis], self._total(mood_of(own)).real)
        return _upholds(chances, ruled[axis], keep)

    def _chances(self, evidence: Evidence, mood: float) -> tuple[dict[int, float], Clause]:
        """The chance of each direction, and the clause that says most."""
        shared = mood + self._total(evidence.standing).real + self._total(evidence.wording)
        odds, said = {1: 0.0, -1: 0.0}, []
        for mention in evidence.mentions:
            own = self._total(mention.signs)
            made, upward = shared.real + own.real, shared.imag + own.imag * mention.end
            odds[1] += exp(made + upward)
            odds[-1] += exp(made - upward)
            said.append(made + abs(upward))
        total = 1 + odds[1] + odds[-1]
        return {1: odds[1] / total, -1: odds[-1] / total}, evidence.mentions[said.index(max(said))].clause

    def _total(self, signs: Signs) -> complex:
        total = 0j
        for family, features in signs:
            if weights := self._weights.get(family):
                total = sum(map(weights.get, features, repeat(0j)), total)
        return total


def _upholds(chances: Mapping[int, float], direction: int, keep: float) -> bool:
    return chances[direction] >= max(keep, chances[-direction])


def _names(passage: Passage, axis: str) -> bool:
    return any(topic.axis == axis and topic.is_term for topic in passage.topics)


def _ends_plainly(parsed: list[list[Clause]]) -> bool:
    """Whether the last sentence closes without praise, which could turn "less talk" into a report."""
    return "p" not in parsed[-1][-1].tags and "g" not in parsed[-1][-1].tags
