"""Wishes for more or less of a character or a topic."""

from collections.abc import Iterator
from typing import Literal

from readerloop.comments.reading import Request
from readerloop.comments.requests.amounts import Amount, amounts
from readerloop.comments.requests.findings import BUSINESS, Axes, Found, is_hearsay
from readerloop.comments.requests.frames import Frames, words_of
from readerloop.comments.requests.sentences import NAME, QUOTATION, Sentence
from readerloop.comments.requests.subjects import NOT_CONTENT, ROLE_WORDS, SENSITIVE, TOPICS
from readerloop.comments.requests.things import last_among, last_named
from readerloop.core.records import is_brief

_STRANDS = TOPICS - {
    "scene",
    "scenes",
    "life",
    "angst",
    "fluff",
    "drama",
    "adventure",
    "interaction",
    "explanation",
    "world",
}
_STRANDS_AND_NAMES = _STRANDS | {NAME}
_REMARKS = frozenset(["too", "not", "enough", "had"])  # "too much homework" need not be about the story
_QUALITY_ENDINGS = ("ful", "ous", "ive", "able", "ible", "ly", "ed", "ish", "less", "istic", "ent")


def focus(sentence: Sentence, axes: Axes) -> Iterator[Found]:
    for amount in amounts(sentence):
        source = amount.source
        thing = amount.thing.core(source)
        if thing.start in source.cast and thing.words(source)[1:2] in ([], ["s"]):
            thing = thing._replace(stop=thing.start + 1)
        subject = thing.subject(source)
        words = thing.words(source)
        is_strand = not _STRANDS.isdisjoint(words)
        if _is_quality(sentence, amount):
            continue
        if thing.is_cast(source):
            is_sure = _is_sure(sentence, amount)
            yield Found(amount.start, amount.stop, Request("focus", subject, amount.direction, sure=is_sure))
        elif is_brief(subject) and _is_topic(words):
            is_term = axes.is_term(subject)
            if is_term and not is_strand:
                continue
            is_sure = _is_sure(sentence, amount) and (is_strand or not axes.named_in(subject))
            if (is_strand and not axes.is_authors(subject)) or (not is_term and (is_sure or amount.is_plain)):
                request = Request("focus", subject, amount.direction, sure=is_sure)
                masks = is_strand and not is_term and not axes.is_term(words[-1])
                yield Found(amount.start, amount.stop, request, masks, yields=not is_strand)


def _is_quality(sentence: Sentence, amount: Amount) -> bool:
    """ "I wish it were more spare" names no topic."""
    return any(hit.stop == amount.thing.start for hit in _DEGREE.find(sentence)) and amount.source is sentence


_DEGREE = Frames(
    """
        (it|this|he|she|they|story|book) (would|could|should|) (be|is|was|were|need* to be) (a bit|a little|much|far|)
        (more|less)
    """
)


def _is_topic(words: list[str]) -> bool:
    last = words[-1]
    if last in TOPICS or last in ROLE_WORDS:
        return words not in (["scene"], ["scenes"], ["life"], ["arc"], ["friends"], ["characters"])
    is_quality = last.endswith(_QUALITY_ENDINGS) and not last.endswith("ment")
    return not (is_quality or last in NOT_CONTENT or QUOTATION in words or not BUSINESS.isdisjoint(words))


def _is_sure(sentence: Sentence, amount: Amount) -> bool:
    words = amount.thing.words(amount.source)
    if "miss" in sentence.words[amount.start : amount.stop] and not sentence.is_brief_comment:
        return False
    if amount.source is not sentence or not amount.start <= amount.thing.start < amount.stop:  # a pronoun's guess
        return NAME in words and amount.is_plain and len(set(amount.source.cast.values())) <= 1
    is_known = NAME in words or not all(each.isdisjoint(words) for each in (TOPICS, ROLE_WORDS, SENSITIVE))
    is_whole = sentence.words[amount.stop] in (",", "please", "and", "but", "in", "for", "at", "less", "more")
    is_short = sentence.is_brief_comment and is_whole and not sentence.is_question
    if amount.is_plain:
        is_short = is_short and not sentence.next and not sentence.previous and amount.start <= 2
        is_short = is_short and _REMARKS.isdisjoint(sentence.words[amount.start : amount.start + 2])
        return is_known or is_short or "please" in sentence.present
    is_short = is_short and (is_known or sentence.words[amount.start] in ("more", "less", "fewer", "many"))
    return is_short or (is_known and is_whole and sentence.words[amount.start] in ("more", "less", "fewer"))


