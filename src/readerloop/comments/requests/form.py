"""Wishes about the form of chapters: their length, cliffhangers, recaps and viewpoints."""

from collections.abc import Iterator
from typing import Literal

from readerloop.comments.reading import Request
from readerloop.comments.requests.amounts import amounts
from readerloop.comments.requests.findings import Axes, Found, is_denied, is_hearsay
from readerloop.comments.requests.frames import Frames
from readerloop.comments.requests.sentences import Sentence

_CHAPTER = "(chapter*|update*|part*|post*|release*)"
_THEY = f"({_CHAPTER}|this|it|they|them|these|this one|that|one*)"
_SEEM = "(is|are|was|were|s|feel*|felt|seem~|(is|are|keep*) getting|(have|has) (been|gotten|got|become)|get*|got|be|)"
_A_BIT = "(a (bit|little|tad|little bit)|way|far|much|so|alot|still|always|all|kind of|rather|)"
_WISHED = "(wish|hope|hoping|want|prefer|like|love|could|should|can|make|need*|please|if|write|try|keep|would)"
_TINY = "(short|small|tiny|brief)"

_LONGER = Frames(f"""
    (longer|bigger|lengthier|meatier|larger|beefier|fuller) {_CHAPTER}; {_WISHED} ... {_CHAPTER} ... (longer|bigger);
    {_CHAPTER} (could|should|need* to|can|must|have to) be {_A_BIT} (longer|bigger);
    (make|wish) {_THEY} (was|were|) {_A_BIT} longer;
    {_CHAPTER} (_|) (_|) {_SEEM} {_A_BIT} (too|to|so|awfully|painfully|criminally|ridiculously|way|rather) {_TINY};
    {_CHAPTER} {_SEEM} {_A_BIT} {_TINY} !(and sweet|but (sweet|good|great)|story*);
    {_CHAPTER} (is|are|keep*|have been|seem* to be) (getting|becoming) (shorter|smaller);
    (^|{_THEY} {_SEEM}) {_A_BIT} (too|to) short !(for|to|a|of|on|tempered|lived); ^ (so|why so) short $;
    why (is|are|was) ... (so|this) short; (such|another|what|too) (a|) short {_CHAPTER}; too short (of|) a {_CHAPTER};
    ({_CHAPTER}|they|it) (arent|isnt|wasnt|are never|not) long enough; (merge|combine) ... {_CHAPTER};
    (increase|double|up|raise|extend|higher|bigger|more) (the|your|) (chapter|) (word count|wordcount|length);
    more (words|content|pages) (per|in each|a|in a|in the|in every) {_CHAPTER};
    (lengthen|extend) (the|your|) {_CHAPTER};
    (rather|prefer|want|need|please|give us|write|miss) ... (long|meaty|big|full length) {_CHAPTER};
    {_CHAPTER} ... (over|ends|ended) (too (soon|quickly|fast)|before it); (barely|hardly|only) (a|) half a {_CHAPTER};
    (tired of|sick of|hate|stop|no more|enough) ... {_TINY} {_CHAPTER}; ^ longer (next time|ones|) (,|) please;
    ^ (a bit|bit|a little) short $; please longer;
    (another|extra|more|few more) (#|thousand|few hundred|_ thousand|_ hundred) words; {_CHAPTER} ... only # words;
    {_CHAPTER} (keep*|are|is|have been) shrinking;
    {_CHAPTER} ... (twice as long|double the (length|size)|twice the (length|size)); blink~ and ... over;
    {_CHAPTER} (was|is|are) over (before|in|so|too); (that is|is that) (it|all) , ... short;
    # words (is|isnt) (not|barely|hardly|too|) (enough|short|a chapter); # words , which is (barely|not|hardly);
    ^ (a (bit|little|tad)|kind of|) short {_CHAPTER} (today|again|$); {_CHAPTER} length ... (short|increase~|longer)
""")
_SHORTER = Frames(f"""
    (shorter|smaller|briefer|bite sized) {_CHAPTER}; {_WISHED} ... {_CHAPTER} ... (shorter|smaller);
    {_CHAPTER} (could|should|need* to|can|must|have to) (be|have been|stand to be) {_A_BIT} (shorter|split|halved);
    (make|wish|keep) {_THEY} (was|were|) {_A_BIT} shorter; keep (the|your|) {_CHAPTER} (short|brief|under);
    {_CHAPTER} (_|) {_SEEM} {_A_BIT} (too|to|overly) (long|lengthy|big) !(ago|to (come|arrive|release));
    {_CHAPTER} (is|are|was|were|feel*|felt) a (bit|little|tad) (long|lengthy); ^ (that is|this is|) {_A_BIT} too long $;
    (split|break|divide|cut|chop) (up|) ({_THEY}|(the|these|this|your) (long|) {_CHAPTER}) (up|) (in half|in two|into);
    (shorten|split|trim|halve) (up|) (the|your|these|) {_CHAPTER}; ^ shorter (,|) please; please shorter;
    {_CHAPTER} ... half (as long|(this|the) (size|length)); in (smaller|shorter) (pieces|chunks|parts|bites);
    (reduce|lower|cut|halve|decrease) (down|) (the|your|) (chapter|) (word count|wordcount|length)
""")
_WAITING = Frames("(wait~|gap*|break*|time|hiatus|life|been|between) !(to read|up|the|them|these|it)")
_ENJOYED = Frames("(love~|enjoy~|liked|thanks|thank|yay|appreciate~|nice|finally|dont mind|sorry) !(to|it if|if)")
_ASKS = Frames("would; please; wish; hope; want; could; more; but; too; prefer; better")

