"""Things that a reader never wants to read, and the lifting of such a limit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from readerloop.comments.reading import Request
from readerloop.comments.requests.aversions import Aversion
from readerloop.comments.requests.findings import BUSINESS, Axes, Found, is_denied, is_hearsay
from readerloop.comments.requests.frames import Frames, Hit, any_of, words_of
from readerloop.comments.requests.sentences import NAME, QUOTATION, Sentence
from readerloop.comments.requests.subjects import CRAFT, GRAVE, NOT_CONTENT, SENSITIVE, TOPICS
from readerloop.comments.requests.things import (
    FUNCTION_WORDS,
    PRONOUNS,
    Thing,
    antecedent,
    excluded_at,
    is_empty,
    last_among,
)
from readerloop.core.records import is_brief

_LONGEST = 7  # words in a subject
_DONT = """((^|you|i|to|do) (dont|never)|(can|could|would|will) (you|we) not|lets not|(try|promise) not to|please not
    |no need to|you shouldnt)"""
_WRITE = """
    (add|include|write|write about|write in|introduce|mention|depict|describe|feature|show|show me|show us|use|bring in
    |bring up|throw in|put in|give me|give us|do|have|go with|go into|go for|go down|go|resort to|pull|start)
"""
_WRITING = """(adding|including|writing|writing about|introducing|mentioning|depicting|describing|showing|using|putting
    |bringing up)"""
_STORY = "(this|it|(this|the|your) (story|novel|book|fic|one|series))"
_BECOME = "(become*|turn* into|turn* to|turn* out to be|go|goes|be|devolve* into|end* up|end* up as|get*|have|has)"
_READ = "(to (see|read|hear|have) (about|of|)|)"
_I = "(i|we|^)"
_HOPE = "(hope|hoping|hopefully|pray|praying|wish|tell me|promise|promise me|as long as|so long as|provided|make sure)"
_QUIT = "(drop~|quit~|out|done|leaving|leave|gone|unsubscribe|unfollow~|stop reading|bail~|dnf)"
_BEAR = "(have|face|watch|stand|handle|stomach|bear|take|do|deal with|cope with|read|read about|tolerate|abide)"
_RED_LINE = """(dealbreaker*|no go|no no|hard (no|pass|limit*|line)|no (from|for) me|off limits|off the table|trigger*
    |triggering|squick*|red line|banned|forbidden|not (allowed|welcome)|instant drop|where i draw the line|limit)"""

_BANS = Frames(f"""
    please (,|) (no|zero|nothing|without) !(more) >; ^ (no|zero|nothing) !(more) > ... (,|) (please|i beg|i am begging);
    ^ not (a single|one|any) > ... , (please|i beg|i am begging); ^ nothing (involving|featuring|to do with) >;
    i dont want (any|) > ... in (the|this|my) (story|book|fic|chapters|version);
    (can|could) (we|i|there) (have|get|be) (no|zero) !(more) >;
    (ask|request|condition|rule|want) (is|for|,) (that there is|) no !(more) >;
    would (appreciate|like|prefer|love|want) (no|zero) !(more) >; (make sure|ensure|keep it) (there is|there are|) no >;
    only ... if there (is|are) no >; {_DONT} (put|bring|work) > ... (in|into) (it|this|here|the story|my|$);
    {_HOPE} (that|) there (is|are|will be|would be|was|were) (no|never) >;
    {_HOPE} (that|) there (isnt|arent|wont be|will never be|wont) (going to be|) >;
    (please|i would) (rather|prefer) (no|not (have|see|read)|there (was|were|be) no) >;
    i (want|need|prefer) (no|zero) >;
    {_I} (never|dont) want (to (see|read|hear) (about|of|)) > ... (again|in (this|my|the)|at all);
    {_I} (never want|refuse) {_READ} >; under no circumstances ... (want|include|write|add|be) >;
    (leave|keep) > ... out (of (it|this|my|the (story|book|fic|novel))|$|entirely|altogether|completely);
    (keep|make) {_STORY} (free|clear|clean) (of|from) >; (keep|keeps|stay~|remain~|kept) ({_STORY}|) > _ (_|) free $;
    (^|you|to) (steer clear|stay clear|refrain) (of|from) ({_WRITING}|) >; (^|you) (stay|keep) away from >;
    (^|you|you could|you can) (omit|exclude|blacklist|filter out|leave out|censor) >;
    (^|you) (avoid|ban|block) ({_WRITING}|) !(the|this) >; opt out of >;
    < (is|are) (completely|entirely|strictly|) (a|an|my|) (big|huge|major|total|absolute|one|only|) {_RED_LINE};
    < (is still|are still|remain*|stay*) (a|an|my|) (big|huge|definite|) ({_RED_LINE}|no $|out $);
    < trigger* (me|my); i am triggered by >;
    (my|hard|one|only) (limit*|trigger*|squick*|dealbreaker*|no) (is|are|include|,) !(no|too|more|less|fewer) >;
    draw the line at >;
    (dont want|dnw|squicks|triggers) , >; < (is|are) something i (cant|wont|never|dont want);
    (if|prefer|rather|ask) (that|) > ... never (came|comes|come|appear~|show~|feature~) (up|in|again|$);
    (skip|cut|drop|remove) > ... (altogether|entirely|completely|for good); never (any|ever) >;
    (rather|prefer|grateful|appreciate) (it|) (if|) you (didnt|not|dont|never) {_WRITE} >; rather not (read|see) >;
    (^|you) never {_WRITE} >; {_DONT} (include|mention|depict|write about|feature) >;
