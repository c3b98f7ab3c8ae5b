"""A dated letter that is read within a scene. Its days are its writer's, and not the story's."""

import re
from collections.abc import Sequence

from readerloop.checks.prose.records import Sentence

_GREETING = re.compile(
    r"\W*(?:(?:(?:To )?[Mm]y (?:\w+ )?(?:dear|darling|beloved|love|son|daughter)|Dear|Darling|Beloved|To whom)"
    r"(?:e?st)?\b[^!?]{0,40}?(?:[,:—]|$)|(?:[A-Z][\w.]* ?){1,3}[,:—]\W*$)"
)
_FAREWELL = re.compile(r"\W*(?:Yours|Your (?:\w+ ){0,2}\w+\W*$|(?:With |All my |Much )?[Ll]ove,|Sincerely|Ever your)")
_DEAR = re.compile(r"\b(?:Dear|My dear)(?:est)? [A-Z]")
_SIGNATURE = 4  # words
_LONGEST = 20  # paragraphs


def is_signature(paragraphs: Sequence[list[Sentence]], at: int) -> bool:
    """Whether a short line ends a quoted letter, and so is no heading."""
    quoted = [each for each in paragraphs[at - 1] if not each.real] if at else []
    is_letter = any(_DEAR.search(each.quote.text) for each in quoted[:2])
    return bool(quoted) and bool(is_letter or _FAREWELL.match(paragraphs[at][0].quote.text))


def letter_length(paragraphs: Sequence[list[Sentence]], start: int) -> int:
    """The paragraphs of a letter whose date stands at the start, or 0 if no greeting follows the date."""
    texts = [" ".join(each.quote.text for each in paragraph) for paragraph in paragraphs[start : start + _LONGEST]]
    texts = texts[: texts.index("")] if "" in texts else texts
    greeting = next((at for at, text in enumerate(texts[:3]) if at and _GREETING.match(text)), None)
    if greeting is None or (greeting == 2 and len(texts[1].split()) > 2 * _SIGNATURE):  # only an address may be between
        return 0
    for at, text in enumerate(texts[greeting + 1 :], greeting + 1):
        if _FAREWELL.match(text) or (len(text.split()) <= _SIGNATURE and text[-1] not in '.!?"”'):
            return at + 1
    return greeting + 1
