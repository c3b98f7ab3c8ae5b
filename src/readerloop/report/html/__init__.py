"""The result as one HTML file, which holds no script and asks for nothing from the network."""

from readerloop.core.errors import needs_extra

with needs_extra("html", "An HTML report"):
    from readerloop.report.html.page import as_html

__all__ = ["as_html"]
