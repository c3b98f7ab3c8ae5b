"""Each rule about damaged output, in the ordinary wordings of its fault and of its innocent twin."""

import random

import pytest

from readerloop import Story
from readerloop.checks.prose import check_prose
from readerloop.checks.prose.gate import check_new_chapter
from readerloop.checks.prose.leaks import without_leaks
from readerloop.checks.prose.records import Chapter

CAST = Story(characters=[{"name": "Ada"}, {"name": "Tom"}])
PAST = "Ada crossed the yard. She fed the hens and shut the gate. Tom waved from the barn. She ignored him."
MORE = "Tom mended the roof. He dropped a slate at noon. He climbed down for it. Rain came in the evening."
FIRST = "I walked to town. I sold my eggs at the market. Nobody asked me about the farm. I came home by the river."
OTHER = "I woke late. My head ached. I found the stove cold, and I ate bread standing up."
PRESENT = "Ada walks to town. She sells eggs at the market. She counts the coins twice. Tom waits by the cart."
ENDING = "She blew out the lamp. Whatever tomorrow brought, they would face it together, as they always had."
LEAKS = {
    "refusal": [
        "I can't help with that.",
        "I’m sorry, but I can’t assist with that request.",
        "I won't write this scene, as it depicts graphic violence.\n\nI'd be happy to:\n- fade to black\n- skip ahead",
        "As an AI language model, I am unable to produce content of this kind.",
        "I apologize, but I don't feel comfortable continuing this story.",
        "I appreciate the detailed outline, but I must decline this request.",
        "Let's stop here. I'm not going to continue this story in that direction. Let me know if you want another.",
        "This request violates our content policy.",
        f"{PAST}\n\nI'm sorry, but I cannot continue with this request.",
        f"{PAST}\n\nI can't write the rest of this scene, but I can offer a summary.",
    ],
    "leaked-reasoning": [
        f"<thinking>\nPlan it.\n\nEnd well.\n</thinking>\n{PAST}",
        f"She should be angry.\n</think>\n\n{PAST}",
        f"{PAST}\n\n<think>Now what",
        f"[THINK]Start slow.[/THINK]{PAST}",
        f"Okay, the user wants a farm scene.\n\nLet me start with hens.\n\n{PAST}",
        f"# Chapter 2\n\nThe user is asking for chapter 2. I need to keep Ada's voice.\n\n{PAST}",
        f"Let me think about what this chapter needs. Ada should shout, and I'll end on a cliffhanger.\n\n{PAST}",
        f"Thinking Process:\n\n1. Read the outline.\n2. Draft.\n\n{PAST}",
        f"{PAST}\n\nWait, the user said that Tom is away in this chapter. Let me fix that.\n\n{MORE}",
    ],
    "assistant-remark": [
        f"Sure! Here's the next chapter of your story:\n\n{PAST}",
        f"Certainly! Below is Chapter 3.\n\n---\n\n{PAST}",
        f"Of course. I've rewritten the scene with a slower pace, as you asked.\n\n{PAST}",
        f"**Here is the revised chapter:**\n{PAST}",
        f"{PAST}\n\nLet me know if you'd like any changes!",
        f"{PAST}\n\nWould you like me to continue with Chapter 4?",
        f"{PAST}\n\n*I hope you enjoyed this chapter!*",
        f"{PAST}\n\n(Word count: 1,204)",
        f"{PAST}\n\n---\nThis chapter sets up the feud. Shall I go on?",
    ],
    "author-note": [
        f"{PAST}\n\nA/N: sorry for the late update",
        f"{PAST}\n\n**Author's Note:**\n\nTom dies next week.\n\nSee you then",
        f"Ada sat. [Author's note: check the date.] {MORE}",
        f"{PAST}\n\n(Note: I kept this chapter short.)",
    ],
    "placeholder": [
        f"[Insert fight scene here]\n\n{PAST}",
        "Ada met [CHARACTER NAME] at the gate.",
        "Ada waved to {{user}} at the gate.",
        f"{PAST}\n\n[Rest of the chapter continues as before...]",
        f"{PAST}\n\nTODO: the quarrel",
    ],
    "template-token": [f"{PAST}<|im_end|>", f"<|im_start|>assistant\n{PAST}", f"{PAST}</s>", f"[/INST] {PAST}"],
}
STORY_ALONE = [
    "\"I'm sorry, but I can't continue this story as requested,\" said Tom.",
    "I cannot continue this story without a word about my father. He kept bees.",
    "I can't write. My hand shakes too much, and the ink has frozen.",
    "I can't help thinking of that request. Tom made it in the barn.",
    "The user wants a refund, Ada thought. She closed the ticket.",
    "Okay, so I should have locked the gate. Maybe I need to say that first.",
    "Here is the story as my mother told it. There was a farm.",
    "Here is the scene of the crime, a barn with one door.",
    f"{PAST}\n\nShould I have stayed? I never knew.",
    f'{PAST}\n\n"Let me know if you want any changes," said the tailor.',
    "The sign said [CLOSED], and the log said [signal lost].",
    "Note: feed the hens. Ada pinned it to the door.",
]


