"""The levels that a prompt asks for, where they are certain. A guess would score the wording and not the method."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from readerloop.blocks import Brief, Floats, Layout

Levels = Mapping[str, float]
ModelReader = Callable[[Sequence[str]], Sequence[Levels]]

GIVE_STEERING = "Add `steering` to the method"
TO_GET_A_FIGURE = f"{GIVE_STEERING}, or name a chat model as the reader with --base-url and --model"
_LINK = r"""[ \t"'`*_:=|>]+(?:(?:is|at|to|of) )?"""
_NUMBER = r"(0,\d+|1,0+(?!\d)|\d{1,3}(?:\.\d+)?|\.\d+)(?: ?(%)|(?: ?/ ?| out of )(100|10)(?!\d))?"
_AT_DEFAULT = 0.006
"""What rounding to two decimals can do."""


class UnreadError(Exception):
    """What a prompt asks for is not certain. The message says why, and how to get a figure."""


class Untouched(NamedTuple):
    """What a reader who gave no feedback gets."""

    prompt: str
    steering: Levels | None


class PromptReader:
    """Reads one method's prompts, across its instances.

    The levels come from its `steering`, else from a chat model, else from the text. Text is read only if it is the
    untouched prompt with other numbers after the names of axes, and the untouched numbers are the story's defaults.
    """

    def __init__(self, layout: Layout, model: ModelReader | None = None) -> None:
        self._layout, self._model = layout, model
        self.untouched: dict[tuple[int, int], Untouched] = {}
        """By chapter and context."""
        self.steered, self.unsaid = 0.0, 0.0
        """The squares of how far `steering` moved, and of how far it moved while the prompt stayed the same."""
        self.followed, self.opposed = np.zeros((2, len(layout.axes)))
        """By axis, the buttons after which its stated level moved their way, and the other way."""
        self._axes = {axis.lower(): axis for axis in layout.axes}
        names = "|".join(map(re.escape, sorted(layout.axes, key=len, reverse=True)))
        self._stated = re.compile(rf"(?<![\w-])({names})({_LINK}){_NUMBER}", re.IGNORECASE)
        self._split = lru_cache(maxsize=4096)(self._form_and_levels)

    def levels(self, prompts: Sequence[str], steering: Sequence[Levels] | None, untouched: Untouched) -> Floats:
        """Axis by reader. Raises `UnreadError`."""
        if steering is not None:
            levels = self._layout.table(steering)
            self._weigh(prompts, levels, untouched)
            return levels
        if self._model:
            return self._layout.table(self._model(prompts))
        form, usual = self._split(untouched.prompt)
        if np.abs(self._layout.table([usual]) - self._layout.default).max() > _AT_DEFAULT:
            raise _unread("its levels before any feedback are not the story's defaults, so their scale is unknown")
        read = list(map(self._split, prompts))
        if any(own != form or levels.keys() != usual.keys() for own, levels in read):
            raise _unread("its prompt changes in more than stated levels, so a figure would depend on the wording")
        return self._layout.table([levels for _, levels in read])

    def briefs(self, prompts: Sequence[str], untouched: Untouched) -> list[Brief]:
        """A prompt that differs from the untouched one only in its levels holds no reader's limits."""
        if any(self._split(prompt)[0] != self._split(untouched.prompt)[0] for prompt in prompts):
            cause = "which limits its prompt keeps would depend on the wording"
            raise UnreadError(f"{cause}. Add a `plan` that lists `limits`, or leave out the scenario limits")
        return [Brief()] * len(prompts)

    def follow(self, wants: Floats, moves: Floats) -> None:
        """The words around stated levels could turn their scale round, which shows in how they answer buttons."""
        if not self._model:
            self.followed += (wants * moves > 0).sum(axis=1)
            self.opposed += (wants * moves < 0).sum(axis=1)

    def _form_and_levels(self, prompt: str) -> tuple[str, Levels]:
        levels: dict[str, float] = {}

        def blank(match: re.Match[str]) -> str:
            name, link, number, percent, scale = match.groups()
            axis = self._axes.get(name.lower())
            level = float(number.replace(",", ".")) / (100 if percent else int(scale or 1))
            if axis is None or level > 1:
                return match[0]
            if axis in levels:
                raise _unread("its prompt states two levels for one axis")
            levels[axis] = level
            return f"\0{link}{percent}{scale}"

        return self._stated.sub(blank, prompt), levels

    def _weigh(self, prompts: Sequence[str], levels: Floats, untouched: Untouched) -> None:
        usual = self._layout.table([untouched.steering or {}])
        alike: dict[str, list[int]] = {}
        for column, prompt in enumerate(prompts):
            alike.setdefault(prompt, []).append(column)
        self.steered += float(np.square(levels - usual).sum())
        for prompt, columns in alike.items():
            said = usual if prompt == untouched.prompt else levels[:, columns].mean(axis=1, keepdims=True)
            self.unsaid += float(np.square(levels[:, columns] - said).sum())


def _unread(cause: str) -> UnreadError:
    return UnreadError(f"{cause}. {TO_GET_A_FIGURE}")
