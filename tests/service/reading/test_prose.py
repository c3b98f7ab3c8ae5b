import re

from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop.core.records import Feedback
from readerloop.service.reading.limits import limits_in
from readerloop.service.reading.prose import prose

PIECES = ["<script>", "<a href=x>", "![a](b)", "[a](b)", "<http://a>", "&lt;", "*", "**", "# ", "`", "\\", "\n", "x "]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_a_model_can_make_no_tag_but_those_of_plain_prose(text):
    assert set(re.findall("</?(.*?)>", prose(text, None))) <= {"p", "em", "strong", "h2", "hr", "br"}


def test_a_first_sentence_is_not_taken_for_a_heading():
    assert "Chapter one of" in prose("Chapter one of the rules was short.\n\nIt said no.", None)


@settings(max_examples=60)
@given(st.text(st.sampled_from("ab no,\n.-\u200b\u202e\0蜘"), max_size=120))
def test_whatever_is_typed_as_a_limit_can_be_stored(answer):
    wishes = [{"kind": "limit", "subject": each} for each in limits_in(answer).subjects]
    assert len(Feedback(event_id="e", reader="r", chapter=0, wishes=wishes).wishes) == len(wishes)
