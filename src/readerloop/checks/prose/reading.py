"""Reading a chapter sentence by sentence, and passing its claims to the judge."""

import re
from collections.abc import Iterator
from dataclasses import replace

from readerloop.checks.prose import younger
from readerloop.checks.prose.attributes import AGES
from readerloop.checks.prose.book import Book
from readerloop.checks.prose.changes import altered, years_in
from readerloop.checks.prose.circumstances import homes_in
from readerloop.checks.prose.claims import Claim
from readerloop.checks.prose.discovery import cast_in
from readerloop.checks.prose.frames import is_recollection
from readerloop.checks.prose.judge import Judge
from readerloop.checks.prose.knowledge import Knowledge, kin_among, knowledge_of
from readerloop.checks.prose.looks import altered_in, colours_in
from readerloop.checks.prose.mentions import Marked, PersonMention, Resolver
from readerloop.checks.prose.records import Chapter, Sentence
from readerloop.checks.prose.retellings import Retelling, retelling_at
from readerloop.checks.prose.sentences import SPOKEN
from readerloop.checks.prose.statuses import is_undone, powers_in, statuses_in
from readerloop.checks.prose.traits import traits_in
from readerloop.story import Story
from readerloop.story.events import UNSUPPORTED
from readerloop.story.vocabulary import KINSHIP

_PARENT_OR_SPOUSE = re.compile(r"'s (?:mother|father|mom|mum|dad|husband|wife|parents)\b(?!')")
_CHANGES = {  # words after which an attribute of those in the sentence may be anything
    re.compile(r"\b(?:wedding|(?<!never )(?<!been )(?<!was )(?<!is )(?<!were )(?:re)?marri(?:ed|es)|marry|divorc)"): (
        "marriage",
    ),
    re.compile(r"\b(?:pregnan|gave birth|newborn|adopt)"): ("children", "siblings"),
    re.compile(r"\b(?:quit|resigned|retrain|hired|new (?:job|career)|(?:became|become|becomes) an?\b)"): ("job",),
    re.compile(r"\b(?:(?<!never )learn|taught|cured|healed|first time|miracle)"): (
        *("sight", "speech", "walking", "swimming", "reading", "driving", "meat", "alcohol"),
    ),
    re.compile(r"\b(?:fortune|inherit|bankrupt|weight)"): ("means", "build"),
}
_DISGUISE = re.compile(
    r"\b(?:disguised (?:as|@)|(?:in|the|'s) (?:disguise|costume)|(?:the|a|'s) glamour(?! of)|under the name of"
    r"|(?:dressed(?: up)?|pos(?:ed|es|ing)|masquerad\w+) as (?:an?|@\d+)\b|false (?:beard|whiskers|nose)|greasepaint"
    r"|in (?:an? |@\d+'s )?(?:boy|man|woman|brother|sister)'s clothes|shape-?shift|impersonat)"
)
_ARRIVES = re.compile(
    r"\b(?:suddenly|just then|at that moment|a moment later|(?:came|walked|stepped|burst) in(?:to the room)?|entered"
    r"|over @\d+'s shoulder|at @\d+'s elbow|(?:beside|behind) (?:me|us)|(?:took|snatched) (?:it"
    r"|the \w+) (?:from|out of))\b"
)
_CARRIED = 2  # how many sentences of one paragraph bear on the next
_REVIVAL = 5  # within how many sentences a death may be undone


def read_book(book: Book) -> Judge:
    """Where the story names nobody, the cast is that of the chapters, and nothing is missed from a story file."""
    has_cast = bool(book.knowledge.cast.forms)
    knowledge = book.knowledge if has_cast else knowledge_of(Story(characters=cast_in(book.sentences())))
    reader = ChapterReader(knowledge)
    for chapter in book.chapters:
        reader.read(chapter, book.paragraphs(chapter))
    judge = reader.judge
    if not has_cast:
        judge.problems = [each for each in judge.problems if each.rate != UNSUPPORTED]
        judge.claims[UNSUPPORTED] = 0
    return judge


