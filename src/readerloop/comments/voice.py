"""Whether words that sound like a wish are one: about the telling, in the reader's own voice, and no praise.

`grammar` says what a clause would ask for if it asked. These rules match its roles, which are its tags, but finer:

    D the telling (chapter, arc)     G the posting of it (update)     X the reader's life (phone, exams)
    Y you, the author                s they                           S he, she, a character, other people
    V say, think                     q wanted, hoped                  1 make, write
    0 at first, usually              J for, wow and their like        x any other word
"""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from readerloop.comments.clauses import Clause, Group
from readerloop.comments.lexicon import TERMS

_REACH = 14  # how many roles on each side of a term are looked at
_FEW, _MANY = 1, 4  # how many words of a sentence may be unknown, if its wish is only implied, or not plain
_LONG = 45  # in phrases: a comment that tells more than it asks


class Confidence(IntEnum):
    NONE = 0
    DOUBTFUL = 1
    SURE = 2


_QUOTED = re.compile(r'"[^"\n]{1,400}"|“[^“”\n]{1,400}”|«[^«»\n]{1,400}»|^ ?>.*', re.MULTILINE)
_QUOTES_READER = re.compile(r"\b(?:reader|user|i|comment|feedback)(?: \w+){0,2}\W*$", re.IGNORECASE)
_LETTER = re.compile(r"[^\W_]")


def own_words(text: str) -> str:
    """`text` without the lines that it quotes. A quoted word stays, and so does a quotation of the reader.

    >>> own_words('"Slow down!" Ha. More "banter" please')
    'quotation. Ha. More "banter" please'
    """

    def kept(quote: re.Match[str]) -> str:
        words, before = quote[0][1:-1].strip(), text[max(quote.start() - 40, 0) : quote.start()]
        is_whole = not _LETTER.search(before + text[quote.end() : quote.end() + 40]) and quote[0][-1] in '"”»'
        if words.isalpha() or is_whole or _QUOTES_READER.search(before):
            return quote[0]
        return "quotation." if words.endswith((".", "!", "?")) or ">" in quote[0][:2] else "quotation"

    return _QUOTED.sub(kept, text)


class Setting(NamedTuple):
    """What the rest of the comment says of a clause."""

    is_hearsay: bool
    continues_other: bool
    """It has no subject, and that of the clause before is someone or something else: "he turned and rushed off"."""
    praise: str
    """The opener of the next clause of its sentence that praises, and names nothing else."""
    is_praised_next: bool
    """The next sentence is praise alone."""
    pleads: bool
    sentence_on_posting: bool
    comment_on_posting: bool
    is_long: bool
    unknown: int
    """How many words of its sentence are unknown or name a person. One that tells of events has many."""


_HEARSAY = re.compile("R|[SsxD]J?[vK]?V|^J*[Ss][EJ]?[wq][rml]")
_ADVICE = re.compile("Y[vn]?[wqLg]")
_PRAISES = re.compile("(?<![nN])(?<![nN][vfrJ])[pg]")
_PRAISE_ALONE = re.compile("[frvJ]{0,4}[pg][pgrJ]{0,3}")
_OTHER_SUBJECT = re.compile("[JH]*(?:[SsX]|x+[vjSs]|xx|fx.|V)[^Dr]*$")
_NO_SUBJECT = re.compile("J*[FQIvjtZkdbnx]")


def settings(sentences: list[list[Clause]]) -> list[list[Setting]]:
    """That of each clause of each sentence."""
    texts = ["".join([role for clause in sentence for role in clause.roles]) for sentence in sentences]
    on_posting, is_long = any("G" in text for text in texts), sum(map(len, texts)) > _LONG
    return [
        _settings(sentence, bool(_PRAISE_ALONE.fullmatch(following)), on_posting, is_long)
        for sentence, following in zip(sentences, [*texts[1:], ""], strict=True)
    ]