""")
_BANS_OF_THE_SENSITIVE = Frames(f"""
    !(i dont have|i never have) {_DONT} {_WRITE} >; {_DONT} (make|turn|let) {_STORY} (into|to|about|{_BECOME}|) >;
    {_DONT} (make|be) >;
    {_DONT} let there be >; let there be no >;
    {_DONT} (let|make|have) (him|her|them|@|mc|the mc) (have|get|be|build|start|collect) >;
    {_DONT} give (him|her|them|@|mc|the mc) >; (^|you) (stop|quit) (with|{_WRITING}|) >;
    (^|have|get|for|want) no more >;
    (possible|able|way|try|promise|like you|ask you|begging you) (to not|not to|to never) {_WRITE} >;
    (possible|able|way|try|like you|ask you) to (avoid|skip|leave out|keep out|cut out) >; (you|we) not {_WRITE} >;
    (would you mind|consider) (not {_WRITING}|avoiding|leaving out) >; (ask|asking|begging) for no >;
    {_HOPE} (that|) ({_STORY}|you|we|the author|he|she) (dont|wont|isnt|never|will never|arent) (going to|) ({_BECOME}
        |{_WRITE}|{_WRITING}|going|turning into|becoming|) >;
    {_HOPE} (that|) ({_STORY} (is|has|will have)|for|) (no|not) >;
    {_HOPE} (that|) {_STORY} (stay*|remain*) (non|a non) >; {_I} dont (want|need) {_READ} (anymore|) >;
    {_I} dont want {_STORY} to {_BECOME} >; i (cant|wont) {_BEAR} >;
    (if|moment|second|minute) (there is|there are|i see|{_STORY} (is|{_BECOME})|you {_WRITE}|) > ... (,|) (then|) i
        (will|am|) (be|have to|going to|) {_QUIT};
    i (will|am|would) (be|have to|going to|) {_QUIT} ({_STORY}|) (if|the moment|the second|as soon as|at the first)
        (there is|there are|i see|{_STORY} (is|{_BECOME})|you {_WRITE}|sign of|) >;
    (^|you) (spare (me|us)|skip|remove|lose|get rid of|leave|avoid|ban) >; (can|could) we (skip|avoid|do without) >;
    say no to >; (any|one|first sign of) > ... (and|then|,) i (will|am|) {_QUIT};
    {_DONT} (go|head) (down|for) (the|that) >;
    (is|will|does) {_STORY} (going to|) ({_BECOME}|a) > ... , (because|) i (hate|cant|dont|hope not);
    {_HOPE} > ... (isnt|wont be|dont become) (a thing|part of|in|coming|involved); (better|best) not (be|become|have) >;
    (anything|everything) (but|except) >; ^ nothing (with|about) >; (fine|alright|,) with ... but not >;
    ^ not > _ (_|) (,|) please; please not >; no need for >;
