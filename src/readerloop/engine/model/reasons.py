"""What a receipt tells the reader about a wish that the story does not forbid."""

from readerloop.comments import Request
from readerloop.core.records import Wish

THREAD = "The story will come back to this soon."
REPORTED = "This is kept for the author."
OVER = "The chapters that it was for are over."

_WISHES = {
    "axis": ("less {}", "more {}"),
    "limit": ("no {}", "{} allowed again"),
    "focus": ("less of {}", "more of {}"),
    "pairing": ("no romance with {}", "a romance with {}"),
    "form": ("fewer {}", "more {}"),
    "plot": ("“{}”", "“{}”"),
}
_SPECIAL = {
    ("axis", "pace"): ("a slower pace", "a faster pace"),
    ("form", "length"): ("shorter chapters", "longer chapters"),
}


def promise(request: Request) -> str:
    """
    >>> promise(Request("limit", "spiders", -1)), promise(Request("form", "length", 1))
    ('Noted for the chapters to come: no spiders.', 'Noted for the chapters to come: longer chapters.')
    """
    return f"Noted for the chapters to come: {_asked(request)}."


def question(request: Request) -> str:
    return f"Do you want {_asked(request)}? Nothing changes until you confirm it."


def limit_first(limit: Wish) -> str:
    return f"You asked for no {limit.subject}, and that limit comes first for as long as it stands."


def _asked(request: Request) -> str:
    subject, more = request.subject or request.detail or "", request.direction > 0
    if request.kind == "pairing" and request.detail:
        return f"{'a' if more else 'no'} romance between {request.detail} and {subject}"
    wordings = _SPECIAL.get((request.kind, subject)) or _WISHES[request.kind]
    return wordings[more].format(subject.replace("_", " ") if request.kind == "axis" else subject)
