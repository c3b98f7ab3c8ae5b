import pytest

from readerloop import InputError, Story
from readerloop.starter.method import MyMethod
from readerloop.testing import assert_audit, assert_plan


class Scarred(MyMethod):
    retract = None


@pytest.mark.parametrize("method", [MyMethod, lambda story: MyMethod(story), "readerloop.starter.method:MyMethod"])
def test_a_clean_class_factory_or_name_passes(method):
    assert assert_audit(method, Story()).figure("rollback_success").value == 1


@pytest.mark.slow
def test_a_failed_audit_gives_the_findings():
    with pytest.raises(AssertionError, match=r"(?s)audit failed: behavioral_scar_rate.*retract ana"):
        assert_audit(Scarred)


def test_an_instance_is_refused():
    with pytest.raises(InputError, match="Pass its class"):
        assert_audit(MyMethod(Story()))


def test_a_plan_is_held_against_its_brief():
    brief = {"canon": ["Mara owns a compass"]}
    assert assert_plan({"arcs": [{"progression": "Mara sails by her compass"}]}, brief).passed
    with pytest.raises(AssertionError, match="canon-negated"):
        assert_plan({"arcs": [{"progression": "She has no compass"}]}, brief)
