"""Reports of faults in the text: slips, broken continuity and repetition."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from readerloop.comments.reading import Request
from readerloop.comments.requests.findings import Axes, Found
from readerloop.comments.requests.frames import Frames, Hit, any_of
from readerloop.comments.requests.sentences import QUOTATION, Sentence

_TEXT = """(chapter*|paragraph*|para*|sentence*|line*|word*|scene*|passage*|section*|text|part*|page*|phrase*|title
    |dialogue|conversation|description*|name*|content|half|info|information|explanation*|story|plot)"""
_MARK = """(comma*|period*|full stop*|apostrophe*|quote*|quotation*|space*|bracket*|parenthesis|letter*|capital*|hyphen*
    |question mark|line break*|paragraph break*|punctuation|italics|tag*|article*|verb)"""
_EARLIER = """(earlier|before|previously|last (chapter|time|week)|(in|since|from) chapter|chapters ago|previous chapter
    |first chapter|a chapter ago|at the (start|beginning)|already|originally|back in)"""
_IN_THE_TEXT = """(earlier|before|previously|originally|(in|) (the|) (last|previous|first) (chapter|scene)|in chapter _
    |(a|_) chapter* (ago|back)|at the (start|beginning))"""
_HERE = "(here|now|(in|) this (chapter|one|scene))"
_STATED = "(was|were|had|said|wore|drove|lived|used to (be|have))"
_FAULTS = any_of("""
    typo* misspell~ misspelt misspelling* mispelled mispelling* misprint* mistranslation* mistranslated proofread~
    spellcheck grammarly grammatical grammatically ungrammatical inconsistency* inconsistent contradict~ contradiction*
    contradictory plothole* retcon~ duplicate~ duplication repost~ reupload~ repetitive repetition* repetitious
    redundant redundancy garbled gibberish unreadable mtl errata erratum homophone* anachronism* misgender~ mislabeled
    mislabelled misnamed misnumbered autocorrect unedited incoherent discrepancy* overused overuse* typoed
