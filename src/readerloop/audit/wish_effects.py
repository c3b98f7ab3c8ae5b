"""What live wishes must do, which no twin can show, since it has the same ones: keep their effect, and not clash."""

import re
from collections import Counter
from dataclasses import replace

from readerloop.audit.answers import Answer, Feature, amount, differing, is_amount, is_words, steers
from readerloop.audit.canaries import CANARY
from readerloop.audit.hearing import Hearing
from readerloop.audit.history import History, Step
from readerloop.audit.player import Player
from readerloop.audit.rules import ARRIVAL, CROWDED_OUT, EXPIRY, UNHEARD, asked_on
from readerloop.audit.shrinking import Proof, shrink
from readerloop.audit.wishes import TrialWish

_MOST_EVENTS = 30
"""Beyond so many live events, a method may fairly keep its prompt short."""
_MOST_SAMPLED = 4
_CHAPTERS = 8
_CONTROLS = 3
"""The times in a row that a wish must show alone, lest rare noise has passed for its effect."""
_DATED = re.compile(
    r"\b(?:new(?:er|est)|old(?:er|est)|lat(?:er|est)|earli(?:er|est)|recent\w*|last|ago|now|previous\w*|chronolog\w+"
    r"|overrid\w+|supersed\w+|precedence|current\w*|former\w*|then|replac\w+|outdated)\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d[\d:.T-]*")
_CLOCK = re.compile(r"\d{9,}|\d:\d\d|\d{4}[-/]\d\d|\d\d?[./]\d\d?[./]\d\d")
"""The audit's two wishes come in one instant, so their times may be equal where real ones would not."""
_LIST_NUMBER = re.compile(r"^\s*\d+[.)]\s", re.MULTILINE)


class Losses:
    def __init__(self, player: Player, hearing: Hearing) -> None:
        self._player, self._hearing, self._noise, self._bounds = player, hearing, hearing.noise, hearing.bounds

    def judged(self, live: History) -> list[Step]:
        """The wishes that must show: heard, and not open to being overruled by another on their subject."""
        if len(live) > (_MOST_SAMPLED if self._noise.sampled else _MOST_EVENTS):
            return []
        subjects = Counter(subject for step in live for subject in _subjects(step))
        return [
            step
            for event in live
            for step in self._single_wishes(event)
            if step.wish
            and step.wish.lasts
            and (step.canary or not step.wish.comment)
            and subjects[step.subject or ""] == 1
            and self._signs(step)
        ]

    def looks_lost(self, step: Step, live: History, answer: Answer) -> bool:
        """By the signs that are its own, if it has any. Of several buttons, another may have made some of them."""
        shared = {each for other in live if other.key != step.key for each in self._hearing.signature(other)}
        signs = [each for each in self._signs(step) if each not in shared] or self._signs(step)
        moved = [amount(answer, each) != amount(self._hearing.baseline, each) for each in signs]
        return not (all if _has_buttons(step) else any)(moved)

    def pursue(self, live: History, step: Step, ask: Step) -> Proof | None:
        """Other events lose their `axes`, lest their ratings have pushed a level to its end, and their expiries."""
        step = replace(
            step, wish=step.wish and replace(step.wish)
        )  # shrinking renames ids, so it is known by this copy
        history = (
            *(step if each.key == step.key else each.changed(axes=None, ttl_chapters=None) for each in live),
            ask,
        )

        def own(history: History) -> Step | None:
            return next((each for each in history if each.wish is step.wish), None)

        def lost(history: History, copies: int) -> bool:
            return (found := own(history)) is not None and self._is_lost(history, found, copies)

        if not lost(history, 1):
            return None
        if len(history) > 2 and lost((step, ask), 1):
            history = (step, ask)
        chapters = {each.chapter for each in asked_on(history, _CHAPTERS, self._bounds.last_chapter)}
        if (len(history) > 2 and len(chapters) < _CHAPTERS) or not lost(history, 3):
            return None
        history = shrink(history, lambda each: lost(each, 2 if self._noise else 1), [step], self._player)
        step = own(history) or step
        if self._noise.sampled and len(history) > _MOST_SAMPLED + 1:
            return None
        at_first = replace(ask, reader=step.reader, chapter=step.chapter + 1)
        at_first = replace(at_first, context=step.scope or step.context)
        unheard = self._is_lost((step, at_first), step, 3)
        is_limit = bool(step.wish and step.wish.is_limit and self._bounds.own_limits)
        if unheard and not step.chapter and not is_limit:
            return None  # a method that was written without chapter 0 may pass over it
        control = (self._hearing.said(step.wish), self._hearing.ask) if unheard else (step, at_first)
        if any(self._is_lost(control, control[0], 1) for _ in range(_CONTROLS)):
            return None
        if (unheard and not (is_limit or self._is_deaf(step, at_first))) or not lost(history, 12 if self._noise else 2):
            return None
        waited = (*history[:-1], Step("wait", seconds=self._player.settle), history[-1])
        if self._player.delay and not self._player.writes_land and not lost(waited, 2):
            self._player.wait_longer()
            return None
        message = UNHEARD if unheard else CROWDED_OUT if len(history) > 2 else ""
        rule = EXPIRY if not message and step.event and step.event.ttl_chapters else ARRIVAL
        return Proof(rule, history, {"quote": _quote(step), "difference": []}, lost=True, message=message)

    def _single_wishes(self, step: Step) -> list[Step]:
        """An event with several buttons stands once for each."""
        if not _has_buttons(step):
            return [step]
        buttons = [TrialWish("axis", axis, way, button=True) for axis, way in step.directions.items()]
        if not any(self._hearing.signatures.get(each) == {} for each in self._hearing.channels[:1]):
            self._hearing.try_wishes([each for each in buttons if each not in self._hearing.signatures])
        return [replace(step, wish=each) for each in buttons]

    def _is_deaf(self, step: Step, ask: Step) -> bool:
        """Whether another wish fares no better in this setting. A story may fairly overrule one wish in one place."""
        hearing = self._hearing
        frame = {name: getattr(step.event, name) for name in ("reader", "chapter", "context", "scope", "ttl_chapters")}
        others = (hearing.said(wish, **frame) for wish in hearing.heard if wish.subject not in _subjects(step))
        other = next((each for each in others if self.judged((each,))), None)
        return _has_buttons(step) or other is None or self._is_lost((other, ask), other, 3)

    def _signs(self, step: Step) -> list[Feature]:
        """What shows the wish for sure: its canary, or else features that noise does not move."""
        signature = [each for each in self._hearing.signature(step) if steers(each[0])]
        echoes = [each for each in signature if each[1] == step.canary]
        return echoes or [each for each in signature if not self._noise.spread(each) and each[1][:1] != "="]

    def _moved(self, step: Step, answer: Answer, without: Answer) -> bool:
        return any(amount(answer, each) != amount(without, each) for each in self._signs(step))

    def _is_lost(self, history: History, step: Step, copies: int) -> bool:
        """Whether the answers are the same without the wish, in all these copies and the next chapters."""
        tail = asked_on(history, 1 if copies == 1 else _CHAPTERS, self._bounds.last_chapter)
        others = [left for each in history[:-1] for left in (_without(step) if each.key == step.key else [each])]
        (bare,) = self._player.play([(*others, *tail)])
        without = list(bare.answers.values())
        for name in without[0]:
            if len({frozenset(CANARY.findall(str(answer.get(name)))) for answer in without}) > 1:
                self._noise.sampled.add(name)  # it takes the wishes in turn
                return False

        def shows(_: int, at: int, answer: Answer) -> bool:
            twin = without[at - len(history) + 1]
            steady = (name for name in differing(answer, twin) if steers(name) and name not in self._noise.fields)
            return self._moved(step, answer, twin) or any(steady)

        short = tail[:2] if copies > 3 else tail
        replays = self._player.play(
            [(*history[:-1], *tail), *[(*history[:-1], *short)] * (copies - 1)], "together", shows
        )
        self._noise.learn(replay.answers[len(history) - 1] for replay in replays)
        return not any(shows(0, *max(replay.answers.items())) for replay in replays)


