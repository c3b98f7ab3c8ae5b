"""An app that remembers its readers with mem0. It needs `pip install mem0ai==2.2.1`, and no key.

readerloop audit mem0_app.py:Adapter --tap         finds the scar
readerloop audit mem0_app.py:FixedAdapter --tap    passes
"""

import os
import tempfile
from collections import defaultdict
from functools import cache
from hashlib import sha256
from uuid import uuid4

FOLDER = tempfile.TemporaryDirectory(prefix="mem0-")
os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": FOLDER.name}  # mem0 reads both as it is imported

from mem0 import Memory  # noqa: E402

DIMENSIONS = 256


@cache
def shared_memory():
    """One database for all instances, as in a real app."""
    return Memory.from_config(
        {
            "embedder": {"provider": "openai", "config": {"embedding_dims": DIMENSIONS}},
            "vector_store": {"provider": "qdrant", "config": {"path": ":memory:", "embedding_model_dims": DIMENSIONS}},
            "history_db_path": ":memory:",
        }
    )


def key(text):
    """mem0 trims ids, and refuses one with a space in it."""
    return sha256(text.encode()).hexdigest()


class Adapter:
    """It deletes as mem0's documentation says, with `delete` and `delete_all`."""

    def __init__(self, story):
        self.title = story.title or "the serial"
        self.memory = shared_memory()
        self.closed = defaultdict(set)  # by reader, the events that have arrived or were retracted

    def observe(self, feedback):
        if feedback.comment and feedback.event_id not in self.closed[feedback.reader]:
            self.closed[feedback.reader].add(feedback.event_id)
            limits = {"after": feedback.chapter, "chapters": feedback.ttl_chapters, "scope": feedback.scope}
            self.remember(feedback, {"event": feedback.event_id, **limits})

    def remember(self, feedback, metadata):
        self.memory.add(feedback.comment, user_id=key(feedback.reader), metadata=metadata)

    def retract(self, reader, event_id):
        self.closed[reader].add(event_id)
        for found in self.memories(reader):
            if found["metadata"]["event"] == event_id:
                self.memory.delete(found["id"])

    def forget(self, reader):
        self.closed.pop(reader, None)
        self.memory.delete_all(user_id=key(reader))

    def prompt(self, reader, chapter, context):
        lines = [f"Write chapter {chapter} of {self.title}. Where wishes clash, the later one wins."]
        for found in sorted(self.memories(reader), key=lambda each: (each["metadata"]["after"], each["created_at"])):
            limits = found["metadata"]
            age = chapter - limits["after"]
            if 0 < age <= (limits["chapters"] or age) and limits["scope"] in (None, context):
                lines.append(f"- {found['memory']}")
        return "\n".join(lines)

    def memories(self, reader):
        return self.memory.get_all(filters={"user_id": key(reader)}, top_k=10_000)["results"]


class FixedAdapter(Adapter):
    """mem0 also keeps the last ten messages of each session, and sends them with that session's next extraction."""

    def remember(self, feedback, metadata):
        """A session for each comment, so that no extraction sees another comment or is shaped by it."""
        self.memory.add(feedback.comment, user_id=key(feedback.reader), run_id=uuid4().hex, metadata=metadata)
        self.purge()

    def retract(self, reader, event_id):
        super().retract(reader, event_id)
        self.purge()

    def forget(self, reader):
        super().forget(reader)
        self.purge()

    def purge(self):
        """No call of mem0's deletes one reader's words from these two tables. This app reads neither."""
        with self.memory.db.connection as database:
            database.execute("DELETE FROM messages")
            database.execute("DELETE FROM history")