""")
_BARE_BANS = Frames("(^|request|rule|god|sake|for|promise me|remember) (no|zero) !(more) >; ^ not (a single|one) >")
_AVERSIONS = Frames(f"""
    i (hate|despise|detest|loathe|dislike|dont (like|do|read|enjoy)) (reading|seeing|) >; i cant {_BEAR} >;
    (not|isnt) (a fan of|into|comfortable with|here for) >; uncomfortable (with|reading) >;
    < (make*|made) me (so|feel|physically|) (sick|uncomfortable|ill|panic|anxious|nauseous|queasy|faint|spiral);
    < (give*|gave) me (nightmares|panic|anxiety|flashbacks); < (terrify*|scare*|upset*|freak*|squick*|gross*) me;
    i have (a|an) (severe|bad|huge|serious|real|) (phobia|fear|thing|problem|issue) (of|about|with) >;
    (i am|i get) (terrified|phobic) (of|about) >;
    < (is|are|was) (too (close to home|much for me|upsetting|painful)|not (for me|my thing)|a turn off);
""")
_WORDING = "(word*|phrase*|term*|expression*|line|adjective|verb)"
_SAYING = "(saying|using|writing|repeating|typing|overusing|with|the use of|calling ...)"
_BANNED_WORDS = Frames(f"""
    (stop|quit|avoid|enough) {_SAYING} (the|) {_WORDING} >; (stop|quit|avoid|enough) ({_SAYING}|of|) (the|so many|) > §;
    (^|you) (stop|quit) saying >; (dont|never|not) (use|say|write|type) (the|) {_WORDING} >;
    (dont|never|not|nobody should) (use|say|write|type|call ...) > §;
    (no more|please no|sick of|tired of) (reading|seeing|) (the|) > §;
    (retire|ban|drop|lose|ditch|cut|remove|kill|hate|sick of|tired of|no more|without|delete) (the|) {_WORDING} >;
    (retire|ban|ditch|blacklist) > §; (the {_WORDING}|^) > § (has|have|needs|got) (got|) to go;
    the {_WORDING} > _ (has|needs) to go;
    the {_WORDING} > _ ... , (please|) (stop|quit|never|dont) (using|use|saying) it;
    ^ > _ is a {_WORDING} i ... (never|hate|cant|dont);
    if i (see|read|hear|have to read) (the {_WORDING}|) > ... (one more time|again);
    (never|dont) want to (see|read|hear) (the {_WORDING}|) > §; (another|different|other) word (for|than|besides) >;
    synonym* (for|to) > §; (outlaw|strike|abolish) > §; > § is (hereby|now|officially) (banned|retired|forbidden);
    (stop|quit) (calling|referring to) (them|it|him|her|his _|her _|eyes|@) (as|) >; (stop|quit) describing ... as >;
    (sick|tired) of (the|) > § ; > § ... (never again|one more time|banned|retired);
    (less|fewer|too many|enough with) (the|) > §
""")
_FINE = "(fine|alright|allowed|welcome|acceptable|no longer (a problem|off limits|an issue)|back on the table|,)"
_LIFTS = Frames(f"""
    < (is|are) {_FINE} (with me|by me|for me|) (now|again|from now|after all); < (is|are) (now|no longer) {_FINE};
    < (is|are) no longer (a problem|an issue|off limits|banned|a limit); < (dont|no longer) bother* me (anymore|now);
    i (am|) (fine|alright|,) with > ... (now|again|after all); i dont mind > ... (now|anymore|after all);
    i (no longer|now dont) mind >; i can (handle|stomach|read|take) (about|) > ... (now|again);
    (lift~|remove|drop|cancel|forget|ignore|take back|undo) (my|the) (ban|limit|rule|request|restriction) (on|about
        |against|for) (no|) >;
    (lift~|remove|drop|cancel|forget|undo|ignore|disregard) (my|the) (no|) > _ (_|) (ban|limit|rule|request);
    (forget|ignore|take back) what i said about (no|) >;
    you can (include|add|write|use|mention|bring back) > ... (now|again);
    (you can|feel free to) bring > ... back;
    i (said|asked for) no > ... (but|,) ... (,|) (go ahead|fine|changed my mind|take (it|that) back|never mind|bring
        it);
    changed my mind (about|on) >; go ahead (with|and (add|include|write|use)) > ... (now|after all); (unban|unblock) >;
    < no longer bother* me; i am over my (fear of|thing about|phobia of) >
