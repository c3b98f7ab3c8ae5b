"""The answer to "Anything you never want to read?". What is named there is a limit, unless it is said to be fine."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from readerloop.core.english import STOP_WORDS, noun_stem
from readerloop.core.records import is_phrase
from readerloop.service.reading import limit_words as words

_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_ABBREVIATION = re.compile(r"\b(esp|etc|e\.?g|mr|mrs|ms|dr|st)\.", re.IGNORECASE)
_CLAUSE = re.compile(
    r"([,;，；、。()]|[.!?…]+(?= |$)|\.{2,}| [-–—] |—|\b(?:but|except(?: for)?|unless|apart from|other than)\b"
    r"|(?<= )(?=(?:because|especially|esp|such as|including|just not?|and (?:i|no|nothing)) \w)"
    r"|(?<=\w\ws )(?<!things )(?<!scenes )(?<!stories )(?=like \w)"
    r"|(?<=\w\w\w )(?<!want )(?<!like )(?<!with )(?<!prefer )(?<!hard )(?=no \w))",
    re.IGNORECASE,
)
_EXCEPTION = re.compile("except|unless|apart|other", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:not|don['’]?t)\b", re.IGNORECASE)
"""The comment reader may take "I don't hate spiders" for a limit."""
_AND = re.compile(r" (?:and/or|and|or|nor|&|\+) |(?<=\w\w) ?/ ?(?=\w\w)", re.IGNORECASE)
_MARK = "[- .:!?*_~\"'“”\u200d\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]"
_EDGES = re.compile(rf"^(?:{_MARK}|(?:and|or) )+|(?<!{_MARK}){_MARK}+$", re.IGNORECASE)
_PLURAL = re.compile(r"(?!sports|arms|news)[a-z]{2,}[^sui'\W]s", re.IGNORECASE)


class Limits(NamedTuple):
    subjects: list[str]
    sentences: list[str]
    """What was not understood, for the comment reader."""


def limits_in(answer: str) -> Limits:
    r"""
    >>> limits_in("spiders snakes lol\nViolence is ok, but not against children. I was at sea once")
    Limits(subjects=['spiders', 'snakes', 'Violence against children'], sentences=['I was at sea once'])
    """
    lines = [_read(" ".join(_BULLET.sub("", line).split())) for line in answer.splitlines()]
    subjects = {subject.casefold(): subject for line in lines for subject in line.subjects}
    return Limits(list(subjects.values()), [sentence for line in lines for sentence in line.sentences])


def _read(line: str) -> Limits:
    found, allowed, general, is_open = Limits([], []), "", "", False
    for mark, clause in _clauses(line):
        if mark[:1] in ".!?)":
            general = ""
        elif (mark == "(" or words.EXAMPLE.search(clause)) and found.subjects:
            general = general or found.subjects[-1]
        named = _named(clause)
        is_refused = named != _tidy(words.EXAMPLE.sub("", clause))
        if words.NOTHING.fullmatch(clause) or words.NOTHING.fullmatch(named):
            is_open = True
        elif fine := _allowed(clause):
            allowed, is_open = fine, True
        elif _EXCEPTION.match(mark) and found.subjects and not is_open:
            general = ""  # a limit is kept whole
        elif named:
            if allowed and words.QUALIFIER.match(named):
                named = f"{allowed} {named}"
            elif words.EXAMPLE.search(clause) and not general:
                named = words.SIZE.sub("", named)
            items = list(_items(named))
            is_aside = mark == "(" and not (is_refused or words.EXAMPLE.search(clause) or _is_whole(named.split()[-1]))
            if is_aside or words.SENTENCE.search(named) or not all(map(is_phrase, items)):
                found.sentences.append(clause)
            else:
                found.subjects.extend(item if is_refused else _instance(general, item) for item in items)
                is_open = False
    may_lift = allowed and not words.NOTHING.fullmatch(allowed) and not _DENIAL.search(line)
    return Limits([], [line]) if (found.sentences or may_lift) and not found.subjects else found


def _clauses(line: str) -> Iterator[tuple[str, str]]:
    """Each without its filler, and with the mark or the word that comes before it."""
    line = _ABBREVIATION.sub(lambda match: match[1].replace(".", ""), line.replace("’", "'"))
    parts = [",", *_CLAUSE.split(words.FILLER.sub("", line))]
    for mark, part in zip(parts[::2], parts[1::2], strict=True):
        yield mark or ",", _tidy(re.sub(r"(?i)^just\b", "", words.FILLER.sub("", part.strip())))


def _tidy(text: str) -> str:
    """An emoji is a subject where it stands alone."""
    text = " ".join(text.split())
    return _EDGES.sub("", text) or ("" if text.isascii() else text)


def _named(clause: str) -> str:
    named = _tidy(words.EXAMPLE.sub("", clause))
    while (shorter := words.REFUSAL.sub("", named)) != named:
        named = shorter
    return words.DISLIKED.sub("", named)


def _allowed(clause: str) -> str | None:
    match = next(filter(None, (pattern.fullmatch(clause) for pattern in words.ALLOWED)), None)
    return match[1] if match and not words.REFUSAL.match(f"{match[1]} ") else None


def _items(named: str) -> Iterator[str]:
    """A list stays whole where its items share words, as in "harm to cats or dogs"."""
    parts = _AND.split(named)
    shares = words.QUALIFIER.match(parts[0].partition(" ")[2]) or words.MODIFIERS.fullmatch(parts[0])
    if shares or re.search(r"s (?:\w+ing|die|get)\b", parts[-1]):
        yield named
    else:
        yield from (item for part in parts if _tidy(part) for item in _bare_list(_named(part).split()))


def _bare_list(run: list[str]) -> list[str]:
    """
    >>> [_bare_list(each.split()) for each in ("rats child abuse", "war crimes", "animals drowning")]
    [['rats', 'child abuse'], ['war crimes'], ['animals drowning']]
    """
    is_list = len(run) > 2 and all(map(_is_whole, run))
    cuts = [at for at, pair in enumerate(pairwise(run), 1) if is_list or _are_apart(*pair)]
    return [" ".join(run[start:end]) for start, end in pairwise([0, *cuts, len(run)])]


def _are_apart(one: str, other: str) -> bool:
    """The first word of a compound is seldom a plural."""
    if not _is_whole(one) or words.BEINGS.fullmatch(one):
        return False
    if _PLURAL.fullmatch(one):
        return not other.endswith("ing") and (_is_whole(other) or bool(words.MODIFIERS.fullmatch(other)))
    return noun_stem(other.lower()) in words.WHOLE_SUBJECTS and other.lower() not in ("abuse", "death", "deaths")


def _is_whole(word: str) -> bool:
    word = word.lower()
    is_plural = _PLURAL.fullmatch(word) and word not in STOP_WORDS and word not in ("scenes", "dies", "gets", "themes")
    return bool(is_plural) or noun_stem(word) in words.WHOLE_SUBJECTS


def _instance(general: str, example: str) -> str:
    """Cats, as an example of "animals getting hurt", are not unwelcome themselves."""
    instance = words.BEINGS.sub(lambda _: example, general, count=1)
    return instance if instance != general and " " not in example and is_phrase(instance) else example
