"""Claims about what someone is: sex, job, species, build, character, and the story's own attributes."""

import re
from collections.abc import Collection, Iterator
from itertools import chain

from readerloop.checks.prose.ages import AGE_GROUP, GROUPS, ages_in
from readerloop.checks.prose.circumstances import homes_in, lacks_in, signs_in
from readerloop.checks.prose.claims import (
    ABOUT,
    ADJECTIVES,
    ADVERBS,
    CLOSE,
    IS,
    PLAIN,
    WHO,
    WHOSE,
    Claim,
    compiled,
    is_asserted,
)
from readerloop.checks.prose.lexicon import BEASTS, JOBS, OPPOSITES, PEOPLE, SEX, SPECIES, words
from readerloop.checks.prose.looks import colours_in
from readerloop.checks.prose.mentions import Marked
from readerloop.core.english import either

_RUN = rf"(?P<run>{PLAIN}(?:(?:,? and(?: an?)?|,| but)? {PLAIN}){{0,8}})(?![\w'-])"  # tall, shy man and a clerk
_DESCRIPTIONS = [  # each with words that it cannot match without
    ((" is ", " was ", " been "), rf"{IS} (?:quite |such )?(?:(?P<article>an?|the(?: most)?|@\d+'s) )?{_RUN}"),
    ((", a", ", the "), rf"{WHO}, (?P<article>an?|the) {_RUN}(?=,(?! and)|\.| with| of| who| in| at| by| from)"),
    ((", tall", ", short", ", petite", ", slim"), rf"^{WHO}, (?P<article>){_RUN}(?=,)"),
    ((", a",), rf"^{WHO} (?:is|was) @\d+'s {ADJECTIVES}\w+, (?P<article>an?) {_RUN}(?=\.| with| who)"),
    (("as a", "being a"), rf"^(?:as|being) (?P<article>an?) {_RUN}(?: (?:at|in|for) [^,]{{1,40}})?, {WHO}"),
]
_WORD = re.compile(r"\w+")
_TELLING = frozenset(  # a description without one of these words gives no trait
    word
    for each in (*PEOPLE, *SPECIES, "elderly", "aged", *chain(*OPPOSITES.values()))
    for word in _WORD.findall(each)[-1:]
)
_NOUN = rf"(?:(?<= )|^)({either(PEOPLE | SPECIES)})(?=,| and | but | named| called| \w+ing\b|$)"
_GROUP = rf"(?<![\w-]){either(GROUPS)}\b(?<!school)(?<!kindergarten)(?<!college)(?<!grade)"
"""An age group, but not a school: a high school teacher is of any age."""
_ROLE = re.compile(r"man (?:of the (?:house|family|hour)|for the job)")
_FIGURE = re.compile(
    r" (?:about (?!\d|\w+ty|\w+teen|@\d+'s)|when it c[ao]me|at heart|beside|next to|compared"
    r"|in (?:such|these|all but|spirit))"
)
_SEXED = words("man woman boy girl gentleman lady")
_NOT_A_LIVING = re.compile(  # a terrible cook, a former soldier
    r"\b(?:good|bad|terrible|poor|great|fine|excellent|wonderful|born|natural|amateur|aspiring|keen|avid|better|best"
    r"|talented|gifted|hopeless|awful|real|true|perfect|patient|former|future|retired|once)\b"
)
_JOB = rf"{ADJECTIVES}?(?P<job>{either(JOBS)})\b(?!'| (?:assistant|student))"
_WORK = [
    rf"{ABOUT} (?:ha[sd] (?:been )?|was |is )?work(?:s|ed|ing) (?:[\w -]{{1,30}} )?as an? {_JOB}",
    rf"{WHOSE} (?:\w+ )?(?:job|work|career|shift|post|position) as (?:an?|the) {_JOB}",
    rf"{ABOUT} (?:earn|ma[kd])\w+ (?:a|@\d+'s) living as an? {_JOB}",
    rf"{ABOUT} ha[sd] been (?:an?|the) {_JOB} (?:for|all|since)",
]
_OWN_BODY = (  # Mara shook his head; Mara excused himself
    rf"^(?:\"\" )?@(\d+){ADVERBS} (?:(?:shook|shakes|nodded|cleared|clears|shrugged|held|holds|bit|folded|crossed"
    r"|rolled|pursed|clenched|gritted) @(\d+)'s (?:head|throat|shoulders|breath|lips?|arms|eyes|fists|teeth)"
    r"(?= ?[,.]| and)|\w+(?: \w+)? @(\d+)\b(?!'))"
)
_TEACHES = (
    rf"{ABOUT} (?:teaches|ha[sd] been teaching) (?:(?:\w+ ){{0,2}}at (?:an?|the) (?:\w+ ){{0,2}}school|kindergarten"
    r"|\w+ grade|high school)"
)
_HANDED = rf"@(\d+)(?:,? who)?{ADVERBS}(?: is| was|,)(?: an?)? (left|right)-handed"
_FRAME = rf"{WHOSE} (?P<run>(?:[\w-]+,? ){{1,2}})(?:frame|figure|build|stature)\b"
_BUILD = re.compile("frame|figure|build|stature")
_BODILY = ("stature", "build")


def traits_in(sentence: Marked, keys: Collection[str], *, is_canon: bool = False) -> Iterator[Claim]:
    """`keys` are the story's other fixed attributes."""
    yield from colours_in(sentence)
    yield from ages_in(sentence)
    yield from _descriptions(sentence, is_canon=is_canon)
    yield from _work_and_body(sentence)
    yield from homes_in(sentence)
    yield from lacks_in(sentence, is_canon=is_canon)
    yield from signs_in(sentence, keys)
    for key in keys:
        if key in sentence.text:
            yield from _own(sentence, key)


