"""Claims about who is whose kin, the ties between people, and the fact that leaves no room for a new one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from readerloop.checks.prose.cast import Cast, parts_of
from readerloop.checks.prose.claims import ADVERBS, CLOSE, Claim, compiled, is_asserted, is_presupposed
from readerloop.checks.prose.lexicon import BONDS, ELDER, FORMER_SPOUSES, KIN, ROMANCES, SEX, TITLES
from readerloop.checks.prose.mentions import Marked
from readerloop.core.english import NUMBER, either
from readerloop.story import Canon, Fact
from readerloop.story.vocabulary import CONVERSE, KINSHIP

STRANGER = "stranger"
"""The key of a claim that two people have never met."""

_ADJECTIVE = (
    r"(?:older|elder|younger|little|big|baby|kid|twin|only|own|eldest|oldest|youngest|late|dead|deceased|dear|beloved"
    r"|best|old|young|new|elderly|widowed|estranged|teenaged?|loving|close|closest|good|childhood|real|true|longtime"
    r"|lifelong|identical|next-door|devoted|beautiful|handsome|favou?rite|single|proud|ailing|aging|sick|grown"
    rf"|second|third|(?:over)?protective|supportive|strict|caring|{NUMBER}[- ]year[- ]old)"
)
_KIND = rf"(?:{_ADJECTIVE}(?:,| and)? ){{0,3}}(?P<kin>{either([*KIN, *BONDS])})\b(?![-'])(?: of \w+ years)?"
_OWNER, _OTHER = r"@(?P<who>\d+)", r"@(?P<other>\d+)(?![\d'])"
_IS = rf"(?:,[^,;]{{1,60}},|,? who)?{ADVERBS} (?:is|was|ha[sd] (?:always )?been){ADVERBS}(?: in fact| after all)?"
_IS_ALSO = rf"{_IS}(?: (?:an?|the|@\d+'s) (?:[^@.;]|@\d+'s){{1,60}}?(?: and| who is| and is|,)(?: also)?)??"
_ENDS = rf"(?:{CLOSE}(?!, (?:and )?@\d+(?:[,.]| and))| (?=who|and (?!@)))"  # and is no list of three people
_COMMA = r"(?:, | ?— ?| \()"
_MUTUAL = {
    **dict.fromkeys(("married", "husband and wife", "a married couple"), "spouse"),
    **dict.fromkeys(("twins", "brother and sister"), "sibling"),
    **{"friends": "friend", "neighbours": "neighbour", "neighbors": "neighbor", "dating": "lover", "engaged": "fiance"},
    **{word: word for word in ("siblings", "brothers", "sisters", "cousins")},
}
_CUE = re.compile(rf"\b{either([*KIN, *BONDS, *_MUTUAL, 'never'])}\b")
_GIVEN = [  # a tie that the sentence takes for granted
    rf"{_OWNER}'s {_KIND} {_OTHER}",
    rf"{_OWNER}'s {_KIND}{_COMMA}(?:young |old |little )?{_OTHER}{_ENDS}",
    rf"{_OTHER}{_COMMA}{_OWNER}'s {_KIND}{_ENDS}",
    rf"\bthe {_KIND} of {_OWNER}, {_OTHER}{_ENDS}",
    rf"{_OWNER}'s (?:two )?(?=\w+s\b|children){_KIND},? @\d+ and {_OTHER}",
    rf"{_OWNER}'s (?:two )?(?=\w+s\b|children){_KIND},? {_OTHER} and @",
]
_STATED = [
    rf"{_OTHER}, (?:as|being) {_OWNER}'s {_KIND},",
    rf"^(?:as|being) {_OWNER}'s {_KIND}, {_OTHER}",
    rf"{_OWNER} had (?P<kin>married) {_OTHER}(?! (?:off|to|and)\b)",
    rf"{_OWNER}'s {_KIND}(?:'s name)? (?:is|was)(?: named| called)? {_OTHER}",
    rf"{_OTHER}{_IS_ALSO} (?:@\d+(?:'s)? and )?{_OWNER}'s {_KIND}",
    rf"{_OTHER}{_IS} @\d+'s (?:\w+ ){{1,2}}and {_OWNER}'s {_KIND}",
    rf"{_OTHER}{_IS} {_OWNER}'s (?:\w+ ){{1,2}}and {_KIND}(?! of| to)",
    rf"{_OTHER}{_IS} {_OWNER}(?:'s)? and @\d+'s {_KIND}",
    rf"{_OTHER}(?:{_IS_ALSO}|,) (?:the |an? )?{_KIND} (?:of|to) {_OWNER}(?![\d'])",
    rf"{_OTHER}{_IS_ALSO} (?:the |an? )?{_KIND} (?:of|to) @\d+ and {_OWNER}(?![\d'])(?:{CLOSE})",
    rf"{_OWNER} ha[sd] (?:an?|one|two) {_KIND}(?:,| named|,? called) {_OTHER}",
    rf"{_OTHER} and @\d+ (?:are|were) {_OWNER}'s {_KIND}",
    rf"@\d+ and {_OTHER} (?:are|were) {_OWNER}'s {_KIND}",
    rf"{_OWNER} ha[sd] two {_KIND}(?:,| named|,? called) @\d+ and {_OTHER}",
    rf"{_OWNER} and {_OTHER} (?:are|were|ha(?:ve|d) been) (?:best |close |twin |happily )?"
    rf"(?P<kin>{either(_MUTUAL)})\b(?! to| by)",
    rf"{_OWNER}{_IS_ALSO} (?:best |close |happily )?(?P<kin>married|engaged|friends) (?:to|with) {_OTHER}",
    rf"{_OWNER} (?:is|was|ha[sd] been) (?P<kin>dating) {_OTHER}",
    rf"{_OWNER} ha[sd] (?P<kin>never) (?:met|seen|heard of) {_OTHER}(?: before| in @\d+'s life){CLOSE}",
]
_ORDER = re.compile(r"\b(?:(?P<elder>older|elder|big)|younger|little|baby|kid) (?:brother|sister)\b")
_LIKENESS = re.compile(r"\b(?:like|as) $")
_TOLD = re.compile(r"\b(?:told|tells?|assured|warned) $")  # she told her friend Tom was late
_FIGURE = re.compile(
    r" (?:in (?:arms|law|all but|spirit|name|every way|the faith|god|christ)|by (?:oath|choice|vow)|figure)"
)
_AS_GOOD_AS = re.compile(r" (?:was|been) (?:\w+ly )?an? (?:\w+ )?(?:father|mother|brother|sister|son|daughter) to ")
_IN_ORDERS = ("Father ", "Mother ", "Brother ", "Sister ")  # to whom everyone is a son or a sister


def kinships_in(sentence: Marked) -> Iterator[Claim]:
    text, mentions = sentence.text, sentence.mentions
    if len(mentions) < 2 or not _CUE.search(text):
        return
    for patterns, is_meant in ((_GIVEN, is_presupposed), (_STATED, is_asserted)):
        for found in (found for pattern in patterns for found in compiled(pattern).finditer(text)):
            who, other, word = mentions[int(found["who"])], mentions[int(found["other"])], found["kin"]
            is_stray = other.pronoun and found.start("other") > found.start("kin")  # "to her brother she said"
            is_stray = is_stray or bool(
                _TOLD.search(text, 0, found.start()) and re.match(" (?:was|had|is)", text[found.end() :])
            )
            is_figure = _FIGURE.match(text, found.end()) or (
                is_meant is is_asserted and _LIKENESS.search(text, 0, found.start())
            )
            is_stray = is_stray or bool(_AS_GOOD_AS.search(found[0])) or (who.name or "").startswith(_IN_ORDERS)
            if other.name not in (None, who.name) and not is_stray and not is_figure and is_meant(text, found.start()):
                key = STRANGER if word == "never" else _MUTUAL.get(word) or KIN.get(word, word)
                yield Claim("relation", who, key, other.name or "", other)
                if (
                    KINSHIP.get(key) == "sibling"
                    and who.name
                    and (order := _ORDER.search(text, max(0, found.start("kin") - 8), found.end("kin")))
                ):
                    younger, elder = (who, other) if order["elder"] else (other, who)
                    yield Claim("relation", younger, ELDER, elder.name or "", elder, 0.8)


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
