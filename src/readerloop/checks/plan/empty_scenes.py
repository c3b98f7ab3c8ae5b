"""Scenes that say nothing. They break no canon and no ban, so a plan made of them would score as well as any."""

from collections import Counter
from collections.abc import Iterable

from readerloop.checks.plan.plan import Plan, PlanText
from readerloop.checks.plan.rule import Remark
from readerloop.core.results import Severity
from readerloop.core.text import fold, keywords
from readerloop.story import Story

EMPTY_RULE = "scene-empty"
HOLLOW = "the plan's scenes are mostly empty or filler"
_FILLER = keywords("""
    tbd tba tbc todo fixme wip none null nil empty blank placeholder filler dummy sample example test text content
    untitled unknown pending later insert fill write written decided determined continued description details blah bla
    etc foo bar baz asdf qwerty abc xyz yada something anything nothing stuff thing things happen happens happened
    happening occur occurs event events scene scenes chapter beat action objective conflict goal plot story continue
    continues goes moves forward next first second third one two three lorem ipsum dolor sit amet consectetur
    adipiscing elit sed eiusmod tempor incididunt labore dolore magna aliqua
""")
_FEWEST_WORDS = 3


class EmptyScenes:
    """A scene is empty if it has no keyword but filler and the brief's themes, or is a stock line.

    A stock line is one that several scenes share, and that has no word of the story's characters or canon. Where the
    story has none, it must be very short.
    """

    def __init__(self, story: Story) -> None:
        names = (name for each in story.characters for name in (each.name, *each.aliases))
        self._own = _words([*names, *(entry.statement for entry in story.canon)]) - _FILLER
        self._idle = _FILLER | _words(story.themes)

    def __call__(self, plan: Plan) -> tuple[bool, list[Remark]]:
        """Whether too little is left to score. One blank scene under an arc that says what happens is enough."""
        scenes = list(map(self._content, plan.scene_texts))
        uses = Counter(scenes)
        empty = [n for n, words in enumerate(scenes, 1) if not words or (uses[words] > 1 and self._is_stock(words))]
        mostly_empty = 2 * len(empty) > len(scenes) or not scenes
        has_several = bool(scenes) and max(len(scenes), plan.stated_scenes or 0) > 1
        is_hollow = mostly_empty and (has_several or not self._content(plan.progressions))
        return is_hollow, [_remark(plan, empty, is_hollow)] if empty else []

    def _content(self, texts: list[PlanText]) -> frozenset[str]:
        words = keywords(" ".join(text.folded for text in texts)) - self._idle
        return frozenset(word for word in words if len(set(word)) > 1)

    def _is_stock(self, words: frozenset[str]) -> bool:
        return words.isdisjoint(self._own) if self._own else len(words) < _FEWEST_WORDS


def _words(texts: Iterable[str]) -> set[str]:
    return keywords(fold(" ".join(texts)))


def _remark(plan: Plan, empty: list[int], is_hollow: bool) -> Remark:
    texts = plan.scene_texts[empty[0] - 1]
    others = f", and so are {len(empty) - 1:,} more of the {plan.scenes:,}" if len(empty) > 1 else ""
    cause = f"Scene {empty[0]} is empty or filler{others}" + (", so semantic_score is null" if is_hollow else "")
    mend = "Say what happens under objective, conflict or a beat's action"
    evidence = {"quote": texts[0].quote() if texts else "scenes", "scenes": empty}
    severity: Severity = "warning" if is_hollow and len(empty) > 1 else "note"
    return Remark(EMPTY_RULE, severity, plan.scene_keys[empty[0] - 1], cause, mend, evidence)
