"""How many small books with one fault, or with none, `continuity` gets right by its rules alone.

    python benchmarks/continuity_cases.py [--misses] FILE ...

Each file is a list of cases, as in `tests/cli/manuscripts.json`.
"""

import argparse
import json
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path
from typing import Any

from readerloop import InputError, check_chapters


def findings_in(case: dict[str, Any]) -> list[tuple[str, str]]:
    """The severity and message of each error and warning."""
    paths = case["args"][1:]
    story = None
    if "--story" in paths:
        at = paths.index("--story")
        story, paths = paths[at + 1], paths[:at] + paths[at + 2 :]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, text in case["files"].items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        try:
            findings = check_chapters(paths, story).findings
        except InputError as error:
            return [("refused", str(error))]
    return [(each.severity, each.message) for each in findings if each.severity != "note"]


def is_right(case: dict[str, Any], found: list[tuple[str, str]]) -> bool:
    if case["expect"] == "clean":
        return not found
    wanted = ("error",) if case["expect"] == "error" else ("error", "warning")
    return any(severity in wanted and case["quote"] in message for severity, message in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--misses", action="store_true", help="print each case that comes out wrong")
    options = parser.parse_args()
    right, total = Counter[str](), Counter[str]()
    for case in (case for file in options.files for case in json.loads(file.read_text(encoding="utf-8"))):
        found = findings_in(case)
        for group in {case["kind"], "innocent" if case["expect"] == "clean" else "all faults"}:
            total[group] += 1
            right[group] += is_right(case, found)
        if options.misses and not is_right(case, found):
            print(case["kind"], case["name"], found)
    for group in sorted(total):
        print(f"{group}: {right[group]} of {total[group]}")


if __name__ == "__main__":
    main()
