"""The forms of an English word. They are spelled out, since a stemmer takes "animated" for "animal"."""

import re
from collections.abc import Iterator

from readerloop.core.english import STOP_WORDS

_IRREGULAR = """
child children, man men, woman women, person people persons, mouse mice, louse lice, goose geese, tooth teeth,
foot feet, ox oxen, life lives, fungus fungi, cactus cacti, octopus octopi, larva larvae, bacterium bacteria,
crisis crises, diagnosis diagnoses, psychosis psychoses, phenomenon phenomena, succubus succubi, fetus foetus,
beat beaten, become became, begin began begun, bend bent, bind bound, bite bit bitten, bleed bled, blow blew blown,
break broke broken, breed bred, bring brought, build built, burn burnt, buy bought, catch caught, choose chose chosen,
cling clung, come came, creep crept, deal dealt, dig dug, draw drew drawn, dream dreamt, drink drank drunk drunken,
drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled,
fling flung, fly flew flown, forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven,
freeze froze frozen, get got gotten, give gave given, go went gone, grow grew grown, hang hung, hear heard,
hide hid hidden, hold held, keep kept, kneel knelt, know knew known, lead led, leap leapt, leave left, lose lost,
make made, meet met, pay paid, ride rode ridden, ring rang rung, rise risen, run ran, say said, see saw seen,
seek sought, sell sold, send sent, shake shook shaken, shine shone, shoot shot, show shown, shrink shrank shrunk,
sing sang sung, sink sank sunk sunken, sit sat, slay slew slain, sleep slept, slide slid, smell smelt,
speak spoke spoken, spend spent, spill spilt, spin spun, spit spat, stand stood, steal stole stolen, stick stuck,
sting stung, stink stank stunk, strike struck stricken, swear swore sworn, sweep swept, swell swollen, swim swam swum,
swing swung, take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
wake woke woken, wear wore worn, weep wept, win won, write wrote written, arise arose arisen, awake awoke awoken,
dwell dwelt, lend lent, light lit, mistake mistook mistaken, smite smote smitten, spring sprang sprung, stride strode,
tread trod trodden, wring wrung
"""
_RELATED = """
death die dead, blood bloody bleed, gore gory, suicide suicidal, pregnancy pregnant, miscarriage miscarry,
marriage marry, sex sexual sexually, abuse abusive, alcohol alcoholic alcoholism, addiction addict, slave slavery,
cannibal cannibalism, racism racist, rape rapist, torture torturer, murder murderer, starvation starve,
amputation amputate, strangulation strangle, suffocation suffocate, cruelty cruel, romance romantic, injury injure
"""
_NOT_INFLECTED = frozenset(
    {"news", "evening", "morning", "wicked", "herring", "earring", "pudding", "ceiling", "corps", "goods", "hatred"}
    | {"seed", "weed", "feed", "need", "heed", "teed", "crooked", "ragged", "rugged", "sacred", "shed", "wares"}
)
_COMPOUND_PLURALS = {"child": "children", "man": "men", "mouse": "mice", "tooth": "teeth"}
_UNDONE = {"s": [""], "es": [""], "ies": ["y"], "ves": ["f", "fe"], "ied": ["y"], "ying": ["ie"]}
_UNDONE |= {"ed": ["", "e"], "ing": ["", "e"]} | {plural: [singular] for singular, plural in _COMPOUND_PLURALS.items()}
"""Each ending, and what may have stood in its place."""
_NO_COMPOUNDS = frozenset({"amen", "omen", "semen", "ramen", "roman", "seman", "oman"})
_SHORT_SYLLABLE = re.compile(r"(?:^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")
_SYLLABLE = re.compile("[aeiouy]+")


def _families(table: str) -> dict[str, list[str]]:
    return {word: family.split() for family in table.split(",") for word in family.split()}


_FORMS_OF, _RELATIVES_OF = _families(_IRREGULAR), _families(_RELATED)
_WORDS_OF_THEIR_OWN = frozenset({"saw", "bit", "left", "bound", "found", "felt", "spoke", "stole", "rung", "won"})
"""As a subject, each is itself and no form of a verb."""


def forms_of(word: str) -> frozenset[str]:
    """Every form of a lower-case word, whichever form it is in. Some are no words, and so are never met.

    >>> {"wolf", "wolves"} <= forms_of("wolves"), "rated" in forms_of("rat"), "died" in forms_of("deaths")
    (True, False, True)
    """
    bases = set(_bases(word))
    bases |= {relative for base in bases for relative in _RELATIVES_OF.get(base, ())}
    forms = {form for base in bases for form in _inflected(base)}
    forms |= {form for base in bases if _FORMS_OF.get(base, [""])[0] == base for form in _FORMS_OF[base]}
    return frozenset(forms - _NOT_INFLECTED | {word, *(bases & _NOT_INFLECTED)})


def _bases(word: str) -> Iterator[str]:
    """The word, and each word that would give it if inflected."""
    yield word
    if word in _FORMS_OF and word not in _WORDS_OF_THEIR_OWN:
        yield _FORMS_OF[word][0]
    if word in _NOT_INFLECTED or re.fullmatch("[^aeiouy]*(?:ing|ed)", word):  # nothing is left of "fling" or "sled"
        return
    for ending, originals in _UNDONE.items():
        for base in (word.removesuffix(ending) + each for each in originals if word.endswith(ending)):
            for each in (base, base[:-1]) if ending in ("ed", "ing") else (base,):  # a last letter may be doubled
                if _may_be_base(each) and word in _inflected(each):
                    yield each
    if word.endswith("ings"):
        yield from _bases(word[:-1])


def _may_be_base(base: str) -> bool:
    return len(base) > 2 and base not in STOP_WORDS and bool(_SYLLABLE.search(base))


def _inflected(base: str) -> set[str]:
    if len(base) < 3 and base not in _FORMS_OF:
        return {base, f"{base}es"} if base.endswith("x") else {base}
    stems = _stems(base)
    gerunds = {f"{base[:-2]}ying"} if base.endswith("ie") else {f"{stem}ing" for stem in stems}
    if base.endswith(("ee", "ye", "oe")):
        gerunds = {f"{base}ing"}
    pasts = {f"{base[:-1]}ied"} if re.search("[^aeiou]y$", base) else {f"{stem}ed" for stem in stems}
    return {base, *_plurals(base), *pasts, *gerunds}


def _plurals(base: str) -> Iterator[str]:
    if re.search("[^aeiou]y$", base):
        yield f"{base[:-1]}ies"
    if re.search("(?:[sxzo]|[cs]h)$", base) and base != "corps":
        yield f"{base}es"
    if not base.endswith("s"):
        yield f"{base}s"
    if re.search("(?:[lr]f|[eo]af|ief|oof|[nw]ife)$", base):
        yield re.sub("fe?$", "ves", base)
    for singular, plural in _COMPOUND_PLURALS.items():
        if base.endswith(singular) and not {base, form := base.removesuffix(singular) + plural} & _NO_COMPOUNDS:
            yield form


def _stems(base: str) -> list[str]:
    """What stands before "ed" and "ing". A last letter may double, and in one syllable it must: scarred, not scared."""
    if base.endswith("e"):
        return [base[:-1]]
    if base.endswith("ic"):
        return [f"{base}k"]
    if not _SHORT_SYLLABLE.search(base):
        return [base]
    return [base + base[-1], *([base] if len(_SYLLABLE.findall(base)) > 1 else [])]
