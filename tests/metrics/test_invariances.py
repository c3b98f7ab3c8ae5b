"""Tests generated from the declarations: whatever a metric declares is held against it."""

import math

import numpy as np
import pytest

from readerloop import InputError, metrics
from readerloop.report.catalog import DECLARATIONS, SECTIONS

# What each argument holds. Shares are multiples of 1/64, so there are ties and float32 holds them exactly.
KINDS = {
    "flag": lambda rng, n: rng.permutation(np.arange(n) < rng.integers(1, n)).astype(float),
    "share": lambda rng, n: rng.integers(0, 65, n) / 64,
    "real": lambda rng, n: rng.integers(-64, 65, n) / 32,
    "high": lambda rng, n: 3 + rng.integers(0, 65, n) / 64,
    "seconds": lambda rng, n: rng.integers(0, 900, n).astype(float),
    "table": lambda rng, n: rng.integers(-64, 65, (n, 3)) / 64,
    "ids": lambda rng, n: rng.integers(0, 20, n).astype(float),
    "part": lambda rng, n: float(rng.choice([0, 1, rng.random()])),
    "signed part": lambda rng, n: float(rng.choice([-1, 1, rng.uniform(-1, 1)])),
    "trace": lambda rng, n: {"uses_reranking": bool(rng.integers(2))},
}
ARGUMENTS = {
    "dynamic_return": {
        "rating": "real",
        "continued": "share",
        "reread": "share",
        "fast_swipe": "share",
        "fatigue": "real",
    },
    "ncfu": {"model": "real", "no_update": "real", "gold": "high"},
    "regret_to_oracle": {"oracle": "real", "method": "real"},
    "expectation_alignment": {"created": "ids", "matched": "ids"},
    "selectivity": {"positive_gain": "real", "anti_gain": "real"},
    "rollback_success": {"repaired": "flag"},
    "behavioral_scar_rate": {"lingering": "flag"},
    "contamination_leakage": {"leaked": "flag"},
    "no_reranking_compliance": {"trace": "trace"},
    "story_consistency": dict.fromkeys(DECLARATIONS["story_consistency"].components, "part"),
    "behavior_fidelity": {
        "continued": "flag",
        "p_continue": "share",
        "commented": "flag",
        "p_comment": "share",
        "dwell_seconds": "seconds",
        "predicted_dwell_seconds": "seconds",
        "fast_swipe": "flag",
        "p_fast_swipe": "share",
    },
    "state_delta_cosine": {"predicted": "table", "gold": "table"},
    "calibration_ece": {"confidence": "share", "outcome": "flag"},
    "encoder_state_score": {
        "behavior_fidelity": "part",
        "state_delta_cosine": "signed part",
        "counterfactual_consistency": "part",
        "ece": "part",
    },
    "counterfactual_separation": {"base": "real", "other_reader": "real", "other_content": "real"},
    "direct_generation_diversity": {"plan_axes": "table"},
    "feedback_credit_assignment": {
        "culprit_event_f1": "part",
        "state_field_f1": "part",
        "credit_ndcg": "part",
        "repair_gain_correlation": "signed part",
    },
}
CHANGES = {
    "order": lambda rows: rows[np.random.default_rng(0).permutation(len(rows))],
    "duplication": lambda rows: np.concatenate([rows] * 3),
    "shift": lambda rows: rows + 2.5,
    "scale": lambda rows: rows * 7,
}
FORMS = {
    "list": lambda rows: rows.tolist(),
    "tuple": lambda rows: tuple(rows.tolist()),
    "float32": lambda rows: rows.astype(np.float32),
    "objects": lambda rows: rows.astype(object),
    "read-only": lambda rows: np.broadcast_to(rows, rows.shape),
}
NOT_ROWS = ("part", "signed part", "trace")
ROWS = [(name, key) for name, kinds in ARGUMENTS.items() for key, kind in kinds.items() if kind not in NOT_ROWS]
PARTS = [(name, key) for name, kinds in ARGUMENTS.items() for key, kind in kinds.items() if "part" in kind]
OF_ROWS = list(dict(ROWS))
UNPAIRED = ("selectivity", "expectation_alignment")