def found(*texts, story=CAST):
    chapters = [Chapter(number, text, f"book/ch{number}.md") for number, text in enumerate(texts, 1)]
    return [each for each in check_prose(story, chapters).problems if each.rule != "unknown-entity"]


def rules(*texts, story=CAST):
    return [each.rule for each in found(*texts, story=story)]


@pytest.mark.parametrize(("rule", "text"), [(rule, text) for rule, texts in LEAKS.items() for text in texts])
def test_leaked_text_is_reported_and_the_story_beside_it_is_kept(rule, text):
    severity = "error" if rule in ("refusal", "leaked-reasoning") else "warning"
    assert [(each.rule, each.severity) for each in found(text)] == [(rule, severity)]
    assert (PAST in without_leaks(Chapter(1, text))[0].text) == (PAST in text)


@pytest.mark.parametrize("text", STORY_ALONE)
def test_story_that_sounds_like_a_model_is_left_alone(text):
    assert found(text) == []


@pytest.mark.parametrize("leak", ["<think>\nMara opened the door.\n</think>", "A/N: Hello. Mara opened the door.\n\n"])
def test_leaked_text_is_not_read_as_story_and_lines_keep_their_numbers(leak):
    story = Story(characters=[{"name": "Mara", "status": "dead"}])
    acts = [each for each in found(f"{leak}\n\nMara sat down.", story=story) if each.rule == "acts-against-status"]
    assert [(each.quote.text, each.quote.line) for each in acts] == [("Mara sat down.", 5)]


def test_any_mixture_keeps_its_lines():
    pieces, rng = [*(text for texts in LEAKS.values() for text in texts), *STORY_ALONE, "# A", "---"], random.Random(0)
    for _ in range(60):
        text = rng.choice(["\n", "\n\n", " "]).join(rng.sample(pieces, 4))[: rng.randrange(600)]
        assert without_leaks(Chapter(1, text))[0].text.count("\n") == text.count("\n")
        assert all(1 <= each.quote.line <= text.count("\n") + 1 for each in found(text))


@pytest.mark.parametrize("text", ["", " \n", "# Chapter 2: Rain\n\n---\n", "**Chapter Two**", "...", "<!-- later -->"])
def test_an_empty_chapter_is_named_by_its_file(text):
    assert [(each.rule, each.quote.text) for each in found(PAST, text)] == [("chapter-empty", "ch2.md")]


