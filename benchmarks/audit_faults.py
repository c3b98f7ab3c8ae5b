"""How many faulty apps the audit catches, how soon, and how often it accuses a right one.

python benchmarks/audit_faults.py caught [--seeds N] [NAME ...]    each faulty app, with --fail-fast
python benchmarks/audit_faults.py right [--seeds N] [NAME ...]     each right app
python benchmarks/audit_faults.py time PATH_TO_OTHER_CHECKOUT      an in-memory app's time, as a ratio

All run on the default budget. The apps' queues take at most 30 ms, so the longest wait is cut to 0.3 s.
"""

import argparse
import os
from collections import Counter
from pathlib import Path
from statistics import median

import audit_apps
from timed_command import timed

from readerloop import Result, run_audit
from readerloop.core.results import COULD_NOT_JUDGE

SETTLE = 0.3
_CALLS = ("calls_to_first_proof", "calls")
IN_MEMORY = ("engine", f"{Path(__file__).parents[1] / 'examples' / 'prompt_app.py'}:Adapter")


def verdict(result: Result) -> str:
    errors = {finding.rule for finding in result.findings if finding.severity == "error"}
    return "failed" if errors - set(COULD_NOT_JUDGE) else "undecided" if errors else "passed"


def audits(names: list[str], seeds: range, wanted: str) -> list[Result]:
    results = []
    for name in names:
        own = [run_audit(audit_apps.new(name), seed=seed, settle=SETTLE, fail_fast=True) for seed in seeds]
        rules = Counter(each.rule for result in own for each in result.findings if each.severity == "error")
        missed = [
            f"{seed}: {verdict(result)}" for seed, result in zip(seeds, own, strict=True) if verdict(result) != wanted
        ]
        calls = median(result.settings["calls"] for result in own)
        print(f"  {name}: {calls:,.0f} calls, {dict(rules)}", *missed, sep="; ", flush=True)
        results += own
    return results


def caught(names: list[str], seeds: range) -> None:
    for part, apps in audit_apps.PARTS.items():
        if results := audits([name for name in apps if name in (names or apps)], seeds, "failed"):
            failed = [result.settings for result in results if verdict(result) == "failed"]
            proof, all_told = (median(each.get(key, 0) for each in failed or [{}]) for key in _CALLS)
            print(f"{part}: caught in {len(failed)} of {len(results)} audits")
            print(f"  median calls: {proof:.0f} to the first proof, {all_told:.0f} with shrinking")


def right(names: list[str], seeds: range) -> None:
    steady = [name for name in audit_apps.RIGHT if name not in audit_apps.NOISY]
    for part, apps in {"steady": steady, "noisy": audit_apps.NOISY}.items():
        results = audits([name for name in apps if name in (names or apps)], seeds, "passed")
        print(f"{part}: {dict(Counter(map(verdict, results)))}")


def time_against(other: Path) -> None:
    for method in IN_MEMORY:
        seconds: dict[Path, list[float]] = {Path(__file__).parents[1]: [], other: []}
        for _ in range(3):
            for checkout, runs in seconds.items():
                os.environ["PYTHONPATH"] = str(checkout.resolve() / "src")
                runs.append(timed("audit", method).cpu_seconds)
        ours, theirs = map(min, seconds.values())
        print(f"{Path(method).name}: {ours:.2f} s against {theirs:.2f} s, a ratio of {ours / theirs:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["caught", "right", "time"])
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_intermixed_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    if options.part == "time":
        time_against(Path(options.names[0]))
    else:
        (caught if options.part == "caught" else right)(options.names, seeds)


if __name__ == "__main__":
    main()