_NAMES = {
    "cliffhangers": Frames("cliffhanger*; cliff*; cliffing; cliffed"),
    "recaps": Frames("""
        recap~; recapping; summary*; refresher*; previously on; (reminder*|rehash~) of (what|the (last|previous))
    """),
    "viewpoints": Frames("pov*; point* of view*; narrators; head (hopping|hop*); headhopping; side of the story"),
}
_LEFT_HANGING = "(leave|leaving|left|keep|keeping) (us|me|readers|it|) (hanging|dangling|on a cliff)"
_SWITCH = "(switch~|jump~|chang~|change~|hop~|shift~|swap~|bounce~|alternate~|flip~)"
_VIEW = "(pov*|point* of view*|narrator*)"
_STOP = (
    "(stop|quit|dont|hate|tired of|sick of|enough|no more|not a fan of|dislike|too (much|many)|less|fewer|cant stand)"
)
_WANT = """
    (want|wish|hope|hoping|need|would (love|like|be (nice|great|cool|interesting|fun|good))|can (we|you|i)|would you
    |consider|it would be|could (we|you|i|each|every)|please|add|give (us|me)|should|how about|will (we|there)|any
    chance|do a|write a)
"""
_OWN_FRAMES: list[tuple[str, Literal[-1, 1], Frames]] = [
    (
        "cliffhangers",
        -1,
        Frames(f"""
            {_STOP} ... ({_LEFT_HANGING}|cliffhanger*|cliffs|cliffing); (why|must|do you have to) ... cliffhanger*;
            (every|each) (single|) chapter ... (cliffhanger|cliff); another (cliffhanger|cliff $);
            (cliffhanger*|cliffs) ... (annoying|cheap|old|tiring|exhausting|frustrating|killing the|ruin~|unnecessary);
            (let|have) (a|one|the) chapter (end|finish); ^ (finish|end) (a|the) (scene|fight) (for once|before|in one);
            (stop|quit|dont) (end|ending|cutting|cut) ... (mid|in the middle|like (that|this)|right (when|before)|best
                part);
            (finish|resolve) (a|the) scene before
        """),
    ),
    (
        "cliffhangers",
        1,
        Frames(f"{_LEFT_HANGING} ... more; keep (the|those) cliffhangers coming; ^ end on a (hook|cliffhanger)"),
    ),
    (
        "recaps",
        -1,
        Frames(f"""
            {_STOP} ... (recap~|recapping|summarising|summarizing|reminding (us|me)|retelling|rehashing);
            (dont|no) need ... (recap*|reminder*|be reminded|remind|summary|retell|rehash|repeat)
        """),
    ),
    (
        "recaps",
        1,
        Frames(
            f"""
                {_WANT} ... (_|) (recap*|summary|refresher|previously on|§ at the top|reminder of what);
                (recap|summary) ... (would|please)
            """
        ),
    ),
    (
        "viewpoints",
        -1,
        Frames(f"""
            (stick|keep|stay) (it|) (to|with|in) ... {_VIEW}; (stick|stay) (to|with|on) (the|) mc;
            (another|not another) {_VIEW} {_SWITCH}; {_VIEW} {_SWITCH} again;
            (one|single) {_VIEW} (is|would be|only|please);
            {_STOP} ... ({_SWITCH} ... {_VIEW}|{_VIEW} {_SWITCH}|povs|head hopping|points of view);
            ({_VIEW} {_SWITCH}|{_SWITCH} ... {_VIEW}|head hopping|povs) ... (confusing|confuse*|jarring|annoying|dizzy
                |whiplash|distracting|hard to|too (much|often)|ruin~|kill~)
        """),
    ),
    (
        "viewpoints",
        1,
        Frames(f"""
            {_WANT} ... (_|) (_|) (pov*|point* of view*|side of (the story|things)|s side|narrators);
            {_WANT} ... (chapter|scene|interlude) (from|in) (his|her|their|@ s|the _ s) (head|side|eyes|$);
            {_VIEW} (chapter|) (,|) please; {_WANT} ... (through|from) ... eyes;
            {_VIEW} ... would be (nice|great|cool|interesting|amazing|fun|good)
        """),
    ),
]


