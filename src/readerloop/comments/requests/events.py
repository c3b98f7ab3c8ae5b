"""Plot wishes: what should happen, and how a character should behave."""

from collections.abc import Iterator

from readerloop.comments.reading import Request
from readerloop.comments.requests.findings import BUSINESS, Axes, Found, is_hearsay
from readerloop.comments.requests.frames import Frames, Hit, any_of, words_of
from readerloop.comments.requests.sentences import NAME, QUOTATION, Sentence
from readerloop.comments.requests.subjects import PERSON, ROLE_WORDS
from readerloop.comments.requests.things import FUNCTION_WORDS
from readerloop.core.records import is_brief

_GIST = 6
_OUTSIDE = any_of("""
    i you we me us my your it this that there author story book novel fic chapter* people everyone reader* review*
    writing series all everything things what which who anyone nobody one pace pacing and but so please to
""")
_OTHER = f"((the|a|an|his|her|their|that|this|those|these) !({_OUTSIDE}|next|rest|wait) _ (_|)|^ !{_OUTSIDE} _)"
_HE = f"(he|she|they|someone|{PERSON}|@ s _|{_OTHER})"
_HIM = f"(him|her|them|someone|{PERSON}|(the|his|her|their|that|those|these) !{_OUTSIDE} _)"
_I = "(i|we|^)"
_ORDER = """(^|you should|you could|you need to|you have to|you better|^ (can|could|will|would) (you|we)|lets|time to
    |why not)"""
_NICE = any_of("""
    nice great cool awesome amazing fun funny hilarious interesting good better neat epic sweet satisfying perfect
    lovely wonderful best sick dope cute fitting badass fantastic
""")
_DEEDS = any_of("""
    kill save spare revive resurrect punish redeem nerf buff reunite rescue protect free heal expose torture hurt harm
    humiliate destroy promote forgive adopt tame recruit evolve upgrade banish arrest execute introduce reveal send
    teach bring keep get put turn break separate weaken strengthen develop leave take show tell remove end change
""")
_VERBS = """
    sell buy use take open burn steal build go visit ask tell leave drop dump fire slap punch hit stab shoot throw feed
    teach spend upgrade keep find follow fight face confront trust help hire name train end finish destroy eat wake move
    bring get give kill
"""
_TRAITS = any_of("""
    op overpowered powerful strong weak naive stupid dumb dense passive perfect whiny soft nice forgiving trusting
    arrogant edgy childish immature cowardly indecisive gullible reckless emotional cruel cold kind lucky smart
    submissive pathetic spineless oblivious careless merciful idiotic useless helpless selfish mean bland flat
    incompetent timid slow dark serious quiet rude easily quickly much
""")
_TYPES = "(mary sue|gary stu|marty stu|pushover|doormat|simp|wimp|crybaby|beta|plot armor|plot armour|idiot ball)"

