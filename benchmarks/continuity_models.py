"""How well the continuity check tells texts that contradict from texts that do not, with and without a model.

    python benchmarks/continuity_models.py DATA_DIR      the folder that holds storysumm/storysumm.json
    python benchmarks/continuity_models.py --cases FILE  JSON Lines of {"canon", "passage", "contradicts"}

With --base-url, it measures the chat model that --model names, and not the inference model.
A case's score is its findings' highest confidence. StorySumm is by Subbiah et al. (2024), MIT licence, and was
labelled by people: https://github.com/melaniesubbiah/storysumm.
Each story is chapter 1 and its summary chapter 2.
"""

import argparse
import json
import math
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.metrics import roc_auc_score

from readerloop.checks.models import chat_warnings
from readerloop.checks.models.cache import Cache
from readerloop.checks.models.nli import DEFAULT_MODEL, Scorer, warnings_from
from readerloop.checks.prose import check_prose
from readerloop.checks.prose.records import Chapter, ProseProblem
from readerloop.core.chat import Chat, ChatError
from readerloop.story import Story


@dataclass(frozen=True)
class Case:
    """Only findings in the last chapter count."""

    story: Story
    chapters: list[Chapter]
    contradicts: bool

    def counted(self, problems: list[ProseProblem]) -> list[ProseProblem]:
        return [problem for problem in problems if problem.quote.chapter == self.chapters[-1].number]


def storysumm(folder: Path) -> list[Case]:
    records = json.loads((folder / "storysumm" / "storysumm.json").read_bytes()).values()
    return [
        Case(Story(), [Chapter(1, each["story"]), Chapter(2, " ".join(each["summary"]))], each["label"] == 0)
        for each in records
    ]


def passages(path: Path) -> list[Case]:
    records = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
    return [Case(Story(canon=[each["canon"]]), [Chapter(1, each["passage"])], each["contradicts"]) for each in records]


def row(name: str, cases: list[Case], found: list[list[ProseProblem]]) -> str:
    labels = [case.contradicts for case in cases]
    scores = [max((problem.confidence for problem in problems), default=0.0) for problems in found]
    flagged = [label for label, problems in zip(labels, found, strict=True) if problems]
    auc = f"{roc_auc_score(labels, scores):.3f}" if len(set(labels)) == 2 else "null"
    return f"{name:<24}{auc:>7}{share(sum(flagged), len(flagged)):>18}{share(sum(flagged), sum(labels)):>18}"


def share(part: int, whole: int) -> str:
    return f"{part / whole:.2f} ({part}/{whole})" if whole else "null (0/0)"


def measure(title: str, cases: list[Case], scorer: Scorer, cache: Cache) -> None:
    checked = [case.counted(check_prose(case.story, case.chapters).problems) for case in cases]
    errors = [[problem for problem in problems if problem.severity == "error"] for problems in checked]
    start = time.process_time()
    warnings = [case.counted(warnings_from(scorer, case.story, case.chapters, cache)) for case in cases]
    seconds = time.process_time() - start
    print(f"\n{title}: {len(cases)} cases, {sum(case.contradicts for case in cases)} that contradict")
    print(f"{'':<24}{'AUC':>7}{'precision':>18}{'recall':>18}")
    print(row("rules' errors", cases, errors))
    print(row("all without --nli", cases, checked))
    print(row("NLI's warnings", cases, warnings))
    print(row("all with --nli", cases, [one + other for one, other in zip(checked, warnings, strict=True)]))
    print(f"NLI took {seconds:.0f} CPU seconds")


def measure_chat(title: str, cases: list[Case], chat: Chat, cache: Path, seconds: float) -> None:
    """A case whose call fails counts as one with no warning. None is begun after `seconds`."""
    print(f"\n{title}")
    warnings: list[list[ProseProblem]] = []
    start = time.monotonic()
    for number, case in enumerate(cases, 1):
        if time.monotonic() - start > seconds:
            break
        try:
            found, dropped = chat_warnings(case.story, case.chapters, chat, cache=cache)
            outcome = f"{len(case.counted(found))} warnings, {dropped} facts dropped"
        except ChatError as error:
            found, outcome = [], f"failed ({error.kind})"
        warnings.append(case.counted(found))
        print(f"case {number}, {'faulty' if case.contradicts else 'innocent'}: {outcome}", flush=True)
    done = cases[: len(warnings)]
    print(f"{len(done)} of {len(cases)} cases in {time.monotonic() - start:.0f} seconds")
    print(f"{'':<24}{'AUC':>7}{'precision':>18}{'recall':>18}")
    print(
        row("without a model", done, [case.counted(check_prose(case.story, case.chapters).problems) for case in done])
    )
    print(row("chat model's warnings", done, warnings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path, metavar="DATA_DIR")
    parser.add_argument("--cases", type=Path, metavar="FILE")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep the model's answers between runs")
    parser.add_argument("--base-url", metavar="URL", help="a chat server")
    parser.add_argument("--first", type=int, metavar="N", help="only the first N cases of each set")
    parser.add_argument("--seconds", type=float, default=math.inf, help="the chat model's time for each set")
    options = parser.parse_args()
    if not (options.data or options.cases):
        parser.error("give DATA_DIR, --cases or both")
    sets = {options.cases.name: passages(options.cases)} if options.cases else {}
    sets |= {"StorySumm (Subbiah et al., 2024)": storysumm(options.data)} if options.data else {}
    print(f"Model: {options.model}")
    with TemporaryDirectory() as temporary:
        cache = options.cache or Path(temporary)
        if options.base_url:
            with Chat(options.base_url, options.model, extra_body={"temperature": 0}) as chat:
                for title, cases in sets.items():
                    measure_chat(title, cases[: options.first], chat, cache, options.seconds)
        else:
            scorer = Scorer(options.model)
            for title, cases in sets.items():
                measure(title, cases[: options.first], scorer, Cache(cache))


if __name__ == "__main__":
    main()
