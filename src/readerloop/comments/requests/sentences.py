"""A comment's sentences, spelled one way, with each word's place in the text."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from readerloop.comments.plot import Names
from readerloop.comments.requests.frames import VOCABULARY, Hit, Search, search_of
from readerloop.core.text import fold

NAME, QUOTATION, NUMBER, ARROW = "@", "§", "#", "="
_BRIEF = 16  # words in a comment
_LONGEST = 70  # words in a sentence; a longer one is cut, which bounds the work of a frame

_TOKEN = re.compile(
    r"(?P<word>[^\W_]+(?:(?: ?['’]|[´`])(?i:t|s|d|m|re|ve|ll)\b|['’][^\W_]+)?)"
    r"|(?P<quotation>[\"“«][^\"“”«»\n]{1,400}[\"”»]|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,80}['’](?!\w))"
    r"|(?P<arrow>[-=]{1,3}>|[→⇒➡])|(?P<stop>[.!?\n;。！？]+)|(?P<joint>[/&+])|(?<=\w)-(?=\w)|(?P<pause>[^\s\"“”'’*_])"
)
_APOSTROPHE = re.compile(" ?['´`]")
_STRETCH = re.compile(r"([a-z])\1\1+")
_ENDINGS = {"d": "would", "m": "am", "re": "are", "ve": "have", "ll": "will", "s": "is"}
_TAKES_IS = {"it", "he", "she", "that", "there", "here", "what", "who", "where", "how", "everyone", "everything"}

_SPELLINGS = """
    please: pls plz plss pleas plis pliz plez pleez pleasee pleease plx plse; you: u ya; your: ur; are: r;
    because: cuz bc coz cos bcs; though: tho although; but: however; dont: doesnt dnt; cant: cannot; isnt: aint;
    chapter: chap ch chp chapt chappie episode installment instalment;
    chapters: chaps chs chappies episodes installments instalments; i am: im; i have: ive; i would: id; it is: its;
    he is: hes; she is: shes; there is: theres; that is: thats; what is: whats; they are: theyre; you are: youre;
    want to: wanna; going to: gonna; got to: gotta; should have: shouldve shoulda; would have: wouldve;
    could have: couldve; give me: gimme; more: moar; author: authornim authorsan writer; about: abt; them: em; with: w;
    people: ppl; something: smth; through: thru; should: shud shld; mc: protagonist protag fmc mmc;
    pov: viewpoint perspective; povs: viewpoints perspectives; someone: somebody; everyone: everybody;
    favourite: favorite fav fave; cliffhanger: cliffie cliffy cliffhangar; cliffhangers: cliffies; grammar: grammer;
    until: till til; cant: cannae canna; dont: dinnae dinna; your: yer; you: ye yall
"""
_FILLERS = """
really rly just actually honestly literally seriously definitely kinda sorta totally absolutely very quite pretty
simply also even maybe perhaps personally truly sincerely genuinely fucking freaking damn frickin ever lowkey highkey
desperately certainly kindly possibly strongly somewhat slightly super extremely incredibly obviously frankly finally
"""
_ASIDES = """
lol lmao lmfao tbh imo imho ngl omg ok okay btw bro bruh dude haha hahaha xd ugh oh ah hey yeah fr anyway tftc
"""
_SPELLED: dict[str, tuple[str, ...]] = {
    **{
        variant: tuple(usual.split())
        for usual, _, variants in (entry.partition(":") for entry in _SPELLINGS.split(";"))
        for variant in variants.split()
    },
    **dict.fromkeys(_FILLERS.split(), ()),
    **dict.fromkeys(_ASIDES.split(), (",",)),
}
_AUXILIARIES = "do did is are was were would should could must have has"
_JOINED = {
    **{(verb, "not"): f"{verb}nt" for verb in _AUXILIARIES.split()},
    **{("does", "not"): "dont", ("can", "not"): "cant", ("will", "not"): "wont", ("no", "one"): "nobody"},
    **{("cliff", "hanger"): "cliffhanger", ("cliff", "hangers"): "cliffhangers", ("main", "character"): "mc"},
    **{("any", "more"): "anymore", ("a", "lot"): "alot", ("deal", "breaker"): "dealbreaker", (",", ","): ","},
    **{("for", "pov"): "for", ("in", "pov"): "in", ("into", "pov"): "into"},  # "for perspective"
    **{(word, "please"): word for word in ("you", "we", "dont", "please")},
    **{("them", word): word for word in ("dash", "dashes")},  # "em" is spelled "them"
    **{("non", "starter"): "nonstarter", ("all", "right"): "alright"},
    (NAME, NAME): NAME,
}
_SIGNS: dict[str | None, str] = {"quotation": QUOTATION, "arrow": ARROW, "joint": "and"}
_SIGN_OFFS = ("greetings", "regards", "cheers")


@dataclass(slots=True)
class Sentence:
    """Its words start and end with a comma, which stands for any pause."""

    text: str
    """The whole comment."""
    words: list[str] = field(default_factory=lambda: [","])
    spans: list[tuple[int, int]] = field(default_factory=lambda: [(0, 0)])
    cast: dict[int, str] = field(default_factory=dict)
    """The story's character at each place that names one."""
    present: set[str] = field(default_factory=set)
    """Its words, and those such as "really" that were left out of them."""
    line: str = ""
    possible: int = 0
    hits: dict[int, list[Hit]] = field(default_factory=dict)
    is_question: bool = False
    previous: "Sentence | None" = None
    next: "Sentence | None" = None
    is_brief_comment: bool = False
    """Whether the comment says little else, so that even a bare phrase is its point."""

    def written(self, start: int, stop: int) -> str:
        """These words as the reader wrote them, in lower case but for names, and without quotation marks."""
        if stop == start + 1 and (word := self.words[start]).isalpha() and self.text[slice(*self.spans[start])] == word:
            return word
        parts: list[str] = []
        end = -1
        for word, (left, right) in zip(self.words[start:stop], self.spans[start:stop], strict=True):
            if right > end and word != ",":
                piece = self.text[left:right]
                piece = piece[1:-1].strip(" .,!?") if word == QUOTATION else piece
                gap = self.text[end:left] if parts and left - end < 2 else " "
                parts += [gap if gap in ("", "-") else " ", piece if word == NAME else piece.lower()]
                end = right
        return " ".join("".join(each if each.isprintable() else " " for each in "".join(parts)).split())

    def clause(self, start: int, stop: int) -> tuple[int, int]:
        """These words, widened to the nearest pause or "but" on each side."""
        last = len(self.words) - 1
        start, stop = min(max(start, 1), last), min(stop, last)
        while start > 1 and self.words[start - 1] not in (",", "but"):
            start -= 1
        while stop < last and self.words[stop] not in (",", "but"):
            stop += 1
        return start, stop

    def add(self, word: str, span: tuple[int, int]) -> None:
        if joined := _JOINED.get((self.words[-1], word)):
            self.words[-1], self.spans[-1] = joined, (self.spans[-1][0], span[1])
            self.present.add(word)
        else:
            self.words.append(word)
            self.spans.append(span)


