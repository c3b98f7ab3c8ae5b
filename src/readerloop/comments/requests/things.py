"""The noun phrases that a wish is about."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from readerloop.comments.requests.frames import OPENERS, Hit, words_of
from readerloop.comments.requests.sentences import NAME, QUOTATION, Sentence
from readerloop.comments.requests.subjects import SENSITIVE

_LONGEST = 5  # words in a noun phrase
_MEMORY = 4  # sentences that a pronoun can reach over
_LEADS = words_of("""
    a an the any anymore some all this that these those such another more much many so too of your his her their my our
    single whole entire kind* sort* type* form* other further extra constant endless stupid dumb annoying unnecessary
    random pointless usual typical bit little few alot lot* every same with about on #
""")
_CARRIERS = words_of("""
    anything something nothing stuff thing* scene* content mention* depiction* description* reference* story* part*
    talk topic* subject* theme* chapter* moment* time
""")
_LINKS = words_of("of about with involving where on to regarding featuring like around")
PRONOUNS = words_of("it them that this those these any one him her they he she either both none")
FUNCTION_WORDS = PRONOUNS | words_of("""
    , / = a an the and or nor but so because though if when while where which who whom whose what how why than then as i
    me my we us our you your his their myself yourself himself herself themselves itself there here now again is are was
    were be been being am do does did done have has had having will would can could should shall may might must dont
    didnt isnt arent wasnt werent wont wouldnt cant couldnt shouldnt mustnt havent hasnt not no never nothing of in on
    at to for from with without by about into onto over under up down out off away back through after before since until
    unless during between against around like too more less fewer much many most some all every each other please thanks
    thank thx ty author anymore already altogether entirely completely whatsoever anywhere anytime always often
    sometimes soon later next yet still only instead rather enough alot else anything something everything anyone
    anybody someone everyone nobody lately recently today forever period plus especially except however alone well way
    far get*
    got getting go goes going gone went come* came coming make* made feel* felt seem* keep* kept want* need* happen~
    show* showed showing appear~ become* became take* took give* gave ruin~ start~ stop~ let* involved included allowed
    terrify* scare* upset* bother* took right somewhere half straight usually normally generally said necessary needed
    wanted overall either anyways etc such very whenever once
""")
_COMPLEMENTS = words_of("of to against toward* on")
_TAKES_COMPLEMENT = words_of("""
    harm violence cruelty death* abuse loss murder torture killing* injury* damage slice end lord* coming use attack*
""")
_CONTAINERS = words_of("""
    scene* stuff content thing* part* bit* chapter* section* arc* subplot* plotline* storyline* plot* route* trope* crap
    shit bs nonsense element* moment* business angle aspect* side segment* sequence* theme* tag* line related type
    ban rule request
