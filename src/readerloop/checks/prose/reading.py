"""Reading a chapter sentence by sentence, and passing its claims to the judge."""

import re
from collections.abc import Iterator

from readerloop.checks.prose.changes import altered, years_in
from readerloop.checks.prose.circumstances import homes_in
from readerloop.checks.prose.claims import Claim
from readerloop.checks.prose.frames import is_recollection
from readerloop.checks.prose.judge import Judge
from readerloop.checks.prose.knowledge import Knowledge, kin_among
from readerloop.checks.prose.looks import altered_in, colours_in
from readerloop.checks.prose.mentions import Marked, Resolver
from readerloop.checks.prose.records import Chapter, Sentence
from readerloop.checks.prose.statuses import powers_in, statuses_in
from readerloop.checks.prose.traits import traits_in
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
_CARRIED = 2  # how many sentences of one paragraph bear on the next


class ChapterReader:
    def __init__(self, knowledge: Knowledge, *, errors_only: bool = False) -> None:
        self._errors_only = errors_only
        self._own_keys = knowledge.own_keys
        self._resolver = Resolver(knowledge.cast)
        self._scene: list[Marked] = []  # the paragraph that is being read, after the last sentences before it
        self._narration = ""
        self._in_present_tense: bool | None = None  # worked out only for a chapter in which the dead act
        self.judge = Judge(knowledge)

    def read(self, chapter: Chapter, paragraphs: list[list[Sentence]]) -> None:
        self._resolver.new_chapter()
        self._resolver.common.update(re.findall(r"\b[a-z]+", chapter.text))
        self._narration = " ".join(sentence.narration for paragraph in paragraphs for sentence in paragraph)
        self._in_present_tense = None
        self._scene = []
        for paragraph in paragraphs:
            if not paragraph:
                self._resolver.forget()
            is_framed = not all(sentence.real for sentence in paragraph)
            looks_back = is_framed and is_recollection(" ".join(sentence.narration for sentence in paragraph))
            carried = self._scene[-_CARRIED:] if paragraph else []
            self._scene = carried + [self._resolver.mark(sentence.narration) for sentence in paragraph]
            for at, sentence in enumerate(paragraph, len(carried)):
                self.judge.years += years_in(sentence.narration)
                marked = self._scene[at]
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
            if not (is_suspect and self._is_backstory(act, at)):
                yield act

    def _is_backstory(self, act: Claim, at: int) -> bool:
        from readerloop.checks.prose import backstory  # its patterns are slow to compile

        if self._in_present_tense is None:
            self._in_present_tense = backstory.is_present_tense(self._narration)
        long_dead = self.judge.died_before_the_story(act)
        return backstory.is_backstory(
            act, self._scene, at, long_dead=long_dead, in_present_tense=self._in_present_tense
        )

    def _hear(self, at: int, sentence: Sentence, *, looks_back: bool) -> None:
        marked = self._scene[at]
        if sentence.real:
            traits = (
                traits_in(marked, self._own_keys) if any(each.known for each in marked.mentions) else colours_in(marked)
            )
            acts = self._acts(at, sentence.quote.chapter or 0)
            claims = [*acts, *statuses_in(marked), *traits, *kin_among(marked), *powers_in(marked)]
        elif looks_back:  # birth and blood were the same then
            by_blood = (claim for claim in kin_among(marked) if KINSHIP.get(claim.key, "spouse") != "spouse")
            claims = [*by_blood, *homes_in(marked)]
        else:
            return
        for claim in claims:
            self.judge.hear(claim, sentence.quote)
