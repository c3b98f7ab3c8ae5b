"""Warnings from models, for review. They never fail a check, and each quotes both sides."""

from readerloop.checks.models.chat import chat_warnings
from readerloop.checks.models.nli import nli_warnings

__all__ = ["chat_warnings", "nli_warnings"]
