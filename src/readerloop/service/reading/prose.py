"""A model's text as HTML: paragraphs, breaks, headings, quotations and emphasis. Links and tags stay text."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_RULES = ["backticks", "blockquote", "emphasis", "escape", "heading", "hr", "newline"]
_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(_RULES)
_SCENE_BREAK = re.compile(r"(?:[*#~⁂—] *){1,20}")
_CHAPTER = re.compile(r"chapter\s+\w+\s*(?:$|[:.–—-]\s*)", re.IGNORECASE)
_FENCE = re.compile(r"`{3,}\w*")
_QUOTATION = re.compile(r"^>[> ]*")
_ITEM = re.compile(r"(?:[-*•]|\d{1,2}[.)]) ")
_DASH = re.compile(r"(?<!-)-{2,3}(?!-)")
_ELISION = re.compile(r"'(?=(?:em|tis|twas|til|cause|bout|n|\d\ds?)\b)", re.IGNORECASE)
_OPENING = re.compile(r"""(?<![^\s(\[—–])["']+(?=[^\s,;:!?)])""")


def prose(text: str, title: str | None) -> Markup:
    r"""A first line that only repeats the page's heading is left out.

    >>> print(prose("# Chapter 2: Salt\n*No*, <b>[she](x)</b> said.\n***\nIt rained.", "Salt"), end="")
    <p><em>No</em>, &lt;b&gt;[she](x)&lt;/b&gt; said.</p>
    <hr>
    <p>It rained.</p>
    """
    lines = [_plain(line.strip()) for line in text.strip().splitlines() if not _FENCE.fullmatch(line.strip())]
    if lines and _CHAPTER.sub("", lines[0].strip("#* "), count=1).casefold() in ("", (title or "").casefold()):
        lines = lines[1:]
    source = ("\n" if "" in lines[1:] else "\n\n").join(lines)
    tokens = _MARKDOWN.parse(source if "" in lines[1:] else re.sub(r"(?m)^(>.*\n)\n(?=>)", r"\1", source))
    for at, token in enumerate(tokens):
        if token.type.startswith("heading"):
            token.tag = "h2"
        elif token.children:
            _typeset(token.children)
            if "\n" in token.content or _ITEM.match(token.content):
                tokens[at - 1].attrSet("class", "lines")
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def words_in(text: str) -> int:
    return len(text.split())


def _plain(line: str) -> str:
    """Quotations have one depth, since the parser drops what is nested too deep."""
    return "***" if _SCENE_BREAK.fullmatch(line) else _QUOTATION.sub("> ", line)


def _typeset(parts: list[Token]) -> None:
    """Dashes and curly quotes. A quote faces by its neighbours, so speech may run on over paragraphs."""
    texts = ["\n" if part.type.endswith("break") else _DASH.sub("—", part.content) for part in parts]
    whole = _OPENING.sub(lambda match: match[0].replace('"', "“").replace("'", "‘"), _ELISION.sub("’", "".join(texts)))
    whole, start = whole.replace('"', "”").replace("'", "’"), 0
    for part, text in zip(parts, texts, strict=True):
        part.content, start = whole[start : start + len(text)], start + len(text)
