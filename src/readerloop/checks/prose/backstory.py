"""Whether a deed of the dead belongs to their life, or to their body, and not to the scene that is being told.

A writer who has forgotten a death does not speak of it. So a deed is let pass if its own sentence dates it or sums up
a life, or if the sentences around it look back on that person. For one who died before the story began, a hint
of a longer time is enough. Patterns have `§` for the person.
"""

import re
from collections.abc import Sequence

from readerloop.checks.prose.claims import ADVERBS, Claim
from readerloop.checks.prose.lexicon import FUNCTION, IRREGULAR, KIN, SPEECH, words
from readerloop.checks.prose.mentions import Marked
from readerloop.core.english import NUMBER, either

_BEFORE, _AFTER = 5, 2
"""How many sentences on each side of a deed may show that it is backstory."""

_A_CAREER = 3  # how many deeds in a row, with no sign of a moment, sum up a life
_OWN = r"(?:the|our|that|\S+'s)"
_UPHEAVAL = r"(?:wars?|accident|crash|fire|flood|plague|famine|siege|rebellion|revolution|illness|diagnosis|divorce)"
_DATED = re.compile(
    rf"\b(?:in {_OWN} (?:old|olden|elder|early|younger|better|\w+ing) (?:days|years)"
    rf"|(?:year|days) of {_OWN} (?:reign|\w+th)"
    rf"|(?:in|during) {_OWN} (?:reign|youth|childhood|boyhood|girlhood|twenties|thirties|forties|fifties|wars?)"
    r"|^back (?:in|at) (?:the day|\d|\w+ grade|school)|in (?:college|(?:high|middle|grade) school|(?:1[5-9]|20)\d\d)"
    r"|growing up|as an? (?:young \w+|lad|kid|youth|teenager|student)|at the (?:battle|siege) of|at the age of"
    rf"|(?:before|until|till) (?:{_OWN} {_UPHEAVAL}|everything|all this|\S+ (?:was|were) born"
    r"|§ (?:fell|got|took) (?:ill|sick))"
    r"|(?:first|last) time (?:@|§|we|they)"
    rf"|{_OWN} (?:first|last|maiden) (?:voyage|date|campaign|winter|summer|year|visit)"
    rf"|(?:for|on) {_OWN} (?:[\w-]+(?:th|st|nd|rd) birthday|wedding day)|(?:when|while) (?:@|§|we|they) (?:was|were) "
    rf"(?:{NUMBER}(?=[,.]| years| and| @| §)|born|kids|children|boys|girls)|(?:years|decades|centuries) (?:back|since)"
    r"|back before|(?:day|night|week) before|^that (?:year|summer|winter)"
    r"|the (?:year|summer|winter|spring|autumn) (?:@|§|they|we|before|of|after)"
    r"|in (?:\w+ )?(?:times|days) (?:past|gone)"
    r"|in (?:\S+ )life\b|(?:formerly|originally|of old|one time|^in the beginning|^\w+ year(?=,)"
    r"|with §'s last words))(?!\w)"
)
_HABIT = re.compile(
    r"\b(?:(?:every|each) (?:single )?(?:day|night|morning|evening|time|week|year|summer|winter|spring|\w{3,6}day)"
    r"|(?:most|many) (?:days|nights|mornings|evenings)|on \w{3,6}days|worked nights|whenever|many a time|as a rule)\b"
    r"|§ (?:always|often|usually|generally|seldom|rarely|sometimes|once(?! more| again))\b"
)
_LIFE_WORK = re.compile(  # deeds that take years, or that a life is known by
    rf"§{ADVERBS},? (?:who )?(?:taught|ruled|reigned|united|conquered|forged|built|invented|composed|planted|inherited"
    r"|emigrated|enlisted|graduated|retired|adopted|fathered|sired|prospered|established|designed|pioneered|amassed"
    r"|founded|endowed|courted|wed|departed this life|grew up|came (?:of|from) an? [\w@ ]*(?:family|line|stock|people)"
    r"|went to (?:sea|war|school|college|prison)"
    r"|(?:worked|served|trained|started|began) (?:as|under|out)|(?:made|lost) \S+ (?:fortune|name|living|money)"
    r"|(?:spent|devoted|gave) (?:\S+ ){1,3}(?:life|years|youth|career)|saved \S+ life|brought @ up"
    r"|(?:kept|ran) (?:an?|the) (?:\w+ )?(?:shop|inn|school|farm|business|mill|store|bakery|tavern)"
    r"|(?:made|told|baked|gave) the (?:best|worst)"
    r"|(?:bore|gave) @ (?:\S+ ){1,2}(?:sons?|daughters?|children))\b(?! a fire)"
    r"|§ (?:\w+ ){1,6}at (?:\w+teen|twelve|twenty)\b(?! \w+s\b| o'clock| past| to)"
)
_TRACE = re.compile(  # what the deed left is here now, or the deed ended the life
    r"§ (?:drew|made|gave|bought|fixed|wrote|carved|painted|dug|sewed|knitted|chose|picked|wore|carried|found) (?:@ )?"
    r"(?:this|these|that(?! \w+ again)|those) (?!\w+ly|time|way|moment|remark|answer|words|opportunity|the|an?\b)\w"
    r"|§.*(?:, but now\b|\band (?:died|was (?:dead|killed|hanged)|drowned|perished)\b|\bwith \S+'s life\b"
    r"|, and now \S+ (?:was|had)\b)"
)
_LIKENED = re.compile(r"\b(\w{3,})\b(?: \S+){0,4} (?:as|than) § \1\b")  # Tom fought as Tobias fought
_MOURNED = re.compile(
    r"\b(?:miss(?:ed|es|ing)?|mourn\w*|griev\w+ for|buried|(?:thought|thinks?|thinking) (?:of|about)|without|late"
    r"|(?:loss|death|murder|memory|grave|body|story|history|life) of|avenge\w*) (?:poor |old )?§(?!'s)"
    r"|§'s (?:death|murder|grave|headstone|tomb|funeral|ashes|corpse|coffin|memory|widow|will|absence|old \w+)"
    r"|§(?:'d| had(?! just| (?:an?|the|no|to)\b)(?: \w+)? "
    r"(?:\w+ed|\w+en|\w+wn|\w+ght|made|gone|come|kept|left|told|said))\b"
    r"|§ (?:died|(?:was|is) (?:dead|gone|killed|buried|born|an? \S+'s (?:son|daughter))"
    r"|loved|hated|liked|used to|would have)\b|'s late \w+"
)
_HISTORY = re.compile(  # words that set a passage in the time before the story
    r"\b(?:found(?:ed|ers?|ing|ress)|(?:hundred|thousand) years|centur(?:y|ies)|generations?|ancestors?|forebears?"
    r"|histor(?:y|ies|ians?)|legacy|(?:in|by|since|until|of) (?:1\d|20)\d\d|(?:old|early|those) days|settlers|charter"
    r"|(?:began|started)(?: life| out)? as an?|began as|older than the|took (?:its|their) name|the guide|local lore"
    r"|(?:were|was) all (?:fields|marsh|forest)|(?:went|goes|dated|dates) back|dated from"
    r"|owed (?:everything|its)|(?<=§'s )(?:doing|idea|creation)"
    r"|(?:town|village|city|firm|company|business) (?:grew|began|started|had (?:begun|started))|named (?:for|after)"
    r"|the first (?:well|house|stone|mill|church|school|road|trees?)|had (?:begun|started) (?:as|with|in)"
    r"|how it (?:all )?(?:began|started|went)|great-grand\w+|in the beginning|to this day"
    r"|still (?:stood|stands|bore))\b"
)
_A_WAY_OF_LIFE = re.compile(
    r"§ (?:took \S+ (?:tea|coffee|whisky) (?:black|neat|with)|(?:laughed|scoffed) at \w+s\b|swore by|distrusted"
    r"|despised|adored|prided|voted|paid for it)"
)
_UNEARTHLY = re.compile(
    r"\b(?:\w*light|sun|moon|wall\w*|hand|rain) (?:\w+ ){1,2}through [§@]|\b(?:translucent|transparent|spectral|ghostly"
    r"|insubstantial|no (?:shadow|reflection|footprints)|through the (?:wall|closed door)|being dead"
    r"|(?:nobody|no one) else (?:could|ever) (?:see|saw|hear)|only @ could (?:see|hear))\b"
    r"|\b(?:had|bore|carried|was given) @'s (?:dead |late )?(?:grand\w+|father|mother|uncle|aunt)'s name"
)
_HERE_AND_NOW = re.compile(
    r"\"\"|\b(?:suddenly|just then|at that moment|a moment later|today|tonight|this (?:morning|evening))\b"
    rf"|\bnow,? §|§{ADVERBS} (?:now|nodded|shrugged|entered|replied|answered|(?:came|walked|stepped|burst) in)\b"
    r"|§(?: \w+){1,3} the door"
)
_PRESENT = re.compile(r"\b(?:is|are|am|says|asks|has|does|don't|doesn't|can't|i'm|it's|looks|takes|turns)\b")
_PAST = re.compile(r"\b(?:was|were|said|asked|had|did|didn't|couldn't|looked|took|turned)\b")
_PAST_DEED = re.compile(rf"§{ADVERBS} (?:\w+ed|was|{either(IRREGULAR - FUNCTION - {'cut', 'put', 'set', 'hit'})})\b")
_GOES_ON = re.compile(rf"\bnow,? §|§{ADVERBS} (?:now|still|(?!was|always|sometimes)\w+s)\b")
_MENTION = re.compile(r"@(\d+)(?:'s (\w+))?")

