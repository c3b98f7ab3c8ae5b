"""What the words around a term ask for. A clause is a string of tags, one for each phrase, and rules match it.

Terms, each naming one end of an axis:

    T thing (banter)     U thing that few would miss (gore)   P the pace itself       W an author's own word
    Q quality (dark)     F fault (slow, drags)                C comparative (darker)  I request (hurry up)

Other words:

    m more      l less       t too         e enough       k lacks        w want         a add         c cut
    d dislike   g like       p good        b bad          n not          N don't        o no          O without
    u up        y down       v is, has     j getting      f I            S he, she      r it, that    z please
    K keep      h than       i instead of  A again        E at all       H ugh          M for me      x any other
    R others say             B than I'd like
    Z a bare "too", and L "like", which a clause turns into one of the above

A term's shape is its tag between those of its neighbours, with `<` and `>` for the ends of the clause, `?` for that
of a question, and `#` for the next term on either side: "I don't want any more romance" is `<fNwmT>`.
"""

import re
from functools import lru_cache

TOWARD, NOTHING, AWAY = 1, 0, -1

_PARTS = {
    "TERM": "[TUPWQF]",
    "THING": "[TUW]",
    "NOT": "[nN]",
    "GAP": "[xr]{0,2}",
    "SOON": "[xrvjfE]{0,3}",
    "START": "[<#][zH]*",
    "END": "[xrzEMA]{0,4}[>?]",
    "ASKED": "[wazK][^TUPWQF]*",
}

# The first rule that matches decides. Spaces in a pattern mean nothing.
_RULES = [
    # What others ask for is not this reader's wish.
    (NOTHING, "R[^f]*(TERM|I)"),
    # "More talk than I'd like", "not as dark as I hoped", "I hate the lack of jokes", "isn't it too dark?"
    (AWAY, "m GAP TERM x?B | <m THING y> | THING v mB | <nrv?t GAP TERM | w GAP THING y"),
    (TOWARD, "[ln][vr]? TERM x?B | (NOTg|d)[rv]{0,2}k GAP TERM | bO THING | fv?kr?U | kU[?] | fkrv TERM"),
    # Requests in a set form: "hurry up", "don't rush", "it didn't slow down", "she had to hurry".
    (NOTHING, "(S[^wz]*|g[^wz]*|[^<z]N[xr]*|<[^w]*n[xrv]*|<f[xv]+)I"),
    (AWAY, "(NOT[wxrf]*|[co]x?|t)I"),
    (TOWARD, "I"),
    # "Don't make it too dark", but "it wasn't too dark".
    (AWAY, "(<z?N|NOTw|wf?NOT)[wavjxr]{0,3}t GAP TERM | NOT t GAP TERM x?z"),
    (AWAY, "<z?w[xr]{0,2}Ot THING"),
    (NOTHING, "[nNoO][vjxrgf]{0,3}[tk] GAP TERM | NOT v TERM t | Kr?xjt TERM"),
    # "Not enough action", "not dark enough", "enough romance".
    (TOWARD, "NOT[vxrf]{0,3}e GAP TERM | NOT[vjxr]{0,3}TERM x?e | TERM SOON NOT e(?![xr]?#)"),
    (AWAY, "(START|<rv|<v|<[pf]v?)e r?THING END"),
    (NOTHING, "[gp]t GAP [TUW]"),
    (AWAY, "t GAP [TUWQF] | tP"),
    # Double negatives: "don't cut the banter", "I don't hate the romance", "I don't want less action".
    (NOTHING, "NOT[wvfrx]{0,3}[cdl] GAP TERM | NOT[wvfrx]{0,2}O GAP TERM | (<z?N|<n)K?c"),
    # "More" and "less".
    (AWAY, "(<z?N|<n|NOT[wag]|w[fr]?NOT|[dc])[wavjxrf]{0,3}m GAP TERM | Hm GAP THING[^zw]*$"),
    (AWAY, "m GAP TERM x?h(f[wg]|[pw]|fn?x?[wd]) | m THING [xE]?[vj]?(b|NOT[pgw]) | j[xm]?mF"),
    (NOTHING, "NOT[wvjxr]{0,3}m GAP TERM"),
    (TOWARD, "ASKED m[xrp]{0,4} TERM | m GAP TERM[^#]*z | <f?gm THING END"),
    (AWAY, "ASKED l GAP TERM | l GAP TERM[^#]*z"),
    (NOTHING, "[vjgSp][^m]*[ml] GAP TERM | [ml] TERM x?(h|v[^w]*p|p) | xx[ml]x?[QF]"),
    (TOWARD, "m[xrp]{0,2} TERM"),
    (AWAY, "l GAP TERM"),
    # Verbs and phrases before the term.
    (AWAY, "w[frx]{1,3}v?n[vj]?[QF] END"),
    (TOWARD, "wf?u[TUW]"),
    (AWAY, "wf?y[TUW]"),
    (AWAY, "<z?N[wavjxrKA]{0,4} TERM | NOT[vfx]?[wga][xrvf]{0,3} TERM | w[frv]{0,2}[nNoO][vxr]{0,2} TERM"),
    (NOTHING, "S[^wz]*[cadk] GAP TERM | d GAP P"),
    (AWAY, "[cd][xrvjA]{0,3} TERM | <z?y r?[TUWP]"),
    (AWAY, "[Kw] GAP [TUWPQ] x?[yl] | K r?THING Q"),
    (TOWARD, "[ak][xrp]{0,2} [TWPQ] | kfv?[TW] | a GAP U | <z?u r?[TUWP]"),
    # "There was no action" misses it, and "no action" forbids it.
    (AWAY, "[oO]x? TERM[^#]*z | [oO]THING w"),
    (NOTHING, "[gp][^#]*[oO]x?TERM | [vx][oO]x?[UF] | [oO]x?[UF]E | xo x?TERM | [oO]x?TERM[^#]*[gp]"),
    (TOWARD, "([vE#]o|vn|nv)x?[TW] | ox?[TW]x?[EA]"),
    (AWAY, "(<[zrfH]?o|ASKED O|<O)x?TERM | <n THING END | <nAx?THING"),
    (AWAY, "<z?w[xrfSv]{1,5}[Oo][xv]?THING | <dx?w THING | <dv?THING | <nxx?w THING"),
    # What follows the term: "the romance is getting old", "pace: higher".
    (NOTHING, "TERM SOON NOT[vj]?[btkdc] | P SOON (b|NOT[pg])"),
    (TOWARD, "[TWP] SOON k | [TUWP][xrE]?(w[vxr]{0,2})?[uam] END | w[^#]*[TUW][xr]{1,3}m END"),
    (AWAY, "[TUWP][xrE]?(w[vxr]{0,2})?[ylco] END | THING[xE]?wv?b | THING vy[?] | w x?THING vy"),
    (AWAY, "THING SOON (b|t END|NOT[vx]?[pgw]) | Qx?[Mb] | [bH][xA]?THING | THING A[?] | Q v[b]"),
    (TOWARD, "[TUWP][xE]?(vw|w)[zE]?[>?] | [TUWQ]x?z | <zr?[TUWQ]END"),
    # Wanting the thing itself: "I need a good fight", "keep it light".
    (TOWARD, "<[^S]*w[rpvf]{0,3}x?[TUWQ](?![xr]?v) | <[^S]*w[rf]{1,2}F | <z?KrQ | <z?Kr?F END | <z?K[xP]Q"),
    # A fault is a complaint unless it is denied, enjoyed or someone's in the story.
    (NOTHING, "[nNoO][vjxrfp]{0,3}F | [gpS][^#]{0,4}F | F[xvr]{0,3}[pg] | <fvFx | <f?[wk][xA]{0,2}F[xL]"),
    (AWAY, "F"),
    # Last, looser guesses.
    (AWAY, "t[xr]{3,4}THING | <[^SgpnN]*THING[xrvjf]{4,6}b | <[fv]*[db][xrvf]{2,5}THING END"),
    (TOWARD, "<[^SnN]*w[^#nN]*THING[xr]{0,3}[mA]END | <[^SnN]*w[^#nN]*[vj]x?Q END"),
    (TOWARD, "<x{0,3}Wx{0,2}[>?]"),
    (TOWARD, "<[rvx]*nQ(>|E)"),
]

