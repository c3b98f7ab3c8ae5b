"""The signs in a comment that bear on each axis that it touches, for `second_opinion` to weigh.

Most say how a topic is spoken of, whichever it is, so what is learnt of "spare us the jokes" holds for battles too.
"""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from readerloop.comments.clauses import Clause
from readerloop.comments.grammar import effect_on_term
from readerloop.comments.lexicon import TERMS
from readerloop.comments.topics import Passage, Topic

Signs = list[tuple[str, Iterable[str]]]
"""Features by family, such as `("before", ["spare", "us"])`."""

_NEAR = 6
_TERM = re.compile("[TUPQWFCI]")
_AS_IN_GRAMMAR = str.maketrans("LZ", "xt")
_CUES = [re.compile(cue) for cue in ("[wazKcI]", "[mlCuy]", "[tZkdbHeB]", "[gp]", "[SR]")]
"""Tags of a request, a comparison, a complaint, praise, and talk of other people."""
_LEANING = str.maketrans("mauKkwzltZcdybHoOnNgp", "+++w+ww--------oonngg", "xrfvjSREAMBhLTUPQWFCIi")
"""Operators reduced to up, down, want, without, not and praise."""


class Mention(NamedTuple):
    clause: Clause
    end: int
    signs: Signs


class Evidence(NamedTuple):
    """What bears on one axis."""

    standing: Signs
    """Of whether anything is asked of it."""
    wording: Signs
    """Of that, and of the direction."""
    mentions: list[Mention]


def mood_of(passages: list[Passage]) -> Signs:
    """Signs of whether the comment asks for anything at all."""
    tags = "".join([f"<{''.join(passage.tags)}{'?' * passage.clause.is_question}" for passage in passages]) + ">"
    return [
        ("word", {stem for passage in passages for stem in passage.stems}),
        ("tags", {*tags, *map("".join, pairwise(tags))}),
        ("opening", {passage.stems[0] for passage in passages}),
        ("start", [tags[:3], tags[:4], tags[:5]]),
        ("cues", _cues(tags, any(passage.is_past for passage in passages))),
    ]


def _cues(tags: str, is_past: bool) -> list[str]:
    """Which kinds of cue stand together, so that the want of any request or complaint is a sign too."""
    asks, compares, complains, praises, others = ["1" if cue.search(tags) else "0" for cue in _CUES]
    urge = asks + compares + complains
    return [urge, f"{urge} praise {praises}", f"{urge} past {is_past:d}", f"{urge} others {others}"]


def evidence_in(passages: list[Passage], ruled: Mapping[str, int]) -> dict[str, Evidence]:
    """The evidence on each axis that is touched. `ruled` has the directions that the rules found."""
    named = [{topic.axis for topic in passage.topics if topic.is_term} for passage in passages]
    all_named = set[str]().union(*named)
    touched: dict[str, list[tuple[Passage, Topic]]] = {}
    for passage in passages:
        for topic in passage.topics:
            touched.setdefault(topic.axis, []).append((passage, topic))
    found = {}
    for axis, places in touched.items():
        own = [passage for passage, axes in zip(passages, named, strict=True) if axis in axes or not axes]
        verdict, is_named = ruled.get(axis, 0), axis in all_named
        rivals = f"{abs(verdict)} {len(ruled) > abs(verdict):d}"
        standing = ["any", rivals, f"{rivals} {is_named:d} {len(all_named) > is_named:d}", f"n{min(len(places), 4)}"]
        found[axis] = Evidence(
            [("standing", standing)],
            [(axis, {stem for passage in own for stem in passage.stems}), ("ruled", [str(verdict)])],
            [
                Mention(
                    passage.clause, topic.end, _signs(passage, topic, verdict) + _around(passage, topic, passages, own)
                )
                for passage, topic in places
            ],
        )
    return found


def _signs(passage: Passage, topic: Topic, verdict: int) -> Signs:
    axis, end, kind, start, stop = topic
    left, right = "".join(passage.tags[:start]), "".join(passage.tags[stop:])
    closer = "?" if passage.clause.is_question else ">"
    before, after = "<" + left.replace("x", ""), right.replace("x", "") + closer
    push, pull = left.translate(_LEANING), right.translate(_LEANING)
    sort = "F" if kind == "F" else "I" if kind in ("I", "C") else "T"
    shape = _shape("<" + left, kind, right + closer)
    signs: Signs = [
        ("is", [kind, f"{kind} {axis} {end}", f"{axis} {' '.join(passage.stems[start:stop])}"]),
        ("rule", [f"{effect_on_term(shape)} {kind}", f"~{effect_on_term(shape.replace('x', ''))} {sort}"]),
        ("ruled", [f"@{verdict * end}"]),
        (f"next to {kind}", [before[-1] + "@", "@" + after[0], f"{start == 0:d}"]),
        (f"frame {sort}", [before[-2:] + "@", before[-3:] + "@@", "@" + after[:2], f"{before[-1]}@{after[0]}"]),
        (f"leaning {sort}", [push[-1:] + "@", push[-2:] + "@@", f"{push[-3:]}_{pull[:1]}", "@@@" + pull[:2]]),
        (f"tags before {sort}", set(before)),
        (f"tags after {sort}", set(after)),
    ]
    if sort == "T":
        leading, trailing = passage.stems[max(0, start - _NEAR) : start], passage.stems[stop : stop + _NEAR]
        signs += [("before", leading), ("just before", leading[-3:]), ("after", trailing), ("near", leading + trailing)]
        signs.append(("pairs", list(map(" ".join, pairwise([*leading, "@", *trailing])))))
    return signs


def _shape(left: str, kind: str, right: str) -> str:
    """The topic's shape in `grammar`, taking it for a term."""
    *earlier, before = _TERM.split(left)
    after, *later = _TERM.split(right)
    tag = kind.replace("C", "Q") if kind in TERMS else "T"
    return f"{'#' * bool(earlier)}{before[-9:]}{tag}{after[:9]}{'#' * bool(later)}".translate(_AS_IN_GRAMMAR)


def _around(passage: Passage, topic: Topic, passages: list[Passage], own: list[Passage]) -> Signs:
    """Rival topics in the clause, a list that it continues, and bare clauses such as "give it a rest"."""
    clause, is_settled = passage.clause, bool(_leaning(passage))
    sureness = "term" if topic.is_term else topic.kind
    rivals = {
        f"{'term' if other.is_term else other.kind} {max(-2, min(other.start - topic.start, 2))}"
        for other in passage.topics
        if other.axis != topic.axis
    }
    signs: Signs = [(f"rivals of {sureness}", rivals)]
    for first, second in pairwise(passages):
        if second is passage and not is_settled:
            signs.append(("follows", [f"{clause.opener} {_leaning(first)[-2:]}"]))
    later = "".join([tag for other in passages if other.clause.start > clause.start for tag in other.tags])
    signs.append(("cues on", _cues("".join(passage.tags), passage.is_past)))
    signs.append((f"cues after {is_settled:d}", _cues(later, passages[-1].is_past) if later else []))
    for other in own:
        if other is not passage and not any(found.is_term for found in other.topics):
            side = "earlier" if other.clause.start < clause.start else "later"
            signs.append((f"{side} {is_settled:d}", {*other.tags, "=" + _leaning(other)[-2:]} - {""}))
    return signs


def _leaning(passage: Passage) -> str:
    return "".join(passage.tags).translate(_LEANING)
