"""Warnings from a natural language inference model."""

import math
from collections.abc import Iterable
from pathlib import Path

from readerloop.checks.models.cache import Cache, key_of
from readerloop.checks.models.pairs import Pair, pairs_by_chapter
from readerloop.checks.models.scorer import Scorer
from readerloop.checks.prose.records import Chapter, Problem, Quote
from readerloop.story import Story

MAX_WARNINGS = 5
_LEAST_CONFIDENCE = 0.2
_SOFTNESS = 2.5
"""These models put most answers above 0.99 or below 0.01. Softened, their answers still rank."""
_CEILING = 0.85
"""A model's surest warning ranks below a rule's error."""


def nli_warnings(
    story: Story, chapters: Iterable[Chapter], *, model: str | None = None, cache: Path | None = None
) -> list[Problem]:
    """Each chapter's likeliest conflicts with what is established, surest first.

    `model` is a name on the Hugging Face hub or a folder, and `cache` a folder in which to keep its answers.
    """
    return warnings_from(Scorer(model), story, chapters, Cache(cache))


def warnings_from(scorer: Scorer, story: Story, chapters: Iterable[Chapter], answers: Cache) -> list[Problem]:
    """`nli_warnings`, with a model that may serve many stories."""
    warnings = []
    for pairs in pairs_by_chapter(story, chapters):
        forward = _odds([(pair.claim.text, pair.fact.text) for pair in pairs], scorer, answers)
        suspects = [(pair, odds) for pair, odds in zip(pairs, forward, strict=True) if odds > 0]
        backward = _odds([(pair.fact.text, pair.claim.text) for pair, _ in suspects], scorer, answers)
        found = [_warning(pair, one, other) for (pair, one), other in zip(suspects, backward, strict=True)]
        warnings += _surest(found)
    return warnings


def _odds(texts: list[tuple[str, str]], scorer: Scorer, cache: Cache) -> list[float]:
    keys = [key_of("nli", scorer.identity, *pair) for pair in texts]
    known = {key: odds for key, odds in cache.get(keys).items() if isinstance(odds, float) and math.isfinite(odds)}
    if missing := {key: pair for key, pair in zip(keys, texts, strict=True) if key not in known}:
        new = dict(zip(missing, scorer(list(missing.values())), strict=True))
        cache.put(new)
        known |= new
    return [known[key] for key in keys]


def _warning(pair: Pair, forward: float, backward: float) -> Problem:
    belief = (1 + math.tanh((forward + backward) / 4 / _SOFTNESS)) / 2
    return Problem(
        rule="nli-conflict",
        severity="warning",
        rate=None,
        message=f"This may contradict what is known of {pair.fact.names[0]}. Change one of the two, or waive it.",
        quote=pair.claim.source.quote,
        against=pair.fact.source.quote,
        confidence=round(_CEILING * belief * pair.closeness, 3),
    )


def _surest(warnings: list[Problem]) -> list[Problem]:
    """At most one for each sentence."""
    best: dict[Quote, Problem] = {}
    for warning in sorted(warnings, key=lambda warning: -warning.confidence):
        if warning.confidence >= _LEAST_CONFIDENCE:
            best.setdefault(warning.quote, warning)
    return list(best.values())[:MAX_WARNINGS]
