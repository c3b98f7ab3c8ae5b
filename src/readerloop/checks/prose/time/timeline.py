"""One timeline for a book: when each sentence happens, as closely as the text tells.

Each moment has the least and the most days that can have passed since the book began. A clear step adds the same to
both, and a scene break or a vague phrase adds to the doubt. So the days between any two moments take two subtractions.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.records import Chapter, Quote, Sentence
from readerloop.checks.prose.time.calendar import MONTHS, ORDINAL, SEASONS, UNITS, WEEKDAYS, Date, date_in, plain
from readerloop.checks.prose.time.letters import is_signature, letter_length
from readerloop.checks.prose.time.stamps import Stamp, stamp_in, stamp_of_heading
from readerloop.checks.prose.time.steps import AN_AGE, Step, gap_in, step_in
from readerloop.core.english import NUMBER

_WORD = re.compile(r"[a-z]+|\d")
_CALENDAR = frozenset([*WEEKDAYS, *MONTHS, *SEASONS, "midsummer", "midwinter", *"0123456789"])
_OTHER_CUES = """later afternoon evening dawn dawned daybreak sunrise breakfast woke awoke wakes awakened overnight
morrow meanwhile weekend eventually christmas easter afterwards time"""
_CUES = _CALENDAR | {*UNITS, *(f"{unit}s" for unit in UNITS), *_OTHER_CUES.split()}
_NUMBERING = re.compile(rf"^\W*(?:(?:chapter|ch\.?|part|day|episode) (?:{NUMBER}|[ivxlc]+\b)|\d+(?=[.:)]))\W*")
_DATE_WORDS = re.compile(
    rf"\b(?:{'|'.join([*WEEKDAYS, *MONTHS, *SEASONS])}|{ORDINAL}|\d+|the|of|early|late|mid|morning|afternoon|evening"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|night|dawn|dusk|noon|midnight|[ap]\.?m)\b"
)
_LOOKS_BACK = re.compile(r"\b(?:earlier|before|ago|previously|flashback|then|meanwhile|prologue|epilogue|interlude)\b")
_BREAK = Step(-7, 30)
"""What a new scene allows if it does not say when it is. Another viewpoint may go back a little."""
_NOTHING = Stamp()
_NEAR, _JUST_AFTER, _OPENING = 40, 3, 4  # sentences


@dataclass(slots=True)
class Moment:
    sentence: Sentence
    text: str
    """Its narration, in lower case."""
    words: frozenset[str]
    stamp: Stamp = _NOTHING
    step: Step | None = None
    label: str | None = None
    """For a heading or a line that gives only the time: its other words, such as a place or a viewpoint."""
    is_entry: bool = False
    """Whether it dates a letter or a diary within a scene, and so is not the story's present."""
    index: int = 0
    scene: int = 0
    least: int = 0
    most: int = 0
    steps: int = 0
    """How many clear steps led here."""
    since_step: int = 0
    """How many sentences back the last of them was."""
    dated: "Moment | None" = field(default=None, repr=False, compare=False)
    """The last moment that gave the present year."""

    @property
    def quote(self) -> Quote:
        return self.sentence.quote

    @property
    def years(self) -> range:
        """Those that it may be, or none if the story has not said."""
        if not self.dated or not (year := self.dated.stamp.year):
            return range(0)
        days = self.dated.days_to(self)
        return range(year + int(days.start / 365), year + (days.stop + 180) // 365 + 1)

    def days_to(self, later: "Moment") -> range:
        return range(later.least - self.least, later.most - self.most + 1)

    def is_surely_before(self, later: "Moment") -> bool:
        """Whether clear steps lead to the later one, with too little text between to hide another."""
        is_near = later.index - self.index <= _NEAR and later.since_step <= _JUST_AFTER
        return len(self.days_to(later)) == 1 and later.steps > self.steps and is_near


_TIMELINES: WeakKeyDictionary[Book, list[Moment]] = WeakKeyDictionary()


def timeline_of(book: Book) -> list[Moment]:
    """A moment for each sentence and title, in the order told."""
    if book not in _TIMELINES:
        moments: list[Moment] = []
        scenes = (scene for chapter in book.chapters for scene in _scenes(book, chapter))
        least = most = steps = 0
        dated = last_date = None
        for number, scene in enumerate(scenes):
            for moment, step in zip(scene, _steps(scene), strict=True):
                if step:
                    least, most, steps = least + step.least, most + step.most, steps + bool(step.place)
                moment.since_step = moments[-1].since_step + 1 if moments and not (step and step.place) else 0
                moment.index, moment.scene = len(moments), number
                moment.least, moment.most, moment.steps = least, most, steps
                last_date = _date_in_month(moment, last_date)
                moment.dated = dated = _dated(moment, dated, opens=moment is scene[0])
                moments.append(moment)
        _TIMELINES[book] = moments
    return _TIMELINES[book]


def _dated(moment: Moment, last: Moment | None, *, opens: bool) -> Moment | None:
    """What gives the present year. Within a scene, "In 1975 they moved" may be history, so the year is then unknown."""
    if not moment.stamp.year or moment.is_entry or "born" in moment.words:
        return last
    if moment.stamp.moves and last and moment.stamp.year < last.years.start:
        return last
    return moment if opens or not moment.stamp.moves else None


def _date_in_month(moment: Moment, last: Moment | None) -> Moment | None:
    """Give "the fourteenth" the month of the last date, and return what is now the last."""
    if last and last.stamp.date and moment.stamp.day and last.days_to(moment).stop < 45:
        before = last.stamp.date
        month = before.month if moment.stamp.day >= before.day - 14 else before.month % 12 + 1
        moment.stamp = replace(moment.stamp, date=Date(month, moment.stamp.day))
    return moment if moment.stamp.date and not moment.is_entry else last


def _scenes(book: Book, chapter: Chapter) -> Iterator[list[Moment]]:
    scene: list[Moment] = []
    if chapter.title:
        title = Sentence(Quote(chapter.title, chapter.path, max(1, chapter.line - 1), chapter.number), "", False)
        scene.append(_heading(title))
    has_prose = is_dated = is_letters = False
    paragraphs, letter_end = book.paragraphs(chapter), 0
    for at, paragraph in enumerate(paragraphs):
        heading = _heading_in(paragraph, is_first=not has_prose) if at >= letter_end else None
        if heading and heading.stamp == _NOTHING and not heading.step and is_signature(paragraphs, at):
            heading = None
        if heading and heading.stamp.date:
            length = letter_length(paragraphs, at)
            if not has_prose:
                is_letters = bool(length)  # a scene told in letters takes its time from them
            elif is_dated and not is_letters:
                letter_end = at + length
        if at < letter_end:
            scene += [Moment(each, "", frozenset(), label="" if heading else None) for each in paragraph]
            continue
        is_letters = is_letters and bool(paragraph)
        if heading and has_prose and not is_dated and heading.stamp.date:
            heading.is_entry = True
        elif has_prose and (heading or not paragraph):
            yield scene
            scene, has_prose, is_dated = [], False, False
        if heading:
            scene.append(heading)
        rest = [_read(sentence) for sentence in paragraph[bool(heading) :]]
        is_dated = is_dated or (not has_prose and any(each.stamp.date for each in scene[-3:]))
        has_prose = has_prose or bool(rest)
        scene += rest
    if scene:
        yield scene


def _heading_in(paragraph: list[Sentence], *, is_first: bool) -> Moment | None:
    """A heading, a line that gives only the time, or the date that opens an entry."""
    if not paragraph or len(text := paragraph[0].quote.text) > 80 or '""' in paragraph[0].narration:
        return None
    if len(paragraph) == 1 and text[-1] not in ".!?…:,—\"”’'" and (is_first or not paragraph[0].real):
        return _heading(paragraph[0])
    if _CALENDAR.isdisjoint(_WORD.findall(text.lower())):
        return None
    heading = _heading(paragraph[0])
    if len(paragraph) > 1 and not (is_first or heading.stamp.date):
        return None
    return heading if heading.stamp != _NOTHING and not heading.label else None


def _heading(sentence: Sentence) -> Moment:
    text = _NUMBERING.sub("", plain(sentence.quote.text))
    label = " ".join(_WORD.findall(_DATE_WORDS.sub("", text)))
    step = step_in(text)
    is_dateline = not label or step or date_in(text) or re.search(r"\d{4}|[,:—–|]", text)  # not "The Friday Club"
    stamp = stamp_of_heading(text) if is_dateline else _NOTHING
    if _LOOKS_BACK.search(text):
        step = Step(-AN_AGE, AN_AGE)
    return Moment(sentence, text, frozenset(), stamp, step or gap_in(label, is_morning=True), label)


def _read(sentence: Sentence) -> Moment:
    text = sentence.narration.lower()
    moment = Moment(sentence, text, frozenset(_WORD.findall(text)))
    if sentence.real and not _CUES.isdisjoint(moment.words):
        moment.text = plain(sentence.narration)
        moment.step = step_in(moment.text)
        if moment.step or not _CALENDAR.isdisjoint(moment.words):
            moment.stamp = stamp_in(moment.text, moment.step)
    return moment


def _steps(scene: list[Moment]) -> list[Step | None]:
    """What each moment adds to the one before. A step in a scene's first words also leads to its headings."""
    steps: list[Step | None] = []
    is_morning = False
    for moment in scene:
        step = moment.step
        if moment.label is None and not _CUES.isdisjoint(moment.words):
            step = step or gap_in(moment.text, is_morning=is_morning)
            is_morning = "morning" in moment.words or (is_morning and moment.words.isdisjoint(("night", "evening")))
        if moment.stamp.moves or moment.is_entry or (moment.stamp.year and not step):
            step = Step(0, max(step.most if step else 0, 7 if moment.stamp.weekday is not None else 60))
        steps.append(step)
    prose = next((at for at, moment in enumerate(scene) if moment.label is None), len(scene))
    is_stamped = any(moment.stamp != _NOTHING for moment in scene[: prose + 1])
    first = next((at for at, step in enumerate(steps[: prose + 1 + (not is_stamped)]) if step), 0)
    opening = steps[first] or _BREAK
    early = next(filter(None, steps[: prose + _OPENING]), _BREAK)
    if opening is _BREAK and early.place and not is_stamped:
        return [Step(0, 1), *steps[1:]]
    if opening.place and prose < len(scene) and first < prose and scene[prose].step:
        steps[prose] = None  # the first words repeat the heading
    steps[first] = None
    steps[0] = opening if opening.place else Step(min(opening.least, _BREAK.least), max(opening.most, _BREAK.most))
    return steps
