"""What a model says around a chapter, which a reader should not see."""

import re

from readerloop.checks.prose.leaks import without_leaks
from readerloop.checks.prose.records import Chapter
from readerloop.core.results import ALL, Finding

_REMARK = "assistant-remark"
_RULES = (_REMARK, "template-token")
_FENCE = re.compile(r"\A```(?:markdown|md|text|)[ \t]*\n(.*)\n```\Z", re.DOTALL)
_TITLE = re.compile(r"\A[*_]{0,2}Title:[*_]{0,2} *(.{1,120}?)[*_]{0,2}$", re.MULTILINE)
_RULE_LINE = re.compile(r"\A(?:-{3,}|\*{3,})\n|\n(?:-{3,}|\*{3,})\Z")
_ENDING = re.compile(
    r"\n[#*_(\[ ]{0,5}(?:end of chapter(?: \w+)?[*_)\]. ]{0,5}|notes?:[*_ ]{0,3}(?:\n{1,2}(?:[-*]|\d\.) .*){1,20})\Z",
    re.IGNORECASE,
)


def without_chatter(text: str) -> tuple[str, list[Finding]]:
    """A draft less the likes of "Here is chapter 2:", with a note that quotes each cut of words."""
    cuts = []
    for _ in range(2):  # remarks may stand outside a code fence, and inside it
        story, leaks = without_leaks(Chapter(1, text), _RULES)
        cuts += [(leak.rule, leak.quote.text) for leak in leaks]
        text = _trimmed(_RULE_LINE.sub("", _FENCE.sub(r"\1", _trimmed(story.text))))
        if ending := _ENDING.search(text):
            cuts.append((_REMARK, " ".join(ending[0].split())))
            text = _trimmed(text[: ending.start()])
    notes = [
        Finding(subject=ALL, rule=rule, severity="note", message=f'Left out "{words}", which is no part of the story.')
        for rule, words in cuts
    ]
    return _TITLE.sub(r"# \1", text), notes


def _trimmed(text: str) -> str:
    """The first line keeps its indent."""
    return text.lstrip("\n").rstrip()
