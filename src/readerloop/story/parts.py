"""The parts of a story. Their fields are the keys of the story file, and say how pydantic reads them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from readerloop.core.errors import unknown_name
from readerloop.core.files.validation import FieldError, is_blank, wrong
from readerloop.core.records import UNTOUCHED_MOOD, WISH_KINDS, WishKind
from readerloop.story.fields import (
    Name,
    Ordinal,
    Scalar,
    Text,
    Unit,
    Whole,
    as_mapping,
    facts,
    keyed,
    listed,
    refuse_repeats,
    unpacked,
)

DEFAULT_AXES = ("pace", "action", "romance", "humor", "mystery", "darkness", "dialogue", "description")
MAX_AXES = 64
MAX_CONTEXTS = 256
MAX_THREADS = 4096

Terms = Annotated[list[str], listed(Text, terms=True)]
Contexts = Annotated[list[str], listed(Name, MAX_CONTEXTS, terms=True, name_of=str)]


@dataclass(frozen=True)
class Waypoint:
    """An emotion that the story should reach, at a position from 0 to 1."""

    position: Unit
    emotion: Text


_Waypoint = Annotated[Waypoint, keyed(Waypoint, needs={"position": "Add a number from 0 to 1"})]


@dataclass(frozen=True)
class Emotion:
    """What a plan should make its reader feel, at the end and on the way."""

    resolution_emotion: Text | None = None
    waypoints: Annotated[list[Waypoint], listed(_Waypoint)] = field(default_factory=list)


@dataclass(frozen=True)
class Constraints:
    """What a plan must keep to."""

    min_scenes: Whole | None = None
    max_scenes: Whole | None = None
    banned_words: Terms = field(default_factory=list)
    banned_topics: Terms = field(default_factory=list)


def in_order(constraints: Constraints) -> Constraints:
    fewest, most = constraints.min_scenes, constraints.max_scenes
    if fewest is not None and most is not None and fewest > most:
        raise FieldError(f"is {fewest}, above max_scenes of {most}", "Swap them, or change one", "min_scenes")
    return constraints


@dataclass(frozen=True)
class CanonEntry:
    """A plain sentence that is true from chapter `since`, or from the start."""

    id: Annotated[Text, Field(default="")]
    statement: Text
    since: Whole | None = None


def states_nothing(entry: Any) -> bool:
    entry = unpacked(entry)
    return is_blank(entry.get("statement", entry or None) if isinstance(entry, Mapping) else entry)


def _numbered(entries: list[CanonEntry]) -> list[CanonEntry]:
    return [CanonEntry(each.id or f"canon-{n}", each.statement, each.since) for n, each in enumerate(entries, 1)]


_QUOTE_IT = "Add one, or quote a sentence that holds a colon"
_CanonEntry = Annotated[CanonEntry, keyed(CanonEntry, lone=("statement", Text), needs={"statement": _QUOTE_IT})]
CanonEntries = Annotated[list[CanonEntry], listed(_CanonEntry, skip=states_nothing), AfterValidator(_numbered)]


@dataclass(frozen=True)
class Character:
    """A person or an object. `since` is the chapter in which `status` comes about, and dates nothing else."""

    name: Name
    aliases: Annotated[list[str], listed(Name, terms=True)] = field(default_factory=list)
    attributes: Annotated[dict[str, Scalar | list[Scalar]], facts(Scalar)] = field(default_factory=dict)
    relations: Annotated[dict[str, str | list[str]], facts(Name)] = field(default_factory=dict)
    status: Text | None = None
    since: Whole | None = None
    description: Annotated[list[str], listed(Text)] = field(default_factory=list)


_NAME_THEM = "Give each character a name, as in {name: Mara, status: dead}"
_Character = Annotated[Character, keyed(Character, lone=("name", Name), needs={"name": _NAME_THEM})]
Characters = Annotated[list[Character], listed(_Character, terms=True)]


@dataclass(frozen=True)
class Axis:
    """Something that may adapt: the author's default, its bounds, and the words that readers use for it."""

    default: Unit = 0.5
    min: Unit = 0.0
    max: Unit = 1.0
    more: Terms = field(default_factory=list)
    less: Terms = field(default_factory=list)


