"""From text as people type it to plain tokens. Comments and the phrases looked for in them take the same path."""

import re
from collections.abc import Container

from readerloop.core.english import NUMBERS
from readerloop.core.text import fold

DURATION = "\ue000"
"""Begins the token that stands for a duration. The number of chapters follows it."""

A_WHILE = 3
_COUNTS = {
    **{word: count for word, count in NUMBERS.items() if 1 <= count <= 12},
    **{"a": 1, "single": 1, "couple": 2, "few": A_WHILE, "several": 4, "dozen": 12, "fifteen": 15, "twenty": 20},
}
_COUNT = rf"(?:a )?(?P<count>[1-9]\d{{0,2}}|{'|'.join(_COUNTS)})(?: (?:or|to) (?P<most>\w+))?(?: of)?(?: more)?"
_UNIT = r"(?:chapters?|chaps?|chs?|episodes?|eps?|instal?lments?|updates?|parts?)"
_NEXT = rf"(?:for |in )?(?:the )?(?:next|this|one) (?:{_UNIT}|time|one)"
_DURATION = re.compile(
    rf"\b(?:(?:(?:for|over|in|during) (?:the )?(?:next|coming|following)|(?:the )?next|for(?: just| only| at least"
    rf"| about| another)?) {_COUNT} {_UNIT}(?P<or_two> or (?:two|2|so))?"
    rf"|(?P<pair>for the next couple)|(?P<one>(?:just|only) {_NEXT}|{_NEXT},? only|just this once"
    rf"|for the next {_UNIT}(?= or ))(?P<or_more> or (?:two|2|so))?"
    r"|for (?:a (?:little |short )?(?:while|bit|spell)|awhile|now|the time being|the next few)|temporarily)\b"
)
_SLOW_AS_VERB = re.compile("(?<!how )slow the (?=pac|tempo)")  # without its "the", it would be "slow pace"
_LOVE_AS_THING = re.compile(r"(?<=more |less )love\b(?= *(?:$|[^\w ]|(?:please|pls|and|in|between|less|more)\b))")
_HOPE_AS_THING = re.compile(r"\b((?:more|less|enough|little|some|no) hope)\b")  # parted from "for", it is no verb
_RHETORICAL = re.compile(
    r"\b(?:(?:wouldnt|shouldnt|wont)(?= (?:you|it|there|we|this|more|less|fewer) )|(?P<plain>dont you (?:think|feel)"
    r"|(?:isnt|arent|doesnt)(?= (?:there|it|this) (?!enough))))(?=[^.!?;]{0,80}\?)"
)
_OPENERS = {"describe": "add description of", "be": "make it", "can": "can we", "could": "can we"}
_OPENER = re.compile(  # words that make a request only at the head of a clause
    r"(?:^|(?<=[.,;!?] )|(?<=please )|(?<=pls ))"
    r"(?:describe(?! less| fewer)|be(?= \w+er\b)|c(?:an|ould)(?= th(?:e|ey|is) ))\b"
)
_PREFERENCE = re.compile(r"(prefers? (?!to |it )\w{1,20}(?: \w{1,20})?) to ")
_EXCHANGE = re.compile(
    r"(?<!not )(?<!nt )\b(?:(?:swap|trad|replac|exchang)(?:e|p?ing)? ((?:\w{1,20} ){1,5}?)(?:for|with)"
    r"|(?:turn|convert) some ((?:\w{1,20} ){1,4}?)into) "
)
_MAY_EXCHANGE = re.compile("swap|trad|replac|exchang| some ")
_MAY_OPEN = re.compile(r"describe|be \w+er|can th|could th")
_MAY_LAST = re.compile("for |next |only|just (?:in |the |this |one )|tempor")

_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3005-\u31ff\u3400-\u9fff\uf900-\ufaff"
_TOKEN = re.compile(
    rf"[a-z]+(?![^\W_])|{DURATION}\d+|(?<![\w.])[-+]?\d+(?:\.\d+)?\b|/s\b"
    rf"|[^\W_{_UNSPACED}]+|(?<=\s)-(?=\s)|--|[^\s_\"*-]"
)
_APOSTROPHE = re.compile(r" '(?=(?:t|s|d|m|re|ve|ll)\b)| (?=n't\b)|'")
_STRETCH = re.compile(r"([a-z])\1\1+")
_MARKS = str.maketrans("。、–—−", ".,,,-", f"{DURATION}“”«»„\ufe0f\u200b\ufeff")


def tokenise(text: str, known: Container[str] = ()) -> list[str]:
    """Words and marks, without case or apostrophes. A stretched word shrinks to the form that is `known`.

    >>> tokenise("It DIDN ’T work: sloooow!", {"slow"})
    ['it', 'didnt', 'work', ':', 'slow', '!']
    """
    text = fold(text.replace("\n", " ; "))
    if not text.isascii():
        text = text.translate(_MARKS)
    if "'" in text:
        text = _APOSTROPHE.sub("", text)
    if "slow the " in text:
        text = _SLOW_AS_VERB.sub("slacken ", text)
    if "?" in text and "nt " in text:  # "shouldn't there be more?" denies nothing
        text = _RHETORICAL.sub(lambda match: "" if match["plain"] else "should", text)
    if _MAY_OPEN.search(text):
        text = _OPENER.sub(lambda match: _OPENERS[match[0]], text)
    if " love" in text:
        text = _LOVE_AS_THING.sub("romance", text)
    if " hope" in text:
        text = _HOPE_AS_THING.sub(r"\1 now", text)
    if "prefer" in text:
        text = _PREFERENCE.sub(r"\1 over ", text)
    if _MAY_LAST.search(text):
        text = _DURATION.sub(_duration_token, text)
    if _MAY_EXCHANGE.search(text):
        text = _EXCHANGE.sub(r"cut \1\2, add ", text)
    tokens: list[str] = _TOKEN.findall(text)
    return [_shrink(token, known) for token in tokens] if _STRETCH.search(text) else tokens


def _shrink(token: str, known: Container[str]) -> str:
    double = _STRETCH.sub(r"\1\1", token)
    return double if double in known else _STRETCH.sub(r"\1", token)


def _duration_token(match: re.Match[str]) -> str:
    if match["pair"] or match["or_two"] or match["or_more"]:
        chapters = 2
    elif match["count"]:
        chapters = _number(match["most"] or "") or _number(match["count"])
    else:
        chapters = 1 if match["one"] else A_WHILE
    return f" {DURATION}{chapters} "


def _number(word: str) -> int:
    return int(word) if word.isdecimal() and len(word) <= 3 else _COUNTS.get(word, 0)
