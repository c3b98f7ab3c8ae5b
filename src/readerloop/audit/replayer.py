"""Playing scripts into fresh instances of a method, within a budget of calls."""

import json
import os
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from hashlib import sha256
from typing import Any

from readerloop.audit.answers import Answer, flatten
from readerloop.audit.journal import Journal, Replay
from readerloop.audit.reranking import complies
from readerloop.audit.script import STORY, Script, Step
from readerloop.methods.calls import QUERIES, Caller
from readerloop.methods.loading import Method
from readerloop.story import Story

_CONSULTED = ("predict", "explain")
_SOURCE = "_reader"
"""A story's file as it was parsed. It only gives line numbers, so copies of the story share it."""


class OutOfCalls(Exception):  # noqa: N818 (it ends a step of the audit, and is no error)
    """The budget does not cover the replays that were asked for. None of them was run."""


class Replayer:
    def __init__(self, method: Method, story: Story, timeout: float | None = None) -> None:
        self._method, self._story, self._timeout = method, story, timeout
        parts = {key: value for key, value in vars(story).items() if key != _SOURCE}
        self._frozen_story = pickle.dumps(parts)  # in memory only: it copies five times faster than deepcopy
        self._played: Counter[str] = Counter()
        self.members = method.instance(self._fresh_story(), timeout).members
        self.journal = Journal()
        self.calls = 1
        """Building an instance counts as a call, and so do the calls of a replay that was saved."""
        self.budget = 0
        self.concurrency = 1
        self.progress: Callable[[int], None] = lambda calls: None
        self.disguise = False
        """Give each replay ids of its own, for a method whose instances share what they are told."""
        self.reused = 0
        """The calls that saved replays stood in for."""
        self.complies: list[bool | None] = []
        self.reranked: dict[str, Any] = {}
        """The first replay that gave a plan with a failing trace, up to that plan, and the trace."""

    @property
    def left(self) -> int:
        return self.budget - self.calls

    def cost(self, *scripts: Iterable[Step]) -> int:
        each = {
            "observe": 1,
            "retract": int("retract" in self.members),
            "forget": 1,
            "ask": len(self.members.intersection(QUERIES)),
            "predict+explain": len(self.members.intersection(_CONSULTED)),
        }
        return sum(1 + sum(each[step.call] for step in script) for script in scripts)

    def play(self, scripts: Sequence[Script], prefix: str | None = None) -> list[dict[str, Answer]]:
        """Each script's answers, from a replay of its own. `prefix` goes before every reader and event id."""
        cost = self.cost(*scripts)
        if cost > self.left:
            raise OutOfCalls
        jobs = [(self._key(script), script, prefix) for script in scripts]
        self.reused += self.cost(*(script for key, script, _ in jobs if key in self.journal.saved))
        self.calls += cost
        if self.concurrency == 1 or self._method.remote or self.disguise:
            replays = [self._replay(*job) for job in jobs]
        else:
            with ThreadPoolExecutor(self.concurrency) as pool:
                replays = list(pool.map(lambda job: self._replay(*job), jobs))
        for script, replay in zip(scripts, replays, strict=True):
            self.complies += replay.complies
            if False in replay.complies and not self.reranked:
                self.reranked = _reranked(script, replay)
        self.progress(self.calls)
        return [replay.answers for replay in replays]

    def _fresh_story(self) -> Story:
        story = copy(self._story)
        vars(story).update(pickle.loads(self._frozen_story))
        return story

    def _key(self, script: Script) -> str:
        digest = sha256(json.dumps([(step.label, step.record) for step in script]).encode()).hexdigest()[:20]
        self._played[digest] += 1
        return f"{digest}-{self._played[digest]}"

    def _replay(self, key: str, script: Script, prefix: str | None) -> Replay:
        if key in self.journal.saved:
            return self.journal.saved[key]
        if prefix is None:
            prefix = f"r{os.urandom(5).hex()}-" if self.disguise else ""
        story = self._fresh_story()
        instance = self._method.instance(story, self._timeout)
        replay = Replay(answers={}, complies=[])
        for step in script:
            if step.call == "ask":
                answer = _ask(instance, step, prefix, replay.complies)
                replay.answers[step.label] = _undisguised(answer, prefix)
            else:
                _tell(instance, step, prefix, self._story)
        replay.answers[STORY] = _undisguised(_edits(story, self._story), prefix)
        self.journal.add(key, replay)
        return replay


def _tell(instance: Caller, step: Step, prefix: str, story: Story) -> None:
    reader = prefix + step.reader
    if step.event and step.call == "observe":
        # A copy, since the method may change the dicts inside it.
        ids = {"reader": reader, "event_id": prefix + step.event.event_id}
        dicts = {key: dict(value) for key, value in step.event if isinstance(value, dict)}
        instance.observe(step.event.model_copy(update=ids | dicts))
    elif step.event:
        instance.retract(reader, prefix + step.event.event_id, step.chapter)
    elif step.call == "forget":
        instance.forget(reader, step.chapter)
    else:
        if "predict" in instance.members:
            instance.predict(reader, step.chapter, step.context, story.axes)
        if "explain" in instance.members:
            instance.explain(reader, step.chapter, step.context)


def _ask(instance: Caller, step: Step, prefix: str, verdicts: list[bool | None]) -> Answer:
    answer: Answer = {}
    for member in QUERIES:
        if member in instance.members:
            reply = getattr(instance, member)(prefix + step.reader, step.chapter, step.context)
            answer.update(flatten(member, reply if member == "prompt" else vars(reply)))
            if member == "plan":
                verdicts.append(complies(reply.trace))
    return answer


def _reranked(script: Script, replay: Replay) -> dict[str, Any]:
    at = [at for at, step in enumerate(script) if step.call == "ask"][replay.complies.index(False)]
    answer = replay.answers[script[at].label]
    trace = {field: str(value)[:200] for field, value in answer.items() if field.startswith("plan.trace.")}
    return {"events": [step.record for step in script[: at + 1]], "trace": trace}


def _edits(story: Story, original: Story) -> Answer:
    before = vars(original)
    edited = {key: value for key, value in vars(story).items() if key != _SOURCE and value != before.get(key)}
    return dict(flatten(STORY, edited))


def _undisguised(answer: Answer, prefix: str) -> Answer:
    if not prefix:
        return answer
    return {
        field.replace(prefix, ""): value.replace(prefix, "") if isinstance(value, str) else value
        for field, value in answer.items()
    }
