"""Running trials on a method, and settling for each rule whether the method breaks it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from random import Random
from statistics import median

from readerloop.audit.answers import Answer, Feature, changes, is_level
from readerloop.audit.carryover import Carryover
from readerloop.audit.events import Channel, Log, Ways, open_ways
from readerloop.audit.noise import CLEAR
from readerloop.audit.permutation import mean
from readerloop.audit.replayer import OutOfCalls, Replayer
from readerloop.audit.script import STORY, Pair, Script, twin_of
from readerloop.audit.survey import Survey
from readerloop.audit.tester import Proof, Tester, seen
from readerloop.audit.trials import (
    ERASURE,
    EXPIRY,
    LEAK,
    NEWCOMER,
    PURITY,
    ROLLBACK,
    SCAR,
    SCOPE,
    UNRELATED,
    Survival,
    Trial,
    loudest,
)
from readerloop.story import Story

UNDER_NOISE = 0.45
"""The share of the calls that trials may take when every rule needs a test."""
_CALIBRATIONS = 4
_NOTABLE = 2.5
_TRIES = 3
_SWEEP_ROOM = 3
"""A sweep needs this many times its own calls, to confirm what it finds."""
_HEARD = 0.003
_FAINT = 1.2
_GONE = 0.25
"""A wish has lost its effect when less than this share of it is left."""


@dataclass(eq=False)
class Suspect:
    """One answer of one trial, in both twins."""

    trial: Trial
    pair: Pair
    first: Answer
    second: Answer
    ignored: set[str] = field(default_factory=set)
    dismissed: bool = False

    @property
    def changes(self) -> dict[Feature, float]:
        found = changes(self.first, self.second)
        return {feature: change for feature, change in found.items() if feature[0] not in self.ignored}


class Examination:
    def __init__(self, replayer: Replayer, story: Story, seed: int) -> None:
        self.replayer = replayer
        self.tester = Tester(replayer, seed)
        self.noise = self.tester.noise
        self._story, self._seed = story, seed
        # Until the survey, the first axis: a method that adapts only one most likely adapts that.
        axis, directions = next(iter(open_ways(story).items()))
        self._ways: Ways | None = {axis: directions[:1]}
        self._survey = Survey(story, seed)
        self._carryover = Carryover(self.tester, self._log("carryover"))
        self._calibration = _calibration(self._log("calibration"))
        self._shown: dict[Trial, list[Suspect]] = {}
        self._hidden: dict[str, list[Suspect]] = {r: [] for r in (PURITY, LEAK, SCAR, EXPIRY, SCOPE, ERASURE)}
        self._kept: list[tuple[Survival, Suspect]] = []
        self._heard: set[Channel] = set()
        self._failed: dict[str, set[Trial]] = {rule: set() for rule in (*self._hidden, ROLLBACK)}
        self.carried: Proof | None = None
        self.proofs: dict[str, Proof] = {}
        """By rule, a difference where there must be none."""
        self.losses: dict[str, tuple[Pair, Proof]] = {}
        """By rule, a pair in which a wish has no effect, and proof that it otherwise has one."""
        self.settled: set[str] = set()
        self._sweeps: list[Trial] = []
        self.needless = 0
        """The sweeps that were left out since their rule was already broken."""
        self.effects_known = self._listened = self._widened = False

    @property
    def trials(self) -> list[Trial]:
        return list(self._shown)

    def overhead(self) -> int:
        """The calls beside the trials' own, for a method that is neither noisy nor at fault."""
        loud = loudest(self._log("all"), "all")
        return self._carryover.cost() + self.replayer.cost(
            *[self._calibration] * _CALIBRATIONS, *loud.arms * 2, *self._survey.scripts
        )

    def run(self, make_trials: Callable[[Ways | None], Sequence[Trial]]) -> None:
        """If the method fails, what was found so far stays in place."""
        with suppress(OutOfCalls):
            self._screen(make_trials)
        with suppress(OutOfCalls):
            self._find_effects()
        short = set()
        for settle in (self._settle_clear, self._settle_losses, self._settle_faint):
            for rule in sorted(self._failed, key=self._length):
                try:
                    settle(rule)
                    self._listen()
                except OutOfCalls:
                    short.add(rule)
        self.settled = self._failed.keys() - short
        # Rare noise may first show in the first two, and then arrival has to be tested anew.
        for step in (self._sweep, self._widen_leak, self._listen, self._try_notable, self._widen_leak):
            with suppress(OutOfCalls):
                step()

    def had_effect(self, trial: Trial) -> bool:
        return self.arrived(trial) or any(trial in failed for failed in self._failed.values())

    def arrived(self, trial: Trial) -> bool:
        if self.noise:
            return trial.channel in self._heard
        return any(suspect.changes for suspect in self._shown[trial])

    def failed(self, rule: str, trial: Trial) -> bool | None:
        """`None` if the wish had no effect to judge, or if a suspect is still open."""
        if trial in self._failed[rule]:
            return True
        return False if self.had_effect(trial) and not self.is_open(rule) else None

    def is_open(self, rule: str) -> bool:
        """Whether there is reason to suspect a fault that was neither proved nor ruled out."""
        if rule in self.settled or self._failed[rule]:
            return False
        lost = any(each.rule == rule and self._looks_lost(suspect) for each, suspect in self._kept)
        return bool(self.noise) or lost or any(self._strength(s) >= CLEAR for s in self._hidden.get(rule, ()))

    def _log(self, name: str) -> Log:
        return Log(self._story, Random(f"{self._seed} {name}"), self._ways)

    def _screen(self, make_trials: Callable[[Ways | None], Sequence[Trial]]) -> None:
        self.carried = self._carryover.at_once()
        self.replayer.disguise = self.carried is not None
        for one, again in pairwise(self.replayer.play([self._calibration] * _CALIBRATIONS)):
            for label in one:
                self.noise.learn(one[label], again[label])
        self._ways = self._survey.followed(self.tester)
        trials = make_trials(self._ways)
        self._sweeps = [trial for trial in trials if trial.sweeps]
        for trial in (trial for trial in trials if not trial.sweeps):
            spent = self.replayer.calls + self.replayer.cost(*trial.scripts())
            if self.noise and self._hidden[PURITY] and spent > UNDER_NOISE * self.replayer.budget:
                self._sweeps = []
                break
            self._screen_one(trial)
        if not self.carried:
            longest = max((trial.script for trial in trials), key=len, default=())
            self.carried = self._carryover.in_the_end(longest, [trial.wish for trial in trials])
            self.replayer.disguise = self.carried is not None

    def _screen_one(self, trial: Trial) -> None:
        neutral, wished, *bereft = self.replayer.play(trial.scripts())

        def suspect(pair: Pair, first: dict[str, Answer], second: dict[str, Answer]) -> Suspect:
            return Suspect(trial, pair.cut(), seen(pair, first), seen(pair, second))

        self._shown[trial] = [suspect(trial.pair(label), wished, neutral) for label in trial.shows]
        for rule, labels in trial.hidden.items():
            suspects = [suspect(trial.pair(label), wished, neutral) for label in labels]
            if trial.mirrored and any(each.changes for each in suspects):
                # Exploration that is seeded by a count of wishes differs from the neutral twin, and not from this one.
                (opposed,) = self.replayer.play([twin_of(trial.mirrored)])
                suspects = [suspect(replace(trial.pair(at), script=trial.mirrored), wished, opposed) for at in labels]
            for each in suspects if rule == PURITY else ():
                each.ignored = _wandering(trial.script, wished) - self.noise.fields
            self._hidden[rule] += suspects
        for survival, answers in zip(trial.survivals, bereft, strict=True):
            self._kept.append((survival, suspect(survival.pair, wished if trial.mirrored else neutral, answers)))

    def _sweep(self) -> None:
        for trial in self._sweeps:
            rule = trial.sweeps
            if self._failed[rule] or (trial.survivals and self._failed[ROLLBACK]):
                self.needless += 1
            elif rule in self.settled and self.replayer.left >= _SWEEP_ROOM * self.replayer.cost(*trial.scripts()):
                self._screen_one(trial)
                self.settled.remove(rule)
                self._settle_clear(rule)
                self.settled.add(rule)
                if trial.survivals and not self.noise:
                    self._settle_losses(ROLLBACK)

    def _find_effects(self) -> None:
        """Rare noise could pass for an effect, so one is repeated. Under noise each channel is tested on its own."""
        effects = [suspect for shown in self._shown.values() for suspect in shown if suspect.changes]
        if effects and not self.noise:
            self._repeats(effects[0])
        self.effects_known = not self.noise
        self._listen()

    def _listen(self) -> None:
        if not self.noise or self._listened:
            return
        self.effects_known = False
        for channel in dict.fromkeys(trial.channel for trial in self.trials if trial.channel != "question"):
            pair = loudest(self._log(channel), channel)
            shown = [suspect for trial in self.trials if trial.channel == channel for suspect in self._shown[trial]]
            if sum(self.noise.strength(each.changes, each.pair.wish) >= CLEAR for each in shown) > 1 or (
                self.tester.test(pair, _HEARD, _HEARD, few=8)
                if channel == "all"
                else channel in ("wants", "comment") and self.tester.test(pair, 0.03, None, few=4)
            ):
                self._heard.add(channel)
        self.effects_known = self._listened = True

    def _strength(self, suspect: Suspect, found: dict[Feature, float] | None = None) -> float:
        if suspect.dismissed:
            return 0
        found = suspect.changes if found is None else found
        if not found:
            return 0
        echo = {key: change for shown in self._shown[suspect.trial] for key, change in shown.changes.items()}
        return self.noise.strength(found, suspect.pair.wish, echo)

    def _repeats(self, suspect: Suspect) -> bool:
        (first,), (second,) = self.tester.sample(suspect.pair, 1)
        self.noise.learn(suspect.first, first)
        self.noise.learn(suspect.second, second)
        return self._still(suspect, changes(first, second))

    def _still(self, suspect: Suspect, found: dict[Feature, float]) -> bool:
        fields = {feature[0] for feature in suspect.changes}
        again = {feature: change for feature, change in found.items() if feature[0] in fields}
        return self._strength(suspect, again) >= (CLEAR / 2 if fields <= self.noise.fields else CLEAR)

    def _length(self, rule: str) -> int:
        """Of the rule's shortest clear suspect. The cheap ones are settled first."""
        clear = [each for each in self._hidden.get(rule, ()) if self._strength(each) >= CLEAR]
        return min((len(each.pair.script) for each in clear), default=0)

    def _settle_clear(self, rule: str) -> None:
        for _ in range(_TRIES):
            clear = [suspect for suspect in self._hidden.get(rule, ()) if self._strength(suspect) >= CLEAR]
            if not clear:
                return
            suspect = max(clear, key=lambda each: (min(self._strength(each), 4 * CLEAR), -len(each.pair.script)))
            if self._repeats(suspect) and self._prove(rule, suspect, self._shortest(suspect)):
                return
            suspect.dismissed = True
            self._listen()

    def _shortest(self, suspect: Suspect) -> Pair:
        return self.tester.shrink(suspect.pair, lambda pair: self._still(suspect, self.tester.changes(pair)))

    def _settle_faint(self, rule: str) -> None:
        """Under noise a fault may stand out in no single pair, so the likeliest one is tested bare and mirrored."""
        suspects = [each for each in self._hidden.get(rule, ()) if self.arrived(each.trial)]
        if not self.noise or rule in self.proofs or rule == PURITY or not suspects:
            return
        loud = [each for each in suspects if each.trial.channel == "all" and each.first] or suspects
        suspect = max(loud, key=self._strength)
        self._prove(rule, suspect, suspect.pair.core().mirrored(), gain=1 if suspect.trial.mirrored else 2)

    def _try_notable(self) -> None:
        """Spend what is left on noisy suspects in their full form, for faults that need a history or certain ids."""
        suspects = [(rule, each) for rule, listed in self._hidden.items() if rule != PURITY for each in listed]
        for rule, suspect in sorted(suspects, key=lambda each: -self._strength(each[1])) if self.noise else ():
            if rule in self.proofs or self._strength(suspect) < _NOTABLE or not self._repeats(suspect):
                continue
            core = suspect.pair.core()
            self._prove(rule, suspect, core if self._still(suspect, self.tester.changes(core)) else suspect.pair)

    def _widen_leak(self) -> None:
        """A leak that also reaches an unrelated reader is shown there, since ids that look alike are not its cause."""
        proof = self.proofs.get(LEAK)
        if self._widened or not proof or proof.pair.label == STORY or proof.pair.script[-1].reader == NEWCOMER:
            return
        self._widened = True
        pair = proof.pair.asking(UNRELATED)
        if self.tester.changes(pair) and (wider := self.tester.confirm(pair)):
            self.proofs[LEAK] = wider

    def _prove(self, rule: str, suspect: Suspect, pair: Pair, gain: int = 1) -> bool:
        """`gain` is how many times the suspect's own difference the pair shows."""
        proof = self.tester.confirm(pair)
        if proof is None or proof.contrast.feature is None:
            return False
        self.proofs[rule] = proof
        proved = self._strength(replace(suspect, dismissed=False), {proof.contrast.feature: proof.contrast.gap})
        least = min(CLEAR, max(_FAINT, proved / gain / 2))
        alike = [each for each in self._hidden[rule] if least == CLEAR or self.arrived(each.trial)]
        self._failed[rule] |= {suspect.trial, *(each.trial for each in alike if self._strength(each) >= least)}
        return True

    def _looks_lost(self, suspect: Suspect) -> bool:
        if not self.arrived(suspect.trial):
            return False
        found = on_axis(suspect.pair, suspect.changes, suspect.first | suspect.second)
        return self.noise.strength(found, suspect.pair.wish, found) < (2 if self.noise else CLEAR)

    def _settle_losses(self, rule: str) -> None:
        kept = [each for each in self._kept if each[0].rule == rule and self.arrived(each[1].trial)]
        lost = sorted((each for each in kept if self._looks_lost(each[1])), key=lambda each: len(each[1].pair.script))
        if rule in self.proofs or (rule == ROLLBACK and all(s.trial in self._failed[SCAR] for _, s in lost)):
            return
        if self.noise:
            loud = [each for each in lost if each[1].trial.channel == "all"]
            faint = loud and median(self._looks_lost(suspect) for _, suspect in kept) >= 0.5
            if faint and self._prove_loss(rule, loud[0][0].pair.core(), loud[0][0].control):
                self._failed[rule] |= {suspect.trial for _, suspect in lost}
            return
        for survival, suspect in lost:
            if suspect.trial in self._failed[rule] or not self._is_loss(survival.control, suspect.changes):
                continue
            if rule in self.losses or self._prove_loss(rule, self._shortest_loss(survival), survival.control):
                self._failed[rule].add(suspect.trial)

    def _is_loss(self, control: Pair, left: dict[Feature, float]) -> bool:
        effect = self.tester.changes(control)
        levels = [feature for feature in effect if is_level(feature, control.wish.axis)]
        return bool(effect) and not (any(feature in left for feature in levels) if levels else left)

    def _shortest_loss(self, survival: Survival) -> Pair:
        def shows(pair: Pair) -> bool:
            return self._is_loss(_cut_alike(survival.control, survival.pair, pair), self.tester.changes(pair))

        return self.tester.shrink(survival.pair, shows, arms=4)

    def _prove_loss(self, rule: str, pair: Pair, control: Pair) -> bool:
        whole = next(each.pair for each, _ in self._kept if each.control is control)
        proof = self.tester.confirm(_cut_alike(control, whole, pair))
        if proof is None or (feature := proof.contrast.feature) is None:
            return False
        first, second = self.tester.sample(pair, len(proof.first) if self.noise else 2)
        levels = [key for key in changes(proof.first[0], proof.second[0]) if is_level(key, pair.wish.axis)]
        feature = feature if self.noise or not levels else levels[0]
        usual, left = (mean(a, feature) - mean(b, feature) for a, b in ((proof.first, proof.second), (first, second)))
        if abs(left) >= _GONE * abs(usual):
            return False
        self.losses[rule] = pair, proof
        return True


