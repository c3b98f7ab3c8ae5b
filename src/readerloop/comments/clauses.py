"""A comment's phrases, cut into sentences and clauses."""

from dataclasses import dataclass, field

from readerloop.comments.lexicon import TERMS, Entry

_BREAKS = frozenset("&,;:.?")


@dataclass(slots=True)
class Group:
    """Terms that stand together and share their operators, as in "witty banter". `at` is their tag's place."""

    at: int
    terms: list[Entry]
    first_role: int
    last_role: int
    """The places of its first and last word among the clause's roles."""


@dataclass(slots=True)
class Clause:
    opener: str
    """The tag of the break before it."""
    tags: list[str] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)
    """As `voice` sees its phrases."""
    groups: list[Group] = field(default_factory=list)
    strengths: list[tuple[int, float]] = field(default_factory=list)
    """The place and strength of each word such as "slightly"."""
    scope: str | None = None
    chapters: int | None = None
    leads_with_limit: bool = False
    is_question: bool = False

    def add(self, entry: Entry) -> None:
        if role := entry.role or entry.tag:
            self.roles.append(role)
        if entry.strength:
            self.strengths.append((len(self.tags), entry.strength))
        if entry.tag in TERMS:
            self._add_term(entry)
        elif entry.tag == "L":
            self.tags.append("g" if self.tags and self.tags[-1] in "nN" else "x")
        elif entry.tag:
            self.tags.append(entry.tag)
        elif entry.scope or entry.chapters:
            self.leads_with_limit = self.leads_with_limit or not self.groups
            self.scope = entry.scope or self.scope
            self.chapters = entry.chapters or self.chapters

    def shape(self) -> str:
        """Its tags. "Too" is excess, except at the end: "I liked the jokes too"."""
        return "".join(self.tags).removesuffix("Z").replace("Z", "t")

    def _add_term(self, entry: Entry) -> None:
        last, role = self.tags[-1] if self.tags else "", len(self.roles) - 1
        if last in TERMS and entry.tag in "TUPW" and last != "I":
            terms, self.groups[-1].last_role = self.groups[-1].terms, role
            if entry.axis != terms[-1].axis:
                terms.append(entry)
                self.tags[-1] = "F" if last == "F" else entry.tag
            return
        if last == "P" and entry.tag in "QC" and len(self.tags) <= 2:  # "pace: fast", "keep the pace brisk"
            self.groups.pop()
            self.tags[-1] = "w"
        if entry.tag == "C" and last not in ("m", "l"):
            self.tags.append("m")
        self.groups.append(Group(len(self.tags), [entry], role, role))
        self.tags.append("Q" if entry.tag == "C" else entry.tag)


def sentences(entries: list[Entry]) -> list[list[Clause]]:
    """The clauses of each sentence, without empty ones."""
    found: list[list[Clause]] = [[]]
    clause = Clause(".")
    for entry in [*entries, Entry(".")]:
        tag = entry.tag
        if tag not in _BREAKS:
            clause.add(entry)
        elif tag != ":" or not _is_label(clause):
            clause.is_question = tag == "?"
            if clause.tags or clause.scope or clause.chapters:
                found[-1].append(clause)
            if tag in ".?" and found[-1]:
                found.append([])
            clause = Clause(tag)
    return found[:-1]


def _is_label(clause: Clause) -> bool:
    """Whether what follows a colon belongs to the clause, as in "pace: higher" and "less of: romance"."""
    return bool(clause.tags) and (clause.tags[-1] in "mlwacd" or (len(clause.tags) < 3 and clause.tags[-1] in "TUPW"))
