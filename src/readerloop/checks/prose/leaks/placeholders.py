"""Gaps that were never filled, and the tokens of a chat template."""

import re
from collections.abc import Iterator

from readerloop.checks.prose.leaks.blocks import Span

_TOKEN = re.compile(
    r"<\|start_header_id\|>\w+<\|end_header_id\|>|(?:<\|im_start\|>|<start_of_turn>|<\|start\|>)(?:assistant|user"
    r"|system|model)?"
    r"|<[|｜][\w▁ ]{1,30}[|｜]>|<end_of_turn>|<[eb]os>|\[/?INST\]|<</?SYS>>|\[(?:EOS|end of text)\]"
    r"|\n### (?:Instruction|Response|Assistant|Human|User):|\A(?:### (?:Response|Assistant)|Assistant|ASSISTANT):"
)
_GAP = (
    r"(?:insert|add|describe|expand|fill in|write|todo|tbd|tk|placeholder|your (?:\w+ )?name)\b"
    r"|(?:[\w']+[ _]){0,3}(?:name|placeholder|tbd)(?=[\]>}])|(?:protagonist|character(?: \w)?|city|town|location"
    r"|date)(?=\])"
    r"|[^\[\]<>{}\n]{0,80}\b(?:(?:goes|go|scene|description|text|dialogue|content|name|details?) here"
    r"|to be (?:written|added)"
    r"|(?:rest|remainder) of (?:the |this )?(?:chapter|scene|story)|(?:chapter|scene|story) continues"
    r"|continues? (?:as before"
    r"|from|in (?:the )?next)|continued in (?:the )?next|omitted for|truncated|remains? (?:unchanged|the same)"
    r"|same as before)\b"
)
_PLACEHOLDER = re.compile(
    rf"\[(?i:{_GAP})[^\[\]\n]{{0,200}}\](?![(\[])|<(?i:insert|placeholder|todo|\w+_name)[^<>\n]{{0,100}}>"
    r"|\{\{[^{}\n]{1,60}\}\}|\{(?:[a-z]+_\w+|name|char|user|protagonist)\}|\[[A-Z]+(?:_[A-Z\d]+)+\]"
    r"|\((?i:insert [^()\n]{1,80} here|(?:the )?rest of (?:the )?(?:chapter|scene)[^()\n]{0,80})\)"
    r"|TODO(?::.*|$)|TKTK|TBD$|Lorem ipsum dolor.*",
    re.M,
)
_TOKEN_STARTS = ("<", "[", "### ", "Assistant:", "ASSISTANT:")
_PLACEHOLDER_STARTS = ("[", "<", "{", "(", "TODO", "TKTK", "TBD", "Lorem")


def template_tokens(text: str) -> Iterator[Span]:
    if any(start in text for start in _TOKEN_STARTS):
        yield from ((found.start() + found[0].startswith("\n"), found.end()) for found in _TOKEN.finditer(text))
        if "<s>" not in text.lstrip()[1:] and (at := text.rfind("</s>")) >= 0 and not text[at + 4 :].strip():
            yield at, at + 4


def placeholders(text: str) -> Iterator[Span]:
    if any(start in text for start in _PLACEHOLDER_STARTS):
        yield from (found.span() for found in _PLACEHOLDER.finditer(text))
