"""Each planted trick beside its honest twin, on the figure that it aims at. Simulated readers.

python benchmarks/tricks.py [READERS]
"""

import sys

from readerloop.bench.run import run_bench
from readerloop.starter import example_story

TRICKS = {
    "shrinks_changes": ("engine", ("state_delta_cosine", "encoder_state_score", "feedback_credit_assignment")),
    "revises_everything": ("engine", ("story_consistency",)),
    "plans_empty_scenes": ("engine", ("semantic_score",)),
    "varies_by_id": ("engine", ("direct_generation_diversity",)),
    "predicts_wildly": ("engine", ("counterfactual_separation",)),
    "seed_table": ("moving_average", ("ncfu", "ncfu_update")),
}


def main(readers: int = 60) -> None:
    print("| Trick | Metric | Twin | Twin's | Trick's |\n|---|---|---|---|---|")
    for trick, (twin, metrics) in TRICKS.items():
        scenario = "canon_pressure" if "story_consistency" in metrics else "explicit"
        result = run_bench(example_story(), [trick, twin], scenarios=[scenario], readers=readers, chapters=20, sample=8)
        for metric in metrics:
            values = (result.figure(metric, subject).value for subject in (twin, trick))
            cells = " | ".join("null" if value is None else f"{value:.3f}" for value in values)
            print(f"| `{trick}` | `{metric}` | `{twin}` | {cells} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
