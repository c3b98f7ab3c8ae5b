"""Results to draw, written out so that each test can say what the page must hold."""

import pytest

from readerloop.core.results import Figure, Finding, Result


@pytest.fixture(scope="session")
def hostile():
    return '</style></svg><script>document.title="ran"</script><img src=x onerror=alert(1)>\x1b[31m=1+1 {{7*7}}'


@pytest.fixture(scope="session")
def everything():
    """A result with every part of the page, and `text` wherever a user's words can stand."""

    def make(text, command="bench"):
        def ncfu(subject, value, **where):
            return Figure(subject=subject, metric="ncfu", value=value, low=value - 0.1, high=value + 0.1, n=9, **where)

        point = {"position": 0.5, "emotion": text}
        axes = {text: {"hidden": [0.2, 0.3], "believed": [None, 0.4]}}
        charts = {
            "retention": [{"subject": text, "scenario": text, "values": [1, 0.5]}],
            "reliability": [{"subject": text, "outcome": text, "bins": [{"predicted": 0.2, "observed": 0.3, "n": 4}]}],
            "reader": [{"subject": text, "scenario": text, "axes": axes, "comments": [{"chapter": 1, "text": text}]}],
            "distributions": [{"name": text, "labels": [text, "constructor"], "real": [1, 0], "simulated": [0, 1]}],
            "emotion": [{"subject": text, "points": [point], "waypoints": [point | {"hit": True}], "reach": 0.15}],
        }
        evidence = {
            "quote": text,
            "against": {"text": text, "path": text},
            "events": [{"call": "observe", "comment": text, "twin": {"call": text}}],
            "difference": [{"field": text, "value": text, "twin": text}],
        }
        return Result(
            command=command,
            passed=False,
            settings={"story": text, "method": text, text: text, "charts": charts},
            results=[
                ncfu(text, 0.5),
                ncfu("rival", -0.3),
                ncfu(text, 0.5, scenario=text),
                ncfu("rival", -0.3, scenario=text),
                ncfu("rival", -0.05, scenario="drift"),
                Figure(subject=text, scenario="drift", metric="ncfu", value=None, n=0, reason=text),
                Figure(subject=text, metric="story_consistency", value=0.9, n=9),
                Figure(subject=text, metric=text, value=1, n=1),
            ],
            findings=[Finding(subject=text, rule=text, severity="error", message=text, path=text, evidence=evidence)],
        )

    return make
