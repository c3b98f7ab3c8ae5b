"""A result record drawn for people and for programs."""

from readerloop.records.results import Result

__all__ = ["render"]


def render(result: Result, form: str) -> str:
    """The whole report as `json` or as `text` for the terminal."""
    if form == "json":
        from readerloop.report.json_record import as_json

        return as_json(result)
    from readerloop.report.terminal import as_text

    return as_text(result)
