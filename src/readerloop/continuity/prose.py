"""The rules, run over chapters or over the descriptions in a plan."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from weakref import WeakKeyDictionary

from readerloop.continuity.cast import WORD
from readerloop.continuity.changes import altered, years_in
from readerloop.continuity.claims import Claim
from readerloop.continuity.frames import is_recollection
from readerloop.continuity.judge import Judge
from readerloop.continuity.knowledge import Knowledge, kin_among, knowledge_of
from readerloop.continuity.looks import altered_in, colours_in
from readerloop.continuity.mentions import Marked, Resolver
from readerloop.continuity.records import Chapter, Problem, ProseCheck, Sentence
from readerloop.continuity.screen import Screen
from readerloop.continuity.sentences import is_english, paragraphs_of
from readerloop.continuity.standing import homes_in
from readerloop.continuity.statuses import powers_in, statuses_in
from readerloop.continuity.traits import traits_in
from readerloop.story import Story
from readerloop.story.vocabulary import KINSHIP

_SCREENS: WeakKeyDictionary[Knowledge, Screen] = WeakKeyDictionary()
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


def check_prose(story: Story, chapters: Sequence[Chapter]) -> ProseCheck:
    """Hold each chapter against the story file and the chapters before it.

    >>> story = Story(characters=[{"name": "Mara", "status": "dead", "since": 3}])
    >>> [each.rule for each in check_prose(story, [Chapter(6, "Mara opened the door.")]).problems]
    ['acts-against-status']
    """
    knowledge = knowledge_of(story)
    reader, foreign = _Reader(knowledge), []
    for chapter in sorted(chapters, key=lambda chapter: chapter.number):
        if is_english(chapter.text):
            reader.read(chapter)
        else:
            foreign.append(chapter.number)
    judge = reader.judge
    facts = knowledge.fact_count + len(judge.learned)
    return ProseCheck(judge.problems, judge.claims, facts, list(knowledge.unread), foreign)


def check_passages(story: Story, passages: Sequence[tuple[int, str]]) -> list[tuple[int, Problem]]:
    """The errors in a plan's descriptions, given as chapter and text, each with the index of its passage.

    The passages of a chapter are read as the paragraphs of one text.
    """
    knowledge = knowledge_of(story)
    if not knowledge.fact_count:
        return []
    scenes: dict[int, list[int]] = {}
    for index, (chapter, _) in enumerate(passages):
        scenes.setdefault(chapter, []).append(index)
    if knowledge not in _SCREENS:
        _SCREENS[knowledge] = Screen(knowledge)
    joined = ((chapter, "\n".join(passages[index][1] for index in indices)) for chapter, indices in scenes.items())
    if not _SCREENS[knowledge].may_break(joined):
        return []
    reader, found = _Reader(knowledge, errors_only=True), []
    for chapter, indices in sorted(scenes.items()):
        texts = [passages[index][1].replace("\r", "") for index in indices]
        if knowledge.cast.longest.keys().isdisjoint(_words(text := "\n\n".join(texts))):
            continue
        reader.read(Chapter(chapter, text))
        for problem in reader.judge.problems:
            if problem.severity == "error":
                starts = list(accumulate((each.count("\n") + 2 for each in texts[:-1]), initial=1))
                found.append((indices[bisect_right(starts, problem.quote.line or 1) - 1], problem))
        reader.judge.problems.clear()
    return found


def _words(text: str) -> list[str]:
    return WORD.findall(text.lower().replace("’", "'").replace("_", " "))


class _Reader:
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
