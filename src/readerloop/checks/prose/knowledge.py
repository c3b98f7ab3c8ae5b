"""What the story file makes known: its characters, and the facts in its plain sentences of canon."""

import re
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from readerloop.checks.prose.ages import number_in
from readerloop.checks.prose.attributes import AGES, SYNONYMS, in_words
from readerloop.checks.prose.cast import Cast, parts_of, sex_in
from readerloop.checks.prose.claims import Claim
from readerloop.checks.prose.descriptions import sentences_about
from readerloop.checks.prose.kinship import kinships_in
from readerloop.checks.prose.lexicon import BEASTS, BONDS, SEX, TITLES
from readerloop.checks.prose.mentions import Marked, Resolver
from readerloop.checks.prose.records import Quote
from readerloop.checks.prose.sentences import statements_in
from readerloop.checks.prose.statuses import powers_in, statuses_in
from readerloop.checks.prose.traits import traits_in
from readerloop.story import Canon, Character, Fact, Story
from readerloop.story.canon import Draft, fact_in
from readerloop.story.deaths import chapter_named
from readerloop.story.events import is_revision
from readerloop.story.outline import scene_events
from readerloop.story.vocabulary import KINSHIP, ONE_ONLY, PASSING, POWERS, is_gone, term

_LISTED = r"^(?!(?:Status|Fate|Parents|Father|Mother|Family)\b)([A-Z][\w.'-]*(?: [A-Z][\w'-]*){0,2})"
_REWORDINGS = [  # the forms of a cast list, as plain sentences
    (re.compile(rf"{_LISTED}(?: status)?(?::| [-–—]) (?i:dead|deceased|drowned|died)(?=\.?$| in )"), r"\1 died"),
    (re.compile(rf"{_LISTED} (eyes|hair): ([\w -]+)$"), r"\1 has \3 \2"),
    (re.compile(rf"{_LISTED} age: (\d+)$"), r"\1 is \2 years old"),
    (re.compile(r"^(?:\w+ )?(?:[Nn]ame|[Pp]ortrait|[Cc]haracters?|[Dd]escription|Setting|Premise)(?: \d)?: "), ""),
    (re.compile(r"^([A-Z][\w.'-]*(?: [A-Z][\w'-]*){0,2})(?::| [-–—]) (?:A|a)(n? )"), r"\1 is a\2"),
    (re.compile(r"^([A-Z][\w.'-]*(?: [A-Z][\w'-]*){0,2})(?::| [-–—]) (?=[A-Z][\w ]*'s |\d+,|\d+.year)"), r"\1 is "),
    (re.compile(r"^([A-Z][\w.'-]*(?: [A-Z][\w'-]*){0,2}) \((?:age:? )?(\d{1,3})\)(?::| [-–—]| is) "), r"\1, \2, is "),
    (re.compile(r"^[A-Z][a-z-]+(?:, [a-z-]+)*,? (?:and|but|yet) [a-z-]+, (?=s?he |[A-Z])"), ""),  # Bold and shy, she
    (
        re.compile(r"^(?:They|The couple|Together they) have (?:an?|one) ([\w -]+?),? (?:named |called )?(?=[A-Z])"),
        r"Their \1 is ",
    ),
    (
        re.compile(
            r"^((?:[A-Z][\w.'-]* ){1,3})(?:(?:was |had |has )?drowned"
            r"|(?:was|is) (?:hanged|beheaded|assassinated|lost at sea))"
            r"(?=\.?$| (?:in|at|on|off|last|before|during|when|\w+ years)\b(?! (?:debt|work|paperwork|grief)))"
        ),
        r"\1died",
    ),
]
_FIELDS = {"age": "is {}", "hair": "has {} hair", "eyes": "has {} eyes", "occupation": "is a {}", "job": "is a {}"}
_FIELD = re.compile(r"\b(Name|Age|Hair|Eyes|Occupation|Job): ((?:Mrs?\. |Dr\. |(?!\b[A-Z]\w+: )[^.])+)")
_KNOWN: dict[int, "Knowledge"] = {}


