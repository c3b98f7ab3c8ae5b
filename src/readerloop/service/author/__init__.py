"""The author's page: /author. It checks access itself."""

from readerloop.service.author.routes import ready_lines, router

__all__ = ["ready_lines", "router"]
