"""The example story, and the files that `readerloop init` hands out."""

from pathlib import Path

from readerloop.story import Story, load_story

FOLDER = Path(__file__).parent
EXAMPLE_STORY = FOLDER / "story.yaml"


def example_story() -> Story:
    """The story that commands use when none is named."""
    return load_story(EXAMPLE_STORY)
