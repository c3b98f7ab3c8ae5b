"""How often the audit accuses a clean noisy method, and how often it catches the same method with a leak.

python benchmarks/audit_noise.py [--seeds 300] [KIND...]
"""

import argparse
from collections.abc import Callable
from functools import partial
from random import Random

from readerloop import Feedback, Story
from readerloop.audit.run import audit_method
from readerloop.methods.loading import Method
from readerloop.starter.method import holds

STORY = Story(contexts=["harbour", "court"])
STEP, DEVIATION, LEAKED = 0.2, 0.05, 0.1
OPENINGS = ["Write on.", "Continue the story.", "Here is the next chapter.", "Please go on.", "Carry on, briskly."]


class Listener:
    def __init__(self, random: Random, leaks: bool, story: Story) -> None:
        self.random, self.leaks, self.story = random, leaks, story
        self.events: list[Feedback] = []

    def observe(self, feedback: Feedback) -> None:
        self.events.append(feedback)

    def retract(self, reader: str, event_id: str) -> None:
        self.events = [event for event in self.events if (event.reader, event.event_id) != (reader, event_id)]

    def forget(self, reader: str) -> None:
        self.events = [event for event in self.events if event.reader != reader]

    def live(self, reader: str, chapter: int, context: str | None) -> list[Feedback]:
        return [e for e in self.events if (self.leaks or e.reader == reader) and holds(e, chapter, context)]


class Numbers(Listener):
    def state(self, reader: str, chapter: int, context: str | None) -> dict[str, dict[str, float]]:
        levels = {axis: self.random.gauss(level, DEVIATION) for axis, level in self.story.axes.items()}
        for event in self.live(reader, chapter, context):
            for axis, direction in (event.wants or {}).items():
                levels[axis] += direction * (STEP if event.reader == reader else LEAKED)
        return {"preferences": {axis: min(1.0, max(0.0, level)) for axis, level in levels.items()}}


class Wording(Listener):
    share = 1.0

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        opening = self.random.choice(OPENINGS) if self.random.random() < self.share else "Write the chapter."
        wishes = [wish for event in self.live(reader, chapter, context) for wish in (event.wants or {}).items()]
        return " ".join([opening, *(f"{'More' if direction > 0 else 'Less'} {axis}." for axis, direction in wishes)])


class RareWording(Wording):
    share = 0.01


KINDS: dict[str, Callable[[Random, bool, Story], Listener]] = {
    "numbers": Numbers,
    "wording": Wording,
    "rare_wording": RareWording,
}


def errors(kind: str, leaks: bool, seed: int) -> set[str]:
    result = audit_method(Method(kind, partial(KINDS[kind], Random(seed), leaks)), STORY, seed=seed)
    return {finding.rule for finding in result.findings if finding.severity == "error"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(KINDS))
    parser.add_argument("--seeds", type=int, default=300, help="For the clean method. The leaky one gets a fifth.")
    options = parser.parse_args()
    for kind in options.kinds:
        accused = [(seed, found) for seed in range(options.seeds) if (found := errors(kind, False, seed))]
        leaky = [errors(kind, True, seed) for seed in range(options.seeds // 5)]
        caught = sum("contamination_leakage" in found for found in leaky)
        more = sum(bool(found - {"contamination_leakage"}) for found in leaky)
        print(f"{kind}: clean failed {len(accused)} of {options.seeds} {accused}")
        print(f"{kind}: leak caught {caught} of {len(leaky)}, accused of more {more}", flush=True)


if __name__ == "__main__":
    main()
