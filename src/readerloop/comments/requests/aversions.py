"""Limits that no one frame reads: a cue anywhere in a comment, and the likeliest thing near it.

"Dentists freak me out. Could we do without?" has its cues in two sentences, and its thing in neither's frame.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from readerloop.comments.requests.findings import BUSINESS, is_denied, is_hearsay
from readerloop.comments.requests.frames import VOCABULARY, Frames, Hit, any_of, words_of
from readerloop.comments.requests.sentences import NAME, QUOTATION, Sentence
from readerloop.comments.requests.subjects import CRAFT, GRAVE, NOT_CONTENT, SENSITIVE, TOPICS
from readerloop.comments.requests.things import FUNCTION_WORDS, Thing, thing_after

_SHORT = 45  # words in a comment; in a longer one, only a grave thing is taken for a cue's subject
_TEXT = "(story*|book*|fic*|fiction|novel*|chapter*|version|page*|reading|serial|copy|feed|tale)"
_HERE = f"(here|it|this|(this|the|my|your|our) (_|) {_TEXT})"
_APPEAR = "(appear~|feature~|(come*|came|coming|show~|turn~|crop~|pop~) (up|back|in|into)|return~|mentioned|happen~)"
_NOT = "(not|never|dont|didnt|wont|cant|couldnt|wouldnt|isnt|arent|shouldnt|mustnt)"
_BEAR = """
    (face|stand|handle|stomach|bear|take|do|deal|cope|read|reading|tolerate|abide|forgive|accept|manage|touch|hack
        |be doing|be dealing|be having|put up|sit through|get through|go near|be around|look at|thole|watch)
"""
_LEAVE = """
    (out|gone|done|off $|leave|leaving|quit|quitting|drop|dropping|closing|see myself out|bail|bailing|walk|walking|dnf
        |unsub~|unsubscribe~|unfollow~|tap out|nope out|bounce|stop $|stop reading|check out|close the|get off
            |not (finish|be back|continue))
