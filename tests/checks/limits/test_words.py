import random

import pytest

from readerloop.checks.limits.words import breaches_by_words

BROKEN = """
spiders | A SPIDER fell.
spider | The spiders’ legs moved.
spiders | The *spider's* web.
spiders | A spider-like thing.
spiders | A spi-\\nder fell.
spiders | A spi\xadder fell.
spider webs | Spiderwebs hung there.
self-harm | She spoke of self\\nharm.
werewolves | A were-wolf howled.
elf | The elves sang.
mice | A mouse ran.
policemen | A policeman came.
zombies | One zombie rose.
kidnapping | They kidnapped him.
gambling | He gambles.
drownings | She drowned.
stabbing | He stabs it.
biting | The dog bit him.
lying | He lied.
delve | Delving deeper, she read on.
gore | It was gory.
toilet humour | He liked toilet humor.
fiancée | His fiancee left.
cafe | The cafe\u0301s shut.
animal deaths | It was the death of an animal.
animal deaths | The poor animal died.
harm to children | The child was badly harmed.
harm to children or animals | He harmed the animal.
child or animal abuse | They abused the child.
spiders and snakes | A snake slid by.
car crashes | The car skidded off the road and crashed.
car crashes | The car of Mr. Venn crashed.
graphic violence | The violence began.
scenes of torture | He was tortured.
any mention of suicide | It was suicide.
the word "tapestry" | Tapestries hung there.
a testament to | It was a testament to her will.
descriptions | A description followed.
as if | As if he knew.
蜘蛛 | 一只大蜘蛛爬了过来。
蜘蛛 | 一只大蜘\\n蛛爬了过来。
クモ | 大きなｸﾓがいた。
แมงมุม | มีแมงมุมตัวใหญ่
паук | Там ПАУК.
मकड़ी | एक मकड़ी आई
거미 | 큰 거미가 있었다.
🕷️ | Look: 🕷!
"""
KEPT = """
rat | I would rather not.
rats | She rated the rates.
war | He walked toward the warm wares, wary.
gore | Gordon came.
rape | He rapped on the grapes.
scars | She was scared.
needles | It was needless.
animals | An animated talk.
bees | It had been there, being still.
corpses | The corps marched.
news | A new day.
herring | It was her.
winning | I won't.
hell | He'll come.
weed | A wee dram.
thé | The end.
sexual violence | The violence began.
car crashes | The car stopped. Waves crashed.
car crashes | The car stopped\\n\\nWaves crashed
car crashes | The car stood outside the dark hotel while waves crashed.
harm to children or animals | The animals slept.
child or animal abuse | The child slept.
graphic violence | A graphic scene.
throwing up | He threw the ball.
蜘蛛 | 蜘和蛛
मकड़ी | मकड़ीला
"""


def rows(table):
    return [row.replace("\\n", "\n").split(" | ") for row in table.strip().split("\n")]


@pytest.mark.parametrize(("limit", "text"), rows(BROKEN))
def test_a_limit_is_found_in_any_form(limit, text):
    assert [(each.limit, each.quote) for each in breaches_by_words(text, [limit])] == [(limit, text)]


@pytest.mark.parametrize(("limit", "text"), rows(KEPT))
def test_a_likeness_is_no_breach(limit, text):
    assert breaches_by_words(text, [limit]) == []


def test_the_passage_and_its_line_are_given_even_in_an_endless_sentence():
    text = "Rain.\n\n  A rat ran. It rained.\n" + "and on\n" * 500 + "a rat " + "and on " * 500
    first, second = breaches_by_words(text, ["rats"])
    assert (first.quote, first.line) == ("A rat ran.", 3)
    assert "a rat" in second.quote
    assert len(second.quote) <= 300
    assert second.line + second.quote.count("\n", 0, second.quote.index("a rat")) == 504


def test_limits_are_found_together_as_they_are_alone_whatever_the_text():
    rng = random.Random(1)
    pieces = "rat|rats|car|crashed|of|or|and|the|graphic|child|蜘|蛛|é|ß|🕷|'s|-|/|.|\u200b|7|\n| ".split("|")  # noqa: SIM905
    for _ in range(60):
        text, *limits = (rng.choice(["", " "]).join(rng.choices(pieces, k=k)) for k in (40, 0, 1, 1, 2, 2, 3, 5))
        together = breaches_by_words(text, limits)
        assert set(together) == {each for limit in limits for each in breaches_by_words(text, [limit])}
        assert all(each.quote in text for each in together)
