"""Every sentence that a story's readers can say, in numbered groups, so that arrays of readers can pick at once."""

import numpy as np
from numpy.typing import NDArray

from readerloop.blocks import Flags, Floats, Ints, Layout, cells
from readerloop.sim import wordings
from readerloop.sim.draws import as_choice
from readerloop.sim.wordings import MANNERS, POLES, Pole

Texts = NDArray[np.object_]
_PLAIN = 1
_FRAMINGS = 2
_FEW = 3


class Phrasebook:
    APPROVING, MOCKING = 3, 4

    def __init__(self, layout: Layout) -> None:
        groups = [
            _wishes(layout, axis, more, manner)
            for axis in layout.axes
            for more in (False, True)
            for manner in range(len(MANNERS))
        ]
        self._chat = len(groups)
        groups += [list(wordings.GRUMBLES), list(wordings.PRAISE)]
        self._asks = len(groups)
        groups += [_fill(wordings.ASKS, (_spoken(thread),)) for thread in layout.threads]
        self._pleas = len(groups)
        groups += [[plea.format(each.name) for plea in wordings.PLEAS] for each in layout.story.characters]
        self._variety = len(groups)
        groups += [_fill(wordings.LURCHING, wordings.OF_LATE), _fill(wordings.SAMENESS, wordings.OF_LATE)]
        self._contexts = list(map(_spoken, layout.contexts))
        self._size = np.array([len(group) for group in groups])
        self._start = self._size.cumsum() - self._size
        self._sentences = np.array([sentence for group in groups for sentence in group], object)
        openers, closers = np.resize(np.array(wordings.FRAMES, object), (len(self._sentences), 2)).T
        self._framed = np.stack([self._sentences, openers + self._sentences + closers], axis=1)
        self._further = wordings.FURTHER + self._sentences

    def wish(self, axis: Ints, more: Flags, manner: Ints) -> Ints:
        group: Ints = (2 * axis + more) * len(MANNERS) + manner
        return group

    def chat(self, content: Flags) -> Ints:
        return self._chat + content.astype(np.intp)

    def variety(self, more: Flags) -> Ints:
        return self._variety + more.astype(np.intp)

    def ask(self, thread: Ints) -> Ints:
        return self._asks + thread

    def comment(self, group: Ints, wording: Floats, frame: Floats) -> Texts:
        """A sentence from each group, some with small talk before or after."""
        texts: Texts = cells(self._framed, self._pick(group, wording), as_choice(frame, _FRAMINGS))
        return texts

    def two_points(self, main: Ints, further: Ints, wording: Floats) -> Texts:
        wording = _one_of_few(wording, 7 * main + further)
        texts: Texts = self._sentences[self._pick(main, wording)] + self._further[self._pick(further, wording)]
        return texts

    def limited(self, group: Ints, wording: Floats, scope: Ints, chapters: Ints) -> Texts:
        """Wishes that say in which context, or for how many chapters, they hold."""
        sentences = self._sentences[self._pick(group, _one_of_few(wording, group + 7 * scope + 11 * chapters))]
        limits = [
            wordings.FOR_A_WHILE.format(count) if count else wordings.IN_CONTEXT.format(self._contexts[context])
            for context, count in zip(scope.tolist(), chapters.tolist(), strict=True)
        ]
        run_on = [text if text.startswith(("I ", "I'")) else text[0].lower() + text[1:] for text in sentences]
        texts: Texts = np.array(limits, object) + np.array(run_on, object)
        return texts

    def plea(self, character: Ints, wording: Floats) -> Texts:
        """Requests to bring these characters back."""
        texts: Texts = self._sentences[self._pick(self._pleas + character, wording)]
        return texts

    def _pick(self, group: Ints, wording: Floats) -> Ints:
        sentence: Ints = self._start[group] + as_choice(wording, self._size[group])
        return sentence


def _one_of_few(wording: Floats, kind: Ints) -> Floats:
    """Each kind of compound comment has a few wordings of its own, so that a run holds thousands and not millions."""
    few: Floats = (as_choice(wording, _FEW) / _FEW + kind * 0.618034) % 1
    return few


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