_WISHES = Frames(f"""
    > {_HE} (all|both|still|probably|) (should|shouldnt|ought to|need* to|had better|got to|has got to|deserve* to) !(be
        (fine|able|dead by|around|about|here|there|enough|proud|read|required)|have|of|than|off);
    > (he|she|they|{PERSON}) better !(than|of|and|but|in|,) _ _;
    > (he|she|they|{PERSON}) (need*|deserve*) (a|an|some|more|his|her|their|better|happiness|therapy|justice|_ $);
    > (he|she|they|{PERSON}) (must|has to|have to) (die|live|survive|pay|suffer|win|stop|learn|go|come back|get|be
        stopped);
    {_I} (do|am|still|only|so|sure|) (hope|hoping|pray|praying) (that|) > !(so|not|i|you|your|to|for|it|all|this|that is
        |thats|is|everything|whoever|more);
    hopefully > {_HE}; {_I} (am|) (hope|hoping) for (a|an|some) >; fingers crossed (that|for|) >;
    (hope|hoping|hopefully) (that|) (we|i|to) (will|can|) (get to|) (see|get|meet|find out) > !(more|the next|it|this
        |you);
    (hope|hoping|hopefully) (that|) (you|the author|author) (will|dont|wont|can|) ({_DEEDS}|let|make|give|have) >
        {_HIM};
    (hope|hoping|hopefully) (that|) (it|this|this story|there) (is|isnt|will|wont|dont|ends|means|leads|turns) >;
    {_I} (do|still|only|) wish (that|) > {_HE} (would|could|wouldnt|was|were|had|didnt|wasnt|will|has|hadnt|get*|got);
    {_I} (dont|still|only|do|) (want|need|would (like|love|prefer|hate)) (for|) > !(to|you|me|it|this|that) ({_HIM}|_)
        (_|) (to|dead|back|gone|alive);
    ({_I} (dont|still|) (want|need)|would (like|love|pay)|{_I} (am|) dying|be {_NICE}) to see > !(more|where|what|how
        |you|it);
    {_I} (want|need|would (like|love)|demand) > (a|an|some|revenge|justice) !(great many|bit|little|few|copy|break|nap
        |minute|moment|update|tissue);
    (would|will|could|might) be (so|more|much|way|) {_NICE} (if|for) > !(you (could|) (post|update)|i);
    wouldnt it be ... if >; (would|i would) (love|like|prefer) (it|) if >; (would rather|rather) > (he|she|they|@);
    {_ORDER} (dont|never|not|) > (let|make|have|give) {_HIM} _;
    {_ORDER} (dont|never|not|) > {_DEEDS} (off|back|) {_HIM};
    {_ORDER} > (kill|get rid of|bring back|nerf|buff|revive|introduce|redeem) _;
    {_ORDER} stop > (making|having|letting);
    (dont you dare !(apologise|apologize|stop|drop)|you better not|you had better not|better not) >;
    please (dont|let|make) > !(delete|abandon|quit|leave us|this|stop|drop|give up|me|it|us|apologise|apologize|worry
        |rush|feel);
    {_ORDER} (dont|) > (let|make) !(me|us|it|this|sure|that|the (story|chapter*)|my|your|a|no|sense|more|up) _ _;
    (can|could) > (he|she|they|someone|{PERSON}) (please|not|stop|get|have|learn|catch|be|go|meet|take|use);
    (can|could) (we|i) (get|have|see) > (a|an|some|{_HIM}); ^ (idea|suggestion|request|prompt|plot idea) , >;
    (i|^) (suggest|propose|vote|recommend) (that|for|) > ({_HE}|giving|making|having|letting); justice for >;
    (it is|about|high) time (for|) > (he|she|they|him|her|them|{PERSON}); (how|what) about (giving|making|having|a) >;
    you should (do|write|add) > (that|a|an); (^|you should) (add|write|include) > (a|an);
    (give|want|need) ... > happy ending;
    > {_HE} (is|are|s|was|seems|feels|has become|(is|are) (getting|becoming|being)) (way|far|a (bit|little)|still|) too
        {_TRAITS};
    (tired|sick) of > ({_HIM}|how) ... (being|always|never|getting|acting|letting|doing|keeps|forgiving|whining|crying
        |winning|losing|running);
    ^ > someone (please|_ {_HIM}); petition (for|to) >; manifesting >;
    (voting|my vote is|my vote goes) (for|to|that|) >; (think|is) better > (he|she|they|mc);
    there (should|ought to|needs to|has to|must|had better|better) be > (a|an|some|consequences|more to);
    ^ > _ (_|) arc when; (one|someone|at least one) (of them|) (has to|needs to|should) >;
    (do|write) (one|a chapter|a scene|a part) (where|with|about) >; (begging|praying|waiting|hoping) for > ... to;
    it is (about|high) time >; (would|will) (feel|be) (like|) a (cop out|waste|shame) if >; happy ending (or|please);
    (is that too much to ask|all i want is);
    (mean alot|make my day|be happy|be glad|be thrilled|be satisfied|love you forever) if > {_HE};
    (can|could) > the _ (_|) _ already; (cant wait|looking forward) (to see|for|to seeing) > {_HIM} (to|get*|getting);
    (hope|hoping) > (this|that|it) (_|) (isnt|wont|dont|will|means|leads|ends|comes|works|pays);
    ^ > (go|vote) (for|with) (the|option); ^ > (pick|choose|evolve|learn) (the|into|option|a|some);
    i vote (for|that|) > _; (you|author) (should|need to|could) > {_DEEDS} _; any chance (we|of|that|he|she|they) >;
    (would|i would) (get a (real|) kick out of it|die|cry|scream|pay) if > {_HE};
    (would (like|love)|want) to see > (how|what) {_HE}; there needs to be >; ^ do it (author|please);
    if you (want|need|are after) ideas >; (rooting|root) for > _ (_|) to;
    my (one|only|) (wish|hope|pitch|suggestion|idea|request) ... (is|,) >; make it happen;
    next chapter (better|had better|should) > (start|have|be about|open); i am going to need > {_HIM} to;
    is > (he|she) going to ... or; i would (go with|pick|choose) > (the|option|_ $); please tell me (that|) > {_HE};
    (if|unless) > (he|she|they|{PERSON}) ... (,|) i (will|am) (drop~|riot~|quit~|out|done);
    if you > (kill|hurt|let|make) ... (,|) i (will|am|swear)
""")
_HINTS = Frames(f"""
    what if > {_HE}; why (dont|cant|wont|didnt|not|wouldnt) > (he|she|they|{PERSON}); why not > _ {_HIM};
    > (he|she|they|{PERSON}) (should|shouldnt) have;
    > (he|she|they|someone|{PERSON}) could !(have|be|not|never|see|feel|hear);
    when (will|is|does|are) > (he|she|they|{PERSON}) ... (learn|stop|grow|get|realize|realise|going to|tell|find|meet);
    > (he|she|they|{PERSON}) ... {_TYPES}; > (he|she|they|{PERSON}) (is|are|was|acts|acting) ... out of character;
    > ooc; why (is|does|do|are|must) > (he|she|they|{PERSON}) (always|keep|still|so|such|have to|act*|being|never);
    (hate|dislike|dont like|annoying|frustrating|not a fan of|bothers me|bugs me|annoys me) (how|that|when) (_|) > (he
        |she|they|{PERSON});
    ^ > the _ (_|) needs (a|an|some); > {PERSON} (is|s) (never wrong|always right|always crying|always (winning|wins));
    > (mc|the mc|the hero|the heroine|the fl|the ml) (is|s|acts|seems) (so|such|a|an|being|getting|way|like) ...
        ({_TRAITS}|idiot|annoying|moron);
    (waiting|wait) for > {_HIM} to; if only > (he|she|they|{PERSON});
    ^ please > !(accept|feel|enjoy|let me|the|i|this|he|she|they|look|message|contact|dm|never|make it|update|post|write
        |continue|keep|more|dont|do|read|check|take|be|no|stop|and|come|upload|release|note) _ _;
    > (villain*|antagonist*|enemies|characters) (is|are) (all|so|too|such) (_|) ({_TRAITS}|idiots|morons|cartoonish);
    ^ > (grow|get) (a (spine|backbone|brain|grip)|some balls); too > (op|overpowered)
""")
_WELL_WISHING = Frames("""
    (feel*|feeling|get*|doing|are|is) (better|well|alright) (soon|$); take (care|your time|a break|a rest);
    (your|the) (day|week|weekend|life|family|work|writing|story|book*|novel|fic|next (one|chapter|book)) ($|is|goes
        |soon);
    (keep*|continue*) (writing|going|it up|up the|this|the story); i (need|want) you to; want to hug; have known;
    (him|her) alone; (stay*|staying) safe; keep (it|them) coming; (reply|answer them); (went|goes|go) (well|smoothly|,);
    (he|she) knows i; (look after|take care of) yourself; message me;
    (read|reading|buy|write|writes|written|recommend~);
    (exam*|finals|surgery|recovery|health|vacation|holiday*|job) ($|go|goes|went|is|are);
    (more|new|another|extra|bonus|the next) chapter* ($|soon|is|come*|today); be (proud|ashamed);
    a (try|chance|shot|go) $
""")
_INDIVIDUALS = ROLE_WORDS | words_of("he she him her his @ ending")


