"""The ties between people, and the fact that leaves no room for a new one."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from readerloop.checks.prose.cast import Cast, parts_of
from readerloop.checks.prose.kin import STRANGER
from readerloop.checks.prose.lexicon import BONDS, FORMER_SPOUSES, ROMANCES, SEX, TITLES
from readerloop.story import Canon, Fact
from readerloop.story.vocabulary import CONVERSE, KINSHIP

_THROUGH = {  # my first's second is my ...
    ("sibling", "sibling"): "sibling",
    ("parent", "child"): "sibling",
    ("sibling", "parent"): "parent",
    ("parent", "spouse"): "parent",
    ("child", "sibling"): "child",
    ("spouse", "child"): "child",
    ("child", "parent"): "spouse",
    ("parent", "parent"): "grandparent",
    ("child", "child"): "grandchild",
    ("parent", "sibling"): "uncle or aunt",
    ("sibling", "child"): "nephew or niece",
    ("spouse", "parent"): "in-law",
    ("spouse", "sibling"): "in-law",
    ("child", "spouse"): "in-law",
    ("sibling", "spouse"): "in-law",
}
_CLOSE = ("parent", "child", "sibling", "spouse", "grandparent", "grandchild")
_MOST_KIN = 50  # how many of one person's relatives are looked through


class Family:
    """A view of a canon that may grow: `add` it each relation that the canon gains."""

    def __init__(self, canon: Canon, cast: Cast) -> None:
        self._canon, self._cast = canon, cast
        self._relatives: dict[str, dict[str, None]] = defaultdict(dict)
        for fact in canon.facts():
            if fact.kind == "relation":
                self.add(fact)

    def add(self, fact: Fact) -> None:
        self._relatives[self._canon.identify(fact.entity)][fact.value] = None
        self._relatives[self._canon.identify(fact.value)][fact.entity] = None

    def kin(self, name: str, chapter: int) -> Iterator[tuple[str, str, Fact]]:
        """Each relative, what they are to this person, and the fact that says so."""
        for other in islice(self._relatives.get(self._canon.identify(name), ()), _MOST_KIN):
            if tie := self._canon.tie(name, other, chapter):
                yield other, *tie

    def against(self, new: Fact, *, may_have_wed: bool, sex: str | None) -> Fact | None:
        """The fact that this relation breaks. `sex` is that of its entity, where a pronoun shows it."""
        tie, bonds = self._tie(new), self._bonds(new)
        if new.key == STRANGER:
            return tie[1] if tie and tie[0] == "spouse" else next(iter(bonds), None)
        if new.key in FORMER_SPOUSES and may_have_wed:
            return None
        if new.key in BONDS:
            is_odd = tie and (tie[0] in _CLOSE or (new.key in ROMANCES and tie[0] not in ("cousin", "in-law")))
            return tie[1] if tie and is_odd and not bonds else None
        wanted = KINSHIP[new.key]
        if tie:
            known_sex = self._cast.sex.get(new.value)
            is_other_sex = known_sex and SEX.get(new.key, known_sex) != known_sex
            may_be_both = {tie[0], wanted} == {"spouse", "cousin"}
            return tie[1] if is_other_sex or (tie[0] != wanted and not may_be_both) else None
        if wanted == "spouse" and may_have_wed:
            return None
        return bonds[0] if bonds else self._rival(new, wanted, sex)

    def _tie(self, new: Fact) -> tuple[str, Fact] | None:
        """The tie between the two, as canon states it or as it follows through one other person."""
        if tie := self._canon.tie(new.entity, new.value, new.since):
            return tie
        for between, first, _ in self.kin(new.entity, new.since):
            second = self._canon.tie(between, new.value, new.since)
            if second and (first, second[0]) in _THROUGH:
                return _THROUGH[first, second[0]], second[1]
        return None

    def _bonds(self, new: Fact) -> list[Fact]:
        canon = self._canon
        return [
            old
            for one, two in ((new.entity, new.value), (new.value, new.entity))
            for bond in sorted(BONDS)
            for old in canon.history(one, "relation", bond)
            if old.holds_in(new.since) and canon.identify(old.value) == canon.identify(two)
        ]

    def _rival(self, new: Fact, wanted: str, sex: str | None) -> Fact | None:
        """Someone else who is already this father, mother or living spouse."""
        sides = [(new.entity, wanted, new.value, SEX.get(new.key)), (new.value, CONVERSE[wanted], new.entity, sex)]
        for name, role, holder, holder_sex in sides:
            for other, tie, old in self.kin(name, new.since):
                if tie != role or not (self._cast.find(holder) or not _may_be_same(other, holder)):
                    continue
                if role == "spouse" and not self._canon.gone(other, new.since):
                    return old
                other_sex = self._cast.sex.get(self._cast.find(other) or other)
                if role == "parent" and other_sex and other_sex == (holder_sex or self._cast.sex.get(holder)):
                    return old
        return None


def _may_be_same(name: str, other: str) -> bool:
    """Whether one name could be a pet form or a formal form of the other."""
    one, two = parts_of(name), parts_of(other)
    return not one or not two or one[0] in TITLES or two[0] in TITLES or one[0][:3] == two[0][:3]
