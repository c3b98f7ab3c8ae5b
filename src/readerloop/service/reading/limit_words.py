"""The words in which people say what they never want to read."""

import re

from readerloop.core.english import noun_stem


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_I = r"(?:(?:i|we)(?:'?m|'?d|'?ve| am| would| have| get)? )?"
_NOT = r"(?:do not|don'?t|doesn'?t|does not|can'?t|cannot|can not|won'?t|not|never)"
_FINE = r"(?:ok|okay|fine|alright|all right|good|great|cool|welcome|allowed|no problem)"
_ALL = r"(?:anything|everything|whatever|all|the rest|it)(?: else)?"
_ABOUT = r"(?:about|with|involving|where|featuring|to do with|related to|like|that has|that involves)"
_IS = r"(?:(?:'s| is| are)(?: all| totally)?)?(?<!\bnot)(?<!n't)(?<!nt)"
_READ = r"(?:read|see|hear|have|include|write|mention|show|put)(?:ing)?(?: about| of| in)?"

FILLER = _any(
    r"\b(?:please|pl[sz]|thanks|thank you|thx|lol|lmao|(?:ha){2,}|tbh|imo|honestly|really|definitely|absolutely|"
    r"maybe|probably|basically|obviously|mostly|mainly|also|ugh+|e+w+|u+m+|h+m+|yeah|yes|sorry|ever|etc|"
    r"i guess|i think|i suppose|at all|in general|if possible|for sure|of any (?:kind|sort)|and so on|as well|"
    r"(?:and |or )?(?:(?:that|this) (?:kind|sort) of (?:thing|stuff)|(?:stuff|things|anything) like that))\b|"
    r"\b(?:too|only|either|though|tho|(?:and|or) (?:stuff|such))$|[:;]-?[()DP](?!\w)"
)
NOTHING = _any(
    rf"{_I}(?:no|nope|nah|none|nothing|nada|not|n/?a|idk|dunno|no (?:idea|clue|limits?|preferences?|triggers)|"
    rf"not (?:sure|fussy|picky|bothered|yet)|unsure|{_NOT} (?:know|care|mind|think so|think of any(?:thing)?|have any)|"
    rf"(?:nothing|none|not) (?:much|special|specific|in particular|so far|yet|for now|comes to mind|bothers me|"
    rf"(?:that )?i can think of|(?:is )?off limits)|(?:that|it)(?:'?s| is) (?:it|all|about it)|surprise me|easy|skip|"
    rf"{_FINE}|{_ALL}(?: goes|(?:'?s| is)? {_FINE})?|(?:{_FINE} with|open to|up for|(?:i'?ll )?read) {_ALL})"
)
REFUSAL = _any(
    rf"^(?:(?:and|or|nor|plus|so|then|well|oh) )*{_I}(?:"
    rf"(?:anything|nothing|everything|stories|scenes|stuff|things) {_ABOUT}|"
    rf"{_NOT} (?:want|wanna|like|stand|handle|do|bear|stomach|enjoy|deal with|cope with)(?: to)?(?: {_READ})?|"
    rf"(?:rather|prefer|want|like) (?:not|no|avoid)(?: to)?(?: {_READ})?|{_NOT} {_READ}|"
    rf"not (?:a (?:big |huge )?fan of|into|keen on|{_FINE} with|comfortable with)|"
    r"(?:scared|afraid|terrified|sick|tired) of|(?:triggered|upset|grossed out) by|(?:a )?(?:phobia|fear) of|"
    r"(?<=\w )(?:hate|dislike|detest|loathe)|hate(?! (?:speech|crimes?|groups?)\b)|avoid|skip|without|"
    r"(?:leave|keep) out|no more|no(?! one\b)|not|never|nothing(?: too)?|do not|don'?t|any|"
    r"only|let|less|fewer|too (?:much|many))\b:? "
)
DISLIKED = _any(
    r" (?:(?:freaks?|creeps?|gross(?:es)?) me out|(?:scares?|upsets?|terrif(?:y|ies)|bothers?|triggers?|disgusts?) me|"
    rf"(?:makes?|gives?) me \w+(?: \w+)?|(?:(?:is|are) not|isn'?t|aren'?t)(?: {_FINE}| for me| my thing)?|"
    r"(?:is|are) (?:an? )?(?:hard |big )?(?:no|no[- ]go|off limits|out|gross|awful|scary|the worst|deal ?breakers?))$"
)
ALLOWED = (
    _any(rf"(?:(?:and|but) )?(.+?){_IS} {_FINE}(?: now| with me)?"),
    _any(rf"(?:(?:and|but) )?(?:i (?:love|like|enjoy|want|can handle)|{_I}(?:{_NOT} (?:mind|hate)|{_FINE} with)) (.+)"),
    _any(rf"(.+?) {_NOT} (?:bother|scare|upset) me"),
    _any(r"more (.+)"),
)
"""Each captures what the reader does not object to."""
EXAMPLE = _any(r"\b(?:especially|esp|particularly|in particular|such as|including|eg|for example)\b|^like\b")
SIZE = _any(r"^(?:big|large|giant|huge|small|little|tiny) ")
QUALIFIER = _any(r"(?:against|to|towards?|with|on|of|in|at|between|involving|by) ")
SENTENCE = _any(
    r"\b(?:i|im|ive|me|my|we|you|it|its|they|them|that's|this|is|are|was|were|has|had|not|no(?! one)|dont|\w+n't|"
    r"stop|because|if|when|even|(?:do|does)$)\b"
)
BEINGS = _any(r"\b(?:animals?|pets?|kids?|child(?:ren)?|bab(?:y|ies)|people)\b")
MODIFIERS = _any(r"child|animal|pet|sexual|domestic|physical|emotional|verbal|drug|self")
"""Each needs the noun that follows."""
_WHOLE = """
abortion abuse addiction alcohol bee blood bug bullying cancer cannibalism cheating clown cockroach death demon
drowning gambling ghost gore guts horror incest infidelity insect kidnapping maggot miscarriage murder needle
politics pregnancy racism rape rat religion romance sex sexism shark slavery smut snake spider suicide swearing
torture violence vomit war wasp worm zombie
"""
WHOLE_SUBJECTS = frozenset(map(noun_stem, _WHOLE.split()))
"""Those that need no other word, so that two in a row are a list."""