def _within_bounds(given: dict[str, Any], handler: ValidatorFunctionWrapHandler) -> Axis:
    """With no default given, it is the point nearest to the middle."""
    axis: Axis = handler(given)
    low, high = abs(axis.min), axis.max  # -0.0 would change the digest
    if low > high:
        raise FieldError(f"is {low}, above the max of {high}", "Swap them, or change one", "min")
    if "default" in given and not low <= axis.default <= high:
        raise wrong(given["default"], f"Keep it between the axis's min and max, {low} and {high}", "default")
    return replace(axis, default=min(max(axis.default, low), high), min=low)


def _not_a_state_field(name: str) -> str:
    if name.casefold() in (*UNTOUCHED_MOOD, "expectations"):
        raise FieldError(f"has the name of the reader's state field {name.casefold()}", "Rename the axis")
    return name


_AxisName = Annotated[Name, AfterValidator(_not_a_state_field)]
_AxisNames = Annotated[list[str], listed(_AxisName, MAX_AXES, terms=True, name_of=str)]
_Axis = Annotated[Axis, WrapValidator(_within_bounds), keyed(Axis, lone=("default", Unit | None))]
_AxisSpecs = Annotated[dict[_AxisName, _Axis], Field(max_length=MAX_AXES)]


def _by_name(value: object) -> Mapping[Any, Any]:
    """Bare names are axes with nothing set."""
    if isinstance(value, Mapping):
        axes = as_mapping(value)
        refuse_repeats({str(name): str(name).strip() for name in axes})
    else:
        axes = dict.fromkeys(TypeAdapter(_AxisNames).validate_python(value))
    return axes or dict.fromkeys(DEFAULT_AXES)


Axes = Annotated[_AxisSpecs, BeforeValidator(_by_name, json_schema_input_type=_AxisSpecs | _AxisNames)]


ADAPTS: list[WishKind] = [kind for kind in WISH_KINDS if kind != "plot"]


def _kinds(value: object) -> list[WishKind]:
    """A list names all the kinds that may adapt. A mapping changes the default for the kinds in it."""
    switches = (
        dict.fromkeys(TypeAdapter(Terms).validate_python(value), True) if not isinstance(value, Mapping) else value
    )
    allowed = dict.fromkeys(ADAPTS if isinstance(value, Mapping) else (), True)
    for key, switch in switches.items():
        word = str(key).strip().lower()
        kind = next((kind for kind in WISH_KINDS if word in (kind, "axes" if kind == "axis" else f"{kind}s")), None)
        if kind is None:
            raise wrong(key, unknown_name("kind of wish", word, WISH_KINDS).mend or "")
        try:
            allowed[kind] = TypeAdapter(bool).validate_python(switch)
        except ValidationError:
            raise wrong(switch, "Use true or false", str(key)) from None
    return [kind for kind in WISH_KINDS if allowed.get(kind)]


Adapts = Annotated[
    list[WishKind], BeforeValidator(_kinds, json_schema_input_type=list[WishKind] | dict[WishKind, bool])
]


@dataclass(frozen=True)
class Thread:
    """A question that the story opens in chapter `opens`, and that a reader may wait for."""

    id: Name
    summary: Text = ""
    opens: Ordinal = 1


_LIST_THREADS = "Write the threads as a list, each as in {id: letter, summary: Who forged it}"
_Thread = Annotated[Thread, keyed(Thread, lone=("id", Name), needs={"id": _LIST_THREADS})]
Threads = Annotated[list[Thread], listed(_Thread, MAX_THREADS, terms=True, name_of=attrgetter("id"))]


@dataclass(frozen=True)
class Waiver:
    """Excuses the findings of `rule` that quote `match`."""

    rule: Text
    match: Text
    reason: Text


_WAIVER_NEEDS = dict.fromkeys(("rule", "match", "reason"), "A waiver needs a rule, the text to match and a reason")
Waivers = Annotated[list[Waiver], listed(Annotated[Waiver, keyed(Waiver, needs=_WAIVER_NEEDS)])]