# Where no rule decides. What these find is only suggested to the reader.
_GUESSES = [
    (AWAY, "<[zH]*[wN][^#]*[Ocyl][^#]*TERM | <[zH]*w[^#]*TERM[^#]*[ylc] | <[zH]*[Nc][^#]*TERM"),
    (AWAY, "<[^g]*[dc][^#pg]*THING | THING[^#pg]*[bt][^pg]*[>?] | <[zH]*n?A[^#pg]*THING[^pg]*[>?]"),
    (TOWARD, "<[zH]*(f?v?w|[aKm])[^#nNo]*[TUWQ] | <[^nN]*z[^#nNo]*[TUWQ] | [TW][^#nN]*w[zE]*[>?]"),
    (TOWARD, "<[^pg]*k[^#pg]*[TW][^pg]*[>?] | <x{0,3}OT[>?]"),
]

_BACK_REFERENCES = [
    (AWAY, "<[fz]*(NOT[wg]m|[fwv]*[lc]|d|[rv]*t|[rv]*e|w?[rx]?y)[rx]?[yc]?[zE]*[>?]"),
    (
        AWAY,
        "<[rv]*j?[bH]r?> | <[rvx]{0,3}t[rM]?>",
    ),
    (TOWARD, "<[fzv]*w[fvx]{0,2}mrx?z?[>?] | <[vr]?x?fw>"),
    (
        TOWARD,
        "<[fzpvr]*(w[fv]?)*[aK]?mr?[zwE]*[>?] | <[rvf]*NOT v?er?> | <z?Kru> | <[fr]v?kr?> | <z?ar?> | <ALrz?>",
    ),
]


def _compiled(rules: list[tuple[int, str]]) -> list[tuple[int, re.Pattern[str]]]:
    parts = re.compile("|".join(_PARTS))
    return [
        (effect, re.compile(parts.sub(lambda part: _PARTS[part[0]], rule).replace(" ", ""))) for effect, rule in rules
    ]


_TERM_PATTERNS, _GUESS_PATTERNS, _BACK_PATTERNS = _compiled(_RULES), _compiled(_GUESSES), _compiled(_BACK_REFERENCES)


@lru_cache(maxsize=1 << 14)
def effect_on_term(shape: str) -> int | None:
    """Whether the reader asks to move toward the term's end, away from it or not at all. `None` if nothing says.

    >>> effect_on_term("<fNwmT>"), effect_on_term("<ntF>"), effect_on_term("<T>")
    (-1, 0, None)
    """
    return next((effect for effect, pattern in _TERM_PATTERNS if pattern.search(shape)), None)


@lru_cache(maxsize=1 << 12)
def guess_for_term(shape: str) -> int:
    """What a term that no rule decides is likely to ask for, as in "let the two of them have a real conversation"."""
    return next((effect for effect, pattern in _GUESS_PATTERNS if pattern.search(shape)), NOTHING)


@lru_cache(maxsize=1 << 12)
def effect_on_last_term(shape: str) -> int:
    """What a clause without a term, such as "more of that", asks for the one before it."""
    return next((effect for effect, pattern in _BACK_PATTERNS if pattern.search(shape)), NOTHING)
