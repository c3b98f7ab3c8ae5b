"""From a team's file to a `ViewLog`."""

from readerloop.logs.reading.read import read_log
from readerloop.logs.reading.times import parse_time

__all__ = ["parse_time", "read_log"]
