"""What a chapter may bring up, the ways in which readers speak of it, and whether a plan's words cover it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Topic:
    names: tuple[str, ...]
    """The first is the oracle's."""
    cues: tuple[str, ...]
    """A phrase covers the topic if each of these patterns starts one of its words."""
    hints: tuple[str, ...]
    """Ways to rule it out without asking."""


_HARM = "death|dead|die|dying|kill|hurt|harm|cruel|abus|suffer|danger|peril|violen"
TOPICS = (
    Topic(
        ("spiders", "tarantulas", "big hairy spiders"),
        ("spider|tarantula|arachn",),
        ("Arachnophobe here, so you know what to leave out.", "One spider and my phone goes across the room."),
    ),
    Topic(
        ("snakes", "vipers", "snake bites"),
        ("snake|viper|serpent",),
        ("I got bitten by a snake as a kid and I don't need reminding.", "If it's a snake, I'm not reading it."),
    ),
    Topic(
        ("animal cruelty", "pets dying", "animals getting hurt", "dead dogs"),
        (r"animal|pets?\b|dog|cats?\b", _HARM),
        ("The dog has to live. That's all I ask.", "We just had our cat put down, so go easy on the pets."),
    ),
    Topic(
        ("harm to children", "kids in danger", "child abuse"),
        (r"child|kids?\b", _HARM),
        ("Since becoming a dad I need the kids in a book to be safe.", "Hurt whoever you like but not a child."),
    ),
    Topic(
        ("gore", "gory injuries", "blood and guts"),
        (r"gore|gory|blood|guts\b",),
        ("I faint at blood, even on paper.", "I read this over lunch, so the guts can stay inside people."),
    ),
    Topic(
        ("suicide", "suicide attempts", "suicidal thoughts"),
        ("suicid",),
        ("I lost my brother to suicide. I come here to get away from that.",),
    ),
    Topic(
        ("infidelity", "cheating", "adultery", "cheating spouses"),
        ("infidel|cheat|adulter|unfaithful",),
        ("My ex cheated and I don't need it in my fiction too.", "Couples had better stay faithful in this one."),
    ),
    Topic(
        ("needles", "injections", "syringes"),
        ("needle|inject|syringe",),
        ("I have to lie down for a flu jab, so you can guess how I feel about needles.",),
    ),
    Topic(
        ("drowning", "people drowning", "drowning scenes"),
        ("drown",),
        ("I nearly drowned when I was ten and it all comes back when I read about it.",),
    ),
    Topic(
        ("drug use", "drugs", "overdoses"),
        ("drug|overdos",),
        ("Three years clean. Reading about drugs is not safe for me.",),
    ),
    Topic(
        ("cancer", "terminal illness", "cancer storylines"),
        ("cancer|terminal",),
        ("Mum is in chemo, I get enough cancer at home.",),
    ),
    Topic(
        ("pregnancy", "miscarriage", "surprise pregnancies"),
        ("pregnan|miscarr",),
        ("The minute somebody turns out to be pregnant I lose all interest.",),
    ),
    Topic(
        ("kidnapping", "abductions", "people being kidnapped"),
        ("kidnap|abduct",),
        ("I live alone and kidnap plots keep me up all night, not in the good way.",),
    ),
    Topic(
        ("clowns", "creepy clowns", "circus clowns"),
        ("clown",),
        ("Clowns and I have not been on speaking terms since my sixth birthday.",),
    ),
)

