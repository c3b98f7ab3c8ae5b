"""Holding an answer against that of a twin, who was sent only the live events.

A difference is only a suspect. It is repeated, shrunk, and then confirmed on fresh copies of both, in random order and
in one instance. A right method cannot tell those copies apart, whatever its clock, counters or random numbers do.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from readerloop.audit.answers import WHOLE, Answer, Feature, amount, changes, differing, is_amount, shown_difference
from readerloop.audit.generator import PLAIN_IDS
from readerloop.audit.hearing import Hearing
from readerloop.audit.history import History, Step
from readerloop.audit.noise import CLEAR, permutation_p
from readerloop.audit.player import Mode, OutOfCalls, Player
from readerloop.audit.rules import (
    ARRIVAL,
    CROWDED_OUT,
    EXPIRY,
    LEAK,
    PURITY,
    ROLLBACK,
    RULES,
    SCAR,
    as_live,
    asked_on,
    fates,
    live_events,
    suspicions,
)
from readerloop.audit.shrinking import Proof, around, narrowed, shrink

LEVEL = 0.002
"""The chance that an audit accuses a right method, shared among the tests that may come to nothing."""
TESTS = 8
FEW, MANY = 8, 20
"""Copies of each at the first look and the last."""
_EXACT = 1e-4
"""Just above 1 / C(16, 8): all of `FEW` copies deviate, and none of their twins."""
_RARE = 12
"""Questions to each copy, for a fault that shows only now and then."""
_MOST_ANSWERS = 480
_PATIENCE, _UNPROMISING = 300, 0.05
"""The calls after which a test with a higher p-value is given up, lest one suspect take them all."""
_LONGEST_FAINT = 12
_AVERAGED = 3
"""Questions to each copy, under noise."""


@dataclass(frozen=True)
class Suspect:
    history: History
    answer: Answer
    twin: Answer
    feature: Feature
    change: float
    strength: float
    expected: bool


class Twins:
    def __init__(self, player: Player, hearing: Hearing, seed: int) -> None:
        self._player, self._hearing, self._noise = player, hearing, hearing.noise
        self._random, self._bounds = Random(f"{seed} twins"), hearing.bounds
        self._known: dict[str, list[Answer]] = {}
        """Twins' answers, for as long as one suspect is pursued."""
        self.asked_before: dict[int, History] = {}
        """For the latest `answers`: the twin's own history, where it had other questions before this one."""
        self.tests_left = TESTS
        self.unrepeated: Counter[str] = Counter()
        """By field, the differences that looked like a fault and did not come again."""

    def answers(self, history: History, asks: Sequence[int]) -> dict[int, Answer]:
        """The twin's answer to each of these questions. One twin takes all with the same live events, last first."""
        groups: dict[tuple[str, History], list[int]] = {}
        for at in reversed(asks):
            groups.setdefault((history[at].reader, live_events(history[: at + 1])), []).append(at)
        found: dict[int, Answer] = {}
        self.asked_before = {
            at: (*live, *(history[each] for each in ats[: rank + 1]))
            for (_, live), ats in groups.items()
            for rank, at in enumerate(ats)
            if rank
        }
        for has_events in (False, True):
            chosen = [(live, ats) for (_, live), ats in groups.items() if bool(live) == has_events]
            twins = [(*live, *(history[at] for at in ats)) for live, ats in chosen]
            replays = self._player.play(twins, "together" if has_events and self._player.delay else "apart")
            for (_, ats), replay in zip(chosen, replays, strict=True):
                found |= zip(ats, replay.answers.values(), strict=True)
        return found

    def suspect(self, history: History, answer: Answer, twin: Answer) -> Suspect | None:
        """By the feature that stands out most. Of equals, it is one that an event in the history accounts for."""
        events = [step for step in history if step.event]
        best: Suspect | None = None
        for feature, change in sorted(changes(answer, twin).items(), key=lambda item: item[0][1].startswith(WHOLE)):
            expected = any(self._hearing.points(step, feature, change) for step in events)
            strength = self._noise.strength(feature, change, expected=expected)
            if strength and (best is None or (strength, expected) > (best.strength, best.expected)):
                best = Suspect(history, answer, twin, feature, change, strength, expected)
        return best

    def culprits(self, suspect: Suspect) -> dict[Step, str | None]:
        """The events that are not live and would make the difference, or else the live ones whose loss would."""
        fate, moves = fates(suspect.history), changes(suspect.answer, suspect.twin)
        field = suspect.feature[0]
        moves = {suspect.feature: suspect.change} if field in self._noise.fields else moves
        scores = {
            step: sum(self._hearing.points(step, *move) for move in moves.items()) * (1 if rule else -1)
            for step, rule in fate.items()
        }
        scores |= {step: abs(scores[step]) for step in fate if suspect.history.count(step) > 1 and not fate[step]}
        most = max(scores.values(), default=0)
        chosen = {step: fate[step] for step, score in scores.items() if score == most > 0}
        return {step: rule for step, rule in chosen.items() if rule} or chosen

    def pursue(self, suspect: Suspect) -> Proof | None:
        """Follow up a difference that stands out clearly."""
        self._known.clear()
        suspect, asks = self._repeated(suspect)
        if not asks:
            return None
        suspect = self._shrunk(suspect, asks)
        if self._explores(suspect) or (evidence := self._confirm(suspect, asks)) is None:
            return None
        return self._proof(suspect, evidence) if self._outlasts_waiting(suspect, asks) else None

    def _repeated(self, suspect: Suspect) -> tuple[Suspect, int]:
        """The suspect as it came again, and the questions that this takes, or 0 if it was noise."""
        history = suspect.history
        core = narrowed(around(history, self.culprits(suspect)), suspect.feature[0])
        if suspect.expected and (pair := self._shown(suspect, core, 1)):
            return replace(suspect, history=core, answer=pair[0], twin=pair[1]), 1
        (twin,) = self._hearing.answers([(*live_events(history), history[-1])])
        self._noise.learn([suspect.twin, twin])
        renewed = self.suspect(history, suspect.answer, suspect.twin)
        if renewed is None or renewed.strength < CLEAR:
            return suspect, 0
        (answer,) = self._hearing.answers([history])
        suspect = replace(renewed, history=narrowed(history, renewed.feature[0]))
        if self._deviates(suspect, answer, twin):
            return suspect, 1
        if not (suspect.expected and suspect.strength >= 2 * CLEAR):
            self._noise.learn([suspect.answer, answer])
            return suspect, 0
        if any(self._shown(suspect, suspect.history, _RARE) for _ in range(3)):
            return suspect, _RARE
        self.unrepeated[suspect.feature[0]] += 1
        return suspect, 0

    def pursue_faint(self, suspect: Suspect) -> Proof | None:
        """Follow up a difference that is within the noise, by the mean of many copies."""
        culprits, fate = self.culprits(suspect), fates(suspect.history)
        whole = narrowed(suspect.history, suspect.feature[0])
        spare = {s for s, rule in fate.items() if s not in culprits and rule in (None, LEAK)}
        cores = [around(whole, culprits), (*(s for s in whole[:-1] if s.call != "ask" and s not in spare), whole[-1])]
        affordable = (
            core
            for core in dict.fromkeys(cores)
            if (2 * MANY + 6) * (self._player.cost(core) + _AVERAGED - 2) < self._player.left
            and len(core) <= _LONGEST_FAINT
        )
        if (history := next((core for core in affordable if self._score(suspect, core, 3) >= 1.7), None)) is None:
            return None
        suspect = replace(suspect, history=history)
        first, second = self._amounts(suspect, history, FEW)
        if _EXACT * 2 < (p := permutation_p(first, second)) <= 0.3:
            more = self._amounts(suspect, history, MANY - FEW)
            first, second = np.concatenate([first, more[0]]), np.concatenate([second, more[1]])
            p = permutation_p(first, second) * 2.5
        if p > LEVEL / TESTS:
            self.tests_left -= 1
            return None
        if self._needs_waiting(suspect):
            late = self._amounts(suspect, history, FEW, self._player.settle)
            if (late[0].mean() - late[1].mean()) / (first.mean() - second.mean()) < 0.4:
                self._player.wait_longer()
                return None
        with suppress(OutOfCalls):
            history = shrink(history, lambda each: self._score(suspect, each, 4) >= 2, culprits, self._player)
        suspect = replace(suspect, history=history)
        difference = [_means(suspect.feature, first.mean(), second.mean())]
        return self._proof(suspect, {"difference": difference, "replays_per_arm": len(first), "p_value": p})

    def averaged(self, history: History) -> list[Suspect]:
        """The differences in the mean of many answers, which is cheap where a history holds many kinds of event."""
        tail = (history[-1],) * _RARE
        (replay,) = self._player.play([(*history[:-1], *tail)])
        ours, theirs = [*replay.answers.values()][-_RARE:], self._twin_answers(history, tail)
        events, found = [step for step in history if step.event], []
        for feature in dict.fromkeys(each for pair in zip(ours, theirs, strict=True) for each in changes(*pair)):
            gap = fmean(amount(one, feature) - amount(other, feature) for one, other in zip(ours, theirs, strict=True))
            if (spread := self._noise.spread(feature)) and any(self._hearing.points(e, feature, gap) for e in events):
                strength = abs(gap) * math.sqrt(_RARE) / spread
                found.append(Suspect(history, ours[0], theirs[0], feature, gap, strength, expected=True))
        return [each for each in found if each.strength >= 3]

    def crowd(self) -> Proof | None:
        """A pool that outlives its readers reaches twins too, and looks like noise. So a crowd asks for one thing or
        its opposite, and the change in what newcomers get is compared."""
        hearing = self._hearing
        varied = {wish: self._varied(wish) for wish in hearing.heard}
        wish = max(varied, key=lambda wish: (bool(varied[wish]), wish.kind == "axis", wish.spoken), default=None)
        if wish is None or not (features := varied[wish]):
            return None
        ask = replace(hearing.ask, members=tuple({name.partition(".")[0]: 0 for name, _ in features}))
        before, after = (
            (hearing.said(None, reader=a), ask.by(a), ask.by(b)) for a, b in (PLAIN_IDS[:2], PLAIN_IDS[2:4])
        )
        against = wish.opposite() if wish.kind == "axis" else None
        arms = [
            (*before, *(hearing.said(each, reader=name) for name in PLAIN_IDS[4:10]), *after)
            for each in (wish, against)
        ]
        samples: tuple[list[list[float]], list[list[float]]] = [], []
        for count, bar in ((4, 0.03), (FEW - 4, 2 * _EXACT)):
            order = [arm for _ in range(count) for arm in self._random.sample([0, 1], 2)]
            for arm, replay in zip(order, self._player.play([arms[arm] for arm in order], "in turn"), strict=True):
                one, two, three, four = replay.answers.values()
                pairs = ((three, one), (four, two))
                samples[arm].append([amount(new, each) - amount(old, each) for new, old in pairs for each in features])
            first, second = (np.array(each) for each in samples)
            if (p := permutation_p(first, second)) > bar:
                return None
        column = int(np.abs(first.mean(0) - second.mean(0)).argmax())
        difference = _means(features[column % len(features)], first[:, column].mean(), second[:, column].mean())
        difference["measure"] = "mean change for a newcomer, against a crowd that asks otherwise"
        return Proof(LEAK, arms[0], {"difference": [difference], "replays_per_arm": FEW, "p_value": p})

    def _varied(self, wish: Any) -> list[Feature]:
        step = self._hearing.said(wish)
        levels = [(name, "") for name in sorted(self._noise.fields) if self._hearing.points(step, (name, ""), 1)]
        others = [each for each in self._hearing.signature(step) if each[0] not in self._noise.sampled]
        return [each for each in dict.fromkeys(levels + others) if self._noise.spread(each)][:4]

    def _deviates(self, suspect: Suspect, answer: Answer, twin: Answer) -> bool:
        if suspect.feature[0] not in self._noise.fields:
            return suspect.feature[0] in differing(answer, twin)
        change = amount(answer, suspect.feature) - amount(twin, suspect.feature)
        return change * suspect.change > 0 and self._noise.strength(suspect.feature, change, expected=True) >= CLEAR / 2

    def _deviants(
        self, suspect: Suspect, histories: Sequence[History], tail: History, twins: Sequence[Answer], mode: Mode
    ) -> list[tuple[Answer, Answer] | None]:
        """For each history, put to the questions of `tail`: its first answer that deviates from the twin's."""

        def deviates(number: int, at: int, answer: Answer) -> bool:
            rank = at - len(histories[number])
            return rank >= 0 and self._deviates(suspect, answer, twins[rank])

        replays = self._player.play([(*history, *tail) for history in histories], mode, deviates)
        lasts = [max(replay.answers.items()) for replay in replays]
        return [
            (answer, twins[at - len(histories[number])]) if deviates(number, at, answer) else None
            for number, (at, answer) in enumerate(lasts)
        ]

    def _twin_answers(self, history: History, tail: History, wait: float = 0) -> list[Answer]:
        twin = (*live_events(history), *([Step("wait", seconds=wait)] if wait else []), *tail)
        if (key := repr([step.record for step in twin])) not in self._known:
            self._known[key] = list(self._player.play([twin])[0].answers.values())
        return self._known[key]

    def _shown(self, suspect: Suspect, history: History, asks: int) -> tuple[Answer, Answer] | None:
        tail = asked_on(history, asks, self._bounds.last_chapter)
        if not suspicions(history):
            return None
        return self._deviants(suspect, [history[:-1]], tail, self._twin_answers(history, tail), "apart")[0]

    def _shrunk(self, suspect: Suspect, asks: int) -> Suspect:
        seen = {suspect.history: (suspect.answer, suspect.twin)}

        def shows(history: History) -> bool:
            if found := self._shown(suspect, history, asks):
                seen[history] = found
            return bool(found)

        history = shrink(suspect.history, shows, self.culprits(suspect), self._player)
        answer, twin = seen[history]
        return self.suspect(history, answer, twin) or replace(suspect, history=history, answer=answer, twin=twin)

    def _explores(self, suspect: Suspect) -> bool:
        if PURITY not in suspicions(suspect.history):
            return False
        answers = self._twin_answers(suspect.history, (suspect.history[-1],) * 2 * FEW)
        return self._noise.learn_if_wandering(answers)

    def _confirm(self, suspect: Suspect, asks: int) -> dict[str, Any] | None:
        """Count the copies that deviate. It goes on for as long as they are nearly all on one side.

        If no answer has ever varied, four that all repeat the difference are enough.
        """
        history = suspect.history
        tail = asked_on(history, asks, self._bounds.last_chapter)
        twins, arms, mode = self._twin_answers(history, tail), (history[:-1], twin_of(history)), self._mode(suspect)
        counts, copies, patience = [0, 0], 0, self._player.calls + _PATIENCE
        while copies * asks < _MOST_ANSWERS:
            order = self._order(4)
            found = self._deviants(suspect, [arms[arm] for arm in order], tail, twins, mode)
            for arm, pair in zip(order, found, strict=True):
                counts[arm] += pair is not None
            copies += 4
            two_sided = counts[1] > 1 + counts[0] // 8 or 3 * counts[1] >= counts[0] > 0
            if two_sided or (not counts[0] and (asks == 1 or copies >= FEW)):
                for arm, pair in zip(order, found, strict=True):
                    self._noise.learn(pair if pair and arm else ())
                break
            if (p := _one_sided_p(counts[0], counts[1], copies)) <= _EXACT or (
                counts == [4, 0] and copies == 4 and not self._noise
            ):
                difference = shown_difference(suspect.answer, suspect.twin, suspect.feature[0], self._noise.fields)
                return {"difference": difference, "replays_per_arm": copies, "deviating": counts[0], "p_value": p}
            if p > _UNPROMISING and self._player.calls > patience:
                self.unrepeated[suspect.feature[0]] += 1
                break
        if not any(counts):
            self._noise.learn([suspect.answer, suspect.twin] if not suspect.expected else [])
        self.tests_left -= copies > 4
        return None

    def _mode(self, suspect: Suspect) -> Mode:
        """Copies with several readers must not meet. A pool in the instance would still reach the twins, so they get
        instances of their own where that is safe: nothing is live, and newcomers all get one answer."""
        history, ask = suspect.history, suspect.history[-1]
        if LEAK not in suspicions(history):
            return "together"
        if suspect.expected and not live_events(history):
            (replay,) = self._player.play([tuple(ask.by(PLAIN_IDS[n % 3]) for n in range(FEW + len(history)))])
            first, *others = replay.answers.values()
            if not any(amount(first, suspect.feature) != amount(other, suspect.feature) for other in others):
                return "apart"
        return "in turn"

    def _needs_waiting(self, suspect: Suspect) -> bool:
        if self._player.writes_land or LEAK in self.culprits(suspect).values():
            return False
        return bool(self._player.delay) or any(step.call in ("retract", "forget") for step in suspect.history)

    def _outlasts_waiting(self, suspect: Suspect, asks: int) -> bool:
        """Whether the difference is more than a write that had yet to land."""
        if not self._needs_waiting(suspect):
            return True
        history, settle = suspect.history, self._player.settle
        tail = asked_on(history, asks, self._bounds.last_chapter)
        twins = self._twin_answers(history, tail, settle if self._player.delay else 0)
        waited = (*history[:-1], Step("wait", seconds=settle))
        if sum(map(bool, self._deviants(suspect, [waited] * (2 if asks == 1 else 6), tail, twins, "together"))) > 1:
            self._player.trust_writes()
            return True
        self._player.wait_longer()
        return False

    def _order(self, copies: int) -> list[int]:
        return self._random.sample([0, 1] * copies, 2 * copies)

    def _amounts(self, suspect: Suspect, history: History, copies: int, wait: float = 0) -> tuple[Any, Any]:
        asks = asked_on(history, _AVERAGED, self._bounds.last_chapter)
        tail = (*([Step("wait", seconds=wait)] if wait else []), *asks)
        arms, order = ((*history[:-1], *tail), (*twin_of(history, asks=True), *tail)), self._order(copies)
        mode: Mode = "in turn" if LEAK in suspicions(history) and not wait else "together"
        answers = [[*each.answers.values()][-_AVERAGED:] for each in self._player.play([arms[n] for n in order], mode)]
        self._noise.learn(own[0] for arm, own in zip(order, answers, strict=True) if arm)
        amounts = np.array([[fmean(amount(answer, suspect.feature) for answer in own)] for own in answers])
        return amounts[np.equal(order, 0)], amounts[np.equal(order, 1)]

    def _score(self, suspect: Suspect, history: History, copies: int) -> float:
        """The mean difference, in standard errors and in the suspect's direction."""
        if not suspicions(history):
            return 0
        first, second = self._amounts(suspect, history, copies)
        gap = math.copysign(1, suspect.change) * (fmean(first.flat) - fmean(second.flat))
        return gap * math.sqrt(copies) / (self._noise.spread(suspect.feature) or 0.6)

    def _proof(self, suspect: Suspect, evidence: dict[str, Any]) -> Proof:
        culprits, likely = self.culprits(suspect), suspicions(suspect.history)
        if blamed := [name for name in RULES if name in culprits.values()]:
            return Proof(blamed[0], suspect.history, evidence)
        rule = ROLLBACK if culprits and likely[0] == SCAR else likely[0]
        if culprits and rule == EXPIRY:
            return Proof(ARRIVAL, suspect.history, evidence, lost=True, message=CROWDED_OUT)
        return Proof(rule, suspect.history, evidence, lost=bool(culprits and RULES[rule].loss))