@dataclass(frozen=True, eq=False)
class Knowledge:
    canon: Canon
    revised: Canon
    """The canon with the deaths and the revisions among the outline's events."""
    cast: Cast
    quotes: dict[Fact, Quote]
    unread: list[Quote]
    own_keys: frozenset[str]
    """Fixed attributes for which the rules have no pattern of their own."""
    dated: list[tuple[int, Marked]]
    """The chapter and the sentences of each canon entry that has a `since`."""
    entries: list[list[str]]
    fact_count: int

    @cached_property
    def deeds(self) -> dict[tuple[str, str], set[str]]:
        """For a name and a verb in the past that canon itself tells of, the words that follow the verb."""
        return _deeds(self.entries, self.cast)

    @cached_property
    def ends(self) -> dict[str, int]:
        """The first chapter in which each of the dead and the destroyed ends."""
        gone = [fact for fact in self.revised.facts() if fact.kind == "status" and is_gone(term(fact.value))]
        gone.sort(key=lambda fact: -fact.since)
        return {self.cast.find(fact.entity) or fact.entity: fact.since for fact in gone}


def canon_of(story: Story) -> Canon:
    """The story's typed canon, filled also from its plain sentences.

    >>> [fact.claim for fact in canon_of(Story(canon=["Lila is tall. She has green eyes."])).facts()]
    ['Lila has stature = tall', 'Lila has eyes = green', 'Lila has sex = female']
    """
    return knowledge_of(story).canon


@dataclass(frozen=True)
class StoryReading:
    """What the rules took from a story, and what they did not. Each has its file and line."""

    facts: list[Quote]
    """Each typed fact, in words."""
    unread_keys: list[Quote]
    """Keys and passages that are no part of the story."""
    unread_sentences: list[Quote]
    """Sentences of canon and of descriptions that gave no typed fact."""


def reading_of(story: Story) -> StoryReading:
    """
    >>> reading = reading_of(Story(genre="noir", characters={"Ana": {"eyes": "grey", "notes": "Hums."}}))
    >>> [[each.text for each in quotes] for quotes in vars(reading).values()]
    [['Ana has grey eyes'], ['genre'], ['Hums.']]
    """
    knowledge = knowledge_of(story)
    facts = [replace(_quote_for(fact, story), line=quote.line) for fact, quote in knowledge.quotes.items()]
    keys = [Quote(text, story.path, line) for text, line in story.unread]
    return StoryReading(sorted(facts, key=lambda each: each.line or 0), keys, list(knowledge.unread))


def knowledge_of(story: Story) -> Knowledge:
    if id(story) not in _KNOWN:  # by identity, since equal stories may come from different files
        _KNOWN[id(story)] = _read(story)
        weakref.finalize(story, _KNOWN.pop, id(story), None)
    return _KNOWN[id(story)]


def _read(story: Story) -> Knowledge:
    told = [_with_subjects(statements_in(entry.statement)) for entry in story.canon]
    origins = [(entry.since or 0, story.line_of("canon", at), f"canon[{at}]") for at, entry in enumerate(story.canon)]
    for at, character in enumerate(story.characters):
        for index, description in enumerate(character.description):
            told.append(
                [("", f"{character.name} is here."), *sentences_about(character.name, description)]
            )  # for "she"
            origins.append((0, story.line_of("characters", at, "description", index), f"characters[{at}]"))
    entries = [[_plain(narration) for _, narration in sentences] for sentences in told]
    planned = list(_planned(story))
    named = _named_in(story, entries, [fact.entity for fact, _ in planned if fact.kind == "status"])
    cast = Cast([*story.characters, *named])
    named = [replace(each, aliases=[each.name.split()[0]]) if _goes_by_first(each, cast) else each for each in named]
    draft = Canon.from_story(story, named).draft()
    quotes = {fact: _quote_for(fact, story) for fact in draft.facts()}
    for fact in quotes:
        if fact.kind == "relation" and (sex := SEX.get(term(fact.key))):
            cast.sex.setdefault(cast.find(fact.value) or fact.value, sex)
    unread = []
    for index in sorted(range(len(entries)), key=lambda index: origins[index][0]):
        start, line, place = origins[index]
        source = f"{story.path}:{line}" if line else f"{place} of the story"
        claims = list(_claims(told[index], cast))
        for claim, text in claims:
            kind = "status" if claim.kind == "acts" else claim.kind  # canon gives no acts
            since = (chapter_in(text) if kind == "status" else None) or start
            fact = Fact(claim.who.name or "", kind, claim.key, claim.value, since, None, source, True)
            if _accept(draft, fact):
                quotes[fact] = Quote(text, story.path, line)
        read = {text for _, text in claims}
        unread += [Quote(text, story.path, line) for text in dict(told[index]) if text and text not in read]
    canon = draft.settled()
    keys = {term(fact.key) for fact in quotes if fact.kind == "attribute"} - PASSING - POWERS - {"eyes", "hair", *AGES}
    dated = list(_dated(story, entries, cast))
    revised = _revised(canon, story, planned, quotes)
    quotes = {replace(fact, until=None): quote for fact, quote in quotes.items()}
    own_keys = frozenset(keys - {"sex", *SYNONYMS})
    return Knowledge(canon, revised, cast, quotes, unread, own_keys, dated, entries, len(quotes))