_A_BODY = re.compile(
    r"\b(?:unseeing|sightless\w*|lifeless\w*|corpses?|(?:the|'s) body|coffin|casket|shroud|bier|pyre|gurney|urn|morgue"
    r"|body bag|(?:quite|stone|was|him|her|[§@]) dead|dead (?:man|woman|weight)|the (?:flies|crows|maggots|crabs)"
    r"|(?:sewed|sewn) \S+ (?:up )?in|(?:bore|carried|lifted|lowered) [§@](?= up| in| down|[.,])|stretcher|in state"
    r"|sockets|cairn|cut [§@] down|(?:covered|over) §'s face|of ash(?:es)?|'s ashes"
    r"|(?:arrow|knife|spear|bolt|bullet|dagger) (?:still )?(?:in|through) \S+ "
    r"(?:throat|chest|heart|back|skull))(?![\w'])"
)
_LIMP = re.compile(
    rf"§(?:'s (?:\w+ )?\w+)?{ADVERBS} (?:(?:star|gaz|grinn|smil|seem|float|drift|bobb|slump|sprawl|loll|roll|sway|dangl"
    r"|stiffen|sagg|lean|fac|jolt|bump|flopp|burn|slipp|dropp|dragg|trail|wait|toppl|tumbl|slouch)(?:ed|e?s)"
    r"|sat|sits|slid|slides|sank|swung|hung|slept|wore|held|rode|looked|went (?:over|into|down))\b"
)