""")
_BOUNDED_LIFTS = Frames(f"""
    < (is|are) {_FINE} (with me|by me|for me|) (only|) (in|at|for|during); i dont mind > ... (in|at|for|during)
""")
"""Lifts only if a context or a duration follows."""
_MAY_SWEAR = Frames("you can (swear|curse|cuss) (now|again)")
_VAGUE_LIFTS = Frames("""
    (that|the|my) (rule|ban|limit) (is|) (dropped|lifted|gone); (lift|drop|forget|remove) (that|my) (rule|ban|limit) $;
    i can (handle|stomach) (it|them|that) now
""")
_VAGUE_BANS = Frames(f"""
    (please|you) steer clear $; {_DONT} (go there|(include|mention|write|add) (it|them|any|that|those)); ^ leave _ out;
    {_DONT} put (it|them|any|one|that|those) in; (no more|none) of (it|them|that|this|those) (,|) please;
    keep (it|them|that|those) out; ^ (none|no more|nothing) (of|like) that;
    please (never|dont) (do|write|show) (that|this|it) again; (please|you) avoid (it|them|that|those);
    never want to (read|see) (it|them|that|anything like) ... again;
""")
_THAT_WORD = Frames(
    "(never|dont|not|stop|quit|retire|ban|lose|drop) (use|using|say|saying|write|) (that|this) (word|phrase)"
)
_ALARMS = words_of(
    "triggering triggered squick* phobia arachnophobia emetophobia trypophobia claustrophobia dealbreaker ptsd dnw"
)
_FIRMNESS = words_of("please ever never again beg begging whatsoever none")
_PRAISE = any_of(
    """
        love~ great good best refreshing perfect amazing recommend~ enjoy~ appreciated suits glued finally nice
        excellent awesome
    """
)
_DESCRIBES = Frames(f"{_PRAISE}; (there|it|this|story|book) (is|are|was|has|had); so far; yet; what more")
_APPROVES = Frames(f"^ (so|how|) {_PRAISE} $")
_ASKED = words_of("please request rule* beg begging condition ask asking appreciate prefer promise")


def limits(sentence: Sentence, axes: Axes) -> Iterator[Found]:
    yield from _lifts(sentence, axes)
    for hit in _BANNED_WORDS.find(sentence):
        if not is_hearsay(sentence, hit.start):
            words = excluded_at(sentence, hit)
            yield from (limit_on(sentence, hit, word, -1, is_sure=True) for word in words)
    for hit in _SPARES.find(sentence):
        yield from _spared(sentence, hit)
    for hit in _BANS.find(sentence):
        if not _is_law_of_story(sentence, hit):
            yield from _found(sentence, hit, excluded_at(sentence, hit), axes)
    for hit in _BANS_OF_THE_SENSITIVE.find(sentence):
        yield from _sensitive_bans(sentence, hit, axes)
    for hit in _BARE_BANS.find(sentence) or _any_denial(sentence):
        yield from _bare_bans(sentence, hit, axes)
    yield from _vague_bans(sentence)
    for hit in _THAT_WORD.find(sentence)[:1]:
        word = _word_meant(sentence)
        yield Found(hit.start, hit.stop, Request("limit", word, -1, sure=False) if word else None)
    for hit in _AVERSIONS.find(sentence):
        things = excluded_at(sentence, hit)
        if _any_sensitive(sentence, things) and not any(_names_axis(sentence, each, axes) for each in things):
            yield from _found(sentence, hit, things, axes, is_sure=False)


def _is_law_of_story(sentence: Sentence, hit: Hit) -> bool:
    """As in "weapons are forbidden in the temple"."""
    return any(hit.start <= law.start < hit.stop for law in _LAWS.find(sentence))


_LAWS = Frames("""
    (banned|forbidden|allowed|welcome|limits|table|no go) (in|at|for|to|by|on|inside|under|among|there)
        !(me|my|us|this|here|good|now|the (story|book|fic|rest|next|time)|all|future)
