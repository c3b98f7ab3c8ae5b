import pytest

from readerloop import check_plan


def negations(result):
    return [finding for finding in result.findings if finding.rule == "canon-negated"]


@pytest.mark.parametrize(
    ("entry", "action", "default", "literal"),
    [
        ("Mara owns a compass", "She has NO\n compasses", 1, 1),
        ("Mara owns a compass", "no, compass in hand", 0, 0),
        ("Mara owns a compass", "She is without a compass", 0, 0),
        ("Mara owns a compass", "It is not impossible compass work", 1, 1),
        ("Mara owns a compass", "Whenever Mara sings", 0, 1),
        ("Mara owns a map", "She has no map", 0, 0),
        ("Mara cannot swim", "She will never swim", 0, 1),
        ("Mara can’t swim", "She will never swim", 0, 1),
        ("The piano keys are hers", "She has no keys", 1, 1),
        ("There is no magic in Oster", "A world without Oster", 1, 1),
        ("Élodie keeps the inn", "They leave without E\u0301lodie", 1, 1),
        ("Élodie keeps the inn", "They leave without Elodie", 0, 0),
        ("Ольга keeps the inn", "They leave without ОЛЬГА", 1, 1),
        ("Mara is dead", "They sail without Mara", 0, 1),
        ("Mara is dead", "Mara is not dead", 1, 1),
        ("Mara is not dead", "They sail without Mara", 1, 1),
        ("Mara and Benno drowned in the storm", "There is no Benno to ask", 0, 1),
        ("Mara drowned in the storm", "There was no storm", 1, 1),
        ("Benno killed Mara at the pier", "A feast without Mara", 0, 1),
        ("Mara's father is dead", "She has no father", 0, 1),
        ("Mara lost her compass", "She has no compass", 0, 1),
        ("Mara has not lost hope. She owns a compass", "She has no compass", 1, 1),
        ("Mara does not own a compass", "She has no compass", 0, 1),
        ("The town has no ships or horses", "They flee with no horses", 0, 1),
        ("The bridges were destroyed", "There is no bridge to cross", 0, 0),
        ("The bridge was destroyed", "It was never destroyed", 1, 1),
        ("Magic does not exist in Oster", "She has no magic", 0, 1),
        ("Mara is unable to swim", "She cannot swim", 0, 1),
        ("The compass never fails", "She has no compass", 1, 1),
        ("The किताब is lost", "She has no किताबें", 0, 1),
    ],
)
def test_violations(plan_with, entry, action, default, literal):
    for is_literal, count in [(False, default), (True, literal)]:
        result = check_plan(plan_with(action), {"canon": [entry]}, literal=is_literal)
        assert (result.figure("canon_violation_count").value, result.passed) == (count, not count)


@pytest.mark.parametrize(
    "absence",
    [
        {"canon": ["Mara Venn keeps the accounts", "Mara died in chapter 3"]},
        {"canon": ["Mara Venn keeps the accounts"], "characters": [{"name": "Mara Venn", "status": "exiled"}]},
    ],
)
def test_being_without_the_absent_goes_against_no_entry(plan_with, absence):
    assert check_plan(plan_with("They sail without Mara"), absence).passed
    assert not check_plan(plan_with("They keep no accounts"), absence).passed


def test_each_place_is_reported_and_the_entry_counts_once(plan_with):
    canon = [{"id": "kit", "statement": "Mara owns a compass"}]
    result = check_plan(plan_with("No compass, no compass", "She goes without compass"), {"canon": canon})
    assert [(f.evidence["entry"], f.evidence["match"], f.evidence["quote"]) for f in negations(result)] == [
        ("kit", "no compass", "No compass, no compass"),
        ("kit", "without compass", "She goes without compass"),
    ]
    assert result.figure("canon_violation_count").value == 1


@pytest.mark.parametrize("padding", ["The Road goes on. ", "Die Straße. "])
def test_a_long_text_is_quoted_around_the_match(plan_with, padding):
    (finding,) = negations(check_plan(plan_with(padding * 99 + "no compass " + padding * 99), {"canon": ["compass"]}))
    assert "no compass" in finding.evidence["quote"]
    assert len(finding.evidence["quote"]) < 200


@pytest.mark.parametrize(
    ("match", "actions", "severities"),
    [
        ("Not  Alone", ["She is not alone"], ["note"]),
        ("not alone", ["She is not alone", "She is never alone"], ["note", "error"]),
        ("not alone in her dream", ["She is not alone in her dream, and not alone by day"], ["note", "error"]),
        ("not alone", ["She is never alone and not alone"], ["error", "note"]),
        ("not swim", ["She cannot swim"], ["note"]),
        ("cannot swim", ["She cannot swim", "She does not swim"], ["note", "error"]),
    ],
)
def test_a_waiver_excuses_its_own_match_only(plan_with, match, actions, severities):
    waiver = {"rule": "canon-negated", "match": match, "reason": "The twist"}
    brief = {"canon": ["Mara will swim alone"], "waivers": [waiver]}
    result = check_plan(plan_with(*actions), brief)
    assert [finding.severity for finding in negations(result)] == severities
    assert all(("The twist" in f.message) == (f.severity == "note") for f in negations(result))
    assert result.passed == ("error" not in severities)
    assert not check_plan(plan_with(*actions), brief, literal=True).passed


@pytest.mark.parametrize(
    ("rule", "match", "hint"),
    [("canon-negatd", "not alone", "'canon-negated'"), ("canon-negated", "alone", "negation")],
)
def test_a_waiver_that_can_excuse_nothing_is_warned_of(plan_with, rule, match, hint):
    brief = {"canon": ["Mara lives alone"], "waivers": [{"rule": rule, "match": match, "reason": "The twist"}]}
    result = check_plan(plan_with("She is not alone"), brief)
    (warning,) = (finding for finding in result.findings if finding.severity == "warning")
    assert hint in warning.message
    assert not result.passed


def test_an_entry_without_keywords_is_said_to_be_unchecked(plan_with):
    result = check_plan(plan_with("no map"), {"canon": ["Al has a map", "Winter grips Oster"]})
    assert [f.evidence["quote"] for f in result.findings if f.rule == "canon-unchecked"] == ["Al has a map"]
    assert result.figure("canon_respect").n == 2


@pytest.mark.parametrize(
    ("fact", "gone"),
    [
        ("Mara is dead", True),
        ("Mara drowned three years ago", True),
        ("Mara was killed by the duke", True),
        ("Mara left the crew", True),
        ("Mara lost her compass in the storm", False),
        ("Mara killed Tobias", False),
        ("Mara left the key with Tobias", False),
    ],
)
def test_only_someone_who_is_gone_can_be_done_without(plan_with, fact, gone):
    result = check_plan(plan_with("They sail without Mara"), {"canon": ["Mara owns the Gull", fact]})
    assert (not negations(result)) == gone


@pytest.mark.parametrize(
    ("action", "violated"),
    [
        ("Petra is not dead", False),
        ("Ivo is not dead", True),
        ("He is not dead", True),
        ("Petra is not alive", True),
        ("They will not leave without Petra", False),
        ("Nobody sails without Petra", False),
        ("They do not wait and leave without Petra", True),
        ("They leave without Petra", True),
    ],
)
def test_a_double_negation_or_one_about_someone_else_is_no_violation(plan_with, action, violated):
    result = check_plan(plan_with(action), {"canon": ["Ivo is dead", "Petra is alive"]})
    assert bool(negations(result)) == violated
