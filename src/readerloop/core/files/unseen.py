"""What a reader of Markdown never sees as prose: front matter, comments and fenced code."""

import re

_FRONT_MATTER = re.compile(
    r"\A\s*(?P<edge>---|\+\+\+) *\n(?=(?:#[^\n]*\n)*[\w-]+ ?[:=]).*?\n(?:(?P=edge)|\.\.\.) *$", re.S | re.M
)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.S)
_FENCE = re.compile(r"^ {0,3}(`{3,}|~{3,}) ?([\w+-]*)(?:[ {][^\n`]{0,80})?$", re.M)
_SENTENCE_END = re.compile(r"""[a-z][.!?…]["'”’*_]* *$""", re.M)
_GAP = re.compile(r"\S *\n\s*\n *\S")


def without_unseen(text: str) -> str:
    r"""The text with those parts blank, so that every line keeps its number. What is never closed hides nothing.

    >>> without_unseen("Rain.\n```\nx = 1\n```\n<!-- cut -->\n```\nSun.")
    'Rain.\n\n\n\n\n\nSun.'
    """
    if front := _FRONT_MATTER.match(text):
        text = _blank(front[0]) + text[front.end() :]
    text = _COMMENT.sub(lambda comment: _blank(comment[0]), text).replace("<!--", "")
    fences = list(_FENCE.finditer(text)) if "```" in text or "~~~" in text else []
    kept, position = [], 0
    for fence, following in zip(fences, [*fences[1:], None], strict=False):
        if fence.start() < position or (fence[1][0] == "~" and not fence[2]):  # bare tildes are a scene break
            continue
        is_code = following is not None and _holds_code(text, fence, following)
        end = following.end() if following and is_code else fence.end()
        words = fence[0].strip(" `~") if not is_code and " " in fence[0].strip(" `~") else ""
        kept += [text[position : fence.start()], words, _blank(text[fence.start() : end])]
        position = end
    return "".join([*kept, text[position:]])


def _holds_code(text: str, opener: re.Match[str], closer: re.Match[str]) -> bool:
    """Two stray fences have paragraphs between them, and a model may wrap its whole chapter in a pair."""
    inside = text[opener.end() : closer.start()]
    if closer[2] or not closer[1].startswith(opener[1]) or opener[2] in ("markdown", "md"):
        return False
    is_whole = (
        not text[max(0, opener.start() - 200) : opener.start()].strip()
        and not text[closer.end() : closer.end() + 200].strip()
    )
    is_stray = inside.endswith("\n\n") or (not opener[2] and _GAP.search(inside))
    return not (_SENTENCE_END.search(inside) and (is_whole or is_stray))


def _blank(text: str) -> str:
    return "\n" * text.count("\n")
