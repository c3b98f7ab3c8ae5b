"""M5: the scene count, the banned words and the banned topics. Each is one constraint."""

from collections.abc import Iterable

from readerloop.checks.plan.plan import Plan, PlanText
from readerloop.checks.plan.rule import NO_TEXT, Match, Measure, Remark, RuleResult, component, distinct, waived
from readerloop.checks.waivers import waivers_of
from readerloop.core.text import find_phrase, fold
from readerloop.story import Story

COMPONENT = component(
    "M5",
    0.2,
    name="constraint_satisfaction",
    meaning="How many of the brief's constraints the plan keeps",
    formula="constraints passed / constraints that can be verified",
    notes=("The scene count, the banned words and the banned topics are one constraint each.", "1 with none."),
)

WORD_RULE = "banned-word"
TOPIC_RULE = "banned-topic"


class _Ban:
    """Phrases that some passages must not hold."""

    def __init__(self, rule: str, phrases: Iterable[str], story: Story, *, literal: bool) -> None:
        self.phrases = list(dict.fromkeys(filter(None, map(fold, phrases))))
        self._rule = rule
        self._waivers = [] if literal else waivers_of(story, rule)
        self._literal = literal

    def breaches(self, passages: list[PlanText]) -> list[Remark]:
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
    def __init__(self, story: Story, *, literal: bool) -> None:
        limits = story.constraints
        self._least = limits.min_scenes
        self._most = limits.max_scenes
        self._words = _Ban(WORD_RULE, limits.banned_words, story, literal=literal)
        self._topics = _Ban(TOPIC_RULE, limits.banned_topics, story, literal=literal)

    def __call__(self, plan: Plan) -> RuleResult:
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
        return RuleResult({"constraint_satisfaction": measure}, remarks)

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
