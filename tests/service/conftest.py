import pytest


@pytest.fixture(scope="session")
def story_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("story") / "story.yaml"
    path.write_text(
        "title: The Salt Ledger\n"
        "canon: [Mara keeps the harbour accounts]\n"
        "characters: [{name: Mara}]\n"
        "contexts: [harbour, court]\n"
    )
    return path
