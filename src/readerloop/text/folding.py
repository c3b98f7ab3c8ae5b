"""The one form in which texts are compared."""

from unicodedata import normalize

_APOSTROPHES = "\u2018\u2019\u201b\u02bc\u2032"
_ACUTE = "\u00b4"  # typed for an apostrophe on many keyboards; NFKC would make it a space and a mark


def fold(text: str) -> str:
    """`text` after NFKC and case folding, with single spaces and straight apostrophes. Accents stay.

    >>> fold("  L’ÉTÉ\\n de  Ｍara ")
    "l'été de mara"
    """
    if text.isascii():
        is_tidy = text.isprintable() and "  " not in text
        return text.lower().strip() if is_tidy else " ".join(text.lower().split())
    # Case folding can take a composed letter apart, so the text is normalised on both sides of it.
    text = normalize("NFKC", normalize("NFKC", text.replace(_ACUTE, "'")).casefold())
    for apostrophe in _APOSTROPHES:
        text = text.replace(apostrophe, "'")
    return " ".join(text.split())
