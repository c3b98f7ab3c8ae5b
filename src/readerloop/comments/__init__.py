"""From a reader's free text to what it asks for."""

from readerloop.comments.reader import CommentReader, reader_for
from readerloop.comments.reading import AxisWish, Demand, Reading, Request

__all__ = ["AxisWish", "CommentReader", "Demand", "Reading", "Request", "reader_for"]
