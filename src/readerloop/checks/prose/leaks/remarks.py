"""Words for whoever ordered or reads the chapter: preambles, sign-offs and author's notes."""

import re
from collections.abc import Iterator

from readerloop.checks.prose.leaks.blocks import CRAFT, Block, Span, blocks_of

_ASSENT = r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|got it|understood|great|no problem)"
_PIECE = (
    r"(?:chapter|scene|draft|continuation|instal?lment|rewrite|revision|episode|(?:next|revised|final|new) (?:part"
    r"|section|version|text))"
)
_PREAMBLE = re.compile(
    rf"(?:{_ASSENT}[!,.—– -]+(?:[^.!?]{{0,80}}[.!] )?)?(?:here(?:'s| is| are| you go\W+| it is\W+)|below(?: is"
    rf"|,? you'll find)"
    rf"|the following is) ?(?:[\w,'-]+ ){{0,5}}?(?:{_PIECE}\b(?! (?:of (?:my|our|his|her|the (?!story|novel|book))"
    rf"|(?:as |that )?(?:i|s?he) (?:rem|rec|saw)))|(?:story|version)\b.*(?::$|\byou (?:asked|requested|wanted)))"
    rf"|{_ASSENT}[!,.—– -]+(?:here you go|here it is)?[:!]?$(?<=[:!])"
    rf"|(?:{_ASSENT}[!,.—– -]+)?(?:i'd be|i'm|i would be) (?:happy|glad|delighted) to (?:help|continue"
    rf"|write)\b.*\b(?:{_PIECE}|story)"
    rf"|{_ASSENT}[!,.—– -]+(?:i'll|i will|i can|let's|let me|continuing|picking up)\b.{{0,60}}\b(?:{_PIECE}|story)\b"
    rf"|(?:as (?:you )?requested|per your|based on (?:your|the) (?:outline|notes|feedback|prompt))\b.*\b(?:{_PIECE}"
    rf"|story)"
    rf"|(?:{_ASSENT}[!,.—– -]+)?i(?:'ve| have) (?:re)?(?:written|revised|drafted|expanded|continued"
    rf"|updated) (?:the |this |your )?{_PIECE}.*(?:\byour?\b|:$)"
    r"|(?:continuing|picking up) (?:the story|(?:from |with )?(?:chapter|where (?:we|the (?:\w+ )?chapter)))"
)
_OFFER = re.compile(
    r"(?:^\W*|[.!?] )(?:(?:please |just )?let me know|would you like|(?:do you )?want me to|shall i|should i"
    r"|feel free to"
    r"|if you(?:'d| would)? (?:like|want)|i hope (?:you|this|that)|hope (?:you|this)|i can (?:also|adjust|revise"
    r"|expand)"
    r"|(?:i'm )?happy to|ready (?:for|to)|how(?:'s| does| is) th(?:is|at)|(?:say|type|reply) \W?continue)\b"
)
_SERVICE = re.compile(
    r"\b(?:(?:like|want) me to|any (?:changes|adjustments|edits|revisions|tweaks)|adjust\w*|revis\w+|tweak\w*"
    r"|what you think|had in mind|looking for|this helps|you enjoy(?:ed)?|me to continue)\b|\W?continue\W? (?:for"
    r"|to|and)\b"
)
_SIGN_OFF = re.compile(
    r"\W*(?:(?:approximate |total )?word count\b\W*(?:\w+\W+)?\d|(?:approx\w*\.? |about |~)?[\d,]+ words\W*$"
    r"|(?:thanks|thank you)(?: \w+){0,2} for reading|(?:please|don't forget to) (?:vote|review|comment|subscribe|like)"
    r"|this (?:chapter|scene|continuation|draft|version) (?:\w+ly )?(?:sets up|introduces|establishes|explores|focuses"
    r"|builds|deepens|develops|advances|maintains|keeps|continues|aims|ends on|raises)"
    r"|in the next chapter,? (?:we|i)(?:'ll| will| can| could)|i(?:'ve| have)? (?:kept|tried to keep) the (?:tone"
    r"|pacing|chapter))"
)
_LABEL = (
    r"(?:(?:(?:author|writer|translator|editor)(?:['’]?s|s['’])? notes?|a/n|ooc|notes? (?:to|for|from) (?:the )?(?:self"
    r"|user|author|editor|readers?)|(?:revision|continuity|craft) notes?|notes? on (?:this|the) \w*(?:chapter|draft)"
    r"|changes made|(?:content|trigger) warnings?)[*_]*(?:[ ]?[:—–-]|[ ]*$)|(?-i:AN):)"
)
_NOTE = re.compile(rf"[\W_]*{_LABEL}", re.I)
_ASIDE = re.compile(rf"[\[(]{{1,2}}[*_]*{_LABEL}(?:[^\[\]()]|\([^()]{{0,200}}\)){{0,1500}}[\])]{{1,2}}", re.I)
_PLAIN_NOTE = re.compile(r"\W*notes?:")
_EDGE = 4  # paragraphs at each end of a chapter
_LONGEST = 700


