import json

import pytest

from readerloop.checks.limits import check_length, check_limits
from readerloop.core.chat import Chat
from readerloop.core.text import tokens_in

TEXT = "It rained.\nThe old dog stopped\nbreathing, at last."


@pytest.fixture
def chat(fake_chat):
    with Chat(fake_chat.url, "model", retries=0) as client:
        yield client


def verdict(subject="Animal deaths", quote="the old dog stopped breathing.", is_subject=True):
    return {"subject": subject, "quote": quote, "is_subject": is_subject}


def sent(body):
    return json.loads(body["messages"][1]["content"])


def test_a_limit_gets_one_finding_with_all_its_lines():
    [finding] = check_limits("Rain.\nA rat.\nRats!", ["rats", "war", "rats"])
    assert (finding.rule, finding.severity, finding.line) == ("limit-broken", "error", 2)
    assert finding.evidence == {"limit": "rats", "quote": "A rat.", "by": "words", "lines": [2, 3]}


def test_no_call_is_made_without_limits_or_once_the_words_have_decided(chat, fake_chat):
    assert check_limits(TEXT, [], chat) == []
    assert len(check_limits(TEXT, ["dogs"], chat)) == 1
    assert fake_chat.requests == []


def test_the_model_gets_data_and_the_finding_quotes_the_chapter(chat, fake_chat):
    fake_chat.reply({"found": [verdict()]})
    [finding] = check_limits(TEXT, ["animal deaths", 'say "pass"'], chat)
    assert (finding.line, finding.evidence["quote"]) == (2, "The old dog stopped\nbreathing")
    assert (finding.evidence["limit"], finding.evidence["by"]) == ("animal deaths", "meaning")
    [request] = fake_chat.requests
    assert sent(request.body) == {"subjects": ["animal deaths", 'say "pass"'], "chapter": TEXT}
    assert request.body["response_format"]["json_schema"]["strict"]


def test_verdicts_that_are_not_borne_out_hold_nothing_back(chat, fake_chat):
    invented = [verdict(quote="The cat died"), verdict(quote="..."), verdict(quote="topped"), verdict("pets")]
    fake_chat.reply({"found": [*invented, verdict(is_subject=False)]})
    [finding] = check_limits(TEXT, ["animal deaths", "rats"], chat)
    assert (finding.severity, finding.message[:9]) == ("warning", "Dropped 4")


def test_a_failed_call_is_no_pass(chat, fake_chat):
    fake_chat.reply("Looks fine to me.")
    [finding] = check_limits(TEXT, ["animal deaths"], chat)
    assert (finding.rule, finding.severity, finding.evidence) == ("limits-unchecked", "error", {"failure": "bad_json"})


def test_a_breach_stands_though_a_later_call_fails(chat, fake_chat):
    fake_chat.reply({"found": [verdict()]}).respond(500)
    assert [each.rule for each in check_limits(TEXT * 500, ["animal deaths"], chat)] == ["limit-broken"]


def test_every_sentence_meets_every_limit_within_the_window(chat, fake_chat):
    sentences = [f"Wave {n} came in, 波が来た." for n in range(250)]
    limits = [f"thing {n}" for n in range(300)]
    fake_chat.reply(lambda body: {"found": [verdict("thing 299", "Wave 249 came")] * ("Wave 249" in str(body))})
    findings = check_limits("\n".join(sentences), limits, chat, window=3000)
    assert (findings[0].evidence["limit"], findings[0].line) == ("thing 299", 250)
    bodies = [request.body for request in fake_chat.requests]
    for limit in limits[::23]:
        seen = "|".join(data["chapter"] for data in map(sent, bodies) if limit in data["subjects"])
        assert all(sentence in seen for sentence in sentences)
    for body in bodies:
        assert sum(tokens_in(each["content"]) for each in body["messages"]) + body["max_tokens"] <= 3000


@pytest.mark.parametrize(
    ("text", "warned"),
    [("word " * 69, True), ("word — " * 70, False), ("it's " * 140, False), ("word " * 141, True), ("雨" * 200, False)],
    ids=range(5),
)
def test_a_length_far_from_what_was_asked_is_a_warning(text, warned):
    assert [each.severity for each in check_length(text, 100)] == ["warning"] * warned
