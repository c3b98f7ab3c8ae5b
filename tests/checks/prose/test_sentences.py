import pytest

from readerloop.checks.prose.records import Chapter
from readerloop.checks.prose.sentences import sentences_of

ACT = "Mara opened the door."


def narration(text, **fields):
    return [each.narration for each in sentences_of(Chapter(1, text, **fields)) if each.real]


@pytest.mark.parametrize(
    "text",
    [
        f"He was 5'9\" and thin. {ACT}",
        f"He was 5’9” and thin. {ACT} “Go,” he said.",
        f'A 12" pipe lay there. {ACT} It was 3" wide.',
        f'"He is 5\'9" and thin," she said. {ACT}',
        f'"Room 12" was all he said. {ACT}',
        f'"Go on, he said. {ACT}',
        f'"Go on, he said. {ACT}\n\n"No," she said.',
        f'"Go on. {ACT} "No," she said.',
        f'Go on," he said. {ACT}',
        f"'Course he did. {ACT}",
        f"It rained.\n\n```\nOFFLINE\n\n{ACT}\n\n```\nONLINE\n```\n",
        f"It rained.\n\n```text\n{ACT}\n\n```text\nONLINE\n```\n",
        f"```markdown\n{ACT}\n```",
        f"```\n{ACT}\n```",
        f"<!-- mend this\n\n{ACT}\n\n<!-- and this -->",
    ],
)
def test_a_stray_mark_hides_nothing_after_it(text):
    assert ACT in narration(text)


@pytest.mark.parametrize(
    "text",
    [
        f'"It was late. {ACT}\n\n"Then it rained."',
        f'"It was late.\n\n"It rained. {ACT}',
        f'"He was 5\'9" tall. {ACT}"',
        f"It rained.\n\n```\n{ACT}\n```\n",
        f"<!-- It rained.\n\n{ACT} -->",
    ],
)
def test_speech_code_and_comments_are_no_narration(text):
    assert ACT not in narration(text)


def test_a_chapter_s_title_may_open_a_flashback():
    assert narration(ACT, title="Chapter 4: Ten Years Earlier") == []
    assert narration(ACT, title="Chapter 4: Rain") == [ACT]