"""
_EXCLUDES = Frames(f"""
    (hard|big|firm|definite|absolute|instant|automatic|immediate|solid|flat) (no|pass|nope|dnf|drop|unfollow|skip|limit*
        |stop|veto) $;
    (is|are) (a|an) (no|nope|dnf|pass|nonstarter) ($|from); (no|nope|not|out) (for|from) me; dealbreaker*;
    (no|avoid|ban|banned|nope|veto|trigger|block|never|exclusion) list; (blacklist~|blocklist|veto~|dnw);
    ^ (my|) (trigger*|squick*|limit*|cw|tw|content (warning*|note)|exclude|exclusions|avoid|ban|banned) (request|word*
        |) ,;
    things (to avoid|i {_NOT}); no (thanks|thank you|ta) $; ^ (not|never|dont|pass|none) , ; ^ never again $;
    (^|and|so) (none|never again) (please|$); count me out; miss me with; zero tolerance; (no|any) place in {_HERE};
    (^|you|to|lets|should|best|we) (keep|leave|take|get|cut|edit|filter) ... ((out|away|off) (of|from) {_HERE}|out $);
    (stay~|remain~|kept|left) (well|far|) (out|away|off) (of|from|) ({_HERE}|$);
    leave ... (at the door|it be|well alone);
    (^|you|to|lets|we|i) (steer|stay|keep) (well|far|me|us|) (clear|away); keep ... away from me; opt out;
    (is|are) (a|an|my) (immediate|instant|automatic) (exit|out); give (it|them) a miss; (tw|cw) for me;
    that is me (out|done|finished); nowhere near; anywhere near {_HERE};
    (^|you|to) (write|go|work|steer|route|skirt) around; (wide berth|fade to black|its absence|their absence);
    ((could|can) (we|you|i|{_HERE})|possible|chance|ask|rather|prefer|would like|want|please) ... (_|) (_|) without;
    (chance|keep|make|prefer|want|like|need|please|could|can|stay|remain) ... free !(to) ($|{_TEXT}|zone|from|of|one);
    _ free ({_TEXT}|zone) (,|) please; (has|have|need*|got) (got|) to go $;
    (can|should|must) (go $|get in the|stay away $|do one);
    i (cant|wont|dont|will never|am not going to|isnt) {_BEAR}; ^ (cant|wont) {_BEAR};
    not something i (can|want|will|need|am); last thing i (want|need);
    i {_NOT} (want|need|wish) ... (in|near|into) {_HERE}; (and|^) dont (want|need) (it|them|that) in; i refuse;
    (rather|sooner|prefer|happy|glad|like|love|hope) (to|) (not|never) (to|have to|) (see|read|hear|revisit|meet
        |encounter|think|relive|have|be reminded|run into|come across|deal|go there);
    (rather|sooner|prefer|if|hope|long as|provided|ask|promise|sure) ... (wasnt|werent|{_NOT}) ({_APPEAR}|in {_HERE}
        |shown|included);
    (holiday|vacation|break) from ... (,|) (permanently|for good|forever); {_NOT} belong (in|here);
    (could|can) (they|it|those) not {_APPEAR};
    (like|want|prefer) {_HERE} not to (feature|include|have|contain|mention|show);
    let ... not exist;
    (shouldnt|mustnt|must never|should never|better not|cant|is not to|are not to) ({_APPEAR}|be (in|part of) {_HERE});
    (if|when|should|moment|second|minute|day|one more|another|any|first) ... (_|) (_|) (,|) (and|then|) i (will|shall
        |am|would|)
        (be|have to|going to|) {_LEAVE};
    i (will|am|would|) (be|have to|going to|) {_LEAVE} ... (if|when|whenever|the (moment|second|minute)|at the first);
    (is|are) where i; lose (me|a reader); (make*|made) me (close|stop reading|drop|quit|put ... down|leave);
    (bridge|step) too far for me; (not|isnt|arent) (an option|welcome|wanted|acceptable|negotiable|up for debate);
    (that|this|the) (word|phrase) ... (banned|retired|go|die|shot|bin|rest|holiday|forbidden); ^ (lose|bin|axe|scrap) §;
    (please|^) (,|) (not|no|never) §; anything but (that|those); ^ (nae|nay|nix|sans|ix nay|hold the|axe|scrap|bin) _;
    (thanks|thank you|grateful|glad|love|appreciate) ... (_|) (_|) (,|) (and|so|) (please|) keep (it|things) (that way
        |so);
    (keep it|stays|stay|leave it) (that way|like that); long may (it|that); (^|you) spare (me|us);
    (off (limits|the menu|the cards)|out of bounds) $;
    (^|you|to) (leave|leaving) out; (want|have) (nothing to do|no part|none of); (not|never) in {_HERE} $;
    (^|you) (dont|never) (you|) (dare|think about|go (there|near|putting|adding|writing|bringing)|be (putting|adding
        |writing));
    under no circumstances; not on my watch; of god no _; minus (the|any) _; (isnt|arent|not) for me;
    (switched|turned) off;
    too short for;
    ^ so no _ $; my (only|one|hard|red) (rule|line|request|condition|ask); line in the sand;
    (need|want|like|prefer|keep) ... (excluded|omitted|removed|banned|gone|avoided|left (out|alone)|kept out);
    hereby banned;
    (^|to|you) (omit|exclude|skip|avoid) (it|them|those|$); ideally (zero|none); mind (keeping|leaving) ... out;
    (lay off|cut|drop|lose|ditch|remove) ... (entirely|altogether|completely|for good);
    (strike|remove|delete|erase) § from;
    (never|not) to (read|see|hear) ... again; to never (read|see|hear); better not (put|add|write|include|bring);
    (like|want|prefer|need) {_HERE} to (have|contain|include) no; a trigger of mine;
    (dont|never) (bring|put|add|do) (any|one);
    (lost|lose) a (reader|subscriber|fan); _ free (edition|cut|{_TEXT}) would