def _settings(sentence: list[Clause], is_praised_next: bool, on_posting: bool, is_long: bool) -> list[Setting]:
    roles = ["".join(clause.roles) for clause in sentence]
    praise, later = "", []
    for clause, own in zip(reversed(sentence), reversed(roles), strict=True):
        later.append(praise)
        if _PRAISES.search(own) and not clause.groups:
            praise = clause.opener
    whole, found, is_hearsay, is_other = "".join(roles), [], False, False
    pleads, here, unknown = "z" in whole, "G" in whole, min(whole.count("x") + whole.count("S"), _MANY + 1)
    for clause, own in zip(sentence, roles, strict=True):
        is_hearsay = is_hearsay and clause.opener != ";" and "f" not in own
        continues = is_other and bool(_NO_SUBJECT.match(own))
        found.append(
            Setting(is_hearsay, continues, later.pop(), is_praised_next, pleads, here, on_posting, is_long, unknown)
        )
        is_hearsay = is_hearsay or bool(_HEARSAY.search(own))
        is_other = continues or bool(_OTHER_SUBJECT.match(own[:_REACH]))
    return found


def confidence(clause: Clause, group: Group, setting: Setting) -> Confidence:
    """How sure it is that the reader wishes what the grammar found for `group`."""
    term, roles = group.terms[-1], clause.roles
    before = "".join(roles[max(group.first_role - _REACH, 0) : group.first_role])
    after = "".join(roles[group.last_role + 1 : group.last_role + 1 + _REACH])
    return _judged(_Window(before, term.tag, after, term.use, clause.opener == ",", bool(clause.strengths)), setting)


def confidence_in_reference(clause: Clause, named_in: Clause, group: Group, setting: Setting) -> Confidence:
    """How sure it is that "more of that" is about `group`. A bare "more please" mostly asks for more chapters."""
    roles = "".join(clause.roles)
    if setting.is_hearsay or "G" in roles:
        return Confidence.NONE
    term, around = group.terms[-1], named_in.roles
    is_plain = term.tag in "TUPW" and not term.use and len(around) <= _REACH // 2
    is_for_more = "m" in roles and "r" not in roles and not named_in.is_question and "g" in around
    is_vague = "x" in roles or roles in ("b", "d") or (setting.unknown > _FEW and not setting.pleads)
    is_doubtful = is_for_more or is_vague or (not is_plain and (setting.is_long or "x" in around))
    return Confidence.DOUBTFUL if is_doubtful else Confidence.SURE


class _Window(NamedTuple):
    """A term, and the roles on each side of it."""

    before: str
    tag: str
    after: str
    use: str
    follows_comma: bool
    has_degree: bool

    @property
    def asks(self) -> bool:
        return bool(_ASKS.search(self.before) or _ASKS_AFTER.match(self.after))

    @property
    def is_measured(self) -> bool:
        """Whether "more", "too", "enough" or their like stands next to the term."""
        return self.tag == "C" or bool(_MEASURED.search(self.before) or _MEASURED_AFTER.match(self.after))

    @property
    def unknown(self) -> int:
        return (self.before[-8:] + self.after[:4]).count("x")


