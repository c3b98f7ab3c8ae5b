"""Holding plans against a brief, with no model and no network."""

from readerloop.checks.plan.declarations import PLAN_METRICS
from readerloop.checks.plan.inputs import check_plan

__all__ = ["PLAN_METRICS", "check_plan"]
