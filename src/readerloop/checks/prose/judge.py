"""Holding the claims of prose against what is known, and learning from those that pass."""

import math
import re
from collections import Counter
from dataclasses import replace

from readerloop.checks.prose.ages import span_of
from readerloop.checks.prose.attributes import AGES, agrees, in_words, keys_like
from readerloop.checks.prose.cast import parts_of
from readerloop.checks.prose.changes import declares
from readerloop.checks.prose.circumstances import FAMILY, NONE
from readerloop.checks.prose.claims import Claim
from readerloop.checks.prose.kinship import STRANGER, Family
from readerloop.checks.prose.knowledge import Knowledge
from readerloop.checks.prose.lexicon import BONDS, COLOURS, ELDER, FUNCTION, GESTURES, SPEECH, TITLES
from readerloop.checks.prose.records import ProseProblem, Quote
from readerloop.checks.prose.statuses import UNMISTAKABLE
from readerloop.story import RATES, Fact
from readerloop.story.canon import FactKind
from readerloop.story.events import CONTRADICTION, RETCON, RULES, STATUS, UNSUPPORTED
from readerloop.story.vocabulary import KINSHIP, LASTING, POWERS, is_gone, term

_DECLARE = "If the change is meant, declare it: a canon entry with `since`, or an outline event with `revises`."
_MENDS = {
    "acts-against-status": "Mark it as a memory, leave it out, or declare a return with `since` or `revises`.",
    "canon-contradicted": _DECLARE,
    "undeclared-retcon": _DECLARE,
}
_FRIENDLY_KIN = re.compile(r"\b(?:was|is|were|are|been) (?:\S+ ){0,3}friends?\b(?!,? [A-Z])")
_MAJOR_ACTS = 3  # how often a stranger acts before counting as a major character
_DOUBTFUL = 0.5  # the confidence of a break that may belong to another time
_CHANGE_WITH_YEARS = ("build", "manner", "nature", "means", "job", "children", "marriage", "siblings")


