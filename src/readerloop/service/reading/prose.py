"""A model's text as HTML: paragraphs, scene breaks, headings and emphasis. All else, links and tags too, stays text."""

import re

from markdown_it import MarkdownIt
from markupsafe import Markup

_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(["emphasis", "escape", "heading", "hr", "newline"])
_SCENE_BREAK = re.compile(r"(?:[*#~⁂—] *){1,20}")
_CHAPTER = re.compile(r"chapter\s+\w+\s*(?:$|[:.–—-]\s*)", re.IGNORECASE)


def prose(text: str, title: str | None) -> Markup:
    r"""A first line that only repeats the page's heading is left out.

    >>> print(prose("# Chapter 2: Salt\n*No*, <b>[she](x)</b> said.\n***\nIt rained.", "Salt"), end="")
    <p><em>No</em>, &lt;b&gt;[she](x)&lt;/b&gt; said.</p>
    <hr>
    <p>It rained.</p>
    """
    lines = ["***" if _SCENE_BREAK.fullmatch(line.strip()) else line.strip() for line in text.strip().splitlines()]
    if lines and _CHAPTER.sub("", lines[0].strip("#* "), count=1).casefold() in ("", (title or "").casefold()):
        lines = lines[1:]
    tokens = _MARKDOWN.parse(("\n" if "" in lines[1:] else "\n\n").join(lines))
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = "h2"
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def words_in(text: str) -> int:
    return len(text.split())