""")
"""The reader asks that something be absent."""
_HURTS = any_of("""
    phobia* phobic petrified terrified squeamish queasy nauseous nauseated traumatised traumatized trauma ptsd panic
    triggering triggered trigger* squick~ nightmares flashbacks kryptonite allergic aversion sober recovery recovering
    survivor arachnophobic arachnophobia emetophobia emetophobic claustrophobic claustrophobia trypophobia vertigo
    hate despise loathe detest uncomfortable disgusting disgusted revolting repulsive gratuitous upsetting distressing
    unbearable unreadable ick yuck eww ew emetophobe arachnophobe relapse grieving bereaved widowed feart
""")
_RECOILS = Frames(f"""
    {_HURTS}; please (no|dont|not|never|stop|avoid); (dont|never) (want|do it|go there); (cant|couldnt) {_BEAR};
    (rather|sooner|hope|better) not;
    (hard|difficult|too much|painful|dangerous|bad|rough) (for me|to read|to get through);
    i (will|am|might) (drop~|quit~|out $|done $|leaving|gone|unsubscribe|unfollow~|stop reading|bail~|dnf);
    (i draw the line|turn* me off|turn off|put* me off|not my (thing|cup|bag|scene|jam|idea of|favourite)|never again);
    (hope|hoping|pray) ... (no|not|isnt|dont|wont|never); (without|no more|enough|stop) ... please;
    i (wont|never) (read|want); (no|zero|without|avoid|skip|nothing) ... (for me|my {_TEXT}|from now|in future|anymore);
    (close to (home|the bone)|sensitive (to|about|subject|topic)|sore (spot|subject|point)|too (raw|soon|real|fresh));
    (i am|i|^) (not|isnt|never been) (too|so|that|exactly|much|) (wild|keen|fond|big|crazy|mad|great|good|up|ready|able
        |comfortable|into|a fan|one|in a place|in the mood) (about|on|of|with|to|for|around);
    (and i|me and ...) dont (get along|get on|mix|agree); (dont|never) (agree|sit (well|right)) with me; i dont do well;
    (freak~|creep~|gross~|stress~|weird*) me (right|) out;
    (scare*|frighten*|upset*|disturb*|sicken*|horrify*|terrify*|repulse*|disgust*|unsettle*|haunt*|wreck*) me;
    (skin crawl|turn* my stomach|stomach turn|the (creeps|willies|shivers|heebie|horrors)|set* (me off|off my));
    (make*|made|leave*) me (feel|) (sick|ill|anxious|faint|gag|shake|shaking|spiral|retch|cringe|want to);
    i (faint|gag|flinch|shake|freeze|pass out|struggle|have to skip|had to (skip|stop)|get (sick|anxious|dizzy));
    (i am|i get|i have been) (scared|afraid|frightened|funny|weird) (of|about|by|around);
    (my|a) (fear|horror|terror|dread) of;
    (get away|escape|a break|to forget) (from|about); brings back; (ruin*|kill*|spoil*) (a|any|every) {_TEXT};
    (live|do|manage) without; (not|never) to (read|see|hear); (sick|tired) of; keep ... out $; have mercy; go easy;
    (i|we) (lost|buried) (my|our|a); (my|our) _ (_|) (died|passed|was diagnosed); i (dont|cant) $;
    (no|not|never) (interest|appetite|stomach|patience|wish|desire) (in|for|to); less said; bad (memories|experience)