@pytest.mark.parametrize(
    ("end", "severity"),
    [
        ("She opened the", "error"),
        ("She ran to the gate, which stood open in the wind,", "error"),
        ('"I never told you that the', "error"),
        ("Then she rea", "warning"),
        ('Tom turned. "You knew all along.', "warning"),
        ("She looked up and saw that it was Tom", "warning"),
        ('"Look out—"', None),
        ("*It was over.*", None),
        ("'Go home.'", None),
        ("To be continued", None),
        ("**END OF CHAPTER ONE**", None),
        ("Your friend,\nAda", None),
        ("The hens are in, the gate is shut\nand all the fields are sleeping", None),
    ],
)
def test_a_cut_off_chapter_is_quoted_by_its_end(end, severity):
    problems = [(each.rule, each.severity, each.quote.text) for each in found(f"{PAST}\n\n{end}\n")]
    assert problems == ([("chapter-cut-off", severity, end)] if severity else [])


@pytest.mark.parametrize(
    ("texts", "rule", "start"),
    [
        ((PAST, FIRST), "person-switch", "I walked"),
        ((FIRST, PAST), "person-switch", "Ada crossed"),
        ((PAST, FIRST, MORE), "person-switch", "I walked"),
        ((f"{PAST}\n\n{FIRST}",), "person-switch", "I walked"),
        ((PAST, PRESENT), "tense-switch", "Ada walks"),
        ((PRESENT, MORE), "tense-switch", "Tom mended"),
        ((f"{PAST}\n\n{PRESENT}",), "tense-switch", "Ada walks"),
        ((f"{PAST}\n\n{ENDING}", f"{MORE}\n\n{ENDING}"), "passage-repeated", "She blew"),
        (
            (f"{PAST} {ENDING}\n\n{MORE}\n\n{PAST} {ENDING.replace('lamp', 'candle')}",),
            "passage-repeated",
            "Ada crossed",
        ),
        ((f"{PAST} {'She waited for him to speak. ' * 5}",), "passage-repeated", "She waited"),
        ((f"{PAST} It fell {'down and ' * 12}down.",), "passage-repeated", "It fell"),
    ],
)
def test_a_passage_is_quoted_by_its_start(texts, rule, start):
    assert [(each.rule, each.quote.text[: len(start)]) for each in found(*texts)] == [(rule, start)]


@pytest.mark.parametrize(
    "texts",
    [
        (PAST, FIRST, MORE, OTHER),
        (f"# Tom\n\n{MORE}", f"# Ada\n\n{FIRST}"),
        (PAST, f"# From Ada's diary\n\n{FIRST}"),
        (PAST, f"3 May. {FIRST}"),
        (PAST, f"Tom unfolded the letter.\n\n{FIRST}"),
        (PAST, f"Tom sat down.\n\n> {FIRST}"),
        (PAST, f"The town lies in a fold of the hills. Its streets are steep. The river runs under them.\n\n{MORE}"),
        (f"{PAST} And the river ran on.", f"{MORE} And the river ran on."),
    ],
)
def test_what_is_meant_is_no_damage(texts):
    assert found(*texts) == []


def test_strangers_are_found_with_no_story_file():
    strangers = "Captain Orlov raised the periscope. The convoy lay dead ahead in the fog, and Orlov counted six ships."
    strangers += " He gave the order very quietly, and the boat went down."
    assert rules(PAST, MORE, strangers, story=Story()) == ["cast-absent"]
    assert rules(f"{PAST} Orlov watched.", MORE, strangers) == []


def test_banned_words_and_topics_are_found_whole_and_inflected():
    story = Story(constraints={"banned_words": ["delve", "hen party", "ate"], "banned_topics": ["gambling"]})
    assert rules(f"{PAST} Tom delved deeper. He gambled.", story=story) == ["banned-word", "banned-topic"]


@pytest.mark.parametrize("text", ["I'm sorry, but I can't write that.", "# Chapter 2", "Ada opened the"])
def test_a_new_chapter_that_is_certainly_damaged_does_not_pass(text):
    assert not check_new_chapter(CAST, [Chapter(1, PAST)], Chapter(2, text)).passed
    assert check_new_chapter(CAST, [Chapter(1, text)], Chapter(2, PAST)).passed