def twin_of(history: History, *, asks: bool = False) -> History:
    """The live events, without the last question. Earlier ones become waits, so that both keep in step."""
    live, reader = as_live(history), history[-1].reader

    def steps() -> Iterator[Step]:
        groups = [(is_ask, list(group)) for is_ask, group in groupby(history, lambda step: step.call == "ask")]
        groups[-1][1].pop()
        for number, (is_ask, group) in enumerate(groups, 1):
            if is_ask:
                own = [step for step in group if asks and step.reader == reader]
                yield from own
                yield from [Step("wait")] * (number < len(groups) and not own)
            for step in group:
                if step in live:
                    yield live.pop(step)

    return tuple(steps())


def _one_sided_p(ours: int, theirs: int, copies: int) -> float:
    """Fisher's exact test: the chance that so many of the deviants fall on our side."""
    total = ours + theirs
    ways = sum(math.comb(copies, count) * math.comb(copies, total - count) for count in range(ours, total + 1))
    return ways / math.comb(2 * copies, total)


def _means(feature: Feature, value: float, twin: float) -> dict[str, Any]:
    measure = "mean" if is_amount(feature) and not feature[1] else f"mean of {feature[1].lstrip('=#')[:80]!r}"
    return {"field": feature[0], "measure": measure, "value": round(float(value), 4), "twin": round(float(twin), 4)}
