"""Every metric of one subject, from one sample's sums."""

from dataclasses import replace

import numpy as np

from readerloop.bench.advice import NO_TRACE
from readerloop.bench.credit import MOMENTS
from readerloop.bench.experiment import ORACLE
from readerloop.bench.sample import Sample
from readerloop.bench.watch_state import BINS
from readerloop.blocks import Floats
from readerloop.checks.plan import PLAN_METRICS
from readerloop.metrics import encoder, fidelity
from readerloop.metrics.intervals import Estimate, combined
from readerloop.story import RATES

Row = dict[str, Estimate]
_NO_STATE, _NO_PREDICT = "the method has no state", "the method has no predict"
_FIDELITY = ("auc_continue", "auprc_comment", "norm_mae_log_dwell", "ece_behavior")
_CREDIT = ("culprit_event_f1", "state_field_f1", "credit_ndcg", "repair_gain_correlation")


def row(sample: Sample, subject: str) -> Row:
    shared = _uplift(sample, subject) | _plans(sample, subject)
    if subject == ORACLE:
        return shared
    probes = {"selectivity": _selectivity, "trust": _trust, "story": _story, "credit": _credit}
    for probe, part in probes.items():
        figures, broken = part(sample, subject), Estimate.missing("the method failed when this was measured")
        shared |= dict.fromkeys(figures, broken) if sample.has(subject, f"{probe} failed") else figures
    return shared | _encoder(sample, subject)


def _uplift(sample: Sample, subject: str) -> Row:
    no_state, sees_all = Estimate.missing(_NO_STATE), Estimate.missing("the oracle uses no feedback")
    return {
        "ncfu": sample.ncfu(subject, "return", "return"),
        "ncfu_update": sample.ncfu(subject, "update", "update") if sample.has(subject, "update") else no_state,
        "ncfu_blind": sample.ncfu(subject, "blind", "return") if sample.has(subject, "blind") else sees_all,
        "dynamic_return": sample.mean(subject, "return"),
        "regret_to_oracle": sample.mean(ORACLE, "return") - sample.mean(subject, "return"),
        "retention": sample.mean(subject, "retention"),
    }


def _plans(sample: Sample, subject: str) -> Row:
    return {
        "expectation_alignment": sample.rate(subject, "matched", "created", "no expectation was created"),
        "direct_generation_diversity": sample.measured(subject, "direct_generation_diversity", "there were no plans"),
        "counterfactual_separation": sample.rate(subject, "separation", "triples", "no reward was predicted"),
    }


def _selectivity(sample: Sample, subject: str) -> Row:
    gain, harm = (sample.rate(subject, f"probe {part}", "probes", "", "probes") for part in ("gain", "harm"))
    return {"selectivity": gain - harm, "probe_gain": gain, "anti_probe_harm": harm}


def _trust(sample: Sample, subject: str) -> Row:
    def share(outcome: str) -> Estimate:
        rate = sample.rate(subject, outcome, f"{outcome} trials", "no planted wish had a clear effect", "sampled")
        return replace(rate, trials=True)

    return {
        "rollback_success": share("repaired"),
        "behavioral_scar_rate": share("lingering"),
        "contamination_leakage": share("leaked"),
    }


def _story(sample: Sample, subject: str) -> Row:
    lacking = "its plans declare no such events"
    rates = {rate: sample.rate(subject, rate, f"{rate} claims", lacking, "sampled") for rate in RATES}
    checked = [rate for rate in rates.values() if rate.n] or list(rates.values())
    consistency = combined(lambda *each: 1 - _mean(*each), *checked)
    brief = {name: sample.rate(subject, name, "outlines", "there are no scenes", "sampled") for name in PLAN_METRICS}
    if sample.has(subject, "unreadable"):
        brief = dict.fromkeys(brief, Estimate.missing("a plan's scene could not be read"))
    direct = sample.rate(subject, "direct", "traces", NO_TRACE, "sampled")
    return {
        "no_reranking_compliance": direct,
        "story_consistency": replace(consistency, n=sum(rate.n for rate in checked)),
        **rates,
        **brief,
    }


def _encoder(sample: Sample, subject: str) -> Row:
    def per_claim(quantity: str) -> Estimate:
        return sample.rate(subject, quantity, "claims", "no confidence was stated")

    behaviour = {name: sample.measured(subject, name, _NO_PREDICT) for name in (*_FIDELITY, "base_rate_fidelity")}
    calibration = combined(
        lambda *gaps: np.abs(gaps).sum(axis=0), *(per_claim(f"error {each}") for each in range(BINS))
    )
    parts = {
        "behavior_fidelity": combined(fidelity.weighed, *(behaviour[name] for name in _FIDELITY)),
        "state_delta_cosine": sample.rate(subject, "cosine", "states", _NO_STATE),
        "counterfactual_consistency": sample.rate(subject, "ordered", "pairs", "no reward was predicted"),
        "ece": combined(_mean, calibration, behaviour["ece_behavior"]),
    }
    return {
        "encoder_state_score": combined(encoder.weighed, *parts.values()),
        **parts,
        **behaviour,
        "preference_cosine": sample.rate(subject, "preference cosine", "states", _NO_STATE),
        "calibration_ece": calibration,
        "brier_score": per_claim("brier"),
        "brier_base_rate": combined(lambda right: right * (1 - right), per_claim("right")),
    }


def _credit(sample: Sample, subject: str) -> Row:
    def parts(prefix: str) -> list[Estimate]:
        def mean(quantity: str, per: str = "explained") -> Estimate:
            lacking = "no event moved the plan" if sample.has(subject, per) else "the method has no explain"
            return sample.rate(subject, prefix + quantity, prefix + per, lacking, "sampled")

        correlation = combined(_pearson, *map(mean, MOMENTS))
        correlation = replace(correlation, reason=correlation.reason or "credit or reward did not vary")
        return [mean("event f1"), mean("field f1"), mean("ndcg", "ranked"), correlation]

    own, exact = parts(""), parts("exact ")
    return {
        "feedback_credit_assignment": combined(_mean, *own),
        **dict(zip(_CREDIT, own, strict=True)),
        "leave_one_out_credit": combined(_mean, *exact),
    }


def _mean(*parts: Floats) -> Floats:
    mean: Floats = np.mean(np.broadcast_arrays(*parts), axis=0)
    return mean


def _pearson(x: Floats, y: Floats, xx: Floats, yy: Floats, xy: Floats) -> Floats:
    spread = (xx - x * x) * (yy - y * y)
    correlation: Floats = ((xy - x * y) / np.sqrt(np.where(spread > 1e-12, spread, np.nan))).clip(-1, 1)
    return correlation
