"""Holding plans against a brief, with no model and no network."""

from readerloop.checks.plan.gate import check_plan
from readerloop.checks.plan.semantic_score import PLAN_METRICS

__all__ = ["PLAN_METRICS", "check_plan"]
