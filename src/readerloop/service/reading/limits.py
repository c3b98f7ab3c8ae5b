"""The answer to "Anything you never want to read?"."""

import re
from typing import NamedTuple

from readerloop.core.records import is_phrase

_SEPARATOR = re.compile(r"[,;，；、]")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_LEAD = re.compile(
    r"^(?:(?:and|or|also|please|no more|no|never|nothing (?:about|with)|anything (?:about|with)) )+", re.I
)
_TAIL = re.compile(r"(?:^| )(?:please|thanks|thank you|etc)$", re.IGNORECASE)
_SENTENCE = re.compile(r"\b(?:i|me|my|you|is|are|not|but|except|unless|stop|dont|\w+n['’]t)\b|[.!?] \w", re.IGNORECASE)
_NOTHING = re.compile(r"no|nope|none|nothing|not really|n/?a|no thanks|-*", re.IGNORECASE)


class Limits(NamedTuple):
    subjects: list[str]
    sentences: list[str]
    """For the comment reader."""


def limits_in(answer: str) -> Limits:
    r"""
    >>> limits_in("No spiders, harm to animals, please\nI can't stand gore, but fights are fine.")
    Limits(subjects=['spiders', 'harm to animals'], sentences=["I can't stand gore, but fights are fine."])
    """
    found = Limits([], [])
    for line in (" ".join(_BULLET.sub("", each).split()) for each in answer.splitlines()):
        if _NOTHING.fullmatch(line.strip(".!")):
            continue
        items = [_TAIL.sub("", _LEAD.sub("", each.strip(" .!"))) for each in _SEPARATOR.split(line)]
        items = [item for item in items if item]
        if items and all(map(is_phrase, items)) and not _SENTENCE.search(line):
            found.subjects.extend(items)
        else:
            found.sentences.append(line)
    return found
