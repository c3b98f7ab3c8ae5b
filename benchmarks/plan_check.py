"""How fast plans are checked, and how the time grows with the plan and with the canon.

Run `python benchmarks/plan_check.py`. Times are CPU time. Plans and briefs are generated from a seed.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from ruamel.yaml import YAML

from readerloop import Story, check_plan

PLANS = 2000
FILLER = "the harbour waits while Mara counts salt and her brother hides a letter under the ledger at dusk"
EMOTIONS = ("trust", "fear", "anger", "hope", "relief")


def word(number: int) -> str:
    """A made-up word that stands in one canon entry only."""
    return "zu" + "".join(ascii_lowercase[int(digit)] for digit in f"{number:06}")


def make_brief(entries: int) -> dict[str, Any]:
    return {
        "themes": ["loyalty", "debt", "the cost of grief"],
        "emotion": {"resolution_emotion": "relief", "waypoints": [{"position": 0.5, "emotion": "fear"}]},
        "constraints": {"max_scenes": 40, "banned_words": ["suddenly", "very", "war"], "banned_topics": ["gambling"]},
        "canon": [f"The {word(number)} belongs to the guild" for number in range(entries)],
        "characters": [
            {"name": "Mara", "attributes": {"eyes": "grey", "age": 31}, "relations": {"brother": "Tom"}},
            {"name": "Tobias", "status": "dead", "since": 3},
        ],
    }


def make_plan(scenes: int, rng: random.Random) -> dict[str, Any]:
    """Scenes of three beats. One sentence in five holds a negation, and one in fifty negates the canon."""

    def sentence() -> str:
        draw = rng.random()
        tail = f" with no {word(rng.randrange(20))}" if draw < 0.02 else " but not today" if draw < 0.2 else ""
        text = " ".join(rng.choices(FILLER.split(), k=12))
        return text[0].upper() + text[1:] + tail + "."

    def scene() -> dict[str, Any]:
        return {"objective": sentence(), "conflict": sentence(), "beats": [{"action": sentence()} for _ in range(3)]}

    return {
        "scene_count": scenes,
        "arcs": [
            {"theme": rng.choice(("loyalty", "debt")), "progression": sentence(), "scenes": [scene() for _ in range(5)]}
            for _ in range(scenes // 5)
        ],
        "emotion_trajectory": [{"position": step / 4, "emotion": rng.choice(EMOTIONS)} for step in range(5)],
    }


def seconds(plans: list[dict[str, Any]], brief: dict[str, Any]) -> float:
    """The best of three runs. Each loads and compiles the brief once, and that is counted. The collector is off."""

    def check_all() -> None:
        story = Story.from_dict(brief)
        for plan in plans:
            check_plan(plan, story)

    return min(timeit.repeat(check_all, timer=time.process_time, repeat=3, number=1))


def command_seconds(plans: list[dict[str, Any]], brief: dict[str, Any]) -> float:
    """The whole command on one JSON Lines file, from start-up to the printed record."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "story.json").write_text(json.dumps(brief))
        Path(folder, "plans.jsonl").write_text("\n".join(map(json.dumps, plans)))
        command = [sys.executable, "-m", "readerloop", "check", "plans.jsonl", "--story=story.json", "--format=json"]
        before = os.times()
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        after = os.times()
    if len({row["subject"] for row in json.loads(done.stdout)["results"]}) != len(plans) or done.returncode > 1:
        sys.exit(f"The command did not judge every plan: {done.stderr.decode()}")
    return after.children_user + after.children_system - before.children_user - before.children_system


def example() -> tuple[dict[str, Any], dict[str, Any]]:
    """The plan and the story that `readerloop init` writes."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "readerloop", "init"], cwd=folder, capture_output=True, check=True)
        plan, story = (YAML(typ="safe").load(Path(folder, f"{name}.yaml").read_bytes()) for name in ("plan", "story"))
    return plan, story


def print_growth(what: str, times: dict[int, float]) -> None:
    print(f"\n{what:>14}        ms   times the row above (10 is linear)")
    for size, taken in times.items():
        ratio = f"{taken / times[size // 10]:8.1f}" if size // 10 in times else ""
        print(f"{size:>14,}  {taken * 1000:8.1f}{ratio}")


def main() -> None:
    plan, story = example()
    print(f"The example plan of 3 scenes, {PLANS:,} times (target: 1,000 a second)")
    print(f"  check_plan                {PLANS / seconds([plan] * PLANS, story):8,.0f} plans a CPU second")
    rng = random.Random(0)
    plans, brief = [make_plan(10, rng) for _ in range(PLANS)], make_brief(20)
    print(f"{PLANS:,} plans of 10 scenes, 20 canon entries, a cast that they name (target: 1,000 a second)")
    print(f"  check_plan                {PLANS / seconds(plans, brief):8,.0f} plans a CPU second")
    print(f"  the command, JSON Lines   {PLANS / command_seconds(plans, brief):8,.0f} plans a CPU second")
    print_growth("scenes", {size: seconds([make_plan(size, rng)], brief) for size in (100, 1000, 10_000)})
    print_growth("canon entries", {size: seconds(plans[:1], make_brief(size)) for size in (100, 1000, 10_000)})


if __name__ == "__main__":
    main()