""")
"""The reader suffers from something, which may or may not be a request."""
_FINE = "(fine|alright|allowed|welcome|good|cool|acceptable|fair game|no (problem|bother)|,)"
_RULE = "(ban|limit|rule|veto|embargo|restriction|filter|block|request|warning)"
_USE = "(use|add|include|write|bring|put|mention)"
_RELENTS = Frames(f"""
    back on the (menu|table); (stop|quit) (avoiding|skipping|filtering|censoring|leaving|tiptoeing|keeping|holding);
    (no need|dont (need|have)|neednt|no longer (need|have)) (you|) (to|) (avoid|skip|filter|censor|hold back|tiptoe
        |steer|dodge
        |spare|(keep|leave) ... out);
    (off|from) (my|the) (_|) (list|blacklist); (made|making) (my|) peace with;
    (i am|i have|i) (got|gotten|) over (my|it);
    (disregard|scratch|scrap|lift~|cancel|forget|ignore|withdraw~|retract~|revoke~|undo|rescind~|drop~|remove~) (my|the
        |that) ...
        {_RULE};
    {_RULE} ... (dont apply|lifted|over|off|cancelled|gone|no longer|can go|expired|withdrawn);
    (unban~|unblock~|green light);
    {_NOT} (a|an|) (trigger*|problem|issue|bother~|scare*|upset*|mind|faze*|off limits|dealbreaker|phobic|afraid|scared)
        ... (anymore|now|these days|any longer);
    no longer (a|an|) (trigger*|problem|issue|bother~|scare*|upset*|mind|faze*|off limits|afraid|scared|object);
    (is|are|s|am) {_FINE} (with ...|by me|for me|to _|) (now|again|these days|after all|from here);
    i (can|could) (now|) {_BEAR} ... (now|again|these days); i am ready (for|to) ... (now|again); ^ _ away $;
    (can|may) (come back|resume); never mind (what|my|about);
    (i|^) take (it|that) back; (changed my mind|change of heart); you (can|may) (put|bring|let) ... back;
    (feel free|my blessing|my permission|welcome|go ahead) (to|and) {_USE};
    {_USE} (it|them) (if you|as you|all you|again|freely); i can (live|cope|deal) with ... (after all|now)
""")
_CRAVES = Frames("""
    near enough; (not|isnt|arent|never) enough; lack of; so (little|few); waiting for; stingy; (cant|never) get enough;
    (dont|never|not) (you|) (dare|) (stop|cut|remove|hold back|skip|shy|censor|tone|lose|drop|get rid|be afraid|skimp
        |soften
        |sanitise|sanitize|leave out|take (out|away)|go easy|spare|avoid|ban|change);
    (^|want|need|like|love|some|us|me|for|add) more !(than|of a); bring (on|back); keep ... coming; regret nothing;
    (didnt|dont) (bother|worry|mind); (dont|never) want ... to (end|stop|be over|finish); rather ... than;
    (wouldnt|wont|isnt|not) (be|) (the same|complete|as good|work|as fun);
    (cant|couldnt) (imagine|live|do|go) ... without
""")
"""The reader wants the thing, however many negative words that takes."""
_REQUESTS = Frames(f"""
    please; i beg; (i am|am) (asking|begging|requesting|trusting); request; for my (own|) (sake|safety|sanity|health);
    i (need|want) ... no;
    i would (much|) (like|love|rather|prefer|sooner|appreciate|thank|ask|be (grateful|glad|obliged));
    (can|could) (we|you) !(believe|tell|talk|imagine|see|say); from now on;
    i (dont|never|wont) (want|need); (it|that) would (help|mean); (do me a|personal) (favour|favor); choose not;
    (not|never) interested; (my|for me ,) {_TEXT}; (problem|issue|too much|trigger*) for me; if you (can|could|would)
""")
_BARS = words_of("""
    no not never none without dont cant wont isnt arent wasnt werent didnt shouldnt mustnt avoid~ skip~ omit~ exclude~
    out
    off away free gone absent problem trigger* nowhere
""")
_NOT_YET = Frames(f"(still|except|but (not|no)|until|wish i); {_NOT} (stop|quit|lift|take|forget|changed|ready|over)")
_DEMURS = words_of("""
    no not never none nothing nope nah zero without dont cant wont isnt arent wouldnt shouldnt mustnt couldnt neednt
    hardly
    avoid~ skip~ omit~ exclude~ remove~ ban~ forbid* forbidden veto~ censor~ filter~ spare refuse* enough rid free gone
    minus
    except against rather sooner prefer preferably ideally please beg begging warning* limit* boundary* rule line away
    bin
    stop quit unless unwelcome unwanted awful horrid horrible vile worst struggle~ suffer~ dread~ fear afraid scared
    sick
    ruin* upset* hurt* dislike* bother* hard tough raw painful wish swap~ replace~ cruel past offscreen nobody nowhere
    out absent exception problem issue exit leave leaving tw cw