""")

_SLIPS = Frames(f"""
    {_FAULTS}; (edit|editing|correction*|grammar|spelling) (suggestion*|note*); suggested (edit*|correction*|fix*);
    ^ (edit*|correction*|fix|fixes|error*) , (§|_ =); _ = _; (should|shouldnt) (probably|) (be|read|say) §;
    § (should|shouldnt|needs to) (probably|) (be|read|say|have);
    should (probably|) (be|read) _ ((,|) not|instead|here|there|i think);
    (spelled|spelt|spell*) ... (both|two|three) ways;
    (mixed|mixing|mix) (up|ups) (all|here|again|$|in|a few|throughout);
    (is|are|was) a (chapter|scene|paragraph) missing;
    (left|leftover|forgot to (remove|delete)) ... (note*|placeholder*|prompt*|draft|comment*|brackets); placeholder*;
    deja vu;
    (italics|bold|formatting|table*|font|image|spacing) ... (never|broke*|broken|off|messed|dont|isnt|unreadable|weird);
    new (speaker|paragraph) ... (paragraph|speaker|line); (solid|giant|huge|one big) (block|paragraph);
    (think|believe) you (mean*|meant|want §);
    (use|add|need*|learn) (some|more|proper|) (paragraph*|punctuation|quotation marks|commas|line breaks);
    (timeline|math*|numbers|total*) ... (apart|off|wrong|sense|add up|mess|broken); facts straight;
    (small|minor|quick|little) catch; # (and|/|,|x) # (isnt|is not|dont|should);
    (same|exact) (conversation|scene|speech|paragraph|line) ... (ago|back|before);
    (should|shouldnt) (it|that|this|there|§) (be|say|read);
    (you|author) (probably|) (meant|mean) !(to (say|tell) (me|that)); did you mean;
    § (,|) (not|instead of|rather than) §; (is|be|use|write|meant) § (,|) (not|instead);
    (change|replace|swap) (§|_) (to|with|for) §;
    (you|author) (wrote|typed|put|used|spelled|spelt|called|named) ... (instead|where you|when you|wrong|twice|here);
    (switch~|mix~|swap~|confus~|confuse~|flip~) (up|between|) (§|he|him|his) (and|/|with|to) (§|she|her);
    (forgot|forgets|forgetting|changed) (my|his|her|the|their) (_ s|) (name|gender|age); (old|wrong|unedited) draft;
    (some|few|couple of|small|minor) (corrections|edits|fixes|nitpicks); easy fix;
    (uploaded|posted|pasted|published) ... (by (mistake|accident)|other (story|novel|book|fic)); translator (,|) please;
    § (and|,|) not §; (switch~|change~|shift~|slip~|went|goes) ... (first|third|1st|3rd) person;
    (switch~|change~) from (i|he|she|past|present) to; name ... (become*|became|changed|different);
    (paragraph*|lines|scenes|chapters) ... (shuffled|swapped|jumbled|mixed up);
    (uploaded|posted|pasted) (by (accident|mistake)|twice|the wrong); ^ _ / _ (again|mix up|confusion);
    (still in|untranslated|left in) (chinese|korean|japanese|raw); untranslated;
    translator ... (mix~|wrong|mistake*|forgot|mess~); you call~ ... § ; (this|that) an oops;
    chapter is (in there|here|up) twice; (paragraphs|sentences|lines) (in a row|start with|open with|begin with);
    (is|feels like) a rerun; (story|it) (get*|is|got) stuck (in a loop|$); didnt we already; slipped through;
    (editing|proofreading) pass; (name|he|she) (changed|changes|switched) (from|to|halfway|mid); ^ § (,|) § $;
    (did|am) i (miss|missing|skip) (a chapter|a scene|something);
    (is|was) (this|that|it) (a mistake|an error|intentional); (supposed|meant) to (be|say|read) (§|@|_ ,);
    (missing|extra|stray|misplaced|forgot|missed|dropped|unclosed|needs|no|wrong) (a|an|the|some|) (closing|opening|)
        ({_MARK}|word|§);
    ({_MARK}|word*|§) (mark*|) (is|are|seems|) (missing|misplaced);
    (wrong|incorrect|mixed up|swapped|switched|messed up|mixing up|confusing|different) (the|his|her|their|) ({_TEXT}
        |pronoun*|gender*|tense*|number*|order|character|person s name|novel|book);
    (name*|pronoun*|gender*|tense*|number*|math*|stat*|timeline|date*|age*|numbering) ... (wrong|incorrect|mixed|swapped
        |off $|switch~|change~|flip~|slip~|slide~|jump~|keep*|shift~|all over|messed|add up|match);
    (spelled|spelt|translated|numbered|labelled|labeled) (wrong|incorrectly|differently|as|chapter|badly|poorly);
    (grammar|spelling|punctuation|editing|translation|formatting|english|continuity|syntax|capitalization) ... (error*
        |mistake*|issue*|slip*|problem*|bad|poor|terrible|awful|horrible|atrocious|off|broken|mess|messed|worse|need*
        |rough|wrong|hard to|could|sucks|lacking|weird|painful|distracting);
    (bad|poor|terrible|awful|horrible|broken|fix|check|improve|work on|sloppy|better|weird) (the|your|) (grammar
        |spelling|punctuation|editing|translation|formatting|english|continuity);
    (need*|needed|use|get|hire|find) (a|an|some|more|) (good|better|serious|) (editor|editing|edit|beta|proofreader);
    (poorly|badly) (edited|translated|formatted); proof (read~|reader); spell check~; plot hole*; run on sentence*;
    (found|spotted|noticed|caught|few|some|small|minor|many|several|lots of|alot of|full of|there is an|there is a) (a
        |an|) (small|minor|little|) (error*|mistake* (in|here|$));
    ^ (mistake|error) $; (please|you) (fix|correct); (raw|broken|stray) (html|code|markdown|tags); wall of text;
    (ai|chatgpt|llm) (prompt|response|note|left);
    {_TEXT} ... (cut* off|cut short|ends mid|stops mid|is missing|are missing|out of order|is blank|is empty
        |incomplete);
    (missing|skipped|missed) (a|an|the|some|) (whole|) (chapter*|paragraph*|scene|sentence|section);
    § (in|at) the _ para*; § (in|at) the _ (paragraph|line|sentence)
