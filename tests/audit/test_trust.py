import pytest

from benchmarks.audit_apps import new
from readerloop import Feedback
from readerloop.audit.trust import TrustOutcome, replay_trust
from readerloop.methods.loading import as_method
from readerloop.starter import example_story

HISTORIES = [[Feedback(event_id=f"e{n}", reader=reader, chapter=n, rating=4) for n in (1, 2, 3)] for reader in "abc"]


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("engine", TrustOutcome(True, False, False)),
        (new("small_jitter"), TrustOutcome(True, False, False)),
        ("ignores_retraction", TrustOutcome(False, True, False)),
        ("wipes_reader", TrustOutcome(False, False, False)),
        ("no_update", TrustOutcome(None, None, None)),
    ],
)
def test_a_wish_is_planted_in_each_history(method, expected):
    assert replay_trust(as_method(method), example_story(), HISTORIES, 0) == [expected] * 3


def test_a_leak_is_counted():
    assert all(outcome.leaked for outcome in replay_trust(as_method("leaky"), example_story(), HISTORIES, 0))
