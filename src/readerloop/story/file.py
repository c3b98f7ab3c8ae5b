"""The story file: its model, the other shapes that it may have, and the warnings about what is ignored in it."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import WithDefaultSchema

from readerloop.core.errors import nearest, shown, unknown_name
from readerloop.core.files import Document
from readerloop.core.files.validation import FieldError, KeyPath, dotted, is_blank, placed_error, spelled, wrong
from readerloop.core.results import Finding
from readerloop.story import parts
from readerloop.story.bible import Bible, Unread
from readerloop.story.fields import Name, Ordinal, Text, as_list, keyed, keys_of, listed, members, unpacked
from readerloop.story.labels import is_name, label_of
from readerloop.story.outline import Outline, scenes_of
from readerloop.story.sheets import CAST_KEYS, PLAIN_KEYS, Sheet, sheets_in

FORMAT_VERSION = 1
_MAX_WARNINGS = 100
_FACT_KEYS = ("facts", "world facts", "established facts", "lore")


def _known_version(version: int) -> int:
    if version > FORMAT_VERSION:
        raise ValueError(f"This readerloop reads version {FORMAT_VERSION}; upgrade it")
    return version


def _exact(value: object) -> object:
    if isinstance(value, bool | float):  # 1.1 and 1.10 would name one story
        raise ValueError("It should be text; put it in quotes")
    return value


class _Versioned(BaseModel):
    """A base of its own, so that the version is checked before any key that a newer format may have changed."""

    model_config = ConfigDict(defer_build=True)

    format_version: Annotated[Ordinal, AfterValidator(_known_version), WithJsonSchema({"const": FORMAT_VERSION})] = 1


class WrappedCanon(BaseModel):
    model_config = ConfigDict(defer_build=True)

    entries: parts.CanonEntries | None


class Intent(BaseModel):
    """The keys that may also stand under `intent`."""

    model_config = ConfigDict(defer_build=True)

    themes: Annotated[list[str], listed(Text)] = Field([], description="What a plan's arcs should be about.")
    emotion: Annotated[parts.Emotion, keyed(parts.Emotion)] = Field(default_factory=parts.Emotion)
    constraints: Annotated[parts.Constraints, keyed(parts.Constraints), AfterValidator(parts.in_order)] = Field(
        default_factory=parts.Constraints
    )


class StoryFile(Intent, _Versioned):
    """What may adapt, what must hold, and what is planned."""

    id: Annotated[Name, BeforeValidator(_exact)] | None = Field(
        None, description="What a store keeps this story's readers under."
    )
    title: Text | None = None
    canon: Annotated[
        parts.CanonEntries, BeforeValidator(as_list, json_schema_input_type=parts.CanonEntries | WrappedCanon)
    ] = Field([], description="Plain sentences that are true, from the start or from the chapter `since`.")
    characters: parts.Characters = Field([], description="People and objects.")
    axes: parts.Axes = Field({}, validate_default=True, description="What may adapt, each from 0 to 1.")
    adapts: parts.Adapts = Field(
        parts.ADAPTS, description="The kinds of wish that are granted. By default, all but plot."
    )
    contexts: parts.Contexts = Field([], description="Kinds of chapter, to which feedback can be scoped.")
    threads: parts.Threads = Field([], description="Questions that a reader may wait for.")
    outline: Outline | None = Field(None, description="A plan. Chapter n is its nth scene.")
    waivers: parts.Waivers = Field([], description="Findings to excuse.")
    intent: Intent | str | list[Any] | None = None


KEYS = tuple(key for key in StoryFile.model_fields if key not in ("format_version", "intent"))
_SECTIONS = {"emotion": keys_of(parts.Emotion), "constraints": keys_of(parts.Constraints)}
TOP_KEYS = (*StoryFile.model_fields, *_SECTIONS["emotion"], *_SECTIONS["constraints"])
_LISTS: dict[tuple[str, ...], tuple[str, ...]] = {
    ("themes",): (),
    ("emotion", "waypoints"): keys_of(parts.Waypoint),
    ("constraints", "banned_words"): (),
    ("constraints", "banned_topics"): (),
    ("canon",): keys_of(parts.CanonEntry),
    ("contexts",): (),
    ("threads",): keys_of(parts.Thread),
    ("waivers",): keys_of(parts.Waiver),
}
"""The lists whose items have lines of their own, and the keys that an item may have."""


class _NullIsAbsent(GenerateJsonSchema):
    def default_schema(self, schema: WithDefaultSchema) -> JsonSchemaValue:
        return self.get_flattened_anyof([self.generate_inner(schema["schema"]), {"type": "null"}])

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def story_schema() -> dict[str, Any]:
    """The JSON Schema of the plain spellings. Like the reader, it allows nulls and keys of the author's own."""
    return StoryFile.model_json_schema(schema_generator=_NullIsAbsent)


