"""Whether a deed sums up a stretch of time, or is a moment in a scene: something that an onlooker sees or hears."""

import re
from collections.abc import Sequence

from readerloop.checks.prose.lexicon import SPEECH, words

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
