"""A character as an author writes one, sorted into aliases, attributes, relations, status and description."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from readerloop.core.errors import nearest
from readerloop.core.files.validation import KeyPath, is_blank
from readerloop.core.records import MAX_CHAPTER
from readerloop.story import labels
from readerloop.story.deaths import chapter_named, is_death, is_undated
from readerloop.story.fields import as_list, keys_of, unpacked
from readerloop.story.labels import fields_in, is_name, label_of
from readerloop.story.parts import Character
from readerloop.story.vocabulary import KINSHIP, is_gone, term

PLAIN_KEYS = tuple(key for key in keys_of(Character) if key != "description")
CAST_KEYS = frozenset(
    [
        *("cast", "people", "dramatis personae", "protagonist", "protagonists", "antagonist", "antagonists", "npcs"),
        *("main characters", "supporting characters", "minor characters", "side characters", "supporting cast"),
    ]
)
_GROUPS = CAST_KEYS | {"main", "major", "minor", "supporting", "secondary", "villains", "others"}
_DOUBT = r"(?:maybe|perhaps|possibly|probably|likely|unlikely|unclear|uncertain|unconfirmed|undecided|almost|nearly)\b"
_BONDS = ("friend", "friends", "ally", "allies", "enemy", "enemies", "rival", "rivals", "lover", "mentor")
_YES, _NO = ("true", "yes", "y"), ("false", "no", "n")
_NOTHING = ("", "-", "–", "—", "?", "n/a", "na", "tbd", "unknown")
_FIRST_YEAR = 1000
_LONGEST_VALUE = 120
_DEEPEST = 8
_KIN = rf"(?i:(?:(?:older|elder|younger|little|big|twin|late|only|her|his) )*({'|'.join(KINSHIP)}))"


def sheets_in(value: Any, keys: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    """Each character, and where it stands: in a list, in a mapping by name, or in groups of either."""
    value = unpacked(value)
    if isinstance(value, list | tuple):
        for index, item in enumerate(map(unpacked, value)):
            if _is_by_name(item) and len(item) == 1:
                yield from sheets_in(item, (*keys, index))
            elif not is_blank(item):
                yield (*keys, index), item
    elif _is_by_name(value):
        for key, item in value.items():
            place, is_group = (*keys, str(key)), label_of(key) in _GROUPS
            name = str(key).replace("_", " ").title() if str(key).islower() and " " not in str(key) else key
            if is_group or (isinstance(item, list) and any(map(_has_name, item))):
                yield from sheets_in(item, place)
            elif isinstance(item, Mapping):
                yield place, item if _has_name(item) else {"name": name, **item}
            else:
                is_status = isinstance(item, str) and "." not in item[:-1] and is_death(term(item))
                yield place, {"name": name, "status" if is_status else "description": item}
    elif not is_blank(value) and value != {}:
        yield keys, value


def _has_name(value: object) -> bool:
    return isinstance(value, Mapping) and any(label_of(key) == "name" for key in value)


def _is_by_name(value: Any) -> bool:
    return isinstance(value, Mapping) and not any(label_of(key) in labels.KNOWN - {"ally"} for key in value)


class Sheet:
    """`plain` has the keys of a `Character`. Those that were written so stay as they are, for the model to check."""

    def __init__(self, written: Mapping[Any, Any]) -> None:
        self.plain = {key: value for key, value in written.items() if str(key).strip().lower() in PLAIN_KEYS}
        self.origins: dict[KeyPath, KeyPath] = {}
        """Where each part of `plain` that was moved stood."""
        self.unread: list[tuple[str, KeyPath]] = []
        self.overruled: list[KeyPath] = []
        self.slips: dict[Any, Any] = {}
        """The keys that look like typos."""
        self.name = str(self._get("name") or "")
        self._is_own = True
        self._labels: dict[str, set[str]] = {}
        for key, value in written.items():
            if key in self.plain:
                continue
            if _is_slip(key, value):
                self.slips[key] = value
            else:
                self._field(str(key), value, (str(key),))
        status = term(str(self._get("status") or ""))
        if re.search(r"\b(?:dead|die[sd]|killed|deceased|drowned)\b", status) and not is_gone(status):
            self.unread.append((f"status as a death: {status}", self.origins.get(("status",), ("status",))))

    def _key(self, name: str) -> Any:
        return next((key for key in self.plain if str(key).strip().lower() == name), name)

    def _get(self, name: str) -> Any:
        value = self.plain.get(self._key(name))
        return None if is_blank(value) else value

    def _set(self, name: str, value: object, keys: KeyPath) -> None:
        self.plain[self._key(name)] = value
        self.origins[name,] = keys

    def _field(self, key: str, value: Any, keys: KeyPath) -> None:
        label = label_of(key)
        if is_blank(value) or value in ([], {}):
            return
        if not self._is_own or len(keys) > _DEEPEST:
            is_read = False
        elif label in labels.PROSE or label in labels.FAMILY:
            is_read = self._group(value, keys, is_family=label in labels.FAMILY)
        elif label in labels.ALIASES:
            is_read = self._alias(value, keys)
        elif label in labels.DEATHS and isinstance(value, Mapping):
            when = [f"{label_of(own)} {term(str(each))}" for own, each in value.items() if _is_scalar(each)]
            is_read = self._death(label, ", ".join(when), keys)
        elif isinstance(value, list | tuple):
            is_read = label not in labels.NO_FACTS and self._fact(label, list(value), keys)
        else:
            is_read = _is_scalar(value) and self._scalar(label, value, keys)
        if not is_read:
            self.unread.append((key, keys))

    def _scalar(self, label: str, value: Any, keys: KeyPath) -> bool:
        text = term(str(value))
        if text in _NOTHING:
            return False
        if label in labels.NAMES:
            return self._named(str(value), keys)
        if label in labels.DEAD_FLAGS | labels.ALIVE_FLAGS and text in _YES + _NO:
            return self._status("dead" if (text in _YES) == (label in labels.DEAD_FLAGS) else "alive", None, keys)
        if label in labels.DEATHS | labels.DEAD_FLAGS:
            return self._death(label, text, keys)
        if label in labels.STATUSES or (label in ("state", "condition", "alive") and is_death(text)):
            return self._status(str(value), None, keys)
        if label in labels.NO_FACTS:
            chapter = chapter_named(text) if label == "fate" and is_death(text) else None
            return chapter is not None and self._status("dead", chapter, keys)
        if label == "pronouns" and (sex := {"she/her": "female", "he/him": "male"}.get(text)):
            return self._put("attributes", "sex", sex, keys)
        if label in labels.DATES and (status := self._get("status")) and text.isdecimal() and len(text) < 4:
            return self._status(str(status), int(text), keys)
        return self._fact(label, value, keys)

    def _named(self, name: str, keys: KeyPath) -> bool:
        """A second name is an alias. Late in a description, one with no word in common is someone else's."""
        if not self.name and is_name(name):
            self.name = name
            self._set("name", name, keys)
        elif not set(term(name).split()) & set(term(self.name).split()) and "description" in keys and self.origins:
            self._is_own = False
            return False
        return term(name) == term(self.name) or self._alias(name, keys)

    def _death(self, label: str, text: str, keys: KeyPath) -> bool:
        if text in (*_NO, "none", "never", "not yet", "0.0") or is_undated(text) or re.match(_DOUBT, text):
            return False
        is_count = text.isdecimal() and len(text) < 9 and (int(text) < _FIRST_YEAR or "chapter" in label)
        chapter = int(text) if is_count else chapter_named(text)
        if chapter is None and not (is_death(f"dead, {text}") and not label.startswith("dies")):
            return False
        if label == "killed" and chapter is None and not is_death(f"killed {text}") and text not in _YES:
            return False  # whom they killed
        return (chapter or 0) <= MAX_CHAPTER and self._status("dead", chapter, keys)

    def _status(self, status: str, chapter: int | None, keys: KeyPath) -> bool:
        old = self._get("status")
        if old is None or (chapter and not is_gone(term(str(old)))):
            self._set("status", status, keys)
        elif is_gone(term(str(old))) != is_gone(term(status)) and not (status == "alive" and self._get("since")):
            self.overruled.append(keys)
        if chapter is not None and self._get("since") is None:
            self._set("since", chapter, keys)
        elif chapter is not None and str(self._get("since")) != str(chapter):
            self.overruled.append(keys)
        return True

    def _alias(self, value: Any, keys: KeyPath) -> bool:
        names = [name.strip(' "“”') for item in as_list(value) for name in re.split(r"[,;/]", _bare(str(item)))]
        kept = [name for name in names if is_name(name.title() if name.startswith("the ") else name)]
        old = self._get("aliases")
        if isinstance(old, str) and "," in old:  # which the model refuses
            return True
        self.plain[self._key("aliases")] = [*as_list(old), *kept]
        return len(kept) == len(names)

    def _fact(self, label: str, value: Any, keys: KeyPath) -> bool:
        values = as_list(value)
        if not all(_is_scalar(each) and len(str(each)) <= _LONGEST_VALUE for each in values):
            return label in labels.TRAITS and isinstance(value, str) and self._fact(label, _start_of(value), keys)
        kin = re.fullmatch(_KIN, label)
        if kin or label in _BONDS:
            label = kin[1] if kin else label
            names = [name for each in values for name in re.split(r", and |, | and | & |; ", _bare(str(each)))]
            if all(map(is_name, names)):
                if any("(" in str(each) for each in values):
                    self.unread.append((f"what is in brackets under {label}", keys))
                return self._put("relations", label, names if len(names) > 1 else names[0], keys)
            value = "dead" if is_death(term(str(value))) else value
        if label == "age" and (
            years := re.match(r"(?i)(\d{1,3})(?: ?(?:years?|yrs?|y/?o)\b| ?\(|[,.]$|$)", str(value))
        ):
            value = int(years[1])
        return self._put("attributes", label, value, keys)

    def _put(self, section: str, label: str, value: Any, keys: KeyPath) -> bool:
        own = self._key(section)
        if not re.fullmatch(r"[^\x00-\x1f\x7f]{1,60}", label) or not isinstance(self._get(section) or {}, Mapping):
            return False
        if section not in self._labels:
            self.plain[own] = dict(self._get(section) or {})
            self._labels[section] = set(map(label_of, self.plain[own]))
        facts = self.plain[own]
        if label not in self._labels[section]:
            self._labels[section].add(label)
            facts[label] = value
            self.origins[section, label] = keys
        elif section == "relations" and label in facts:
            facts[label] = list(dict.fromkeys(map(str, [*as_list(facts[label]), *as_list(value)])))
        elif term(str(facts.get(label))) != term(str(value)):
            self.overruled.append(keys)
        return True

    def _group(self, value: Any, keys: KeyPath, *, is_family: bool) -> bool:
        """Sentences, labelled lines, and lists and mappings of them."""
        if isinstance(value, str):
            self._text(value, keys, is_family=is_family)
        elif isinstance(value, list | tuple) and len(keys) <= _DEEPEST:
            for index, item in enumerate(value):
                if not is_blank(item) and not self._group(item, (*keys, index), is_family=is_family):
                    self.unread.append((str(keys[-1]), (*keys, index)))
        elif isinstance(value, Mapping):
            texts = [each for each in value.values() if isinstance(each, str)]
            if is_family and any(label_of(key) in ("name", "character", "to", "with", "target") for key in value):
                return self._tie(" ".join([*filter(is_name, texts[:2])][:1]), texts, keys)
            for key, item in value.items():
                if not (is_family and isinstance(item, str) and self._tie(str(key), [item], (*keys, str(key)))):
                    self._field(str(key), item, (*keys, str(key)))
        else:
            return False
        return True

    def _tie(self, name: str, texts: list[str], keys: KeyPath) -> bool:
        """A relative by name, as in `Ana: sister`."""
        kin = next(filter(None, (re.match(rf"{_KIN}(?:$|[,.;)]| [-–—(])", text) for text in texts)), None)
        is_tie = kin and is_name(name) and label_of(name) not in labels.KNOWN
        return bool(kin and is_tie and self._put("relations", kin[1].lower(), name, keys))

    def _text(self, text: str, keys: KeyPath, *, is_family: bool) -> None:
        for line in re.split(r"\n(?![a-z]+(?: [^:\n]*)?[.,]?(?:\n|$))", text):
            line = re.sub(r"^[-*•#\s]+", "", " ".join(line.replace("**", "").split()))
            fields = [(key.removeprefix(f"{self.name}'s "), value) for key, value in fields_in(line)]
            if is_family and self._relatives(line, keys):
                continue
            if not any(label_of(key) in labels.KNOWN for key, _ in fields):
                self._describe(line, keys)
                continue
            for key, value in fields:
                if key:
                    self._field(key, value, (*keys, key))
                else:
                    self._describe(value, keys)

    def _relatives(self, line: str, keys: KeyPath) -> bool:
        """A line such as "Ana (sister), father Tobias"."""
        ties = []
        for part in re.split(r"[,;] (?![^(]{0,80}\))", line.rstrip(".")):
            if found := re.fullmatch(r"([^(:]{1,60}?)(?: \(|: | [-–—] )(.+)", part):
                ties.append((found[1], found[2]))
            elif found := re.fullmatch(rf"{_KIN} (.+)", part):
                ties.append((found[2], found[1]))
            else:
                return False
        return all([self._tie(name, [kin], keys) for name, kin in ties])  # noqa: C419 (each is tried)

    def _describe(self, text: str, keys: KeyPath) -> None:
        if not self._is_own:
            self.unread.append((text, keys))
        elif text.strip("[]{} "):
            lines = self.plain.setdefault("description", [])
            self.origins["description", len(lines)] = keys
            lines.append(text)


def _is_slip(key: object, value: object) -> bool:
    if label_of(key) in labels.KNOWN | {"state"}:
        return False
    near = (word for word in PLAIN_KEYS if abs(len(word) - len(str(key))) <= 2)
    return bool(nearest(str(key), near, cutoff=0.75)) or (value is None and " " in str(key))


def _is_scalar(value: object) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))


def _bare(text: str) -> str:
    return re.sub(r" ?\([^()]*\)", "", text).strip().rstrip(".")


def _start_of(text: str) -> str:
    return re.split(r"[.;,] ", text)[0][:_LONGEST_VALUE]
