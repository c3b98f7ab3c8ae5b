"""Wishes that two characters be, or not be, a couple."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from readerloop.comments.reading import Request
from readerloop.comments.requests.findings import Axes, Found, is_hearsay
from readerloop.comments.requests.frames import VOCABULARY, Frames, Hit, words_of
from readerloop.comments.requests.sentences import NAME, Sentence
from readerloop.comments.requests.subjects import ROLE_WORDS
from readerloop.comments.requests.things import FUNCTION_WORDS, last_named
from readerloop.core.records import is_brief

_ONE = "(@|him|her|them|mc|the _|these two|those two|the two|_)"
_PARTNER = "(love interest*|girlfriend|boyfriend|wife|husband|gf|bf|lover*|couple|waifu|mate|partner|female lead|fl|ml)"
_COUPLING = Frames(f"""
    (end~|wind*) up (with|together); (get*|got|getting|be|stay*|belong*|are|were|back) (back|) together;
    (pair~|ship~|match~|set*|setting|hook~) {_ONE} (up|off|) (with|and|together); pair~ (them|those two|these two|up);
    (paired|hook*|hooking) (up|with); (fall*|falling|fell) (for|in love); marry~; (get*|getting) married; propose* to;
    (date|dates|dating|courting|kiss|kisses|confess|confesses); (romance|relationship|courtship) (with|between);
    (be|become*|as|into|make ...|makes ...) (a|an|the|his|her|their) (_|) {_PARTNER}; endgame; end game;
    (choose*|pick*|chose) (@|him|her); (get*|be) with (@|him|her); the one for (him|her|@); @ (x|/) @;
    (that|this|the|their|@) (romance|ship|pairing); (join*|in|into|to|part of) (the|his) harem; (a|an) (thing|item) $;
    (enemies|friends|rivals) to lovers; put* ... together $; (want|prefer|like) (him|her|@|mc) with @;
    isnt (the|his|her|a) {_PARTNER}; ask* {_ONE} out;
    (want*|see|like) (them|those two|these two|@ and @|him and @|her and @) together; (go|goes) on a date
""")
_FOR = Frames("""
    (i|we|^) (am|are|still|do|so|) (ship|shipping) !(it|is|has|sank); ^ team @; @ (is|) best (girl|boy|waifu);
    (best|only) (girl|waifu) is @; (i am|im) team @; otp; (root~) for ... (and|x|together);
    @ (x|/|and) @ (when|forever|for life|ftw|supremacy|all the way|endgame|please); (for|as|is|are) endgame;
    (is|are) (perfect|made|meant) for (each other|him|her|@); would be (so|) (good|perfect|great) for each other;
    the one for (him|her|@);
    (would|will) (make|be) (a|such a|the) (cute|great|good|perfect|best|lovely) (couple|pair|match);
    belong* (together|with); (would be|are|look) (so|) (cute|perfect|great|good) together;
    (kiss|date|get together|marry _) already; make (it|them) (official|canon); @ (x|/|and) @ ... or (we|i) riot;
    (see|want|let|hope) ... sparks; (give|deserve*) @ and @ (a|their) (happy ending|chance|happily|wedding)
""")
_AGAINST = Frames("""
    (keep*|stay*|remain*|prefer|better) ... platonic; (stay*|remain*|be|as|keep ...) (only|as|) friends $;
    keep ... as (a|his|her) (friend|sister|brother|ally); (anyone|anybody) but @; (ew|eww|please|god) (,|) not @;
    (is|are) like (a|his|her) (sister|brother|uncle|father|dad|daughter|son) to; (no|zero) chemistry;
    against ... (ship|pairing); (dont|cant|never) ship; (break*|split*) (them|_ and _) up; (break*|broke) up with;
    (dump*|divorce*|reject*) (him|her|@); (dont|not) (take|go back to) (him|her|@) (back|$);
    (deserve*|(can|could) do) (someone|so much|far|much|way|) better than (@|him|her $);
    (sink|hate|drop|end|not a fan of) (that|this|the) (_|) (ship|pairing);
    (wrong|not right|no good|isnt right|bad) for (him|her|each other|@); friendzone~; friend zone~;
    (better|best) (off|) as (friends|siblings|rivals|allies|colleagues|partners);
    out of (his|her|@ s) (love life|bed|heart)
""")
_STANDS_ALONE = Frames("""
    chemistry; ship; pairing; platonic; but @; not @; (deserve*|do) ... better; (wrong|right|good|bad) for;
    (better|best) (off|) as; out of