class Judge:
    """Counts each claim under the rate that it could fail."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._canon = knowledge.revised.draft()
        self._family = Family(self._canon, knowledge.cast)
        self._unsettled: set[tuple[str, str]] = set()
        self._strangers: Counter[str] = Counter()
        self._people: set[str] = set()  # the strangers who are surely no "Gulls" or "Parliament"
        self._is_certain = True
        self._warned: set[tuple[str, ...]] = set()
        self._quote = Quote("")
        self._chapter = 0
        self._counted: set[object] = set()  # in this sentence
        self._actors: set[str] = set()
        self._learned_after: dict[Fact, float] = {}
        self.years = 0.0
        """How many years the chapters have let pass."""
        self.disguised: set[tuple[str, int]] = set()
        """Names, each with a chapter for the rest of which that person may seem to be anyone."""
        self._died: set[str] = set()
        self.learned: dict[Fact, Quote] = {}
        self.problems: list[ProseProblem] = []
        self.claims = dict.fromkeys(RATES, 0)

    def unsettle(self, name: str, key: str) -> None:
        """From here on this attribute may be anything, as hair may after dye."""
        self._unsettled.add((name, key))

    def hear(self, claim: Claim, quote: Quote) -> None:
        name = claim.who.name
        if not name:
            return
        if claim.kind in ("attribute", "relation") and self._is_disguised(claim, quote.chapter or 0):
            return
        if quote != self._quote:
            self._counted.clear()
        self._quote, self._chapter, self._is_certain = quote, quote.chapter or 0, claim.is_certain
        fact = Fact(name, "status" if claim.kind == "acts" else claim.kind, claim.key, claim.value, self._chapter)
        fact = replace(fact, source=f"chapter {self._chapter}")
        if not claim.who.known:
            self._stranger(claim, name)
            self._follow_stranger(claim, fact)
        elif claim.kind == "acts":
            self._act(claim, name)
        else:
            {"status": self._status, "attribute": self._attribute, "relation": self._relation}[claim.kind](claim, fact)

    def may_be_gone(self, name: str, chapter: int) -> bool:
        return name in self._died or self._knowledge.ends.get(name, chapter) < chapter

    def years_below(self, claim: Claim, chapter: int) -> int:
        """By how many years the age in a claim falls short of the one that is known."""
        facts = (fact for key in AGES for fact in self._canon.history(claim.who.name or "", "attribute", key))
        known = next((span_of(fact.value) for fact in facts if fact.holds_in(chapter)), None)
        claimed = span_of(claim.value)
        return known[0] - claimed[1] if known and claimed else 0

    def died_before_the_story(self, act: Claim) -> bool:
        names = [act.who.name or ""]
        if act.key:  # a parent or spouse with no name can have died only in canon
            names = [fact.value for fact in self._canon.history(names[0], "relation", act.key)]
        return all(self._knowledge.ends.get(name) == 0 and name not in self._knowledge.cast.things for name in names)

    def _is_disguised(self, claim: Claim, chapter: int) -> bool:
        return any(each and (each.name, chapter) in self.disguised for each in (claim.who, claim.other))

    def _is_new(self, *what: object) -> bool:
        """Whether this sentence has not yet made the same claim."""
        is_new = what not in self._counted
        self._counted.add(what)
        return is_new

    def _follow_stranger(self, claim: Claim, fact: Fact) -> None:
        """Someone outside the story file keeps their looks, and stays dead if a full name tells who they are."""
        parts = parts_of(fact.entity)
        if claim.kind == "attribute" and claim.key in COLOURS:
            self._attribute(claim, fact)
        elif len(parts) < 2 or parts[0] in TITLES:
            return
        elif self._canon.gone(fact.entity, self._chapter):
            if claim.kind == "acts" and not claim.key:
                self._act(claim, fact.entity)
        elif claim.kind == "status" and fact.value == "dead" and claim.confidence >= UNMISTAKABLE:
            self._learn(fact, replacing=True)

    def _stranger(self, claim: Claim, name: str) -> None:
        cast = self._knowledge.cast
        if _is_use(claim) or not cast.forms or (name,) in self._warned:
            return
        if " " in name or _shows_a_person(claim):
            self._people.add(name)
        if claim.key in ("", "status", "power", *KINSHIP):
            self._strangers[name] += 1 if claim.kind == "acts" else _MAJOR_ACTS
        is_new = not self._canon.knows(name) and not set(parts_of(name)) - TITLES <= cast.words
        if self._strangers[name] >= _MAJOR_ACTS and name in self._people and is_new:
            self._warned.add((name,))
            self.claims[UNSUPPORTED] += 1
            self._report("unknown-entity", f"Neither canon nor the outline knows {name}", None, 0.6, name)

    def _act(self, claim: Claim, name: str) -> None:
        if claim.key:
            self._act_of_kin(claim, name)
            return
        gone = self._canon.gone(name, self._chapter)
        if _is_use(claim) and name not in self._knowledge.cast.things and not (gone and gone.value == "destroyed"):
            return
        if claim.who.known and name not in self._actors:  # the sound counterpart of a stranger who acts
            self._actors.add(name)
            self.claims[UNSUPPORTED] += 1
        self.claims[STATUS] += self._is_new(STATUS, name)
        is_back = gone and self._is_declared(replace(gone, entity=name, value="alive"), gone)
        if gone and not is_back and not self._is_retold(name, claim.value):
            self._report("acts-against-status", f"{name} acts, but is {gone.value}", gone, claim.confidence, name)

    def _act_of_kin(self, claim: Claim, name: str) -> None:
        """An act of "her father", whom canon may name or may only say to be dead."""
        if claim.key in ("husband", "wife") and self._may_have_wed(name):
            return
        for key in ("mother", "father") if claim.key == "parents" else (claim.key,):
            if named := self._held(name, "relation", key):
                self._act(replace(claim, key=""), named[-1].value)
            elif lost := [old for old in self._held(name, "attribute", key) if old.value == "dead"]:
                self.claims[STATUS] += self._is_new(STATUS, name, claim.key)
                cause = f"{name}'s {key} acts, but is dead"
                self._report("acts-against-status", cause, lost[0], claim.confidence, name)

    def _is_retold(self, name: str, deed: str) -> bool:
        """Whether canon itself tells this deed: "Ada cut it", where canon has "Ada cut the rope"."""
        verb, *rest = parts_of(deed) or ("",)
        told = self._knowledge.deeds.get((name, verb))
        return told is not None and (rest[:1] in (["it"], ["them"]) or bool(told & set(rest[:3]) - FUNCTION))

    def _may_have_wed(self, name: str) -> bool:
        return self.years > 1 or (name, "marriage") in self._unsettled

    def _status(self, claim: Claim, fact: Fact) -> None:
        ends = [old for old in self._canon.history(fact.entity, "status") if is_gone(term(old.value))]
        if not is_gone(fact.value):
            if gone := self._canon.gone(fact.entity, self._chapter):
                self._breaks(claim, fact, gone, "undeclared-retcon")
        elif any(
            old.since <= self._chapter for old in ends if old.holds_in(self._chapter) or claim.confidence < UNMISTAKABLE
        ):
            self.claims[CONTRADICTION] += self._is_new(fact)
        elif fated := next((old for old in ends if old.since > self._chapter), None):
            if claim.confidence >= UNMISTAKABLE:
                self._breaks(replace(claim, confidence=0.7), fact, fated)
        elif not ends:  # after a declared return, talk of the death is of the old one
            self._major(claim, fact)
            if claim.confidence >= UNMISTAKABLE:
                self._learn(fact, replacing=True)

    def _attribute(self, claim: Claim, fact: Fact) -> None:
        key = fact.key
        if key == "power":
            if not any(self._held(fact.entity, "attribute", each) for each in POWERS):
                self._major(claim, fact)
            return
        if key in FAMILY and fact.value == NONE:
            self._no_kin(claim, fact)
            return
        held = [old for each in keys_like(key) for old in self._held(fact.entity, "attribute", each)]
        if not held:
            if key in LASTING and claim.confidence >= 0.8 and claim.is_certain:
                self._learn(fact, replacing=True)
            return
        if (fact.entity, key) in self._unsettled or self._comes_with_years(held[0], fact):
            return
        just_ended = [
            old for old in self._canon.history(fact.entity, "attribute", key) if old.until == self._chapter - 1
        ]
        verdicts = [agrees(key, old.value, fact.value) for old in (*held, *just_ended)]
        if any(verdicts) and not (key in AGES and verdicts[0] is False and not just_ended):
            self.claims[CONTRADICTION if held[0].authored else RETCON] += self._is_new(fact)
        elif None not in verdicts and not (key in COLOURS and fact.value == "dark" and not held[0].authored):
            self._breaks(claim, fact, held[0])

    def _no_kin(self, claim: Claim, fact: Fact) -> None:
        for other, tie, old in self._family.kin(fact.entity, self._chapter):
            if tie == FAMILY[fact.key] and not self._canon.gone(other, self._chapter):
                self._breaks(claim, fact, old)
                return
            if tie == "parent" and fact.key == "siblings":
                for child, role, known in self._family.kin(other, self._chapter):
                    if role == "child" and child != fact.entity and not self._canon.gone(child, self._chapter):
                        self._breaks(claim, fact, known)
                        return

    def _relation(self, claim: Claim, fact: Fact) -> None:
        if fact.key == ELDER:
            self._birth_order(claim, fact)
            return
        is_bond = fact.key in BONDS or fact.key == STRANGER
        tie = self._canon.tie(fact.entity, fact.value, self._chapter)
        is_peer = not tie or tie[0] not in ("parent", "child")
        if fact.key == "friend" and is_peer and _FRIENDLY_KIN.search(self._quote.text):
            return  # "He was her best friend" is said of a brother too
        may_have_wed = self._may_have_wed(fact.entity) or self._may_have_wed(fact.value)
        if broken := self._family.against(fact, may_have_wed=may_have_wed, sex=claim.who.sex):
            self._breaks(replace(claim, confidence=0.7) if is_bond else claim, fact, broken)
        elif is_bond:
            return
        elif tie:
            self.claims[CONTRADICTION if tie[1].authored else RETCON] += self._is_new(tie[1])
        else:
            self._major(claim, fact)
            if claim.other and claim.other.known and not claim.who.pronoun:
                self._learn(fact, replacing=False)
                self._family.add(fact)

    def _birth_order(self, claim: Claim, fact: Fact) -> None:
        for old in self._held(fact.value, "relation", ELDER):
            if old.value == fact.entity:
                self._breaks(claim, fact, old)

    def _held(self, name: str, kind: FactKind, key: str) -> list[Fact]:
        return [fact for fact in self._canon.history(name, kind, key) if fact.holds_in(self._chapter)]

    def _comes_with_years(self, old: Fact, new: Fact) -> bool:
        years = self.years - self._learned_after.get(old, 0) if self.years < math.inf else self.years
        if new.key in AGES:
            before, now = span_of(old.value) or (0, 0), span_of(new.value) or (0, 0)
            return years > 0 and now > before and now[0] <= before[1] + years + 1
        return self.years > 1 and new.key in _CHANGE_WITH_YEARS

    def _is_declared(self, fact: Fact, old: Fact) -> bool:
        dated = self._knowledge.dated
        return any(old.since < since <= self._chapter and declares(sentence, fact) for since, sentence in dated)

    def _breaks(self, claim: Claim, fact: Fact, old: Fact, rule: str | None = None) -> None:
        if self._is_declared(fact, old):
            self.claims[RETCON] += self._is_new(fact)
            return
        rule = rule or ("canon-contradicted" if old.authored else "undeclared-retcon")
        later = f" only from chapter {old.since}" if old.since > self._chapter else ""
        cause = f"Here {in_words(fact)}, but {in_words(old)}{later}"
        confidence = claim.confidence - 0.1 * bool(claim.who.pronoun)
        self.claims[RULES[rule][0]] += self._report(rule, cause, old, confidence, fact.entity)

    def _major(self, claim: Claim, fact: Fact) -> None:
        if (key := (fact.entity, fact.key, fact.value)) not in self._warned:
            self._warned.add(key)
            self.claims[UNSUPPORTED] += 1
            if not self._canon.supports(fact):
                cause = f"Neither canon nor the outline has it that {in_words(fact)}"
                self._report("unsupported-major-fact", cause, None, claim.confidence - 0.2, fact.entity)

    def _learn(self, fact: Fact, *, replacing: bool) -> None:
        self._canon.add(fact, replacing=replacing)
        if fact.kind == "status":
            self._died.add(fact.entity)
        self.learned[fact] = self._quote
        self._learned_after[fact] = self.years

    def _report(self, rule: str, cause: str, old: Fact | None, confidence: float, subject: str) -> bool:
        """False if the sentence has this problem already."""
        rate, severity, mend = RULES[rule]
        if not self._is_certain:
            severity, confidence = "warning", min(confidence, _DOUBTFUL)
        against = None
        if old:
            whole = replace(old, until=None)
            against = self.learned.get(whole) or self._knowledge.quotes.get(whole) or Quote(in_words(whole))
            if not self._is_new(against, old.entity):
                return False
        message = f"{cause}. {_MENDS.get(rule, mend)}"
        self.problems.append(
            ProseProblem(rule, severity, rate, message, self._quote, against, round(confidence, 2), subject)
        )
        return True


def _shows_a_person(claim: Claim) -> bool:
    if claim.kind != "acts" or claim.key or not claim.value:
        return claim.kind != "status"
    verb = re.split(r"\W", claim.value)[0]
    return verb in SPEECH or verb in GESTURES or bool(re.match(r"\w+ (?:\w+ )?@\d+'s", claim.value))


def _is_use(claim: Claim) -> bool:
    if claim.kind != "acts":
        return False
    from readerloop.checks.prose.acts import USED  # loaded only once there are acts, since it is slow to compile

    return claim.value == USED
