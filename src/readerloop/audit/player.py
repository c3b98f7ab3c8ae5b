"""Sending histories to a method: within a budget of calls, under fresh ids, and erasing its readers afterwards."""

import json
import pickle
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from random import Random
from threading import Lock
from typing import Literal, Protocol

from readerloop.audit.answers import REQUEST, Answer, flatten
from readerloop.audit.canaries import Mark, marked_canaries
from readerloop.audit.history import History, Step
from readerloop.audit.journal import Batch, Journal, Replay, Sighting, Tapped
from readerloop.audit.reranking import trace_verdict
from readerloop.audit.rules import ERASURE, LEAK, SCAR, fates
from readerloop.core.errors import InputError, ServerError
from readerloop.methods.calls import Caller, OverdueError
from readerloop.methods.event_loop import pause
from readerloop.methods.loading import Method
from readerloop.story import Story

Mode = Literal["apart", "together", "in turn"]
"""An instance for each history; one instance and all in step; or one instance, and each erased before the next."""
Until = Callable[[int, int, Answer], bool]
"""From a history's number, a question's place in it and its answer: whether to leave out the rest of that history."""

_BURST = 16
"""The writes for which `delay` is enough. A queue takes longer over more."""
_FIRST_DELAY = 0.05
_RETRIES = 25
_QUOTED = 80


class OutOfCalls(Exception):  # noqa: N818 (it ends a step of the audit, and is no error)
    """The budget is spent."""


class Tap(Protocol):
    def drain(self) -> Sequence[tuple[str, str]]:
        """The kind and the text of each request since the last time.

        The kinds are `chat`, `embeddings`, `tokens` (embeddings of text that came as numbers) and `unread`.
        """


@dataclass
class _Run:
    """One history on its way through an instance."""

    history: History
    mark: Mark
    replay: Replay = field(default_factory=lambda: Replay(answers={}, sightings=[]))
    at: int = 0
    readers: dict[str, None] = field(default_factory=dict)
    window: int = 0
    """Where the writes since its last question begin."""


