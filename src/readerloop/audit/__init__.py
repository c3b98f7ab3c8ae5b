"""Replaying twin event logs into a method, to see whether feedback arrives, can be undone and stays private."""

from readerloop.audit.histories import TrustOutcome, replay_trust
from readerloop.audit.reranking import compliance

__all__ = ["TrustOutcome", "compliance", "replay_trust"]