def events(sentence: Sentence, axes: Axes) -> Iterator[Found]:
    for frames, is_sure in ((_WISHES, True), (_HINTS, False)):
        for hit in frames.find(sentence):
            start, stop = sentence.clause(hit.start, hit.stop)
            stop = _own_part(sentence, hit.stop, stop)
            is_outside = not BUSINESS.isdisjoint(sentence.words[hit.start : stop]) or _WELL_WISHING.within(
                sentence, hit.start, stop
            )
            if not is_outside and not is_hearsay(sentence, hit.start) and stop - hit.start > 1:
                is_personal = not _INDIVIDUALS.isdisjoint(sentence.words[hit.start : hit.stop + 1])
                is_personal = is_personal and {"more", "less", "fewer"}.isdisjoint(sentence.words[hit.start : stop])
                request = Request("plot", None, 1, _gist(sentence, hit, stop), sure=is_sure)
                yield Found(max(start, hit.start), stop, request, masks=is_personal, yields=not is_personal)


def _own_part(sentence: Sentence, start: int, stop: int) -> int:
    """Where the wish ends: before "and" if a wish of another kind may follow it."""
    for at in range(start, stop - 1):
        if sentence.words[at] == "and" and sentence.words[at + 1] in _OPENS_WISH:
            return at
    return stop