def form(sentence: Sentence, axes: Axes) -> Iterator[Found]:
    yield from _length(sentence)
    for subject, direction, frames in _OWN_FRAMES:
        for hit in frames.find(sentence):
            is_turned = is_denied(sentence, hit.start, 2) or _KEEPS.within(sentence, hit.start - 2, hit.stop)
            if not is_hearsay(sentence, hit.start) and not is_turned:
                yield Found(hit.start, hit.stop, Request("form", subject, direction))
    for subject, names in _NAMES.items():
        for name in names.find(sentence):
            for amount in amounts(sentence):
                if amount.source is sentence and amount.thing.start <= name.start <= amount.thing.stop:
                    yield Found(amount.start, amount.stop, Request("form", subject, amount.direction))


_KEEPS = Frames("""
    dont (mind|stop|hate|care|get|know|understand|think); stop being; in other; if you need; dont be (afraid|scared|shy)
""")


def _length(sentence: Sentence) -> Iterator[Found]:
    directions: tuple[tuple[Literal[-1, 1], Frames], ...] = ((1, _LONGER), (-1, _SHORTER))
    for direction, frames in directions:
        for hit in frames.find(sentence):
            start, stop = sentence.clause(hit.start, hit.stop)
            is_content = _ENJOYED.within(sentence, start, hit.start + 1) and not _ASKS.within(sentence, start, stop)
            is_other = _WAITING.within(sentence, start, hit.stop) and "longer" not in sentence.words[hit.start : stop]
            if not (is_content or is_other or is_hearsay(sentence, hit.start) or is_denied(sentence, hit.start, 2)):
                is_sure = not {"chapter", "chapters", "please", "word"}.isdisjoint(sentence.present)
                is_sure = is_sure or sentence.is_brief_comment
                yield Found(hit.start, hit.stop, Request("form", "length", direction, sure=is_sure))


