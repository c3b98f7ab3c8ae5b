import pytest

from benchmarks.serve_holdout import over_http, played


@pytest.mark.slow
def test_score_finds_in_a_served_store_what_simulated_readers_did(tmp_path):
    result, did = over_http(36, 3, 0, tmp_path)
    assert result.settings["rows"] == did.read.sum()
    assert result.figure("retention", "all").value == pytest.approx(did.read[-1].mean())
    assert result.figure("dynamic_return", "all").value == pytest.approx(did.mean_return(page=False), abs=0.05)
    adapted, held_out = (played(4000, 3, 1, adapted=each).mean_return(page=False) for each in (True, False))
    uplift = result.figure("uplift", "adapted")
    reach = uplift.high - uplift.low  # arms are drawn anew in each store, so a 95% interval would fail now and then
    assert uplift.low - reach < adapted - held_out < uplift.high + reach
