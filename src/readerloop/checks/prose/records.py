"""What passes between the parts of the continuity check.

`sentences_of(chapter)` gives a chapter's `Sentence`s, `canon_of(story)` the typed canon with the facts of its plain
sentences, and `check_prose(story, chapters)` a `ProseCheck`.
"""

from dataclasses import dataclass, field

from readerloop.core.results import Severity

SCENE_BREAK = "break"
"""The mark of a paragraph that only parts two scenes."""


@dataclass(frozen=True, slots=True)
class Chapter:
    number: int
    text: str
    path: str | None = None
    line: int = 1
    """Where the text starts in its file."""
    title: str = ""
    """Its heading, where that is no part of the text."""


@dataclass(frozen=True, slots=True)
class Quote:
    """Words and where they stand. `chapter` is `None` for the story file."""

    text: str
    path: str | None = None
    line: int | None = None
    chapter: int | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    quote: Quote
    narration: str
    """The sentence without what characters say in it."""
    real: bool
    """False in a memory, a flashback, a dream and the like."""


@dataclass(frozen=True, slots=True)
class ProseProblem:
    rule: str
    severity: Severity
    rate: str | None
    """Which of the four story rates it counts against. A model's warning counts against none."""
    message: str
    """What is wrong and what would mend it, without the quotes."""
    quote: Quote
    against: Quote | None
    """What it breaks. An unsupported fact breaks nothing."""
    confidence: float
    subject: str | None = None
    """Whom it is about, where the rules know."""


@dataclass(frozen=True, slots=True)
class ProseCheck:
    problems: list[ProseProblem]
    claims: dict[str, int]
    """For each of the four rates, how many claims were checked."""
    facts: int
    """How many typed facts there were to check against, from the story file and the chapters."""
    unread_canon: list[Quote] = field(default_factory=list)
    """Sentences of canon from which the rules took no fact."""
    foreign: list[int] = field(default_factory=list)
    """Chapters that are not in a language that the rules know."""