""")
_JOINTS = (",", "and", "or", "nor", "/")


class Thing(NamedTuple):
    start: int
    stop: int

    def words(self, sentence: Sentence) -> list[str]:
        return sentence.words[self.start : self.stop]

    def core(self, sentence: Sentence) -> "Thing":
        """Without a last word that adds nothing, as in "training scenes"."""
        stop = self.stop
        while stop - self.start > 1 and sentence.words[stop - 1] in _CONTAINERS:
            stop -= 1
        return Thing(self.start, stop)

    def subject(self, sentence: Sentence) -> str:
        return sentence.cast.get(self.start, "") if self.is_cast(sentence) else sentence.written(*self)

    def is_cast(self, sentence: Sentence) -> bool:
        return self.start in sentence.cast and self.stop == self.start + 1


def things_at(sentence: Sentence, hit: Hit) -> list[Thing]:
    """The thing, or list of things, where a frame has its `>` or `<`."""
    if hit.after is not None:
        return things_after(sentence, hit.after)
    return [] if hit.before is None else things_before(sentence, hit.before)


def thing_after(sentence: Sentence, at: int) -> Thing | None:
    words = sentence.words
    at = min(at, len(words) - 1)
    while words[at] in _LEADS or (words[at] in _CARRIERS and words[at + 1] in _LINKS):
        at += 1 if words[at] in _LEADS else 2
    if words[at] == QUOTATION:
        return Thing(at, at + 1) if sentence.written(at, at + 1) else None
    stop = at
    while stop - at < _LONGEST and words[stop] not in FUNCTION_WORDS and words[stop] != QUOTATION:
        stop += 1
        if words[stop] in _COMPLEMENTS and words[stop - 1] in _TAKES_COMPLEMENT:
            rest = stop + 1 + (words[stop + 1] in ("the", "a", "any"))
            stop = stop if words[rest] in FUNCTION_WORDS else rest
    stop -= stop > at and words[stop - 1] == "s"
    return Thing(at, stop) if stop > at else None


def excluded_at(sentence: Sentence, hit: Hit) -> list[Thing]:
    """As `things_at`, for a limit, whose things may be described by a clause."""
    return things_at(sentence, hit) if hit.after is None else things_after(sentence, hit.after, excluded_after)


def excluded_after(sentence: Sentence, at: int) -> Thing | None:
    """In "scenes that show rape" and "scenes in which dogs die", the thing is what the clause says."""
    words, last = sentence.words, len(sentence.words) - 1
    head = min(at, last)
    while words[head] in _LEADS:
        head += 1
    if words[head] not in _CARRIERS:
        return thing_after(sentence, at)
    start = head + 1 + (words[head + 1] == "in")
    if words[start] in _RELATIVES:
        start += 1 + (words[start + 1] in ("is", "are", "would", "will"))
    elif words[start] not in _SHOWS:
        return thing_after(sentence, at)
    if words[start] in _SHOWS:
        return thing_after(sentence, start + 1 + (words[start + 1] in ("with", "to")))
    while words[start] in ("a", "an", "the", "any", "there", "is", "are", "about"):
        start += 1
    stop = start
    while words[stop] not in _ENDS_CLAUSE and not (words[stop] in _JOINTS and words[stop + 1] in _OPENS_ITEM):
        stop += 1
    return Thing(start, stop) if stop > start else None


_RELATIVES = words_of("that which where when wherein")
_SHOWS = words_of(
    "involve~ show~ depict~ contain~ feature~ include~ describe~ mention~ portray~ deal~ relate~ has have"
)
_ENDS_CLAUSE = words_of(", please but because thanks thank though anymore again until for")
_OPENS_ITEM = _CARRIERS | _RELATIVES | SENSITIVE | words_of("no more less fewer i any")


def is_empty(sentence: Sentence, thing: Thing) -> bool:
    """Whether it only stands for what a story holds, as "scenes" and "content" do."""
    return _CARRIERS.issuperset(thing.words(sentence))


def things_after(
    sentence: Sentence, at: int, one: Callable[[Sentence, int], Thing | None] = thing_after
) -> list[Thing]:
    """A further item must end its clause or be followed by another: "no rats, spiders scare me" has one."""
    words, found = sentence.words, list[Thing]()
    while thing := one(sentence, at):
        follows = words[thing.stop]
        if found and follows not in _JOINTS and follows not in _AFTER_LIST:
            break
        found.append(thing)
        at = thing.stop
        while at < len(words) - 1 and words[at] in _JOINTS:
            at += 1
        if (
            at == thing.stop
            or words[at - 1 : at + 1] == ["and", "a"]
            or words[at] in _OPENS_CLAUSE
            or words[at].endswith("ly")
        ):
            break
    return _without_remark(sentence, found)


_AFTER_LIST = words_of(
    "please in out for anymore again at from of on if thanks though but etc altogether whatsoever until"
)
_OPENS_CLAUSE = words_of("""
    more less fewer too so this that my your all much such with love~ hate~ great good nice amazing awesome sorry
    keep focus add put write bring tell move stick use try cut skip otherwise yes right seriously god man cheers
