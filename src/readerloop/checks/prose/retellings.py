"""Whether a sentence gives what a document, a recording, a picture, a tale or a fancy holds, and not the scene.

Such cues are too common to take all that follows them out of the present, as those of `frames` do. They are asked
about only where a sentence would otherwise break the story.
"""

import re
from collections.abc import Sequence
from typing import Literal

from readerloop.checks.prose.records import Sentence
from readerloop.core.english import NUMBER

Retelling = Literal["entry", "dated", "written", "pictured", "played"]
"""An entry or a letter, a scene under a year, or what follows a text, a picture, or a recording or fancy."""

_REACH = 12  # paragraphs, back to the document that an entry belongs to
_NEAR = 8  # sentences, back to a cue that no date or greeting bears out
_MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)"
)
_DAY = (
    r"(?:the )?(?:\d{1,2}(?:st|nd|rd|th)?|(?:\w+-)?(?:first|second|third|(?:four"
    r"|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th))"
)
_YEAR = r"(?:1\d|20)\d\d"
_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs)?|fri)"
_DATELINE = re.compile(
    rf"\W*(?:(?:[\w'.]+,? ){{1,4}}?(?<!on )(?<!in )(?<!of )(?<!since )(?<!was )(?<!is )(?<!by )(?<!until ))??"
    rf"(?:{_WEEKDAY},? )?"
    r""
    rf"(?:{_DAY} (?:of )?{_MONTH}(?:,? {_YEAR})?|{_MONTH} {_DAY}(?:,? {_YEAR})?|{_YEAR}"
    r"|\d{1,4}[./-]\w{1,4}[./-]\d{2,4})(?:, [\w .]{1,20}?)?(?: ?[.:—–)\]]| -|$)"
    rf"|\W*(?:{_WEEKDAY}(?: \w+){{0,2}}|{_MONTH}|{_DAY}|(?:day|entry|week|log|sol) #?(?:\d+"
    rf"|{NUMBER})|\d\d?[:.]?\d\d(?: \w+)?)"
    r"(?: ?[.:—–]| -|$)"
)
_GREETING = re.compile(r"(?:my )?(?:dear(?:est)?|darling|beloved) (?!god|lord|me\b|heaven)[\w .'-]{1,30}[,:—]")
_FAREWELL = re.compile(r"(?:yours\b|your (?:loving|affectionate|devoted|own)|(?:with |all my )*love,|ever yours)")
_TEXT = (
    r"(?:diar(?:y|ies)|journals?|(?<=[\w'] )(?<!a )log(?! (?:fire|pile|cabin))|(?:log|note|day|case|scrap)-?books?"
    r"|letters?|postcards?|telegram|entry|entries|notes?|minutes(?= (?:of|were|said|read))|memoirs?|manuscript"
    r"|transcript|report|statement|deposition|testimony|dossier|clippings?|cuttings?|article|obituary|chronicle"
    r"|plaque|inscription|epitaph|headstone|gravestone|legends?|myth|tale|ballad|fable|handwriting"
    r"|will(?= (?:was|ran|left)))\b"
)
_PAPERS = re.compile(rf"\b(?:{_TEXT}|(?:ledger|register|book|page|file|folder|record|paper|sheet|almanac|binder)s?\b)")
_OWN_PAPERS = re.compile(rf"\bmy (?:own )?{_TEXT}")  # the narrator's, which tell the story itself
_WRITTEN = re.compile(
    rf"^(?:the|an?|his|her|their|\w+'s|one|that|this) (?:[\w'-]+ ){{0,2}}{_TEXT}"
    r"(?! (?:came|arrived|could wait|fell|had not|was (?:due|late|gone|missing)))"
    r"|\b(?:open(?:s|ed)|unfold(?:s|ed)|(?:re)?reads?|reading|skimm?(?:s|ed)|deciphered|smoothed|(?:leafed|paged"
    rf"|flipped|thumbed) through|turned to|in|from|according to) (?:[\w'-]+ ){{1,3}}{_TEXT}"
    r"|\b(?:began to read|read on|turn(?:s|ed) (?:the|a|another) page|once upon a time|(?:had|ha[sd] \w+) written"
    r"|(?:words|letters|lines) (?:were |had been )?(?:cut|carved|painted|scratched|engraved|stitched)"
    r"|(?:they|people|folk|locals|villagers|old \w+) (?:still )?(?:say|said|tell|told|sing|sang)\b(?! (?:no|him|her|me"
    r"|good))|(?:wrote|read|ran|this):$)"
)
_PICTURED = re.compile(r"\b(?:photo(?:graph)?s?|snapshots?|polaroids?|daguerreotype|album|portrait)\b")
_PLAYED = re.compile(
    r"\b(?:cassettes?|projector|(?:news)?reel"
    r"(?<!a reel)|home movies?|camcorder|dictaphone|gramophone|phonograph|(?:tape )?recorder|answering machine|cctv"
    r"|the (?:tape|film|video|picture|painting|screen) (?:hissed|crackled|ran|began|flickered|jumped|showed|was|clicked"
    r"|whirred|started|rolled|cleared)|s[eé]ance|the medium|ouija|haunt(?:s|ed|ing)|wraith|revenant"
    r"|ghosts?(?! of a)(?<!a ghost)|the dead"
    r"(?= (?:\w+ed|kept|came|were|sat|did))|(?<!the )(?<!a )(?:pictur|imagin)(?:e[sd]?|ing) (?:it|him|her|them|the|how)"
    r"|play(?:s|ed) (?:the|his|her) (?:\w+ )?(?:message|tape|video|film|clip|file|disc)|daydream\w*|fantas(?:y|ies)"
    r"|(?:could|can) (?:almost |still |just )?see (?:it|him|her|them)(?= (?:all|now|still|if|as|so|clearly)|[.:])"
    r"|(?:in|with) (?:\w+ )?imagination|(?:might|would|should) have (?:been|gone) (?:like|different|otherwise))\b"
    r"|^(?:suppose|supposing|what if|if only|imagine|picture|say (?:that|he|she|it))\b"
)
_PUT_AWAY = re.compile(
    r"\b(?:clos(?:es|ed)|shuts?|(?:re)?fold(?:s|ed)|pocketed|burn(?:ed|t)|stopped|(?:switched|turned) off) "
    r"(?:the|it|his|her)\b(?! (?:eyes|door|lamp|light))"
    r"|\b(?:put|puts|set|laid|pushed|tucked) (?:\w+ ){1,3}(?:away|down|aside|back)\b"
    r"|\b(?:pressed stop|(?:looked|glanced) up|(?:tape|reel|film|recording) (?:ran out|ended|stopped))"
)


