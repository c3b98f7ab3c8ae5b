"""From plans, given in Python or in files, to one result: the figures, the findings and the verdict."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from readerloop.checks.plan.brief import Brief, compiled
from readerloop.checks.plan.empty_scenes import HOLLOW
from readerloop.checks.plan.outlines import as_plan, outline_in, outline_in_file, with_outlines
from readerloop.checks.plan.plan import Plan
from readerloop.checks.plan.reading import read_plan
from readerloop.checks.plan.rule import FLOAT_ERROR, Measure, Remark
from readerloop.checks.plan.schema import as_written
from readerloop.checks.plan.semantic_score import PLAN_METRICS, TOTALS, WEIGHTS, totals
from readerloop.core.errors import InputError, shown
from readerloop.core.files import Document, Unreadable, parse_documents, read_document, read_documents
from readerloop.core.results import Figure, Finding, Result, warnings_as_errors
from readerloop.story import Story, load_story

_Judged = tuple[list[Figure], list[Finding]]
_Charts = list[dict[str, Any]]
_IN_MEMORY = "plan"
_PLANS_CHARTED = 6
_NOTHING_CHECKED = Remark(
    "nothing-checked",
    "error",
    (),
    "The story asks for nothing that this plan could be held against",
    "Give the story themes, canon, characters, emotions or constraints, and the plan's scenes their text",
)


@dataclass(frozen=True)
class PlanGate:
    story: Story
    literal: bool = False
    min_score: float | None = None
    fail_on_warning: bool = False

    def __post_init__(self) -> None:
        if self.min_score is not None and not (isinstance(self.min_score, int | float) and 0 <= self.min_score <= 1):
            raise InputError(f"the minimum score is {shown(self.min_score)}", mend="Use a number from 0 to 1")

    def check_one(self, document: Document) -> Result:
        """Raises `InputError` if the plan cannot be read."""
        brief = compiled(self.story, literal=self.literal)
        charts: _Charts = []
        return self._result(brief, [self._judge(document, brief, charts)], charts)

    def check_all(self, documents: Iterable[Document | Unreadable]) -> tuple[Result, list[InputError]]:
        """The result, and why some plans were not judged. Each of those has an error finding and null figures.

        Raises `InputError` if there is no plan, or only one and that is unreadable.
        """
        brief = compiled(self.story, literal=self.literal)
        judged: list[_Judged] = []
        charts: _Charts = []
        failures: list[InputError] = []
        for document in documents:
            try:
                if isinstance(document, Unreadable):
                    raise document.error
                judged.append(self._judge(document, brief, charts))
            except InputError as error:
                failures.append(error.with_traceback(None))
                judged.append(_unjudged(document.name, "plan-unreadable", error))
            except Exception as error:
                if os.environ.get("READERLOOP_DEBUG"):
                    raise
                cause = f"the check crashed with {type(error).__name__}: {error}"
                failures.append(InputError(cause, path=document.name, mend="Set READERLOOP_DEBUG=1 for the traceback"))
                judged.append(_unjudged(document.name, "check-crashed", failures[-1]))
        if not judged:
            raise InputError("found no plan to check", mend="Name a plan, or a folder that holds more than the story")
        if len(judged) == 1 and failures and judged[0][1][0].rule == "plan-unreadable":
            raise failures[0]
        return self._result(brief, judged, charts), failures

    def _judge(self, document: Document, brief: Brief, charts: _Charts) -> _Judged:
        """Adds the emotion path to `charts`, if this is one of the first plans."""
        document = as_plan(document)
        plan = read_plan(document)
        measures: dict[str, Measure] = {}
        remarks = [] if plan.arcs or plan.scenes else [_empty(document)]
        for rule in brief.rules:
            outcome = rule(plan)
            measures |= outcome.measures
            remarks += outcome.remarks
        measures |= totals(measures)
        is_hollow, empty = brief.empty_scenes(plan)
        remarks += [*empty, *self._under_minimum(measures, is_hollow), *_nothing_to_check(measures)]
        if not self._checked(plan, measures) and all(remark.severity != "error" for remark in remarks):
            remarks.append(_NOTHING_CHECKED)
        subject = document.name
        if len(charts) < _PLANS_CHARTED:
            charts.append(brief.emotions.chart(subject, plan))
        figures = [
            Figure(subject=subject, metric=name, value=None, n=0, reason=HOLLOW)
            if is_hollow and name in TOTALS
            else Figure(subject=subject, metric=name, value=value, n=n, reason=reason)
            for name in PLAN_METRICS
            for value, n, reason in [measures[name]]
        ]
        return figures, [_placed(remark, document) for remark in remarks]

    def _checked(self, plan: Plan, measures: dict[str, Measure]) -> bool:
        """M2 is left out, since it counts the plan's own keywords."""
        has_facts = self.story.characters or self.story.canon
        measured = any(measures[name].n for name in WEIGHTS if name != "theme_fidelity")
        return measured or bool(plan.events) or bool(has_facts and any(plan.scene_texts))

    def _under_minimum(self, measures: dict[str, Measure], is_hollow: bool) -> Iterator[Remark]:
        score = measures["semantic_score"].value
        if self.min_score and is_hollow:
            cause = f"semantic_score is null, since {HOLLOW}, and the minimum is {self.min_score:g}"
            evidence = {"score": None, "min_score": self.min_score}
            yield Remark("min-score", "error", (), cause, "Say what happens in each scene", evidence)
        elif self.min_score is not None and score < self.min_score - FLOAT_ERROR:
            costliest = max(WEIGHTS, key=lambda name: WEIGHTS[name] * (1 - measures[name].value))
            cause = f"semantic_score is {score:g}, under the minimum of {self.min_score:g}"
            mend = f"Start with {costliest}, which lost the most"
            yield Remark("min-score", "error", (), cause, mend, {"score": score, "min_score": self.min_score})

    def _result(self, brief: Brief, judged: list[_Judged], charts: _Charts) -> Result:
        findings = brief.findings + [finding for _, found in judged for finding in found]
        if self.fail_on_warning:
            findings = warnings_as_errors(findings)
        return Result(
            command="check",
            passed=all(finding.severity != "error" for finding in findings),
            settings={
                "story": self.story.path,
                "story_digest": brief.story_digest,
                "literal": self.literal,
                "min_score": self.min_score,
                "fail_on_warning": self.fail_on_warning,
                "charts": {"emotion": charts},
            },
            results=[figure for figures, _ in judged for figure in figures],
            findings=findings,
        )


