"""A family of worlds whose readers differ in how they work, drawn by a fixed rule and split into train and test.

For each question in `_OPTIONS`, the answers are dealt evenly to a split's members, in an order drawn by hash. So every
answer occurs in a split, and chance decides what it goes with. Any change to a member is a new `VERSION`.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.sim.draws import Draws
from readerloop.sim.world import FAMILY_PREFIX, World, load_world

VERSION = 1
SPLITS = ("train", "test")
MEMBERS = 8
"""In a split. Higher numbers name further worlds, dealt by the same rule in rounds of this many."""


@dataclass(frozen=True)
class _Between:
    """A number that each member draws for itself."""

    low: float
    high: float


@dataclass(frozen=True)
class _Option:
    words: str
    changes: dict[str, Any]
    """By dotted path in the world."""


@dataclass(frozen=True)
class Member:
    world: World
    works: dict[str, str]
    """How its readers work, in plain words, by question."""


_CURVES = {
    "distance": "falls with distance",
    "deal_breaker": "has deal-breakers",
    "interacting": "has axes that interact",
}
_TIRES = {"dynamics.fatigue_rate": _Between(0.1, 0.5), "enjoyment.fatigue": _Between(0.4, 1.2)}
_NEVER_TIRES = {"dynamics.fatigue_rate": 0}
_LURCHES = {"mechanisms.lurching.cost": _Between(0.8, 2), "mechanisms.lurching.tolerance": _Between(0.12, 0.2)}
_SAYS = {"mechanisms.variety_remarks": _Between(0.3, 0.7)}
_EVERYONE = {"tastes.variety": _Between(0.05, 0.11), "tastes.log_variety_sd": _Between(0.3, 0.7)}
_STAYS = {"base": 30, "slope": 0, "trust": 0, "satisfaction": 0, "newcomer": 0, "settling": 0}
_OPTIONS = {
    "variety": (
        _Option("sameness tires", _TIRES),
        _Option("sameness tires, and they say so", _TIRES | _SAYS),
        _Option("lurching annoys", _NEVER_TIRES | _LURCHES),
        _Option("lurching annoys, and they say so", _NEVER_TIRES | _LURCHES | _SAYS),
        _Option("sameness tires and lurching annoys", _TIRES | _LURCHES),
        _Option("sameness tires and lurching annoys, and they say so", _TIRES | _LURCHES | _SAYS),
        *2 * [_Option("neither sameness nor lurching matters", _NEVER_TIRES)],
    ),
    "topic": (
        _Option("speak of axes by weight and gap", {}),
        _Option("speak of the worst axis", {"mechanisms.speaks_of": "worst"}),
        _Option("speak of any axis that they notice", {"mechanisms.speaks_of": "any"}),
        _Option("speak of one pet axis", {"mechanisms.speaks_of": "pet"}),
    ),
    "occasion": (
        _Option("speak in any mood", {}),
        _Option("speak more when unhappy", {"mechanisms.venting": _Between(0.5, 1.2)}),
    ),
    "channel": (
        _Option("wish by button and in words", {}),
        _Option("wish by button", {"mechanisms.button_share": 1}),
        _Option("wish in words", {"mechanisms.button_share": 0}),
    ),
    "stars": (
        _Option("stars follow enjoyment", {}),
        _Option("stars are relative to recent chapters", {"mechanisms.relative_stars": _Between(0.6, 0.9)}),
        _Option("stars are mostly five, or else one", {"behaviour.stars": (2.6, 2.3, 1.9, 1.1)}),
    ),
    "dwell": (
        _Option("dwell rises with enjoyment", {}),
        _Option("dwell says nothing", {"behaviour.skim.slope": 0, "behaviour.swipe.slope": 0}),
        _Option(
            "dwell falls with enjoyment",
            {"behaviour.skim.slope": 0, "mechanisms.dwell_slope": _Between(-0.3, -0.2)},
        ),
    ),
    "quitting": (_Option("may quit", {}), _Option("never quit", {"behaviour.stay": _STAYS})),
}


def members(split: str) -> list[Member]:
    if split not in SPLITS:
        raise unknown_name("split", split, SPLITS)
    return [_draw(split, number) for number in range(1, MEMBERS + 1)]


def member_names() -> list[str]:
    """Of both splits."""
    return [_name(split, number) for split in SPLITS for number in range(1, MEMBERS + 1)]


def find_member(name: str) -> Member:
    """By a name such as `family:train:3`."""
    match = re.fullmatch(rf"{FAMILY_PREFIX}({'|'.join(SPLITS)}):([1-9][0-9]{{0,5}})", name)
    if not match:
        mend = "Write family:train:N or family:test:N, with N from 1 to 999999. For a whole split, use --family"
        raise InputError(f"{shown(name)} is not a member of the family", mend=mend)
    return _draw(match[1], int(match[2]))


def _name(split: str, number: int) -> str:
    return f"{FAMILY_PREFIX}{split}:{number}"


@cache
def _draw(split: str, number: int) -> Member:
    seat = (number - 1) % MEMBERS
    draws = Draws.of(VERSION, f"family/{split}", range(number - 1 - seat, number - 1 - seat + MEMBERS))

    def dealt(question: str, answers: int) -> int:
        return int(draws.uniform(question)[0].argsort(kind="stable")[seat]) % answers

    held_out = split == "test"
    curves = [name for name in _CURVES if held_out or not load_world(name).held_out]
    curve = curves[dealt("pleasure", len(curves))]
    options = {question: answers[dealt(question, len(answers))] for question, answers in _OPTIONS.items()}
    data = load_world(curve).model_dump()
    data |= {"name": _name(split, number), "version": VERSION, "held_out": held_out}
    for changes in (_EVERYONE, *(option.changes for option in options.values())):
        for path, value in changes.items():
            if isinstance(value, _Between):
                value = round(value.low + (value.high - value.low) * float(draws.uniform(path)[0, seat]), 3)
            _put(data, path, value)
    works = {question: option.words for question, option in options.items()}
    return Member(World.model_validate(data), {"pleasure": f"pleasure {_CURVES[curve]}", **works})


def _put(data: dict[str, Any], path: str, value: object) -> None:
    *parents, key = path.split(".")
    for parent in parents:
        data = data.setdefault(parent, {})
    data[key] = value