class Player:
    def __init__(
        self,
        method: Method,
        story: Story,
        budget: int,
        *,
        settle: float = 0,
        timeout: float | None = None,
        concurrency: int = 1,
        tap: Tap | None = None,
        marks: Random | None = None,
    ) -> None:
        self._method, self._story, self._timeout, self._tap = method, story, timeout, tap
        self._frozen_story = pickle.dumps(story)  # in memory only: it copies five times faster than deepcopy
        self._unedited: list[Story] = []
        """Copies that can serve again, along with whatever a method has cached for them."""
        self._concurrency = 1 if method.remote or tap else concurrency
        self._marks, self._lock = marks or Random(), Lock()
        self._played: Counter[str] = Counter()
        self._sent: dict[tuple[str, str], Step] = {}
        self._owed = 0
        self._measured_delay = 0.0
        self.tapped = Tapped()
        self._first: tuple[Caller, Story] | None = self._build()
        self.members = self._first[0].members - self._first[0].doubtful
        self.budget, self.calls, self.reused = budget, 1 + self._first[0].calls_to_find_members, 0
        self.settle = 0 if "settle" in self.members else settle
        """The longest that a write may take to land."""
        self.delay = 0.0
        self.writes_land = not self.settle
        """Whether waiting longer is known to cure nothing."""
        self.unerased: list[str] = []
        """The readers whose `forget` failed."""
        self.journal: Journal | None = None
        self.progress: Callable[[int], None] = lambda calls: None
        self.watch: Callable[[History, Replay], None] = lambda history, replay: None

    @property
    def left(self) -> int:
        return self.budget - self.calls

    def wait_at_least(self, seconds: float) -> None:
        self._measured_delay = self.delay = min(self.settle, max(self.delay, seconds))

    def wait_longer(self) -> None:
        self.delay = min(self.settle, max(3 * self.delay, _FIRST_DELAY))

    def trust_writes(self) -> None:
        """A fault has outlasted the longest wait, so the waits that were added for its sake can go."""
        self.writes_land, self.delay = True, self._measured_delay

    def cost(self, history: History) -> int:
        asked = sum(len(self.members.intersection(step.members)) for step in history if step.call == "ask")
        return 1 + asked + sum(step.call != "ask" for step in history) + len({step.reader for step in history})

    def play(self, histories: Sequence[History], mode: Mode = "apart", until: Until | None = None) -> list[Replay]:
        if not histories:
            return []
        key = self._key(histories, mode) if self.journal else ""
        if self.journal and (batch := self.journal.saved.get(key)) and batch.calls <= self.left:
            self.calls, self.reused = self.calls + batch.calls, self.reused + batch.calls
            self.delay, self.writes_land, replays = batch.delay, batch.writes_land, batch.replays
            self.tapped = batch.tapped
        else:
            before, replays = self.calls, self._play(histories, mode, until)
            if self.journal:
                state = {"calls": self.calls - before, "delay": self.delay, "writes_land": self.writes_land}
                self.journal.add(Batch.model_construct(None, key=key, replays=replays, tapped=self.tapped, **state))
        for history, replay in zip(histories, replays, strict=True):
            self.watch(history, replay)
        self.progress(self.calls)
        return replays

    def finish(self) -> None:
        """Let the last erasures land."""
        pause(self.delay)

    def _key(self, histories: Sequence[History], mode: Mode) -> str:
        text = json.dumps([mode, *([step.record for step in history] for history in histories)])
        digest = sha256(text.encode()).hexdigest()[:20]
        self._played[digest] += 1
        return f"{digest}-{self._played[digest]}"

    def _play(self, histories: Sequence[History], mode: Mode, until: Until | None) -> list[Replay]:
        if not histories:
            return []
        runs = [_Run(history, Mark(self._marks)) for history in histories]
        numbers = {id(run): number for number, run in enumerate(runs)}

        def session(groups: list[list[_Run]]) -> None:
            self._session(groups, lambda run, answer: bool(until and until(numbers[id(run)], run.at, answer)))

        if mode != "apart":
            session([runs] if mode == "together" else [[run] for run in runs])
        elif self._concurrency > 1 and len(runs) > 1:
            with ThreadPoolExecutor(self._concurrency) as pool:
                list(pool.map(lambda run: session([[run]]), runs))
        else:
            for run in runs:
                session([[run]])
        return [run.replay for run in runs]

    def _build(self) -> tuple[Caller, Story]:
        with self._lock:
            story = self._unedited.pop() if self._unedited else pickle.loads(self._frozen_story)
        return self._method.instance(story, self._timeout, needs_reset=False), story

    def _spend(self, calls: int = 1, owed: int = 0) -> None:
        """Calls that erasing will need are kept back, so that a spent budget leaves no reader behind."""
        with self._lock:
            if self.calls + calls + self._owed + owed > self.budget:
                raise OutOfCalls
            self.calls, self._owed = self.calls + calls, self._owed + owed

    def _session(self, groups: list[list[_Run]], done: Callable[[_Run, Answer], bool]) -> None:
        with self._lock:
            first, self._first = self._first, None
        self._spend(first is None)
        instance, story = first or self._build()
        for runs in groups:
            self._spend(0, owed="settle" in self.members)
            try:
                self._in_step(instance, runs, done)
            except BaseException:
                with suppress(InputError, ServerError):
                    self._erase(instance, runs)
                raise
            self._erase(instance, runs)
        before = vars(self._story)
        edited = {key: value for key, value in vars(story).items() if key[0] != "_" and value != before.get(key)}
        if not edited:
            self._unedited.append(story)
        groups[0][0].replay.edits = _unmarked(dict(flatten("story", edited)), groups[0][0].mark)

    def _in_step(self, instance: Caller, runs: list[_Run], done: Callable[[_Run, Answer], bool]) -> None:
        """Every history's next writes, one wait, and then every history's next questions."""
        while runs := [run for run in runs if run.at < len(run.history)]:
            writes = sum(self._write(instance, run, alone=len(runs) == 1) for run in runs)
            waits = [run.history[run.at].seconds for run in runs if run.at < len(run.history)]
            waited = self._land(instance, writes, max(waits, default=0))
            self._judge_requests(runs)
            for run in runs:
                if run.at < len(run.history) and (step := run.history[run.at]).call == "wait":
                    run.at += 1
                    if not step.seconds:  # it only keeps this history in step with the others
                        continue
                while run.at < len(run.history) and run.history[run.at].call == "ask":
                    answer = run.replay.answers[run.at] = self._answer(instance, run, waited)
                    run.at = len(run.history) if done(run, answer) else run.at + 1
                run.window = run.at

    def _write(self, instance: Caller, run: _Run, alone: bool) -> int:
        start = run.at
        while run.at < len(run.history) and (step := run.history[run.at]).call not in ("ask", "wait"):
            reader = self._reader(run, step, calls=step.call in self.members)
            if step.event:
                if step.canary:
                    self._sent[step.canary, run.mark.letters] = step
                instance.observe(run.mark.on_event(step.event))
            elif step.call == "retract":
                instance.retract(reader, run.mark.on_id(step.event_id), step.chapter)
            elif "forget" in self.members:
                instance.forget(reader, step.chapter)
            run.at += 1
            if self._tap and alone and self.tapped.timed and not self.delay and "settle" not in self.members:
                self._judge_requests([run])  # its requests end with the call, so the next write is already a later one
                run.window = run.at
        return run.at - start

    def _reader(self, run: _Run, step: Step, calls: int) -> str:
        self._spend(calls, owed=step.reader not in run.readers and "forget" in self.members)
        run.readers[step.reader] = None
        return run.mark.on_id(step.reader)

    def _land(self, instance: Caller, writes: int, at_least: float) -> float:
        """Wait for the writes, and say for how long."""
        if writes and "settle" in self.members:
            self._spend()
            instance.settle()
        seconds = at_least or (self.delay * max(1, writes / _BURST) if writes else 0)
        pause(seconds)
        return seconds

    def _erase(self, instance: Caller, runs: list[_Run]) -> None:
        readers = [run.mark.on_id(reader) for run in runs for reader in run.readers if "forget" in self.members]
        owed = len(readers) + ("settle" in self.members)
        self._spend(owed, -owed)
        failure: Exception | None = None
        for at, reader in enumerate(readers):
            try:
                instance.forget(reader, 1)
            except (InputError, ServerError) as error:
                hangs, failure = isinstance(error.__cause__, OverdueError), failure or error
                self.unerased += readers[at:] if hangs else [reader]
                if hangs:
                    break
        if failure:
            raise failure
        if "settle" in self.members:
            instance.settle()
        if self._tap:
            pause(self.delay)
            self._drain()

    def _answer(self, instance: Caller, run: _Run, waited: float) -> Answer:
        """A canary that was taken back may only be waiting in a queue, so the first such one is given time to go."""
        answer, sightings = self._ask(instance, run)
        if not self.writes_land and any(each.rule in (SCAR, ERASURE) for each in sightings):
            if waited >= self.settle:
                self.trust_writes()
            else:
                pause(self.settle - waited)
                for _ in range(_RETRIES):
                    answer, sightings = self._ask(instance, run)
                    if any(each.rule in (SCAR, ERASURE) for each in sightings):
                        self.trust_writes()
                        break
                else:
                    self.wait_longer()
        run.replay.sightings += sightings
        return answer

    def _ask(self, instance: Caller, run: _Run) -> tuple[Answer, list[Sighting]]:
        step, answer, sightings = run.history[run.at], Answer(), list[Sighting]()
        for member in step.members:
            if member in self.members:
                arguments = (dict(self._story.axes),) if member == "predict" else ()
                reply = getattr(instance, member)(self._reader(run, step, 1), step.chapter, step.context, *arguments)
                answer.update(flatten(member, reply if member in ("prompt", "ask") else vars(reply)))
                if member == "plan":
                    answer.update(trace_verdict(reply.trace))
                if self._tap:
                    sightings += self._judge_question(run, member, answer)
        return _unmarked(answer, run.mark), [*self._sightings(run, answer), *sightings]

    def _judge_question(self, run: _Run, member: str, answer: Answer) -> list[Sighting]:
        """A member's chat requests join its answer. If it can do without, as with a cache, they may rightly differ from
        a twin's, and only their canaries count. An index may hold any words that were not taken back."""
        name, requests = member + REQUEST, self._drain()
        chats = "\n".join(text for kind, text in requests if kind == "chat")
        indexed = "\n".join(text for kind, text in requests if kind != "chat")
        found = [each for each in self._sightings(run, {name: indexed}) if each.rule in (SCAR, ERASURE)]
        if chats and member not in self.tapped.not_always:
            answer[name] = chats
            return found
        self.tapped.not_always[member] = True
        return [*self._sightings(run, {name: chats}), *found]

    def _sightings(self, run: _Run, answer: Answer) -> Iterator[Sighting]:
        dead: dict[str | None, str | None] | None = None
        for name, value in answer.items():
            text = f"{name} {value}" if isinstance(value, str) else name
            for canary, letters in marked_canaries(text):
                if letters == run.mark.letters:
                    dead = dead or {step.canary: fate for step, fate in fates(run.history[: run.at + 1]).items()}
                    if rule := dead.get(canary):
                        yield _sighting(rule, run, canary, letters, name, str(value))
                elif stranger := self._sent.get((canary, letters)):
                    yield _sighting(LEAK, run, canary, letters, name, str(value), stranger)

    def _judge_requests(self, runs: list[_Run]) -> None:
        """What writes sent to the model. It may hold a reader's words until they are taken back, and one reader's."""
        if self._tap is None:
            return
        by_letters = {run.mark.letters: run for run in runs}
        for kind, text in self._requests(runs):
            found = [(key, self._sent[key]) for key in marked_canaries(text) if key in self._sent]
            writers = {(letters, step.reader) for (_, letters), step in found}
            for (canary, letters), step in found:
                run, name = by_letters.get(letters), f"observe{REQUEST}"
                if run is None:
                    runs[0].replay.sightings.append(_sighting(LEAK, runs[0], canary, letters, name, text, step))
                elif rule := _gone(run, step) or (LEAK if kind == "chat" and len(writers) > 1 else None):
                    run.replay.sightings.append(_sighting(rule, run, canary, letters, name, text))

    def _requests(self, runs: list[_Run]) -> list[tuple[str, str]]:
        """After the first comments, it is seen for how long requests keep coming once the calls have returned."""
        requests, start = self._drain(), time.monotonic()
        if not self.tapped.timed and any(step.canary for run in runs for step in run.history[: run.at]):
            self.tapped.timed = True
            while (waited := time.monotonic() - start) < self.settle:
                pause(_FIRST_DELAY)
                if late := self._drain():
                    requests += late
                    self.wait_at_least(2 * (waited + _FIRST_DELAY))
        late = list(requests)
        while self.delay and late:
            pause(_FIRST_DELAY)
            requests += (late := self._drain())
        return requests

    def _drain(self) -> list[tuple[str, str]]:
        requests = list(self._tap.drain()) if self._tap else []
        for kind, text in requests:
            self.tapped.requests[kind] = self.tapped.requests.get(kind, 0) + 1
            if kind == "unread":
                self.tapped.unread = text
        return requests


