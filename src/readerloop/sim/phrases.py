"""Every sentence that a story's readers can say, on numbered shelves, so that arrays of readers can pick at once."""

import numpy as np
from numpy.typing import NDArray

from readerloop.blocks import Flags, Floats, Ints, Layout
from readerloop.sim import wordings
from readerloop.sim.draws import as_choice
from readerloop.sim.wordings import MANNERS, POLES, Pole

Texts = NDArray[np.object_]
_PLAIN = 1


class Phrasebook:
    APPROVING = len(MANNERS) - 1

    def __init__(self, layout: Layout) -> None:
        shelves = [
            _wishes(layout, axis, more, manner)
            for axis in layout.axes
            for more in (False, True)
            for manner in range(len(MANNERS))
        ]
        self._chat = len(shelves)
        shelves += [list(wordings.GRUMBLES), list(wordings.PRAISE)]
        self._asks = len(shelves)
        shelves += [_fill(wordings.ASKS, (_spoken(thread),)) for thread in layout.threads]
        self._size = np.array([len(shelf) for shelf in shelves])
        self._start = self._size.cumsum() - self._size
        sentences = np.array([[sentence] for shelf in shelves for sentence in shelf], object)
        openers, closers = np.array(wordings.FRAMES, object).T
        self._framed = openers + sentences + closers
        self._further = wordings.FURTHER + sentences[:, 0]

    def wish(self, axis: Ints, more: Flags, manner: Ints) -> Ints:
        shelf: Ints = (2 * axis + more) * len(MANNERS) + manner
        return shelf

    def chat(self, content: Flags) -> Ints:
        return self._chat + content.astype(np.intp)

    def ask(self, thread: Ints) -> Ints:
        return self._asks + thread

    def comment(self, shelf: Ints, wording: Floats, frame: Floats) -> Texts:
        """A sentence from each shelf, some with small talk before or after."""
        texts: Texts = self._framed[self._pick(shelf, wording), as_choice(frame, len(wordings.FRAMES))]
        return texts

    def further(self, shelf: Ints, wording: Floats) -> Texts:
        """A sentence from each shelf, ready to follow a comment."""
        texts: Texts = self._further[self._pick(shelf, wording)]
        return texts

    def _pick(self, shelf: Ints, wording: Floats) -> Ints:
        sentence: Ints = self._start.take(shelf) + as_choice(wording, self._size.take(shelf))
        return sentence


def _wishes(layout: Layout, axis: str, more: bool, manner: int) -> list[str]:
    low, high = POLES.get(axis, (Pole(), Pole(things=(_spoken(axis),))))
    wanted, unwanted = (high, low) if more else (low, high)
    templates, spec = MANNERS[manner], layout.story.axis_specs[axis]
    sentences = [
        *_fill(templates.more_thing, wanted.things),
        *_fill(templates.less_thing, unwanted.things),
        *_fill(templates.more_quality, wanted.qualities),
        *_fill(templates.less_quality, unwanted.qualities),
    ]
    if manner == _PLAIN:
        sentences += 2 * wanted.idioms
        sentences += map(_in_authors_words, spec.more if more else spec.less)
    return sentences


def _in_authors_words(phrase: str) -> str:
    """An author may give a complaint ("too grim"), a request ("grimmer", "more gore") or a bare word ("gore")."""
    first = phrase.casefold().partition(" ")[0]
    if first in ("too", "not"):
        return f"It's {phrase}."
    return f"Can we have {phrase}?" if first in ("more", "less", "fewer") else f"Give me {phrase}, please."


def _fill(templates: tuple[str, ...], words: tuple[str, ...]) -> list[str]:
    return [_agree(template, word).format(word) for template in templates for word in words]


def _agree(template: str, word: str) -> str:
    """The template with "many" and "fewer" before a plural."""
    if not word.endswith("s") or word.endswith(("ss", "us")):
        return template
    for mass, countable in wordings.COUNTABLE.items():
        template = template.replace(mass, countable)
    return template


def _spoken(name: str) -> str:
    return name.replace("_", " ").replace("-", " ")
