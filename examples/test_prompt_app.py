"""The audit as a test of your own. Run `pytest` in this folder."""

from prompt_app import Adapter

from readerloop.testing import assert_audit


def test_feedback_arrives_stays_private_and_can_be_undone():
    assert_audit(Adapter)