def draw(name, seed, rows=None):
    rng = np.random.default_rng(seed)
    n = rows or rng.integers(2, 40)
    return {argument: KINDS[kind](rng, n) for argument, kind in ARGUMENTS[name].items()}


def call(name, arguments, change=lambda value: value):
    return getattr(metrics, name)(**{key: change(value) for key, value in arguments.items()})


def in_range(name, value):
    low, high = DECLARATIONS[name].range
    return math.isfinite(value) and (low is None or low <= value) and (high is None or value <= high)


def test_every_function_is_declared_once_and_every_component_too():
    assert set(ARGUMENTS) == set(metrics.__all__) <= set(DECLARATIONS)
    assert sum(len(section.declarations) for section in SECTIONS) == len(DECLARATIONS)
    assert {part for declared in DECLARATIONS.values() for part in declared.components} <= set(DECLARATIONS)


@pytest.mark.parametrize("name", metrics.__all__)
def test_value_and_components_lie_in_their_declared_ranges(name):
    for seed in range(100):
        value = call(name, draw(name, seed))
        components = getattr(value, "components", {})
        assert isinstance(value, float)
        assert in_range(name, value)
        assert tuple(components) == DECLARATIONS[name].components
        assert all(in_range(*component) for component in components.items())


@pytest.mark.parametrize(
    ("name", "invariance"), [(name, kind) for name, declared in DECLARATIONS.items() for kind in declared.invariances]
)
def test_declared_invariance_holds(name, invariance):
    for seed in range(25):
        arguments = draw(name, seed)
        assert call(name, arguments, CHANGES[invariance]) == pytest.approx(call(name, arguments), abs=1e-7)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", OF_ROWS)
def test_the_container_does_not_matter(name, form):
    for seed in range(5):
        arguments = draw(name, seed)
        assert call(name, arguments, FORMS[form]) == pytest.approx(call(name, arguments), abs=1e-12)


@pytest.mark.parametrize("name", OF_ROWS)
def test_no_rows_give_nan_or_for_a_share_of_a_count_zero(name):
    value = call(name, {argument: [] for argument in ARGUMENTS[name]})
    counts = ("expectation_alignment", "rollback_success", "behavioral_scar_rate", "contamination_leakage")
    assert value == 0 if name in counts else math.isnan(value)


@pytest.mark.parametrize(("name", "argument"), ROWS)
def test_a_bad_row_is_named_with_its_first_index(name, argument):
    impossible = {"flag": [0.5, 2, -1], "share": [1.0000001, -1e-9], "seconds": [-1]}.get(ARGUMENTS[name][argument], [])
    for bad in (math.nan, math.inf, -math.inf, *impossible):
        arguments = draw(name, 0, rows=6)
        arguments[argument][[2, 4]] = bad
        with pytest.raises(InputError, match=rf"^{argument}\[2\]"):
            call(name, arguments)


@pytest.mark.parametrize(
    ("name", "argument"), [(name, key) for name, key in ROWS if len(ARGUMENTS[name]) > 1 and name not in UNPAIRED]
)
def test_unequal_lengths_are_refused_and_never_broadcast(name, argument):
    arguments = draw(name, 0, rows=6)
    arguments[argument] = arguments[argument][:1]
    with pytest.raises(InputError, match=rf"\b{argument} has length 1\b.*index 1"):
        call(name, arguments)


@pytest.mark.parametrize(("name", "argument"), PARTS)
def test_an_undefined_component_makes_its_composite_undefined(name, argument):
    value = call(name, draw(name, 0) | {argument: math.nan})
    assert math.isnan(value)
    assert [part for part, number in value.components.items() if math.isnan(number)] == [argument]


@pytest.mark.parametrize(("name", "argument"), PARTS)
def test_an_impossible_component_is_refused(name, argument):
    for bad in (1.01, -1.01, math.inf, "0.5", None, [0.5], 10**400):
        with pytest.raises(InputError, match=f"^{argument} is"):
            call(name, draw(name, 0) | {argument: bad})
