"""Whether a method's own traces say that it plans directly."""

from collections.abc import Iterable, Mapping
from typing import Any

from readerloop.metrics import no_reranking_compliance

COMPLIES = "plan.complies"


def trace_verdict(trace: Mapping[str, Any] | None) -> dict[str, float]:
    """As a field of an answer."""
    return {} if trace is None else {COMPLIES: float(no_reranking_compliance(trace))}


def overall(verdicts: Iterable[float | None]) -> float | None:
    """One plan that reranks is enough for 0, and 1 needs a trace with every plan."""
    seen = set(verdicts)
    if 0 in seen:
        return 0.0
    return 1.0 if seen == {1} else None


def compliance(traces: Iterable[Mapping[str, Any] | None]) -> float | None:
    """`no_reranking_compliance` over the traces of many plans. A method with `state` and no `plan` complies anyway.

    >>> direct = {"uses_reranking": False}
    >>> compliance([direct]), compliance([direct, {}]), compliance([direct, None])
    (1.0, 0.0, None)
    """
    return overall(trace_verdict(trace).get(COMPLIES) for trace in traces)