_OPENS_WISH = words_of("more less fewer no please give i add cut make longer shorter the it")
_TURNS = words_of("dont not never shouldnt no hate too why tired sick if unless dare")
_KEPT = words_of("he she they him her them not no never dont wont isnt shouldnt too back stop let make give get* out")


def _opens_relative(words: list[str], at: int) -> bool:
    """As in "the dragon that my friend drew", but not in "kill that dragon" or "find out who lied"."""
    if words[at] not in ("that", "which", "who", "whom", "whose") or words[at - 1] in FUNCTION_WORDS:
        return False
    has_subject = words[at + 1] in FUNCTION_WORDS or words[at + 1] == NAME
    before = words[max(at - 2 - has_subject, 0) : at - 1]
    return words[at - 1] == NAME or not {"the", "a", "an", "his", "her", "their", "that"}.isdisjoint(before)


def _gist(sentence: Sentence, hit: Hit, stop: int) -> str | None:
    """A few telling words, never the reader's whole sentence. None if they might say the opposite of the wish."""
    start, words = hit.after or hit.start, sentence.words
    lead = _TURNS.intersection(words[hit.start : start])
    if lead - {"dont", "not", "never"} and "be" not in words[hit.start : start]:
        return None
    stop = next((at for at in range(start + 2, stop) if _opens_relative(words, at)), stop)
    telling = [at for at in range(start, stop) if words[at] not in FUNCTION_WORDS or words[at] in _KEPT]
    parts = [
        sentence.cast.get(at) or sentence.written(at, at + 1) for at in telling if words[at] not in (QUOTATION, "s")
    ]
    kept = (["not"] * bool(lead - {"if"}) + [part for part in dict.fromkeys(parts) if part])[:_GIST]  # a name is one
    whole = len(words) - 2 - words.count("please")
    if len(kept) >= whole:
        kept = [part for part in kept if part not in ("let", "make", "give", "him", "her", "them")]
    gist = " ".join(kept) if len(kept) < whole else ""
    return gist if gist and is_brief(gist) and (NAME in words or len(parts) > 1) else None


_DESIRES = Frames(f"""
    (i|we) (do|still|only|am|was|so|) (want|wanted|wish|hope|hoping|need|expected|would (like|love|prefer|rather));
    ^ (wish|hope|hoping|hopefully|want|need);
    (should|shouldnt|ought to) !(have known|be (fine|able|here|fun|interesting));
    would (be|have been) (so|more|much|way|a|) {_NICE}; i would ... if; please;
    (need*|has|have|got) to (be|stop|get|start|learn); (dont|do not) do (it|this|that) $; for once; all i ask; at least;
    about time; (is|are) (way|far|) too; (can|could) (you|we);
    i (will|am going to) (be|) (so|) (mad|angry|upset|disappointed|furious|riot|scream);
    would (make|give|add|help|work); (getting|is|so) (annoying|frustrating|unbearable|insufferable|irritating);
    (out of character|unrealistic|makes no sense); (act*|acting|behave~) like (a|an);
    (is|so) (inconsistent|whiny|annoying)
""")
_IN_THE_STORY = Frames(
    f"(he|she|him|his|her|they|them|{PERSON}); (arc|ending|twist|power*|skill*|class|revenge|secret|truth)"
)
_ORDERS = Frames(f"""
    ^ > {any_of(_VERBS)} (him|her|them|@|the _) (to|into|with|a|back|off|first);
    ^ > {any_of(_VERBS)} (the|that|those|him|her|them|his|their|a|an|some|@) ... (already|please|next|for once|instead
        |soon);
    (please|author) (,|) > {any_of(_VERBS)} (the|that|those|him|her|them|his|their|a|an|some|@)
""")


def guess_event(sentence: Sentence) -> Iterator[Found]:
    """Words of desire, in a clause about someone or something in the story."""
    for hit in (*_ORDERS.find(sentence), *_DESIRES.find(sentence)):
        start, stop = sentence.clause(hit.start, hit.stop)
        is_outside = not BUSINESS.isdisjoint(sentence.words[start:stop]) or _WELL_WISHING.within(sentence, start, stop)
        is_inside = hit.after or _IN_THE_STORY.within(sentence, start, stop + 3)
        if is_inside and not is_outside and not is_hearsay(sentence, hit.start):
            yield Found(start, stop, Request("plot", None, 1, sure=False), masks=False, yields=True)
            return
