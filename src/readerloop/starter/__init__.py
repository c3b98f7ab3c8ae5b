"""The example story, and the files that `readerloop init` hands out."""

from copy import deepcopy
from functools import cache
from pathlib import Path

from readerloop.story import Story, load_story

FOLDER = Path(__file__).parent
EXAMPLE_STORY = FOLDER / "story.yaml"


def example_story() -> Story:
    """The story that commands use when none is named."""
    return deepcopy(_parsed())  # a method may change the story that it is given


@cache
def _parsed() -> Story:
    return load_story(EXAMPLE_STORY)
