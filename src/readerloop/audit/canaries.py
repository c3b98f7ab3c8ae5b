"""Canaries, and the marks that make each replay's ids and canaries its own.

A canary is a made-up word that stands in one event alone, in its comment or a typed wish, so an answer that holds it
has drawn on that event. Every replay is sent under a fresh mark, so replays can share a database and still be told
apart. Answers lose the mark again.
"""

import re
from collections.abc import Callable, Iterator
from random import Random

from readerloop.core.records import Feedback, Wish

_SYLLABLE = "(?:[bdfgklmnprtvz][aeiou])"
CANARY_END = "zx"
CANARY = re.compile(rf"\b{_SYLLABLE}{{3}}{CANARY_END}\b", re.IGNORECASE)
_MARKED = re.compile(rf"({_SYLLABLE}{{3}})({_SYLLABLE}{{3}}){CANARY_END}")
NO_CANARY = "Robin#"
"""Signs comments that repeat each other word for word, within one replay and not beyond."""
_ECHOES = 200
"""The most canaries that are read from one text."""


def new_canary(random: Random) -> str:
    return _syllables(random) + CANARY_END


def canary_in(event: Feedback) -> str | None:
    texts = [event.comment, *(text for wish in event.wishes or () for text in (wish.subject, wish.detail))]
    found = CANARY.search(" ".join(filter(None, texts)))
    return found[0].lower() if found else None


def reworded(wish: Wish, change: Callable[[str], str]) -> Wish:
    return wish.model_copy(
        update={"subject": wish.subject and change(wish.subject), "detail": wish.detail and change(wish.detail)}
    )


def marked_canaries(text: str) -> Iterator[tuple[str, str]]:
    """Each canary in a text, as the history has it, with the letters of its replay."""
    if CANARY_END in (lower := text.lower()):
        for word, letters in list(dict.fromkeys(_MARKED.findall(lower)))[:_ECHOES]:
            yield word + CANARY_END, letters


class Mark:
    """Ten digits for ids, and six letters for canaries.

    The digits go in front, and behind leading zeros, so that ids that look alike still do, also as numbers. A `#`
    in an id stands for them again.

    >>> mark = Mark(Random(0))
    >>> mark.on_id("007") == "00" + mark.on_id("7"), mark.removed(f"Dear {mark.on_id('Ana')}")
    (True, 'Dear Ana')
    """

    def __init__(self, random: Random) -> None:
        self._digits = str(random.randrange(10**9, 10**10))
        self.letters = _syllables(random)

    def on_id(self, text: str) -> str:
        zeros = len(text) - len(text.lstrip("0"))
        return text[:zeros] + self._digits + text[zeros:].replace("#", self._digits)

    def on_event(self, event: Feedback) -> Feedback:
        """A copy throughout, since a method may change what it is given."""
        fields: dict[str, object] = {
            name: value.copy() for name, value in vars(event).items() if isinstance(value, dict)
        }
        fields["comment"] = event.comment and self._on_text(event.comment)
        fields["wishes"] = event.wishes and [reworded(wish, self._on_text) for wish in event.wishes]
        ids = {"reader": self.on_id(event.reader), "event_id": self.on_id(event.event_id)}
        return event.model_copy(update=fields | ids)

    def _on_text(self, text: str) -> str:
        marked = CANARY.sub(lambda found: found[0][:6] + self.letters + CANARY_END, text)
        return marked.replace(NO_CANARY, NO_CANARY.replace("#", self._digits))

    def removed(self, text: str) -> str:
        ending = self.letters + CANARY_END
        return text.replace(self._digits, "").replace(ending, CANARY_END).replace(ending.upper(), CANARY_END.upper())


def _syllables(random: Random) -> str:
    return "".join(random.choice("bdfgklmnprtvz") + random.choice("aeiou") for _ in range(3))
