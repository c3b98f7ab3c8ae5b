"""From chapters to one result: the four story rates, what they rest on, and the findings."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from readerloop.checks.prose import check_prose, waiver_for
from readerloop.checks.prose.coverage import reading_notes
from readerloop.checks.prose.leaks import without_leaks
from readerloop.checks.prose.records import Chapter, ProseCheck, ProseProblem, Quote
from readerloop.checks.prose.rules import claims_in
from readerloop.checks.waivers import excuse, unknown_rules
from readerloop.core.chat import Chat
from readerloop.core.files.manuscript import Manuscript, ManuscriptChapter, read_manuscript
from readerloop.core.results import ALL, Figure, Finding, Result, Severity, warnings_as_errors
from readerloop.metrics import story_consistency
from readerloop.story import RATES, Story
from readerloop.story.model import story_digest

_QUOTED = 300
_FEWEST_WORDS = 20
"""In fewer words of English, the rules that need no facts have nothing to go on."""
_UNCHECKED = "no claim of this kind could be checked"


@dataclass(frozen=True)
class Models:
    """The optional second opinions. They give warnings only, and change no figure."""

    nli: bool = False
    nli_model: str | None = None
    chat: Chat | None = None
    cache: Path | None = None


def check_files(story: Story, sources: Sequence[str], models: Models, *, fail_on_warning: bool = False) -> Result:
    manuscript = read_manuscript(sources)
    chapters = [Chapter(each.number, each.text, each.path, each.line, each.heading) for each in manuscript.chapters]
    check = check_prose(story, chapters)
    suspected, notes = _from_models(story, chapters, models, check.foreign)
    known = {(each.quote.chapter, each.quote.text) for each in check.problems if each.severity == "error"}
    problems = [*check.problems, *(each for each in suspected if (each.quote.chapter, each.quote.text) not in known)]
    problems = _in_their_files(problems, manuscript)
    words = sum(len(chapter.text.split()) for chapter in chapters if chapter.number not in check.foreign)
    findings = [
        *(warning.model_copy(update={"subject": ALL}) for warning in story.warnings),
        *_unusable_waivers(story),
        *_on_reading(manuscript),
        *(finding_for(problem, story) for problem in _surest_first(problems)),
        *_coverage(check, chapters, story),
        *notes,
        *_nothing_checked(check, words, story, models),
    ]
    if fail_on_warning:
        findings = warnings_as_errors(findings)
    return Result(
        command="continuity",
        passed=all(finding.severity != "error" for finding in findings),
        settings={
            "story": story.path,
            "story_digest": story_digest(story),
            "chapters": [chapter.number for chapter in chapters],
            "order": [_as_read(chapter) for chapter in manuscript.chapters],
            "facts": check.facts,
            "claims": sum(_claims(check)),
            "chapters_unread": check.foreign,
            "prose_checked": words >= _FEWEST_WORDS or bool(check.problems),
            "nli": models.nli,
            "chat": models.chat is not None,
            "fail_on_warning": fail_on_warning,
        },
        results=_figures(check, story),
        findings=findings,
    )


def check_new_chapter(story: Story, earlier: Sequence[Chapter], chapter: Chapter) -> Result:
    """The result of `write`. Earlier chapters give facts, and their own claims and errors do not count."""
    whole = check_prose(story, [*earlier, chapter])
    problems = [each for each in whole.problems if each.quote.chapter == chapter.number]
    check = replace(whole, problems=problems, claims=Counter(whole.claims) - Counter(claims_in(story, earlier)))
    findings = [finding_for(problem, story) for problem in _surest_first(problems)]
    if chapter.number in check.foreign:
        message = "The continuity rules know only English, so they did not check this chapter."
        findings.append(_remark("language-unknown", "warning", message))
    elif not (problems or any(_claims(check))):
        message = "The continuity rules found no claim in this chapter that they could check against a fact."
        findings.append(_remark("chapter-unchecked", "note", message))
    return Result(
        command="write",
        passed=all(finding.severity != "error" for finding in findings),
        settings={
            "story": story.path,
            "story_digest": story_digest(story),
            "chapter": chapter.number,
            "facts": check.facts,
            "claims": sum(_claims(check)),
        },
        results=_figures(check, story),
        findings=findings,
    )


def finding_for(problem: ProseProblem, story: Story) -> Finding:
    """The problem with both sides quoted. One that the story waives is a note."""
    quote, against = problem.quote, problem.against
    message = f'"{_short(quote.text)}"'
    message += f' goes against "{_short(against.text)}" ({_place(against)}). ' if against else ": "
    evidence: dict[str, Any] = {"quote": quote.text, "chapter": quote.chapter, "confidence": problem.confidence}
    evidence["against"] = against and asdict(against)
    waiver = waiver_for(story, problem)
    mend, excused = excuse(waiver) if waiver else (problem.message, {})
    return Finding(
        subject=ALL,
        rule=problem.rule,
        severity="note" if waiver else problem.severity,
        message=message + mend,
        path=quote.path,
        line=quote.line,
        evidence=evidence | excused,
    )


def _from_models(
    story: Story, chapters: list[Chapter], models: Models, foreign: list[int]
) -> tuple[list[ProseProblem], list[Finding]]:
    problems, notes = [], []
    if models.nli or models.chat:
        chapters = [without_leaks(chapter)[0] for chapter in chapters]
    if models.nli:
        from readerloop.checks.models import nli_warnings

        english = [chapter for chapter in chapters if chapter.number not in foreign]
        problems += nli_warnings(story, english, model=models.nli_model, cache=models.cache)
    if models.chat:
        from readerloop.checks.models import chat_warnings

        found, dropped = chat_warnings(story, chapters, models.chat, cache=models.cache)
        problems += found
        if dropped:
            message = f"Dropped {dropped} of the chat model's facts, whose quotes are not in the text."
            notes.append(_remark("quote-not-found", "note", message))
    return problems, notes


def _figures(check: ProseCheck, story: Story) -> list[Figure]:
    broken = Counter(each.rate for each in check.problems if not waiver_for(story, each))
    claims = _claims(check)
    rates = [broken[rate] / n if n else math.nan for rate, n in zip(RATES, claims, strict=True)]
    contradictions, unsupported, retcons, statuses = rates
    score = story_consistency(contradictions, unsupported, retcons, statuses, weights=[float(n > 0) for n in claims])
    rows = [("story_consistency", float(score), sum(claims)), *zip(RATES, rates, claims, strict=True)]
    return [
        Figure(subject=ALL, metric=metric, value=value if n else None, n=n, reason=None if n else _UNCHECKED)
        for metric, value, n in rows
    ]


def _claims(check: ProseCheck) -> list[int]:
    """For each rate. With no fact to hold them against, none was checked."""
    return [check.claims.get(rate, 0) if check.facts else 0 for rate in RATES]


def _as_read(chapter: ManuscriptChapter) -> dict[str, Any]:
    place = {"path": chapter.path, "line": chapter.line}
    return {"number": chapter.number, "title": chapter.title, **place, "words": len(chapter.text.split())}


def _on_reading(manuscript: Manuscript) -> Iterator[Finding]:
    yield from (Finding(subject=ALL, severity="warning", **asdict(each)) for each in manuscript.warnings)
    yield from (Finding(subject=ALL, severity="note", **asdict(each)) for each in manuscript.notes)


def _in_their_files(problems: list[ProseProblem], manuscript: Manuscript) -> list[ProseProblem]:
    """The rules see a chapter of several scenes as one text."""
    joined = {chapter.number: chapter for chapter in manuscript.chapters if chapter.joins}

    def placed(quote: Quote) -> Quote:
        if quote.chapter not in joined or quote.line is None or quote.path != joined[quote.chapter].path:
            return quote
        path, line = joined[quote.chapter].place(quote.line)
        return replace(quote, path=path, line=line)

    return [replace(each, quote=placed(each.quote), against=each.against and placed(each.against)) for each in problems]


def _unusable_waivers(story: Story) -> Iterator[Finding]:
    for index, waiver, error in unknown_rules(story):
        finding = _remark(
            "waiver-unusable", "warning", f'The waiver of "{waiver.match}" has no effect: {error}', story.path
        )
        yield finding.model_copy(update={"line": story.line_of("waivers", index)})


def _coverage(check: ProseCheck, chapters: list[Chapter], story: Story) -> Iterator[Finding]:
    for chapter in chapters:
        if chapter.number in check.foreign:
            message = f"Chapter {chapter.number} is not in English, the only language that the rules know."
            yield _remark("language-unknown", "warning", f"{message} They did not check it.", chapter.path)
    yield from reading_notes(story)
    if unread := check.unread_canon:
        message = f"The rules took no fact from {len(unread)} of the canon's sentences."
        finding = _remark("canon-unread", "note", f"{message} --nli or a chat model can check those.", story.path)
        yield finding.model_copy(update={"evidence": {"entries": [each.text for each in unread]}})


def _nothing_checked(check: ProseCheck, words: int, story: Story, models: Models) -> Iterator[Finding]:
    by_model = (models.nli or models.chat) and (check.facts or story.canon)
    if any(_claims(check)) or by_model or check.problems:
        return
    if words < _FEWEST_WORDS:
        message = f"The chapters hold {words} words of English, and no claim to check. Are these the right files?"
        yield _remark("nothing-checked", "error", message)
    elif story.path:
        cause = "The chapters make no claim about the story's facts" if check.facts else "The story file gave no fact"
        yield _remark("facts-unchecked", "note", f"{cause}, so they were checked only against themselves.", story.path)


def _surest_first(problems: list[ProseProblem]) -> list[ProseProblem]:
    """Errors in the order of the book, then warnings grouped by rule."""
    surest: dict[str, float] = {}
    for problem in problems:
        surest[problem.rule] = max(problem.confidence, surest.get(problem.rule, 0))
    errors = [each for each in problems if each.severity == "error"]
    others = [each for each in problems if each.severity != "error"]
    errors.sort(key=lambda each: (each.quote.chapter or 0, each.quote.line or 0))
    return errors + sorted(others, key=lambda each: (-surest[each.rule], each.rule, -each.confidence))


def _remark(rule: str, severity: Severity, message: str, path: str | None = None) -> Finding:
    return Finding(subject=ALL, rule=rule, severity=severity, message=message, path=path)


def _place(quote: Quote) -> str:
    file = ":".join(str(part) for part in (quote.path, quote.line) if part) if quote.path else ""
    return ", ".join(filter(None, [f"chapter {quote.chapter}" if quote.chapter else "", file])) or "the story"


def _short(text: str) -> str:
    return text if len(text) <= _QUOTED else f"{text[:_QUOTED]}..."