class ChapterReader:
    def __init__(self, knowledge: Knowledge, *, errors_only: bool = False) -> None:
        self._errors_only = errors_only
        self._chapter = 0
        self._own_keys = knowledge.own_keys
        self._resolver = Resolver(knowledge.cast)
        self._scene: list[Marked] = []  # the paragraph that is being read, after the last sentences before it
        self._paragraphs: list[list[Sentence]] = []
        self._place = (0, 0)  # of the sentence that is being read: its paragraph, and its index there
        self._as_a_child: set[str | None] = set()  # whom this paragraph shows at an earlier age
        self._narration = ""
        self._in_present_tense: bool | None = None  # worked out only for a chapter in which the dead act
        self.judge = Judge(knowledge)

    def read(self, chapter: Chapter, paragraphs: list[list[Sentence]]) -> None:
        self._chapter = chapter.number
        self._resolver.new_chapter()
        self._resolver.common.update(re.findall(r"\b[a-z]+", chapter.text))
        self._narration = " ".join(sentence.narration for paragraph in paragraphs for sentence in paragraph)
        self._in_present_tense = None
        self._scene, self._paragraphs = [], paragraphs
        for index, paragraph in enumerate(paragraphs):
            self._as_a_child.clear()
            if not paragraph:
                self._resolver.forget()
            is_framed = not all(sentence.real for sentence in paragraph)
            looks_back = is_framed and is_recollection(" ".join(sentence.narration for sentence in paragraph))
            carried = self._scene[-_CARRIED:] if paragraph else []
            self._scene = carried + [self._resolver.mark(sentence.narration) for sentence in paragraph]
            for at, sentence in enumerate(paragraph, len(carried)):
                self.judge.years += years_in(sentence.narration)
                marked, self._place = self._scene[at], (index, at - len(carried))
                if any(mention.name for mention in marked.mentions):
                    self._note_changes(marked, chapter.number, happened=sentence.real or looks_back)
                    self._hear(at, sentence, looks_back=looks_back)

    def _note_changes(self, marked: Marked, chapter: int, *, happened: bool) -> None:
        if _DISGUISE.search(marked.text):
            self.judge.disguised.update((mention.name or "", chapter) for mention in marked.mentions)
        for key in (key for pattern, keys in _CHANGES.items() if pattern.search(marked.text) for key in keys):
            for mention in marked.mentions:
                self.judge.unsettle(mention.name or "", key)
        if happened and (part := altered_in(marked.text)):
            for name in altered(marked):
                self.judge.unsettle(name, part)

    def _acts(self, at: int, chapter: int) -> Iterator[Claim]:
        """An act can be an error only if one who has ended, or a parent or spouse, is in the sentence."""
        marked = self._scene[at]
        gone = (each.name and self.judge.may_be_gone(each.name, chapter) for each in marked.mentions)
        if self._errors_only and not any(gone) and not _PARENT_OR_SPOUSE.search(marked.text):
            return
        from readerloop.checks.prose.acts import acts_in  # its patterns are slow to compile

        for act in acts_in(marked):
            is_suspect = act.key or self.judge.may_be_gone(act.who.name or "", chapter)
            if not is_suspect:
                yield act
            elif not self._as_a_child and not self._is_backstory(act, at):
                retelling = self._retelling()
                if not self._is_retold(act, marked, retelling):
                    yield replace(act, is_certain=retelling != "dated")

    def _statuses(self, marked: Marked) -> Iterator[Claim]:
        index, at = self._place
        for claim in statuses_in(marked):
            following = (each for paragraph in self._paragraphs[index + 1 : index + 3] for each in paragraph[:_REVIVAL])
            told = [*self._paragraphs[index][at : at + _REVIVAL], *following][:_REVIVAL]
            if claim.value != "dead" or not is_undone([each.narration for each in told]):
                yield claim

    def _living(self, marked: Marked) -> list[PersonMention]:
        known = (each for each in marked.mentions if each.known)
        return [each for each in known if not self.judge.may_be_gone(each.name or "", self._chapter)]

    def _retelling(self) -> Retelling | None:
        """A plan tells its events itself, whatever date or letter stands before them."""
        return None if self._errors_only else retelling_at(self._paragraphs, *self._place)

    def _is_retold(self, act: Claim, marked: Marked, retelling: Retelling | None) -> bool:
        """After a mere cue, the dead are still caught if they deal with the living or come in at the door."""
        if retelling == "dated":
            return self.judge.died_before_the_story(act)
        if retelling in (None, "entry"):
            return retelling == "entry"
        living = self._living(marked)
        if _ARRIVES.search(marked.text) or (retelling != "played" and SPOKEN in marked.text):
            return False
        if retelling == "written":
            return bool(act.key) or all(each.pronoun in ("i", "me", "my") for each in living)
        return all(each.pronoun for each in living)  # a face in a picture may look up at her

    def _of_today(self, traits: list[Claim], at: int) -> list[Claim]:
        """The traits, less those of someone whom the paragraph shows at an earlier age."""
        for age in (claim for claim in traits if claim.key in AGES):
            is_long_ago = self.judge.years_below(age, self._chapter) >= younger.LONG_AGO
            if younger.is_dated(self._scene[at]) or (
                is_long_ago
                and younger.is_bare(self._scene[at])
                and (younger.looks_back(self._scene, at) or self._retelling())
            ):
                self._as_a_child.add(age.who.name)
        return [claim for claim in traits if claim.who.name not in self._as_a_child or claim.key == "eyes"]

    def _is_backstory(self, act: Claim, at: int) -> bool:
        from readerloop.checks.prose import backstory  # its patterns are slow to compile

        if self._in_present_tense is None:
            self._in_present_tense = backstory.is_present_tense(self._narration)
        long_dead = self.judge.died_before_the_story(act)
        return backstory.is_backstory(
            act,
            self._scene,
            at,
            long_dead=long_dead,
            in_present_tense=self._in_present_tense,
            meets_the_living=bool(self._living(self._scene[at])),
        )

    def _hear(self, at: int, sentence: Sentence, *, looks_back: bool) -> None:
        marked = self._scene[at]
        if sentence.real:
            is_known = any(each.known for each in marked.mentions)
            traits = self._of_today(list(traits_in(marked, self._own_keys) if is_known else colours_in(marked)), at)
            acts = self._acts(at, self._chapter)
            claims = [*acts, *self._statuses(marked), *traits, *kin_among(marked), *powers_in(marked)]
        elif looks_back:  # birth and blood were the same then
            by_blood = (claim for claim in kin_among(marked) if KINSHIP.get(claim.key, "spouse") != "spouse")
            claims = [*by_blood, *homes_in(marked)]
        else:
            return
        for claim in claims:
            self.judge.hear(claim, sentence.quote)