def _placed(remark: Remark, document: Document) -> Finding:
    keys = as_written(document.data, remark.keys)
    return replace(remark, keys=keys).finding(document.name, document.path, document.line_of(*keys))


def _nothing_to_check(measures: dict[str, Measure]) -> Iterator[Remark]:
    for name in WEIGHTS:
        value, n, reason = measures[name]
        if not n:
            cause = f"{name} is {value:g} with nothing checked: {reason}"
            yield Remark("nothing-to-check", "note", (), cause, "", {"metric": name})


def _empty(document: Document) -> Remark:
    wrapper = next((key for key, value in document.data.items() if isinstance(value, dict) and "arcs" in value), None)
    mend = "Add `arcs`, each with `scenes`" if wrapper is None else f"Move what is under {shown(wrapper)} to the top"
    return Remark("plan-empty", "error", (), "The plan has no scenes and no arcs", mend)


def _unjudged(subject: str, rule: str, error: InputError) -> _Judged:
    figures = [Figure(subject=subject, metric=name, value=None, n=0, reason=error.cause) for name in PLAN_METRICS]
    return figures, [Remark(rule, "error", (), error.cause, error.mend).finding(subject, error.path, error.line)]


def check_plan(
    plan: Mapping[str, Any] | os.PathLike[str] | str,
    story: Story | Mapping[str, Any] | os.PathLike[str] | str,
    *,
    literal: bool = False,
    min_score: float | None = None,
    fail_on_warning: bool = False,
) -> Result:
    """Hold a plan against the brief in `story`. A plan or story that cannot be read raises `InputError`.

    `plan` is a mapping, a path, or a model's reply: a string with a brace or a line break that names no file. To check
    many plans, pass the same `Story` each time, and its brief is compiled only once.

    >>> result = check_plan({"arcs": [{"progression": "She has no compass"}]}, {"canon": ["Mara owns a compass"]})
    >>> result.passed, result.figure("canon_respect").value, result.findings[0].evidence["match"]
    (False, 0.0, 'no compass')
    """
    if not isinstance(story, Story):
        story = load_story(story) if isinstance(story, str | os.PathLike) else Story.from_dict(story)
    return PlanGate(story, literal, min_score, fail_on_warning).check_one(_document(plan))


def _document(plan: object) -> Document:
    if isinstance(plan, str) and ("{" in plan or "\n" in plan) and not os.path.exists(plan):  # noqa: PTH110 (Path raises on long text)
        return _reply(plan)
    if isinstance(plan, str | os.PathLike):
        return outline_in_file(os.fspath(plan)) or read_document(plan)
    return Document(plan, name=_IN_MEMORY)


def _reply(text: str) -> Document:
    if outline := outline_in(text, _IN_MEMORY):
        outline.path = None
        return outline
    first, *others = parse_documents(text.lstrip("\ufeff").replace("\r\n", "\n"), _IN_MEMORY)
    if isinstance(first, Unreadable):
        raise first.error
    if others:
        raise InputError(f"the text holds {len(others) + 1} documents", mend="Check one plan at a time")
    first.path = None
    return first


def plans_in(sources: Iterable[str], story: Story) -> Iterator[Document | Unreadable]:
    """The documents in files, folders and standard input (`-`), less the story where a folder holds it."""
    for source in sources:
        documents = with_outlines(read_documents([source]))
        if story.path is not None and os.path.isdir(source):  # noqa: PTH112 (Path("") would be a folder)
            story_file = os.path.realpath(story.path)
            documents = (document for document in documents if os.path.realpath(document.name) != story_file)
        for document in documents:
            if isinstance(document, Document) and _is_list_of_plans(document.data):
                yield from (_Item(document, index) for index in range(len(document.data)))
            else:
                yield document


def _is_list_of_plans(data: object) -> bool:
    """A list of arcs or of scenes is not one."""
    return isinstance(data, list) and any(isinstance(item, dict) and "arcs" in item for item in data)


class _Item(Document):
    """One plan in a document that lists several."""

    def __init__(self, whole: Document, index: int) -> None:
        super().__init__(whole.data[index], whole.path, f"{whole.name}[{index}]")
        self._whole = whole
        self._index = index

    def line_of(self, *keys: str | int) -> int | None:
        return self._whole.line_of(self._index, *keys)
