"""A client for OpenAI-compatible chat servers. It needs the extra `chat` only once a `Chat` is built."""

from readerloop.llm.chat import Chat
from readerloop.llm.replies import ChatError, Failure

__all__ = ["Chat", "ChatError", "Failure"]
