"""What a model leaves in a chapter that is no part of the story. It is taken out before any rule reads the text."""

import re
from bisect import bisect_right
from collections.abc import Container
from dataclasses import dataclass, replace

from readerloop.checks.prose.leaks.placeholders import placeholders, template_tokens
from readerloop.checks.prose.leaks.reasoning import tagged_reasoning, untagged_reasoning
from readerloop.checks.prose.leaks.refusals import refusals
from readerloop.checks.prose.leaks.remarks import author_notes, remarks
from readerloop.checks.prose.records import Chapter, Quote

_FINDERS = (
    ("leaked-reasoning", tagged_reasoning),
    ("template-token", template_tokens),
    ("leaked-reasoning", untagged_reasoning),
    ("refusal", refusals),
    ("author-note", author_notes),
    ("placeholder", placeholders),
    ("assistant-remark", remarks),
)
"""Each reads what those before it have left."""
_QUOTED = 600


@dataclass(frozen=True, slots=True)
class Leak:
    rule: str
    quote: Quote


def without_leaks(chapter: Chapter, only: Container[str] | None = None) -> tuple[Chapter, list[Leak]]:
    """The chapter as story alone, with every line at its number, and what was taken out. `only` names rules.

    >>> story, leaks = without_leaks(Chapter(1, "<think>Kill\\nMara?</think>\\nMara sat."))
    >>> story.text, [leak.rule for leak in leaks]
    ('\\n\\nMara sat.', ['leaked-reasoning'])
    """
    text, leaks = re.sub(r"\r\n?", "\n", chapter.text).lstrip("\ufeff"), []
    for rule, find in _FINDERS:
        if (only is not None and rule not in only) or not (spans := list(find(text))):
            continue
        breaks = [found.end() for found in re.finditer("\n", text)]
        kept, position = [], 0
        for start, end in spans:
            if start < position:
                continue
            words = " ".join(text[start:end].split())[:_QUOTED]
            line = chapter.line + bisect_right(breaks, start)
            leaks.append(Leak(rule, Quote(words, chapter.path, line, chapter.number)))
            kept += [text[position:start], "\n" * text.count("\n", start, end)]
            position = end
        text = "".join([*kept, text[position:]])
    return (replace(chapter, text=text) if leaks else chapter), leaks
