"""From clauses to wishes: lists that share an operator, references back, strength, scope and duration."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from readerloop.comments.clauses import Clause, Group
from readerloop.comments.grammar import AWAY, NOTHING, TOWARD, effect_on_last_term, effect_on_term, guess_for_term
from readerloop.comments.reading import MILD, PLAIN, STRONG, AxisWish, Request
from readerloop.comments.voice import Confidence, Setting, confidence, confidence_in_reference, settings

_REACH = 9  # how many phrases on each side of a term can bear on it
_LISTED = re.compile("[<]r?x?[TUPWQF]x?[zE]?[>?]")
_OPENS_LIST = re.compile("[<]r?x?[TUW]")
_DEGREE = re.compile("[tm][QF]>")
_DRAGS = re.compile("x?[vj]?F")
_BAN = re.compile("ox?[TUWQF]")
_REPORT = re.compile("[^wzacKN]*v[^wz]*|[^wzacKNolm]*F[^wz]*")

_Wishes = dict[tuple[str, str | None], AxisWish]


@dataclass(slots=True)
class _Mention:
    clause: Clause
    group: Group
    shape: str
    effect: int | None
    strength: float
    confidence: Confidence


def wishes_and_doubts(sentences: list[list[Clause]]) -> tuple[tuple[AxisWish, ...], tuple[Request, ...]]:
    """The sure wishes, and the doubtful ones on other axes. Of each, one for an axis and scope: the last made."""
    sure: _Wishes = {}
    doubtful: _Wishes = {}
    for mention in _mentions(sentences):
        wishes = sure if mention.confidence == Confidence.SURE else doubtful
        for wish in _wishes_of(mention):
            key = wish.axis, wish.scope
            same = wishes.get(key)
            wishes[key] = _merged(same, wish) if same and same.direction == wish.direction else wish
    return tuple(sure.values()), tuple(
        Request("axis", wish.axis, wish.direction, scope=wish.scope, chapters=wish.chapters, sure=False)
        for key, wish in doubtful.items()
        if key not in sure
    )


def _mentions(sentences: list[list[Clause]]) -> Iterator[_Mention]:
    if not any(clause.groups for sentence in sentences for clause in sentence):
        return
    last: _Mention | None = None
    for sentence, around in zip(sentences, settings(sentences), strict=True):
        mentions = list(_sentence_mentions(sentence, around, last))
        last = mentions[-1] if mentions else None
        _share_operators(mentions)
        _spread_limits(sentence)
        for mention in mentions:
            if mention.effect is None and (guess := guess_for_term(mention.shape)):
                mention.effect, mention.confidence = guess, min(mention.confidence, Confidence.DOUBTFUL)
            if mention.effect and mention.confidence:
                yield mention


def _merged(first: AxisWish, second: AxisWish) -> AxisWish:
    strength = second.strength if first.strength == PLAIN else first.strength
    return AxisWish(first.axis, first.direction, strength, first.scope, second.chapters or first.chapters)


def _sentence_mentions(sentence: list[Clause], around: list[Setting], last: _Mention | None) -> Iterator[_Mention]:
    for clause, setting in zip(sentence, around, strict=True):
        tags = clause.shape()
        for index in range(len(clause.groups)):
            mention = _mention(clause, tags, index, setting)
            if not mention.shape.startswith(("#bQ", "#bxQ")):  # "the gags undercut every serious moment" is about gags
                yield (last := mention)
        if last and not clause.groups and 0 < len(tags) <= _REACH:
            shape = f"<{tags}>"
            if (effect := effect_on_last_term(shape)) and (not last.effect or last.clause.is_question):
                clause.scope = clause.scope or last.clause.scope
                sure = confidence_in_reference(clause, last.clause, last.group, setting)
                yield _Mention(clause, last.group, shape, effect, _strength(clause, 0, len(tags)), sure)


def _mention(clause: Clause, tags: str, index: int, setting: Setting) -> _Mention:
    groups = clause.groups
    at, is_last = groups[index].at, index + 1 == len(groups)
    start, stop = groups[index - 1].at + 1 if index else 0, len(tags) if is_last else groups[index + 1].at
    before = ("#" if index else "<") + tags[max(start, at - _REACH) : at]
    after = tags[at + 1 : min(stop, at + 1 + _REACH)] + ("#" if not is_last else "?" if clause.is_question else ">")
    shape = before + tags[at] + after
    effect = effect_on_term(shape)
    strength = STRONG if effect == AWAY and _BAN.search(shape) else _strength(clause, start, stop if is_last else at)
    return _Mention(clause, groups[index], shape, effect, strength, confidence(clause, groups[index], setting))


def _strength(clause: Clause, start: int, stop: int) -> float:
    found = [strength for at, strength in clause.strengths[:_REACH] if start <= at <= stop]
    return MILD if MILD in found else STRONG if found else PLAIN


def _share_operators(mentions: list[_Mention]) -> None:
    """Settle "romance" in "less action and romance", "romance and jokes are dull" and "jokes instead of romance"."""
    pairs = list(pairwise(mentions))
    for first, second in pairs:
        if second.clause is first.clause:
            _relate(first, second)
        elif first.effect is not None and second.clause.opener in "&," and _continues(first, second):
            second.effect, second.strength = first.effect, first.strength
            second.confidence = min(first.confidence, Confidence.DOUBTFUL if "x" in second.shape else Confidence.SURE)
            _share_limits(first.clause, second.clause)
    for first, second in reversed(pairs):
        is_waiting = first.effect is None and first.shape.endswith(">") and _LISTED.fullmatch(first.shape)
        if is_waiting and second.clause.opener in "&," and _OPENS_LIST.match(second.shape):
            first.effect, first.strength = second.effect, second.strength
            first.confidence = min(first.confidence, second.confidence)
            _share_limits(first.clause, second.clause)
    for mention in mentions:
        if mention.shape.startswith("<i") and mention.effect is None:
            mention.effect = AWAY


def _continues(first: _Mention, second: _Mention) -> bool:
    """Whether `second` is a further item of a list. "Too dark, gore everywhere" is not one."""
    if first.effect == NOTHING and second.clause.opener == "&" and _DEGREE.fullmatch(second.shape, 1):
        return _DEGREE.search(first.shape) is not None  # "never too slow or too fast", "it got darker and darker"
    if not _LISTED.fullmatch(second.shape) or first.shape[-2] not in "TUPWQFx":
        return False
    tag, other = first.group.terms[-1].tag, second.group.terms[-1].tag
    if other == "F":
        return first.effect == NOTHING or (tag != "F" and first.shape[-3:-2] == "m")
    return (tag in "TUPW") == (other in "TUPW") and tag != "I" and first.shape[-3:] != "<F>" and "vF" not in first.shape


def _relate(first: _Mention, second: _Mention) -> None:
    """Two terms of one clause: "action instead of talk", "the descriptions drag"."""
    link = "".join(first.clause.tags[first.group.at + 1 : second.group.at])
    tag, other = first.group.terms[-1], second.group.terms[-1]
    if (link in ("i", "xi", "im", "ir", "n") and other.tag in "TUW") or (link == "h" and "w" in first.shape):
        if first.effect is None:
            first.effect = AWAY if "v" in first.shape else TOWARD
        second.effect = -first.effect
    elif first.effect is None and tag.tag in "TUW" and second.effect == AWAY and _DRAGS.fullmatch(link + other.tag):
        first.effect = AWAY if other.end < 0 < tag.end and other.axis != tag.axis else None


def _share_limits(first: Clause, second: Clause) -> None:
    first.scope, second.scope = first.scope or second.scope, second.scope or first.scope
    first.chapters, second.chapters = first.chapters or second.chapters, second.chapters or first.chapters


def _spread_limits(sentence: list[Clause]) -> None:
    """A scope or duration that leads a sentence covers what follows, and one left alone at its end what went before."""
    scope, chapters = None, None
    for clause in sentence:
        if clause.opener == ";":
            scope, chapters = None, None
        if clause.leads_with_limit:
            scope, chapters = clause.scope or scope, clause.chapters or chapters
        clause.scope, clause.chapters = clause.scope or scope, clause.chapters or chapters
    if set((end := sentence[-1]).tags) <= {"z"}:
        for clause in sentence:
            clause.scope, clause.chapters = clause.scope or end.scope, clause.chapters or end.chapters


def _wishes_of(mention: _Mention) -> Iterator[AxisWish]:
    clause, effect = mention.clause, mention.effect or NOTHING
    # "It has dragged for three chapters" looks back.
    chapters = clause.chapters if clause.chapters and not _REPORT.fullmatch(mention.shape) else None
    for term in mention.group.terms:
        if term.axis:
            yield AxisWish(term.axis, 1 if term.end * effect > 0 else -1, mention.strength, clause.scope, chapters)