def _descriptions(sentence: Marked, *, is_canon: bool) -> Iterator[Claim]:
    text = sentence.text
    if _TELLING.isdisjoint(_WORD.findall(text)):
        return
    patterns = [compiled(pattern) for cues, pattern in _DESCRIPTIONS if any(cue in text for cue in cues)]
    for found in (found for pattern in patterns for found in pattern.finditer(text)):
        is_lasting = is_canon or "always been" in found[0]
        if _ROLE.match(text, found.end("run") - 3) or (not is_canon and _is_figure(found)):
            continue
        if found["article"]:
            traits = list(_of_person(found["run"], is_canon=is_canon))
            if found["article"].startswith("@") and "elderly" not in found["run"]:  # her old teacher may be young
                traits = [each for each in traits if each != (AGE_GROUP, "elderly")]
        else:  # "She was shy" may be a mood, and "He was short with her" is one
            is_whole = is_canon or re.match(rf"{CLOSE}| for", text[found.end() :])
            traits = [each for each in _qualities(found["run"]) if is_whole and (is_lasting or each[0] in _BODILY)]
        if (
            traits
            and is_asserted(text, found.start())
            and (is_canon or not re.search(r"\bwhen @\d+$", text[: found.end("who")]))
        ):
            who = sentence.mentions[int(found["who"])]
            yield from (Claim("attribute", who, key, value, confidence=0.8) for key, value in traits)


def _is_figure(description: re.Match[str]) -> bool:
    """As in "He was an old woman about draughts"."""
    return " and " not in description["run"] and bool(_FIGURE.match(description.string, description.end("run")))


def _of_person(run: str, *, is_canon: bool) -> Iterator[tuple[str, str]]:
    """The traits in words such as "tall young man and a clerk", if they are about a person."""
    nouns = list(compiled(_NOUN).finditer(run))
    if not nouns:
        return
    run, heads = run[: nouns[-1].end()], [noun[1] for noun in nouns]
    yield from _qualities(run)
    yield from (("sex", SEX[head]) for head in heads if head in _SEXED)
    yield from (("species", head) for head in heads if head in SPECIES and (is_canon or head not in BEASTS))
    if (jobs := [head for head in heads if head in JOBS]) and (is_canon or not _NOT_A_LIVING.search(run)):
        yield "job", " and ".join(jobs)
    if (group := compiled(_GROUP).search(run)) and (is_canon or group[0] != "baby"):
        yield AGE_GROUP, group[0]
    elif is_canon and jobs and re.search(rf"(?<![\w-])old {jobs[0]}", run):
        yield AGE_GROUP, "elderly"


def _qualities(run: str) -> Iterator[tuple[str, str]]:
    plain = re.sub(r"(?:[\w-]+,? ){1,2}(?:hair|eyes|legs|nose|lips|story|stories)\b", "", run)
    found = re.findall(r"[\w-]+", plain)
    for key, table in OPPOSITES.items():
        if word := next((word for word in found if word in table), None):
            yield key, word
    yield from ((AGE_GROUP, word) for word in found if word in ("elderly", "middle-aged"))


def _work_and_body(sentence: Marked) -> Iterator[Claim]:
    text, mentions = sentence.text, sentence.mentions
    for pattern in _WORK if " as " in text or " been a" in text or " been the " in text else ():
        found = compiled(pattern).search(text)
        if found and is_asserted(text, found.start()) and not re.search(r"\b(?:once|before|old|first|new)\b", text):
            yield Claim("attribute", mentions[int(found["who"])], "job", found["job"], confidence=0.8)
    if (found := compiled(_TEACHES).search(text) if " teach" in text else None) and is_asserted(text, found.start()):
        yield Claim("attribute", mentions[int(found["who"])], "job", "teacher", confidence=0.8)
    if "-handed" in text and (found := compiled(_HANDED).search(text)) and is_asserted(text, found.start()):
        yield Claim("attribute", mentions[int(found[1])], "handedness", found[2], confidence=0.8)
    if _BUILD.search(text) and (found := compiled(_FRAME).search(text)) and is_asserted(text, found.start()):
        for key, value in _qualities(found["run"]):
            yield Claim("attribute", mentions[int(found["who"])], key, value, confidence=0.75)
    if own := compiled(_OWN_BODY).match(text):
        who, pronoun = mentions[int(own[1])], mentions[int(own[2] or own[3])].pronoun or ""
        if not who.pronoun and pronoun in SEX and (own[2] or pronoun.endswith("self")):
            yield Claim("attribute", who, "sex", SEX[pronoun], confidence=0.75)


def _own(sentence: Marked, key: str) -> Iterator[Claim]:
    """For the key `beard`: "Tom's beard was black", "his black beard" and "Tom had a black beard"."""
    noun = re.escape(key)
    after = rf"'s {noun} (?:is|was|were|are)(?: an?| the| on @\d+'s)? (@\d+|[\w-]+)"
    before = rf"(?:'s| ha[sd](?: an?)?) ({ADJECTIVES}){noun}\b"
    for found in re.finditer(rf"@(\d+)(?:{after}|{before})", sentence.text):
        value = (found[2] or found[3] or "").strip()
        value = sentence.mentions[int(value[1:])].name or "" if value.startswith("@") else value
        if value and is_asserted(sentence.text, found.start()):
            yield Claim("attribute", sentence.mentions[int(found[1])], key, value, confidence=0.75)