_COMPLAINS = Frames(f"""
    {_STOP};
    (annoying|annoyed|cheap|tiring|exhausting|frustrating|confusing|confused|jarring|unnecessary|pointless|boring);
    (padding|filler|waste~|skip~|skim~|mercy|cut|lose|drop|ditch|tone|ease|constant*|overuse~|overused|dont need|no
        need);
    (every|each) (single|other|) (chapter|time|one|paragraph); (getting|get*|got) old; (hard|difficult) to; lose track;
    (cant|never) (take|tell|handle|bear|keep|follow);
    (neednt|wasted|stick|spare|dizzy|whiplash|old|lost|trust|sick|unfair);
    (pick|choose|only|stay (in|with)) one; only care; can go $; i (do|can|still|already|) remember;
    (wearing|wear*|worn) (thin|me|out); without; ban;
    (isnt|arent|not) (needed|necessary|for me|working|helping);
    (headache|stop caring|too many|gimmick*|trick|crutch|manipulative|redundant|tedious|tired)
""")
_INVITES = Frames(f"""
    {_WANT}; (more|other|another|second|different) ... (welcome|nice|please); would (be|help); miss; live for;
    now and then; for a change; (forget|forgot); bring on; ^ let; could (he|she|they|@|the _) (have|get); would save;
    (handy|helpful|useful)
""")
_DARES = Frames("""
    dont be (afraid|scared|shy); (wouldnt|wont) (mind|say no|hurt|object|complain|go amiss);
    (dont|never) (drop|lose|cut|ditch|stop) (them|it|those); (cant|never) (get enough|remember)
""")
_HABITS = Frames("""
    (the|these|those|your|constant) (cliffhangers|recaps|narrators|povs|pov (swaps|switches|changes|shifts))
""")
"""A reader who speaks of these, and says nothing kind, is most often tired of them."""
_LIKED = Frames("""
    (love~|like|enjoy~|great|good|nice|best|perfect|help~|helpful|useful|thanks|thank|amazing|brilliant|fun|work*
        |hooked|worth|killing me|evil|lifesaver|godsend|handy|clever)
""")
_SIGNS = {
    "cliffhangers": Frames(f"""
        (leave|leaving) (me|us) (dangling|hanging|in suspense|gasping); mid (scene|sentence|fight|air);
        (hook|hooks) at the end; (nail biting|suspenseful|open|tense) (chapter|) endings;
        cliffhanger*; (cliff kun|cliffs|(the|another|a|these) cliff $); {_LEFT_HANGING};
        (end*|ending*) on a (hook|cliff);
        (chapter*|one*) ... (end*|stop*|break* off|cut* off) (mid|in the middle|right (before|when|as))
    """),
    "recaps": Frames("""
        where we left off; recap~; recapping; refresher*; previously on; (summary|summaries|reminder*) (of|at);
        catch up; (remind*|tell*|telling) (me|us) (again|(of|) (what|where|who)); story so far;
        (last|previous) chapter (explained|repeated|retold|summarised|summarized);
        § (paragraph|section|blurb|bit|line) (would|at the); what happened (last|before);
        (going over|retell*|retelling|rehash~|summarising|summarizing|recount~) (what|the (last|previous)|last
            |everything)
    """),
    "viewpoints": Frames("""
        pov*; point* of view*; narrator*; head (hopping|hop*); headhopping; side of (the story|things); whose head;
        (inside|in|into|through|from|between) ... (s|elses|other|different|one|another) (head*|eyes|mind*); narrate~;
        who is (talking|speaking|narrating|telling)
    """),
}
_OF_SIZE = Frames(f"""
    {_CHAPTER} ... ({_TINY}|shorter|shortness|length|word count); ({_TINY}|shorter) {_CHAPTER}; word count;
    that is (it|all) , $; (like|only|barely|about) (#|two|three|four|five) (paragraphs|sentences|minutes to read);
    (big|long) enough to; (felt|feel*|was|is) (so|a bit|a little|kind of) short $;
    {_CHAPTER} ... (snack*|crumb*|morsel*|appetiser*|appetizer*|teaser*|thin|skimpy|slight|slim|stingy|bite sized);
    (up to|at least|closer to) # (k|) words; {_CHAPTER} with more; (twice|double) (the|as) (size|length|long);
    {_CHAPTER} (end*|stop*) (as|when) i; {_CHAPTER} (was|were) doubled;
    {_CHAPTER} ... (sink|settle|get lost) (into|in); (mouthful|nibble|sliver|scrap) ... (,|) (this|of a) {_CHAPTER};
    (bulk|beef|fatten|pad|stretch|flesh) ... {_CHAPTER}; more ... (per|each|in every|in each) {_CHAPTER};
    {_CHAPTER} ... (more|extra) (pages|words|meat|room|heft|paragraphs|substantial|generous|filling);
    {_CHAPTER} ... (over|gone|end*|done|finished) (as soon|before|in (a|#|two|three|five|seconds|minutes));
    (barely|hardly|only) (sat|settled|started|begun|got) ... (over|ended|end*|finished)
""")
_OF_BULK = Frames(f"{_CHAPTER} ... (so long|huge|an hour|one sitting|# minutes); wall of text")
_OF_EXCESS = Frames(f"""
    {_CHAPTER} ... (_|) (,|) (they are|) (ballooned|enormous|massive|novella*|marathon*|bloated|endless|mammoth
        |doorstop*
        |gigantic|unwieldy|overlong);
    (cant|never|struggle to|hard to|no time to) (finish|get through|fit) (a|one|the|these|each) (whole|) {_CHAPTER};
    {_CHAPTER} ... (lose|shed|cut|trim~|drop|fewer|half) ... (words|pages|third|length|size); fewer (words|pages);
    {_CHAPTER} ... (_|) (two|three|several|multiple) (sittings|days to|goes); {_CHAPTER} ... long side;
    {_CHAPTER} (this|that) (long|big|size); {_CHAPTER} ... at this (length|size);
    (tighter|leaner|slimmer|snappier) {_CHAPTER}; {_CHAPTER} i can (finish|read) (in|on|over);
    {_CHAPTER} (run*|go|goes|ramble*|sprawl*) on; (down to|under|at most|cap ... at) # (k|) words
""")
_RESOLVES = Frames(f"""
    (end|finish|close) (a|the|one|each) {_CHAPTER} ... (resolved|resolution|calm|quiet|closure|peace|properly|settled)
""")
_SWEET = Frames("""
    length is (right|perfect|fine|good|great|ideal); short (and|but) (sweet|good|great|nice);
    (love~|perfect|great|good) ... length; (thanks|thank you) for
""")