def chapter_in(sentence: str) -> int | None:
    """The chapter that a sentence of canon dates itself to, as in "Tobias died in chapter 3"."""
    found = re.search(r"\b(?:in|of|during|from) (?:chapter|scene|ch\.) ?([\w-]+)", sentence.lower())
    return number_in(found[1]) if found else chapter_named(sentence.lower())


def _dated(story: Story, entries: list[list[str]], cast: Cast) -> Iterator[tuple[int, Marked]]:
    for entry, sentences in zip(story.canon, entries, strict=False):
        if entry.since:
            resolver = Resolver(cast, is_canon=True)
            yield from ((entry.since, resolver.mark(sentence)) for sentence in sentences)


def _deeds(entries: list[list[str]], cast: Cast) -> dict[tuple[str, str], set[str]]:
    from readerloop.checks.prose.acts import acts_in  # its patterns are slow to compile

    deeds: dict[tuple[str, str], set[str]] = {}
    resolver = Resolver(cast, is_canon=True)
    for claim in (claim for entry in entries for sentence in entry for claim in acts_in(resolver.mark(sentence))):
        verb, *rest = parts_of(claim.value) or ("",)
        if claim.who.name and rest and not verb.endswith("s"):
            deeds.setdefault((claim.who.name, verb), set()).update(rest)
    return deeds


