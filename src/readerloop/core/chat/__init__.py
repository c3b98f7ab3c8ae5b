"""A client for OpenAI-compatible chat servers. It needs the extra `chat` only once a `Chat` is built."""

from readerloop.core.chat.client import Chat
from readerloop.core.chat.replies import ChatError, Failure

__all__ = ["Chat", "ChatError", "Failure"]
