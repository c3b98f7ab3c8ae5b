import runpy
from pathlib import Path

import pytest

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "audit_noise.py"))


@pytest.mark.slow
@pytest.mark.parametrize("kind", BENCHMARK["KINDS"])
def test_noise_alone_passes_and_a_leak_under_it_does_not(kind):
    errors = BENCHMARK["errors"]
    assert [errors(kind, False, seed) for seed in range(20)] == [set()] * 20
    assert [errors(kind, True, seed) for seed in range(5)] == [{"contamination_leakage"}] * 5
