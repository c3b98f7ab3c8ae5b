from readerloop import Story
from readerloop.story.digest import story_digest


def test_runs_of_the_first_release_still_compare_with_or_without_an_id():
    story = Story(title="The Salt Ledger", themes=["debt"])
    assert story_digest(story) == story_digest(story.replace(id="salt")) == "7fbeef8b3faffd27"