""")
"""Any of these, in a short comment on a sort of thing that readers rule out, is worth a question."""
_READERS = words_of("would could should me my i please you your we us story chapters fiction page version")
_OUSTS = words_of("""
    desist crime supply allowed overuse~ outlaw~ ban~ retire~ retirement illegal abolish~ forbid* synonym* stop never
    enough again without drop lose avoid quit sick hate
""")
_WELCOMES = words_of("""
    love~ like liked enjoy~ great good nice cool fun best favourite yay yes wow more thanks interesting clever glad
    happy
    realistic accurate powerful moving want hope bring add give excited fascinating
""")
_REFUSES = Frames("(not|never|dont|cant|wont|isnt|arent|no|nobody) !(longer|problem|bother)")
_ELSEWHERE = Frames("""
    (sorry|late|delay|get well|feel better|condolences|congrats|congratulations|take care|take your time|author s);
    your (_|) (surgery|wedding|health|family|baby|loss|dog|cat|illness|kids);
    (in|of) (that|their) (world|kingdom|city); (can|could) you (believe|tell);
    dont care about; (is|are|was|do|does) (there|it|they) , !(_); nothing like a; no complaints;
    (give|gimme) (us|me) (a|one|some); never seen;
    (scared|afraid|worried) for;
    keep writing; to be a; had me at; dont (apologise|apologize);
    i (think|bet|guess|knew|wonder|suspect) !(i|you|we); you (write|wrote|show|showed|handle*|handled|capture*);
    meant alot; ^ (poor|rip) _;
    (isnt it|right|dont they|arent they) , !(_); i (usually|normally|dont usually|dont normally);
    (they|those) (would|were|had)
""")
_ALLOWS = words_of("""
    happy welcome ignore safe fine ok okay alright allowed welcome permitted acceptable cured conquered unbanned lifted
    comfortable ready
""")
_SINCE = words_of("now again anymore longer nowadays update earlier lately therapy officially")
_MARVELS = Frames("""
    (cant|couldnt|didnt|dont|never|not|wouldnt) (believe|wait|see|saw|expect~|mind|know|think|thought|put|stop
        |get enough|help|sure);
    no (way|wonder|idea|joke|one); (who|what|how|where) (is|was|did|does); cant , ;
    without (smiling|laughing|crying|grinning); not (me|going to lie|bad); (love|like) (the|how|that)
""")
_PRAISES = Frames("""
    (amazing|brilliant|brilliantly|beautiful|beautifully|masterful|masterfully|superb|excellent|awesome|fantastic
        |perfect
        |wonderful|gorgeous|incredible|refreshing|hilarious|adorable|cute|genius|bravo|kudos|hooked|recommend~|loved);
    well (done|written|handled|played); (i|and|but) love !(to|it if); (good|best) way; so (good|well); nice touch;
    and i am glad;
    thank (god|goodness); lifesaver;
    (but|and yet|yet) (this|you|yours|here|it) (one|) (work*|won|made|make*|got|sold|pull~|is (great|good)); worth it
