import runpy
import shutil
from pathlib import Path

import pytest

from readerloop.verbs import bench_leaderboard


@pytest.mark.slow
def test_the_trained_method_beats_the_tuned_baseline_on_unseen_readers(tmp_path):
    script = shutil.copy(Path(__file__).parents[2] / "examples" / "train_on_gym.py", tmp_path)
    runpy.run_path(script, run_name="__main__")
    sizes = {"readers": 600, "chapters": 40, "sample": 0, "workers": 1, "scheduler": None}
    result = bench_leaderboard([f"{script}:Trained", "moving_average"], None, scenario=["explicit"], **sizes)
    assert result.figure("ncfu_lead", f"{script}:Trained").low > 0
