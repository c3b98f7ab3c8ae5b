"""Claims that someone does something, or that a thing is used."""

import re
from collections.abc import Iterator

from readerloop.checks.prose.claims import ADVERBS, ASIDE, CLOSE, WHO, WHOSE, Claim, is_asserted
from readerloop.checks.prose.lexicon import FUNCTION, IRREGULAR, KIN, PREPOSITIONS, SPEECH, STILL, words
from readerloop.checks.prose.mentions import Marked
from readerloop.core.english import either

USED = "used"
"""The value of a claim that a thing is used. That of other acts is the verb and what follows it."""

_PLACE = either(PREPOSITIONS - {"of", "like", "without"} | {"out", "down", "up", "along"})
_ROOM = r"(?:door(?:way)?|table|window|gate|desk|wheel|helm|stove|kitchen|stairs|bar|counter|piano|porch|threshold)"
_MOOD = r"(?:angry|furious|amused|delighted|impatient|annoyed|puzzled|surprised|pleased|restless|thoughtful|uneasy)"
_SUBJECT = re.compile(
    r"@(?P<who>\d+)(?:'s (?P<kin>mother|father|mom|mum|dad|husband|wife|parents)"
    r"(?!(?:,? | \(| ?—)(?:(?:old|young|poor) )?@))?"
    rf"(?=(?:(?:, @\d+)?,? and (?:@\d+(?:'s \w+)?|the \w+))?{ASIDE}{ADVERBS}"  # others who do it too
    rf" (?:(?P<ongoing>is|was|were|are|came|kept|could be (?:heard|seen)){ADVERBS} (?=\w+ing\b))?"
    r"(?P<deed>(?P<verb>[a-z]+)\b.{0,40}))"
)
_OPENING = re.compile(  # what may stand before the subject of a clause that tells an event
    r"(?:^|[,;:—\"(]|--|\b(?:and|but|then|so|yet|when|while|as|until|till|before|after|now|soon|later|\w+ly|again"
    r"|here|there|meanwhile|outside|inside|downstairs|upstairs|today|tonight|at last|at once|afterwards?|whereupon"
    r"|even|twice|once more|still)"
    rf"|^(?:{_PLACE}|that|next|one|this|all|the (?:next|following)|after|before|early|late|without (?=a|\w+ing)\w+)"
    r"(?: [\w@'-]+){1,5}(?<! of)(?<! to)(?<! for)(?<! with)) ?(?:old |poor |@\d+'s (?:\w+ )?\w+,? )?$"
)
_PAST = re.compile(
    r"\b(?:had (?:\w+ )?(?:\w+ed|been|\w+en|\w+wn)|since|the (?:way|day|night|time)|(?:just|same|exactly) as)\b"
    r"|^(?:once|long ago),"
)
_CITED = re.compile(r"as @\d+ (?:said|says|put it|called|predicted|warned|promised|wrote|told|instructed)\b")
_REPORTED = re.compile(r"@\d+, (?:so )?(?:@\d+|they|people) (?:said|says?|claimed|swore|explained|told @\d+),")
_AT_THAT_MOMENT = re.compile(r"\b(?:hardly|scarcely|barely|just|sooner)\b.*\b(?:when|than) $|, (?:and|but) (?:now )?$")
_NO_DEED = re.compile(  # what the dead and the destroyed can do
    r"(?:looked (?:so |almost )?(?:peaceful|asleep|small|as|like|down (?:on|from))|passed(?: away| on|(?=[,.]))"
    r"|stared (?:sightless|blind|blank)\w*|(?:came|comes) (?:back )?to (?:\S+ )?mind"
    r"|\w+ (?:no more|no longer|nothing|in (?:@\d+'s|the) (?:grave|coffin|tomb)|in (?:ruins|pieces)|empty|by @\d+)"
    r"|\w+ (?:\w+ ){0,2}from (?:the|a|@\d+'s) (?:frame|canvas|painting|picture|wall)|\w+ (?:for ever|forever|in peace)"
    r"|lying|missing|nothing|rotting|being|something|everything|dying|(?:fell|falls|dropped) dead"
    r"|(?:willed|leaves) (?:@|everything|the \w+ to)|(?:made|signed|changed|drew up) (?:an?|@\d+'s) (?:new )?will"
    r"|(?:raised|reared) @\d+(?:(?:'s)? alone| as| to be|(?=\.))|went down with|took (?:\S+ ){1,2}secrets? (?:with|to)"
    r"|\w+ (?:\S+ ){0,4}(?:for (?:\S+ ){1,2}(?:years|decades)|from (?:heaven|above|beyond)|in (?:1[5-9]|20)\d\d)"
    r"|\w+ (?:\S+ ){0,3}the (?:year|summer|winter) (?:@\d+|they|we|before)|\w+ (?:out of|from) the (?:locket|album)"
    r"|(?:gave|lost|took) @\d+'s (?:own )?life|met @\d+'s (?:end|death|fate)"
    r"|(?:shattered|burned|sank|broke|exploded)[.,])(?!\w)"
)
_OF_A_BODY = re.compile(  # what a body does, where the sentence shows that it is one
    r"(?:star|gaz|look|smil|grinn?|seem|float|drift|bobb?|wash|surfac|slump|sprawl|loll|roll|sway|dangl|stiffen|cool"
    r"|wait|arriv|return|travell?|join|sagg?|lean|fac|stay|sleep|sit|hang|wear|come|go)(?:ed|e?s|ing)\b"
    r"|(?:sat|slept|swung|wore|came|went|rode|held|sank|slid|made|took|felt)\b"
)
_DEATH_SIGNS = re.compile(
    r"\b(?:unseeing|sightless\w*|lifeless\w*|glassy|corpse|(?:the|'s) body|coffin|casket|shroud\w*|bier|hearse|urn|slab"
    r"|morgue|mortuary|undertakers?|churchyard|graveyard|cemetery|grave|vault|tomb|crypt|in death|dead|face[- ]down"
    r"|cold and (?:still|stiff)|stiff and cold|noose|gallows|rafters?|throat (?:cut|slit)|laid out|funeral|burial"
    r"|(?:into|in|under|beneath) the (?:ground|earth|sod|yews?)|washed (?:up|ashore)|at nothing|without seeing)\b"
    r"|\b(?:until|till|and|before) (?:@\d+|the \w+|someone) (?:closed|shut|covered) @\d+'s (?:eyes|face)"
)
_PLURAL_SUBJECT = re.compile(  # "the Venn boys laughed": the name is no subject
    r"(?!(?:look|seem|get|feel|become|grow|remain|stand|sit|lie|arrive|return|appear|act|stay|wake|come|turn)s)\w+s "
    rf"(?:\w{{2,}}[^e]ed|were|are|had|have|lay|fell|grew|hung|{either(IRREGULAR)})\b"
)
_DEED = re.compile(  # verbs that are deeds only with these words after them
    r"(?:left|leaves) (?:the (?:room|table|house|hall|kitchen|inn)(?! to)|at |without|for the|in a )"
    rf"|(?:appear|vanish|disappear)(?:ed|e?s) (?:at|in|into|on|from|behind|through|round|around) the (?!\w*paper)"
    rf"|(?:is|was){ADVERBS} (?:(?:at|in|on|by) the {_ROOM}|seated|awake|busy|the first to|on @\d+'s feet)\b"
    r"|ha[sd] just (?:come|arrived|returned|entered|finished|sat|walked)|(?:fell|falls) (?:into step|to \w+ing)"
    rf"|(?:was|seemed|became|grew|looked){ADVERBS} {_MOOD}(?:,? and| now| by| at| to)"
    r"|(?:did not|didn't|made no|gave no) (?:answer|reply|look up|wait),? (?:but|at once|at first)"
    r"|had (?:breakfast|lunch|supper|dinner|tea) with|knew the way and|fell (?:upon|silent|asleep (?:in|at|by) the)"
    r"|(?:lay|lies) (?:awake|back and|down (?:on|@\d+'s (?!life)))"
    r"|(?:rested|rests|buried) @\d+'s (?:hands?|head|chin|elbows?|face)"
)
_GOES = """came comes walked walks stood stands sat sits strode stumbled stepped ran rode rushed burst crept marched
    limped staggered hurried waited knelt leaned emerged appeared strolled trotted climbed sprang crouched"""
