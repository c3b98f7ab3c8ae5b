"""Where prose breaks the story, by rules that need no model."""

from readerloop.checks.prose.knowledge import canon_of
from readerloop.checks.prose.rules import check_passages, check_prose, waiver_for
from readerloop.checks.prose.sentences import sentences_of

__all__ = ["canon_of", "check_passages", "check_prose", "sentences_of", "waiver_for"]