def is_present_tense(narration: str) -> bool:
    """Whether a chapter is clearly told in the present tense, so that its simple past is backstory.

    >>> is_present_tense("It is late. Mara says nothing. The bus is empty. He drove it."), is_present_tense("It is.")
    (True, False)
    """
    text = narration.lower()
    return len(_PRESENT.findall(text)) >= 3 * max(1, len(_PAST.findall(text)))


def is_backstory(
    act: Claim, scene: Sequence[Marked], at: int, *, long_dead: bool, in_present_tense: bool, meets_the_living: bool
) -> bool:
    """`act` is told in `scene[at]`. The `long_dead` died before the story, so that all their life is backstory."""
    text = _about(act, scene[at])
    if _tells_of_a_life(text) or (in_present_tense and _PAST_DEED.search(text)):
        return True
    earlier = [_about(act, each) for each in scene[max(0, at - _BEFORE) : at]]
    later = [_about(act, each) for each in scene[at + 1 : at + 1 + _AFTER]]
    if any(map(_UNEARTHLY.search, (*earlier[-2:], text, *later[:1]))):
        return True
    if _HERE_AND_NOW.search(text):
        return False
    if long_dead and _is_history(text, [*earlier, *later]) and not meets_the_living:
        return True
    if long_dead and act.value and not _GOES_ON.search(text) and is_a_summary(text, [*earlier[-2:], *later[:1]]):
        return True
    if _LIMP.search(text) and any(map(_A_BODY.search, (*earlier[-3:], text, *later[:1]))):
        return True
    is_mourned = any(map(_MOURNED.search, (*earlier, text, *later)))
    return is_mourned or any("§" in each and _tells_of_a_life(each) for each in earlier)


