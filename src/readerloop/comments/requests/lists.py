"""The rest of a list of limits: under a heading, on further lines, or as an afterthought.

Whatever else stands beside a limit and could be one is suggested or left unread, so that none is lost in silence.
"""

import re
from collections.abc import Iterator, Sequence

from readerloop.comments.reading import Request
from readerloop.comments.requests.findings import Axes, Found, is_hearsay
from readerloop.comments.requests.frames import Frames, Hit, words_of
from readerloop.comments.requests.limits import is_content, limit_on
from readerloop.comments.requests.sentences import NUMBER, Sentence
from readerloop.comments.requests.subjects import SENSITIVE
from readerloop.comments.requests.things import Thing, excluded_after

_HEADINGS = Frames("""
    ^ (here are|these are|) (my|) (hard|) (limits|triggers|squicks|dealbreakers|exclusions|dnw|no gos|red lines)
        (are|) , >;
    ^ (my|) (hard (limit|no|no s|nos|noes)|(no|avoid|ban|trigger|block) list|blacklist) (is|) , >;
    (things|stuff|topics|what) (that|) i (never|dont|cant|wont) (want|read|stand|handle) (to (read|see)|) (about|) , >;
    (things|stuff|topics) to (avoid|leave out) , >
""")
_LEAD_INS = Frames("""
    ^ (no|none of (these|the following)|avoid|exclude|leave out|(i|) (dont|never) (want|include|write) (to (read|see)|))
        (any of|) (these|the following|) (please|) , >
""")
"""Headings only before a colon."""
_LIKEWISE = Frames("""
    (same|ditto|likewise) (goes|applies|thing|) (for|with|to|) >; (that|this|which) (goes for|includes|applies to) >;
    ^ (or|nor|including) >
""")
_PADDING = words_of(", # and or nor / plus too either as well please thanks thank you etc for that matter no")
_ADDS = words_of("too either also well plus")
_NO = Frames("^ (no|zero) !(more|longer) >")
_WELCOMED = Frames("""
    (love~|like*|enjoy~|more|dont mind|fine with|my|our) (the|your|) >; > _ (is|are) (fine|alright|great|welcome|,)
""")
_WORD = re.compile(r"\w+")
_BULLET = re.compile(r"\n[ \t]*(?:[-*•–+]|\d+[.)])")


def further_limits(sentences: Sequence[Sentence], findings: dict[int, list[Found]], axes: Axes) -> None:
    """Adds them to `findings`, which holds what was read in each sentence by its `id`."""
    if not any(_is_ban(each) for found in findings.values() for each in found) and not any(map(_heading, sentences)):
        return
    is_headed, last = False, None
    for sentence in sentences:
        if sentence.words == [",", NUMBER, ","]:
            continue
        own = findings.get(id(sentence), [])
        if heading := _heading(sentence):
            is_headed, items = True, list(_under_heading(sentence, heading.stop, axes))
        elif is_headed and _is_in_list(sentence):
            items = (
                [] if any(map(_is_ban, own)) and not _items(sentence, 1) else list(_under_heading(sentence, 1, axes))
            )
        else:
            is_headed, items = False, list(_continued(sentence, last, axes)) if last else []
        if any(each.request for each in items):
            own = findings[id(sentence)] = [each for each in own if _outlasts(each, items)] + items
        elif items and not own:
            findings[id(sentence)] = items
        last = next((each.request for each in own if _is_ban(each)), None)
    if any(_is_ban(each) for found in findings.values() for each in found):
        subjects = {each.request.subject or "" for found in findings.values() for each in found if each.request}
        named = set(_WORD.findall(" ".join(subjects).lower()))
        named |= {word.removesuffix("s") if word.endswith("s") else f"{word}s" for word in named}
        for sentence in sentences:
            if left := list(_left_over(sentence, findings.get(id(sentence), []), named, axes)):
                findings.setdefault(id(sentence), []).extend(left)


def _is_ban(found: Found) -> bool:
    return bool(found.request and found.request.kind == "limit" and found.request.direction < 0)


def _outlasts(found: Found, items: list[Found]) -> bool:
    """Whether an earlier reading stands beside these items. A sure limit does, unless it is on a part of one."""
    rivals = [each for each in items if each.start < found.stop and found.start < each.stop]
    if not found.request or not rivals:
        return bool(found.request)
    return _is_ban(found) and found.request.sure and not any(each.request and each.request.sure for each in rivals)


def _gap(sentence: Sentence) -> str:
    """What parts its first word from the sentence before."""
    before = sentence.previous
    while before and before.words == [",", NUMBER, ","]:
        before = before.previous
    first = next((at for at, word in enumerate(sentence.words) if word not in (",", NUMBER, "and")), -1)
    return sentence.text[before.spans[-2][1] : sentence.spans[first][0]] if before else ""


def _has_colon(sentence: Sentence) -> bool:
    return ":" in sentence.text[sentence.spans[1][0] : sentence.spans[-1][1]]