""")
_WISHED = words_of("""
    hope hoping hopefully wish want wanted need* should shouldnt ought must mustnt please let lets make have rooting
    root better rather prefer can could would dont pair set keep pray praying vote give forget stop drop deserve* riot
    petition manifesting begging
""")
_OPPOSED = Frames("""
    (dont|not|never|no|wont|shouldnt|mustnt|isnt|wouldnt|cant) !(wait|mind|care|know|chemistry|stop|get enough|help);
    (forget|stop|drop|hate|against|rather than|instead of); ruin~; (would|will) be (gross|weird|awful|terrible|creepy);
    (disaster|mistake|waste|shame|letdown|last thing|nothing|over my dead); like (siblings|incest|brother and sister);
    (is|feels|felt|seems) (so|) (forced|gross|creepy|toxic|wrong)
""")
_AFTER_LINK = words_of("with for to marry marries date dates choose chooses pick picks courting and x / be than")
_NOBODY = words_of("character* party crew team gang family enemy* friend* wife husband girlfriend boyfriend mate man")


def pairings(sentence: Sentence, axes: Axes) -> Iterator[Found]:
    for hit in _AGAINST.find(sentence):
        if _is_wished(sentence, hit) or _STANDS_ALONE.within(sentence, hit.start, hit.stop):
            is_turned = _OPPOSED.within(sentence, sentence.clause(hit.start, hit.start)[0], hit.start)
            yield from _found(sentence, hit, 1 if is_turned and "up" in sentence.present else -1)
    for hit in _FOR.find(sentence):
        yield from _found(sentence, hit, _direction(sentence, hit))
    for hit in _COUPLING.find(sentence):
        if _is_wished(sentence, hit):
            yield from _found(sentence, hit, _direction(sentence, hit))


_COURTSHIP = Frames("""
    (romantic|romantically|chemistry|sparks|couple|in love|love interest|lovers|dating|courtship|flirt~|pining|smooch~
        |sweethearts|suitor|wedding bells|slow burn|more than friends|an item|crush|love story|@ ship|shipping|pairing
            |hold* hands|soulmates|get a room|the one (he|she|they) (pick*|choose*|end*)|(husband|wife|boyfriend
                |girlfriend) material|deserve each other|spark|lover|single
                |romance|married|win~ (him|her) over);
    (realise|realize|admit|tell*|notice) ... (loves|feelings|feels); (hope|rooting|holding out) for @ and @;
    feelings for;
    give @ a (chance|shot); @ and @ , when; (boyfriend|girlfriend|couple material|get* it together)
""")
_HOPES = Frames("""
    (hope|hoping|please|want|wish|need*|should|deserve*|rooting|lets|waiting|dying|begging|fingers crossed
        |do something);
    would (love|like|be|make); ^ (let|give|make|get); (can|could|when) (we|you|will|are|do);
    (yes|here for|all for|go down with|heart is set|wont hear); , when $
""")
_BALKS = Frames("""
    (no thanks|no thank you|nope|ew|eww|yuck|gross|ick|forced|disaster|mistake|spare (me|us)|hard pass|please (no|dont
        |not));
    (hope|want|wish|rather|prefer) ... (no|not|nothing|never|dont|isnt|arent);
    (dont|cant) (want|buy|see|need|make|turn|force|push|work); not (a|as a|his|her) (lover|couple|love interest);
    rather ... single; not (feeling|buying|sold|keen|into|a fan); ^ (no|not) $