_REACTS = r"(?:nodded|smiled|shrugged|laughed|grinned|frowned|sighed|winked|bowed|waved|(?:was|is|stood|sat) \w+ing)"
_MOVES = IRREGULAR - {"bore", "wore", "held", "felt", "kept"} | words(
    "boomed called closed gripped tightened narrowed tapped grabbed pressed drummed widened flashed twinkled sounded"
)
_SEEN = r"(?:saw|sees?|found|finds|watched|watches|heard|hears|spotted|noticed|met|passed)"
_SHOWN = [  # ways to show someone at work in which the name does not come before its verb
    re.compile(pattern)
    for pattern in (
        rf"\"\" ?(?:{either(SPEECH)}|(?!remembered|quoted)\w+ed|put in|went on|began) (?:old )?{WHO}",
        rf"(?:\b(?:in|there|out|then)|(?:^|, (?:and )?){_PLACE}(?: [\w@'-]+){{1,6}},?) {either(_GOES.split())} {WHO}",
        rf"\b{_SEEN} {WHO} (?!lying|hanging|floating|missing|during|dying|being|\w*thing)\w+ing\b",
        rf"\b(?:saw|watched|heard) {WHO} (?:come|go|enter|walk|cross|climb|open|run|step|laugh|call|shout|leave)\b",
        rf"\b(?:joined|greeted|followed|met|interrupted|accompanied|let in|admitted|opened|served) by {WHO}",
        rf"\b(?:argue[ds]|dine[ds]|dance[ds]|chatted|breakfasted|lunched|shook hands|played \w+) with {WHO}",
        rf"\b{_SEEN} {WHO} (?:at|in|on|by) the {_ROOM}, (?!lying|hanging|dying)\w+ing\b",
        rf"\b(?:was|came) an? (?:\w+ )?(?:shout|cry|laugh|grunt|roar|snort|chuckle|groan) from {WHO}",
        rf"(?<!had )\b(?:hand(?:s|ed)|pass(?:es|ed)|toss(?:es|ed)) {WHO} (?:the|an?|@\d+'s) (?!\w+ (?:before|after))",
        rf"(?<!had )\bhand(?:s|ed) (?:the|an?|@\d+'s) (?:\w+ ){{1,2}}to {WHO}",
        rf"(?<!had )\b(?:confront(?:s|ed)|interrogate[sd]|interview(?:s|ed)|questions|persuades|bribes"
        rf"|threatens|meets|hires|(?:quarrels|bargains|negotiates|fights|plots|eats|drinks|travels) with) {WHO}",
        rf"\bit was {WHO} who (?!had|died|was)",
        rf"{WHO}, who{ADVERBS} {_REACTS}\b(?<!lying)(?<!dying)(?<!missing)",
        rf"\bwhere {WHO} (?:was|is|stood|sat){ADVERBS} (?!lying|dying)\w+ing\b",
        rf"{WHOSE} (?:\w+ )?(?:voice|laugh|hands?|fingers|footsteps|boots|arms?|fist|eyes){ADVERBS} "
        rf"{either(_MOVES)}\b(?! back to|.*\bin @\d+'s (?:ears|head|mind))",
        rf"\"\" ?came {WHOSE} (?:\w+ )?(?:voice|reply|answer)(?:{CLOSE}| from)",
    )
]
_KEEPS_COMPANY = re.compile(  # what takes a living parent or spouse
    r"(?<!had )\b(?:hugg(?:s|ed)|kisse[sd](?=.* goodbye)|phone[sd]|text(?:s|ed)"
    r"|(?:dined|danced|argued|chatted|lives|sat(?: \w+){0,3}) with) "
    rf"{WHOSE} (?P<kin>mother|father|mom|mum|dad|husband|wife|parents)(?!['-]|,? @)\b"
)
_USE = re.compile(
    r"(?<!had )\b(?:dr[ea]ws?|wield(?:s|ed)|sw[ui]ngs?|rais(?:es|ed)|lift(?:s|ed)|use[sd]|board(?:s|ed)|fire[sd]|lit"
    r"|lights|open(?:s|ed)|unsheathe[sd]|consult(?:s|ed)|r[oi]des?|sail(?:s|ed)|steer(?:s|ed)|mount(?:s|ed)"
    r"|grip(?:s|ped)|brandishe[sd]|dr[oi]ves?|w(?:ore|ears)|(?:pick(?:s|ed)|held|holds|took|takes|pulled) (?:up|out)"
    rf"|(?:climb|stepp?)(?:s|ed) (?:into|onto|aboard)) {WHO}"
)


