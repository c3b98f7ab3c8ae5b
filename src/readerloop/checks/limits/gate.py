"""From a chapter and what its reader asked for to findings."""

from collections.abc import Iterable, Iterator

from readerloop.checks.limits.meaning import REPLY_TOKENS, verdicts_by_meaning
from readerloop.checks.limits.records import Breach
from readerloop.checks.limits.words import breaches_by_words
from readerloop.core.chat import Chat, ChatError
from readerloop.core.results import ALL, LIMITS_UNCHECKED, Finding, Severity
from readerloop.core.text import runs_in

LIMIT_BROKEN, WRONG_LENGTH = "limit-broken", "length-missed"
_SHORTEST, _LONGEST = 0.7, 1.4
"""Shares of the length asked for. A chapter of the usual length is outside them, once a wish has changed that."""
_LINES_SHOWN = 10


def check_limits(
    text: str, limits: Iterable[str], chat: Chat | None = None, *, window: int = 4096, max_tokens: int | None = None
) -> list[Finding]:
    """An error for each limit that the text breaks, or one if the chat model could not check it.

    The model is asked only if there are limits and the words break none. `window` is its context in tokens, and
    `max_tokens` the cap on replies that `chat` was built with, if any.

    >>> [each.message for each in check_limits("It was late. Two wolves howled.", ["wolf", "war"])]
    ['"Two wolves howled." breaks this reader\\'s limit "wolf".']
    """
    subjects = list(dict.fromkeys(limits))
    if not subjects or not text.strip():
        return []
    findings = list(_broken(breaches_by_words(text, subjects), "words"))
    if findings or chat is None:
        return findings
    verdicts: list[Breach | None] = []
    try:
        for verdict in verdicts_by_meaning(text, subjects, chat, window - (max_tokens or REPLY_TOKENS)):
            verdicts.append(verdict)  # those before a failure are kept
    except ChatError as error:
        if not any(verdicts):
            message = f"The reader's limits could not be checked by meaning: {error}"
            return [_finding(LIMITS_UNCHECKED, "error", message, failure=error.kind.value)]
    findings = list(_broken(filter(None, verdicts), "meaning"))
    if dropped := verdicts.count(None):
        message = f"Dropped {dropped} of the chat model's verdicts, which name no limit or quote nothing in the text."
        findings.append(_finding("quote-not-found", "warning", message))
    return findings


def check_length(text: str, words: int) -> list[Finding]:
    """A warning if the text is far from this many words."""
    written = _word_count(text)
    if _SHORTEST * words <= written <= _LONGEST * words:
        return []
    message = f"The chapter has about {written} word{'s' * (written != 1)}, and {words} were asked for."
    return [_finding(WRONG_LENGTH, "warning", message, words=written, asked=words)]


def _word_count(text: str) -> int:
    """Without spaces, a word is taken for two characters of Chinese or Japanese, and four of Thai and its like."""
    count = 0.0
    for chunk in text.split():
        runs = list(runs_in(chunk))
        unspaced = "".join(chunk[start:end] for start, end, is_unspaced in runs if is_unspaced)
        count += sum(0.5 if each > "\u3000" else 0.25 for each in unspaced) or bool(runs)
    return round(count)


def _broken(breaches: Iterable[Breach], by: str) -> Iterator[Finding]:
    by_limit: dict[str, list[Breach]] = {}
    for breach in breaches:
        by_limit.setdefault(breach.limit, []).append(breach)
    for limit, found in by_limit.items():
        first, lines = found[0], list(dict.fromkeys(each.line for each in found))
        message = f'"{" ".join(first.quote.split())}" breaks this reader\'s limit "{limit}"'
        message += ", as the chat model reads it." if by == "meaning" else "."
        if others := lines[1 : 1 + _LINES_SHOWN]:
            message += f" See also line{'s' * (len(others) > 1)} {', '.join(map(str, others))}."
        finding = _finding(LIMIT_BROKEN, "error", message, limit=limit, quote=first.quote, by=by, lines=lines)
        yield finding.model_copy(update={"line": first.line})


def _finding(rule: str, severity: Severity, message: str, **evidence: object) -> Finding:
    return Finding(subject=ALL, rule=rule, severity=severity, message=message, evidence=evidence)