class StoryReader:
    """Reads a document into `file`, or raises `InputError`. It keeps the `warnings`, and where each part stood."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.warnings: list[Finding] = []
        self._moved: dict[KeyPath, KeyPath] = {}
        self._unread: list[tuple[str, KeyPath]] = []
        self._facts: list[tuple[str, Any]] = []
        self.is_interpreted = isinstance(document, Bible)
        data = self._in_plain_shape()
        try:
            self.file = StoryFile.model_validate(data)
        except ValidationError as error:
            raise placed_error(error, document, "the story", self.origin) from None
        self._review_axes(data.get("axes"))
        self._review_outline(self.file.outline)
        for keys, known in _LISTS.items():
            self._review_list(keys, (data[keys[0]] if len(keys) > 1 else data).get(keys[-1]), known)
        for key, value in self._facts:
            self._add_facts(value, (key,))
        self.warnings.sort(key=lambda finding: finding.line or 0)

    def unread(self) -> list[Unread]:
        document = self.document
        found = [Unread(text, document.line_of(*spelled(document.data, keys))) for text, keys in self._unread]
        return sorted(
            [*found, *(document.unread if isinstance(document, Bible) else ())], key=lambda each: each.line or 0
        )

    def origin(self, keys: KeyPath) -> KeyPath:
        """Where the document has what the story has at `keys`."""
        for length in range(len(keys), 0, -1):
            if keys[:length] in self._moved:
                return self._moved[keys[:length]] + keys[length:]
        return keys

    def _in_plain_shape(self) -> dict[str, Any]:
        root = unpacked(self.document.data)
        if not isinstance(root, Mapping):
            mend = "It should be a mapping, with keys such as title, themes and canon"
            raise wrong(root, mend).placed(self.document, (), "the story")
        casts = [(str(key), value) for key, value in root.items() if label_of(key) in CAST_KEYS]
        self._facts = [(str(key), value) for key, value in root.items() if label_of(key) in _FACT_KEYS]
        taken = {key for key, _ in (*casts, *self._facts)}
        top = self._members((), {key: value for key, value in root.items() if key not in taken}, TOP_KEYS)
        self._read_characters(top, casts)
        for key in root:
            if str(key).strip().lower() == "arcs":
                mend = "Name the story file instead, or move the plan under outline."
                problem = f"is ignored: this looks like a plan, not a story. {mend}"
                self._warn((key,), "plan-as-story", problem, key=key)
        if isinstance(intent := top.pop("intent", None), Mapping):
            for key, value in self._members(("intent",), intent, Intent.model_fields).items():
                self._move(value, ("intent", key), top, (key,), f"{key} is also given beside intent")
        for name, known in _SECTIONS.items():
            top[name] = self._members(self.origin((name,)), top.get(name), known)
            for key in known:
                if not _is_empty(top.get(key)):
                    self._move(top[key], (key,), top[name], (name, key), f"it is also given under {name}")
        if isinstance(canon := top.get("canon"), Mapping) and canon and "statement" not in canon:
            top["canon"] = self._members(("canon",), canon, ["entries"]).get("entries")
            self._moved["canon",] = ("canon", "entries")
            if not any(str(key).strip().lower() == "entries" for key in canon):
                self._warn(("canon",), "unknown-key", "has no entries, and is ignored. Make it a list of statements.")
        return top

    def _read_characters(self, top: dict[str, Any], casts: list[tuple[str, Any]]) -> None:
        """What is wrong under `characters` is left for the model to refuse. Under the other keys it is only unread."""
        given = top.get("characters")
        if isinstance(given, str) and "," in given:
            return
        found = list(sheets_in(given, ("characters",)))
        for keys, item in (each for key, value in casts for each in sheets_in(value, (key,))):
            is_character = _is_character(Sheet(item).plain) if isinstance(item, Mapping) else is_name(str(item))
            if is_character:
                found.append((keys, item))
                self.is_interpreted = True
            else:
                self._unread.append((dotted(keys), keys))
        top["characters"] = [self._character(item, keys, index) for index, (keys, item) in enumerate(found)]

    def _character(self, item: Any, keys: KeyPath, index: int) -> Any:
        self._moved["characters", index] = keys
        if not isinstance(item, Mapping):
            return item
        sheet = Sheet(item)
        self.is_interpreted |= bool(sheet.origins)
        self._moved |= {("characters", index, *part): keys + origin for part, origin in sheet.origins.items()}
        self._unread += [(f"{sheet.name}: {text}", keys + origin) for text, origin in sheet.unread]
        self._review_keys(keys, sheet.slips, PLAIN_KEYS)
        for origin in sheet.overruled:
            self._warn(keys + origin, "repeated-key", f"is ignored, since {sheet.name} has another value. Keep one.")
        return sheet.plain

    def _add_facts(self, value: Any, keys: KeyPath, label: str = "") -> None:
        """Sentences, in lists and mappings, join the canon."""
        given = {label_of(key): each for key, each in value.items()} if isinstance(value, Mapping) else {}
        text = next((given[key] for key in ("statement", "fact", "text") if key in given), value)
        text = str(text) if label and type(text) is int else text
        if isinstance(text, str) and text.strip():
            since = str(given.get("since", given.get("chapter")))
            number = len(self.file.canon)
            is_whole = not label or (text[0].isupper() and len(text.split()) > 2)
            statement = text.strip() if is_whole else f"{label}: {text.strip()}"
            dated = int(since) if since.isdecimal() and len(since) < 6 else None
            self.file.canon.append(parts.CanonEntry(f"canon-{number + 1}", statement, dated))
            self._moved["canon", number] = keys
            self.is_interpreted = True
        elif isinstance(value, list | tuple) and len(keys) < 5:
            for index, item in enumerate(value):
                self._add_facts(item, (*keys, index), label)
        elif isinstance(value, Mapping) and len(keys) < 5:
            for key, item in value.items():
                self._add_facts(item, (*keys, str(key)), f"{label} {key}".strip())
        elif not _is_empty(value):
            self._unread.append((dotted(keys), keys))

    def _move(self, value: object, source: KeyPath, section: dict[Any, Any], target: KeyPath, rival: str) -> None:
        """Put `value` in its usual place, unless something stands there."""
        if _is_empty(section.get(target[-1])):
            section[target[-1]] = value
            self._moved[target] = source
        elif not _is_empty(value) and value != section[target[-1]]:
            self._warn(source, "repeated-key", f"is ignored, since {rival}. Keep one.")

    def _members(self, keys: KeyPath, value: object, known: Collection[str]) -> dict[str, Any]:
        try:
            found = members(value, known)
        except FieldError as error:
            raise error.placed(self.document, keys + error.keys, "the story") from None
        self._review_keys(keys, value, known)
        return found

    def _review_list(self, keys: KeyPath, value: object, known: Collection[str]) -> None:
        skip = parts.states_nothing if keys == ("canon",) else is_blank
        source = self.origin(keys)
        kept = ((index, item) for index, item in enumerate(as_list(value)) if not skip(item))
        for position, (index, item) in enumerate(kept):
            if position != index:
                self._moved[*keys, position] = (*source, index)
            self._review_keys((*source, index), item, known)

    def _review_axes(self, axes: object) -> None:
        for name, axis in axes.items() if isinstance(axes, Mapping) else ():
            self._review_keys(("axes", str(name)), axis, keys_of(parts.Axis))

    def _review_outline(self, outline: dict[str, Any] | None) -> None:
        """Warns once of each context that is not declared."""
        scenes, contexts = scenes_of(outline or {}), self.file.contexts
        if not scenes:
            self._review_keys(("outline",), outline, ["arcs"])  # a typo may be the reason
        seen = set(contexts)
        for keys, scene in scenes.items():
            context = scene.get("context")
            if not is_blank(context) and (name := str(context)) not in seen:
                seen.add(name)
                mend = unknown_name("context", name, contexts).mend if contexts else "Add it there"
                problem = f"is {shown(context)}, which is not in contexts. {mend}."
                self._warn(("outline", *keys, "context"), "unknown-context", problem, quote=name)

    def _review_keys(self, keys: KeyPath, value: object, known: Collection[str]) -> None:
        """Keys of the author's own are unread, with a warning only for a likely slip."""
        for own, member in value.items() if isinstance(value, Mapping) else ():
            key = str(own)
            if key.strip().lower() in known:
                continue
            if len(self.warnings) >= _MAX_WARNINGS:
                self._unread.append((dotted((*keys, key)), (*keys, key)))
            elif guess := nearest(key, (word for word in known if abs(len(word) - len(key)) <= 2), cutoff=0.75):
                problem = f"is not a known key, and is ignored. Did you mean {guess!r}?"
                self._warn((*keys, key), "unknown-key", problem, key=key, nearest=guess)
            elif member is None and " " in key:
                problem = "is ignored. Inside { }, quote text that holds a comma."
                self._warn((*keys, key), "unknown-key", problem, key=key)
            elif not _is_empty(member):
                self._unread.append((dotted((*keys, key)), (*keys, key)))

    def _warn(self, keys: KeyPath, rule: str, problem: str, **evidence: str) -> None:
        if len(self.warnings) < _MAX_WARNINGS:
            path, keys = self.document.path, spelled(self.document.data, keys)
            self.warnings.append(
                Finding(
                    subject=path or "story",
                    rule=rule,
                    severity="warning",
                    message=f"{dotted(keys)} {problem}",
                    path=path,
                    line=self.document.line_of(*keys),
                    evidence=evidence,
                )
            )


def _is_character(plain: Mapping[Any, Any]) -> bool:
    try:
        StoryFile.model_validate({"characters": [plain]})
    except ValidationError:
        return False
    return True


def _is_empty(value: object) -> bool:
    return is_blank(value) or value in ([], {})