_MISSED = Frames("""
    (be|was|were|is) in (it|this|the story) (alot|way|much|) more;
    ((show~|turn~|pop~) up|appear~|feature~|around|on the page) (alot|) more;
    (more|extra) (screen time|screentime|page time|scenes|focus|attention|spotlight); (underused|sidelined|underrated);
    (havent|hasnt|not) (seen|heard from|had|been) ... (in ages|in a while|for ages|in forever|since);
    where (is|has|did) @ (been|gone|go); (would|could) read (#|a whole|an entire|a hundred);
    (want|wanting|need|like|love) (alot|loads|lots|way|much|) more $;
    (best|favourite) (part*|bit*|thing*|chapters|scenes) ... more; (stole|steals) the show ... more;
    (starving|starved) for; more of (him|her); would (take|read|welcome) more; putting in more;
    as many (scenes|chapters); lean into (it|that|those|them); (not|isnt|arent|never) enough;
    (on the (bench|sidelines)|benched|off (page|stage) (too|for)|overdue|underexplored|short changed|shortchanged);
    whatever happened to; (spend|spent) (some|more|) time with; (could|should|can) carry; (pile|bring) it on;
    (dig|dive|delve|go deeper) into (it|that|them|this); ^ use (him|her|them); no such thing as too; get to know;
    (what|why|reason) i (am here|read|come|came|keep reading); (centre|center) stage; (curious|know more) about;
    (bigger|larger|proper) (part|role|share); (his|her|their) (turn|due|moment|own (chapter|arc));
    (barely|hardly) (in it|appear*|seen|see);
    (wasted|stuck|languishing|left|lost) (in|on) the (background|margins|wings); (something|more) to do;
    dont (hold back|skimp); front and (centre|center); never (get|be|grow) (bored|tired|sick) of;
    (deserve*|give|need*) ... (limelight|spotlight|top billing);
    give (@|him|her) (a|an) (storyline|subplot|arc);
    (chapter*|scene*) without @; (needs|could use|could do with) more @;
    (light*|brighten*) up (every|the) (page|scene|chapter)
""")
_OVERDONE = Frames("""
    (has|have|is|are) (taken|taking) over; in every (single|) (scene|chapter|plotline); goes a long way; half the dose;
    (less|too much) (screen time|screentime|page time|focus|attention); (consecutive|straight) chapter* of; in a row of;
    (could|can|should) ... be (summarised|summarized|shortened|skipped|trimmed|condensed|cut); give it a rest;
    (eyes|eye) glaze~; (skip~|skim~) (them|those|it|through|past|over|most); (overstay~|outstay~);
    (gone|going|goes) on (too|for too|forever); (not|yet) another @; i am (so|) over (him|her|@); step back;
    how many (more|) chapters of; less of (him|her); i (dont|couldnt) care; sit ... out; to a minimum;
    (exhausts|annoys|irritates|tires) me; (lost|losing|lose) interest; (bores|bored|boring) me;
    (least|less) interesting; (a|little) break from;
    (wear*|wearing|worn) (thin|out|on me|me); small doses; (put*|send*) me to sleep; (have|has|need) to be in every;
    (have|has|need) to be in everything; (move|get|skip) (past|on from);
    (back seat|backseat|hog~|crowd~ out|overexposed);
    (see|hear) (alot|far|much|a bit|) less; (use|take|needs) a (holiday|vacation|rest|long trip);
    (grate*|grating|on my nerves);
    (zone|tune|switch) (out|off); had (my fill|enough) !(_ at);
    take ... (chapters|time|arc) off; the @ show; (seen|heard) enough of; wake me;
    (fade~|recede~|move~) (into|to) the background;
    (arc|subplot|storyline) to (be over|end|wrap up); (awful|whole) lot of (page|screen);
    (drowning|buried|swamped|up to my _) in; i (groan|sigh|skim|skip|wince|roll my eyes) (when|whenever|every);
    ^ bench; (offstage|off stage|off page) for a
""")


_WANTS_IT_ON = Frames("(dont|never|not) (want|ready)")


def guess_focus(sentence: Sentence) -> Iterator[Found]:
    """Words of missing or of surfeit, and the character or strand that was last spoken of."""
    ways: tuple[tuple[Frames, Literal[-1, 1]], ...] = ((_MISSED, 1), (_OVERDONE, -1))
    for frames, direction in ways:
        for hit in frames.find(sentence)[:1]:
            if direction < 0 and _WANTS_IT_ON.find(sentence):
                continue
            stop = sentence.clause(hit.start, hit.stop)[1]
            source, things = last_among(sentence, stop, _STRANDS_AND_NAMES)
            if (
                things
                and things[0].words(source) == [NAME]
                and not things[0].is_cast(source)
                and source is not sentence
            ):
                continue
            if not {"he", "she", "him", "her"}.isdisjoint(sentence.words[max(hit.start - 4, 0) : stop]):
                source, things = last_named(sentence, stop)
            if sentence.is_brief_comment and len(set(sentence.cast.values())) == 1:
                source, things = last_named(sentence, len(sentence.words))
            subject = things[0].core(source).subject(source) if things else ""
            if things and things[0].start in source.cast:
                subject = source.cast[things[0].start]
            if subject and is_brief(subject) and not is_hearsay(sentence, hit.start):
                yield Found(hit.start, hit.stop, Request("focus", subject, direction, sure=False), masks=False)
                return
    yield from _presence(sentence)


_ON_PAGE = words_of("chapter* scene* page* storyline* arc* screentime subplot* absent breather share appearances again")
_UP = words_of("ages more absent missing missed bigger extra return")
_DOWN = words_of("""
    skim skip less fewer breather break share else tired sick overkill dominate~ monopolise~ monopolize~ rest
""")


_COMPARES = Frames("(get*|getting|is|grow*|become*|becoming|love @|like @) (more|less)")


def _presence(sentence: Sentence) -> Iterator[Found]:
    """The one character of a brief comment, a word of being on the page, and a word of amount."""
    if not sentence.is_brief_comment or len(set(sentence.cast.values())) != 1:
        return
    words = {*sentence.words, *(sentence.next.words if sentence.next else ())}
    at, name = next(iter(sentence.cast.items()))
    if _ON_PAGE.isdisjoint(words) or (_UP.isdisjoint(words) and _DOWN.isdisjoint(words)) or is_hearsay(sentence, at):
        return
    if is_brief(name) and not _COMPARES.find(sentence):
        request = Request("focus", name, 1 if _DOWN.isdisjoint(words) else -1, sure=False)
        yield Found(at, at + 1, request, masks=False)
