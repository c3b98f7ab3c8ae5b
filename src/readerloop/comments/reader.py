"""The comment reader that needs no chat model: rules over a lexicon."""

import re
import unicodedata
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache

from readerloop.comments.clauses import sentences
from readerloop.comments.lexicon import Lexicon
from readerloop.comments.plot import character_names, demands_made, thread_names, threads_asked
from readerloop.comments.reading import Reading
from readerloop.comments.requests import RequestReader, is_all_about_axes
from readerloop.comments.tokens import tokenise
from readerloop.comments.voice import own_words
from readerloop.comments.wishes import wishes_and_doubts
from readerloop.core.memo import Memo
from readerloop.story import Story

_FEELING = re.compile("([nN][vfrjZ]{0,2})?([gpbdtFkH]|(?<=[nN])L|Z(?=[QT])|(?<=m)r|(?<=Kr)u)")
_WEIGHTS = {"g": 1.0, "p": 1.0, "b": -1.0, "d": -1.0, "H": -0.5, "t": -0.5, "Z": -0.5, "L": 1.0, "F": -0.5, "k": -0.5}
_WEIGHTS |= {"r": 0.5, "u": 0.5}  # "more of that" and "keep it coming" approve


class CommentReader:
    """Reads comments on one story. Build it once for the story: it keeps no text and never changes.

    >>> CommentReader(Story()).read("Far too slow.").wishes
    (AxisWish(axis='pace', direction=1, strength=1.0, scope=None, chapters=None),)
    """

    def __init__(self, story: Story) -> None:
        self._lexicon = Lexicon(story)
        self._threads = thread_names(story, self._lexicon)
        self._characters = character_names(story)
        self._requests = RequestReader(self._lexicon, self._characters, self._threads)

    def read(self, text: str) -> Reading:
        """What `text` asks for. Any text can be read, in a time that is linear in its length."""
        text = unicodedata.normalize("NFC", text)
        own = own_words(text)
        tokens = tokenise(own, self._lexicon.words)
        entries = self._lexicon.entries(tokens)
        wishes, doubts = wishes_and_doubts(sentences(entries))
        threads, demands = threads_asked(tokens, self._threads), demands_made(tokens, self._characters)
        irony = max([entry.irony for entry in entries], default=0.0)
        reading = Reading(wishes, threads, demands, _tone("".join([entry.tag for entry in entries])), irony, doubts)
        if wishes and is_all_about_axes(tokens, entries):
            return reading
        may_be_bounded = own != text or any(entry.scope or entry.chapters for entry in entries)
        return self._requests.complete(text, reading, may_be_bounded=may_be_bounded)


def remembering(reader: CommentReader) -> Callable[[str], Reading]:
    """`reader.read` for simulated readers, who repeat each other's comments, sentences and phrases. It keeps their
    words in memory, and so is not for real readers, whose words are never kept outside their store."""
    own = copy(reader)
    own._requests = RequestReader(own._lexicon, own._characters, own._threads, remembers=True)
    return Memo(own.read).__getitem__


def reader_for(story: Story) -> CommentReader:
    """One reader for all stories with the same words, since audits build a method hundreds of times."""
    cast = [[each.name, *each.aliases] for each in story.characters]
    return _shared(_Keyed(repr([story.axis_specs, story.contexts, story.threads, cast]), story))


@dataclass(frozen=True)
class _Keyed:
    key: str
    story: Story = field(compare=False)


@lru_cache(maxsize=16)
def _shared(keyed: _Keyed) -> CommentReader:
    return CommentReader(keyed.story)


def _tone(tags: str) -> float:
    """The balance of praise and blame. Denied praise is blame, and denied blame is faint praise."""
    scores = [
        _WEIGHTS[tag] * (1 if not denial else -1 if tag in "gpLru" else -0.3) for denial, tag in _FEELING.findall(tags)
    ]
    return sum(scores) / (sum(map(abs, scores)) + 0.5)
