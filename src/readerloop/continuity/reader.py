"""Reading a chapter sentence by sentence, and passing its claims to the judge."""

import re
from collections.abc import Iterator

from readerloop.continuity.changes import altered, years_in
from readerloop.continuity.claims import Claim
from readerloop.continuity.frames import is_recollection
from readerloop.continuity.judge import Judge
from readerloop.continuity.knowledge import Knowledge, kin_among
from readerloop.continuity.looks import altered_in, colours_in
from readerloop.continuity.mentions import Marked, Resolver
from readerloop.continuity.records import Chapter, Sentence
from readerloop.continuity.sentences import paragraphs_of
from readerloop.continuity.standing import homes_in
from readerloop.continuity.statuses import powers_in, statuses_in
from readerloop.continuity.traits import traits_in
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


class Reader:
    def __init__(self, knowledge: Knowledge, *, errors_only: bool = False) -> None:
        self._errors_only = errors_only
        self._own_keys = knowledge.own_keys
        self._resolver = Resolver(knowledge.cast)
        self.judge = Judge(knowledge)

    def read(self, chapter: Chapter) -> None:
        self._resolver.new_chapter()
        self._resolver.common.update(re.findall(r"\b[a-z]+", chapter.text))
        for paragraph in paragraphs_of(chapter):
            if not paragraph:
                self._resolver.forget()
            is_framed = not all(sentence.real for sentence in paragraph)
            looks_back = is_framed and is_recollection(" ".join(sentence.narration for sentence in paragraph))
            for sentence in paragraph:
                self.judge.years += years_in(sentence.narration)
                marked = self._resolver.mark(sentence.narration)
                if any(mention.name for mention in marked.mentions):
                    self._note_changes(marked, happened=sentence.real or looks_back)
                    self._hear(marked, sentence, looks_back=looks_back)

    def _note_changes(self, marked: Marked, *, happened: bool) -> None:
        for key in (key for pattern, keys in _CHANGES.items() if pattern.search(marked.text) for key in keys):
            for mention in marked.mentions:
                self.judge.unsettle(mention.name or "", key)
        if happened and (part := altered_in(marked.text)):
            for name in altered(marked):
                self.judge.unsettle(name, part)

    def _acts(self, marked: Marked, chapter: int) -> Iterator[Claim]:
        """An act can be an error only if one who has ended, or a parent or spouse, is in the sentence."""
        gone = (each.name and self.judge.may_be_gone(each.name, chapter) for each in marked.mentions)
        if self._errors_only and not any(gone) and not _PARENT_OR_SPOUSE.search(marked.text):
            return
        from readerloop.continuity.acts import acts_in  # its patterns are slow to compile

        yield from acts_in(marked)

    def _hear(self, marked: Marked, sentence: Sentence, *, looks_back: bool) -> None:
        if sentence.real:
            traits = (
                traits_in(marked, self._own_keys) if any(each.known for each in marked.mentions) else colours_in(marked)
            )
            acts = self._acts(marked, sentence.quote.chapter or 0)
            claims = [*acts, *statuses_in(marked), *traits, *kin_among(marked), *powers_in(marked)]
        elif looks_back:  # birth and blood were the same then
            by_blood = (claim for claim in kin_among(marked) if KINSHIP.get(claim.key, "spouse") != "spouse")
            claims = [*by_blood, *homes_in(marked)]
        else:
            return
        for claim in claims:
            self.judge.hear(claim, sentence.quote)
