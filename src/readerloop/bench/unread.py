"""Prompt-only methods whose steering is not certain. Every figure that rests on it is null."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from readerloop.bench.experiment import Experiment
from readerloop.bench.summary import Summary
from readerloop.blocks import Floats
from readerloop.core.chat import Chat
from readerloop.core.chat.options import ModelOptions
from readerloop.core.results import Finding
from readerloop.methods.model_reading import MOST_READINGS, ChatReader
from readerloop.methods.prompt_reading import TO_GET_A_FIGURE, PromptReader

PROMPT_ONLY, UNREAD = "prompt-only", "prompt-unread"
WITHOUT_READING = ("trust", "story")
"""The measurements that need no reading."""
_STEERED, _UNSAID = "steering moved", "steering moved alone"
_MOST_UNSAID = 0.5
"""Words are coarser than numbers, so some of an honest method's steering does not show in its prompt."""
_NOISE, _FEWEST_OPPOSED = 3, 5
"""Levels that ignore buttons oppose about as many as they follow. One axis alone needs more evidence than all."""


def with_reader(
    experiment: Experiment, options: ModelOptions, max_calls: int | None, announce: Callable[[str], None]
) -> Experiment:
    """With the chat model that the options name, if they name one."""
    if not (keywords := options.chat_keywords()):
        return experiment
    chat = Chat(**keywords, concurrency=experiment.concurrency)
    reader = ChatReader(chat, experiment.story.axes, max_calls or MOST_READINGS, experiment.concurrency)
    announce(f"{chat.model} will be called once for each distinct prompt that needs it, up to {reader.limit:,} times.")
    return replace(experiment, reader=reader)


def unread_finding(subject: str, reason: str) -> Finding:
    message = f"It has no NCFU, nor any figure that rests on its steering: {reason}."
    return Finding(subject=subject, rule=UNREAD, severity="warning", message=message, evidence={"reason": reason})


def tallies(reader: PromptReader) -> dict[str, Floats]:
    """What only the sums over a whole run can judge."""
    sums = {_STEERED: reader.steered, _UNSAID: reader.unsaid}
    sums |= {f"followed {row}": count for row, count in enumerate(reader.followed)}
    sums |= {f"opposed {row}": count for row, count in enumerate(reader.opposed)}
    return {name: np.array([value]) for name, value in sums.items()}


def unread_methods(experiment: Experiment, summaries: Collection[Summary]) -> dict[str, Finding]:
    """A doubt in one scenario holds for all, or the overall figure would be of those that happened to be read."""
    found = {name: _doubt(name, summaries, len(experiment.story.axes)) for name in experiment.methods}
    return {name: finding for name, finding in found.items() if finding}


def _doubt(name: str, summaries: Collection[Summary], axes: int) -> Finding | None:
    def total(quantity: str) -> float:
        return sum(each.sums[name, quantity][:, 0].sum() for each in summaries if (name, quantity) in each.sums)

    if doubts := [each.findings[name, UNREAD] for each in summaries if (name, UNREAD) in each.findings]:
        return doubts[0]
    if total(_UNSAID) > _MOST_UNSAID * total(_STEERED):
        cause = "its `steering` moves where its prompt stays the same"
        return unread_finding(name, f"{cause}. Make `steering` give what the prompt asks for")
    counts = np.array([[total(f"{way} {row}") for way in ("followed", "opposed")] for row in range(axes)])
    excess = counts[:, 1] - _NOISE * counts[:, 0]
    if excess.sum() > 0 or excess.max() >= _FEWEST_OPPOSED:
        cause = "its stated levels move against readers' wishes, so their scale may be reversed"
        return unread_finding(name, f"{cause}. {TO_GET_A_FIGURE}")
    return None
