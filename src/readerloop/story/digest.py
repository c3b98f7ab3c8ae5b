"""What tells two stories apart, wherever their files were."""

import json
from hashlib import sha256

from readerloop.story.model import Story


def story_digest(story: Story) -> str:
    """The `id` only says where a store keeps the readers, so runs from before and after it was added still compare."""
    content = {key: value for key, value in story.to_dict().items() if key != "id"}
    return sha256(json.dumps(content, default=str).encode()).hexdigest()[:16]