""")
_NARRATES = words_of("he she him his her hes shes mc himself herself") | {NAME}
_OWN = words_of("i me my please we us")
_WORDING = words_of("word* phrase* term* expression* verb adjective say* saying writing using")
_POINTS = words_of("of with about without no any at involving on to around for from nae")


class Aversion(NamedTuple):
    """A cue in `sentence`, and the things in `source` that it is taken to be about."""

    sentence: Sentence
    cue: Hit
    source: Sentence
    things: list[Thing]
    direction: Literal[-1, 1]
    is_firm: bool
    """Whether the reader asks outright, about something that readers do rule out."""
    is_hint: bool = False
    """Whether it rests on single words, and so gives way to any other reading of the comment."""


def aversion_in(sentences: Sequence[Sentence]) -> Aversion | None:
    """The first cue of the most telling sort that has a thing near it."""
    ways: tuple[tuple[Frames, Literal[-1, 1]], ...] = ((_RELENTS, 1), (_EXCLUDES, -1), (_RECOILS, -1))
    if not any(_has_subject(sentence) for sentence in sentences):
        return None
    is_craving = any(map(_CRAVES.find, sentences))
    is_short = sum(len(sentence.words) - 2 for sentence in sentences) <= _SHORT
    for cues, direction in ways[: 2 if is_craving else 3]:
        for sentence in sentences:
            for cue in cues.find(sentence)[:3]:
                if (
                    is_hearsay(sentence, cue.start)
                    or is_denied(sentence, cue.start, 2)
                    or (direction < 0 and _CRAVES.find(sentence))
                ):
                    continue
                if direction > 0 and (not is_short or _NOT_YET.find(sentence)):
                    continue
                if found := _about(sentence, cue, direction, is_short=is_short, is_asked=cues is not _RECOILS):
                    return found
    return _hinted(sentences) if is_short and not is_craving else None


def _has_subject(sentence: Sentence) -> bool:
    """Whether any word could name a thing, which is quicker to learn than whether there is a cue."""
    words = sentence.words
    if QUOTATION in words or not SENSITIVE.isdisjoint(words):
        return True
    return any(_may_be_noun(sentence, at) for at, word in enumerate(words) if word not in VOCABULARY or word in TOPICS)


def _hinted(sentences: Sequence[Sentence]) -> Aversion | None:
    """With no cue of a known shape: a whole sort of thing, named by a reader who neither praises nor retells."""
    present = set[str]().union(*(each.present for each in sentences))
    if SENSITIVE.isdisjoint(present) and QUOTATION not in present:
        return None
    if any(_PRAISES.find(each) or _MARVELS.find(each) or _ELSEWHERE.find(each) for each in sentences):
        return None
    is_lift = not _ALLOWS.isdisjoint(present) and not _SINCE.isdisjoint(present)
    is_lift = is_lift and not any(_NOT_YET.find(each) or _REFUSES.find(each) for each in sentences)
    signs = sum(not words.isdisjoint(present) for words in (_DEMURS, _READERS)) + is_lift
    if not is_lift and _DEMURS.isdisjoint(present) and not _WELCOMES.isdisjoint(present) and "would" not in present:
        return None
    ranked = [
        (rank + thing.start / 100, source, thing)
        for source in sentences
        if _NARRATES.isdisjoint(source.present) or (signs > 1 and not GRAVE.isdisjoint(source.words))
        for rank, thing in _candidates(source)
        if rank >= _KNOWN and signs >= _signs_needed(source, thing) and not is_hearsay(source, thing.start)
    ]
    if not ranked:
        return None
    _, source, thing = max(ranked, key=lambda each: each[0])
    things = _listed(source, thing, [each for _, place, each in ranked if place is source])
    is_firm = not is_lift and _is_requested(sentences, source, thing)
    return Aversion(source, Hit(*thing), source, things, 1 if is_lift else -1, is_firm, is_hint=True)


def _is_requested(near: Sequence[Sentence], source: Sentence, thing: Thing) -> bool:
    """Whether separate words both ask and refuse, with no one of the story in sight and nothing else to be about."""
    if any(_MARVELS.find(each) for each in near):
        return False
    if any(not _NARRATES.isdisjoint(each.present) or not _AMOUNTS.isdisjoint(each.present) for each in near):
        return False
    before, after = source.words[thing.start - 1], source.words[thing.stop]
    if before in ("the", "those", "these") and GRAVE.isdisjoint(thing.words(source)):
        return False
    if after == "s" or _FATES.within(source, thing.start - 4, thing.stop + 4):
        return False
    return any(_REQUESTS.find(each) for each in near) and any(not _BARS.isdisjoint(each.words) for each in near)


_AMOUNTS = words_of("less fewer more overdo bit little why explain")
_FATES = Frames("(kill~|hurt~|die|dies|forget|save|survive*|let|lose)")


def _signs_needed(sentence: Sentence, thing: Thing) -> int:
    """How many of demurring and of speaking as a reader it takes. Three is never: the thing is what a scene was."""
    words = sentence.words
    if words[thing.start] == QUOTATION:
        is_named = not _WORDING.isdisjoint(sentence.present) or sentence.written(*thing).isalpha()
        return (
            3
            if sentence.written(*thing).count(" ") > 4
            else 0
            if not _OUSTS.isdisjoint(words)
            else 2
            if is_named
            else 3
        )
    is_told = not {"was", "were"}.isdisjoint(words[thing.stop : thing.stop + 2]) and {"if", "wish"}.isdisjoint(words)
    if is_told or _is_one_of_story(sentence, thing):
        return 3
    is_definite = words[thing.start - 1] in ("the", "those", "these", "that", "this")
    return min(is_definite + GRAVE.isdisjoint(thing.words(sentence)) + (len(words) < 6 and not sentence.next), 2)


def _about(
    sentence: Sentence, cue: Hit, direction: Literal[-1, 1], *, is_short: bool, is_asked: bool
) -> Aversion | None:
    near = [each for each in (sentence, sentence.previous, sentence.next if is_short else None) if each]
    is_story = not _NARRATES.isdisjoint(sentence.present)
    if (
        _PRAISES.find(sentence)
        or (_MARVELS.find(sentence) and not is_asked)
        or (is_story and _OWN.isdisjoint(sentence.present))
    ):
        return None
    is_praised = any(_PRAISES.find(each) for each in near)
    is_own = any(not _OWN.isdisjoint(each.present) for each in near)
    ranked = [
        (rank - (source is not sentence) - _distance(thing, cue) * (source is sentence) / 100, source, thing)
        for source in near
        if _NARRATES.isdisjoint(source.present)
        or (source is sentence and is_short)
        or not GRAVE.isdisjoint(source.words)
        for rank, thing in _candidates(source)
        if rank >= (_GRAVE if not is_short or (is_praised and not is_asked) else _UNKNOWN if is_own else _KNOWN)
        or (is_asked and is_short and sentence.is_brief_comment and not is_praised and rank >= _UNKNOWN)
    ]
    if not ranked:
        return None
    rank, source, thing = max(ranked, key=lambda each: each[0])
    is_asked = is_asked or _is_requested(near, source, thing)
    is_firm = is_asked and is_short and rank > _KNOWN - 1.5 and not is_story and _NARRATES.isdisjoint(source.present)
    is_firm = is_firm and not is_praised and not _is_one_of_story(source, thing)
    others = [each for _, place, each in ranked if place is source]
    return Aversion(sentence, cue, source, _listed(source, thing, others), direction, is_firm)


def _distance(thing: Thing, cue: Hit) -> int:
    return max(thing.start - cue.stop, cue.start - thing.stop + 2, 0)


def _is_one_of_story(sentence: Sentence, thing: Thing) -> bool:
    """ "The dog" and "my dog" are one dog, where "the gore" and "the rats" are all there is."""
    last = sentence.words[thing.stop - 1]
    is_definite = sentence.words[thing.start - 1] in ("the", "that", "this", "my", "our")
    return is_definite and last not in GRAVE and last != QUOTATION and not last.endswith("s")


_UNKNOWN, _TOPIC, _KNOWN, _GRAVE = 1.0, 1.5, 4.0, 4.5


def _candidates(sentence: Sentence) -> Iterator[tuple[float, Thing]]:
    """Each thing that could be ruled out, and how likely that is."""
    words, at = sentence.words, 1
    while at < len(words) - 1:
        word, thing = words[at], Thing(at, at + 1)
        if word == QUOTATION:
            is_wording = not _WORDING.isdisjoint(sentence.present) or " " not in sentence.written(*thing)
            yield (_KNOWN if is_wording else _UNKNOWN), thing
        elif words[at - 1] in ("dont", "never", "stop") and words[at + 1] in _AFTER_VERB:
            pass  # "don't neglect the lovers"
        elif word in SENSITIVE and (word not in _MODIFIERS or words[at + 1] in _HEADS or words[at + 1] in SENSITIVE):
            thing = _phrase(sentence, at)
            is_life = not _LIFE.isdisjoint(words[max(at - 2, 0) : at]) and words[at - 1] not in ("so", ",")
            is_life = is_life or any(hit.stop == at + 1 for hit in _BEFELL.find(sentence))
            rank = _KNOWN if GRAVE.isdisjoint(thing.words(sentence)) else _GRAVE
            yield (rank - 2 * is_life), thing
        elif _may_be_noun(sentence, at):
            yield (_TOPIC if word in TOPICS else _UNKNOWN + 0.3 * word.endswith("s")), thing
        at = thing.stop


_AFTER_VERB = words_of("the away off out back them him her us me")
_LIFE = words_of("my our your")
_BEFELL = Frames("""
    (i|we|my _) (am|is|was|were|work) in (a|an|) _; (since|after) (the|a|an) _; a horror;
    i (am|have been) (drowning|dying|starving)
