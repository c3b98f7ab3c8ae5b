"""An app that adapts by prompt alone, and its adapter. Run `readerloop audit prompt_app.py:Adapter`."""

from dataclasses import dataclass


@dataclass
class Note:
    text: str
    after: int
    setting: str | None = None
    until: int | None = None


class Storyteller:
    """The app, which knows nothing of readerloop."""

    def __init__(self, title):
        self.title = title
        self.notes = {}

    def add_note(self, user, key, note):
        self.notes.setdefault(user, {}).setdefault(key, note)

    def delete_note(self, user, key):
        self.notes.setdefault(user, {})[key] = None  # the key stays, so that a late or resent note stays deleted

    def delete_user(self, user):
        self.notes.pop(user, None)

    def next_prompt(self, user, chapter, setting):
        lines = [f"Write chapter {chapter} of {self.title}."]
        for note in self.notes.get(user, {}).values():
            if note and note.setting in (None, setting) and note.after < chapter <= (note.until or chapter):
                lines.append(f"After chapter {note.after}, the reader said: {note.text}")
        return "\n".join(lines)


class Adapter:
    """Joins the app to readerloop."""

    def __init__(self, story):
        self.app = Storyteller(story.title or "the serial")

    def observe(self, feedback):
        buttons = [f"{'More' if way > 0 else 'Less'} {axis}." for axis, way in (feedback.wants or {}).items()]
        if text := " ".join([feedback.comment or "", *buttons]).strip():
            until = feedback.chapter + feedback.ttl_chapters if feedback.ttl_chapters else None
            note = Note(text, feedback.chapter, feedback.scope, until)
            self.app.add_note(feedback.reader, feedback.event_id, note)

    def retract(self, reader, event_id):
        self.app.delete_note(reader, event_id)

    def forget(self, reader):
        self.app.delete_user(reader)

    def prompt(self, reader, chapter, context):
        return self.app.next_prompt(reader, chapter, context)
