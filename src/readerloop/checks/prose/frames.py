"""Which sentences tell what happens now, and which a memory, a flashback, a dream or a document."""

import re
from collections.abc import Sequence

from readerloop.checks.prose.records import SCENE_BREAK
from readerloop.core.english import NUMBER

_AGO = r"(?:years?|months?|weeks?|summers?|winters?|decades?|centur(?:y|ies)|long) (?:ago|earlier|before|previously)"
_OCCASION = (
    r"(?:days?|nights?|times?|morning|afternoon|evening|summers?|winters?|spring|autumn|years?|week(?:end)?|christmas"
    r"|birthday|wedding|childhood|holidays?|trip|voyage|(?:mon|tues|wednes|thurs|fri|satur|sun)days?)\b"
)
_RECALLS = r"(?:remember(?:s|ed|ing)?|recall(?:s|ed|ing)?)"
_WORK = (
    r"(?:video|tape|screen|film|photo\w*|picture|story|tale|clip|song|ballad|play|skit|(?<=in the )game|painting"
    r"|tapestry|mural|fresco|carving)"
)
_RETELLING = (  # a tale, a song, a record or a likeness is brought out
    r"(?:(?:knew|knows|told|tells|began|sang|sings|struck up|recited|chanted) (?:the|an?|that|his|her) (?:old )?"
    r"(?:tale|story|legend|song|ballad|lay|shanty|rhyme|saga)|(?:story|stories|tales?|songs?|ballads?) (?:went|goes"
    r"|ran|runs|said|says?|claimed)"
    r"|(?:hit|hits|pressed|presses) play|voicemails?|replay(?:ed|ing|s)|the (?:video|clip|slideshow) (?:loaded|played"
    r"|began|started)|in (?:his|her|my) (?:fever|delirium)|old (?:messages|texts|emails|letters)|chronicles|annals"
    r"|(?:pages|leaves) of (?:the|his|her) (?:log|diary|journal)"
    r"|(?:a|the|his|her|'s) (?:statue|effigy)(?<!like a statue)(?<!as a statue))"
)
_EPISODE = re.compile(  # a memory of an occasion, which the next paragraphs may go on to tell
    rf"\b(?:{_RECALLS}|memory of|(?:thought|thinks) (?:of|about)) (?:[\w'-]+ ){{1,3}}{_OCCASION}"
    rf"|\b{_RECALLS}(?: (?:how|when|being|it all)\b|[^.]{{0,60}} when \w+ (?:was|were)\b|\W*$)"
    rf"|\b{_RECALLS} (?:his|her|my) (?:father|mother|husband|wife|brother|sister|son|daughter)\W*$"
    r"|\b(?:(?:thought|thinks|mind \w+) back to|memory (?:took|came|rose|pulled|carried|returned|surfaced))\b"
    r"|\b(?:smell|scent|reek|tang|perfume|taste|sound|sight|song|tune|music|melody)\b[^.]{0,60} (?:took|takes|carried"
    r"|carries|sent|sends|brought|brings|transported|pulled|threw) (?:her|him|me|it all|\w+(?= straight| right))"
    r"(?: straight| right| all the way| \w+ing)? back(?:\W*$| (?:\w+ )?(?:years|decades)"
    rf"| to (?:\w+ ){{1,2}}{_OCCASION})"
)
_REMINDER = re.compile(  # a fact that comes to mind, which is no scene
    rf"\b{_RECALLS} that (?!(?:\w+ )?{_OCCASION})(?=(?:the|an?|it|there|he|she|they|i|we|his|her|my|\w+ (?:was|is))\b)"
    r"(?!.*\b(?:once|when|always|used to|would)\b)"
)
_IDLE = re.compile(  # such words where they open no memory and no dream
    r"\b(?:dream(?:s|t|ed|ing)? (?:of (?:be|becom|hav|own|go|mak|leav|travell?)ing|job|house|come true|was to)"
    r"|(?:always|never) dream(?:t|ed)|remember(?:s|ed|ing)? (?:to|(?:his|her|my) (?:manners|keys?))"
    r"|any(?:one|body) (?:\w+ ){0,3}(?:could|can) (?:remember|recall)|in living memory"
    r"|(?:not|n't) (?:remember|recall|imagine)|(?:not|n't be|n't) long before)\b"
)
_SENTENCE = re.compile(  # words that take their own sentence out of the present
    r"\b(?:imagin(?:e[sd]?|ing|ation)|pictur(?:ed|ing)|pretend\w*|ghosts?|phantom|apparition|spect(?:re|er)|spirit of"
    r"|hallucinat\w+|photo(?:graph)?s?|portraits?|(?<!was )used to|as a (?:child|boy|girl)|in life|legends?|rumou?r\w*"
    r"|(?:when|while) \w+ (?:was|were) (?:still )?(?:alive|young|little|small|a (?:child|boy|girl))"
    r"|in (?:his|her) (?:youth|lifetime|day|prime|time|(?:last|final) (?:days|weeks|months|years|illness))"
    r"|(?:before|until|till|(?:day|night|morning|week|year|winter|summer)) (?:\w+ ){1,2}(?:died|drowned|was killed)"
    r"|(?:before|until|till) \S+ death|deathbed|(?:dying|last) breath|all (?:his|her) life|according to"
    r"|(?:in|by|under) (?:his|her|the|\w+'s) (?:last |old )?(?:will|testament|obituary|letters?|diary|journal|logbook)"
    r"|last (?:year|month|week|winter|spring|summer|autumn|\w{3,6}day)"
    r"|by all accounts|(?:it is|it's|it was) (?:said|written|told)|word (?:was|had it)|reportedly|allegedly|supposedly"
    r"|^apparently|as (?:the|they|people) (?:\w+ )?(?:tells?|told|says?|sings?|goes|went|ha[sd] it)(?: it)?(?=,)"
    r"|fancied|seemed to (?:see|hear)|(?:almost|still) (?:see|hear)|^mentally"
    r"|(?:ran|went|goes|says) the (?:proverb|saying)|^any (?:second|minute|moment) now"
    r"|(?:from|on) (?:the|a|every|each) (?:coins?|banknotes?|posters?|plinth|pedestal)|carved in|cast in bronze"
    r"|on (?:\w+ ){1,2}(?:id|passport|papers|profile)|to the (?:guards|world|neighbou?rs)(?=, \w+ (?:was|is)))\b"
)
_PARAGRAPH = re.compile(  # words that take the rest of their paragraph with them
    r"\b(?:remember(?:s|ed|ing)?|recall(?:s|ed|ing)?|memor(?:y|ies)|reminisc\w+|dream(?:s|t|ed|ing)?|nightmares?"
    rf"|{_AGO}|flashback|visions? of|in (?:the|a|his|her) (?:vision|mind|head|sleep)|mind's eye|back (?:then|when)"
    r"|in those days|(?:thought|thinks|thinking|(?:mind|thoughts) \w+) back to|imagine[sd]"
    r"|(?:the|his|her|'s) ghost|recording|hologram|footage"
    rf"|(?:in|on) (?:the|my|his|her|that) (?:[\w']+ )?{_WORK}|{_RETELLING}"
    r"|in (?:an?other|an? (?:fair|just|better|kinder|different|perfect)) (?:life|world|universe|timeline)"
    rf"|was (?:{NUMBER}|a child|a boy|a girl) again|for halloween|on ?stage"
    r"|(?:letter|diary|journal|note|entry|the will|obituary) (?:read|said|ran|began|says|reads)"
    r"|read (?:\w+ ){0,2}(?:letter|diary|journal))\b"
)
_SCENE = re.compile(  # words that take the next paragraphs too
    rf"^\W*(?:[\w-]+ ){{0,3}}{_AGO}\b|\bflashback\b|\b(?:dream(?:t|ed|s) (?:that|of|he|she)"
    r"|in (?:the|his|her|my) dream)\b|\b(?:began|sang|struck up) (?:the|an?) (?:old )?(?:lay|ballad|song|shanty)\W*$"
)
_HEADING = re.compile(rf"\b(?:{_AGO}|flashback|dream|memory)\b")
_THEN = frozenset(("then", "back then", "before", "past", "the past", "in the past", "earlier"))
_NOW = frozenset(("now", "after", "present", "the present", "present day", "the present day", "today"))
_TITLE_PARTS = re.compile(r"[:.,|/()\[\]—–]| - |^(?:(?:chapter|part) [\w-]+|\d+) ")
_MEMORY_ENDS = (
    r"(?:memory (?:faded|ended|passed|dissolved|let (?:her|him|me) go)|(?:shook|shakes) off the memory"
    r"|(?:shook|shakes|pushed|pushes|blinked|blinks|put|brushed) the memory (?:off|away|aside|down))"
)
_RETURN = re.compile(
    rf"\b(?:a?woke|wakes|awakened|present day|the present|(?:dream|vision) (?:faded|ended)|{_MEMORY_ENDS})\b|^now\b"
)
_WAS_A_DREAM = re.compile(
    rf"\b(?:(?:was|been) (?:only |just |all )?a dream|(?:dream|vision) (?:faded|ended)|a?woke with a|{_MEMORY_ENDS})"
)
_RECOLLECTION = re.compile(rf"\b(?:remember\w*|recall\w*|memor(?:y|ies)|{_AGO}|used to|last \w+|photo\w*)\b", re.I)
_FANCY = re.compile(r"\b(?:dream|nightmare|imagin|pretend|vision|hallucinat|rumou?r|legend|story|tale|letter)", re.I)
_DREAM_PARAGRAPHS = 3
_EPISODE_PARAGRAPHS = 9  # where the cue ends its paragraph, and so leads into a scene
_FRAME_SENTENCES = 25  # how far a memory or a dream reaches within one paragraph


