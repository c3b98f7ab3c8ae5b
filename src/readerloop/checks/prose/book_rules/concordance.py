"""Where each word of a book stands and whom each sentence names, for the rules that follow a thing through it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.lexicon import FUNCTION, IRREGULAR, SEX, TITLES, words
from readerloop.checks.prose.records import ProseProblem

POSSESSIVE = r"his|her|my|their|our|[A-Z]\w+'s"
DETERMINER = rf"[Tt]he|[Aa]n?|[Tt]hat|His|Her|My|Their|Our|{POSSESSIVE}"
ADJECTIVE = rf"(?!(?:{'|'.join(sorted(FUNCTION - {'only'}))}) )[a-z-]+,? "
"""A word that may stand between a determiner and its noun, with the space after it."""
UNSURE = re.compile(
    r"(?i)\b(?:not|never|no|if|would|could|should|might|must|will|wish\w*|want\w*|meant|almost|nearly|imagin\w+"
    r"|pretend\w*|thought|considered|tried|threatened|like|used to)\b|n't"
)
NAME = re.compile(r"\b[A-ZÀ-Þ][^\W\d]*[^\W\dA-Z]\b(?!'t)")
_WORD = re.compile(r"[^\W_]+")
_DENIED = re.compile(r"\b(?:without|nothing|nobody|no one|none|never|neither|not|no|\w+n['’]t)\b[^,.;]*")
_IDIOM = re.compile(r"\b(?:one (?:\w+ (?:or|after) |after )?another|each other)\b")
_CALENDAR = words("""monday tuesday wednesday thursday friday saturday sunday january february march april may june july
    august september october november december chapter god""")
_AFTER_NAME = IRREGULAR | words("s had was has is could would did and never still")
_PRONOUN = re.compile(r"\b(?:[Ss]?[Hh]e|[Hh]is|[Hh]er)\b")
_TENDS = re.compile(
    r"\b(?:bandaged|bound|dressed|examined|cleaned|stitched|washed|splinted|saw|noticed|looked at|glanced at|took"
    r"|touched|checked|changed|unwrapped|followed|visited|found)\b"
)
_LOOK_BACK = 5  # sentences in which a pronoun's owner is sought


@dataclass(frozen=True, slots=True)
class Owner:
    """The people whom a possessive may stand for."""

    names: frozenset[str]
    sex: str | None = None

    def may_be(self, other: "Owner") -> bool:
        return bool(self.names & other.names) and (self.sex == other.sex or None in (self.sex, other.sex))


class Concordance:
    """Sentences are known by their place in the book, `at`."""

    def __init__(self, book: Book) -> None:
        self.cast = book.knowledge.cast
        self.sentences = list(book.sentences())
        written: dict[str, list[int]] = defaultdict(list)
        for at, sentence in enumerate(self.sentences):
            for word in _WORD.findall(sentence.quote.text):
                written[word].append(at)
        self.written = dict(written)
        """Each word as it is written, to the sentences that have it."""
        self.names = {word for word in written if NAME.fullmatch(word) and self._is_name(word)}
        self._sexes: dict[str, str | None] = {}
        self._causes: dict[tuple[frozenset[str], re.Pattern[str]], list[int]] = {}

    def text(self, at: int) -> str:
        return self.sentences[at].quote.text.replace("’", "'") if 0 <= at < len(self.sentences) else ""

    def having(self, wanted: Iterable[str]) -> list[int]:
        forms = {form for word in wanted for form in (word, word.capitalize())}
        return sorted({at for form in forms for at in self.written.get(form, ())})

    def told(self, wanted: Iterable[str]) -> Iterator[tuple[int, str]]:
        """The narration of the sentences with one of these words, outside memories and dreams."""
        return ((at, self.sentences[at].narration) for at in self.having(wanted) if self.sentences[at].real)

    def says(self, cause: re.Pattern[str], *places: int) -> bool:
        """Whether one of the sentences tells of the cause, and does not deny it."""
        texts = (self.text(at).lower() for at in places)
        return any(cause.search(text) and cause.search(_DENIED.sub("", _IDIOM.sub("", text))) for text in texts)

    def explains(self, cause: re.Pattern[str], subject: Iterable[str], first: int, last: int) -> bool:
        """Whether a cause is told after `first`: close to either place, or beside a word for the subject."""
        close = {*range(first + 1, min(first + 7, last)), *range(max(first + 1, last - 8), last + 2)}
        if self.says(cause, *close):
            return True
        key = frozenset(subject), cause
        if key not in self._causes:
            beside = sorted({at + step for at in self.having(key[0]) for step in (-1, 0, 1)})
            self._causes[key] = [at for at in beside if self.says(cause, at)]
        return bisect_right(self._causes[key], first) < bisect_left(self._causes[key], last)

    def owner(self, at: int, offset: int, determiner: str) -> Owner:
        """Whose the thing is that follows this determiner. After an article, it is whom the sentence is about."""
        word, before = determiner.lower(), self.sentences[at].narration[:offset]
        if word.endswith("'s"):
            return Owner(frozenset(self._people(" ".join([*before.split()[-1:], determiner]))[-1:] or [word]))
        if word in ("my", "our") or (word not in SEX and re.search(r"\b(?:I|me)\b", before)):
            return Owner(frozenset("I"))
        pronoun = _PRONOUN.search(before)
        sex = SEX.get(word) or (SEX[pronoun[0].lower()] if pronoun else None)
        names = self._fitting(before, sex)
        if not names or _TENDS.search(before):
            chapter = self.sentences[at].quote.chapter
            around = (*range(at - 1, at - _LOOK_BACK - 1, -1), at, at + 1)
            nearby = [self.sentences[near] for near in around if 0 <= near < len(self.sentences)]
            for near in sorted(nearby, key=lambda each: each.quote.chapter != chapter):
                others = self._fitting(near.narration, sex) - names
                if others and (near.quote.chapter == chapter or not names):
                    return Owner(frozenset(names | others), sex)
        return Owner(frozenset(names or ([sex] if sex else [])), sex)

    def sex_of(self, name: str) -> str | None:
        """By the story file, or by the pronouns that follow the name where nobody else is named."""
        if name not in self._sexes:
            votes: Counter[str] = Counter()
            for at in self.written.get(name.split()[0], [])[:40]:
                text = self.sentences[at].narration
                if self._people(text) == [name] and (found := _PRONOUN.search(text, max(0, text.find(name)))):
                    votes[SEX[found[0].lower()]] += 1
            sure = [sex for sex, count in votes.items() if count > 1 and count >= 0.75 * votes.total()]
            self._sexes[name] = self.cast.sex.get(name) or next(iter(sure), None)
        return self._sexes[name]

    def warning(self, rule: str, message: str, at: int, against: int | None, confidence: float) -> ProseProblem:
        earlier = None if against is None else self.sentences[against].quote
        return ProseProblem(rule, "warning", None, message, self.sentences[at].quote, earlier, confidence)

    def _fitting(self, text: str, sex: str | None) -> set[str]:
        return {name for name in self._people(text) if not sex or self.sex_of(name) in (sex, None)}

    def _people(self, text: str) -> list[str]:
        """A full name counts once, as its first word."""
        people, end = [], -2
        for found in NAME.finditer(text):
            if found[0] in self.names:
                if found.start() != end + 1 and not text.endswith(("the ", "The "), 0, found.start()):
                    people.append(self.cast.find(found[0]) or found[0])
                end = found.end()
        return people

    def _is_name(self, word: str) -> bool:
        lower = word.lower()
        if lower in FUNCTION or lower in TITLES or lower in _CALENDAR:
            return False
        if lower in self.cast.words or lower in self.written:
            return lower in self.cast.words or len(self.written[word]) > 3 * len(self.written[lower]) + 1
        for at in self.written[word][:5]:
            before, _, after = self.text(at).partition(word)
            following = _WORD.search(after) if after[:1] in " '" else None
            if re.search(r"(?:[\w,]|[DM]rs?\.) $", before[-5:]):
                return True
            verb = following[0] if following and not word.endswith("ly") else ""
            if verb in _AFTER_NAME or verb.endswith("ed") or NAME.fullmatch(verb):
                return True
        return False


_CONCORDANCES: WeakKeyDictionary[Book, Concordance] = WeakKeyDictionary()


def concordance_of(book: Book) -> Concordance:
    if book not in _CONCORDANCES:
        _CONCORDANCES[book] = Concordance(book)
    return _CONCORDANCES[book]


def is_owned(determiner: str) -> bool:
    return determiner.lower() not in ("", "the", "a", "an", "that", "all")


def any_of(choices: Iterable[str]) -> str:
    """A pattern for any of the words, the longest first."""
    return "|".join(sorted(choices, key=lambda word: (-len(word), word)))
