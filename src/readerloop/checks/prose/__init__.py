"""Where prose breaks the story, by rules that need no model."""

from readerloop.checks.prose.knowledge import canon_of
from readerloop.checks.prose.prose import check_passages, check_prose
from readerloop.checks.prose.sentences import sentences_of

__all__ = ["canon_of", "check_passages", "check_prose", "sentences_of"]
