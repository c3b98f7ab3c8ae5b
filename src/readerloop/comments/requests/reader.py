"""Runs the kinds of wish over a comment, and settles what they and the rules for axes each read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from readerloop.comments.lexicon import Entry, Lexicon
from readerloop.comments.plot import Names, demands_made, threads_asked
from readerloop.comments.reading import Reading, Request
from readerloop.comments.requests.aversions import Aversion, aversion_in
from readerloop.comments.requests.events import events, guess_event
from readerloop.comments.requests.findings import Axes, Found, RememberingAxes
from readerloop.comments.requests.focus import focus, guess_focus
from readerloop.comments.requests.form import form, guess_form
from readerloop.comments.requests.frames import search_of, words_of
from readerloop.comments.requests.lifts import is_in_doubt
from readerloop.comments.requests.limits import implied_limits, limits
from readerloop.comments.requests.lists import further_limits
from readerloop.comments.requests.pairings import guess_pairing, pairings
from readerloop.comments.requests.reports import guess_report, reports
from readerloop.comments.requests.sentences import NAME, Sentence, sentences_of
from readerloop.comments.requests.subjects import FORM_WORDS, SENSITIVE, TOPICS
from readerloop.comments.requests.unread import is_foreign, seems_to_ask
from readerloop.comments.requests.variety import variety
from readerloop.comments.tokens import tokenise
from readerloop.core.memo import Memo

_KINDS = (form, variety, limits, reports, pairings, focus, events)
"""Of two kinds that read the same words, the earlier has them."""
_GUESSES = (guess_form, guess_report, guess_focus, guess_event)
"""Looser signs, for a sentence of which nothing was read. The first that finds something decides."""


_ENDS_PHRASE = words_of(", / and or but so more less fewer too please")
_OF_AXES = frozenset([*"TQFCIPmltekwazvfrjgpuyZM&,;:.?", ""])
_OF_OTHER_KINDS = (
    SENSITIVE
    | TOPICS
    | FORM_WORDS
    | words_of("""
    no not never dont without zero short shorter long longer chapter* he she him her they them should let make
