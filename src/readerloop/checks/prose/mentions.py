"""Whom each name and pronoun in a sentence stands for. A pronoun that could be two people stands for nobody."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from readerloop.checks.prose.cast import WORD, Cast, is_a_thing, namesakes_in, pets_in
from readerloop.checks.prose.lexicon import (
    FUNCTION,
    KIN,
    NOT_NAMES,
    PEOPLE,
    PREPOSITIONS,
    RANKS,
    SEX,
    TITLES,
    WORD_NAMES,
    words,
)

_PRONOUNS = words("he him his himself she her herself i my me their")
_NOT_A_NAME = re.compile(r".{3,}(?:ly|ing|ed|ness|tion)$|.*\d|.*-(?:eyed|haired|old)$")
_CONTRACTION = re.compile(r".*n't$|c'mon|y'all|y'know|d'you|ma'am|o'clock|ne'er")
_NAME_IN_LY = words("emily kelly sally molly holly polly billy willy dolly shelly beverly kimberly alfred mildred")
_APPOSITION = re.compile(
    r"(?:'s)?(?: [a-z-]+){0,2},? (?:named |called )?|(?:,| is| was) (?:\w+(?:'s)? |[\w-]+,? ){1,6}"
)
_COPULA = re.compile(r"(?:,| is| was|, who (?:is|was)) ")
_FACING = re.compile(r"\b(?:into|at|met|meets?|meeting|saw|sees?|noticed?|admired?|studied|watched|loved?|liked?) $")
_OWN = re.compile(r" (?:\w+ ){0,2}?(?:himself|herself|(?:his|her) (?:head|eyes|hands?|throat|shoulders|feet|lips))\b")
_SAME_SUBJECT = re.compile(
    r"(?: and| then|,) (?:\w+ly )?(?:toss|tuck|flipp?|shook|narrow|roll|clos|blink|widen)\w* (?:back )?$"
)
_I_AM = re.compile(r"My name is ([\w -]+)[.,]")
_FEATURE = re.compile(r"(?: [\w-]+,?){0,4} (?:eyes|gaze|hair|curls|face|frame|figure|beard)\b")
_FIRST_PERSON = re.compile(r"(?<=\d)(?:(?P<am> am|'m)| have)\b")
_AS_A_WORD = re.compile(  # what follows "Rose" or "Hope" where it is no name: a plural noun, or what no person does
    r" (?:(?!(?:wa|i|ha|doe|say|ask|come|goe|walk|run|sit|stand|enter|arrive|return|smile|laugh|nod|turn"
    r"|whisper|shout|call|sigh|replie|answer|listen|leave|pour|make|give|find|look|wait"
    r"|trie|take|tell|speak|decide|refuse|agree|argue|talk|step|die|a|hi)s\b)"
    r"[a-z]+s\b(?! (?:the|an?|his|her|[A-Z]\w*)\b)"
    r"|(?:fad|flar|flicker|bloom|blossom|streak|ting|tint|stain|scent|cover|seep|surg|swell|dawn|glitter|gleam"
    r"|cloak|blanket|drift|swirl|melt|flood|thread|coat|lin)(?:ed|e?s)\b(?! (?:herself|himself|her|his) (?!hair|beard))"
    r"|(?:broke|came|rose|spread)(?:[.,]| over| early| late)"
    r"|and (?:Sons?|Co)\b|gave way to|turn(?:ed|s) (?:in)?to (?:black|white|blue|gold|red|pink|night|day|despair|fear)"
    r"|(?:crept|climbed|clung|grew) (?:into (?:the sky|\w+ (?:hair|beard))|over|(?:up |on |to )?the walls?))"
)
_FRONTED = re.compile(r"\w+ \w+(?:,? (?!(?:on|at|upon|in|against)\b)[a-z-]+){1,10}, ([A-Z]\w+(?: [A-Z]\w+)?) ")
_NO_ANTECEDENT = ("i", "my", "me", "their")
_MEMORY = 12  # the most people whom a pronoun is held against


@dataclass(frozen=True, slots=True)
class PersonMention:
    """`name` is `None` for someone who has none, such as "a stranger", and for a pronoun that is not clear."""

    name: str | None
    known: bool = False
    sex: str | None = None
    pronoun: str | None = None


@dataclass(frozen=True, slots=True)
class Marked:
    """A sentence in lower case, with `@0`, `@1` and so on for its mentions, and `@0's` for "her" as for "Mara's"."""

    text: str
    mentions: list[PersonMention]


@dataclass(frozen=True, slots=True)
class _Span:
    start: int
    end: int
    mention: PersonMention
    is_noun: bool = False


class Resolver:
    """Reads sentences in order, and remembers who was last spoken of."""

    def __init__(self, cast: Cast, *, is_canon: bool = False) -> None:
        self._cast = cast
        self._is_canon = is_canon  # where a pronoun means the one whom the entry is about
        self._recent: list[PersonMention] = []
        self._subjects: list[PersonMention] = []
        self._votes: Counter[tuple[str, str]] = Counter()
        self._idle = 0
        self._shared: set[str] = set()  # first names that a namesake has too
        self._pets: set[str] = set()  # those that an animal or a boat has in this chapter
        self._narrator = cast.narrator
        self.common: set[str] = set()
        """Words seen in lower case, which are no names when they start a sentence."""

    def new_chapter(self) -> None:
        self._narrator = self._cast.narrator
        self._pets.clear()
        self.forget()

    def forget(self) -> None:
        self._recent = []

    def sex_of(self, name: str) -> str | None:
        male, female = self._votes[name, "male"], self._votes[name, "female"]
        return self._cast.sex.get(name) or ("male" if male > 3 * female else "female" if female > 3 * male else None)

    def mark(self, narration: str) -> Marked:
        text = narration.replace("@", " ")
        self._shared.update(namesakes_in(text))
        if not self._is_canon:
            self._pets.update(name for name in pets_in(text) if self._cast.find(name) not in self._cast.beasts)
        seen: list[_Span] = []
        mentions: list[PersonMention] = []
        pieces, position = [], 0
        for span in self._spans(text):
            mention, suffix = span.mention, ""
            if mention.pronoun:
                mention = self._resolve(span, seen, text)
                suffix = "'s" if _is_possessive(mention.pronoun or "", text[span.end : span.end + 20]) else ""
            if seen and _APPOSITION.fullmatch(text, seen[-1].end, span.start) and seen[-1].is_noun and mention.name:
                mention = mention if mention.pronoun else replace(mention, sex=mention.sex or seen[-1].mention.sex)
                seen[-1:] = seen[-1:] if mention.pronoun else []
            is_place = mention.name and not mention.known and text.endswith(" in ", 0, span.start)
            if not is_place and not (span.is_noun and _describes(seen, span, text)):
                seen.append(replace(span, mention=mention))
            if not span.is_noun:
                pieces += [text[position : span.start].lower(), f"@{len(mentions)}{suffix}"]
                mentions.append(mention)
                position = span.end
            del seen[1:-_MEMORY]
        self._remember(seen, text)
        marked = re.sub(r"(@\d+)'(?!\w)", r"\1's", "".join(pieces) + text[position:].lower())
        if " I " in f" {text}" or "I'm" in text:
            marked = _FIRST_PERSON.sub(lambda verb: " is" if verb["am"] else " has", marked)
        return Marked(marked, mentions)

    def _remember(self, seen: list[_Span], text: str) -> None:
        self._idle = 0 if seen else self._idle + 1
        if seen or self._idle > 2:
            now = [span.mention for span in seen if span.mention.pronoun not in _NO_ANTECEDENT]
            unmet = [sex for sex in ("male", "female") if seen and not any(self._may_be(each, sex) for each in now)]
            self._recent = now + [each for each in self._recent if each.sex in unmet]
        if seen and (named := _I_AM.match(text)) and (speaker := self._cast.find(named[1])):
            self._narrator = speaker
        if seen and (first := seen[0].mention).name and not first.pronoun:
            self._subjects = [*(each for each in self._subjects[-1:] if each.name != first.name), first]
            if own := _OWN.match(text, seen[0].end):
                self._votes[first.name, "female" if re.search(r"\bher(?:self)?\b", own[0]) else "male"] += 1

    def _resolve(self, span: _Span, seen: list[_Span], text: str) -> PersonMention:
        pronoun, sex = span.mention.pronoun, span.mention.sex
        if not sex:
            narrator = None if pronoun == "their" else self._narrator
            return PersonMention(narrator, bool(narrator), None, pronoun)
        if not seen and (subject := self._subject_after(span, text)):
            return PersonMention(subject, True, sex, pronoun)
        here = [each.mention for each in seen if self._may_be(each.mention, sex)]
        before = [each for each in self._recent if self._may_be(each, sex)]
        is_other = seen and _COPULA.fullmatch(text, seen[-1].end, span.start) and _names_kin(text, span.end)
        if here and (is_other or (len(here) == 1 and _is_object(span, seen, text))):
            other = seen[-1].mention.name if is_other else here[0].name
            here, before = ([each for each in group if each.name != other] for group in (here, before))
        pool = here or before
        if self._is_canon or (here and _SAME_SUBJECT.search(text, max(0, span.start - 40), span.start)):
            pool = pool[:1]
        elif here and not here[0].sex and any(each.sex and each.name != here[0].name for each in before):
            pool = here + before
        if len({each.name for each in pool}) != 1:
            return span.mention
        return PersonMention(pool[0].name, pool[0].known, sex, pronoun)

    def _subject_after(self, span: _Span, text: str) -> str | None:
        """Who is meant in "With her long hair, Mara turned heads"."""
        found = _FRONTED.match(text) if text[: span.start] in ("With ", "Despite ") else None
        name = self._cast.find(found[1]) if found and span.mention.pronoun in ("his", "her") else None
        return name if name and self._may_be(PersonMention(name), span.mention.sex or "") else None

    def _may_be(self, mention: PersonMention, sex: str) -> bool:
        if mention.pronoun in _NO_ANTECEDENT or mention.name in self._cast.things:
            return False
        return (mention.sex or (mention.name and self.sex_of(mention.name)) or sex) == sex

    def pair(self) -> list[PersonMention]:
        """The last two people whom sentences were about, for "their" in canon."""
        named = list({each.name: each for each in self._recent if each.name}.values())
        return named if len(named) == 2 and len(self._subjects) < 2 else self._subjects

    def _spans(self, text: str) -> Iterator[_Span]:
        found = list(WORD.finditer(text))
        lowered = [word[0].lower() for word in found]
        index = 0
        while index < len(found):
            word, low, length = found[index], lowered[index], 1
            if low in _PRONOUNS:
                yield _Span(word.start(), word.end(), PersonMention(None, False, SEX.get(low), low))
            elif (word[0] != low or low in self._cast.longest) and (name := self._name(text, found, lowered, index)):
                length, mention = name
                start = found[index - 1].start() if index and lowered[index - 1] == "the" else word.start()
                if start < word.start() and self._is_named_after(mention, lowered[index : index + length], text):
                    yield _Span(start, found[index + length - 1].end(), PersonMention(None))
                elif mention.known or start == word.start():
                    yield _Span(start, found[index + length - 1].end(), mention)
                elif lowered[index + length - 1] in PEOPLE:
                    yield _Span(start, found[index + length - 1].end(), PersonMention(None), is_noun=True)
            elif low in PEOPLE:
                yield _Span(word.start(), word.end(), PersonMention(None, False, SEX.get(low)), is_noun=True)
            index += length

    def _is_named_after(self, mention: PersonMention, parts: list[str], text: str) -> bool:
        is_a_word = parts[-1] in self.common or parts[-1] in PEOPLE or parts[-1] in TITLES
        return not is_a_word and self._cast.takes_no_article(mention.name or "") and is_a_thing(parts, text)

    def _name(
        self, text: str, found: list[re.Match[str]], lowered: list[str], at: int
    ) -> tuple[int, PersonMention] | None:
        """The name that starts at this word, and how many words it has."""
        cast, end = self._cast, at + 1
        is_capital = found[at][0][0].isupper()
        while is_capital and end < min(len(found), at + 6) and _continues(text, found[end - 1], found[end]):
            end += 1
        if end == at + 1 and lowered[at] in cast.longest:
            is_first = at == 0 or '"' in text[found[at - 1].end() : found[at].start()]
            is_word = lowered[at] in WORD_NAMES or lowered[at] in self.common
            if is_first and is_word and _AS_A_WORD.match(text, found[at].end()):
                return None
            if lowered[at] in self._shared or lowered[at] in self._pets:
                return 1, PersonMention(None)
        for length in range(min(cast.longest.get(lowered[at], 0), len(found) - at), end - at - 1, -1):
            form = cast.forms.get(tuple(lowered[at : at + length]))
            article = lowered[at - 1] if at else ""
            if form and ((is_capital and article not in ("a", "another")) or (not form.capital and article == "the")):
                return length, PersonMention(form.name, True, self.sex_of(form.name))
        if not is_capital or self._is_common(
            lowered[at], starts=at == 0 or '"' in text[found[at - 1].end() : found[at].start()]
        ):
            return None
        return end - at, self._stranger(lowered[at:end], text[found[at].start() : found[end - 1].end()])

    def _is_common(self, word: str, *, starts: bool) -> bool:
        if word in TITLES or word in self._cast.longest or word in _NAME_IN_LY:
            return False
        if word in NOT_NAMES or _CONTRACTION.match(word):
            return True
        return starts and (word in self.common or word in PEOPLE or bool(_NOT_A_NAME.match(word)))

    def _stranger(self, parts: list[str], written: str) -> PersonMention:
        """A name that is not in the cast as it stands, but may be with a title less or a surname less."""
        cast = self._cast
        names = tuple(part for part in parts if part not in TITLES)
        sex = SEX.get(parts[0]) if parts[0] in TITLES else None
        form = cast.forms.get(names)
        if not form and len(names) == 2 and names[1] in cast.surnames:
            form = cast.forms.get(names[:1])
            form = form if form and " " not in form.name else None
        if form:
            own = self.sex_of(form.name)
            is_wife = parts[0] in ("mrs", "miss", "lady", "ms") and (form.surname or own == "male")
            is_relative = (is_wife and own != "female") or (parts[0] in ("young", "old") and form.surname)
            if parts[0] in ("young", "little") and not form.surname:  # perhaps a child who was given the name
                return PersonMention(None)
            if parts[0] in RANKS and (ranks := cast.ranks[form.name]) and parts[0] not in ranks:  # an heir, or promoted
                return PersonMention(None, False, sex)
            if (sex or own) == (own or sex) and not is_relative:
                return PersonMention(form.name, True, own or sex)
        return PersonMention(written if names else None, False, sex)


def _continues(text: str, last: re.Match[str], word: re.Match[str]) -> bool:
    gap = text[last.end() : word.start()]
    is_joined = gap == " " or (gap == ". " and (last[0].lower() in TITLES or len(last[0]) == 1))
    return is_joined and word[0][0].isupper() and word[0].lower() not in FUNCTION


def _is_possessive(pronoun: str, following: str) -> bool:
    if pronoun != "her":
        return pronoun in ("his", "my", "their")
    word = re.match(r" (\w+)", following)
    return word is not None and (word[1] not in FUNCTION or word[1] in ("long", "only", "two", "very", "first"))


def _is_object(span: _Span, seen: list[_Span], text: str) -> bool:
    """Whether the pronoun cannot well be the subject: "Mara saw her", "Mara looked into her eyes"."""
    if span.mention.pronoun in ("him", "her") and not _is_possessive(
        span.mention.pronoun, text[span.end : span.end + 20]
    ):
        return True
    is_faced = len(seen) == 1 and _FACING.search(text, max(0, span.start - 12), span.start)
    return bool(is_faced and _FEATURE.match(text, span.end))


def _names_kin(text: str, position: int) -> bool:
    return any(word in KIN or word in PEOPLE for word in WORD.findall(text[position : position + 40])[:3])


def _describes(seen: list[_Span], noun: _Span, text: str) -> bool:
    """Whether a noun is the person just named, as in "Mara is a tall woman" and "Tom, Mara's brother"."""
    for span in seen[-2:]:
        between = text[span.end : noun.start]
        is_linked = not span.is_noun and _COPULA.match(between) and _APPOSITION.fullmatch(between)
        if is_linked and not PREPOSITIONS & set(between.split()):
            return True
    return False