def _heading(sentence: Sentence) -> Hit | None:
    for hit in (*_HEADINGS.find(sentence), *_LEAD_INS.find(sentence)):
        is_line = hit.stop == len(sentence.words) and sentence.next and "\n" in _gap(sentence.next)
        is_marked = sentence.text[sentence.spans[hit.stop - 2][1] :].lstrip("* ")[:1] == ":"
        if is_marked or (is_line and hit in _HEADINGS.find(sentence)):
            return hit
    return None


def _is_in_list(sentence: Sentence) -> bool:
    """A list runs until a blank line with no bullet after it, a line of prose or another heading."""
    gap = _gap(sentence)
    if _BULLET.search(gap):
        return True
    if _has_colon(sentence) or sentence.is_question:
        return False
    is_next = gap.count("\n") == 1 or ";" in gap or ":" in gap
    return is_next and any(is_content(sentence, each) for each in _items(sentence, 1))


def _items(sentence: Sentence, at: int) -> list[Thing]:
    """The things from this place on, if there is nothing else."""
    words, things = sentence.words, list[Thing]()
    while at < len(words) - 1:
        if words[at] in _PADDING and not (words[at] == "too" and words[at + 1] not in _PADDING):
            at += 1
        elif things and things[-1].stop == at:
            return []
        elif words[at] not in ("more", "less", "fewer") and (thing := excluded_after(sentence, at)):
            things.append(thing)
            at = thing.stop
        else:
            return []
    return things


def _limits(sentence: Sentence, things: list[Thing], axes: Axes, *, is_sure: bool) -> Iterator[Found]:
    for thing in things:
        if thing.is_cast(sentence):
            yield Found(*thing, Request("focus", thing.subject(sentence), -1, sure=is_sure))
        elif is_content(sentence, thing):
            found = limit_on(sentence, Hit(*thing), thing.core(sentence), -1, is_sure=is_sure)
            yield found._replace(masks=not axes.is_term(thing.subject(sentence)))


def _under_heading(sentence: Sentence, at: int, axes: Axes) -> Iterator[Found]:
    """An entry that is more than a list of things is only suggested."""
    words = sentence.words
    while at < len(words) - 1:
        stop = words.index(",", at)
        if stop > at and not _PADDING.issuperset(words[at:stop]):
            part = Sentence(sentence.text, [*words[:stop], ","], sentence.spans[: stop + 1], sentence.cast)
            if things := _items(part, at):
                yield from _limits(sentence, things, axes, is_sure=True)
            else:
                yield Found(at, stop, None, masks=False)
        at = stop + 1


def _continued(sentence: Sentence, last: Request, axes: Axes) -> Iterator[Found]:
    """As in "Snakes too", after a sentence with a limit."""
    if sentence.is_question or _has_colon(sentence):
        return
    likewise = [things for hit in _LIKEWISE.find(sentence) if hit.start <= 2 and (things := _items(sentence, hit.stop))]
    things = likewise[0] if likewise else _items(sentence, 1)
    if not things:
        return
    is_added = not _ADDS.isdisjoint(sentence.present) or sentence.words[1] in ("and", "no")
    gap = _gap(sentence)
    for thing in things:
        is_known = sentence.words[thing.stop - 1] in SENSITIVE
        is_word = thing.stop - thing.start == 1 and not axes.named_in(thing.subject(sentence))
        is_plain = SENSITIVE.issuperset(thing.words(sentence)) and (is_added or "please" not in sentence.words)
        is_listed = "\n" in gap or ";" in gap
        if likewise or _BULLET.search(gap) or (is_known and (is_added or is_listed)):
            yield from _limits(sentence, [thing], axes, is_sure=last.sure and (is_plain or bool(likewise)))
        elif is_known or (is_word and (is_added or is_listed) and not thing.is_cast(sentence)):
            yield from _limits(sentence, [thing], axes, is_sure=False)


def _left_over(sentence: Sentence, own: list[Found], named: set[str], axes: Axes) -> Iterator[Found]:
    """A "no X" that nothing has read is suggested. A thing that readers rule out leaves the comment unread."""
    words = sentence.words
    unnamed = SENSITIVE.intersection(words) - named - {"mind", "non"}
    refused = [
        excluded_after(sentence, hit.stop)
        for hit in _NO.find(sentence)
        if words[hit.stop] not in named and not is_hearsay(sentence, hit.start)
    ]
    end = max((each.stop for each in own if _is_ban(each)), default=len(words))
    if end < len(words) - 1 and words[end] == ",":
        refused += [each for each in _items(sentence, end) if words[each.start].endswith("s")]
    if not refused and not unnamed:
        return
    read = {at for each in own if each.request and not _is_ban(each) for at in range(each.start, each.stop)}
    read.update(at for at, word in enumerate(words) if word in named)
    for thing in dict.fromkeys(refused):
        if thing and read.isdisjoint(range(*thing)) and not axes.named_in(thing.subject(sentence)):
            read.update(range(*thing))
            yield from _limits(sentence, [thing], axes, is_sure=False)
    read.update(hit.after for hit in _WELCOMED.find(sentence) if hit.after)
    for at, word in enumerate(words):
        if word in unnamed and at not in read and not axes.named_in(word):
            yield Found(at, at + 1, None, masks=False)
            return
