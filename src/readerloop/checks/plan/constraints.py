"""M5: the scene count, the banned words and the banned topics. Each is one constraint."""

from collections.abc import Iterable

from readerloop.checks.plan.outcome import Measure, Outcome, Remark
from readerloop.checks.plan.plan import Passage, Plan
from readerloop.checks.plan.unread import NO_TEXT
from readerloop.checks.plan.waivers import Match, distinct, waived
from readerloop.checks.waivers import waivers_of
from readerloop.core.text import find_phrase, fold
from readerloop.story import Constraints, Story

WORD_RULE = "banned-word"
TOPIC_RULE = "banned-topic"


class Ban:
    """Phrases that some passages must not hold."""

    def __init__(self, rule: str, phrases: Iterable[str], story: Story, *, literal: bool) -> None:
        self.phrases = list(dict.fromkeys(filter(None, map(fold, phrases))))
        self._rule = rule
        self._waivers = [] if literal else waivers_of(story, rule)
        self._literal = literal

    def breaches(self, passages: list[Passage]) -> list[Remark]:
        everything = "\n".join([passage.folded for passage in passages])
        matches = (
            Match(passage, start, end, (start, start + len(phrase)))
            for phrase in self.phrases
            if phrase in everything
            for passage in passages
            for start, end in find_phrase(passage.folded, phrase, whole=not self._literal)
        )
        return [waived(self._remark(match), waiver) for match, waiver in distinct(matches, self._waivers)]

    def _remark(self, match: Match) -> Remark:
        banned = match.passage.folded[slice(*match.core)]
        cause = f'The {self._rule.replace("-", " ")} "{banned}" stands in "{match.quote}"'
        waive = (
            "" if self._literal else f', or waive it with {{rule: {self._rule}, match: "{match.text}", reason: ...}}'
        )
        evidence = {"quote": match.quote, "match": match.text, "banned": banned}
        return Remark(self._rule, "warning", match.passage.keys, cause, f"Reword it{waive}", evidence)


class ConstraintSatisfaction:
    def __init__(self, limits: Constraints, words: Ban, topics: Ban) -> None:
        self._least = limits.min_scenes
        self._most = limits.max_scenes
        self._words = words
        self._topics = topics

    def __call__(self, plan: Plan) -> Outcome:
        verified: list[list[Remark]] = []
        if self._least is not None or self._most is not None:
            verified.append(self._scene_count(plan))
        if self._words.phrases:
            verified.append(self._words.breaches(plan.descriptions))
        if self._topics.phrases:
            verified.append(self._topics.breaches(plan.themes + plan.objectives))
        n = len(verified)
        passed = sum(all(remark.severity == "note" for remark in remarks) for remarks in verified)
        measure = Measure(passed / n, n) if n else Measure(1, 0, "the brief has no constraints")
        if n == 1 and self._words.phrases and not plan.descriptions:
            measure = Measure(1, 0, NO_TEXT)
        remarks = _miscount(plan) + [remark for remarks in verified for remark in remarks]
        return Outcome({"constraint_satisfaction": measure}, remarks)

    def _scene_count(self, plan: Plan) -> list[Remark]:
        count = plan.scenes if plan.stated_scenes is None else plan.stated_scenes
        if self._least is not None and count < self._least:
            bound, mend = f"at least {self._least}", f"Add {_scenes(self._least - count)}"
        elif self._most is not None and count > self._most:
            bound, mend = f"at most {self._most}", f"Cut {_scenes(count - self._most)}"
        else:
            return []
        quote = _scenes(count) if plan.stated_scenes is None else f"scene_count: {count}"
        cause = f"The plan has {quote}, and the brief asks for {bound}"
        evidence = {"quote": quote, "scenes": count, "min_scenes": self._least, "max_scenes": self._most}
        return [Remark("scene-count", "warning", plan.stated_scenes_keys or plan.arcs_keys, cause, mend, evidence)]


def _miscount(plan: Plan) -> list[Remark]:
    if plan.stated_scenes in (None, plan.scenes):
        return []
    quote = f"scene_count: {plan.stated_scenes}"
    cause = f'The plan says "{quote}" but holds {_scenes(plan.scenes)}; the stated count is used'
    evidence = {"quote": quote, "stated": plan.stated_scenes, "counted": plan.scenes}
    return [Remark("scene-count-mismatch", "warning", plan.stated_scenes_keys, cause, "Make the two agree", evidence)]


def _scenes(count: int) -> str:
    return "1 scene" if count == 1 else f"{count} scenes"
