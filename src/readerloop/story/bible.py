"""A story that was read from another format, in the shape of a story file and with that format's lines."""

from typing import Any, NamedTuple

from readerloop.core.files.document import Document, Key, Place


class Unread(NamedTuple):
    """A key or a passage from which nothing was taken."""

    text: str
    line: int | None


class Bible(Document):
    def __init__(self, path: str | None) -> None:
        self._top: dict[Key, Place] = {}
        super().__init__({}, path, places=Place(1, self._top))
        self.unread: list[Unread] = []
        self._sheets: dict[str, tuple[list[Any], dict[Key, Place]]] = {}

    def add(self, key: str, value: object, line: int, inside: dict[Key, Place] | None = None) -> None:
        """Adds to one of the story's lists."""
        items = self.data.setdefault(key, [])
        places = self._top.setdefault(key, Place(line, {})).inside
        if places is not None:
            places[len(items)] = Place(line, inside)
        items.append(value)

    def tell(self, name: str, value: object, line: int) -> None:
        """Adds a sentence, or a mapping of labels to values, to a character, who may be new."""
        if name.casefold() not in self._sheets:
            facts, places = self._sheets[name.casefold()] = [], {}
            self.add("characters", {"name": name, "facts": facts}, line, {"facts": Place(line, places)})
        facts, places = self._sheets[name.casefold()]
        if value:
            places[len(facts)] = Place(line)
            facts.append(value)
