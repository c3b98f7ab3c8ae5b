"""The ways to ask for more or less of something, whatever it is."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from readerloop.comments.requests.findings import is_denied, is_hearsay
from readerloop.comments.requests.frames import Frames, Hit
from readerloop.comments.requests.sentences import Sentence
from readerloop.comments.requests.subjects import FORM_WORDS, TOPICS
from readerloop.comments.requests.things import PRONOUNS, Thing, last_among, last_named, things_at

_STRANDS = (TOPICS | FORM_WORDS) - {"scene", "scenes", "character", "characters", "world", "life", "side", "arc"}
_SOME = "(a (bit|little|few|little bit|tad|touch)|some|much|many|way|far|alot|lots|a good (bit|deal)|loads|so much|)"
_WANT = """
    ((^ i|^ we|^|think (i|we)) (want|need|demand|crave|prefer|vote for)|would (love|like|prefer|enjoy|appreciate|welcome
    |rather)|would have (liked|loved|preferred)|wouldnt mind|would (happily|gladly|) (read|take)|(could|can) (stand|use
        |do
    with|live with)|(hope|hoping|wish|hopefully) (for|to|we|you|i|there|it|the author|that (we|you|there))|wish~ for|(i
    |we) wanted|(can|could|will) (we|i|you)|(^|you) (give|show|tell) (me|us)|(story|book|it|this|novel|fic) (needs
    |needed)|^ needs|(you|we|there|author|story) should|(be|been) (nice|great|good|cool|fun|better|interesting) (to|if
    (we|you|there))|how about|any chance of|lets|(^|you) (add|write|include|do|show|put|bring)|here for|begging for
    |dying for|as wanting|asking for|ready for)
"""
_HAVE = """(to|will|could|would|can|) (get to|) (see|get|have|read|hear|learn|know|explore|add|write|show|include|do|be
    |give us|spend|is|are|was|were|had|got|saw|seeing|)"""
_SPACE = """(screen time|screentime|page time|pagetime|time|attention|focus|spotlight|scenes|chapters|space|room|love
    |role|part|development|appearances|lines|depth|pages|presence|moments)"""
_ON = "((time|focus|scenes|chapters|attention|detail*|info|information|emphasis) (on|with|for|about|to|of|from)|from|)"
_DULL = """(boring|tedious|tiresome|annoying|excessive|dull|pointless|unnecessary|a slog|a chore|exhausting|overdone
    |(getting|got) (old|stale|boring|tiring|tiresome|annoying|tedious)|too (much|long)|wasted space|a waste|overkill
    |uninteresting|dragging|filler|tiring|a drag|insufferable|cheap|a bit much)"""
_IS = "(is|are|was|were|feel*|felt|get*|(have|has) (been|become|gotten)|(is|are) (getting|becoming|starting to get))"

_MORE = Frames(f"""
    {_WANT} {_HAVE} {_SOME} (more|extra) {_ON} >; ^ {_SOME} more {_ON} > ... (,|) (please|would be|wouldnt hurt);
    please {_SOME} more {_ON} >; (not|isnt|arent|wasnt|never|dont (get|see|have)) (nearly|) enough {_ON} >;
    < (deserve*|need*|should (get|have)|could use) (a|) {_SOME} (more|bigger|larger|greater) {_SPACE};
    < (deserve*|need*|should (get|have)) (his|her|their|its|a) own (chapter*|arc|story|spinoff|spin off);
    (give|giving) > ... (more|a bigger|a larger) {_SPACE}; (wish|hope) > ... (got|get*|had|has) {_SOME} more {_SPACE};
    (^|you|to|should|we) (focus|concentrate|spend|expand|elaborate) {_SOME} (more|) (time|) on >;
    (^|you|to|should|we) (go|dig|dive|delve) (deeper|more|further) (into|in|on) >; (^|you|should) (explore|flesh out) >;
    (^|you|should) (use|show|feature|include|explore|develop) > _ (_|) (_|) more (often|$); twice as (much|many) >;
    (i|we) miss >; < (is|are) (so|criminally|) (underused|underutilized|underutilised|sidelined|neglected|wasted $);
    (hardly|barely|rarely|never) (see|get|hear from) > ... anymore; (can|could|lets|please) (we|) (get|go) back to >;
    ^ (get|go) back to >; (hope|want|love|like) (to see|we see|we get to see) > _ (_|) (again|more);
    keep (the|those|these) > ... coming; (^|you|should) lean (more|harder|) into >; (put|have|bring) > _ (_|) in more;
    (vote|petition|plea) for more (of|) >; (came|here) for > ... more;
    < need* to (show up|appear|be in it|be around|feature) more; (more focus on|more time with|starving for) >;
    when (will|do|are) we (going to|) (see|get) > @ (again|back);
    < (is|are) (the best|my favourite) (part|thing|character|parts) ... (,|) more; (hope|hoping) (for|we get) more >;
    (^|put|and) > @ (up front|front and (centre|center)|in the spotlight);
    (hope|wish) > @ (shows up|appears) (more|again)
