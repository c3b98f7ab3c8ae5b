"""From a reader's free text to what it asks for."""

from readerloop.comments.reader import CommentReader, reader_for
from readerloop.comments.reading import Demand, Reading, Wish

__all__ = ["CommentReader", "Demand", "Reading", "Wish", "reader_for"]
