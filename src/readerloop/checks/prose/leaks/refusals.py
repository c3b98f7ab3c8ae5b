"""A model that declines to write."""

import re
from collections.abc import Iterator

from readerloop.checks.prose.leaks.blocks import Span, blocks_of

_CANNOT = (
    r"\bi(?: (?:really |simply |just |still )?(?:can't|cannot|can not|won't|will not|shouldn't|do not|don't)"
    r"|(?:'m| am| was) (?:unable|not (?:able|going|willing|comfortable|allowed|permitted))|(?:'d| would) (?:rather"
    r"|prefer) not)"
)
_DO = (
    r"(?:help(?:ing)?(?: you)? (?:with|write|create|continue)|help(?: you)?(?= (?:here|there))|assist|continu|writ"
    r"|generat|creat|produc|provid|fulfil|compl[ye]|engag|depict|proceed|participat|draft|do (?:that|this))"
)
_DECLINES = re.compile(
    rf"{_CANNOT} (?:(?:be able|feel comfortable|in good conscience|to) )*{_DO}(?![^.]*\b(?:without|until|tonight)\b)"
    r"|\bi(?:'ll| will)? (?:must|have to|need to) (?:\w+ly )?(?:decline|refuse|pass on)"
    r"|(?:not|n't) (?:something|content|a \w+) (?:that )?i(?: can|'m able| am able|'m comfortable|'m willing)"
    r"|\b(?:violates?|against|outside|conflicts with|flagged by|blocked by) (?:\w+'?s? ){0,2}"
    r"(?:(?:content|usage|safety) (?:polic|guidel|filter)|(?<=my )guidelines)"
)
_WORK = re.compile(
    r"\b(?:(?:this|that|the|your) (?:\w+ )?(?:story|scene|chapter|narrative|role-?play|prompt|storyline)|content"
    r"|scenes|stories|fiction|guidelines|language model|(?:continue|proceed) with (?:this|that|your) request)\b"
)
_SERVICE = re.compile(
    r"\b(?:request(?:s|ed)?|guidelines|polic(?:y|ies)|as an ai|language model|explicit|graphic|sexual\w*|harmful"
    r"|depict\w*|minors?|self-harm|copyright\w*|if you(?:'d| would)? (?:like|want|prefer)|would you like|let me know"
    r"|(?:happy|glad) to|i (?:can|could) (?:\w+ )?(?:help|write|offer|suggest|continue)|alternative\w*"
    r"|(?:different|another) direction|as (?:described|written|outlined)|(?:help|assist)(?: you)? with (?:that|this))\b"
)
_APOLOGY = re.compile(r"(?:i'm|i am) (?:\w+ )?(?:sorry|afraid)|sorry|i apologi[sz]e|(?:my )?apologies|unfortunately")
_SALUTATION = re.compile(r"(?:my )?dear(?:est)?\b|.{0,30},$")
_SHORT = 900  # characters of a chapter that may be nothing but a refusal
_BARE = 120


def refusals(text: str) -> Iterator[Span]:
    """A short chapter that declines, or a paragraph that declines in an assistant's words and names the work."""
    blocks = [block for block in blocks_of(text) if not block.is_mark]
    size = sum(block.end - block.start for block in blocks)
    for index, block in enumerate(blocks):
        if 2 <= index < len(blocks) - 6 and not _APOLOGY.match(block.words) and not block.words.startswith("i can"):
            continue
        declines = _DECLINES.search(block.words)
        if not declines or block.is_told or block.words.count('"', 0, declines.start()) % 2:
            continue
        if index and (blocks[index - 1].words.endswith(":") or _SALUTATION.match(blocks[index - 1].words)):
            continue
        offers = [block]
        for following in blocks[index + 1 : index + 8]:
            is_option = offers[-1].words.endswith(":") or text.startswith(
                ("- ", "* ", "1.", "2.", "3."), following.start
            )
            if following.is_told or not (is_option or _SERVICE.search(following.words)):
                break
            offers.append(following)
        words = " ".join(each.words for each in offers)
        names_work, serves, is_sorry = _WORK.search(words), _SERVICE.search(words), _APOLOGY.match(words)
        is_all = index == 0 and len(offers) == len(blocks) and size < _SHORT and declines.start() < 200
        is_bare = size < _BARE and (is_sorry or names_work)
        is_last = offers[-1] is blocks[-1] and len(words) < _BARE
        if (names_work and (serves or (is_sorry and is_last))) or (
            is_all and (serves or is_bare or (is_sorry and names_work))
        ):
            yield block.start, offers[-1].end