""")


def guess_pairing(sentence: Sentence) -> Iterator[Found]:
    """A character and a word of courtship, with words of hope or of distaste in their sentence or the next."""
    if not sentence.cast or not (signs := _COURTSHIP.find(sentence)):
        return
    near = [each for each in (sentence, sentence.next) if each]
    is_against = any(_BALKS.find(each) for each in near)
    if is_against or any(_HOPES.find(each) for each in near):
        for found in _found(sentence, signs[0], -1 if is_against else 1):
            yield found._replace(request=found.request and replace(found.request, sure=False))


def _is_wished(sentence: Sentence, hit: Hit) -> bool:
    start, stop = sentence.clause(hit.start, hit.stop)
    words = sentence.words[start : stop + 2]
    is_order = hit.start == start and sentence.words[start] in (
        "marry",
        "ship",
        "break",
        "dump",
        "kiss",
        "date",
        "choose",
        "pick",
    )
    has_cue = not _WISHED.isdisjoint(words) and not _GUESSES.within(sentence, start, hit.start)
    return is_order or has_cue or "mustnt" in sentence.present


_GUESSES = Frames(
    "i (bet|guess|wonder|knew|thought|dont (think|know)|cant believe); when (he|she|they|@); have (been|a)"
)


def _direction(sentence: Sentence, hit: Hit) -> Literal[-1, 1]:
    start, stop = sentence.clause(hit.start, hit.stop)
    if _NOBODY_ELSE.within(sentence, start, stop):
        return 1
    is_opposed = _OPPOSED.within(sentence, start, stop) and not _URGES.within(sentence, start, stop)
    return -1 if is_opposed or "mustnt" in sentence.present else 1


_NOBODY_ELSE = Frames("(anyone|anybody|someone) (else|but|other than)")
_URGES = Frames(
    "why (dont|cant|wont|not); if ... (dont|arent|isnt); (with|choose*|pick*) @ (and|) (not|instead of|rather than)"
)


def _found(sentence: Sentence, hit: Hit, direction: Literal[-1, 1]) -> Iterator[Found]:
    if is_hearsay(sentence, hit.start):
        return
    start, stop = _own_part(sentence, hit)
    people = _people(sentence, start, stop)
    is_vague = not people and len(set(sentence.cast.values())) != 1
    people = people or _people(sentence, 1, len(sentence.words))
    is_sure = bool(people) and people[0][0] == NAME and not is_vague
    is_sure = is_sure and not _FANDOM.within(sentence, hit.start, hit.stop)
    if not people:
        source, named = last_named(sentence, 1)
        people = [(NAME, each.subject(source)) for each in named if is_brief(each.subject(source))]
    names = list(dict.fromkeys(name for _, name in people))
    if names:
        rival = _rival(sentence, start, stop)
        names = [name for name in names if name != rival] or names
        other = names[1] if len(names) > 1 else None
        if rival and rival != names[0] and direction > 0:
            yield Found(stop, stop, Request("pairing", rival, -1, sure=is_sure), masks=False)
        yield Found(start, stop, Request("pairing", names[0], direction, other, sure=is_sure))
    elif direction < 0 and _OF_A_PAIR.find(sentence):
        yield Found(start, stop, None)


def _own_part(sentence: Sentence, hit: Hit) -> tuple[int, int]:
    """Its clause, without another wish that "and" joins on."""
    start, stop = sentence.clause(hit.start, hit.stop)
    joints = [each.start for each in _NEW_WISH.find(sentence) if start < each.start < stop]
    before, after = [at for at in joints if at < hit.start], [at for at in joints if at >= hit.stop]
    return max(before, default=start), min(after, default=stop)


_NEW_WISH = Frames("and ((he|she|they|i) (should|need*|want|hope)|go|take|give|let|make|please|more|less|no|then)")


def _rival(sentence: Sentence, start: int, stop: int) -> str | None:
    """The one who is passed over, as in "with Ines, not Juno"."""
    for hit in _PASSED_OVER.find(sentence):
        if hit.after and start < hit.start <= stop + 1:
            return sentence.cast.get(hit.after) or sentence.written(hit.after, hit.after + 1)
    return None


_FANDOM = Frames("best (girl|boy|waifu); (kiss|kisses|confess|confesses|date|dates)")
_PASSED_OVER = Frames("(not|instead of|rather than|over) (with|) > @ $")
_OF_A_PAIR = Frames("(pair~|ship~|pairing|them|together|platonic)")


def _people(sentence: Sentence, start: int, stop: int) -> list[tuple[str, str]]:
    """The word and the name of each person here: names first, and of those first the one after "with" or the like."""
    words, found = sentence.words, []
    for at in range(start, min(stop, len(words) - 1)):
        word = words[at]
        is_role = word in ROLE_WORDS and word not in _NOBODY and words[at - 1] in ("the", "that", "his", "her")
        is_paired = words[at + 1] in ("and", "x", "/", "is", "should", "for") and at == 1
        is_unknown = word not in VOCABULARY and word not in FUNCTION_WORDS and word.isalpha()
        is_name = word == NAME or (is_unknown and (is_paired or words[at - 1] in ("with", "x", "marry", "ship")))
        name = sentence.cast.get(at) or sentence.written(at, at + 1)
        if (is_name or is_role) and is_brief(name):
            rank = (word != NAME, not is_name, words[at - 1] not in _AFTER_LINK or words[at - 1] == "than")
            found.append((rank, at, word, name))
    return [(word, name) for _, _, word, name in sorted(found)]
