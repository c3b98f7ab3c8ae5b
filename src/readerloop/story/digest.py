"""What tells two stories apart, wherever their files were."""

import json
from hashlib import sha256

from readerloop.story.model import Story


def story_digest(story: Story) -> str:
    return sha256(json.dumps(story.to_dict(), default=str).encode()).hexdigest()[:16]