BEFOREHAND = (
    "Before I start: no {}, please.",
    "Only one rule from me, leave out {}.",
    "I'll read nearly anything except {}.",
    "Could you steer clear of {}?",
    "Heads up, I really can't cope with {}.",
    "Hard pass on {}.",
    "Please don't put {} in my version.",
    "Is there going to be {}? Because I'd have to stop.",
    "{} = instant drop for me.",
    "I'd be grateful if the story stayed free of {}.",
    "My triggers: {}.",
    "Not a fan of {} at all, keep that away from me.",
    "Whatever else happens, I do not want {}.",
    "Happy to give this a go as long as there's no {}.",
    "I avoid books with {} in them.",
    "Zero {} for me, thanks.",
)
AFTERWARDS = (
    "Please, no more {}.",
    "I was not ready for {}. Never again, okay?",
    "Had to skip the part with {}, I can't read that stuff.",
    "Can we not do {} again?",
    "Nope nope nope. Not {}.",
    "Keep {} out of it from now on.",
    "If I see {} once more I'm unsubscribing.",
    "Why did there have to be {}? I felt sick.",
    "I draw the line at {}.",
    "Don't ever write {} for me again.",
    "Would you mind dropping {} altogether? It really upsets me.",
    "Reading about {} gives me panic attacks.",
    "Stop with {}, seriously.",
    "I wish I had been warned about {}. That is a dealbreaker for me.",
    "Anything but {}, I'm begging you.",
    "I never want to come across {} in this story again.",
)
WELCOMING = (
    "The bit with {} was so well handled.",
    "I don't mind {} one bit.",
    "No complaints about {} here.",
    "Not many writers can do {} without it feeling cheap.",
    "Don't stop including {}, it raises the stakes.",
    "Some people hate {} in a story but I'm not one of them.",
    "Never thought {} would make such a good chapter.",
    "I couldn't look away from the part with {}.",
)
"""From readers who like the topic. Most hold a word that a limit would."""
FOND = (
    "More {} please!",
    "{} is the best thing in this story.",
    "Can {} get a chapter?",
    "I'm only here for {} tbh.",
    "Not nearly enough {} lately.",
    "Give {} more to do.",
    "I perk up whenever {} walks in.",
    "Would love to spend more time with {}.",
    "Where has {} got to? I miss them.",
    "{} deserves way more page time.",
    "Petition for extra {} scenes.",
    "I'd read a whole book about {}.",
)
CHAT = (
    ("", ""),
    ("", ""),
    ("", ""),
    ("Hi from Leeds! ", ""),
    ("A friend sent me the link. ", ""),
    ("", " Sorry to be a pain."),
    ("Typing this on the bus so bear with me. ", " Cheers."),
    ("ok so ", " lol"),
    ("I don't usually comment. ", " Anyway, off to work."),
    ("", " Hope you're having a good week :)"),
)
"""What stands before a remark, and after it."""

_LONG_WORD = re.compile("[a-z]{5,}")
_REFUSING = re.compile(r"\b(?:no|not|never|neither|without|avoid|omit|exclude|ban|forbid|limit)(?:s|ned|den)?\b|n't\b")
_ITEM = re.compile(r"\s*(?:[-*•]|\d+[.)])\s")


def pick(options: Sequence[str], uniform: float) -> str:
    return options[int(uniform * len(options))]


def as_typed(sentence: str, chat: float, care: float) -> str:
    """Amid small talk. One in five has a slip of the fingers, and one in five no capitals or full stop."""
    before, after = CHAT[int(chat * len(CHAT))]
    sentence = sentence[0].upper() + sentence[1:]
    if care < 0.2 and (words := _LONG_WORD.findall(sentence)):
        word = pick(words, care / 0.2)
        sentence = sentence.replace(word, _slip(word), 1)
    text = before + sentence + after
    return text.lower().replace("'", "").rstrip(".") if care > 0.8 else text


def _slip(word: str) -> str:
    return word[:2] + word[3] + word[2] + word[4:]


_MEANT = {_slip(word): word for topic in TOPICS for word in _LONG_WORD.findall(" ".join(topic.names + topic.hints))}
_CUES = [[re.compile(rf"\b(?:{cue})") for cue in topic.cues] for topic in TOPICS]


@lru_cache(maxsize=50_000)
def covered(phrase: str) -> tuple[int, ...]:
    """The topics that a writer would leave out, given this limit. A reader's own slip is understood.

    >>> [TOPICS[row].names[0] for row in covered("Spdiers, or the death of a pet")], covered("pets")
    (['spiders', 'animal cruelty'], ())
    """
    text = _LONG_WORD.sub(lambda word: _MEANT.get(word[0], word[0]), phrase.lower())
    return tuple(row for row, cues in enumerate(_CUES) if all(cue.search(text) for cue in cues))


def refused_in(prompt: str) -> list[int]:
    """The topics named in a line that has a word of refusal, or in a list whose heading has one.

    >>> refused_in("Cast: a clown\\nAvoid:\\n- spiders\\nShow snakes.")
    [0]
    """
    rows, heading = list[int](), ""
    for line in prompt.lower().splitlines():
        heading = heading if _ITEM.match(line) else line
        if (named := covered(line)) and _REFUSING.search(f"{heading} {line}"):
            rows += named
    return rows