""")


def _lifts(sentence: Sentence, axes: Axes) -> Iterator[Found]:
    for hit in _MAY_SWEAR.find(sentence):
        yield Found(hit.start, hit.stop, Request("limit", "swearing", 1))
    for hit in _LIFTS.find(sentence):
        things = [each for each in excluded_at(sentence, hit) if hit.after or sentence.words[each.start - 1] != "my"]
        yield from _found(sentence, hit, things, axes, direction=1)
    for hit in _BOUNDED_LIFTS.find(sentence):
        bound = sentence.written(hit.stop - 1, sentence.clause(hit.stop, hit.stop)[1])
        things = excluded_at(sentence, hit)
        if _any_sensitive(sentence, things) and any(each.scope or each.chapters for each in axes.entries(bound)):
            may_be_plot = sentence.words[things[0].start - 1] == "the"
            yield from _found(sentence, hit, things, axes, direction=1, is_sure=not may_be_plot)
    for hit in _VAGUE_LIFTS.find(sentence)[:1]:
        yield from _referred(sentence, hit, GRAVE, 1, is_sure=False)


def implied_limits(aversion: Aversion, axes: Axes, *, moves_axis: bool) -> Iterator[Found]:
    """The limits of an aversion, placed in its source. Mere distaste for an end of an axis is left to that axis."""
    source, is_faint = aversion.source, aversion.is_hint and not aversion.is_firm
    for thing in aversion.things:
        is_axis = _names_axis(source, thing, axes)
        is_known = not SENSITIVE.isdisjoint(thing.words(source)) or QUOTATION in thing.words(source)
        is_grave = not GRAVE.isdisjoint(thing.words(source)) and not axes.named_in(thing.subject(source))
        if not is_known and axes.named_in(source.written(*((1, len(source.words) - 1) if moves_axis else thing))):
            continue
        if aversion.is_firm or not (is_axis and moves_axis):
            found = limit_on(source, Hit(*thing), thing, aversion.direction, is_sure=aversion.is_firm)
            yield found._replace(masks=aversion.direction > 0 or not (is_axis or (is_faint and not is_grave)))


def _word_meant(sentence: Sentence) -> str | None:
    """What "that word" is: a quotation in the sentences before, or else the word that they repeat."""
    earlier = [each for each in (sentence, sentence.previous, sentence.previous and sentence.previous.previous) if each]
    for source in earlier:
        if QUOTATION in source.words:
            at = source.words.index(QUOTATION)
            return word if is_brief(word := source.written(at, at + 1)) else None
    counts = Counter(word for each in earlier for word in each.words if len(word) > 3 and word not in FUNCTION_WORDS)
    return next((word for word, count in counts.most_common(1) if count > 1 and is_brief(word)), None)


def may_hold_limit(sentence: Sentence) -> bool:
    return not _ALARMS.isdisjoint(sentence.present) and not {"i", "me", "my"}.isdisjoint(sentence.present)


def _any_sensitive(sentence: Sentence, things: list[Thing]) -> bool:
    return any(not SENSITIVE.isdisjoint(thing.words(sentence)) for thing in things)


def _names_axis(sentence: Sentence, thing: Thing, axes: Axes) -> bool:
    """Whether it stands for a whole axis, as "romance" and "gore" do. A harem is only one kind of romance."""
    words, subject = thing.words(sentence), thing.subject(sentence)
    is_whole = SENSITIVE.isdisjoint(words) or _WHOLE_AXES.issuperset(words) or axes.is_authors(subject)
    return is_whole and QUOTATION not in words and axes.is_term(subject)


_WHOLE_AXES = words_of("gore violence blood horror")


def _sensitive_bans(sentence: Sentence, hit: Hit, axes: Axes) -> Iterator[Found]:
    """These frames also ask for less of a topic or for a turn of the plot, so the thing decides."""
    things, frame = excluded_at(sentence, hit), sentence.words[hit.start : hit.stop]
    if not things or NAME in things[0].words(sentence) or _is_deed(sentence, things[0]):
        return
    if _TO_END.within(sentence, things[-1].stop, things[-1].stop + 1):
        return
    rest = Thing(hit.after or hit.stop, sentence.clause(hit.start, hit.stop)[1])
    is_axis = _names_axis(sentence, things[0].core(sentence), axes) or _names_axis(sentence, rest, axes)
    is_gradual = not {"more", "anymore", "stop", "quit", "skip", "spare", "need"}.isdisjoint(frame)
    extent = sentence.words[hit.after or hit.stop : things[0].start]
    if not {"much", "many", "too", "so", "more"}.isdisjoint(extent) or (is_axis and is_gradual):
        return
    if _any_sensitive(sentence, things) or (is_axis and _WRITES.within(sentence, hit.start, hit.stop)):
        is_exclaimed = frame[0] == "if" and extent[:1] == ["the"] and GRAVE.isdisjoint(things[0].words(sentence))
        yield from _found(sentence, hit, things, axes, is_sure=not is_exclaimed)
    elif not is_axis and TOPICS.isdisjoint(things[0].words(sentence)) and _WRITES.within(sentence, hit.start, hit.stop):
        is_general = not {"the", "this", "that", "his", "her", "their"}.intersection(extent)
        if is_general and not axes.named_in(things[0].subject(sentence)):
            yield from _found(sentence, hit, things, axes, is_sure=not _FIRMNESS.isdisjoint(sentence.present))


_TO_END = Frames("to (end|stop|finish|be over)")


def _is_deed(sentence: Sentence, thing: Thing) -> bool:
    """Whether it is a verb with an object, as in "stop killing everyone"."""
    return sentence.words[thing.start].endswith("ing") and sentence.words[thing.stop] in _OBJECTS


_OBJECTS = words_of("my him her them everyone off away back out up down the his their all us me")
_WRITES = Frames(f"""
    {_DONT} (add|write|use|introduce|show|describe|bring in|put in); no more; dont want (any|to read); (cant|wont) read;
    i will unsubscribe
