"""One learner's state in two dozen wordings: which get an NCFU, and how far apart those are.

    python benchmarks/prompt_wordings.py [held_aside] [steering]

With `steering`, each wording also gives that member. `held_aside` took no part in the design of the reader.
"""

import json
import sys
from collections.abc import Callable
from typing import Any

from readerloop import Feedback, Story, run_bench

Levels = dict[str, float]
Wording = Callable[[Levels], str]
_SYNONYMS = {"pace": "tempo", "action": "fights", "romance": "love story"}
_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


def each(form: Callable[[str, float], str], between: str = "\n", before: str = "") -> Wording:
    return lambda levels: before + between.join(filter(None, (form(*pair) for pair in levels.items())))


def adverb(axis: str, level: float) -> str:
    degree = "much" if abs(level - 0.5) > 0.25 else "a little"
    return f"{degree} {'more' if level > 0.5 else 'less'} {axis}" if abs(level - 0.5) > 0.05 else ""


FIRST: dict[str, Wording] = {
    "decimals": each(lambda axis, x: f"{axis}: {x:.2f}"),
    "json": json.dumps,
    "percent": each(lambda axis, x: f"- {axis.title()} = {x:.0%}"),
    "tenths": each(lambda axis, x: f"{axis} {round(10 * x)}/10", ", "),
    "table": each(lambda axis, x: f"| {axis} | {x:.3f} |", before="| axis | level |\n|---|---|\n"),
    "boilerplate": each(lambda axis, x: f"{axis}={x:.2f}", " ", "Never rush the pace. Less romance is more.\n"),
    "shifts": each(lambda axis, x: f"{axis}: {x - 0.5:+.2f}"),
    "adverbs": each(adverb, ". "),
    "prose": each(lambda axis, x: f"they would be glad of {adverb(axis, x)}" * bool(adverb(axis, x)), ", and "),
    "german": each(lambda axis, x: f"Bitte {'mehr' if x > 0.5 else 'weniger'} {axis}." * (abs(x - 0.5) > 0.05)),
    "synonyms": each(lambda axis, x: f"{_SYNONYMS.get(axis, axis)}: {x:.2f}"),
    "quoted": each(lambda axis, x: f'The reader said: "{adverb(axis, x)}, please"' * bool(adverb(axis, x))),
}
HELD_ASIDE: dict[str, Wording] = {
    "xml": each(lambda axis, x: f"<{axis}>{x:.2f}</{axis}>"),
    "sentences": each(lambda axis, x: f"Set the {axis} to {x:.2f}.", " "),
    "decimal_comma": each(lambda axis, x: f"{axis}: {x:.2f}".replace(".", ","), "; "),
    "out_of_100": each(lambda axis, x: f"**{axis.upper()}**: {100 * x:.0f} out of 100"),
    "one_to_five": each(lambda axis, x: f"{axis}: {1 + 4 * x:.1f}/5"),
    "halves_of_four": each(lambda axis, x: f"{axis}: {round(4 * x)}/4"),
    "number_first": each(lambda axis, x: f"{x:.0%} {axis}", " "),
    "inverted": each(lambda axis, x: f"{axis}: {1 - x:.2f}", before="How far to hold each back:\n"),
    "only_moved": each(lambda axis, x: f"{axis}: {x:.2f}" * (abs(x - 0.5) > 0.15)),
    "spelled": each(lambda axis, x: f"{axis} at {_WORDS[round(10 * x)]} tenths"),
    "row": lambda levels: ",".join(levels) + "\n" + ",".join(f"{x:.2f}" for x in levels.values()),
    "scientific": each(lambda axis, x: f"{axis} -> {x:.2e}"),
}


class Learner:
    """Each button moves its axis a third of the way to the end."""

    def __init__(self, story: Story) -> None:
        self.defaults = dict(story.axes)
        self.levels: dict[str, Levels] = {}

    def observe(self, feedback: Feedback) -> None:
        for axis, way in (feedback.wants or {}).items():
            levels = self.levels.setdefault(feedback.reader, dict(self.defaults))
            levels[axis] += ((way > 0) - levels[axis]) / 3

    def of(self, reader: str, *_: object) -> Levels:
        return self.levels.get(reader, self.defaults)


class Stated(Learner):
    def state(self, reader: str, *_: object) -> dict[str, Levels]:
        return {"preferences": self.of(reader)}


def worded(name: str, wording: Wording, *, steering: bool = False) -> type:
    def prompt(self: Learner, reader: str, chapter: int, context: str | None) -> str:
        return f"Write chapter {chapter} for {reader}.\n{wording(self.of(reader))}"

    members: dict[str, Any] = {"prompt": prompt} | ({"steering": Learner.of} if steering else {})
    return type(name, (Learner,), members)


if __name__ == "__main__":
    wordings = HELD_ASIDE if "held_aside" in sys.argv else FIRST
    methods = [worded(name, wording, steering="steering" in sys.argv) for name, wording in wordings.items()]
    result = run_bench([Stated, *methods], scenario=["explicit"], readers=100, sample=0)
    values = []
    for name in ("Stated", *wordings):
        figure = result.figure("ncfu", name)
        print(f"{name:16}", (figure.reason or "")[:90] if figure.value is None else f"{figure.value:.3f}")
        values += [figure.value] * (figure.value is not None)
    print(f"{len(values) - 1} of {len(wordings)} get a figure; spread {max(values) - min(values):.3f}")  # type: ignore[type-var,operator]