def retelling_at(paragraphs: Sequence[Sequence[Sentence]], index: int, at: int) -> Retelling | None:
    """What holds sentence `at` of that paragraph, if anything does."""
    told: list[list[str]] = []  # the paragraphs of this scene up to that sentence, the last first
    for paragraph in (paragraphs[index][: at + 1], *reversed(paragraphs[max(0, index - _REACH) : index])):
        if not paragraph:
            break
        told.append([each.narration.lower() for each in (*paragraph[:-_REACH][:3], *paragraph[-_REACH:])])
    return _under_a_heading(told) or _after_a_cue(told)


def _under_a_heading(told: list[list[str]]) -> Retelling | None:
    """An entry starts with its date, and a letter with its greeting."""
    for back, paragraph in enumerate(told):
        text = " ".join(paragraph)
        if _GREETING.match(text):
            return "entry"
        if date := _DATELINE.match(text):
            is_run_in, has_year = len(text) > date.end() + 8, re.search(_YEAR, date[0])
            earlier = [" ".join(each) for each in told[back + 1 :]]
            if any(map(_OWN_PAPERS.search, earlier)):
                return None
            if back <= (1 if is_run_in else 3) and any(map(_PAPERS.search, earlier)):
                return "entry"
            if is_run_in and not back and (re.search(r"\d", date[0]) or any(map(_DATELINE.match, earlier))):
                return "entry"
            return "dated" if has_year else None
        if back and (_FAREWELL.match(text) or _PUT_AWAY.search(text)):
            break
    return None


def _after_a_cue(told: list[list[str]]) -> Retelling | None:
    sentences = [sentence for paragraph in told[:3] for sentence in reversed(paragraph)]
    for back, sentence in enumerate(sentences[:_NEAR]):
        if back and _PUT_AWAY.search(sentence):
            break
        if not back and not sentence.startswith("once upon"):  # the dead may not open a letter
            continue
        if _PLAYED.search(sentence):
            return "played"
        if back <= _NEAR // 2 and _PICTURED.search(sentence):
            return "pictured"
        if _WRITTEN.search(sentence):
            return "written"
    return None