""")


def _without_remark(sentence: Sentence, things: list[Thing]) -> list[Thing]:
    """One item after a comma is a remark, as in "no spiders, bad memories": a list has "or", or three items.

    A thing that readers rule out is no remark.
    """
    is_remark = len(things) == 2 and sentence.words[things[0].stop : things[1].start][0] == ","
    is_remark = is_remark and sentence.words[things[1].core(sentence).stop - 1] not in SENSITIVE
    is_joined = is_remark and not {"or", "and"}.isdisjoint(sentence.words[things[0].stop : things[1].start])
    return things[:1] if is_remark and not is_joined else things


def things_before(sentence: Sentence, stop: int) -> list[Thing]:
    """The subject of what starts at `stop`. In "I lost a friend and grief is a no" it is only "grief"."""
    words, found = sentence.words, list[Thing]()
    while len(found) < _LONGEST:
        start = stop
        while stop - start < 2 * _LONGEST and start > 1 and _may_be_in_subject(words[start - 1]):
            start -= 1
            if words[start] == "that":
                break
        thing = thing_after(sentence, start) if start < stop else None
        is_item = thing and thing.stop == stop and words[start - 1] in (*_JOINTS, *OPENERS)
        if not thing or thing.start >= stop or (found and not is_item):
            break
        found.insert(0, Thing(thing.start, min(thing.stop, stop)))
        stop = start - 1
        if words[stop] not in _JOINTS or (words[stop] == "," and len(found) == 1):
            break
    return found


def _may_be_in_subject(word: str) -> bool:
    is_inner = word in _LEADS or word in _COMPLEMENTS or word in ("anything", "in")
    return is_inner or (word not in FUNCTION_WORDS and word not in _INTRODUCES)


_INTRODUCES = words_of("""
    remember note think* thought find* found guess say* said know believe mean hope wish admit agree
""")


def antecedent(sentence: Sentence, at: int) -> tuple[Sentence, list[Thing]]:
    """What "it" or "them" at this place stands for: the first thing named in the clause or sentence before."""
    start, _ = sentence.clause(at, at)
    if start <= 2 and sentence.previous:
        sentence = sentence.previous
        start = len(sentence.words) - 1
    for index in range(1, start):
        things = things_after(sentence, index)
        if things and things[0].stop <= start and sentence.words[things[0].start] not in _NAMES_NOTHING:
            return sentence, things
    return sentence, []


def _backwards(sentence: Sentence, stop: int) -> Iterator[tuple[Sentence, int]]:
    """Each place before `stop`, the nearest first, back through a few sentences."""
    for _ in range(_MEMORY):
        for at in range(min(stop, len(sentence.words)) - 1, 0, -1):
            yield sentence, at
        if not sentence.previous:
            return
        sentence = sentence.previous
        stop = len(sentence.words)


def last_named(sentence: Sentence, stop: int) -> tuple[Sentence, list[Thing]]:
    """Whom "him" or "her" at this place most likely stands for."""
    named = [(source, at) for source, at in _backwards(sentence, stop) if source.words[at] == NAME]
    source, at = next((each for each in named if each[1] in each[0].cast), named[0] if named else (sentence, 0))
    return source, [Thing(at, at + 1)] if at else []


def last_among(sentence: Sentence, stop: int, nouns: frozenset[str]) -> tuple[Sentence, list[Thing]]:
    """The nearest earlier thing, with the rest of its list, that has one of these nouns."""
    for source, at in _backwards(sentence, stop):
        if source.words[at] in nouns:
            while source.words[at - 1] in nouns or (
                source.words[at - 1] in _JOINTS[1:] and source.words[at - 2] in nouns
            ):
                at -= 1
            return source, things_after(source, at)
    return sentence, []


_NAMES_NOTHING = (
    _CARRIERS
    | _INTRODUCES
    | words_of("""
    love~ hate~ enjoy~ liked read~ stand handle great good nice sorry scared afraid terrified phobia fear problem tired
    sick bored fan big huge real whenever loathe despise dislike bad honest request note small quick
""")
)
