"""The search for faults: one random history after another, with every answer judged, until the calls are spent."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count

from readerloop.audit.answers import Answer, differing, is_level
from readerloop.audit.generator import PROFILES, Generator, odd_ids
from readerloop.audit.hearing import Hearing
from readerloop.audit.history import History, Step, step_from
from readerloop.audit.journal import Replay, Sighting
from readerloop.audit.noise import CERTAIN, CLEAR
from readerloop.audit.player import OutOfCalls, Player
from readerloop.audit.reranking import COMPLIES
from readerloop.audit.rules import ARRIVAL, EXPIRY, LEAK, ROLLBACK, SCAR, asked_on, fates, live_events, suspicions
from readerloop.audit.shrinking import Proof, guesses, narrowed, shrink, with_plain_ids
from readerloop.audit.twins import Suspect, Twins
from readerloop.audit.wish_effects import Losses, undated_opposites
from readerloop.audit.wishes import LIFTABLE, LIMIT
from readerloop.core.errors import shown
from readerloop.methods.calls import MethodError, OverdueError
from readerloop.story import Story

_EXPLORING = 0.85
"""The share of the calls that new histories may take. The rest is for shrinking and confirming."""
_UNDER_NOISE = 0.5
_TO_CONFIRM = 300
_SWEEPING = 0.4
"""The share of the calls for sending each of the user's wishes once."""
_BATCH = 20
_FAINT = 1.2
_FAINT_TRIED = 10
_RARE = 30
_UNREPEATED = 6
_LIMITS_AFTER = 2
"""In each lap of the profiles, the one that the histories about limits follow."""
_STRANGER = "someone-else"


class _FirstProof(Exception):  # noqa: N818 (it ends the search, and is no error)
    pass


