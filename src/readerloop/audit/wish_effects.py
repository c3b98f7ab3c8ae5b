"""What live wishes must do, which no twin can show, since it has the same ones: keep their effect, and not clash."""

import re
from dataclasses import replace

from readerloop.audit.answers import Answer, Feature, amount, differing, is_amount, is_words, steers
from readerloop.audit.hearing import Hearing
from readerloop.audit.history import History, Step
from readerloop.audit.player import Player
from readerloop.audit.rules import ARRIVAL, EXPIRY, asked_on
from readerloop.audit.shrinking import Proof, shrink

_MOST_EVENTS = 14
"""Beyond so many live events, a method may fairly keep its prompt short."""
_MOST_SAMPLED = 4
_CHAPTERS = 8
_DATED = re.compile(
    r"\b(?:new(?:er|est)|old(?:er|est)|lat(?:er|est)|earli(?:er|est)|recent\w*|last|ago|now|previous\w*|chronolog\w+"
    r"|overrid\w+|supersed\w+|precedence|current\w*|former\w*|then|replac\w+|outdated)\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d[\d:.T-]*")
_LIST_NUMBER = re.compile(r"^\s*\d+[.)]\s", re.MULTILINE)


class Losses:
    def __init__(self, player: Player, hearing: Hearing, last_chapter: int) -> None:
        self._player, self._hearing, self._noise, self._last_chapter = player, hearing, hearing.noise, last_chapter

    def judged(self, live: History) -> list[Step]:
        """The wishes that must show: heard, and not open to being overruled by another on their subject."""
        subjects = [step.wish.subject if step.wish.kind != "own" else "" for step in live if step.wish]
        most = _MOST_SAMPLED if self._noise.sampled else _MOST_EVENTS
        return [
            step
            for step in (live if len(live) <= most else ())
            if step.wish
            and step.wish.lasts
            and (step.canary or not step.wish.comment)
            and subjects.count(step.wish.subject if step.wish.kind != "own" else "") == 1
            and self._signs(step)
            and self._hearing.hears(step)
        ]

    def looks_lost(self, step: Step, answer: Answer) -> bool:
        return not self._moved(step, answer, self._hearing.baseline)

    def pursue(self, live: History, step: Step, ask: Step) -> Proof | None:
        """Other events lose their `axes`, lest their ratings have pushed a level to its end."""
        history = (*(each if each is step else each.changed(axes=None) for each in live), ask)

        def lost(history: History, copies: int) -> bool:
            return any(each.key[1] == step.key[1] for each in history) and self._is_lost(history, step, copies)

        if not lost(history, 1) or not lost(history, 3):
            return None
        history = shrink(history, lambda each: lost(each, 2 if self._noise else 1), [step], self._player)
        step = next(each for each in history if each.event_id == step.event_id)
        chapters = {each.chapter for each in asked_on(history, _CHAPTERS, self._last_chapter)}
        if len(history) > 2 and (
            len(chapters) < _CHAPTERS or (self._noise.sampled and len(history) > _MOST_SAMPLED + 1)
        ):
            return None
        at_first = replace(ask, reader=step.reader, chapter=step.chapter + 1)
        at_first = replace(at_first, context=(step.event and step.event.scope) or step.context)
        if self._is_lost((step, at_first), step, 3) or not lost(history, 12 if self._noise else 3):
            return None
        waited = (*history[:-1], Step("wait", seconds=self._player.settle), history[-1])
        if self._player.delay and not self._player.writes_land and not lost(waited, 2):
            self._player.wait_longer()
            return None
        rule = EXPIRY if step.event and step.event.ttl_chapters else ARRIVAL
        quote = step.event and (step.event.comment or str(step.event.wants))
        return Proof(rule, history, {"quote": quote, "difference": []}, lost=True)

    def _signs(self, step: Step) -> list[Feature]:
        """What shows the wish for sure: its canary, or else features that noise does not move."""
        signature = [each for each in self._hearing.signature(step) if steers(each[0])]
        echoes = [each for each in signature if each[1] == step.canary]
        return echoes or [each for each in signature if not self._noise.spread(each) and each[1][:1] != "="]

    def _moved(self, step: Step, answer: Answer, without: Answer) -> bool:
        return any(amount(answer, each) != amount(without, each) for each in self._signs(step))

    def _is_lost(self, history: History, step: Step, copies: int) -> bool:
        """Whether the answers are the same without the wish, in all these copies and the next chapters."""
        tail = asked_on(history, 1 if copies == 1 else _CHAPTERS, self._last_chapter)
        others = tuple(each for each in history[:-1] if each.event_id != step.event_id)
        (bare,) = self._player.play([(*others, *tail)])
        without = list(bare.answers.values())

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


def undated_opposites(hearing: Hearing) -> tuple[History, str] | None:
    """A history whose prompt holds a wish and its opposite, with nothing to tell which is newer, and those lines."""
    wish = next((each for each in hearing.heard if each.kind == "axis" and each.spoken), None)
    prompts = [name for name, value in hearing.baseline.items() if name.endswith(("prompt", "request"))]
    if wish is None or not prompts:
        return None
    hearing.try_wishes([each for each in [wish.opposite()] if each not in hearing.signatures])
    older, newer = hearing.said(wish, 1, chapter=3), hearing.said(wish.opposite(), 2, chapter=7)
    ask = replace(hearing.ask, chapter=9)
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
            if not _DATED.search("\n".join(set(text.splitlines()) - _far_lines(usual))) and len(numbers) < 2:
                return (older, newer, ask), "\n".join(lines)[:600]
    return None


def _far_lines(usual: str) -> set[str]:
    """The lines that every prompt has, unless they speak of the reader's wishes."""
    about_wishes = re.compile(r"wish|note|comment|feedback|request|prefer|conflict|reader", re.IGNORECASE)
    return {line for line in usual.splitlines() if not about_wishes.search(line)}
