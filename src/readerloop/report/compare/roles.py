"""The subjects that are yardsticks, and no contenders."""

from readerloop.bench.experiment import NO_UPDATE, ORACLE
from readerloop.core.results import Result

_BUILT_IN = {"bench": {ORACLE: "reference", NO_UPDATE: "control"}, "fit": {"base_rate": "control"}}


def roles(result: Result) -> dict[str, str]:
    """What each is there for, by its name. A comparison has those of its runs."""
    settings = result.settings
    command = str(settings.get("of")) if result.command == "compare" else result.command
    if command == "score":
        return {arm: role for role in ("gold", "control") if isinstance(arm := settings.get(role), str)}
    return dict(_BUILT_IN.get(command, {}))