_ASKS = re.compile("^[JH]*(?:[zacNK1]|[YrD]*w(?!J?x+[vj]))|f[nNvJ]*w|z|^J*[ml]xx?$")
_ASKS_AFTER = re.compile("D?w|.{0,3}z")
_MEASURED = re.compile("(?:[mltZkecd]|[nN][wq])[Jr]{0,2}$")
_MEASURED_AFTER = re.compile("[DJ]*v?(?:[tZek]|[ml]J*z?$)")
_PLAIN = re.compile("^J*(?:r?[DP]+|rE?|E)v?J?[tZ]?$|(?:^|v)J*(?:[tZ]|nv?e)J?$")
_MEANT = re.compile("(?:[mltZ]|^J*e|n[vJ]*e|f[nNvJ]*[dkc]|[nN]g)[Jr]{0,2}$")
_OWN_FEELING = re.compile("f[nNvJKj0]*(?:[wqdk]|[nN]g|c)[^Ss]*$")
_HEAD = re.compile("[zHJE]*(?:f[nN]?Vr?)?([^vjwq1dkacnNtZgVmlKeoO]*)(.?)")
_APPROVES = re.compile("(?<![nN])(?<![nN][vfJ])g[^wz]*[cnNoOlyk]|n[qV][fJgw]|fVf|f[nN]xf[wq]")
_DESCRIBES = re.compile(
    "^[^wzN]*[YfrxSs]J?1|1Y|1S[ml]|fwf[w1]|fwfv[xD]?$"
)  # "you write fights", "I wish I had your wit"
_OWN_DOING = re.compile("J*fv?[xw]J?[rDm]?J?[mtZ]$")  # "I read it too fast"
_IS_MOVED = re.compile("(?:[tZ]|f[wq])@(?!J*M)|@.*b")  # "too sweet", "I need answers"
_BANS_ONE_KIND = re.compile("[^f]*[oON][wq1J]*x+$")  # "no animal deaths"


@lru_cache(maxsize=1 << 14)
def _judged(window: _Window, setting: Setting) -> Confidence:
    if _is_not_asked_by_reader(window, setting) or _is_about_life(window, setting):
        return Confidence.NONE
    asks = window.asks or setting.pleads
    if any(doubt(window, asks, setting) for doubt in (_is_turn_of_speech, _is_loose, _is_only_implied, _may_be_praise)):
        return min(Confidence.DOUBTFUL, _by_subject(window, asks, setting))
    return _by_subject(window, asks, setting)


def _is_not_asked_by_reader(window: _Window, setting: Setting) -> bool:
    """Hearsay, advice to other readers ("if you want action"), and thanks for a wish that was met."""
    before = window.before
    return bool(
        setting.is_hearsay
        or _HEARSAY.search(before.rpartition("f")[2])
        or (window.follows_comma and _ADVICE.match(before) and not window.is_measured)
        or (_APPROVES.search(before) and "z" not in before + window.after)
    )


def _is_about_life(window: _Window, setting: Setting) -> bool:
    """Such as "sorry for the wordy comment" and "hurry up and update"."""
    if not {"G", "X"}.isdisjoint(window.before[-4:] + window.after[:3]):
        return not (window.is_measured and window.tag in "TUW")
    return window.tag in "ICFQ" and setting.sentence_on_posting and not (window.before + window.after).strip("zJ")


def _by_subject(window: _Window, asks: bool, setting: Setting) -> Confidence:
    """A clause such as "the guard was too slow" is about the guard."""
    match = _HEAD.match(window.before)
    if not match or (window.tag == "W" and "S" not in window.before) or _OWN_FEELING.search(window.before):
        return Confidence.SURE
    head, verb = match.groups()
    if not head:
        is_doubtful = setting.continues_other and not asks and (verb or window.tag) not in "mlCo"
        return Confidence.DOUBTFUL if is_doubtful else Confidence.SURE
    if "G" in head or "X" in head:
        return Confidence.SURE if asks and verb in "mlwac" else Confidence.NONE
    if "D" in head or "P" in head or (verb and head[-1] in TERMS):
        return Confidence.SURE
    if "S" in head:
        return Confidence.DOUBTFUL if asks or verb in ("w", "") else Confidence.NONE
    if "x" not in head or asks or (verb in ("m", "l") and len(head) < 3 and window.tag not in "QF"):
        return Confidence.SURE
    if (verb in ("t", "Z") and len(head) == 1) or (verb == "w" and window.tag == "C" and "wv" in window.before):
        return Confidence.SURE
    if not verb and window.tag in "TUPW" and len(head) < 3 and window.after[:1] not in ("t", "Z"):
        return Confidence.SURE  # "the palace banter is getting old"
    return Confidence.DOUBTFUL if verb or len(head) < 3 else Confidence.NONE