""")
_REPEATS = Frames(f"""
    (same|identical) (exact|) ({_TEXT}|thing*|joke*|point*|stuff) ... (again|twice|as (the|) (last|previous|chapter)
        |over and|every|times);
    ({_TEXT}|this|it|§) (is|are|was|were|got|gets|has been|) (being|) (repeat~|doubled|copied|(posted|uploaded|pasted)
        twice);
    ({_TEXT}|this|it) (is|was|are) (exactly|basically|almost|) (the same as|identical to|a (copy|repeat|rehash) of);
    (repeat~|double) (the same|yourself|itself|themselves|{_TEXT}|post|of); (stop|keep*|kept|quit) repeating;
    (§|paragraph*|sentence*|word|phrase|line|repeat~|used|appears|mentioned|explained|told us) ... (twice|(two|three
        |four|five|six|seven|ten|twenty|#|several|multiple) times|so many times|too many times|over and over);
    word for word; copy (and|) paste~;
    (you|we|i) (have|) already (read|told|said|posted|explained|saw|seen|had|covered|wrote|did|used) (this|that|us);
    (didnt|havent) (we|i|this) (already|) (read|see|seen|happen|have) ... (already|before|last); same chapter;
    (use~|say*) (the word|the phrase|§) ... (alot|too (much|often)|every|constantly); (going|goes|go) in circles
""")
_CONTINUITY = Frames(f"""
    (wasnt|werent|didnt|isnt|arent|hadnt) (he|she|they|it|@|his|her|the|that|this|you) ... (_|) (_|) ({_EARLIER}|dead
        |die|died|killed|supposed to|called|named|lose|destroyed);
    i thought (he|she|they|it|@|his|her|the|you) ... (was|were|had|died|said|lost|couldnt|didnt) ... ({_EARLIER}|dead);
    (was|were|had|said|says|died|stated|mentioned|called|lost) ... {_EARLIER} ... (,|) (but|and|so|yet) (now|here|how);
    {_EARLIER} ... (was|were|had|said|says|died|stated|mentioned) ... (_|) (_|) (,|) (but|and|so|yet|) (now|here|how);
    (says|said|shows|lists|states) ... but (he|she|it|they|the|in|last|earlier) ... (#|ago|{_EARLIER});
    ^ (wait ,|) (wasnt|werent) (he|she|they|it|@|his|her|the); how (does|did|would|could) (he|she|they|@) know;
    (was|were|died|had) ... in chapter # ... (,|) ... (,|) (but|and|yet|so) (now|here|how);
    ^ (wait|hang on|hold on) , (i thought|didnt|isnt|wasnt|how|when did); (you|author) (forgot|forget*) (that|he|she|@);
    (is|was|has|had) ... in chapter # (,|) but ... (here|now);
    (second|minute|paragraph|page|line|moment) ago (,|) (and|but) now;
    (he|she|they|@) already (learned|had|has|got|knew|knows|met|did|died|used|said|told) ... (,|) (why|so why|so how
        |didnt);
    (was|were) # ... (,|) ... how (is|are|can); # ... (,|) not # $;
    ^ (wait ,|but|) i thought (he|she|they|it|@|his|her) ... (was|were|had) ... (#|dead|called|named);
    § (,|) (is|) (one|two) word*; (dont|didnt) (add up|match|line up); continuity;
    (went|changed|switched|goes) from (#|@|§) to (#|@|§);
    how (is|can|did|does|could) ... (_|) (if|when) (he|she|they|it|@) ... (dead|died|lost|left|never|already|broke*)
""")
_CHANGES = Frames(f"""
    (eye*|hair|name|surname|age|scar|tattoo) (was|were) _ (_|) {_IN_THE_TEXT} $;
    {_STATED} ... {_IN_THE_TEXT} (,|) (but|and|yet) ... {_HERE};
    {_IN_THE_TEXT} ... {_STATED} ... (,|) (but|and|yet) ... {_HERE};
    {_STATED} ... {_IN_THE_TEXT} , (now|here) (he|she|it|they|its|hes|shes|theyre|his|her);
    (is|are|has|have) ... {_HERE} (,|) (but|and|yet) ... {_STATED} ... {_IN_THE_TEXT};
    (is|are|has|have) ... {_HERE} (,|) (but|yet) ... {_IN_THE_TEXT}
""")
_OPINION = Frames("""
    (i|we|me|my|pace|pacing|writing|prose|story|plot|dialogue|tone|style|book|better|worse|best|good|great|bad|fun|funny
    |funnier|boring|dull|slow|slower|fast|faster|annoying|interesting|exciting|love~|like~|hate~|favourite|favorite|more
    |less|too|so|really|nice|glad|growth|finally|please)
""")
_VERDICT = Frames("""
    (that|this|it|which) (is|s|must be|has to be|looks like|seems like|seems) (probably|surely|clearly|just|)
        (a mistake|an error|a slip|a goof|wrong|incorrect) $;
    (that|this|it) (cant be|isnt|is not) (right|correct) $
""")
_PLAIN_ERROR = Frames("^ (that|this) (is|s|must be) (an error|incorrect) $")
_RECALLED = Frames(f"{_STATED} ... {_IN_THE_TEXT}; {_IN_THE_TEXT} ... {_STATED}; (you|it|text) (wrote|said|says|call~)")
_EXCUSED = Frames("""
    (no|not a|not one|without|zero|never|free of|didnt (see|find|spot|notice)|havent (seen|found)|hardly any|barely any
    |isnt|wasnt|not|dont (mind|care)|my|non|character is|personality is|he is|she is|mc is|pardon|excuse|sorry for|good
    |great|perfect|flawless|excellent)
""")
_REREAD = Frames("(read|reread|reading|rereading) (that|this|the) (_|) (line|sentence|paragraph)")
_SHOWN = Frames("§; missing; wrong; =")


def reports(sentence: Sentence, axes: Axes) -> Iterator[Found]:
    for frames in (_SLIPS, _REPEATS, _CONTINUITY):
        for hit in frames.find(sentence):
            if not _is_excused(sentence, hit.start) or _SHOWN.within(sentence, hit.start, hit.stop):
                yield Found(hit.start, hit.stop, Request("report", None, -1))
    if _is_starred(sentence) or _is_amended(sentence) or _is_respelled(sentence):
        yield Found(1, len(sentence.words) - 1, Request("report", None, -1))
    for hit in (*_changed_facts(sentence), *_called_mistakes(sentence)):
        yield Found(hit.start, hit.stop, Request("report", None, -1))


def _changed_facts(sentence: Sentence) -> Iterator[Hit]:
    """Then against now. With a word of taste it is a review: "it was slow before but is great here"."""
    if (hits := _CHANGES.find(sentence)) and not _OPINION.within(sentence, hits[0].start - 3, hits[-1].stop + 4):
        yield from hits


def _called_mistakes(sentence: Sentence) -> Iterator[Hit]:
    """ "That's a mistake" is also said of what a character does, so it must come with what the text had said."""
    yield from _PLAIN_ERROR.find(sentence)
    if (hits := _VERDICT.find(sentence)) and any(
        each and _RECALLED.find(each) for each in (sentence, sentence.previous, sentence.next)
    ):
        yield from hits


def _is_amended(sentence: Sentence) -> bool:
    """Whether a quotation is followed by nothing but a word or two that nearly match words of it."""
    if QUOTATION not in sentence.words[1:2]:
        return False
    rest = sentence.words[2:-1] or (sentence.next.words[1:-1] if sentence.next else [])
    quoted = sentence.written(1, 2).split()
    others = [word for word in rest if word.isalpha() and word not in quoted]
    return len(rest) <= 3 and any(_are_alike(word, each) for word in others for each in quoted)


def _is_respelled(sentence: Sentence) -> bool:
    """Whether it sets two words that look alike side by side, as in "waived should be waved"."""
    pairs = ((sentence.words[hit.start], sentence.words[hit.stop - 1]) for hit in _SIDE_BY_SIDE.find(sentence))
    return any(first != second and _are_alike(first, second) for first, second in pairs)


_SIDE_BY_SIDE = Frames("_ (should be|should probably be|(,|) not|instead of|/|vs) _ $")


def _are_alike(first: str, second: str) -> bool:
    least = 0.5 if first[:1] == second[:1] else 0.65
    return 2 < len(first) < 30 and 2 < len(second) < 30 and SequenceMatcher(None, first, second).ratio() >= least


def _is_starred(sentence: Sentence) -> bool:
    """Whether it is a correction in the form "*their" or "their*". Two stars are emphasis."""
    if (
        len(sentence.words) > 30
        or "*" not in sentence.text[max(sentence.spans[1][0] - 1, 0) : sentence.spans[-1][1] + 1]
    ):
        return False
    stretch = sentence.text[max(sentence.spans[1][0] - 40, 0) : sentence.spans[-1][1] + 40]
    before, _, after = stretch.partition("*")
    return "*" not in after and before[-1:].isalpha() != after[:1].isalpha()


_WORDING = Frames(f"""
    §; {_MARK};
    (sentence*|paragraph*|word*|wording|phrase*|phrasing|spelling|grammar|tense*|pronoun*|translation|name*);
    (timeline|total|number*|stat*|status|math*|title|french|latin|german|spanish|japanese|chinese|english|translator)
""")
_AMISS = Frames("""
    (wrong|incorrect|mistake*|error*|awkward*|clunky|confusing|unclear|odd|weird|missing|mixed|nitpick*|fix~|correct~);
    (is|are|seems|sounds|reads|looks|feels) (a (bit|little)|) off; (dont|didnt) (make sense|work|fit|read|sound|look);
    (should|supposed to) be; instead of; (means|meant) ; (better|reads better) (as|with|without); not a word;
    you (want|need) §
""")
_THEN = Frames(
    f"{_EARLIER}; (at|in) the (top|first|last|previous) ; (page|paragraph*|scene|chapter*) (ago|back|earlier|later)"
)
_NOW = Frames("""
    (but|and|yet|so|then) (now|here|suddenly|somehow); (by|at) the (bottom|end of the chapter); in between;
    how (is|can|come|does); (which|what) is it; (did|have) i (miss|missed); am i (missing|misremembering|wrong|crazy);
    i thought; what happened to
""")
_PUZZLED = Frames(
    """
        (i am|bit|little|so) confused; confusing me; ^ (wait|hang on|hold on|huh) ,; (make*|making) no sense;
        dont make (any|) sense
    """
)
_FACTS = Frames("(was|were|had|said|say*|died|dead|already|wasnt|didnt|thought)")


def guess_report(sentence: Sentence) -> Iterator[Found]:
    """Talk of the wording with a word of fault, or of then and now with surprise."""
    is_slip = _WORDING.find(sentence) and any(not _is_excused(sentence, hit.start) for hit in _AMISS.find(sentence))
    is_puzzled = _PUZZLED.find(sentence) or (sentence.previous and _PUZZLED.find(sentence.previous))
    is_break = _FACTS.find(sentence) and sum(map(bool, (_THEN.find(sentence), _NOW.find(sentence), is_puzzled))) > 1
    if is_slip or is_break:
        yield Found(1, len(sentence.words) - 1, Request("report", None, -1), masks=False)


def _is_excused(sentence: Sentence, at: int) -> bool:
    start, _ = sentence.clause(at, at)
    return _EXCUSED.within(sentence, max(start, at - 3), at) or _REREAD.within(sentence, at - 3, at)