def _with_subjects(sentences: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The fields of a character sheet, "Name: Owen. Age: 45.", with a sentence about that person as their narration."""
    name, told = None, []
    for text, narration in sentences:
        fields = _FIELD.findall(narration) if ": " in narration else []
        facts = []
        for label, value in ((label.lower(), value.strip(" ,;")) for label, value in fields):
            if label == "name":
                name = value
            elif name:
                facts.append(f"{name} {_FIELDS[label].format(value.lower())}.")
        told += [(text, fact) for fact in facts]
        if not facts or not _FIELD.match(narration):
            told.append((text, narration))
    return told


def _plain(sentence: str) -> str:
    for pattern, wording in _REWORDINGS:
        sentence = pattern.sub(wording, sentence)
    return sentence


def _claims(sentences: list[tuple[str, str]], cast: Cast) -> Iterator[tuple[Claim, str]]:
    """What an entry says of the cast, each with its sentence. The cast learns who is of which sex on the way."""
    resolver = Resolver(cast, is_canon=True)
    for text, narration in sentences:
        pair = resolver.pair()
        marked = resolver.mark(_plain(narration))
        if not any(each.known or each.pronoun == "their" for each in marked.mentions):
            continue
        for claim in (*_stated(marked), *_sexes(marked)):
            is_shared = claim.kind == "relation" and claim.who.pronoun == "their"
            named = [each for each in marked.mentions if each.known and each != claim.other][:2]
            for who in (named if len(named) == 2 else pair) if is_shared else [claim.who]:
                if who.known and who.name and who.name != claim.value:
                    if claim.key == "sex":
                        cast.sex.setdefault(who.name, claim.value)
                    elif claim.key == "species" and claim.value in BEASTS:
                        cast.beasts.add(who.name)
                    elif claim.kind == "relation" and claim.key in SEX:
                        cast.sex.setdefault(claim.value, SEX[claim.key])
                    yield replace(claim, who=who), text


def kin_among(marked: Marked) -> Iterator[Claim]:
    """Kinship takes two names, or a name and "their", and its patterns are slow to compile."""
    if len({each.name for each in marked.mentions if each.name or each.pronoun == "their"}) > 1:
        yield from kinships_in(marked)


def _stated(marked: Marked) -> Iterator[Claim]:
    for claims in (statuses_in(marked), traits_in(marked, (), is_canon=True), kin_among(marked), powers_in(marked)):
        yield from claims


def _sexes(marked: Marked) -> Iterator[Claim]:
    """A sentence of canon that starts with "she" says that the one whom it is about is female."""
    if marked.text.startswith("@0") and (first := marked.mentions[0]).pronoun and first.sex:
        yield Claim("attribute", first, "sex", first.sex)
    elif re.match(r"@0 is [^@]* in @1's (?:early|mid|late|\w+ies)", marked.text) and (own := marked.mentions[1]).sex:
        yield Claim("attribute", marked.mentions[0], "sex", own.sex)


def _named_in(story: Story, entries: list[list[str]], outlined: list[str]) -> list[Character]:
    """Those whom only relations, plain sentences or the outline name, each under the longest form of the name."""
    cast = Cast(story.characters)
    names = [
        name
        for character in story.characters
        for key, value in character.relations.items()
        for name in (value if isinstance(value, list) else [value])
        if term(key) in KINSHIP and not cast.find(name)
    ]
    for sentences in entries:
        resolver = Resolver(cast, is_canon=True)
        resolver.common = {word for sentence in sentences for word in re.findall(r"\b[a-z]+", sentence)}
        for sentence in sentences:
            names += re.findall(r"^(The (?:[\w-]+ ){0,2}[\w-]+) (?:is|was|has been) destroyed", sentence)
            marked = resolver.mark(sentence)
            if all(each.known or not each.name for each in marked.mentions):
                continue
            people = [each for claim in _stated(marked) for each in (claim.who, claim.other) if each]
            people += marked.mentions[:1] if re.match(r"@0(?: is| was| has|,|'s| and @1| \w+s\b)", marked.text) else []
            names += [each.name for each in people if each.name and not each.known]
    full = {parts_of(name): name for name in (*outlined, *names) if not cast.find(name)}
    longer = Cast([Character(name) for parts, name in full.items() if len(set(parts) - TITLES) > 1])
    return [Character(name) for name in full.values() if longer.find(name) in (None, name)]


def _goes_by_first(character: Character, cast: Cast) -> bool:
    return " " in character.name and cast.find(character.name.split()[0]) == character.name


def _accept(draft: Draft, fact: Fact) -> bool:
    """Add the fact, unless the story has it already. Only an entry with `since` replaces what the story has."""
    keys = [fact.key, *(key for key, usual in SYNONYMS.items() if usual == fact.key)]
    history = [old for key in keys for old in draft.history(fact.entity, fact.kind, key)]
    held = [old for old in history if old.holds_in(fact.since)]
    is_single = fact.key in ONE_ONLY or (fact.kind != "relation" and fact.key not in POWERS)
    if any(draft.compared(old) == draft.compared(fact) for old in held) or (is_single and history and not fact.since):
        return False
    if fact.key == "sex" and any(sex_in(old.value) == fact.value for old in held):
        return False
    _revise(draft, fact, replacing=is_single)
    return True


def _revise(draft: Draft, fact: Fact, *, replacing: bool) -> None:
    is_kin = fact.kind == "relation" and term(fact.key) in KINSHIP
    if fact.since and is_kin and (tie := draft.tie(fact.entity, fact.value, fact.since)):
        draft.end(tie[1], fact.since)
    draft.add(fact, replacing=replacing and fact.key not in BONDS)


def _planned(story: Story) -> Iterator[tuple[Fact, bool]]:
    """The outline's deaths and revisions, each with whether it is a revision."""
    for chapter in range(1, story.scene_count + 1):
        for event in scene_events(story.scene(chapter) or {}):
            fact = fact_in(event, chapter)
            if fact and (is_revision(event) or (fact.kind == "status" and is_gone(term(fact.value)))):
                yield replace(fact, authored=True, source="the outline"), is_revision(event)


def _revised(canon: Canon, story: Story, planned: list[tuple[Fact, bool]], quotes: dict[Fact, Quote]) -> Canon:
    draft = canon.draft()
    for fact, revises in planned:
        ends = (old for old in draft.history(fact.entity, "status") if is_gone(term(old.value)))
        if revises or not any(old.since > fact.since or old.holds_in(fact.since) for old in ends):
            fact = replace(fact, entity=draft.resolve(fact.entity) or fact.entity)
            _revise(draft, fact, replacing=fact.kind != "relation" or term(fact.key) in ONE_ONLY)
            quotes[fact] = _quote_for(fact, story)
    return draft.finished()


def _quote_for(fact: Fact, story: Story) -> Quote:
    line = fact.source.rpartition(":")[2]
    dated = f" as of chapter {fact.since}" if fact.since else ""
    return Quote(in_words(fact) + dated, story.path, int(line) if line.isdecimal() else None)
