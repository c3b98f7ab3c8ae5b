"""What a receipt tells the reader about a wish. No wording depends on what lies ahead in the story."""

from readerloop.core.records import Wish

THREAD = "The story will come back to this soon."
REPORTED = "This is kept for the author."
NO_CONTEXT = "The story no longer has that kind of chapter."
OVER = "The chapters that it was for are over."
NO_AXIS = "The story can no longer be adjusted in that way."
FIXED_AXIS = "The author keeps this the same for every reader."
FORBIDDEN = "That is one of the things that the author has kept to decide."
"""For a banned topic, a death, an age and a family tie alike, since to say which could give the story away."""

_KINDS = {
    "axis": "the story's tone",
    "limit": "what to leave out",
    "focus": "who or what gets more of the page",
    "pairing": "romances",
    "form": "the shape of chapters",
    "plot": "what happens next",
    "report": "mistakes in the text",
}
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
    ("form", "variety"): ("a steadier tone between chapters", "more variety between chapters"),
}


def promise(wish: Wish) -> str:
    """
    >>> promise(Wish(kind="limit", subject="spiders", expiry=4))
    'Noted until chapter 4: no spiders.'
    """
    return f"Noted {_reach(wish) or 'for the chapters to come'}: {_asked(wish)}."


def question(wish: Wish) -> str:
    return f"Do you want {summary(wish)}? Nothing changes until you confirm it."


def not_taken(kind: str) -> str:
    return f"In this story, the author does not take wishes about {_KINDS[kind]}."


def nothing_to_lift(lift: Wish) -> str:
    return f"You have set no limit in the words “{lift.subject}”, so nothing has changed."


def limit_first(limit: Wish) -> str:
    return f"You asked for no {limit.subject}, so this waits for as long as that limit stands."


def summary(wish: Wish) -> str:
    """
    >>> summary(Wish(kind="axis", subject="pace", direction=1, expiry=4))
    'a faster pace until chapter 4'
    """
    return f"{_asked(wish)} {_reach(wish)}".rstrip()


def _reach(wish: Wish) -> str:
    parts = [f"for {wish.scope} chapters" if wish.scope else "", f"until chapter {wish.expiry}" if wish.expiry else ""]
    return " ".join(parts).strip()


def _asked(wish: Wish) -> str:
    subject, more = wish.subject or wish.detail or "", wish.direction > 0
    if wish.kind == "pairing" and wish.detail:
        return f"{'a' if more else 'no'} romance between {wish.detail} and {subject}"
    wordings = _SPECIAL.get((wish.kind, subject)) or _WISHES[wish.kind]
    return wordings[more].format(subject.replace("_", " ") if wish.kind == "axis" else subject)
