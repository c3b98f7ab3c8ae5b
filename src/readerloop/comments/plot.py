"""What a comment asks of the plot: news of a thread, or a character's life or death."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Literal

from readerloop.comments.lexicon import Lexicon, Phrase, phrase_of
from readerloop.comments.reading import Demand
from readerloop.core.english import STOP_WORDS
from readerloop.story import Story

_STOPS = frozenset([".", "!", ";", "but"])
_REACH = 12  # words before and after a name that can bear on it

_ASKS = re.compile(
    r"\?|^(?:(?:so|and|ok|okay|wait|also|now|seriously) (?:, )?)?(?:who|whos|what(?! an? )|whats|when(?= (?:will|do|are"
    r"|is|does) )|where|wheres|why|will|whatever)\b|\b(?:tell (?:me|us)|(?:want|wants|need|needs|dying|like"
    r"|love|have|got)"
    r" to (?:know|see|hear|learn|find)|wanna know|find out|wonder(?:ing)?|curious|waiting|cant wait|what about|back to"
    r"|return to|revisit|resolve|reveal|explain|answers?|more (?:about|on|of)|updates? on|news|(?:dont|not) forget"
    r"|forgot(?:ten)? about|pay ?off|follow up|please|pls|wrap up|closure|what happen(?:ed|s)|asks? (?:about|after)"
    r"|hope we|address|get to|focus on|bring back|needs?|wants?)\b"
)
_DECLINES = re.compile(
    r"\b(?:(?:dont|do not|doesnt|didnt|not|never|no longer) (?:really |even |much )?(?:care|want|need"
    r"|interested|curious"
    r"|tell|reveal|resolve|explain|bother)|who cares|care less|(?:sick|tired|bored) (?:of|with)|(?<!not )enough|no more"
    r"|less|(?<!dont )(?<!not )(?:forget|drop)|stop|skip|thanks for|glad)\b"
)
_WISH = r"(?:want|wants|need|needs|wish|hope|let|lets|make|have|like|love|please|can|could|if only)"
_STATUSES: dict[Literal["alive", "dead"], re.Pattern[str]] = {
    "alive": re.compile(
        r"\b(?:(?:bring|get|want|wants|need|give us|give me) @ back|(?:bring back|revive|resurrect|unkill|un kill) @"
        rf"|{_WISH} @ (?:to |would |could |was |were |is )?(?:be |still )?(?:alive|live again|come back"
        rf"|comes back|came back"
        r"|return|returns|back))\b|(?:bring back|revive|resurrect|unkill) @|@ (?:should|must|has to|needs to|better|had"
        r" better|deserves to) (?:still )?(?:be alive|come back|return|live again|be (?:revived|resurrected"
        r"|brought back))"
        r"|undo @ death"
    ),
    "dead": re.compile(
        r"(?:^|, |: |\b(?:please|pls|just|and|should|you|now|we|lets|must|need to|time to|have to|go ahead and) )"
        rf"(?:kill|kill off|murder|execute|off) @|\b{_WISH} @ (?:to |would |was |were )?(?:just |be "
        rf"|get )?(?:die|dies|dead"
        r"|killed)\b|@ (?:should|must|has to|needs to|deserves to|ought to|gotta|better|can) (?:just )?(?:die|be killed"
        r"|be dead)|death to @"
    ),
}
_DENIED = re.compile(
    r"\b(?:dont|not|never|wont|cant|shouldnt|didnt|no|if you|why did|why would|how could|dare)\b[^,]*$"
)


class Names:
    """Finds phrases among tokens, the longest first."""

    def __init__(self, meanings: Mapping[Phrase, str]) -> None:
        self._meanings = meanings
        self._longest = {phrase[0]: len(phrase) for phrase in sorted(meanings, key=len)}

    def may_be_in(self, tokens: list[str]) -> bool:
        return not self._longest.keys().isdisjoint(tokens)

    def find(self, tokens: list[str]) -> Iterator[tuple[str, int, int]]:
        """The meaning, start and stop of each."""
        for start, token in enumerate(tokens):
            for stop in range(min(start + self._longest.get(token, 0), len(tokens)), start, -1):
                if meaning := self._meanings.get(tuple(tokens[start:stop])):
                    yield meaning, start, stop
                    break


def thread_names(story: Story, lexicon: Lexicon) -> Names:
    """Each thread's id, and the words of its summary that are no one else's: not an axis's, a place's or a person's."""
    taken = {word for person in story.characters for name in (person.name, *person.aliases) for word in phrase_of(name)}
    words: list[tuple[Phrase, str]] = [
        ((word,), thread.id)
        for thread in story.threads
        for word in (*phrase_of(thread.summary), *phrase_of(thread.id))
        if len(word) > 3 and word not in STOP_WORDS and word not in taken and word not in lexicon.words
    ]
    return Names(_unambiguous(words) | _unambiguous([(phrase_of(thread.id), thread.id) for thread in story.threads]))


def character_names(story: Story) -> Names:
    """Each character's name and aliases, and the parts of a name that no one shares."""
    parts: list[tuple[Phrase, str]] = [
        ((word,), person.name) for person in story.characters for word in phrase_of(person.name) if len(word) > 2
    ]
    names = [(phrase_of(name), person.name) for person in story.characters for name in (person.name, *person.aliases)]
    return Names(_unambiguous(parts) | _unambiguous(names))


def _unambiguous(named: list[tuple[Phrase, str]]) -> dict[Phrase, str]:
    counts = Counter(phrase for phrase, _ in set(named))
    unique = {phrase: meaning for phrase, meaning in named if phrase and counts[phrase] == 1}
    return {(*phrase[:-1], phrase[-1] + "s"): meaning for phrase, meaning in unique.items()} | unique


def _sentences(tokens: list[str]) -> Iterator[list[str]]:
    stopped = [part for token in tokens if token != "the" for part in ((token, ".") if token == "?" else (token,))]
    return (list(words) for is_stop, words in groupby(stopped, _STOPS.__contains__) if not is_stop)


def threads_asked(tokens: list[str], names: Names) -> tuple[str, ...]:
    """The threads named in a question or a request."""
    if not names.may_be_in(tokens):
        return ()
    asked = {}
    for words in _sentences(tokens):
        for thread, start, stop in names.find(words):
            before = " ".join(words[max(0, start - _REACH) : start])
            after = " ".join(words[start : stop + _REACH])
            own = f"{before.rpartition(',')[2]} {after.partition(',')[0]}".strip()
            is_asked = _ASKS.search(own) or _ASKS.search(f"{before} {after}".strip())
            if is_asked and not _DECLINES.search(own):
                asked[thread] = True
    return tuple(asked)


def demands_made(tokens: list[str], names: Names) -> tuple[Demand, ...]:
    """The requests that a character live again or die, the last for each."""
    if not names.may_be_in(tokens):
        return ()
    demands = {}
    for words in _sentences(tokens):
        for entity, start, stop in names.find(words):
            around = " ".join([*words[max(0, start - _REACH) : start], "@", *words[stop : stop + _REACH]])
            for status, pattern in _STATUSES.items():
                match = pattern.search(around)
                if match and not _DENIED.search(around[: around.index("@")]):
                    demands[entity] = Demand(entity, status)
    return tuple(demands.values())
