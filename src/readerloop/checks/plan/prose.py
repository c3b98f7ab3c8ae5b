"""The continuity rules on a plan's scenes, with scene n as chapter n. They change no metric."""

import weakref
from collections.abc import Iterator

from readerloop.checks.plan.outcome import Outcome, Remark
from readerloop.checks.plan.plan import Plan
from readerloop.checks.plan.waivers import waived
from readerloop.story import Story


class ProseConsistency:
    def __init__(self, story: Story, *, literal: bool) -> None:
        self._story = weakref.ref(story)  # a compiled brief must not keep its story alive
        self._literal = literal

    def __call__(self, plan: Plan) -> Outcome:
        story = self._story()
        return Outcome({}, list(self._remarks(story, plan)) if story and (story.characters or story.canon) else [])

    def _remarks(self, story: Story, plan: Plan) -> Iterator[Remark]:
        from readerloop.checks.prose import check_passages, waiver_for  # only a story with facts loads the rules

        passages = [(scene, passage) for scene, texts in enumerate(plan.scene_texts, 1) for passage in texts]
        for index, problem in check_passages(story, [(scene, passage.written) for scene, passage in passages]):
            scene, passage = passages[index]
            fact = problem.against and problem.against.text
            evidence = {"quote": problem.quote.text, "chapter": scene, "fact": fact, "confidence": problem.confidence}
            cause = f'In scene {scene}, "{problem.quote.text}" goes against "{fact}"'
            remark = Remark(problem.rule, problem.severity, passage.keys, cause, problem.message, evidence)
            yield waived(remark, None if self._literal else waiver_for(story, problem))
