from readerloop import Story


def test_a_context_that_is_not_declared_is_named_once():
    scenes = [{"context": "court"}, {"context": "harbor"}, {"context": "harbor"}, {}]
    (warning,) = Story(contexts=["harbour", "court"], outline={"arcs": [{"scenes": scenes}]}).warnings
    assert warning.rule == "unknown-context"
    assert "scenes[1].context" in warning.message
    assert "Did you mean 'harbour'?" in warning.message


def test_a_plan_given_as_the_story():
    assert [warning.rule for warning in Story(arcs=[{"theme": "debt"}]).warnings] == ["plan-as-story"]


def test_the_kind_of_an_event_may_be_in_any_case():
    story = Story(outline={"arcs": [{"scenes": [{"events": [{"kind": " ACTS.", "entity": "Mara"}]}]}]})
    assert (story.scene(1)["events"][0]["kind"], story.warnings) == ("acts", [])


def test_a_key_outside_its_section_still_counts():
    story = Story(banned_words=["suddenly"], resolution_emotion="relief", constraints={"max_scenes": 3})
    inside = {"banned_words": ["suddenly"], "max_scenes": 3}
    assert (story, story.warnings) == (Story(constraints=inside, emotion={"resolution_emotion": "relief"}), [])
    (warning,) = Story(max_scenes=4, constraints=inside).warnings
    assert warning.rule == "repeated-key"