def _is_history(deed: str, around: Sequence[str]) -> bool:
    if _GOES_ON.search(deed) or any('""' in each for each in around):
        return False
    if any(map(_HISTORY.search, (deed, *around))):
        return True
    if _SIGNS.search(deed) or any("§" in each and _HERE_AND_NOW.search(each) for each in around):
        return False
    if any(not _SUMMING_UP.isdisjoint(_verbs(each)[:1]) for each in around):
        return True
    verbs = [verb for each in (deed, *around) for verb in _verbs(each) if verb.endswith("ed") or verb in IRREGULAR]
    momentary = sum(verb in _MOMENTARY for verb in verbs)
    return len(verbs) >= _A_CAREER and 2 * momentary < len(verbs) and not any(map(_SIGNS.search, around))


def _verbs(text: str) -> list[str]:
    return _VERB.findall(text, text.find("§")) if "§" in text else []


def _tells_of_a_life(text: str) -> bool:
    signs = (_DATED, _HABIT, _LIFE_WORK, _A_WAY_OF_LIFE, _TRACE, _LIKENED)
    return not _GOES_ON.search(text) and any(pattern.search(text) for pattern in signs)


def _about(act: Claim, sentence: Marked) -> str:
    """The sentence with `§` for whoever acts, and a bare `@` for everybody else."""

    def sign(found: re.Match[str]) -> str:
        is_named = sentence.mentions[int(found[1])].name == act.who.name
        if is_named and act.key and KIN.get(found[2], found[2]) == act.key:
            return "§"
        return ("§" if is_named and not act.key else "@") + found[0][found.end(1) - found.start() :]

    return _MENTION.sub(sign, sentence.text)


_MOMENTARY = SPEECH | words("""
    walked strode stepped stumbled staggered limped hobbled hurried rushed dashed darted crept crawled climbed clambered
    scrambled strolled wandered paced shuffled trotted tiptoed trudged jogged jumped leapt leaped sprang burst entered
    emerged approached arrived appeared crossed descended followed passed halted stopped paused hesitated lingered
    waited sat stood rose knelt crouched stooped bent leaned leant turned swung spun stretched ducked slipped slid
    settled perched woke awoke stirred dozed snored slept mounted dismounted rowed returned joined met greeted
    accompanied

    nodded shrugged smiled grinned frowned scowled winked blinked bowed waved beckoned pointed gestured saluted glanced
    looked stared gazed glared peered watched listened squinted eyed studied examined inspected noticed flinched winced
    shivered shuddered trembled blushed flushed beamed chuckled giggled snorted grunted groaned gasped coughed sneezed
    yawned sniffed spat whistled hummed screamed yelled roared bellowed barked swore cursed wept sobbed spoke talked
    chatted interrupted agreed nudged offered suggested announced explained insisted protested objected apologised
    apologized thanked ordered

    opened closed shut slammed locked unlocked bolted knocked rang pushed pulled tugged dragged hauled lifted raised
    lowered dropped picked put set placed laid held handed tossed threw flung hurled caught grabbed seized snatched
    gripped clutched clasped reached touched tapped patted stroked rubbed scratched wiped brushed pressed squeezed shook
    hugged kissed embraced kicked struck hit slapped punched thrust drew aimed fired loaded cocked poured filled emptied
    sipped drank drained ate chewed swallowed tasted served sliced chopped peeled cooked fried washed rinsed swept lit
    poked blew folded unfolded wrapped unwrapped spread tied untied fastened buttoned adjusted tucked packed unpacked
    fetched carried rummaged searched fumbled checked counted flipped flicked rolled scribbled typed dialled dialed
    clapped snapped cleared helped saddled sharpened polished produced removed hung tore read""")
