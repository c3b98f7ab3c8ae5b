"""A model's thinking, between tags or with none."""

import re
from collections.abc import Iterator

from readerloop.checks.prose.leaks.blocks import CRAFT, Block, Span, blocks_of

_NAMES = (
    r"(?:\w+:)?(?:think(?:ing)?|thoughts?|thought_process|reasoning|reflection|scratch_?pad|analysis|plan(?:ning)?)"
)
_TAG = re.compile(
    rf"(?P<close></{_NAMES} ?>|&lt;/think&gt;|\[/(?:think(?:ing)?|reasoning)\]|◁/think▷|<\|end_(?:of_)?th\w+\|>"
    r"|<\|channel\|>final<\|message\|>|\.\.\.done thinking\.)"
    rf"|<{_NAMES}(?: \w+=[^<>\n]{{0,80}})?>|&lt;think&gt;|\[(?-i:THINK(?:ING)?|REASONING)\]|◁think▷"
    r"|<\|(?:begin_of|start)_th\w+\|>|<\|channel\|>analysis",
    re.I,
)
_USER = re.compile(
    r"\b(?:the user(?:'s (?:request|prompt|outline|instructions?)| (?:\w+ )?(?:wants?|wanted|asks|asked|asking|would"
    r" like|requests|requested|specified|provided|mentioned|said|needs|gave|expects|looking))"
    r"|the (?:prompt|instructions?|brief) (?:says?|asks?|wants|calls for|specifies))\b"
)
_LABEL = re.compile(r"\W*(?:thinking(?: process)?|thought process|(?:my |internal )?reasoning|chain of thought)(?::|$)")
_OPENER = re.compile(
    r"(?:ok(?:ay)?|alright|all right|hmm+|so|right|first|now)[,.:] |let me |let's |(?:i|we) (?:need|should)"
)
_PLAN = re.compile(
    r"\b(?:(?:i|we) (?:need to|should|must|have to|want to|will|could|can)|(?:i|we)'ll|let me|let's|needs? to|should"
    r"|make sure|maybe|wait,)(?!\w)"
)
_TASK = re.compile(
    r"\b(?:chapter \w+|(?:this|the next|the previous|the last) (?:chapter|scene)|\d+ words|word count|pov|cliffhanger"
    r"|pacing|the outline|sensory details?|(?:third|first)[- ]person|(?:past|present) tense|a hook|the stakes"
    r"|foreshadow\w*|the tone|show,? (?:don't|not) tell)\b"
)
_ITEM = re.compile(r"[-•] |\d+[.)] |(?:plan|outline|beats|key points|goals?|draft)\b.{0,20}:")


def tagged_reasoning(text: str) -> Iterator[Span]:
    """A closing tag alone ends reasoning that began with the text. An opening tag alone takes all the rest.

    Inside a line, a lone tag such as `<ANALYSIS>` is something that the story shows.
    """
    unclosed = None
    opened, position = None, len(text) - len(text.lstrip())
    for tag in _TAG.finditer(text):
        if tag["close"]:
            yield position if opened is None else opened, tag.end()
            opened, unclosed, position = None, None, tag.end()
            continue
        opened = tag.start() if opened is None else opened
        before = text[max(0, tag.start() - 20) : tag.start()].rpartition("\n")[2]
        if unclosed is None and (not before.strip() or "think" in tag[0] or "|" in tag[0]):
            unclosed = tag.start()
    if unclosed is not None:
        yield unclosed, len(text)


def untagged_reasoning(text: str) -> Iterator[Span]:
    """From a paragraph that plans the writing, for as long as the planning goes on."""
    span, is_first = None, True
    for block in blocks_of(text):
        is_item = text.startswith("* ", block.start) or _ITEM.match(block.words)
        if span and (is_item or _goes_on(block)):
            span = span[0], block.end
            continue
        if span:
            yield span
        span = (block.start, block.end) if _begins(block, is_first) else None
        is_first = is_first and block.is_mark
    if span:
        yield span


def _begins(block: Block, is_first: bool) -> bool:
    words = block.words
    if is_first and _LABEL.match(words):
        return ":" in words or "process" in words
    if "the user" in words or is_first:
        user = _USER.search(words)
        is_task = CRAFT.search(words) or (is_first and _OPENER.match(words) and _PLAN.search(words))
        if user and is_task and user.start() < 200 and '"' not in words[: user.start()]:
            return not block.is_told
    if not (is_first or _OPENER.match(words)):
        return False
    tasks = len(set(_TASK.findall(words)))
    return tasks > 1 and len(_PLAN.findall(words)) > (not _OPENER.match(words)) and not block.is_told


def _goes_on(block: Block) -> bool:
    words = block.words
    if block.is_mark or block.is_told:
        return False
    plans = len(_PLAN.findall(words))
    return bool(_USER.search(words) or _PLAN.match(words) or (plans and (CRAFT.search(words) or _OPENER.match(words))))
