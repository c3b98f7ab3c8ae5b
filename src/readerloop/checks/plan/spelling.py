"""How plans spell their keys: other spellings are read as meant, and slips are pointed out."""

from functools import lru_cache

from readerloop.core.text import fold


@lru_cache(maxsize=1024)
def spelling(key: object) -> str:
    return "".join(filter(str.isalnum, fold(str(key))))


@lru_cache(maxsize=1024)
def other_spelling(name: str, keys: tuple[str, ...]) -> str:
    return next((key for key in keys if spelling(key) == spelling(name)), name)


@lru_cache(maxsize=1024)
def slips(keys: tuple[str, ...], fields: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """Each key that is one slip from a field which is absent, with that field.

    >>> slips(("conflcit", "objective", "objectives", "mood"), ("objective", "conflict"))
    (('conflcit', 'conflict'),)
    """
    present = set(map(spelling, keys))
    absent = [name for name in fields if spelling(name) not in present]
    return tuple((key, name) for name in absent for key in keys if _is_slip(spelling(key), spelling(name)))


def _is_slip(typed: str, meant: str) -> bool:
    """Two letters swapped, or one left out, added or changed. A new first letter makes another word: `faction`."""
    at = next((at for at, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), min(len(typed), len(meant)))
    typed, meant = typed[at:], meant[at:]
    if typed in (meant[1:], meant[1:2] + meant[:1] + meant[2:]):
        return True
    return at > 0 and typed[1:] in (meant, meant[1:])
