"""What each kind of wish finds in a sentence, and the checks that the kinds share."""

from typing import NamedTuple

from readerloop.comments.axis_words import WORDS
from readerloop.comments.clauses import sentences
from readerloop.comments.lexicon import TERMS, Entry, Lexicon
from readerloop.comments.reading import AxisWish, Request
from readerloop.comments.requests.frames import Frames, any_of, words_of
from readerloop.comments.requests.sentences import Sentence
from readerloop.comments.tokens import tokenise
from readerloop.comments.voice import own_words
from readerloop.comments.wishes import wishes_and_doubts
from readerloop.core.memo import Memo


class Found(NamedTuple):
    """Words that ask for something. No later kind reads them again."""

    start: int
    stop: int
    request: Request | None
    """`None` if what they ask for could not be made out."""
    masks: bool = True
    """Whether the words are hidden from the rules for axes."""
    yields: bool = False
    """Whether it gives way if those rules find a wish in the same clause."""


class Axes:
    """What the story's axes make of some words."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def entries(self, text: str) -> list[Entry]:
        return self._lexicon.entries(tokenise(text, self._lexicon.words))

    def wishes(self, text: str) -> tuple[AxisWish, ...]:
        return self.wishes_and_doubts(text)[0]

    def wishes_and_doubts(self, text: str) -> tuple[tuple[AxisWish, ...], tuple[Request, ...]]:
        return wishes_and_doubts(sentences(self.entries(own_words(text))))

    def is_term(self, text: str) -> bool:
        """Whether they name an end of an axis, and nothing else."""
        entries = self.entries(text)
        return bool(entries) and all(entry.tag in TERMS and entry.axis for entry in entries)

    def named_in(self, text: str) -> set[str]:
        return {entry.axis for entry in self.entries(text) if entry.axis}

    def is_authors(self, text: str) -> bool:
        """Whether they name an axis that the author made up."""
        return not self.named_in(text) <= WORDS.keys()


class RememberingAxes(Axes):
    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self._entries, self._wishes = Memo(super().entries), Memo(super().wishes_and_doubts)

    def entries(self, text: str) -> list[Entry]:
        return self._entries[text]

    def wishes_and_doubts(self, text: str) -> tuple[tuple[AxisWish, ...], tuple[Request, ...]]:
        return self._wishes[text]


_OTHERS = any_of("""
    people reader* reviewer* commenter* comment* review* someone everyone other* friend* wife husband sister brother
    mum mom dad partner fan* folk* some many he she they who @ guy* mine above
""")
_HEARSAY = Frames(f"""
    {_OTHERS} (here|above|else|) (keep*|kept|is|are|was|were|have|has|always|) (always|been|)
        (want~|wish~|ask~|demand~|say*|said|saying|complain~|beg~|think*|request~|claim~|whine~|told|tell*|promise~);
    i (usually|normally|generally|used to|typically); (usually|normally) i
""")
_DENIALS = words_of("not never dont didnt isnt arent wasnt werent wont wouldnt cant couldnt shouldnt without nobody")
_THANKS = Frames("""
    (glad|happy|thankful|grateful|relieved|thankfully|refreshing|appreciate*|kudos) !(if|to see more|for more|it if);
    (thanks|thank you) for (not|no|keeping|avoiding|the lack|leaving|never|making|giving|fixing|adding|having);
    (love|like|nice|good|great) (that|how|the fact)
""")
BUSINESS = words_of("""
    update~ upload~ post posts posted posting release~ schedule patreon kofi discord kindle amazon audiobook paperback
    publish~ hiatus subscribe~ vote~ paywall* premium price* refund app website link spoiler* comment~ rating* anime
    manga manhwa movie netflix adaptation cover fanart sequel edition tags takedown
""")
"""Words of the work's publishing and of its author's life, about which the engine can do nothing."""


def is_hearsay(sentence: Sentence, at: int) -> bool:
    """Whether the clause gives someone else's wish, or thanks for what is already so."""
    start, _ = sentence.clause(at, at)
    for hit in (*_HEARSAY.find(sentence), *_THANKS.find(sentence)):
        is_own = not {"i", "please"}.isdisjoint(sentence.words[hit.stop : at + 1]) and "usually" not in sentence.present
        if (
            start <= hit.start <= at
            and hit.stop <= at + 2
            and not is_own
            and "would" not in sentence.words[start : hit.start]
        ):
            return True
    return False


def is_denied(sentence: Sentence, at: int, reach: int = 4) -> bool:
    start, _ = sentence.clause(at, at)
    before = sentence.words[max(start, at - reach) : at]
    return ("such" in before and "no" in sentence.words[start:at]) or not _DENIALS.isdisjoint(
        before[before.index("and") :] if "and" in before else before
    )


def is_business(sentence: Sentence, start: int, stop: int) -> bool:
    return not BUSINESS.isdisjoint(sentence.words[slice(*sentence.clause(start, stop))])
