"""Who is meant: one short name for each character, in place of their other names and their pronouns.

The rules' `prose.mentions` leaves a doubtful pronoun unresolved, since a rule gives errors. A model only warns, and
cannot judge a statement with no name in it, so here the nearest person who fits is taken.
"""

import re
from collections.abc import Iterable

from readerloop.checks.prose.lexicon import NOT_NAMES, SEX, TITLES, words
from readerloop.core.english import either
from readerloop.story import Character
from readerloop.story.vocabulary import term

_PRONOUNS = words("he him his she her")
_SEXED_NOUN = either(SEX.keys() - _PRONOUNS - words("himself herself hers"))
_CAPITALISED = r"[A-ZÀ-ÖØ-Þ][^\W\d_]+(?:-[^\W\d_]+)?"
_RUN = rf"(?:(?:Mrs?|Ms|Dr)\. )?{_CAPITALISED}(?: {_CAPITALISED}){{0,3}}"
_ACTOR = re.compile(
    rf"(?<!\w)(?<![Tt]he )(?<!\bin )(?<!\bof )(?<!\bat )(?<!\bto )(?<!from )({_RUN})"
    r"(?='s |, (?:an?|the|who|his|her) "
    r"| (?:is|was|has|had|can|could|cannot|never|said|took|came|went|\w+ed|\w+[^s\W]s)\b)"
)
_MENTION = re.compile(rf"(?<!\w)(?:{_RUN}|he|him|his|she|her)\b")
_NO_NOUN = re.compile(r"\s*(?:$|[^\w\s]|(?:a|an|the|to|in|on|at|and|but|as|with|for|that|from|by|up|out|if|so)\b)")
_IS_A = re.compile(rf"(?: is| was|,) (?:(?!who|with|of|and|to)[\w'-]+,? ){{1,5}}?({_SEXED_NOUN})\b(?!')")
_UNNAMED = re.compile(r"(?:An?|The) (?:[a-z-]+ ){0,2}(?:man|woman|stranger|fellow)\b")
_PRONOUN_REACH = 2
"""How many sentences about nobody may stand between a name and its pronoun."""


class Coreference:
    """The story's characters, and those whom its text shows acting. It learns as it reads, and never looks ahead.

    >>> coreference = Coreference([])
    >>> coreference.learn(["Mara Venn is a pilot."])
    >>> coreference.named("Mara Venn is a pilot."), coreference.named("Her eyes are grey.")
    ('Mara is a pilot.', "Mara's eyes are grey.")
    """

    def __init__(self, characters: Iterable[Character]) -> None:
        self._short: dict[str, str] = {}
        self._names: set[str] = set()
        self._sexes: dict[str, str] = {}
        self._recent: list[str] = []
        self._idle = 0
        self._odd: list[str] = []
        for character in characters:
            short = self._add(character.name)
            for spelling in (character.name, *character.aliases):
                self._short.setdefault(spelling, short)
                self._odd += [] if re.fullmatch(_RUN, spelling) or not spelling else [spelling]
            for key, value in character.attributes.items():
                if term(key) in ("sex", "gender") and (sex := SEX.get(term(str(value)))):
                    self._sexes[short] = sex

    def learn(self, sentences: list[str]) -> None:
        """Meet those who act in a new text. Pronouns no longer refer to the last one."""
        self._recent = []
        common = {word for sentence in sentences for word in re.findall(r"\b[a-z]+", sentence)}
        runs = (_trimmed(run) for sentence in sentences for run in _ACTOR.findall(sentence))
        for run in sorted(dict.fromkeys(runs), key=lambda run: -run.count(" ")):
            if run and run.lower() not in common and self._lookup(run) is None:
                self._add(run)

    def named(self, sentence: str) -> str:
        """The next sentence of the text, with short names. A pronoun that fits nobody stays."""
        for spelling in self._odd:
            if spelling.lower() in sentence.lower():
                short = self._short[spelling].replace("\\", r"\\")
                sentence = re.sub(rf"(?i)(?<!\w){re.escape(spelling)}(?!\w)", short, sentence)
        here: list[str] = []
        sentence = _MENTION.sub(lambda match: self._replaced(match, here), sentence)
        self._idle = 0 if here else self._idle + 1
        is_lost = self._idle > _PRONOUN_REACH or _UNNAMED.match(sentence)
        self._recent = [] if is_lost else list(dict.fromkeys([*here, *self._recent]))[:4]
        return sentence

    def within(self, text: str) -> tuple[str, ...]:
        """The characters in a text that `named` gave, in order."""
        parts = re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", text)
        return tuple(dict.fromkeys(word for word in parts if word in self._names))

    def _add(self, name: str) -> str:
        parts = re.findall(r"[^\W\d_]+", name) or ["Someone"]
        own = [word for word in parts if word.lower() not in TITLES and word.lower() != "the"] or parts
        short: str = own[0][0].upper() + own[0][1:]
        if short in self._names:
            short = "-".join(parts)
        self._names.add(short)
        self._short[name] = short
        for form in (short, " ".join(own), *(word for word in own if word[0].isupper())):
            self._short.setdefault(form, short)
        if sex := parts[0].lower() in TITLES and SEX.get(parts[0].lower()):
            self._sexes[short] = sex
        return short

    def _lookup(self, run: str) -> str | None:
        title, _, rest = run.partition(" ")
        title = title.rstrip(".").lower()
        if run in self._short or title not in TITLES or rest not in self._short:
            return self._short.get(run)
        sex = SEX.get(title)
        return self._short[rest] if sex is None or self._sexes.get(self._short[rest], sex) == sex else None

    def _replaced(self, match: re.Match[str], here: list[str]) -> str:
        first, space, rest = match[0].partition(" ")
        if first.lower() in _PRONOUNS:
            sex = SEX[first.lower()]
            owns = first.lower() == "his" or (first.lower() == "her" and not _NO_NOUN.match(match.string, match.end()))
            is_object = first.lower() in ("him", "her") and not owns
            known = [name for name in (*here, *self._recent) if not (is_object and here[:1] == [name])]
            name = next((name for name in known if self._sexes.get(name, sex) == sex), None)
            if name is None:
                return match[0]
            if first.lower() in ("he", "she") or (known[0] == name and not is_object):
                self._sexes.setdefault(name, sex)
            here.append(name)
            return name + ("'s" if owns else "") + space + rest
        run = match[0] if match[0] in self._short else _trimmed(match[0])
        if (name := self._lookup(run)) is None:
            return match[0]
        here.append(name)
        if len(here) == 1 and (noun := _IS_A.match(match.string, match.end())):
            self._sexes.setdefault(name, SEX[noun[1]])
        return match[0].removesuffix(run) + name


def _trimmed(run: str) -> str:
    """A run of capitalised words, less those that only open the sentence."""
    parts = run.split(" ")
    while parts and parts[0].lower() in NOT_NAMES:
        del parts[0]
    return " ".join(parts)