def guess_form(sentence: Sentence) -> Iterator[Found]:
    """A word for a form, with words of complaint or of invitation in its sentence or the next."""
    near = [
        each for each in (sentence, sentence.next, sentence.previous if sentence.is_brief_comment else None) if each
    ]
    for subject, signs in _SIGNS.items():
        for hit in signs.find(sentence)[:1]:
            if is_hearsay(sentence, hit.start) or _ENJOYED.within(sentence, hit.start - 4, hit.start):
                continue
            for each in near:
                if _COMPLAINS.find(each) or _INVITES.find(each) or _DARES.find(each):
                    direction: Literal[-1, 1] = -1 if _COMPLAINS.find(each) and not _DARES.find(each) else 1
                    yield Found(hit.start, hit.stop, Request("form", subject, direction, sure=False))
                    break
            else:
                if sentence.is_brief_comment and _HABITS.find(sentence) and not any(map(_LIKED.find, near)):
                    yield Found(hit.start, hit.stop, Request("form", subject, -1, sure=False))
    for hit in _RESOLVES.find(sentence)[:1]:
        yield Found(hit.start, hit.stop, Request("form", "cliffhangers", -1, sure=False))
    if (hits := _OF_EXCESS.find(sentence)) and not _ENJOYED.find(sentence):
        yield Found(hits[0].start, hits[0].stop, Request("form", "length", -1, sure=False))
    elif (hits := _OF_SIZE.find(sentence)) and not _SWEET.find(sentence) and not is_hearsay(sentence, hits[0].start):
        yield Found(hits[0].start, hits[0].stop, Request("form", "length", 1, sure=False))
    elif (hits := _OF_BULK.find(sentence)) and any(_COMPLAINS.find(each) for each in near):
        yield Found(hits[0].start, hits[0].stop, Request("form", "length", -1, sure=False))