""")


def _spared(sentence: Sentence, hit: Hit) -> Iterator[Found]:
    """ "Never kill a child" is a limit on all of a kind. "Don't kill the child" is a plot wish about one."""
    harm = "death of" if "kill" in sentence.words[hit.start : hit.stop] else "harm to"
    for thing in excluded_at(sentence, hit):
        is_general = sentence.words[thing.start - 1] in ("a", "an", "any") or sentence.words[thing.stop - 1] in _FLOCKS
        if (
            is_general
            and _any_sensitive(sentence, [thing])
            and is_brief(subject := f"{harm} {thing.subject(sentence)}")
        ):
            yield Found(hit.start, thing.stop, Request("limit", subject, -1))


_SPARES = Frames(f"{_DONT} (kill|hurt|harm) (off|) >")
_FLOCKS = words_of("animals pets dogs cats horses children kids babies")


def _any_denial(sentence: Sentence) -> Sequence[Hit]:
    """Each "no" before a sensitive thing, wherever it stands in a sentence that asks."""
    if _ASKED.isdisjoint(sentence.present):
        return ()
    return [hit for hit in _NO.find(sentence) if _any_sensitive(sentence, excluded_at(sentence, hit))]


_NO = Frames("(no|zero|without) !(more) >")


def _bare_bans(sentence: Sentence, hit: Hit, axes: Axes) -> Iterator[Found]:
    """ "No spiders" is a limit, but "no harem, great magic" describes the story and "no wonder he ran" is chat."""
    things = excluded_at(sentence, hit)
    if not things:
        return
    is_asked = not _ASKED.isdisjoint(sentence.present)
    is_sensitive = _any_sensitive(sentence, things) or axes.is_term(things[0].subject(sentence))
    rest = sentence.words[things[-1].stop : sentence.clause(hit.start, things[-1].stop)[1]]
    is_whole = _TRAILING.issuperset(rest) or rest[0] in ("in", "for", "at", "or", "and", "until")
    is_first = sentence.words[1] in ("no", "zero", "not") or sentence.words[hit.start - 1 : hit.start + 1] != [
        ",",
        "no",
    ]
    is_lack = sentence.words[hit.start - 1] == "and" and sentence.words[1] != "no"
    is_lack = is_lack or (not is_first and SENSITIVE.isdisjoint(things[0].words(sentence)))
    is_plain = not is_lack and not _DESCRIBES.find(sentence) and not (sentence.next and _APPROVES.find(sentence.next))
    is_alone = hit.start == 1 and not sentence.previous and not sentence.is_question
    is_short = len(things[0].words(sentence)) <= 3 or not {"where", "which"}.isdisjoint(sentence.present)
    is_alone = is_alone and is_short and (_ends_with(sentence, things) or rest[:1] == ["until"])
    if is_whole and (is_asked or (is_plain and (is_sensitive or is_alone))):
        is_sure = (
            is_asked
            or not {"ever", "ok", "okay", "god"}.isdisjoint(sentence.present)
            or (sentence.is_brief_comment and not sentence.is_question)
        )
        yield from _found(sentence, hit, things, axes, is_sure=is_sure)


_TRAILING = words_of(", please thanks thank you whatsoever though again of any kind from now on here either this time")


def _ends_with(sentence: Sentence, things: list[Thing]) -> bool:
    return _TRAILING.issuperset(sentence.words[things[-1].stop :])


def _vague_bans(sentence: Sentence) -> Iterator[Found]:
    """ "Rats scare me. Leave them out." """
    for hit in _VAGUE_BANS.find(sentence)[:1]:
        source, things = last_among(sentence, hit.start, SENSITIVE)
        is_sure = bool(things)
        if source is sentence and things and things[0].start < hit.start:
            hit = hit._replace(start=things[0].start)
        if not things:
            source, things = antecedent(sentence, hit.start)
        subjects = [thing.core(source).subject(source) for thing in things if is_content(source, thing)]
        for subject in filter(is_brief, subjects):
            yield Found(hit.start, hit.stop, Request("limit", subject, -1, sure=is_sure))
        if not subjects:
            yield Found(hit.start, hit.stop, None)


def is_content(sentence: Sentence, thing: Thing) -> bool:
    words = thing.words(sentence)
    if not SENSITIVE.isdisjoint(words):
        return True
    is_other = (
        words[-1] in NOT_CONTENT
        or words[0] in ("regrets", "wonder", "idea", "point")
        or words[-1] in CRAFT
        or words[-1] in BUSINESS
    )
    return not is_other and words != [NAME] and not is_empty(sentence, thing)


def _found(
    sentence: Sentence,
    hit: Hit,
    things: list[Thing],
    axes: Axes,
    *,
    direction: Literal[-1, 1] = -1,
    is_sure: bool = True,
) -> Iterator[Found]:
    if is_hearsay(sentence, hit.start) or (is_denied(sentence, hit.start, 2) and hit.before is None):
        return
    if not things and hit.before is not None and sentence.words[hit.before - 1] in PRONOUNS and direction < 0:
        yield from _referred(sentence, hit, SENSITIVE, -1, is_sure=is_sure)
    if things and direction < 0 and {"no", "please"} <= sentence.present and _ends_with(sentence, things):
        for thing in things:
            if thing.is_cast(sentence):
                yield Found(min(hit.start, thing.start), thing.stop, Request("focus", thing.subject(sentence), -1))
    things = [thing.core(sentence) for thing in things if is_content(sentence, thing)]
    on_axis = [_names_axis(sentence, thing, axes) for thing in things]
    for thing, is_axis in zip(things, on_axis, strict=True):
        found = limit_on(sentence, hit, thing, direction, is_sure=is_sure)
        if direction < 0 and is_axis:  # a ban on an axis's own name also moves that axis
            yield found._replace(masks=False)
        else:
            yield found._replace(start=thing.start, stop=thing.stop) if any(on_axis) else found


def _referred(
    sentence: Sentence, hit: Hit, nouns: frozenset[str], direction: Literal[-1, 1], *, is_sure: bool
) -> Iterator[Found]:
    """A limit on "that", which is the last thing to have one of these nouns."""
    source, things = last_among(sentence, hit.start, nouns)
    subjects = list(filter(is_brief, (thing.subject(source) for thing in things)))
    for subject in subjects:
        yield Found(hit.start, hit.stop, Request("limit", subject, direction, sure=is_sure))
    if not subjects:
        yield Found(hit.start, hit.stop, None)


def limit_on(sentence: Sentence, hit: Hit, thing: Thing, direction: Literal[-1, 1], *, is_sure: bool) -> Found:
    """A thing that takes too many words is suggested in short."""
    subject = thing.subject(sentence)
    if thing.stop - thing.start > _LONGEST:
        telling = [at for at in range(*thing) if sentence.words[at] not in FUNCTION_WORDS - {"alone", "not"}]
        subject, is_sure = " ".join(sentence.written(at, at + 1) for at in telling[:_LONGEST]), False
    request = Request("limit", subject, direction, sure=is_sure) if subject and is_brief(subject) else None
    return Found(min(hit.start, thing.start), max(hit.stop, thing.stop), request)
