"""Holding plans against a brief, with no model and no network."""

from readerloop.plancheck.declarations import PLAN_METRICS
from readerloop.plancheck.inputs import check_plan

__all__ = ["PLAN_METRICS", "check_plan"]
