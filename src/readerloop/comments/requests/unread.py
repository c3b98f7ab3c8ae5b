"""Signs that a sentence asks for something, for when no rule could say what."""

from readerloop.comments.requests.findings import is_business, is_hearsay
from readerloop.comments.requests.frames import VOCABULARY, Frames, any_of, words_of
from readerloop.comments.requests.limits import may_hold_limit
from readerloop.comments.requests.sentences import NAME, QUOTATION, Sentence

_ORDERS = any_of("""
    add make let give stop quit cut drop skip remove change fix bring show use try avoid put focus write rewrite kill
    tone slow speed explain describe include introduce consider reduce increase end move stick get have keep leave
""")
_FAULTS = any_of("""
    boring annoying confusing confused frustrating tedious tiresome irritating unrealistic unbelievable forced cringe
    cringy cliche cliched bland dull stale jarring awkward clunky pointless unnecessary disappointing disappointed
    ridiculous nonsense nonsensical illogical rushed dragging dragged lacking lacks shallow unlikable unlikeable
    insufferable uncomfortable excessive stupid dumb lazy ruined ruins ruining filler wrong mistake* error*
""")
_ASKING = Frames(f"""
    please; (should|shouldnt|ought); (i|we|^) (do|still|am|was|) (wish|hope|hoping|want|wanted|prefer|suggest|expected);
    hopefully; (need*|needed) (to|a|an|more|less|some|better); (can|could|would|will) (you|we); suggestion*; request;
    would (be|have been|love|like|prefer|rather|help|appreciate|have (liked|preferred)); could (be|use|have|do with);
    ^ {_ORDERS} !(it up|up the|going|writing|them coming|a (good|great|nice)|me|of|well|to|been|you|i|fun);
    ^ (dont|never) !(know|get|have|think|worry|mind|care|thought|been|seen|expected|read|stop|change|you|i);
    too (much|many|little|few|long|short|often|easy|easily|fast|slow|quickly|convenient);
    (is|are|was|way|bit|far) too _; (not|isnt|arent|wasnt) ... enough; ^ (enough|less|fewer); no more;
    (tired|sick|bored) (of|with); fed up;
    i (hate|dislike|dont (like|want|enjoy|need)|didnt like|cant (stand|handle|take|read)|miss); not a fan; if only;
    why (is|are|does|do|did|would|dont|didnt|cant|not|isnt|so|the); (how|what) about; instead of; (get*|getting) old;
    {_FAULTS}; (no|make any|dont make|little|zero) sense; hard to (follow|read|understand|believe|tell|keep);
    (my|only|one|main|biggest) (complaint|gripe|issue|problem|criticism|critique|nitpick); nitpick*; over and over;
    (i will|i am|might|going to) (drop|dropping|quit); i thought ... (was|were|had); (wasnt|didnt|isnt) (he|she|it|@);
    (more|less) (of|about) (him|her|them|@); supposed to; when (will|are|is|do) (we|he|she|they|@); another _ (_|) again
""")
_COURTESIES = Frames("""
    keep (it up|up the|going|writing|them coming|it coming);
    (dont|never) (stop|give up|abandon|drop|apologise|apologize); take (care|your time|a break);
    (feel*|feeling|get|doing) (better|well); (more|next|new|another) (chapter*|one|part);
    (hope|wish) (you|your|i|all|everything); (should|must) (read|be proud|sleep|be (asleep|sleeping|working|studying));
    (need|want) more (of this|) $; miss this; enough said; cant (take|handle) the; want to wait; many feels;
    (hate|stand) @; ^ more (,|) (please|$); please (continue|more|write more); (want|need) (this|it) to (end|continue);
    too (good|cute|funny|sweet|adorable|real|relatable|precious|well); i (should|need to|need a);
    (would|highly) recommend;
    (not|never|isnt|wasnt|nothing) (at all|a|too|) (boring|dull|confusing|disappointed|forced|rushed|wrong|too)
""")
_FOREIGN = words_of("""
    el la los las que por para una uno muy pero más mas gracias capítulo capitulo historia favor está esta es del como
    le les est et je pas trop très une des du merci chapitre plus vous mais qui ce cette moins de en un se der das und
    ist nicht ich zu bitte mehr sehr ein eine kapitel aber weniger keine danke não nao muito você voce obrigado obrigada
    mais uma com il che di per troppo più grazie sono molto capitolo yang dan tidak ini itu lanjut thor bagus ceritanya
    aku saya tolong jangan terlalu banget ang ng mga naman sana po ako het een niet ik bir çok ve bu daha lütfen nie
    jest się bardzo proszę och att inte jag är không của và là rất quá hai nahi bahut kya yaar aur menos demasiado lento
    autor sin con yo
""")


def seems_to_ask(sentence: Sentence) -> bool:
    if may_hold_limit(sentence):
        return True
    for hit in _ASKING.find(sentence):
        start, stop = sentence.clause(hit.start, hit.stop)
        is_courtesy = _COURTESIES.within(sentence, start - 2, stop + 1) or is_business(sentence, start, stop)
        if not is_courtesy and not is_hearsay(sentence, hit.start):
            return True
    return False


def is_foreign(sentence: Sentence) -> bool:
    """Whether it is mostly in another script, or has more common words of other languages than of English."""
    if sentence.line.isascii() and _FOREIGN.isdisjoint(sentence.present) and len(sentence.words) < 6:
        return False
    words = [word for word in sentence.words if word.isalpha() and word not in (NAME, QUOTATION)]
    foreign = sum(
        len(word) if max(word) > "\u036f" and len(word) > 1 else word in _FOREIGN or not word.isascii()
        for word in words
    )
    english = sum(word in VOCABULARY and word not in _FOREIGN and len(word) > 2 for word in words)
    return foreign > english or (len(words) > 4 and not any(word in VOCABULARY for word in words))
