import pytest


@pytest.fixture
def plan_with():
    """Makes a plan of one scene with these actions."""

    def make(*actions, theme="grief", **top):
        return {"arcs": [{"theme": theme, "scenes": [{"beats": [{"action": action} for action in actions]}]}], **top}

    return make
