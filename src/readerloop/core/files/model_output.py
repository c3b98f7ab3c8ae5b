"""Finding the data in a model's reply, among its reasoning, chat and code fences."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from readerloop.core.errors import InputError
from readerloop.core.files.document import MAX_DEPTH, too_deep
from readerloop.core.files.json_text import COMMENT, STRING, cut_off, load_json, load_lenient

_TAGS = ("think", "thinking", "reasoning", "thought", "seed:think", "mm:think", "longcat_think")
_HARMONY = r"(?:<\|start\|>assistant)?<\|channel\|>"
_IN_WORDS = r"Here\sis\smy\sresponse:"
"""A character may say this too, so it counts only after its opening."""
_REASONING = {
    **{f"(?i:<{tag}>)": f"(?i:</{tag}>)" for tag in _TAGS},
    r"\[THINK\]": r"\[/THINK\]",  # Mistral
    "◁think▷": "◁/think▷",  # Kimi
    r"<\|START_THINKING\|>": r"<\|END_THINKING\|>",  # Cohere
    r"<\|begin_of_thought\|>": r"<\|end_of_thought\|>",  # OpenThinker
    r"<\|channel>thought": r"<channel\|>",  # Gemma
    rf"{_HARMONY}analysis<\|message\|>": rf"{_HARMONY}final(?:\s?<\|constrain\|>\w+)?<\|message\|>",  # gpt-oss
    r"\Aanalysis(?=[A-Z])": "assistantfinal",  # the same, from a server that drops special tokens
    r"\AHere\sis\smy\sthought\sprocess:": _IN_WORDS,  # Granite
    r"\AHere\sare\smy\sreasoning\ssteps:": r"\[BEGIN\sFINAL\sRESPONSE\]",  # Apriel
}
"""What opens a model's reasoning, and what closes it. Only tags match in any case: `[think]` may be prose."""
_OPENS = f"(?-i:{'|'.join(_REASONING)})"
_CLOSES = f"(?-i:{'|'.join(mark for mark in _REASONING.values() if mark != _IN_WORDS)})"
_REASONING_MARK = re.compile(f"(?P<think>{_OPENS})|{_CLOSES}")
_AROUND_ANSWER = re.compile(
    r"""\A(?: <answer> | <response> | <\|START_RESPONSE\|> | <\|begin_of_solution\|> )
    | (?: </answer> | </response> | \[END\sFINAL\sRESPONSE\] | <\|(?:END_RESPONSE|end_of_solution|return|end)\|> )\Z""",
    re.VERBOSE,
)
_MARKS = re.compile(
    rf"""(?P<think>{_OPENS})
    | (?P<thought>{_CLOSES})
    | (?P<yaml>```ya?ml[ \t]*+\n)
    | (?P<fence>```)
    | (?P<json>^\{{ | \{{(?=\s*+(?:["'“}}/]|\w++\s*+:|\Z)) | \[(?=\s*+(?:[\[\]{{"\d/-]|true|false|null|\Z)))""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_BRACKETS = re.compile(rf'{STRING}|".*|{COMMENT}|([\[{{])|([\]}}])', re.DOTALL)
_FIRST_TAG = re.compile(rf"{_OPENS}|({_CLOSES}[ \t]*+\n)")
_FENCE_END = re.compile(r"^```", re.MULTILINE)
_GOES_ON = re.compile(r'\s*+(?:[\]}]|,\s*+["{])')
_MAX_PASSAGES = 10_000


class DataPassage(NamedTuple):
    """A stretch of a reply that holds data."""

    text: str
    line: int
    is_yaml: bool
    rank: int  # how surely it is the answer and not an aside
    is_whole: bool = True


def extract_json(text: str) -> Any:
    """The JSON value in a model's reply. A reply that is cut off raises `InputError` and is never completed.

    >>> extract_json('<think>{"a": 0}</think>Here it is: {"a": "wait, ]", "b": [1,]}')
    {'a': 'wait, ]', 'b': [1]}
    """
    try:
        return load_json(text, None)
    except json.JSONDecodeError:
        passage = find_passage(text, None)
    if passage is None or passage.is_yaml:
        raise InputError("the reply holds no JSON", mend="Ask the model for one JSON object")
    return load_lenient(passage.text, None, passage.line)


def without_reasoning(text: str) -> str | None:
    """The prose in a model's reply, or `None` if it ends inside its reasoning.

    >>> without_reasoning("[THINK]Start with rain.[/THINK] It rained."), without_reasoning("<think>Start")
    ('It rained.', None)
    """
    text, position = text.strip(), 0
    kept: list[str] = []
    while mark := _REASONING_MARK.search(text, position):
        if mark["think"] or position:  # else all so far was reasoning: some servers drop the opening mark
            kept.append(text[position : mark.start()])
        end = _closing(mark).search(text, mark.end()) if mark["think"] else mark
        if end is None:
            return None
        position = end.end()
    return _AROUND_ANSWER.sub("", "".join([*kept, text[position:]]).strip()).strip()


def _closing(opening: re.Match[str]) -> re.Pattern[str]:
    text, start = opening.string, opening.start()
    return re.compile(next(closes for opens, closes in _REASONING.items() if re.compile(opens).match(text, start)))


def find_passage(text: str, path: str | None) -> DataPassage | None:
    """The answer in `text`: what is fenced comes before what is not. Two different answers are an error."""
    passages: list[DataPassage] = []
    for passage in _passages(text, path):
        if passage is None:
            passages.clear()
        elif len(passages) < _MAX_PASSAGES:
            passages.append(passage)
        else:
            raise InputError("the text holds thousands of JSON values", path=path, mend="Give one to a line")
    if not passages:
        return None
    best = max(passages, key=lambda passage: passage.rank)
    if not passages[-1].is_whole and passages[-1].rank:
        return passages[-1]  # parsing it tells the user what is wrong
    for other in passages:
        if other.rank == best.rank and other.text.split() != best.text.split():
            cause = f"there is more than one answer, on lines {best.line} and {other.line}"
            raise InputError(cause, path=path, line=other.line, mend="Keep one, or give each a file or a line")
    return best


def _passages(text: str, path: str | None) -> Iterator[DataPassage | None]:
    """Each passage in turn, and `None` where all so far turn out to have been reasoning."""
    tag = _FIRST_TAG.search(text)
    position = tag.end() if tag and tag[1] else 0  # some servers drop the opening tag
    line, counted, fenced = 1, 0, False
    while mark := _MARKS.search(text, position):
        start, position = mark.span()
        line, counted = line + text.count("\n", counted, start), start
        if mark["think"]:
            position = _end_of(_closing(mark), mark, path, line)
        elif mark["thought"]:
            yield None
        elif mark["yaml"]:
            position = _end_of(_FENCE_END, mark, path, line)
            yield DataPassage(text[mark.end() : position - 3], line + 1, is_yaml=True, rank=2)
        elif mark["fence"]:
            fenced = not fenced
        else:
            end = _json_end(text, start, path, line)
            position = end or len(text)
            is_aside = mark["json"] == "[" and not _holds_data(text, start, position)
            rank = 3 if fenced else 0 if is_aside else 1
            yield DataPassage(text[start:position], line, is_yaml=False, rank=rank, is_whole=end is not None)


def _holds_data(text: str, start: int, end: int) -> bool:
    """Tells a list from a bracket in prose, such as [1]."""
    return text.find('"', start, end) >= 0 or text.find("\n", start, end) >= 0


def _end_of(closing: re.Pattern[str], opening: re.Match[str], path: str | None, line: int) -> int:
    end = closing.search(opening.string, opening.end())
    if end is None:
        raise cut_off(f"the unclosed {opening[0].strip()} block", path, line)
    return end.end()


def _json_end(text: str, start: int, path: str | None, line: int) -> int | None:
    """Where the bracket at `start` closes, or `None` if it does not or closes too early."""
    depth = 0
    for token in _BRACKETS.finditer(text, start):
        if token.lastindex:
            depth += 1 if token[1] else -1
            if depth > MAX_DEPTH:
                raise too_deep(path, line)
            if depth == 0:
                return None if _GOES_ON.match(text, token.end()) else token.end()
    return None