def acts_in(sentence: Marked) -> Iterator[Claim]:
    text, mentions = sentence.text, sentence.mentions
    for found in _SUBJECT.finditer(text):
        who, kin, start = mentions[int(found["who"])], found["kin"] or "", found.start()
        is_named = who.name and (kin or not who.pronoun)
        if is_named and _is_deed(found) and _OPENING.search(text[max(0, start - 60) : start]) and _is_now(text, start):
            yield Claim("acts", who, KIN.get(kin, kin), found["deed"], confidence=0.75 if kin else 0.9)
    for found in _KEEPS_COMPANY.finditer(text):
        if not _DEATH_SIGNS.search(text) and _is_now(text, found.start()):
            yield Claim("acts", mentions[int(found["who"])], KIN.get(found["kin"], found["kin"]), confidence=0.7)
    if not any(each.known and not each.pronoun for each in mentions):
        return
    for pattern in (*_SHOWN, _USE):
        for found in pattern.finditer(text):
            who = mentions[int(found["who"])]
            is_body = pattern is not _USE and _DEATH_SIGNS.search(text) and '""' not in found[0]
            if not who.pronoun and not is_body and _is_now(text, found.start()):
                yield Claim("acts", who, value=USED if pattern is _USE else "", confidence=0.8)


def _is_deed(found: re.Match[str]) -> bool:
    verb, deed = found["verb"], found["deed"]
    if _PLURAL_SUBJECT.match(deed) or (_OF_A_BODY.match(deed) and _DEATH_SIGNS.search(found.string)):
        return False
    is_verb = verb in IRREGULAR or (verb.endswith(("ed", "s")) and verb not in STILL and verb not in FUNCTION)
    return bool(_DEED.match(deed) or ((found["ongoing"] or is_verb) and not _NO_DEED.match(deed)))


def _is_now(text: str, position: int) -> bool:
    """Whether the sentence tells this as happening, and has not gone back in time first."""
    if _CITED.match(text, max(0, position - 3)) or _REPORTED.match(text, position):
        return False
    is_earlier = _PAST.search(text, 0, position) and not _AT_THAT_MOMENT.search(text, 0, position)
    return not is_earlier and is_asserted(text, position)
