"""`fit` beside gradient boosting with running histories, one step ahead on KuaiRand.

    python benchmarks/fit_kuairand.py FOLDER [--validate]

The folder holds log.csv.gz, items.csv.gz and users.csv.gz, from KuaiRand-Pure (Gao et al., CIKM 2022; CC BY-SA 4.0).
It is short video, so `is_click` stands in for `continued`. Both models get the same rows and columns, and are tested
from 4 May. `--validate` drops those days and tests from 1 May, for development.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from readerloop.logs.fit.evaluation import Columns, figures
from readerloop.logs.fit.features import MOMENT, History
from readerloop.logs.fit.run import run_fit
from readerloop.logs.fit.split import split
from readerloop.logs.reading import read_log
from readerloop.starter import example_story

COLUMNS = (
    *("reader=user_id", "time=time_ms", "item=video_id", "segment=user_active_degree"),
    *("continued=is_click", "commented=is_comment", "dwell_seconds=play_time_ms"),
    *("feature_tab=tab", "feature_duration=duration_ms", "feature_tag=tag"),
)
METRICS = (
    "auc_continue",
    "auc_within_reader",
    "auprc_comment",
    "norm_mae_log_dwell",
    "calibration_ece",
    "ece_behavior",
)
PRIOR_ROWS = 5


def joined(folder: Path) -> pl.DataFrame:
    log, items, users = (
        pl.read_csv(folder / f"{name}.csv.gz", infer_schema=False) for name in ("log", "items", "users")
    )
    tags = items.select("video_id", tag="t" + pl.col("tag").str.split(",").list.first())
    return log.join(tags, "video_id", "left", maintain_order="left").join(
        users, "user_id", "left", maintain_order="left"
    )


def boosted(rows: pl.DataFrame) -> Columns:
    """Running counts, means and latest outcomes for each user, item, tag, and user in a tab."""
    tested, moment = rows["tested"].to_numpy(), rows[MOMENT].to_numpy().astype(np.int64)
    outcomes = [rows[name].cast(pl.Float64).to_numpy() for name in ("continued", "commented", "dwell_seconds")]
    outcomes[2] = np.log1p(outcomes[2])

    def codes(*names: str) -> np.ndarray:
        return rows.select(pl.struct(names).rank("dense")).to_series().to_numpy().astype(np.int64)

    table = [codes("feature_tab"), codes("feature_tag"), codes("segment"), rows["feature_duration"].to_numpy()]
    for names in (["stream"], ["item"], ["feature_tag"], ["stream", "feature_tab"]):
        history = History(codes(*names), moment)
        table.append(seen := history.sum(np.ones(len(rows))))
        for each in outcomes:
            table += [
                (history.sum(each) + PRIOR_ROWS * each[~tested].mean()) / (seen + PRIOR_ROWS),
                history.latest(each),
            ]
    terms, options = np.column_stack(table), {"categorical_features": [0, 1, 2], "random_state": 0, "max_iter": 300}
    stay, comment = (
        HistGradientBoostingClassifier(learning_rate=0.05, **options).fit(terms[~tested], each[~tested])
        for each in outcomes[:2]
    )
    dwell = HistGradientBoostingRegressor(loss="absolute_error", **options).fit(terms[~tested], outcomes[2][~tested])
    return {
        "p_continue": stay.predict_proba(terms[tested])[:, 1],
        "p_comment": comment.predict_proba(terms[tested])[:, 1],
        "predicted_dwell_seconds": np.expm1(dwell.predict(terms[tested]).clip(0)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--validate", action="store_true")
    options = parser.parse_args()
    table, start = joined(options.folder), f"2022-05-0{1 if options.validate else 4}T00:00+08:00"
    with TemporaryDirectory() as folder:
        table.filter(pl.col("date") < ("20220504" if options.validate else "3")).write_csv(Path(folder, "log.csv"))
        log = read_log(f"{folder}/log.csv", COLUMNS)
    began = time.process_time()
    fit = run_fit(log, example_story(), test_from=start)
    print(f"{len(fit.tests):,} test rows; fit took {time.process_time() - began:.0f} CPU seconds")
    everyone = np.zeros(len(fit.tests), np.intp)
    rows = [*fit.result.results, *figures("boosting", fit.tests, boosted(split(log, start).rows), everyone, [])]
    values = {(row.subject, row.metric): row.value for row in rows if row.segment == "all"}
    print(f"{'':20}{'fitted':>11}{'boosting':>11}{'base_rate':>11}")
    for metric in ("behavior_fidelity", *METRICS):
        print(f"{metric:20}" + "".join(f"{values[each, metric]:11.4f}" for each in ("fitted", "boosting", "base_rate")))


if __name__ == "__main__":
    main()
