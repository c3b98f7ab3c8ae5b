"""The cast that the chapters themselves show, for a story that lists none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from readerloop.checks.prose.cast import parts_of
from readerloop.checks.prose.lexicon import GESTURES, IRREGULAR, KIN, NOT_NAMES, PEOPLE, SEX, SPEECH, TITLES, words
from readerloop.checks.prose.records import Sentence
from readerloop.core.english import either
from readerloop.story import Character

MOST = 200
"""How many people are kept, those most often named first."""

_CAPITALISED = r"(?:[OD]')?[A-ZÀ-ÖØ-ÞĀ-Ž][^\W\d_]{1,30}(?:-[A-Z][^\W\d_]{1,30})?(?![\w-]|'(?!s\b)\w)"
_RUN = re.compile(rf"(?<![\w'-])(?:(?:Mrs?|Ms|Dr|Prof|Capt)\. )?{_CAPITALISED}(?: {_CAPITALISED}){{0,4}}")
_PLACES = words("""street road lane avenue square hall house inn hotel park hill river lake bay island valley moor mire
    bridge station school college church abbey castle tower court farm city town county company bank harbour harbor
    yard point forest mountain sea council office club day eve""")
_OF_A_PERSON = re.compile(
    rf" (?:\w+ly )?{either(SPEECH | GESTURES)}\b"
    rf"|'s (?:[\w-]+ ){{0,2}}(?:eyes|hair|face|voice|hands?|shoulders?|smile|{either(KIN)})\b"
    r"| (?:had|has) (?:[\w-]+,? ){1,3}(?:eyes|hair)\b| (?:was|is) (?:[\w-]+ years old|\w+'s \w+)"
    r"| (?:had )?(?:died(?! down| away| out)|drowned(?! out)|(?:was|been) (?:killed|murdered))\b"
)
_INTRODUCED = re.compile(rf'(?:"" ?{either(SPEECH)}|\b{either(KIN)},?) $')
_VERB = re.compile(rf" (?:\w+ly )?(?:\w+ed|was|had|{either(IRREGULAR)})\b")
_PRONOUN = re.compile(r"\b(?:his|her(?= (?!to|the|a|in|up)\w)|himself|herself|he|she)\b")
_NO_PERSON_AFTER = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Ii]n|of) $")


def cast_in(sentences: Iterable[Sentence]) -> list[Character]:
    """Those who speak, gesture or have a face, each under the fullest form of the name, with the others as aliases.

    >>> from readerloop.checks.prose.records import Chapter
    >>> from readerloop.checks.prose.sentences import sentences_of
    >>> found = cast_in(sentences_of(Chapter(1, "Ilka Brand left Oslo. Rain fell. Then Ilka nodded.")))
    >>> [(each.name, each.aliases) for each in found]
    [('Ilka Brand', ['Ilka'])]
    """
    texts = [sentence.narration for sentence in sentences]
    common = set(re.findall(r"\b[a-z]+", " ".join(texts)))
    counts: Counter[str] = Counter()
    people, inside = set(), set()
    for text, following in pairwise([*texts, ""]):
        for name, start, end in _names(text, common):
            counts[name] += 1
            if text[:start].strip('" '):
                inside.add(name)
            if name not in people and _is_a_person(name, text, start, end, following):
                people.add(name)
    people = {name for name in people if name in inside or name.lower() not in common}
    known = {part for name in people for part in _untitled(name)}
    names = [name for name, _ in counts.most_common() if name in people or _is_a_form(name, known, common)]
    groups = [forms for forms in _grouped(names[: 5 * MOST]) if not people.isdisjoint(forms)]
    groups.sort(key=lambda forms: -sum(counts[form] for form in forms))
    return [Character(forms[0], aliases=forms[1:]) for forms in groups[:MOST]]


def _names(text: str, common: set[str]) -> Iterator[tuple[str, int, int]]:
    for run in _RUN.finditer(text):
        name = run[0]
        first, _, rest = name.partition(" ")
        word, starts = first.lower(), not text[: run.start()].strip('" ')
        is_plain = word in NOT_NAMES or (starts and rest and (word in common or word.endswith(("ly", "ing"))))
        if word in ("old", "young", "little", "poor") or (is_plain and word not in TITLES):
            name = rest if (starts and word != "the") or word in TITLES else ""
        parts = _untitled(name)
        if parts and parts[-1] not in _PLACES and not all(part in NOT_NAMES or part in PEOPLE for part in parts):
            yield name, run.end() - len(name), run.end()


def _is_a_person(name: str, text: str, start: int, end: int, following: str) -> bool:
    before = text[max(0, start - 30) : start]
    if _NO_PERSON_AFTER.search(before):
        return False
    if parts_of(name)[0] in TITLES or _OF_A_PERSON.match(text, end) or _INTRODUCED.search(before):
        return True
    is_subject = _VERB.match(text, end) and not re.search(r"\b(?:at|to|from|for|on|near) $", before)
    return bool(is_subject and (" " in name or _PRONOUN.search(text, end) or following.startswith(("He ", "She "))))


def _is_a_form(name: str, known: set[str], common: set[str]) -> bool:
    parts = _untitled(name)
    return not known.isdisjoint(parts) and all(part in known or part not in common for part in parts)


def _untitled(name: str) -> tuple[str, ...]:
    return tuple(part for part in parts_of(name) if part not in TITLES)


def _sex(name: str) -> str | None:
    first = parts_of(name)[0]
    return SEX.get(first) if first in TITLES else None


def _grouped(names: list[str]) -> list[list[str]]:
    """The forms of each person's name, the fullest first. A form that could be two people's is left out."""
    families = {_untitled(name)[-1] for name in names if _sex(name) == "female" and len(_untitled(name)) == 1}
    groups: list[list[str]] = []
    having: dict[str, list[list[str]]] = defaultdict(list)
    for name in sorted(names, key=lambda name: (-len(_untitled(name)), -len(parts_of(name)))):
        lists = [having[part] for part in set(_untitled(name))]
        owners = [forms for forms in min(lists, key=len) if _may_shorten(forms, name, families)]
        if not owners:
            groups.append([name])
            for each in lists:
                each.append(groups[-1])
        elif len(owners) == 1:
            owners[0].append(name)
    return groups


def _may_shorten(forms: list[str], name: str, families: set[str]) -> bool:
    """Where there is a Mrs Hale, she is not Tom Hale, and plain Hale is not she."""
    full, parts, sex = _untitled(forms[0]), _untitled(name), _sex(name)
    own = next(filter(None, map(_sex, forms)), None)
    if not set(parts) <= set(full) or (sex and own and sex != own):
        return False
    if parts == full[-1:] and parts[0] in families:
        return own == "female" and len(full) > 1 if sex == "female" else own == "male"
    return True