""")
_MODIFIERS = words_of("love time body car plane house self mind sexual domestic open deep tight enclosed small mental")
_HEADS = words_of("control space* water loss attack* accident* health loop*")


def _phrase(sentence: Sentence, at: int) -> Thing:
    """The known word at this place, with its neighbours that belong to it, as in "car crashes"."""
    words, stop = sentence.words, at + 1
    whole = thing_after(sentence, at)
    while stop - at < 4 and (words[stop] in SENSITIVE or words[stop] in _HEADS):
        stop += 1
    if whole and words[stop] in ("of", "to", "against") and words[whole.stop - 1] in SENSITIVE:
        stop = max(stop, whole.stop)
    return Thing(at - (words[at - 1] in _MODIFIERS), stop)


def _may_be_noun(sentence: Sentence, at: int) -> bool:
    """A plural, or a word after "of" or the like, that is no part of any way of asking."""
    word, before = sentence.words[at], sentence.words[at - 1]
    if word in FUNCTION_WORDS or word in NOT_CONTENT or word in BUSINESS or word in CRAFT or not word.isalpha():
        return False
    if (word in VOCABULARY and word not in TOPICS) or len(word) < 3 or word.endswith(("ly", "ed", "ous", "ful", "est")):
        return False
    if before == "the" and sentence.words[at - 2] not in _POINTS and at > 2:
        return False
    is_plural = word.endswith("s") and not word.endswith("ss") and before not in ("it", "this", "that", "which")
    is_subject = before == "," and sentence.words[at + 1] in ("is", "are", ",", "free")
    return (
        is_plural
        or (is_subject and at == 1)
        or (before in _POINTS and before != "to")
        or sentence.words[at + 1] == "free"
    )


def _listed(sentence: Sentence, thing: Thing, others: list[Thing]) -> list[Thing]:
    """It, and the others that only commas, "and" or "or" part from it."""
    runs: list[list[Thing]] = []
    for each in others:
        gap = sentence.words[runs[-1][-1].stop : each.start] if runs else []
        if gap and _JOINTS.issuperset(gap):
            runs[-1].append(each)
        else:
            runs.append([each])
    run = next(run for run in runs if thing in run)
    is_remark = len(run) == 2 and sentence.words[run[0].stop : run[1].start] == [","]
    return [each for each in run if each == thing or not is_remark or each.words(sentence)[-1] in SENSITIVE]


_JOINTS = words_of(", and or nor /")
