"""The stories of one server: each has its own name in URLs, and its own prior."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from readerloop.core.errors import InputError, shown
from readerloop.engine.stores.stories import slug
from readerloop.engine.training.prior_file import TrainedPrior, load_prior, read_prior, story_name
from readerloop.story import Story


@dataclass(frozen=True)
class ServedStory:
    content: dict[str, Any]
    """Of the story's file."""
    prior: TrainedPrior | None = None


def served_stories(stories: Sequence[Story], priors: Sequence[str] = ()) -> tuple[ServedStory, ...]:
    """`priors` are paths. Among several stories, each goes to the one that it was trained for."""
    for one, other in combinations(stories, 2):
        _require_distinct(one, other)
    trained: dict[int, TrainedPrior] = {}
    for path in priors:
        place = _owner(path, stories) if len(stories) > 1 else 0
        if place in trained:
            raise InputError("another --prior is for the same story", path=path, mend="Give each story one prior")
        trained[place] = load_prior(path, stories[place])
    return tuple(ServedStory(story.to_dict(), trained.get(place)) for place, story in enumerate(stories))


def slug_of(story: Story) -> str:
    """The story's id, or else its title, as a part of a URL. A digest stands for letters that ASCII lacks.

    >>> [slug_of(Story(title=title)) for title in ("The Café's Ledger", "盐")]
    ['the-cafe-s-ledger', '9e3e9723']
    """
    return slug(story_name(story) or "untitled")


def _require_distinct(one: Story, other: Story) -> None:
    """A store knows a story that has no id by its title."""
    share_a_title = (one.title or "untitled") == (other.title or "untitled") and not (one.id and other.id)
    if share_a_title or slug_of(one) == slug_of(other):
        cause = f"this story and {one.path or 'another'} would be one story, {shown(slug_of(one))}"
        raise InputError(cause, path=other.path, mend="Give --story once for each story, and each an `id` of its own")


def _owner(path: str, stories: Sequence[Story]) -> int:
    name = read_prior(path).story
    for names in ([story.id for story in stories], [story.title for story in stories]):
        if name is not None and names.count(name) == 1:
            return names.index(name)
    mend = "Run `readerloop train` again, with one of them as --story"
    raise InputError("the prior does not name one of the stories that are served", path=path, mend=mend)
