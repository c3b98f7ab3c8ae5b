"""A character's description, which is often in fragments, as whole sentences about that character."""

import re

from readerloop.checks.prose.lexicon import FUNCTION, JOBS, OPPOSITES
from readerloop.checks.prose.sentences import statements_in
from readerloop.story.deaths import chapter_named, is_death, is_undated
from readerloop.story.vocabulary import KINSHIP, term

_LOOKS = re.compile(r"(?:(?:has|with|and) )?((?:(?!\w+s )[\w-]+ ){1,4}(?:eyes|hair))\b(?! of)")
_COLOURED = re.compile(r"(?:[\w-]+ )?(\w+)[- ](eye|hair)e?d\b")
_AGE = re.compile(r"(?:aged? )?(\d{1,3}|\w+(?:teen|ty(?:-\w+)?))(?: years old)?$|(\d{1,3})[- ]years?[- ]old\b")
_VERB = re.compile(r"(?:is|was|has|had|works|lives|grew|can|cannot|can't|never)\b")
_YET_TO_COME = re.compile(r"\b(?:dies|drowns|will|(?:is|gets) (?:killed|murdered|executed|slain))\b")
_OTHERS = {*KINSHIP, "friend", "lover", "partner", "baby", "family", "dog", "cat", "horse"}
_ADJECTIVES = {word for table in OPPOSITES.values() for word in table}


def sentences_about(name: str, description: str) -> list[tuple[str, str]]:
    """Each sentence as written, once for each thing that it says.

    >>> [said for _, said in sentences_about("Ana", "Tall, grey eyes. Drowned in chapter 2.")]
    ['Ana is tall.', 'Ana has grey eyes.', 'Ana died.']
    """
    description = re.sub(r"(\d['’] ?\d+)[\"”]", r"\1", description)  # inches open no speech
    return [(text, said) for text, narration in statements_in(description) for said in _whole(name, narration)]


def _whole(name: str, sentence: str) -> list[str]:
    lower = term(sentence)
    if is_undated(lower) or (_YET_TO_COME.search(lower) and chapter_named(lower) is None):
        return [""]  # it happens in the story, but the rules cannot tell when
    if re.match(rf"(?:his|her|their) (?:\w+ )?(?:{'|'.join(_OTHERS)})(?:$|, (?!\w+, ))", lower):
        return [""]  # as in "Bo: her son", where "her" is someone else
    first = lower.partition(" ")[0].strip(",:")
    if first in term(name).split() or (first in FUNCTION and first not in ("a", "an") and not _is_fragment(lower)):
        return [sentence]
    said = []
    for index, part in enumerate(
        re.split(r"[,;] (?:and )?| [-–—] | and (?=[\w -]{1,30}(?:eye|hair))", sentence.rstrip("."))
    ):
        if clause := _clause(part.strip(), is_first=not index):
            said.append(f"{name} {clause}.")
            if clause.startswith(("is a ", "is an ")):  # the rest is about the same person, or cannot be told apart
                said.append(f"{name} is {sentence[0].lower()}{sentence[1:]}" if not index else "")
        elif (
            not _is_fragment(term(part))
            and len(part.split()) > 3
            and re.search(r"\b(?:whose|who|[A-Z]\w+)\b", part[1:])
        ):
            break  # what follows may be about someone else
        if set(re.findall(r"\w+", term(part))) & _OTHERS:
            break
    return list(filter(None, said)) or [sentence]


def _is_fragment(lower: str) -> bool:
    return bool(_VERB.match(lower) or re.match(rf"in (?:his|her) |the (?:\w+ )?(?:{'|'.join(KINSHIP)}) of ", lower))


def _clause(part: str, *, is_first: bool) -> str | None:
    """What a fragment says, without its subject."""
    lower = term(part)
    words, plain = lower.split(), part[:1].lower() + part[1:]
    kin = "|".join(KINSHIP)
    if is_death(lower) and lower != "late":
        return "died"
    if found := _AGE.match(lower):
        return f"is {found[1] or found[2]} years old"
    if _VERB.match(lower):
        return plain
    if words[:1] in (["a"], ["an"]) or re.match(r"in (?:his|her) ", lower):
        return f"is {plain}"
    if found := _COLOURED.match(lower):
        return f"has {found[1]} {'eyes' if found[2] == 'eye' else 'hair'}"
    if re.match(rf"(?:the )?(?:\w+ )?(?:{kin}) (?:of|to) ", lower):
        return f"is the {plain.removeprefix('the ').replace(' to ', ' of ', 1)}"
    if is_first and re.fullmatch(rf"[\w ]+'s (?:\w+ )?(?:{kin})", lower):
        return f"is {part}"
    if " with " in lower and not set(words[: words.index("with")]) & {*KINSHIP, *FUNCTION} - {"and"}:
        found = (
            _LOOKS.match(lower, lower.index(" with ") + 1) if len(lower.partition(" with ")[0].split()) < 4 else None
        )
        return f"has {found[1]}" if found else None
    if (found := _LOOKS.match(lower)) and not set(found[1].split()) & FUNCTION:
        return f"has {found[1]}"
    if lower in JOBS:
        return f"is a {lower}"
    return f"is {lower}" if lower in _ADJECTIVES or lower in ("male", "female") else None