def _cut_alike(control: Pair, whole: Pair, shortened: Pair) -> Pair:
    """The control without the steps that `shortened` has lost."""
    left = set(map(id, shortened.script))
    return control.without(step for step in whole.script if id(step) not in left)


def on_axis(pair: Pair, found: dict[Feature, float], answer: Answer) -> dict[Feature, float]:
    """Where the answer has a level for the wish's axis, only the change in that."""
    if any(is_level((name, ""), pair.wish.axis) for name in answer):
        return {feature: change for feature, change in found.items() if is_level(feature, pair.wish.axis)}
    return found


def _calibration(log: Log) -> Script:
    for _ in range(2):
        log.read("u1", wishing=True)
        for reader in ("u1", "u2"):
            log.ask(reader, log.context)
    return tuple(log.steps)


def _wandering(script: Script, answers: dict[str, Answer]) -> set[str]:
    """The fields of each member whose answers to one repeated query go up and down, which is exploring."""
    repeated = [answers[step.label] for step in script if step.call == "ask"][:-1]
    moves = [changes(later, earlier) for earlier, later in pairwise(repeated)]
    members = {feature[0].partition(".")[0] for feature in _reversals(moves)}
    return {name for answer in answers.values() for name in answer if name.partition(".")[0] in members}


def _reversals(moves: list[dict[Feature, float]]) -> Iterator[Feature]:
    rising = {feature for move in moves for feature, change in move.items() if change > 0}
    for move in moves:
        yield from (key for key, change in move.items() if change < 0 and key in rising and key[1][:1] != "=")