def real_sentences(paragraphs: Sequence[tuple[str, list[str]]]) -> list[list[bool]]:
    """For each sentence of each paragraph, given with its Markdown mark, whether it happens in the story's present."""
    flags: list[list[bool]] = []
    away = 0  # how many more paragraphs the flashback or dream may last
    is_then = False  # in the earlier strand of a book that has two
    for mark, sentences in paragraphs:
        if strand := _strand(mark, sentences):
            is_then, away = strand == "then", 0
        if is_then:
            flags.append([False] * len(sentences))
            continue
        lowered = [_IDLE.sub("", sentence.lower()) for sentence in sentences]
        if mark in ("#", SCENE_BREAK):
            away = len(paragraphs) if _HEADING.search(" ".join(lowered)) else 0
            flags.append([False] * len(lowered))
            continue
        flags.append([])
        framed = len(lowered) if away else 0  # how many more sentences it may last
        for number, sentence in enumerate(lowered, 1):
            text, reminders = _REMINDER.subn("", sentence)
            if _WAS_A_DREAM.search(text):
                for earlier in flags[-2:]:
                    earlier[-_FRAME_SENTENCES:] = [False] * min(len(earlier), _FRAME_SENTENCES)
            if (framed or away) and _RETURN.search(text):
                framed = away = 0
            elif _EPISODE.search(text):
                framed = max(framed, _FRAME_SENTENCES)
                away = max(away, _EPISODE_PARAGRAPHS if number == len(lowered) else _DREAM_PARAGRAPHS)
            elif _PARAGRAPH.search(text):
                framed = max(framed, _FRAME_SENTENCES)
                if opener := _SCENE.search(text):
                    is_caption = opener.start() == 0 and len(lowered) == 1 and len(text) < 40
                    away = max(away, len(paragraphs) if is_caption else _DREAM_PARAGRAPHS)
            flags[-1].append(not (framed or reminders or mark == ">" or _SENTENCE.search(text)))
            framed = max(0, framed - 1)
        away = max(0, away - 1)
    return flags


def _strand(mark: str, sentences: list[str]) -> str | None:
    """Whether a heading, or a short line that is no sentence, opens a section of "then" or of "now"."""
    text = " ".join(sentences[:3])
    is_label = not mark and len(text) < 40 and (text[-1:].isalnum() or text.endswith((")", ":")) or text.isupper())
    if mark != "#" and not is_label:
        return None
    parts = {part.strip() for part in _TITLE_PARTS.split(text.lower())}
    if parts & _THEN:
        return "then"
    return "now" if parts & _NOW or text.lower().startswith("chapter ") else None


def is_recollection(paragraph: str) -> bool:
    """Whether a paragraph looks back on what really was, so that brothers in it are brothers still."""
    return bool(_RECOLLECTION.search(paragraph)) and not _FANCY.search(paragraph)
