"""Whether a time expression tells the story's present, and not its past, a plan, a habit or a likeness."""

import re

_BEFORE = re.compile(
    r"\b(?:had|has|have|would|will|shall|should|could|might|must|if|unless|every|each|usually|always|never|not|until"
    r"|till|since|due|going to|(?:was|were|is|are) to|plan\w*|promis\w+|agreed|arranged|schedul\w+|book(?:ed|ing)"
    r"|expect\w*|hop(?:ed|es|ing)|want\w*|meant|intend\w*|invit\w+|decided|(?:set|fixed) for|said|says|told|asked"
    r"|claimed|swore|wrote|thought|thinks|thinking|believed|wish\w*|long(?:ed|ing)|dream\w+|like|as though|dated"
    r"|postmarked|stamped|marked|born|once|back in|talked|spoke|about|of how|(?:was|were|is|are) (?:leav|com|go)ing)\b"
    r"|'(?:d|ll)\b|n't\b|\b(?:sure|certain|convinced|assum\w+|suppos\w+|insist\w+|guess\w+|lied|felt|seemed"
    r"|date line)\b"
)
_AFTER = re.compile(
    r"\W*(?:[^,]{0,30}, ){0,2}(?:[\w']+ ){0,4}?(?:would|will|shall|might|(?:was|were) (?:going |due |supposed )?to"
    r"|usually|always|used to|\w+'ll|(?:every|each) (?:day|week|year|morning|night)|as a rule)\b"
)
_PLUPERFECT = re.compile(
    r"\W*(?:[^,]{0,30}, ){0,2}(?:(?:his|her|my|their) )?"
    r"(?!(?:fog|mist|snow|rain|frost|ice|clouds?|wind)\b)"  # "fog had come in" tells how the day is
    r"\w+(?: had|'d) (?!(?:an?|the|no|to|breakfast|lunch|been)\b)"
)
_APPOINTED = re.compile(r"(?<!\bit)(?<!\bthis) (?:was|were|is|are|be|fell|falls|held|due) $")
_CLAUSE = re.compile(r".*(?:;|, (?:and|but|so)\b)")


def is_present(text: str, start: int, end: int) -> bool:
    """Of the words between these places in a lower-case sentence.

    >>> is_present("on friday she left.", 0, 9), is_present("on friday she would leave.", 0, 9)
    (True, False)
    """
    clause = _CLAUSE.match(text, 0, start)
    if _BEFORE.search(text, clause.end() if clause and " had " not in clause[0] else 0, start):
        return False
    if text.startswith(("on ", "at ", "in ", "by ", "the next", "the following"), start) and _APPOINTED.search(
        text, 0, start
    ):
        return False
    if text.startswith(("it was", "it is", "today"), start):
        return True
    looks_back = _PLUPERFECT.match(text, end) and not text.startswith("by ")
    return not (looks_back or _AFTER.match(text, end))
