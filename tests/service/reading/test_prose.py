import re

from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop.service.reading.prose import prose

PIECES = ["<script>", "<a href=x>", "![a](b)", "[a](b)", "<http://a>", "&lt;", "*", "**", "# ", "`", "\\", "\n", "x "]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_a_model_can_make_no_tag_but_those_of_plain_prose(text):
    assert set(re.findall("</?(.*?)>", prose(text, None))) <= {"p", "em", "strong", "h2", "hr", "br"}


def test_a_first_sentence_is_not_taken_for_a_heading():
    assert "Chapter one of" in prose("Chapter one of the rules was short.\n\nIt said no.", None)