def _is_turn_of_speech(window: _Window, asks: bool, setting: Setting) -> bool:
    """Whether it has a form that readers mostly use for something other than a wish."""
    before, tag, after = window.before, window.tag, window.after
    if window.use == "cheer" or (tag == "I" and setting.comment_on_posting and "D" not in before + after):
        return True
    if window.use == "moving" and _IS_MOVED.search(f"{before}@{after}") and "z" not in before + after:
        return True
    if tag in "TU" and _BANS_ONE_KIND.match(before):
        return True
    is_over = not asks and "0" in before.replace("fv0d", "") + after  # "slow at first"
    return is_over or bool(_DESCRIBES.search(before) or (tag in "QF" and _OWN_DOING.match(before)))


def _is_loose(window: _Window, asks: bool, setting: Setting) -> bool:
    """Whether the words may well mean something else. The less of a clause is known, the plainer its wish must be."""
    before, tag, after = window.before, window.tag, window.after
    if tag == "W" and not setting.is_long:
        return False
    if setting.unknown > _MANY and not _PLAIN.search(before) and not (window.is_measured and (asks or "f" in before)):
        return not (asks and tag in "TP" and not window.use and not window.unknown)
    if window.is_measured:
        return not asks and tag in "QFC" and setting.is_long and setting.unknown > _FEW and not _PLAIN.search(before)
    if "q" in before and (setting.unknown or setting.is_long or setting.praise or before[-1] == "r"):
        return True  # "I needed that laugh"
    if after[:1] == "x" and tag != "I" and before[-1:] != "f" and (setting.is_long or not asks):
        return tag != "F" or bool(before) or setting.is_long  # "a dark past"
    if before.endswith("n") and tag == "Q" and not after and not asks:
        return True  # "it is not cosy"
    if window.use == "everyday":
        is_said_of_telling = re.search("[DP]|r[vj]", before + after[:1]) or not before + after
        return setting.is_long or window.unknown > asks or (tag == "F" and not asks and not is_said_of_telling)
    return window.unknown > (1 if setting.is_long else 2) + asks


def _is_only_implied(window: _Window, asks: bool, setting: Setting) -> bool:
    """A fault or a lack that is merely stated must be said of the telling, or be nearly all that its sentence says."""
    before, after = window.before, window.after
    if (asks and "q" not in before) or window.tag == "W" or _MEANT.search(before) or _MEASURED_AFTER.match(after):
        return False
    if window.tag == "I" and not before.strip("J"):
        return setting.unknown >= _MANY
    if window.tag == "F" and window.use != "idiom" and re.search("f[vJ]*$", before):
        return True  # "I'm slow"
    is_said_of_telling = re.search("[DP]E?[vj]*$|^J*rE?[vj]*$|fv[rD]+$", before) or (not before and window.tag in "TUP")
    return setting.unknown > (_MANY - 1 if is_said_of_telling and not setting.is_long else _FEW)


def _may_be_praise(window: _Window, asks: bool, setting: Setting) -> bool:
    """As in "nothing happens, and it is wonderful". But "too slow, but good" is a complaint still."""
    before, after = window.before, window.after
    if asks and "q" not in before:
        return False
    if _PRAISES.search(after) and not re.search("[wnN]", after) and re.search("[btZ]", before[-2:] + after):
        return True
    if window.use == "mood" and not (window.is_measured or window.has_degree or re.search("[jMdbk]", before + after)):
        return True
    if (setting.is_praised_next or setting.is_long) and re.search("oJ?$" if setting.is_long else "[ok]J?$", before):
        return True
    is_plain = re.search("(?:[tZ]|[nN][vJ]*e)J?$", before) or (
        (before[-1:] in ("m", "l") or window.tag in "CI") and "E" not in after and after[:1] != "D"
    )
    return setting.praise == "&" or (bool(setting.praise) and not is_plain)
