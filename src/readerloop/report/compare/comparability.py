"""Whether two runs measured the same thing, so that a difference is the subject's own."""

from collections.abc import Iterator
from typing import Any

from readerloop.core.errors import InputError, shown
from readerloop.core.results import ALL, Finding, Result

_MUST_MATCH = {
    "bench": {"world": "the world", "reference_planner": "the reference planner"},
    "check": {"literal": "--literal"},
    "score": {"control": "--control", "gold": "--gold"},
}
_WORTH_SAYING = {
    "bench": ("sample", "prompt_reader"),
    "audit": ("seed", "max_calls"),
    "continuity": ("chapters",),
    "fit": ("test_from", "test_rows"),
}
_HAVE_A_STORY = ("bench", "audit", "check", "continuity")
OF_THE_SAMPLE = ("seed", "readers", "sample")
"""These change how sure a figure of `bench` is, and not what it estimates."""
_OF_THE_METHODS = ("methods", "require", "charts", "left_out", "shard_readers", "prompt_reader")
"""These follow from which methods ran, and from what their calls cost."""
_FREE_IN_A_RANKING = (*OF_THE_SAMPLE, *_OF_THE_METHODS, "story", "story_digest", "chapters", "scenarios")
"""With the settings that are compared in other ways. Any other must match, even one that this version does not know."""
_FREE_IN_A_SCENARIO = ("difficulty", "metrics", "version", "chapters")


def refuse_unlike(before: Result, after: Result) -> None:
    """Raises `InputError`, naming all that differs."""
    if before.command != after.command:
        cause = f"the runs are of different commands: {shown(before.command)} before, {shown(after.command)} after"
        raise InputError(cause, mend="Name two runs of one command")
    if before.command == "compare":
        raise InputError("these are comparisons already", mend="Name the runs themselves")
    if differences := list(_differences(before, after)):
        mend = "Run both again with one version of readerloop, one story and the same options"
        if before.command == "score":
            mend = "Score both with the same options; --chapters N gives them one length"
        raise InputError(f"the runs cannot be compared, since they differ in {'; '.join(differences)}", mend=mend)


def refuse_unrankable(one: Result, other: Result, names: tuple[str, str]) -> None:
    """For two runs of `bench`. Stricter than `refuse_unlike`, since there a changed setting may be what is on trial."""
    old, new = one.settings, other.settings
    differences = list(_differences(one, other))
    if not (old.get("story_digest") and new.get("story_digest")):
        differences += _changes("the story", old.get("story"), new.get("story"))
    for key in old | new:
        if key not in _FREE_IN_A_RANKING and key not in _MUST_MATCH["bench"]:
            differences += _changes(f"the setting {key}", old.get(key), new.get(key))
    ours, theirs = _scenarios(one), _scenarios(other)
    for scenario in () if differences else ours:  # a scenario's rates follow from the world
        for key in ours[scenario] | theirs[scenario]:
            if key not in _FREE_IN_A_SCENARIO:
                differences += _changes(f"{scenario}'s {key}", ours[scenario].get(key), theirs[scenario].get(key))
    if differences:
        cause = f"{names[0]} (before) and {names[1]} (after) do not compare: they differ in {'; '.join(differences)}"
        raise InputError(cause, mend="Leave one out, or run it again with the other's story and options")


def cautions(before: Result, after: Result) -> Iterator[Finding]:
    """What does not forbid the comparison, but may explain a difference."""
    old, new = before.settings, after.settings
    messages = [
        f"The runs differ in {_change(key, old.get(key), new.get(key))}."
        for key in _WORTH_SAYING.get(before.command, ())
        if old.get(key) != new.get(key)
    ]
    if before.command in _HAVE_A_STORY and not (old.get("story_digest") and new.get("story_digest")):
        messages.append("A run has no digest of its story, so the stories may differ. Run it again.")
    for message in messages:
        yield Finding(subject=ALL, rule="unlike-runs", severity="warning", message=message)


def _differences(before: Result, after: Result) -> Iterator[str]:
    old, new = before.settings, after.settings
    digests = old.get("story_digest"), new.get("story_digest")
    if all(digests) and digests[0] != digests[1]:
        renamed = old.get("story") != new.get("story")
        yield _change("the story", old.get("story"), new.get("story")) if renamed else "the story (it was edited)"
    for key, name in _MUST_MATCH.get(before.command, {}).items():
        yield from _changes(name, old.get(key), new.get(key))
    families = [_mapping(each.get("family")) for each in (old, new)]
    if all(families):
        yield from _changes("the scenario", *(each.get("scenario") for each in families))
    if not any(families) or old.get("world") == new.get("world"):  # another world has other members, of course
        yield from _scenario_differences(_scenarios(before), _scenarios(after))


def _scenarios(result: Result) -> dict[str, dict[str, Any]]:
    if result.command == "score":
        return {name: {"chapters": length} for name, length in _mapping(result.settings.get("horizon")).items()}
    return {name: _mapping(each) for name, each in _mapping(result.settings.get("scenarios")).items()}


def _scenario_differences(old: dict[str, dict[str, Any]], new: dict[str, dict[str, Any]]) -> Iterator[str]:
    alone = {"before": old.keys() - new.keys(), "after": new.keys() - old.keys()}
    if lists := [f"only {when}: {', '.join(sorted(names))}" for when, names in alone.items() if names]:
        yield f"the scenarios ({'; '.join(lists)})"
    parts = {"version": "the version of", "chapters": "the length in chapters of", "training_log": "the training in"}
    for key, name in parts.items():
        changed: dict[str, list[str]] = {}
        for scenario in sorted(old.keys() & new.keys()):
            if old[scenario].get(key) != new[scenario].get(key):
                changed.setdefault(_values(old[scenario].get(key), new[scenario].get(key)), []).append(scenario)
        yield from (f"{name} {', '.join(scenarios)} {values}" for values, scenarios in changed.items())


def _changes(name: str, old: object, new: object) -> Iterator[str]:
    """Of two mappings, the first member that differs says enough."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        key = next((key for key in old | new if old.get(key) != new.get(key)), None)
        if key is not None:
            yield _change(f"{name}'s {key}", old.get(key), new.get(key))
    else:
        yield _change(name, old, new)


def _change(name: str, old: object, new: object) -> str:
    return f"{name} {_values(old, new)}"


def _values(old: object, new: object) -> str:
    return f"({shown(old)} before, {shown(new)} after)"


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
