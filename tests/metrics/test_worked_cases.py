import json
import math
from pathlib import Path

import pytest

from readerloop import metrics

CASES = json.loads(Path(__file__).with_name("worked_cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['function']}: {case['shows']}")
def test_worked_case(case):
    expected = math.nan if case["expected"] is None else case["expected"]
    assert float(getattr(metrics, case["function"])(**case["arguments"])) == pytest.approx(
        expected, abs=1e-7, nan_ok=True
    )


def test_every_public_metric_has_a_worked_case():
    assert {case["function"] for case in CASES} == set(metrics.__all__)
    assert len(metrics.__all__) == 17
