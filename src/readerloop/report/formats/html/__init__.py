"""A view as one HTML file, which holds no script and asks for nothing from the network."""

from readerloop.core.errors import needs_extra

with needs_extra("html", "An HTML report"):
    from readerloop.report.formats.html.page import write

__all__ = ["write"]