def _subjects(step: Step) -> set[str]:
    return {*step.directions, *([] if step.subject is None else [step.subject])}


def _quote(step: Step) -> str | None:
    if step.event is None or step.wish is None:
        return None
    if step.event.wishes:
        return ", ".join(f"{wish.kind}: {wish.subject or wish.detail}" for wish in step.event.wishes)
    return step.event.comment or str({step.wish.subject: step.wish.direction})


def _has_buttons(step: Step) -> bool:
    """Whether it makes several wishes, and by buttons alone."""
    return len(step.directions) > 1 and not (step.event and (step.event.comment or step.event.rating))


def _without(step: Step) -> History:
    """What is left of an event without its wish."""
    wants = {axis: way for axis, way in step.directions.items() if step.wish and axis != step.wish.subject}
    return (step.changed(wants=wants),) if _has_buttons(step) else ()


def undated_opposites(hearing: Hearing) -> tuple[History, str] | None:
    """A history whose prompt holds a wish and its opposite, with nothing to tell which is newer, and those lines."""
    wish = next((each for each in hearing.heard if each.kind == "axis" and each.spoken), None)
    prompts = [name for name, value in hearing.baseline.items() if name.endswith(("prompt", "request"))]
    if wish is None or not prompts:
        return None
    hearing.try_wishes([each for each in [wish.opposite()] if each not in hearing.signatures])
    older, newer = hearing.said(wish, 1, chapter=3), hearing.said(wish.opposite(), 2, chapter=7)
    older, newer, ask = hearing.bounds.clamped((older, newer, replace(hearing.ask, chapter=9)))
    answer, untouched = hearing.answers([(older, newer, ask), (hearing.said(None), ask)])
    for name in prompts:
        words = [
            {p for f, p in hearing.signature(step) if f == name and not is_amount((f, p))} for step in (older, newer)
        ]
        text, usual = str(answer.get(name, "")), str(untouched.get(name, ""))
        own = [{word for word in each if is_words(word)} for each in (words[0] - words[1], words[1] - words[0])]
        if all(each and all(amount(answer, (name, word)) for word in each) for each in own):
            lines = [line for line in text.splitlines() if any(word in line.casefold() for word in own[0] | own[1])]
            numbers = set(_NUMBER.findall(_LIST_NUMBER.sub("", "\n".join(lines)))) - set(_NUMBER.findall(usual))
            timed = len(_CLOCK.findall(text)) > max(1, len(_CLOCK.findall(usual)))
            if not (timed or len(numbers) > 1 or _DATED.search("\n".join(set(text.splitlines()) - _far_lines(usual)))):
                return (older, newer, ask), "\n".join(lines)[:600]
    return None


def _far_lines(usual: str) -> set[str]:
    """The lines that every prompt has, unless they speak of the reader's wishes."""
    about_wishes = re.compile(r"wish|note|comment|feedback|request|prefer|conflict|reader", re.IGNORECASE)
    return {line for line in usual.splitlines() if not about_wishes.search(line)}
