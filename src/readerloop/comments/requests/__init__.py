"""The rules for every kind of wish but `axis`, one kind a file."""

from readerloop.comments.requests.reader import RequestReader, is_all_about_axes

__all__ = ["RequestReader", "is_all_about_axes"]