_SUMMING_UP = words("""
    commanded governed granted outlawed banished exiled banned decreed abolished betrayed rebelled invaded besieged
    defeated vanquished plundered sacked looted ravaged massacred slew executed hanged marooned smuggled sealed
    created discovered explored charted published won earned gambled squandered speculated invested borrowed traded
    farmed worked managed coached trained mentored tutored nursed reared spoiled abandoned deserted
    divorced eloped migrated entrusted nicknamed christened collected campaigned preached practised practiced
    financed funded donated mortgaged patented surveyed irrigated dammed colonised colonized chartered
    suffered sickened faded overdosed starved""")
_LONGER = re.compile(
    r"\b(?:(?:year|month|week|season|summer|winter|decade|generation|war|battle|kingdom|lifetime)s?|centur\w+"
    r"|twice|times|once|ever|never|(?:this|these) \w+|of this|somewhere|still|since|had \w+(?:ed|en|old)|famous"
    r"|(?:in|by|since|last) (?:january|february|march|april|june|july|august|september|october|november|december))\b"
)
_LOOKING_BACK = re.compile(
    r"\b(?:years|centuries|history|(?:was|is) (?:gone|dead)|died|death|grave|funeral|the thing about|read on)\b"
    r"|(?:^|\bof )§ (?:was|is) an? |^of § "
)
_SIGNS = re.compile(  # speech, a prop, a part of the body, a time of day, a direction or a manner
    r"\"\"|\b(?:door(?:way|step)?|window|room|hall|kitchen|stairs?|floor|table|desk|chair|sofa|couch|bench|counter"
    r"|porch|yard|hearth|stove|oven|fridge|kettle|lamp|lantern|candle|cup|mug|glass|bottle|plate|tray|tea|coffee|pipe"
    r"|cigar\w*|coat|hat|boots|pocket|phone|keys?|oars?|wheel|helm|tiller|deck|rope|reins|fire|breakfast|lunch|dinner"
    r"|supper)s?\b"
    r"|'s (?:\w+ )?(?:hands?|head|shoulders?|eyes|feet|knees?|lips|chin|brow|fingers?|elbows?|breath|seat|side|voice)\b"
    r"|\b(?:presently|meanwhile|suddenly|again|now|at once|at last|tonight|today|moments?|minutes?|hours?|o'clock"
    r"|(?:that|this|next) (?:morning|afternoon|evening|night|day)|(?:beside|behind|towards?|past|with) (?:@|us)"
    r"|(?:at|by|after|before|towards?) (?:dawn|dusk|noon|midnight|sunrise|sunset|daybreak|nightfall))(?!\w)"
    r"|§ (?:\w+ly \w+|\w+ \w+ly|(?:came|went|ran|got|led \S+) (?:in|into|out|up|down|back|over|off|forward|across))\b"
    r"|^then |§(?:,| was| came| kept) \w+ing\b|§ (?:\w+ ){1,2}us\b"
)
_VERB = re.compile(r"(?:§(?:,[^§]*?,| and \S+)?|(?<=\w) and) (?:\w+ly |then |just )?(\w+)")


def is_a_summary(deed: str, around: Sequence[str]) -> bool:
    """Whether something hints at a longer time, and nothing shows a moment. `§` stands for whoever acts.

    >>> [is_a_summary(deed, []) for deed in ("§ took ships all summer.", "§ took a ship.", "§ nodded twice.")]
    [True, False, False]
    """
    verbs = _VERB.findall(deed, max(0, deed.find("§")))
    if not _SUMMING_UP.isdisjoint(verbs[:1]):
        return not _SIGNS.search(deed)
    if not _MOMENTARY.isdisjoint(verbs) or _SIGNS.search(deed) or any('""' in each for each in around):
        return False
    return bool(_LONGER.search(deed)) or any(map(_LOOKING_BACK.search, around))