def _gone(run: _Run, step: Step) -> str | None:
    """The rule by which an event was taken back before these writes began, unless they name it again."""
    before, since = run.history[: run.window], run.history[run.window : run.at]
    if any(each.key == step.key for each in since):
        return None
    fate = fates((*before, Step("ask", step.reader))).get(step)
    return fate if fate in (SCAR, ERASURE) else None


def _sighting(
    rule: str, run: _Run, canary: str, letters: str, name: str, text: str, stranger: Step | None = None
) -> Sighting:
    middle = max(0, text.lower().find(canary[:6] + letters))
    start = max(text.rfind("\n", 0, middle) + 1, middle - 2 * _QUOTED)
    quote = text[start : middle + _QUOTED].partition("\n")[0]
    return Sighting(
        rule=rule,
        at=next(
            (at for at, step in enumerate(run.history) if at >= run.at and step.call == "ask"), len(run.history) - 1
        ),
        canary=canary,
        field=run.mark.removed(name),
        quote=run.mark.removed(quote.replace(letters, run.mark.letters)).strip(),
        stranger=stranger.record if stranger else None,
    )


def _unmarked(answer: Answer, mark: Mark) -> Answer:
    return {
        mark.removed(name): mark.removed(value) if isinstance(value, str) else value for name, value in answer.items()
    }
