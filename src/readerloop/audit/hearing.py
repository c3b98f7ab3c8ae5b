"""What a method hears: how soon its writes land, which wishes have an effect, and what that effect looks like."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, zip_longest
from random import Random
from typing import Any

import numpy as np

from readerloop.audit.answers import (
    VALUE,
    WHOLE,
    Answer,
    Feature,
    amount,
    changes,
    is_amount,
    is_level,
    is_words,
    steers,
)
from readerloop.audit.bounds import Bounds
from readerloop.audit.canaries import CANARY, new_canary
from readerloop.audit.history import History, Step, observing
from readerloop.audit.noise import Noise, permutation_p
from readerloop.audit.player import Player
from readerloop.audit.wishes import TrialWish, catalogue, single_channels
from readerloop.core.records import Feedback
from readerloop.story import Story

Signature = dict[Feature, float]
"""How one wish alone changes an answer."""

_CANARY = "tamirozx"
_AT_ONCE = 4
_SHARE = 0.14
"""Of the calls, for trying wishes one by one. It doubles while none has been heard."""
_FIRST_POLL = 0.01
_BACKLOG = 8
_HEARD = 0.003
_ENOUGH = 8
"""Of the user's wishes, for the random histories."""


class Hearing:
    def __init__(self, player: Player, story: Story, own: Sequence[str], seed: int) -> None:
        self._player, self._story, self._random = player, story, Random(f"{seed} hearing")
        self.catalogue = catalogue(story, own, self._random)
        self._untried = list(self.catalogue)
        self._spent = 0
        self._loud_and_clear = False
        self._baselines: list[Answer] = []
        self.noise = Noise()
        self.signatures: dict[TrialWish, Signature] = {}
        self.channels: list[TrialWish] = []
        self.limits: dict[str, bool] = {}
        """Whether a wish that it hears is still heard with a `scope`, and with `ttl_chapters`."""
        self.bounds = Bounds.of(story)
        self.swept: dict[TrialWish, bool] = {}
        """The user's wishes that were sent in a batch, and whether that batch had an effect."""

    @cached_property
    def ask(self) -> Step:
        """The question by which wishes are heard."""
        return Step("ask", "ana", 2, next(iter(self.bounds.contexts), None))

    @property
    def baseline(self) -> Answer:
        """The answer to a reader who has asked for nothing."""
        return self._baselines[0]

    def said(self, wish: TrialWish | None, number: int = 1, canary: str | None = None, **more: Any) -> Step:
        says = wish.fields(self._story, canary or new_canary(self._random)) if wish else {}
        frame = {"event_id": f"e{number}", "reader": "ana", "chapter": 1, "context": self.ask.context}
        return observing(Feedback.parse(frame | {"continued": True} | says | more), wish)

    def add_typed(self, wishes: Sequence[TrialWish]) -> None:
        """One is tried with each few of the others."""
        self.catalogue += wishes
        rows = zip_longest(self._untried[::3], wishes, self._untried[1::3], self._untried[2::3])
        self._untried = list(filter(None, chain.from_iterable(rows)))

    def calibrate(self) -> None:
        """Find the noise and the delay."""
        self.ask_untouched(2)
        wishes = self._one_a_subject(self.catalogue)
        loud = tuple(self.said(wish, number) for number, wish in enumerate(wishes[:3], 1))
        (first,) = self._player.play([(*loud, *[self.ask] * 5)])
        if self.noise:
            self.ask_untouched(2)
        if self._player.settle and not self._stands_out(first.answers[len(loud)], loud) and self._find_delay(wishes):
            self._baselines.clear()
            self.ask_untouched(3)
            (first,) = self._player.play([(*loud, *[self.ask] * 5)])
        self.noise.learn_if_wandering(list(first.answers.values()))
        if self.noise:
            self.noise.learn([first.answers[len(loud)], *self.answers([(*loud, self.ask)] * 2)])
            self.ask_untouched(3)

    def ask_untouched(self, times: int = 1) -> None:
        """Also later on, since what drifts with the clock or the crowd is noise to a twin."""
        answers = self.answers([(self.said(None), self.ask)] * times)
        self.noise.learn([*self._baselines[-1:], *answers])
        self._baselines += answers

    def answers(self, histories: Sequence[History]) -> list[Answer]:
        """Each history's last. One wait serves them all."""
        replays = self._player.play(histories, "together" if self._player.delay else "apart")
        return [replay.answers[len(history) - 1] for history, replay in zip(histories, replays, strict=True)]

    def try_more(self) -> None:
        """A few more wishes, and as many as it takes to find one that is heard."""
        while self._untried and self._spent < _SHARE * self._player.budget * (1 if self.heard else 2):
            before = self._player.calls
            self.try_wishes([self._untried.pop(0) for _ in self._untried[:_AT_ONCE]])
            self._spent += self._player.calls - before
            if len(self.heard) >= _AT_ONCE or (self.heard and len(self.signatures) >= 2 * _AT_ONCE):
                break
        if not self.channels and (axes := [wish for wish in self.heard if wish.kind == "axis"]):
            self.channels = single_channels(axes[0])
            self._untried[_AT_ONCE:_AT_ONCE] = self.channels

    def try_wishes(self, wishes: Sequence[TrialWish]) -> None:
        self.signatures |= zip(wishes, self._signatures([self.said(wish, 1, _CANARY) for wish in wishes]), strict=True)
        words = (each for wish in wishes if wish.outright for each in self.signatures[wish])
        if any(part == "direction" and not name.endswith(".wishes") for name, part in words):
            self.bounds.own_limits = False  # it pastes events whole, so its writer is told each wish's scope and expiry

    def sweep(self, wishes: Sequence[TrialWish]) -> History:
        """Many wishes at once: they must not reach another reader, and must go when they are taken back."""
        said = [self.said(wish, number) for number, wish in enumerate(wishes, 1)]
        undone = [Step("retract", step.reader, event_id=step.event_id) for step in said]
        return (*said, self.ask, self.ask.by("ben"), *undone, replace(self.ask))

    def sift(self, wishes: Sequence[TrialWish], answer: Answer) -> None:
        """From the first answer in their sweep. If it moved and quotes none of them, they are tried one by one."""
        moved = [each for each in changes(answer, self.baseline) if steers(each[0])]
        echoed = any(CANARY.fullmatch(part) for _, part in moved)
        self.swept |= dict.fromkeys(wishes, echoed or any(map(self.noise.is_steady, moved)))
        if self.swept[wishes[0]] and not echoed and sum(wish.kind == "own" for wish in self.heard) < _ENOUGH:
            self.try_wishes([wish for wish in wishes if wish not in self.signatures])
            self._untried = [wish for wish in self._untried if wish not in self.signatures]
        elif not self.swept[wishes[0]] and not self.noise:
            self._untried = [wish for wish in self._untried if wish not in wishes]

    def hears_limits(self, step: Step) -> bool:
        """Whether an event's scope or expiry leaves the method able to hear it."""
        limits = {"scope": self.ask.context, "ttl_chapters": 5}
        named = [name for name in limits if getattr(step.event, name)]
        for name in named:
            if name not in self.limits:
                wish = max(self.heard, key=lambda wish: (wish.spoken, self._is_exact(wish)))
                (found,) = self._signatures([self.said(wish, 1, _CANARY, **{name: limits[name]})])
                self.limits[name] = bool(found) or not self._is_exact(wish)
        return all(self.limits[name] for name in named)

    @property
    def heard(self) -> list[TrialWish]:
        return [wish for wish, signature in self.signatures.items() if signature or self._hears(wish)]

    def hears(self, step: Step) -> bool:
        wish = step.wish
        return bool(wish and (self._hears(wish) or self._hears(wish.opposite())) and self.hears_limits(step))

    def choose(self, random: Random) -> TrialWish:
        """Mostly one that is heard, and as often of one kind as of another."""
        heard = self.heard
        wishes = heard if heard and random.random() < 0.93 else self.catalogue
        kinds = list(dict.fromkeys(wish.kind for wish in wishes))
        (kind,) = random.choices(kinds, [0.2 if kind == "question" else 1 for kind in kinds])
        return random.choice([wish for wish in wishes if wish.kind == kind])

    def choose_measurable(self, random: Random) -> TrialWish:
        """One that moves a noisy level, if there are such, whether or not it has been tried."""
        wishes = [wish for wish in self.catalogue if wish.kind == "axis" and self._has_noisy_level(wish)]
        return random.choice(wishes) if wishes else self.choose(random)

    def signature(self, step: Step) -> Signature:
        found = self.signatures.get(step.wish, {}) if step.wish else {}
        return {(name, step.canary or part if part == _CANARY else part): size for (name, part), size in found.items()}

    def points(self, step: Step, feature: Feature, change: float) -> int:
        """1 if the event would make this change, -1 if its loss would, and else 0."""
        wish = step.wish
        if feature[1] == step.canary:
            way = 1.0
        elif axes := [axis for axis in step.directions if is_level(feature, axis)]:
            way = step.directions[axes[0]]
        else:
            way = self.signatures.get(wish, {}).get(feature, 0) if wish else 0
        return int(np.sign(way * change))

    def arrives(self) -> bool:
        """Whether any feedback has an effect. Where noise leaves that in doubt, it is tested."""
        if self._loud_and_clear or any(map(self._is_exact, self.signatures)):
            return True
        if not self.noise:
            return False
        levels = [
            wish.direction * size / self.noise.spread(each)
            for wish, signature in self.signatures.items()
            for each, size in signature.items()
            if is_level(each, wish.subject) and self.noise.spread(each)
        ]
        if sum(score > 3 for score in levels) >= 6:
            return True
        by_effect = sorted(self.catalogue, key=lambda wish: -len(self.signatures.get(wish, ())))
        on_levels = self._one_a_subject([wish for wish in by_effect if self._has_noisy_level(wish)])[:3]
        wishes = self._one_a_subject([*on_levels, *self._one_a_subject(by_effect)[:3]]) * 2
        against = [wish.opposite() if wish.kind == "axis" else None for wish in wishes]
        arms = [tuple(self.said(wish, n, _CANARY) for n, wish in enumerate(each, 1)) for each in (wishes, against)]
        samples: tuple[list[Answer], list[Answer]] = [], []
        for count, wait in ((8, 0), (12, self._player.settle)):
            order = self._random.sample([0, 1] * count, 2 * count)
            replays = self._player.play(
                [(*arms[arm], Step("wait", seconds=wait), self.ask) for arm in order], "together"
            )
            for arm, replay in zip(order, replays, strict=True):
                samples[arm].extend(replay.answers.values())
            features = list({each for answer in [*samples[0], *samples[1]] for each in changes(answer, self.baseline)})
            first, second = (np.array([[amount(a, each) for each in features] for a in arm], float) for arm in samples)
            if permutation_p(first, second) <= _HEARD:
                self._loud_and_clear = True
                break
        return self._loud_and_clear

    def _hears(self, wish: TrialWish) -> bool:
        """Under noise one wish alone may not stand out, so a noisy level for its axis will do."""
        if wish not in self.signatures:
            return False
        return bool(self.signatures[wish]) or (self._has_noisy_level(wish) and wish in self.catalogue)

    def _has_noisy_level(self, wish: TrialWish) -> bool:
        return any(is_level((name, VALUE), wish.subject) for name in self.noise.fields)

    def _is_exact(self, wish: TrialWish) -> bool:
        return any(each[1] == _CANARY or self.noise.is_steady(each) for each in self.signatures[wish])

    def _signatures(self, steps: Sequence[Step]) -> list[Signature]:
        """Where text varies, a word must come twice in three times."""
        times = 3 if any(not self.noise.is_steady((name, "word")) for name in self.noise.fields) else 1
        answers = self.answers([(step, self.ask) for step in steps])
        found = []
        for step, first in zip(steps, answers, strict=True):
            echoed = any(part == _CANARY for _, part in changes(first, self.baseline))
            again = [first, *self.answers([(step, self.ask)] * (0 if echoed else times - 1))]
            self.noise.learn(again)
            moves = [changes(answer, self.baseline) for answer in again]
            seen = Counter(feature for move in moves for feature in move)
            means = {each: sum(move.get(each, 0) for move in moves) / len(moves) for each in seen}
            often = {each: size for each, size in means.items() if 2 * seen[each] > len(moves) or each[1] == _CANARY}
            found.append({each: size for each, size in often.items() if self._is_effect(each, size)})
        return found

    def _is_effect(self, feature: Feature, size: float) -> bool:
        part = feature[1]
        if self.noise.is_steady(feature) or part == _CANARY:
            return True
        if is_amount(feature):  # in a text, a number that is no level may be a clock's or a counter's
            is_a_level = part == VALUE or any(is_level(feature, axis) for axis in self._story.axes)
            is_new = not any(amount(each, feature) for each in self._baselines)
            return (is_a_level or is_new) and abs(size) > 2.5 * self.noise.spread(feature)
        return is_words(part) and size > 0 and len({amount(each, feature) for each in self._baselines}) == 1

    def _stands_out(self, answer: Answer, steps: History) -> bool:
        """Whether these wishes have landed. Digits in a text may be a clock's."""
        moved = changes(answer, self.baseline)
        for name, part in moved:
            telling = is_words(part) or (part in (VALUE, WHOLE) and steers(name))
            if CANARY.fullmatch(part) or (telling and self.noise.is_steady((name, part))):
                return True
        scores = [
            way * abs(size) / (self.noise.spread(feature) or 1e-9)
            for feature, size in moved.items()
            if (way := sum(self.points(step, feature, size) for step in steps))
        ]
        return sum(scores) > 2.5 * math.sqrt(len(scores))

    def _find_delay(self, wishes: Sequence[TrialWish]) -> float:
        """Ask at doubling intervals, behind a backlog of other writes."""
        loud = tuple(self.said(wish, number) for number, wish in enumerate([*[None] * _BACKLOG, *wishes[:24]], 1))
        steps, waited = [*loud, self.ask], {len(loud): 0.0}
        while (so_far := max(waited.values())) < self._player.settle:
            seconds = min(so_far or _FIRST_POLL, self._player.settle - so_far)
            steps += [Step("wait", seconds=seconds), self.ask]
            waited[len(steps) - 1] = so_far + seconds
        (replay,) = self._player.play([tuple(steps)], until=lambda _, at, answer: self._stands_out(answer, loud))
        last = max(replay.answers)
        if self._stands_out(replay.answers[last], loud):
            self._player.wait_at_least(1.5 * waited[last])
        return self._player.delay

    @staticmethod
    def _one_a_subject(wishes: Sequence[TrialWish]) -> list[TrialWish]:
        first: dict[str, TrialWish] = {}
        for wish in wishes:
            first.setdefault(wish.subject, wish)
        return list(first.values())