def sentences_of(
    text: str, cast: Names, known: Container[str], search: Callable[[str], Search] = search_of
) -> list[Sentence]:
    """A word with a capital that is not `known`, and does not open a sentence, is taken for a name."""
    found: list[Sentence] = []
    for tokens, is_question in _split(text):
        sentence = Sentence(text, is_question=is_question, previous=found[-1] if found else None)
        _fill(sentence, tokens, cast, known)
        if len(sentence.words) > 1:
            sentence.add(",", (tokens[-1].end(), tokens[-1].end()))
            sentence.present.update(sentence.words)
            sentence.line = f" {' '.join(sentence.words)} "
            sentence.possible, sentence.hits = search(sentence.line)
            found.append(sentence)
    if found and found[-1].words[1] in _SIGN_OFFS and len(found[-1].words) <= 5:
        found.pop()
    is_brief = sum(len(sentence.words) - 2 for sentence in found) <= _BRIEF
    for sentence, following in zip_longest(found, found[1:]):
        sentence.next, sentence.is_brief_comment = following, is_brief
    return found


def _split(text: str) -> Iterator[tuple[list[re.Match[str]], bool]]:
    tokens: list[re.Match[str]] = []
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        is_long = len(tokens) >= (_LONGEST - 20 if kind == "pause" else _LONGEST)
        if tokens and (kind == "stop" or is_long or token[0].lower() in _SIGN_OFFS):
            yield tokens, "?" in token[0]
            tokens = []
        if kind and kind != "stop":
            tokens.append(token)
    if tokens:
        yield tokens, False


def _fill(sentence: Sentence, tokens: list[re.Match[str]], cast: Names, known: Container[str]) -> None:
    plain = [word.lower() if (word := token[0]).isascii() else fold(word) for token in tokens]
    named = _cast_among(plain, cast)
    for at, (token, word) in enumerate(zip(tokens, plain, strict=True)):
        if token.lastgroup != "word":
            sentence.add("/" if word == "/" else _SIGNS.get(token.lastgroup, ","), token.span())
            continue
        if word not in _SPELLED and at not in named and (word in VOCABULARY or word in known) and word.isalpha():
            sentence.add(word, token.span())
            continue
        base, *ending = [word] if word.isalnum() else _APOSTROPHE.split(word)
        is_capital = at > 0 and token[0][0].isupper() and token[0][1:2].islower()
        is_common = base in VOCABULARY or base in _SPELLED or ending == ["t"]
        is_cast = at in named and (is_capital or not is_common or (at == 0 and token[0].istitle() and not ending))
        if is_cast or (is_capital and not is_common and base not in known and plain[at - 1].isalnum()):
            sentence.add(NAME, (token.start(), token.end() - 2 * (ending == ["s"])))
            if is_cast:
                sentence.cast[len(sentence.words) - 1] = named[at]
            if ending == ["s"]:
                sentence.add("s", (token.end() - 2, token.end()))
        else:
            sentence.present.add(base)
            for each in _spelled(base, ending):
                sentence.add(each, token.span())


def _cast_among(words: list[str], cast: Names) -> dict[int, str]:
    bare = [word.replace("'", "") for word in words]
    if not cast.may_be_in(bare):
        return {}
    return {at: name for name, start, stop in cast.find(bare) for at in range(start, stop)}


def _spelled(base: str, ending: list[str]) -> tuple[str, ...]:
    if ending:
        if ending == ["s"] and base not in _TAKES_IS and base != "let":
            return (*_spelled(base, []), "s")
        if ending[0] in _ENDINGS and base != "let":
            return base, _ENDINGS[ending[0]]
        base += "".join(ending)
    if base.isdecimal():
        return (NUMBER,)
    if base not in VOCABULARY and _STRETCH.search(base):
        double = _STRETCH.sub(r"\1\1", base)
        base = double if double in VOCABULARY else _STRETCH.sub(r"\1", base)
    return _SPELLED.get(base, (base,))
