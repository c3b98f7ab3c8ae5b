"""What stands for readers' words in a store's keys. These are part of the stored format, so they never change."""

import secrets
from hashlib import sha256


def new_token() -> str:
    """A name that nothing else has had, and that says nothing of what it names."""
    return secrets.token_hex(12)


def id_digest(within: str, name: str) -> str:
    """A reader's id within a story's token, or an event's within a stream's."""
    return sha256(f"{within}\n{name}".encode()).hexdigest()[:32]