""")
)


def is_all_about_axes(tokens: list[str], entries: list[Entry]) -> bool:
    """Whether the rules for axes know every word, and none could belong to a wish of another kind."""
    return all(entry.tag in _OF_AXES for entry in entries) and _OF_OTHER_KINDS.isdisjoint(tokens)


_Findings = dict[int, list[Found]]
"""What was read in each sentence, by its `id`."""


class _Span(NamedTuple):
    start: int
    stop: int


@dataclass(slots=True)
class _Read:
    may_exclude: bool
    """Whether a limit could stand beside an axis wish."""
    requests: dict[object, Request] = field(default_factory=dict)
    masks: list[_Span] = field(default_factory=list)
    limits: list[_Span] = field(default_factory=list)
    is_unread: bool = False


_IRONIC = 0.5
_WISH = 12  # words in an axis wish
_JOINT = re.compile(r"([,;.!\n]+(?: *(?:and|but)\b)?|\b(?:and|but)\b)", re.IGNORECASE)
_PLEASE = re.compile(r"\b(?:please|pls|plz)\b")
_REFUSAL = re.compile(r"\b(?:no(?! more)|never|zero|without)\b", re.IGNORECASE)
_COMPLAINT = re.compile(r"\b(?:too|so|is|was|are|were|boring|slow|dull)\b")
_MAY_EXCLUDE = SENSITIVE | words_of("no zero never nothing without dont cant wont avoid out stop limit* trigger* §")


class RequestReader:
    def __init__(self, lexicon: Lexicon, characters: Names, threads: Names, *, remembers: bool = False) -> None:
        self._lexicon, self._characters, self._threads = lexicon, characters, threads
        self._axes = RememberingAxes(lexicon) if remembers else Axes(lexicon)
        self._search = Memo(search_of, most=20_000).__getitem__ if remembers else search_of

    def complete(self, text: str, reading: Reading, *, may_be_bounded: bool) -> Reading:
        """`reading` with the requests of `text`, and without the axis wishes that only their words had made.

        Scopes and durations are looked for only if the text `may_be_bounded` by one.
        """
        read = self._read(text, reading, may_be_bounded=may_be_bounded)
        if read.may_exclude:
            self._add_limits_beside_wishes(text, read, may_be_bounded=may_be_bounded)
        if not read.requests and not read.is_unread and not read.masks:
            return reading
        if read.masks and (reading.wishes or reading.requests):
            reading = self._without(_masked(text, read.masks), reading)
        if reading.threads and read.limits:
            asked = threads_asked(tokenise(_masked(text, read.limits), self._lexicon.words), self._threads)
            reading = replace(reading, threads=tuple(each for each in reading.threads if each in asked))
        requests = (*_without_echoes(list(read.requests.values())), *reading.requests)
        return replace(reading, requests=requests, unread=read.is_unread)

    def _read(self, text: str, reading: Reading, *, may_be_bounded: bool) -> _Read:
        sentences = sentences_of(text, self._characters, self._lexicon.words, self._search)
        read = _Read(
            may_exclude=bool(reading.wishes) and any(not _MAY_EXCLUDE.isdisjoint(each.present) for each in sentences)
        )
        findings = {id(sentence): found for sentence in sentences if (found := self._found_in(sentence, reading))}
        self._add_implied(sentences, findings, reading)
        further_limits(sentences, findings, self._axes)
        for sentence in sentences:
            is_found = id(sentence) in findings
            for each in findings[id(sentence)] if is_found else self._guessed_in(sentence, reading):
                if (request := each.request) and not self._is_repeated(sentence, each, reading):
                    if request.kind == "limit":
                        read.limits.append(_place(sentence, each.start, each.stop))
                        if request.direction > 0 and (reading.irony >= _IRONIC or is_in_doubt(sentence)):
                            request = replace(request, sure=False)
                    _add(read.requests, self._limited(sentence, each, request) if may_be_bounded else request)
                if each.masks:
                    read.masks.append(_place(sentence, each.start, each.stop))
                read.is_unread = read.is_unread or not each.request
        return read

    def _add_limits_beside_wishes(self, text: str, read: _Read, *, may_be_bounded: bool) -> None:
        """Reads the comment again without its axis wishes, so that a limit reads beside one as it does alone."""
        parts = _JOINT.split(text)
        if len(parts) < 3 or not "".join(parts[2:]).strip():
            return
        wishes: set[str] = set()
        for at in range(0, len(parts), 2):
            part = _PLEASE.sub("", parts[at].lower()).strip()  # "gore please" may end a list of limits
            if part.count(" ") <= _WISH and not _REFUSAL.search(part) and (part in wishes or self._axes.wishes(part)):
                wishes.add(part)
                for each in (at, at + 1 if at + 1 < len(parts) else max(at - 1, 0)):
                    parts[each] = " " * len(parts[each])
        if not wishes or not (rest := "".join(parts)).strip():
            return
        alone = self._read(rest, Reading(), may_be_bounded=may_be_bounded)
        is_complaint = any(map(_COMPLAINT.search, wishes))  # "too slow and no action" tells what is missing
        known = {each.subject: key for key, each in read.requests.items() if each.kind == "limit"}
        is_misread = False
        for subject in known.keys() - {each.subject for each in alone.requests.values()}:
            wish = next((each for each in wishes if subject and each.endswith(subject)), None)
            if (
                wish
                and SENSITIVE.isdisjoint(wish.split())
                and not self._read(wish, Reading(), may_be_bounded=False).limits
            ):
                del read.requests[known.pop(subject)]
                is_misread = True
        if is_misread:
            read.masks = alone.masks
        for request in alone.requests.values():
            is_axis = bool(self._axes.named_in(request.subject or ""))
            if request.kind != "limit" or request.direction > 0 or (is_axis and (is_complaint or not request.sure)):
                continue
            earlier = read.requests.get(known.get(request.subject))
            if not earlier or (request.sure and not earlier.sure):
                read.requests.pop(known.get(request.subject), None)
                _add(read.requests, request)
        read.limits += alone.limits
        read.is_unread = read.is_unread or (alone.is_unread and bool(alone.limits))

    def _without(self, masked: str, reading: Reading) -> Reading:
        """With only the axis wishes, sure or doubtful, that the masked text makes too."""
        wishes, doubts = self._axes.wishes_and_doubts(masked)
        axes = {wish.axis for wish in reading.wishes} | {doubt.subject for doubt in reading.requests}
        wishes = tuple(wish for wish in wishes if wish.axis in axes)
        return replace(reading, wishes=wishes, requests=tuple(doubt for doubt in doubts if doubt.subject in axes))

    def _found_in(self, sentence: Sentence, reading: Reading) -> list[Found]:
        kept: list[Found] = []
        for kind in _KINDS:
            own: list[Found] = []
            for found in kind(sentence, self._axes):
                is_free = not any(_overlap(found, other) for other in kept) and not _is_settled(found, own)
                if is_free and not (found.yields and self._moves_axis(sentence, found, reading)):
                    own.append(found)
            kept += own
        if all(each.request is None or each.request.kind == "plot" for each in kept):
            kept = list(guess_pairing(sentence)) or kept
        if kept and sentence.is_brief_comment and all(each.request and each.request.kind == "plot" for each in kept):
            kept = [*guess_form(sentence), *guess_focus(sentence)][:1] or kept
        return sorted(kept, key=lambda each: each.start) if kept else kept

    def _add_implied(self, sentences: list[Sentence], findings: _Findings, reading: Reading) -> None:
        """Adds the limits that a cue implies, unless a frame has read its words better."""
        if not (aversion := aversion_in(sentences)):
            return
        implied = list(implied_limits(aversion, self._axes, moves_axis=bool(reading.wishes)))
        is_read = reading.demands or any(_is_clear(each) for found in findings.values() for each in found)
        if not implied or (aversion.is_hint and (is_read or (reading.wishes and reading.tone > 0))):
            return
        if not aversion.is_firm and any(guess_form(aversion.source)):
            return
        cue = Found(aversion.cue.start, aversion.cue.stop, implied[0].request)
        places = [(aversion.sentence, cue), *((aversion.source, each) for each in implied)]
        rivals = [
            found
            for sentence, place in places
            for found in findings.get(id(sentence), ())
            if _overlap(found, place) or (found.request and found.request.kind == "limit")
        ]
        if any(each.request and _prevails(each.request, aversion) for each in rivals):
            return
        for key in (id(aversion.sentence), id(aversion.source)):
            findings[key] = [each for each in findings.get(key, ()) if each.request and each not in rivals]
        findings[id(aversion.source)] += implied
        if aversion.is_firm and implied[0].masks:
            findings[id(aversion.sentence)].insert(0, cue)

    def _guessed_in(self, sentence: Sentence, reading: Reading) -> list[Found]:
        """What a sentence that no frame has read may ask for, unless an axis, a thread or a demand accounts for it."""
        if reading.wishes and not sentence.previous and not sentence.next:
            return []
        axes: set[str | None] = {wish.axis for wish in reading.wishes}
        for guess in _GUESSES:
            if found := list(guess(sentence)):
                return [] if self._is_read(sentence, reading, axes) else found
        axes |= {doubt.subject for doubt in reading.requests}
        if (seems_to_ask(sentence) or is_foreign(sentence)) and not self._is_read(sentence, reading, axes):
            return [Found(1, len(sentence.words) - 1, None, masks=False)]
        return []

    def _moves_axis(self, sentence: Sentence, found: Found, reading: Reading) -> bool:
        if not reading.wishes and not reading.requests:
            return False
        return bool(self._axes.wishes(_text(sentence, *sentence.clause(found.start, found.stop))))

    def _is_repeated(self, sentence: Sentence, found: Found, reading: Reading) -> bool:
        """Whether a plot wish only repeats a demand, or asks after a thread."""
        if not (reading.demands or reading.threads) or not found.request or found.request.kind != "plot":
            return False
        text = _text(sentence, *sentence.clause(found.start, found.stop))
        tokens = tokenise(text)
        return bool(demands_made(tokens, self._characters) or (found.yields and threads_asked(tokens, self._threads)))

    def _is_read(self, sentence: Sentence, reading: Reading, axes: set[str | None]) -> bool:
        """Whether it speaks of one of these axes, asks after a thread or makes a demand."""
        if axes:
            if not axes.isdisjoint(self._axes.named_in(_whole(sentence))):
                return True
            if sentence.previous and len(sentence.words) < 8 and self._is_about_last(sentence, sentence.previous):
                return True
        if not reading.threads and not reading.demands:
            return False
        tokens = tokenise(_whole(sentence))
        return bool(threads_asked(tokens, self._threads) or demands_made(tokens, self._characters))

    def _is_about_last(self, sentence: Sentence, previous: Sentence) -> bool:
        """As in "The gags jar. Fewer, please." """
        return self._axes.wishes(f"{_whole(previous)} {_whole(sentence)}") != self._axes.wishes(_whole(previous))

    def _limited(self, sentence: Sentence, found: Found, request: Request) -> Request:
        """With the scope and duration of its own clause, or of one that holds nothing else."""
        if request.kind == "report":
            return request
        scope, chapters = None, None
        for start, stop in _clauses(sentence):
            entries = self._axes.entries(_text(sentence, start, stop))
            is_own = start < found.stop and found.start < stop
            if is_own or all(entry.tag in ("", "z") for entry in entries):
                for entry in entries:
                    is_subject = entry.scope and entry.scope.lower() in (request.subject or "").lower()
                    scope = scope if is_subject else entry.scope or scope
                    chapters = entry.chapters or chapters
        return replace(request, scope=scope, chapters=chapters)


def _is_clear(found: Found) -> bool:
    return bool(
        found.request and (found.request.kind == "limit" or (found.request.sure and found.request.kind != "plot"))
    )


def _is_of_a_sort(aversion: Aversion, rival: Request) -> bool:
    """Whether it names a thing in general, as "war" and "the dolls" do, and no one who could act in the plot."""
    words, first = aversion.source.words, aversion.things[0]
    if rival.kind == "report" or NAME in words:
        return False
    is_general = words[first.start - 1] not in ("a", "an", "the") or words[first.stop - 1].endswith("s")
    return is_general and not SENSITIVE.isdisjoint(first.words(aversion.source))


def _prevails(request: Request, aversion: Aversion) -> bool:
    """Whether what a frame has read stands against a cue in the same words."""
    if request.kind == "limit":
        if request.direction != aversion.direction:
            return request.direction > 0 or not aversion.is_firm
        is_shortened = (request.subject or "").count(" ") > 3
        return request.sure or is_shortened or not aversion.is_firm
    if request.kind in ("plot", "report"):
        return not aversion.is_firm and not _is_of_a_sort(aversion, request)
    return request.kind != "focus" or request.direction > 0 or aversion.is_hint or not aversion.is_firm


def _overlap(first: Found, second: Found) -> bool:
    return first.start < second.stop and second.start < first.stop


def _is_settled(found: Found, earlier: list[Found]) -> bool:
    """Whether another frame of its kind has read these words as a wish on the same subject."""
    for other in earlier:
        if _overlap(found, other):
            if not found.request or not other.request:
                return not found.request
            if found.request.subject == other.request.subject or found.request.kind == "pairing":
                return True
    return False


def _add(requests: dict[object, Request], request: Request) -> None:
    """The last wish on a subject stands, unless it only repeats a surer one or is a doubtful lift."""
    key = request.kind, (request.subject or request.detail or "").lower(), request.scope
    earlier = requests.get(key)
    if earlier and request.kind == "limit" and request.direction > 0 and not request.sure:
        return
    if not earlier or earlier.direction != request.direction or request.sure:
        requests.pop(key, None)
        requests[key] = request


def _without_echoes(requests: list[Request]) -> tuple[Request, ...]:
    """A plot wish with no gist adds nothing to one that has one."""
    has_gist = any(each.kind == "plot" and each.detail for each in requests)
    return tuple(each for each in requests if each.kind != "plot" or each.detail or not has_gist)


def _clauses(sentence: Sentence) -> Iterator[tuple[int, int]]:
    start = 1
    while start < len(sentence.words) - 1:
        _, stop = sentence.clause(start, start)
        if stop > start:
            yield start, stop
        start = stop + 1


def _place(sentence: Sentence, start: int, stop: int) -> _Span:
    """The text of these words, and of the rest of their phrase: "in my romances" after "I don't do cheating"."""
    while stop < len(sentence.words) - 1 and sentence.words[stop] not in _ENDS_PHRASE:
        stop += 1
    return _Span(sentence.spans[max(start, 1)][0], sentence.spans[stop - 1][1])


def _text(sentence: Sentence, start: int, stop: int) -> str:
    """These words, with any that were left out before and after them."""
    left = sentence.spans[start - 1][1] if start > 1 else sentence.spans[1][0]
    return sentence.text[left : sentence.spans[stop][0]]


def _whole(sentence: Sentence) -> str:
    return _text(sentence, 1, len(sentence.words) - 1) + ("?" if sentence.is_question else ".")


def _masked(text: str, masks: list[_Span]) -> str:
    parts, end = [], 0
    for start, stop in sorted(masks):
        parts.append(text[end:start])
        end = max(end, stop)
    return " . ".join([*parts, text[end:]])
