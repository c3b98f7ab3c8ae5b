"""Where prose breaks the story, by rules that need no model."""

from readerloop.continuity.knowledge import canon_of
from readerloop.continuity.prose import check_passages, check_prose
from readerloop.continuity.sentences import sentences_of

__all__ = ["canon_of", "check_passages", "check_prose", "sentences_of"]