class Search:
    def __init__(
        self,
        player: Player,
        story: Story,
        seed: int,
        wishes: Sequence[str] = (),
        *,
        unlisted: Collection[str] = (),
        fail_fast: bool = False,
    ) -> None:
        """`unlisted` are the story's contexts that its author did not give."""
        self.player, self._unlisted, self._fail_fast = player, unlisted, fail_fast
        self.hearing = Hearing(player, story, wishes, seed)
        self.bounds = self.hearing.bounds
        self._generator = Generator(story, seed, player.members, self.bounds)
        self._twins = Twins(player, self.hearing, seed)
        self._losses = Losses(player, self.hearing)
        self._sighted: dict[str, tuple[History, Sighting]] = {}
        self._faint: list[tuple[int, Suspect]] = []
        self.proofs: dict[str, Proof] = {}
        self.trials: dict[str, dict[tuple[int, str, str], bool]] = defaultdict(dict)
        """By rule, each heard event that it applied to (by its history, reader and id), and whether it was broken."""
        self.answers: Counter[str] = Counter()
        """By rule, the answers that could have broken it."""
        self.calls: Counter[str] = Counter()
        """The steps of the histories, by their kind."""
        self.histories = self.readers = 0
        self.verdicts: Counter[float | None] = Counter()
        """How many plans rule out reranking by their trace (1), do not (0), or have none."""
        self.reranked: tuple[History, Answer] | None = None
        self.opposites: tuple[History, str] | None = None
        self.arrives: bool | None = None
        self.open = True
        """Whether something was left unsettled."""
        self.stopped_at_proof, self._is_random, self._averaged = False, True, False
        self.calls_to_first_proof: int | None = None
        """For a canary, without those that then make its history shorter."""
        player.watch = self._watch

    def run(self, histories: Callable[[], Iterator[History]] | None = None) -> None:
        """`histories` stand in for random ones. If the method fails, what was found so far stays in place."""
        self._is_random = histories is None
        try:
            with suppress(OutOfCalls):
                self.bounds.narrow(self._generator.story, self._unlisted, self._refusal)
                self.hearing.calibrate()
                self._prove_sightings()
                for history in (histories or self._random_histories)():
                    self._try(history)
                self._conclude()
            self._prove_sightings()
        except _FirstProof:
            self.stopped_at_proof = True
        finally:
            self.player.finish()

    def has_room(self, history: History) -> bool:
        share = _UNDER_NOISE if self._signs_vary() or self._faint else _EXPLORING
        return self.player.calls + 2 * self.player.cost(history) <= share * self.player.budget

    def _signs_vary(self) -> bool:
        noise = self.hearing.noise
        levels = any(is_level((name, ""), axis) for name in noise.fields for axis in self._generator.story.axes)
        return levels or any(noise.spread(each) for signature in self.hearing.signatures.values() for each in signature)

    def _random_histories(self) -> Iterator[History]:
        self.hearing.add_typed(self.bounds.accepted(self._generator.story, self.hearing.catalogue[0], self._refusal))
        self._sweep_own_wishes()
        too_long = 0
        for number in count():
            self.hearing.try_more()
            if not self.hearing.heard and not self.hearing.arrives():
                return
            history = self._generator.history(number, self.hearing.choose)
            if self.has_room(history):
                yield history
            elif (too_long := too_long + 1) > 6:
                return
            if number % len(PROFILES) == _LIMITS_AFTER:
                limits = [wish for wish in (LIMIT, LIFTABLE) if wish in self.hearing.heard]
                yield from filter(self.has_room, self._generator.about_limits(number, self.hearing.choose, limits))
            if number % 5 == 3:
                self.hearing.ask_untouched()
            if not self._averaged and self._signs_vary():
                self._look_through_noise()

    def _sweep_own_wishes(self) -> None:
        own = [wish for wish in self.hearing.catalogue if wish.kind == "own"]
        for batch in (own[start : start + _BATCH] for start in range(0, len(own), _BATCH)):
            history = self.hearing.sweep(batch)
            if self.player.calls + self.player.cost(history) > _SWEEPING * self.player.budget:
                return
            if replay := self._try(history):
                self.hearing.sift(batch, replay.answers[len(batch)])

    def _look_through_noise(self) -> None:
        """Before the calls go on single answers, in which noise hides most faults. Without this there is no pass."""
        self._averaged = True
        for suspect in self._in_averages(0):
            if self.player.left < 2 * _TO_CONFIRM:
                raise OutOfCalls
            if not self._explained_by_culprits(suspect):
                self._accept(self._twins.pursue_faint(suspect), self.histories, suspect)

    def _conclude(self) -> None:
        self.arrives = self.hearing.arrives()
        self.opposites = undated_opposites(self.hearing)
        if LEAK not in self.proofs:
            self._accept(self._twins.crowd(), 0)
        affordable = self._signs_vary() and self._is_random and self.player.left > 2 * _TO_CONFIRM
        averaged = [(self.histories, each) for each in (self._in_averages(1) if affordable else ())]
        for number, suspect in [*averaged, *self._likeliest_faint()]:
            if self._twins.tests_left > 0 and self.player.left > _TO_CONFIRM and not self._explained(suspect.history):
                self._accept(self._twins.pursue_faint(suspect), number, suspect)
        unrepeated = self._twins.unrepeated
        self.open = any(n >= _UNREPEATED and name not in self.hearing.noise.fields for name, n in unrepeated.items())

    def _in_averages(self, number: int) -> list[Suspect]:
        tour = self._generator.tour(number, self.hearing.choose_measurable)
        found = [each for history in (tour, tour[:-1]) for each in self._twins.averaged(history)]
        return sorted(found, key=lambda each: -each.strength)[:3]

    def _explained_by_culprits(self, suspect: Suspect) -> bool:
        return any(rule in self.proofs for rule in self._twins.culprits(suspect).values())

    def _likeliest_faint(self) -> list[tuple[int, Suspect]]:
        """The strongest for each rule come first, by all that is now known of the noise."""
        renewed = [(n, self._twins.suspect(each.history, each.answer, each.twin)) for n, each in self._faint]
        ranked, taken = [], Counter[frozenset[str | None]]()
        for number, suspect in sorted(((n, s) for n, s in renewed if s), key=lambda pair: -pair[1].strength):
            if culprits := self._twins.culprits(suspect):
                taken[rules := frozenset(culprits.values())] += 1
                ranked.append((suspect.strength - taken[rules] / 3, number, suspect))
        return [(number, suspect) for _, number, suspect in sorted(ranked, key=lambda each: -each[0])[:_FAINT_TRIED]]

    def _try(self, history: History) -> Replay | None:
        if (replay := self._played(history)) is None:
            return None
        self.histories += 1
        self.readers += len({step.reader for step in history})
        self.calls.update(step.call for step in history)
        for sighting in replay.sightings:
            sender = next((step for step in history if step.canary == sighting.canary), history[sighting.at])
            self._flag(sighting.rule, self.histories, sender)
        self._prove_sightings()
        asks = [at for at in replay.answers if all(each.at != at for each in replay.sightings)]
        twins = self._twins.answers(history, asks)
        for at in asks:
            self._compare(history[: at + 1], replay.answers[at], twins[at], self._twins.asked_before.get(at))
        for at in replay.answers:
            self._count(history[: at + 1])
        self._look_for_losses(history, twins)
        self._prove_sightings()
        return replay

    def _played(self, history: History) -> Replay | None:
        """A method that fails on an odd id, and not otherwise, is spared it."""
        try:
            return self.player.play([history])[0]
        except MethodError as error:
            if _timed_out(error) or not (odd := odd_ids(history)) or self._refusal(with_plain_ids(history)):
                raise
            refused = {text for text in odd if self._refusal(self._sent_as(text))} or odd
            self.bounds.refused_ids |= refused
            self.bounds.refusals.append((", ".join(f"the id {shown(text)}" for text in sorted(refused)), error))
            return None

    def _sent_as(self, text: str) -> History:
        return self.hearing.said(self.hearing.catalogue[0], reader=text, event_id=text), self.hearing.ask.by(text)

    def _refusal(self, history: History) -> MethodError | None:
        try:
            self.player.play([history])
        except MethodError as error:
            if _timed_out(error):
                raise
            return error
        return None

    def _watch(self, history: History, replay: Replay) -> None:
        """Every replay is looked at for canaries, traces and edits, whatever it was played for."""
        for sighting in replay.sightings:
            self._sighted.setdefault(sighting.rule, (history[: sighting.at + 1], sighting))
        for at, answer in replay.answers.items():
            if "plan" in history[at].members and "plan" in self.player.members:
                self.verdicts[verdict := float(answer[COMPLIES]) if COMPLIES in answer else None] += 1
                if verdict == 0 and self.reranked is None:
                    self.reranked = history[: at + 1], answer
        if replay.edits and LEAK not in self.proofs and any(step.wish for step in history):
            difference = [
                {"field": name, "value": str(value)[:300], "twin": None} for name, value in replay.edits.items()
            ]
            self.proofs[LEAK] = Proof(LEAK, history, {"difference": difference[:4], "story": True})
            self._flag(LEAK, self.histories, history[0])

    def _count(self, history: History) -> None:
        heard = {step: rule for step, rule in fates(history).items() if rule and self.hearing.hears(step)}
        self.answers.update({*heard.values(), "all"})
        for step, rule in heard.items():
            for name in (rule, ROLLBACK) if rule == SCAR else (rule,):
                self.trials[name].setdefault((self.histories, *step.key), False)

    def _flag(self, rule: str, number: int, step: Step) -> None:
        for name in (rule, ROLLBACK) if rule == SCAR else (rule,):
            self.trials[name][number, *step.key] = True

    def _explained(self, history: History) -> list[str]:
        """The faults that are already proved, and could be behind a difference here."""
        likely = suspicions(history)
        likely += [ROLLBACK] * (SCAR in likely) + [ARRIVAL] * (EXPIRY in likely)
        return [rule for rule in likely if rule in self.proofs and not self.proofs[rule].evidence.get("kept")]

    def _compare(self, history: History, answer: Answer, twin: Answer, twins_own: History | None = None) -> None:
        """A twin that had other questions first may be the one that is wrong, and that must not pass for noise."""
        suspect = self._twins.suspect(history, answer, twin)
        if suspect is None or suspect.strength < _FAINT:
            return
        if twins_own and suspect.strength == CERTAIN and not self._explained(history):
            (lone,) = self.hearing.answers([(*live_events(history), history[-1])])
            if suspect.feature[0] in differing(twin, lone):
                self._compare(twins_own, twin, lone)
                self._compare(history, answer, lone)
                return
        if not suspicions(history):
            self.hearing.noise.learn([answer, twin])
        elif explained := self._explained(history):
            blamed = [rule for rule in explained if rule in self._twins.culprits(suspect).values()]
            if suspect.strength >= CLEAR:
                self._blame((blamed or explained)[0], self.histories, suspect)
        elif suspect.strength < CLEAR:
            self._faint.append((self.histories, suspect))
        elif self._twins.tests_left > 0:
            self._accept(self._twins.pursue(suspect), self.histories, suspect)
        elif not self.proofs:
            raise OutOfCalls

    def _blame(self, rule: str, number: int, suspect: Suspect) -> None:
        applies = [
            step for step, fate in fates(suspect.history).items() if fate == (SCAR if rule == ROLLBACK else rule)
        ]
        culprits = self._twins.culprits(suspect)
        for step in [step for step in applies if step in culprits] or applies[-1:] or suspect.history[-1:]:
            self._flag(rule, number, step)

    def _accept(self, proof: Proof | None, number: int, suspect: Suspect | None = None) -> None:
        if proof is None:
            return
        self.proofs.setdefault(proof.rule, proof)
        self.calls_to_first_proof = self.calls_to_first_proof or self.player.calls
        if suspect:
            self._blame(proof.rule, number, suspect)
        elif not any(self.trials[proof.rule].values()):
            self._flag(proof.rule, number, proof.history[0])
        if self._fail_fast:
            raise _FirstProof

    def _look_for_losses(self, history: History, twins: dict[int, Answer]) -> None:
        tried = 0
        for at, answer in sorted(twins.items()):
            live = tuple(step for step, rule in fates(history[: at + 1]).items() if rule is None)
            for step in self._losses.judged(live):
                self.trials[ARRIVAL].setdefault((self.histories, *step.key), False)
                rule = EXPIRY if step.event and step.event.ttl_chapters else ARRIVAL
                known = [name for name in (rule, ARRIVAL) if name in self.proofs and self.proofs[name].lost]
                if not self._losses.looks_lost(step, live, answer):
                    continue
                if known:
                    self._flag(known[0], self.histories, step)
                elif (tried := tried + 1) <= 2 and (proof := self._losses.pursue(live, step, history[at])):
                    self._flag(proof.rule, self.histories, step)
                    self._accept(replace(proof, evidence=proof.evidence | {"kept": True}), self.histories)

    def _prove_sightings(self) -> None:
        """A canary is proof as it stands. Its history is only made shorter."""
        while rule := next((rule for rule in self._sighted if rule not in self.proofs), None):
            history, sighting = self._sighted[rule]
            if sighting.stranger:
                stranger = step_from(sighting.stranger).by(_STRANGER)
                history = (stranger, Step("forget", _STRANGER), history[-1])
            self.proofs[rule] = _sighted_proof(history, sighting)
            self.calls_to_first_proof = self.calls_to_first_proof or self.player.calls
            with suppress(OutOfCalls):
                self.proofs[rule] = self._shrunk(history, sighting)
            self._accept(self.proofs[rule], self.histories)

    def _shrunk(self, history: History, sighting: Sighting) -> Proof:
        if not (on_write := sighting.field.startswith("observe")):
            history = narrowed(history, sighting.field)
        seen = {history: sighting}

        def shows(history: History, asks: int) -> bool:
            rules = [rule for step, rule in fates(history).items() if step.canary == sighting.canary]
            if not (rules if on_write else sighting.rule in rules):
                return False  # by the model alone, which costs no call
            tail = asked_on(history, asks, self.bounds.last_chapter)
            echoed = lambda _, at, answer: at >= len(history) - 1 and sighting.canary in str(answer).lower()  # noqa: E731
            (replay,) = self.player.play([(*history[:-1], *tail)], until=echoed)
            for each in replay.sightings:
                if each.rule == sighting.rule and each.at >= len(history) - 1 and not each.stranger:
                    seen[history] = each
                    return True
            return False

        culprits = [step for step in history if step.canary == sighting.canary]
        for asks in (1, _RARE):
            if start := next((each for each in (*guesses(history, culprits), history) if shows(each, asks)), None):
                shorter = shrink(start, partial(shows, asks=asks), (), self.player)
                return _sighted_proof(shorter, seen[shorter])
        return _sighted_proof(history, sighting)


def _sighted_proof(history: History, sighting: Sighting) -> Proof:
    evidence = {"quote": sighting.quote, "canary": sighting.canary.title(), "field": sighting.field}
    return Proof(sighting.rule, history, evidence | {"difference": []})


def _timed_out(error: MethodError) -> bool:
    return isinstance(error.__cause__, OverdueError)