def author_notes(text: str) -> Iterator[Span]:
    """A note in brackets, or a labelled paragraph. One that follows the story takes the rest of its scene."""
    spans = [found.span() for found in _ASIDE.finditer(text)]
    bracketed = {start for start, _ in spans}
    blocks = blocks_of(text)
    first = next((index for index, block in enumerate(blocks) if not block.is_mark), 0)
    for index, block in enumerate(blocks):
        label = _NOTE.match(text[block.start : min(block.end, block.start + 80)])
        if not (label or (_PLAIN_NOTE.match(block.words) and CRAFT.search(block.words))):
            continue
        if block.words.startswith(('"', "'")) or bracketed.intersection(range(block.start, block.start + 4)):
            continue
        last = index
        is_heading = label and not any(map(str.isalnum, text[block.start + label.end() : block.end]))
        if is_heading and index + 1 < len(blocks):
            last += 1
        is_parted = index > first and (is_heading or blocks[index - 1].is_mark)
        if is_parted and len(blocks) - index < 12:
            while last + 1 < len(blocks) and not blocks[last + 1].is_mark:
                last += 1
        spans.append((block.start, blocks[last].end))
    return iter(sorted(spans))


def remarks(text: str) -> Iterator[Span]:
    """An assistant's words before the chapter and after it."""
    blocks = [block for block in blocks_of(text) if not block.is_mark]
    position = 0
    for block in blocks[:_EDGE]:
        found = _PREAMBLE.match(block.words)
        if not found or block.is_told or (block is blocks[-1] and not CRAFT.search(block.words)):
            break
        colon = text.find(": ", block.start, min(block.end, block.start + 150))
        is_inline = colon > 0 and block.end - colon > 100 and not block.words.endswith(":")
        position = colon + 1 if is_inline else block.end
        yield block.start, position
    for index in range(max(0, len(blocks) - _EDGE * 2), len(blocks)):
        block = blocks[index]
        is_listed = all(
            text.startswith(("- ", "* ", "1.", "2.", "3.", "4."), each.start) for each in blocks[index + 1 :]
        )
        is_last = is_listed or all(map(_signs_off, blocks[index + 1 :]))
        if block.start >= position and is_last and _signs_off(block, is_parted=_follows_a_rule(text, block)):
            yield block.start, blocks[-1].end
            return


def _signs_off(block: Block, *, is_parted: bool = False) -> bool:
    words = block.words
    if block.is_told or len(words) > _LONGEST:
        return False
    if _SIGN_OFF.match(words):
        return True
    offer = _OFFER.search(words)
    if not offer or '"' in words[: offer.start()]:
        return False
    serves, is_craft = _SERVICE.search(words), CRAFT.search(words)
    return bool((serves or is_craft or is_parted) if offer.start() == 0 else (is_craft and (serves or is_parted)))


def _follows_a_rule(text: str, block: Block) -> bool:
    return text[max(0, block.start - 20) : block.start].rstrip().endswith("---")