""")
_BARE_MORE = Frames(f"^ {_SOME} more {_ON} >; (less|fewer) _ (_|) more >")
_LESS = Frames(f"""
    {_WANT} {_HAVE} {_SOME} (less|fewer) {_ON} >; ^ {_SOME} (less|fewer) {_ON} > ... (,|) (please|would be);
    please {_SOME} (less|fewer) {_ON} >; too (much|many) {_ON} >; ^ enough (with|of|about) >; (^|have) no more >;
    (^|you|to|should|we) (cut|scale|dial|tone|pull|ease|hold|slim) (back|down|off|up) (on|with|) >;
    (^|you|to|should|we) (tone|dial|scale|cut|rein) > ... (down|back|in) ($|a|to); go (easy|easier|lighter) on >;
    (^|you|should|we) (reduce|limit|minimize|minimise|trim|shorten|skip|drop|cut|lose|ditch|lay off|wrap up) >;
    (^|you|we) (stop|quit) (with|focusing on|spending ... on|wasting ... on|dwelling on) >; do without >;
    (tired|sick|bored) (of|with|by) (reading|hearing|seeing|) >; fed up with >; had (my fill|enough) of >;
    (focus|spend) (less|too much) (time|) on >; < (take*|taking|took|eat*|hog*) (up|) (way|far|) too much;
    < (get*|getting|has|have) (way|far|) (too much {_SPACE}|more {_SPACE} than); bogged down (in|by|with) >;
    nobody (asked for|cares about|wants) >; (dont|couldnt) care (less|) (about|for) >; put > ... in the background;
    (dont|do we) need (so|this|that|as) (much|many) >; (give|giving) > ... less {_SPACE}; < need* less {_SPACE};
    keep > ... to a minimum; (bit|little|too|way|rather) heavy on >; (less|reduce the) (emphasis|focus) on >;
    < (took|take*) up (alot|much|a bit|) less; could do with (alot|far|) (fewer|less) (of|) >;
    (so|this) much > ... (,|) (ugh|why); why is > ... in every (scene|chapter);
    (can|could) we (move on|get away|be done|take a break) (from|with) >;
    (when|hope) (will|does|is|) > ... (arc|subplot) (end*|is over|be over|wraps up);
    (half|most of) the chapter (is|was) >; < (has|have) (gone on|dragged on|overstayed);
    < need* to (end|be over|wrap up|be (cut|shorter|toned));
""")
_BARE_LESS = Frames(f"""
    ^ {_SOME} (less|fewer) {_ON} >; more _ (_|) (less|fewer) >; < {_IS} (so|a bit|a little|way|kind of|) {_DULL};
    < (bore*|make* my eyes glaze) (me|over); (i|^) (always|keep|started|) (skip~|skim~) (over|through|past|) >;
    ^ enough > _ (_|) (already|please|$); < (drag*|dragged) (on|$)
""")


class Amount(NamedTuple):
    """A wish for more or less of a thing, which is named in `source`: this sentence, or the one before."""

    start: int
    stop: int
    source: Sentence
    thing: Thing
    direction: Literal[-1, 1]
    is_plain: bool
    """Whether the wording asks outright. "More walls of text" may only be a remark."""


_WAYS: tuple[tuple[Frames, Literal[-1, 1], bool], ...] = (
    (_MORE, 1, True),
    (_LESS, -1, True),
    (_BARE_MORE, 1, False),
    (_BARE_LESS, -1, False),
)


def amounts(sentence: Sentence) -> Iterator[Amount]:
    for frames, direction, is_plain in _WAYS:
        for hit in frames.find(sentence):
            source, things = _things(sentence, hit)
            if things and not is_hearsay(sentence, hit.start) and not is_denied(sentence, hit.start, 3):
                for thing in things:
                    place = thing if source is sentence and not _is_pronoun(sentence, hit) else hit
                    start, stop = min(hit.start, place.start), max(hit.stop, place.stop)
                    yield Amount(start, stop, source, thing, direction, is_plain)


def _is_pronoun(sentence: Sentence, hit: Hit) -> bool:
    at = hit.after if hit.after is not None else (hit.before or 1) - 1
    return sentence.words[at + (sentence.words[at] == "of")] in PRONOUNS


def _things(sentence: Sentence, hit: Hit) -> tuple[Sentence, list[Thing]]:
    if things := things_at(sentence, hit):
        return sentence, things
    if not _is_pronoun(sentence, hit) and (hit.after is None or sentence.words[hit.after] not in (",", "please")):
        return sentence, []
    if {"him", "her", "he", "she"}.isdisjoint(sentence.words[max(hit.start - 1, 0) : hit.stop + 2]):
        is_chapter = not {"that", "this", "it"}.isdisjoint(sentence.words[hit.after or hit.start : hit.stop + 2])
        return (sentence, []) if is_chapter else last_among(sentence, hit.start, _STRANDS)
    return last_named(sentence, hit.start + 1)
