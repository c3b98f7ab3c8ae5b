import re

from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop.service.reading.prose import prose

TAGS = {"p", 'p class="lines"', "em", "strong", "h2", 'h2 class="lines"', "hr", "br", "blockquote", "code"}
PIECES = [
    "<script>",
    "<a href=x>",
    "![a](b)",
    "[a](b)",
    "<http://a>",
    "&lt;",
    "*",
    "**",
    "# ",
    "`",
    "\\",
    "\n",
    "x ",
    ">",
]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_a_model_can_make_no_tag_but_those_of_plain_prose(text):
    assert set(re.findall("</?(.*?)>", prose(text, None))) <= TAGS


def test_letters_verse_dashes_and_quotes_are_set_as_in_a_book():
    text = (
        """"*Don't* tell 'em--" she said. "'Go.'"\n\n> Dear Mara,\n> Come.\n\n- salt\n\n`Wren`\n\n""" + ">" * 30 + "x"
    )
    assert prose(text, None).replace("\n", "") == (
        "<p>“<em>Don’t</em> tell ’em—” she said. “‘Go.’”</p>"
        '<blockquote><p class="lines">Dear Mara,<br>Come.</p></blockquote>'
        '<p class="lines">- salt</p><p><code>Wren</code></p><blockquote><p>x</p></blockquote>'
    )


def test_a_first_sentence_is_not_taken_for_a_heading():
    assert "Chapter one of" in prose("Chapter one of the rules was short.\n\nIt said no.", None)
