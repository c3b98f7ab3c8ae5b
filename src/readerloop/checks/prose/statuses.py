"""Claims that someone dies, lives or has a power."""

import re
from collections.abc import Iterator, Sequence

from readerloop.checks.prose.claims import ADVERBS, ASIDE, CLOSE, WHO, Claim, compiled, is_asserted
from readerloop.checks.prose.mentions import Marked

UNMISTAKABLE = 0.9
"""The confidence from which a death in prose becomes a fact."""

_CUE = re.compile(
    r"\b(?:die[sd]|dead|deceased|kill|slain|slew|murder|perish|passed|last|destroy|drowned|execut|late|alive|death"
    r"|to life|resurrected|revived)"
)
_FIGURE = r"(?:a little|inside|laughing|down|away|of (?:shame|embarrassment|boredom|laughter)|a thousand)"
_DIED = (
    rf"{WHO}(?: (?:is|was) (?:an? |@\d+'s )(?:[\w-]+,? ){{1,4}}who|{ASIDE}(?:,? who)?|(?<=, @\d),)(?: had"
    rf"| has)?{ADVERBS} "
    rf"(?:(?:die[sd]|perishe[sd]|passed away|breathe[sd] @\d+'s last)\b(?! {_FIGURE})"
    r"|(?:is|was|lay|lies|fell|falls|dropped|been)(?: now| already| quite| long)? (?:dead|deceased)"
    rf"(?!,? (?:if|unless)\b)(?:{CLOSE}| (?=before|by|when|and|at|on the|for \w+ (?:years|months)))"
    r"|(?:is|was|been) (?:killed|slain|murdered|executed|shot dead|(?P<thing>destroyed))\b)"
)
_KILLED = rf"(?<!nearly )(?<!almost )\b(?:killed|kills|slew|murdered|(?P<thing>destroy(?:ed|s))) {WHO}"
_NO_KILLING = (  # it killed Tom to say so
    r"^it | it \w+ @\d+ to |@\d+ (?:at (?:chess|cards|darts|tennis|pool|poker)|with (?:kindness|a look)"
    r"|off\b|in (?:@\d+'s|the) (?:head|mind|game))"
)
_LATE = [
    rf"(?:\bthe|'s) (?:late|dead|deceased) (?:\w+,? )?{WHO}",
    rf"\bdeath of (?:@\d+'s \w+,? )?{WHO}",
    rf"{WHO} (?:is|was) @\d+'s (?:late|dead|deceased) ",
]
_ALIVE = (
    rf"{WHO}{ADVERBS} (?:(?:is|was)(?: still| very much)? alive(?! in)"
    r"|(?:had |has )?(?:never died|not died|faked @\d+'s (?:own )?death)"
    r"|(?:returns|returned|comes back|came back|rises|rose) (?:from the dead|to life)"
    r"|(?:is|was) (?:resurrected|revived))"
)
_HEDGED = r"\b(?:nearly|almost|\w+(?:ent|ed|ing|ab)ly)\b"  # apparently, reportedly, presumably
_UNSURE = r"\b(?:seem\w*|until|before) @|\bor so\b"
_STAGED = (
    r"\b(?:(?:first|second|third|fourth|fifth|final|last) act(?! of)|act (?:one|two|three|four|five|[1-5]|i{1,3}|iv|v)"
    r"|(?:final|last) (?:scene|episode|reel)|season finale|matin[ée]e|in rehearsals?|every (?:night|performance))\b"
)
_PLAY_ENDS = (
    r"\b(?:audience (?:wept|applauded|clapped|cheered|roared|loved)|curtain (?:fell|came down|call)"
    r"|took (?:a|his|her) bow|director (?:called|yelled|shouted) cut|respawn\w*)\b"
)
_REVIVED = (
    r"\b(?:(?:brought|got|shocked) (?:him|her) back(?=[.,;!]| to life| from the dead| with| again)"
    r"|(?:revived|resuscitated) (?:him|her)|(?:was|been) (?:revived|resuscitated)|came back to life"
    r"|restarted (?:his|her) heart|(?:heart|pulse) (?:restarted|came back|returned|(?:started|began)(?: to beat"
    r"| beating| up)? again)|(?:dead|died) for (?:[\w-]+ ){1,2}(?:seconds|minutes))"
)
_IN_VAIN = r"\b(?:not|never|nothing|nobody|no|if|\w+ould|wish\w*)\b|n't"
_POWER = re.compile(
    r"@(\d+) (?:(?:can|could|ha[sd] the (?:power|ability) to) (?:now |suddenly )?"
    r"(fly|teleport|read minds|turn invisible|see the future|raise the dead|breathe fire|stop time"
    r"|(?:control|summon|conjure) (?:fire|water|storms|the weather))"
    r"|(teleport)(?:s|ed)|ha[sd] the (?:power|gift) of (\w+))\b"
)


def statuses_in(sentence: Marked) -> Iterator[Claim]:
    if _CUE.search(sentence.text):
        for found, value, confidence in _statuses(sentence):
            if is_asserted(sentence.text, found.start()):
                yield Claim("status", sentence.mentions[int(found["who"])], "status", value, confidence=confidence)


def is_undone(told: Sequence[str]) -> bool:
    """Whether the death in the first sentence is only acted, or the next ones bring that person back.

    >>> is_undone(["Theo died.", "The medics revived him."]), is_undone(["Theo died.", "Nothing brought him back."])
    (True, False)
    """
    texts = [text.lower() for text in told]
    if compiled(_STAGED).search(texts[0]) or any(map(compiled(_PLAY_ENDS).search, texts[:2])):
        return True
    revivals = (compiled(_REVIVED).search(text) for text in texts)
    return any(found and not compiled(_IN_VAIN).search(found.string, 0, found.start()) for found in revivals)


def powers_in(sentence: Marked) -> Iterator[Claim]:
    for found in _POWER.finditer(sentence.text):
        if is_asserted(sentence.text, found.start()):
            yield Claim("attribute", sentence.mentions[int(found[1])], "power", found[2] or found[3] or found[4])


def _statuses(sentence: Marked) -> Iterator[tuple[re.Match[str], str, float]]:
    text, mentions = sentence.text, sentence.mentions
    for found in compiled(_DIED).finditer(text):
        if not compiled(_HEDGED).search(found[0]):
            is_sure = not mentions[int(found["who"])].pronoun and not compiled(_UNSURE).search(text)
            yield found, "destroyed" if found["thing"] else "dead", UNMISTAKABLE if is_sure else 0.7
    for found in compiled(_KILLED).finditer(text):
        is_figure = re.search(_NO_KILLING, text)
        if not mentions[int(found["who"])].pronoun and not is_figure:
            yield (found, "destroyed", 0.7) if found["thing"] else (found, "dead", UNMISTAKABLE)
    yield from ((found, "dead", 0.7) for pattern in _LATE for found in compiled(pattern).finditer(text))
    if not re.search(r"\b(?:when|while|time|then)\b", text):
        yield from ((found, "alive", 0.9) for found in compiled(_ALIVE).finditer(text))
