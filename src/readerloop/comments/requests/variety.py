"""Wishes for chapters that differ more from each other, or less."""

from collections.abc import Iterator
from typing import Literal

from readerloop.comments.reading import Request
from readerloop.comments.requests.findings import Axes, Found, is_denied, is_hearsay
from readerloop.comments.requests.frames import Frames
from readerloop.comments.requests.sentences import Sentence

_CHAPTERS = "(chapters|updates|episodes|instalments|installments)"
_EACH = "(every|each) (single|new|) (chapter|update|episode|one)"
_SEEM = "(is|are|feel*|felt|read*|seem~|sound*|getting|become*|becoming|be)"
_STORY = "(tone|mood|style|story|book|serial|chapter*|vibe)"
_LURCH = "(lurch~|swerve~|veer~|seesaw~|zigzag~|swing*|swinging|flip flop~|yo yo*|careen~)"

_SAMEY = Frames(f"""
    more (variety|variation) !(of|in (the|his|her|their));
    (need*|use|want|like|lack*) (some|a little|a bit of|) variety;
    (mix|shake|change|switch) (it|things) up; break (up|) the (monotony|formula|routine|pattern);
    ({_CHAPTERS}|{_EACH}|they all|it all) ... {_SEEM} (all|) (exactly|much|pretty much|kind of|so|too|very|)
        (the same|alike|identical|similar|interchangeable) !(as|length|size|way);
    {_EACH} ... (just|exactly|much|) like the (last|previous|one before);
    {_CHAPTERS} ... (blur~|blend~|run*|running) (together|into); (samey|formulaic|monotonous|monotony|sameness);
    {_EACH} ... (same|one) (formula|pattern|beats|structure|shape|note); (stuck|fallen|falling) (in|into) a rut;
    same (old|) (thing|formula|pattern|beats|structure|note) ... (every|each|over and over|again|chapter after);
    (cant|hardly|barely) tell ... {_CHAPTERS} apart; vary (the|your) (chapters|tone|mood|formula); vary it
""")
_UNEVEN = Frames(f"""
    less (variety|variation) !(of|in (the|his|her|their)); too much (variety|variation); (tonal|mood|tone) whiplash;
    {_STORY} ... (all over the place|erratic|whiplash); whiplash ... (between|from) ... {_STORY};
    {_STORY} (keep*|is|are|) (always|constantly|) {_LURCH}; (stop|quit) {_LURCH};
    (tone|mood|style) (is|feel*|felt|has been|seem*) (so|too|really|very|) (inconsistent|uneven|unsteady);
    (inconsistent|uneven) (tone|mood|style); (tone|mood|style) keep* (changing|shifting|jumping|switching);
    (tone|mood|style) (change*|shift*|jump*|switches) ... (too (much|often|wildly)|every chapter|wildly);
    (pick|choose|settle on|stick (to|with)) (a|one) (tone|mood|style|lane);
    (keep|make) (it|things|the (tone|mood|style)) (more|) (steady|consistent|even);
    more (consistent|even) (tone|mood|style); steadier (tone|mood|style);
    {_EACH} ... (like|from) a (completely|totally|whole|) different (book|story|serial|genre);
    {_CHAPTERS} ... too different
""")
_ENJOYED = Frames(
    "(love~|enjoy~|i like|liked|dont mind|glad|comforting|cosy|cozy|good way|thanks|thank) !(to|it if|if)"
)
_NOT = frozenset({"not", "never", "dont", "isnt", "arent"})
_FRAMES: tuple[tuple[Literal[-1, 1], Frames], ...] = ((1, _SAMEY), (-1, _UNEVEN))


def variety(sentence: Sentence, axes: Axes) -> Iterator[Found]:
    for direction, frames in _FRAMES:
        for hit in frames.find(sentence):
            start, stop = sentence.clause(hit.start, hit.stop)
            is_content = _ENJOYED.within(sentence, start, stop) and "would" not in sentence.words[start:stop]
            is_turned = is_denied(sentence, hit.start, 3) or not _NOT.isdisjoint(sentence.words[hit.start : hit.stop])
            if not (is_content or is_turned or is_hearsay(sentence, hit.start)):
                yield Found(hit.start, hit.stop, Request("form", "variety", direction))
