import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop import Story
from readerloop.checks.prose import canon_of, check_passages, check_prose, sentences_of
from readerloop.checks.prose.records import Chapter

STORY = Story(
    characters=[
        {
            "name": "Mara Venn",
            "attributes": {"eyes": "grey", "hair": "black", "age": 31, "sex": "female", "job": "clerk"},
            "relations": {"father": "Tobias Venn", "brother": "Tom"},
        },
        {"name": "Tobias Venn", "status": "dead", "since": 3},
        {"name": "Tom", "attributes": {"eyes": "blue", "beard": "red", "hand": "left"}},
        {"name": "Ines", "attributes": {"eyes": "green", "sex": "female"}},
        {"name": "the Heron", "status": "destroyed", "since": 2},
    ]
)
PARAGRAPH = Story(
    canon=[
        "Lila Rosen is a 19-year-old girl with long brown hair and green eyes. She is Oliver's younger sister. "
        "Oliver Rosen is a tall man in his twenties. He has short, curly black hair. Their mother Anne died last year. "
        "Beth Cole is Lila's best friend. She is 20 years old and has blue eyes."
    ]
)

BROKEN = """Tobias opened the door.
"Sit down," said Tobias.
'Sit down,' Tobias said.
At dawn Tobias walked to the quay.
Tobias, grinning broadly, poured the tea.
Tobias was standing by the window.
Tobias and Tom carried the chest upstairs.
Tom and Tobias carried the chest upstairs.
The door opened and Tobias came in.
Mara saw Tobias climbing the stairs.
Tobias's hand closed on her wrist.
Mara sat down. Her father poured the tea.
Tobias confronts the harbour master.
Tobias left the room.
Tobias called for more wine.
Tobias appeared in the doorway.
Tobias was at the table, eating.
Tom did not look up when Tobias entered.
Tobias was alive.
The Heron sailed into the bay.
Tom boarded the Heron.
Mara's blue eyes narrowed.
Mara narrowed her bright blue eyes.
Mara looked at Tom. Her eyes were a deep brown.
Mara had long blonde hair.
Mara, a tall woman with red hair, came in.
Blue-eyed Mara laughed.
Mara's eyes, green as glass, closed.
Mara, whose hair was red, laughed.
Tom looked into Mara's brown eyes.
Mara looked at him with cold blue eyes.
The wind caught Mara's golden curls.
Mara was forty-five years old.
Mara, 52, kept the books.
Twelve-year-old Mara ran ahead.
Mara was a woman of sixty.
Mara was a tall man.
Mara shook his head.
Mara worked as a surgeon.
Tom stroked his black beard.
Tom was right-handed.
Mara's cousin Tom came in.
Tom, Mara's husband, came in.
Mara waved to her uncle Tom.
Mara was Tom's mother.
Tom was the son of Mara.
Mara's father, Henrik, came in.
Mara and Tom were cousins.
Tom smiled at his wife, Mara.
A moment later Tobias burst into the room.
It was past midnight when Tobias knocked at the door.
We had hardly sat down when Tobias came in.
"Enough!" roared Tobias.
Across the yard came Tobias, muffled to the chin.
Mara passed the cup to Tobias, who nodded.
Tobias, pale and tired, his hat in his hand, climbed the steps.
Tobias, who had been silent all evening, cleared his throat.
Without a word Tobias took the oars.
Old Tobias shook his head.
The next morning Tobias was the first to rise.
Tobias could be heard whistling in the yard.
Mara found Tobias in the kitchen, peeling potatoes.
Tobias's laugh rang out across the deck.
At the head of the table sat Tobias.
Tobias gave a short laugh.
Tobias fell upon the pie.
Tobias lay down his fork and stared.
Tobias threw open the shutters.
Tobias struck a match.
Tobias became angry and slammed the door.
Tobias was furious, and slammed the door.
Tobias did not answer, but filled his pipe.
Tobias seemed amused, and lit a cigar.
Before anyone could stop him, Tobias seized the knife.
I thought we were alone, but Tobias stepped out of the shadows.
Nobody spoke as Tobias crossed the floor.
The captain and Tobias pulled at the rope.
Just then Tobias himself walked in.
There was a shout from Tobias.
Tobias, wiping his hands, came to meet us.
Leaning on his stick, Tobias hobbled across the road.
Half an hour afterwards Tobias returned with the lantern.
Tom shook Tobias's hand and Tobias grinned.
To my surprise, Tobias agreed.
Tobias had breakfast with us and went out.
Tobias knew the way and led us down.
Mara's eyes, which were brown, filled with tears.
There was laughter in Mara's blue eyes.
Mara fixed her pale green eyes on the door.
Mara's eyes were as blue as the sea.
Mara's eyes flashed green.
The sun shone on Mara's hair, red as a fox.
Mara's hair was the colour of straw.
Mara's hair hung in golden waves.
Mara was fair-haired and freckled.
Mara was tall and blue-eyed.
Mara shook out her mane of fiery red hair.
A lock of blonde hair fell across Mara's forehead.
Mara looked up, and her brown eyes met mine.
Tom's eyes, brown and steady, never left the door.
Mara, who was nearly seventy, took the stairs slowly.
Mara was not yet twenty.
Mara was a girl of nineteen.
For all her sixty years, Mara walked fast.
At fifty-five, Mara moved like a cat.
Mara, aged twelve, carried the basket.
Tom had a daughter, Mara, who kept the books.
Mara, Tom's wife, poured the tea.
Tom greeted Mara, his niece, with a kiss.
Mara, as Tom's mother, had the last word.
Being Tom's aunt, Mara paid.
Tom was devoted to Mara, his wife of ten years.
Mara leaned on the arm of her husband, Tom, and smiled.
Tom, who was Mara's father, frowned.
Mara was cousin to Tom.
Mara and her son Tom came late.
Tom had married Mara in the spring.
Tom, the only son of Mara, inherited the mill.
Mara's nephew, young Tom, ran in.
Mara was the wife of Tom, and proud of it."""
CLEAN = """He remembered Tobias.
They go on without Tobias.
Tobias's grave was bare.
Tobias had opened that door every day.
Mara remembered the quay. Tobias lifted her onto the wall.
Ten years earlier.¶Tobias opened the door.¶Tobias sat down.
In her dream Tobias opened the door.
Tobias opened the door. It was only a dream.
The ghost of Tobias walked the quay.
If Tobias walked in now, she would scream.
It was as though Tobias stood there.
Tobias never came back.
"Tobias opened the door," Tom lied.
‘Tobias opened the door. He’s here,’ Tom said.
> Tobias sends his love.
The house Tobias built was cold.
She hummed the song that Tobias sang.
Tom walked like Tobias walked.
Tobias lay in the churchyard.
Tobias died in the spring.
Tobias left her the house.
Mrs. Venn opened the door.
Venn opened the door.
Tobias Crane opened the door.
The wreck of the Heron shifted.
A heron flew past.
Mara wept. Her eyes were red from crying.
Mara's eyes were dark with anger.
Mara looked into Tom's blue eyes.
Mara met his blue eyes.
Ines came in. Mara looked into her green eyes.
Mara turned to Ines, whose green eyes shone.
Mara saw a woman with blue eyes.
Mara watched the girl. Her blue eyes were wide.
Mara's eyes were not blue.
Mara wished she had blue eyes.
Mara dyed her hair. Mara's red hair shone.
Mara's grey hair was wet.
Mara's dark hair was wet.
Mara closed her eyes, blue light dancing behind them.
Mara had a doll with blue eyes.
When Mara was twelve, the mill burned.
Mara was ten minutes late.
Mara was thirty-two.
Twenty years later Mara was fifty-one.
Tom was like a father to Mara.
Mara's brother Tom came in.
Mara was Tom's sister.
Turning to Tom, Mara's cousin laughed.
Tom did not get up. Tom had got up.
After Tobias passed, the house was quiet.
As Tobias said, the tide waits for nobody.
She kept the lamp lit because Tobias asked her to.
Tobias was buried on Sunday and the town mourned.
Tobias was dead, and left no will.
They found Tobias in the river, floating face down.
Tobias's eyes stared at nothing.
Tobias had been a good man and paid his debts.
Tobias smiled down from the frame.
Mara missed Tobias, and Tom knew it.
She thought of Tobias, sighed, and went in.
Mara spoke of Tobias and laughed.
The news of Tobias spread quickly.
Tobias's ship sailed without him.
Tom, like Tobias, walked with a limp.
The man who killed Tobias walked free.
The loss of Tobias changed her.
With Tobias gone, Tom took the helm.
Without Tobias things went badly.
The grave of Tobias stood apart.
At the grave of Tobias stood a yew.
In the end the Heron sank.
Mara knew the man was tall and had blue eyes.
Mara married a man with red hair.
Mara's hair was tied with a red ribbon.
Mara's eyes were on the blue door.
Mara's gaze, green hills forgotten, fell.
Mara had her eyes on a brown mare.
Mara's eyes were the first thing he saw.
Mara's eyes shone gold in the firelight.
Mara's hair was white with flour.
Mara had a black eye.
Mara was one of the first.
Mara was the first woman to sail there.
Mara was the man of the house now.
Mara was her father's daughter.
Mara was Tom's sister-in-law's friend.
Mara gave her mother Tom's coat.
Mara saw her father in Tom."""


def problems(story, *texts, start=6):
    chapters = [Chapter(number, text.replace("¶", "\n\n")) for number, text in enumerate(texts, start)]
    return check_prose(story, chapters).problems


def errors(story, *texts, start=6):
    return [each for each in problems(story, *texts, start=start) if each.severity == "error"]


@pytest.mark.parametrize("text", BROKEN.splitlines())
def test_a_break_is_one_error_that_quotes_both_sides(text):
    (error,) = errors(STORY, text)
    assert error.quote.text in text
    assert error.against.text


@pytest.mark.parametrize("text", CLEAN.splitlines())
def test_clean_prose_has_no_error(text):
    assert errors(STORY, text) == []


def test_a_paragraph_of_canon_gives_typed_facts():
    assert {fact.claim for fact in canon_of(PARAGRAPH).facts()} >= {
        "Lila Rosen has age = 19",
        "Lila Rosen has hair = brown",
        "Lila Rosen has eyes = green",
        "Oliver Rosen has sister = Lila Rosen",
        "Oliver Rosen has hair = black",
        "Lila Rosen has mother = Anne",
        "Oliver Rosen has mother = Anne",
        "Anne is dead",
        "Beth Cole has age = 20",
        "Beth Cole has eyes = blue",
    }
    assert canon_of(PARAGRAPH) is canon_of(PARAGRAPH)


@pytest.mark.parametrize(
    "text",
    [
        "Lila brushed her blonde hair.",
        "Anne set the table.",
        "Lila came home. Her mother was cooking.",
        "Oliver hugged his girlfriend, Lila.",
        "Lila called her sister Beth.",
        "Beth was only sixteen years old.",
    ],
)
def test_prose_is_held_against_a_paragraph_of_canon(text):
    (error,) = errors(PARAGRAPH, text)
    assert error.against.text in PARAGRAPH.canon[0].statement


def test_a_narrated_death_binds_later_chapters():
    warning, error = problems(STORY, "Ines died at dawn. Ines smiled.", "Ines opened the door.")
    assert (warning.rule, error.rule) == ("unsupported-major-fact", "acts-against-status")
    assert (error.against.text, error.against.chapter) == ("Ines died at dawn.", 6)


@pytest.mark.parametrize(
    "text", ["Ines nearly died.", "Tom thought Ines was dead.", "Ines was dead tired.", '"Ines died," he said.']
)
def test_a_doubtful_death_binds_nothing(text):
    assert errors(STORY, text, "Ines opened the door.") == []


def test_changing_an_earlier_chapter_is_a_retcon():
    assert [each.rule for each in errors(STORY, "Ines had red hair.", "Ines's black hair shone.")] == [
        "undeclared-retcon"
    ]


def test_declared_revisions_are_clean_from_their_chapter():
    event = {"kind": "status", "entity": "Tobias Venn", "value": "alive", "revises": True}
    story = STORY.replace(
        canon=[{"statement": "Mara has blue eyes", "since": 5}],
        outline={"arcs": [{"scenes": [{}, {}, {}, {}, {"events": [event]}]}]},
    )
    text = "Tobias sat down. Mara's blue eyes shone."
    assert [len(errors(story, text, start=start)) for start in (4, 5, 6)] == [2, 0, 0]


def test_a_deed_that_canon_tells_may_be_told_again():
    story = STORY.replace(canon=["Tobias cut the rope to save Tom"])
    texts = ["Tobias cut it as he fell.", "Tobias cut the rope.", "Tobias cut the bread."]
    assert [len(errors(story, text)) for text in texts] == [0, 0, 1]


def test_a_hope_is_no_dream():
    assert len(errors(STORY, "Mara had always dreamed of being rich. Tobias poured the tea.")) == 1


def test_a_sentence_without_end_is_read_to_its_last_word():
    (error,) = errors(STORY, "the rain fell and " * 500 + "then; Tobias opened the door")
    assert len(error.quote.text) <= 600


@pytest.mark.parametrize(
    ("name", "written"), [("Élodie", "E\u0301lodie"), ("E\u0301lodie", "Élodie"), ("Ольга", "Ольга")]
)
def test_a_name_is_one_name_in_any_script_and_form(name, written):
    story = Story(characters=[{"name": name, "status": "dead"}])
    assert len(errors(story, f"{written} opened the door.")) == 1


def test_a_major_stranger_is_a_warning_and_keeps_their_looks():
    found = problems(STORY, "Vex entered. Vex sat. Vex drew a knife. Vex had red hair.", "Vex had black hair.")
    assert [each.rule for each in found] == ["unknown-entity", "undeclared-retcon"]


def test_coverage_names_foreign_chapters_and_unread_canon():
    check = check_prose(
        STORY.replace(canon=["The tide is late"]), [Chapter(4, "他使用魔法了。"), Chapter(5, "Tom sat.")]
    )
    assert (check.foreign, [each.text for each in check.unread_canon]) == ([4], ["The tide is late"])
    assert check.claims["entity_status_error_rate"] == 1


def test_passages_give_errors_with_their_index():
    passages = [(2, "Tobias hides the ledger."), (4, "Ines dies."), (5, "Rain."), (6, "Tobias reveals the plot.")]
    assert [(index, each.rule) for index, each in check_passages(STORY, passages)] == [(3, "acts-against-status")]


@pytest.mark.parametrize("quotes", ['""', "“”", "''", "‘’"])
@pytest.mark.parametrize("width", [20, 33, 200])
def test_form_does_not_change_the_reading(quotes, width):
    text = "{}I can't stay. Go home,{} said **Mr. Venn**. The boys' boat was [gone](x.md).".format(*quotes)
    found = sentences_of(Chapter(1, "\r\n".join(textwrap.wrap(text, width))))
    assert [each.narration for each in found] == ['""', '"" said Mr. Venn.', "The boys' boat was gone."]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([*BROKEN.split(), "@1", "\n", "\n\n", "#", "*", "'", "²", "İ"]), max_size=30))
def test_any_text_is_read_and_no_rate_passes_one(words):
    text = " ".join(words)
    check = check_prose(STORY.replace(canon=[text or "x"]), [Chapter(6, text)])
    assert all(sum(each.rate == rate for each in check.problems) <= count for rate, count in check.claims.items())


HARBOUR = Story(
    characters=[
        {"name": "Nell", "attributes": {"sex": "female"}, "relations": {"father": "Tobias"}},
        {"name": "Ruth", "attributes": {"sex": "female"}},
        {"name": "Tobias", "attributes": {"sex": "male"}, "status": "dead"},
        {"name": "Rose", "status": "dead"},
        {"name": "Silas Grey", "status": "dead"},
    ]
)


@pytest.mark.parametrize(
    "text",
    [
        'Nell remembered the summer of the regatta, when she was ten.¶Tobias stood at the tiller.¶"Go," Tobias called.',
        "Nell recalled that last morning.¶It rained.¶Gulls cried.¶The tide turned.¶Tobias took the oars.",
        "She remembered that summer. Tobias took the oars.",
        "She remembered that the door stuck when Tobias opened it.",
        "*Tobias laughed and swung her onto his shoulders.* She shook the memory off.",
        "_Tobias laughed.\nTobias swung her up._ She went in.",
        "Tobias laughed. She pushed the memory away.",
        "Grey clouds rolled in.",
        "Grey clouds roll in.",
        "Grey streaked her hair.",
        "Rose petals covered the path.",
        "Rose bushes lined the wall.",
        "The Grey boys ran past.",
        "Tobias stared up at the ceiling, unseeing, until Ruth closed his eyes.",
        "Tobias floated face down in the lock.",
        "Tobias came home in a coffin.",
        "Tobias went into the ground on Tuesday.",
        "Tobias slept in the churchyard.",
        "Tobias wore his best suit in the casket.",
        "In his will, Tobias gave the boat to Nell.",
        "The night he died, Tobias wound the clock.",
        "On his deathbed Tobias asked for Nell.",
        "According to Ruth, Tobias hid the money.",
        "Little Tobias ran in.",
        "Tobias kept the light for forty years.",
        "Tobias raised her alone.",
        "Tobias lives on in her.",
        "Tobias watched over them from heaven.",
        "Tobias took the secret with him.",
        "Tobias went down with his ship.",
        "Tobias bought it the year Nell was born.",
        "Tobias, Ruth said, hid the money.",
        "Once, Tobias took her fishing.",
        "Tobias survived his wife by a year.",
        "Tobias smiled out of the locket.",
        "Grey and Sons opened at nine.",
        "Grey gave way to blue.",
        "Nell remembered her father.¶Tobias stood at the tiller.",
        "They named the baby Tobias.¶Tobias cried all night.",
        "Nell had handed Tobias the rope.",
        "Nell gave Tobias a decent burial.",
        "---\ntitle: Six\nsummary: Tobias opens the door.\n---\nNell sat.",
        "<!-- Cut this.¶Tobias opened the door. -->¶Nell sat.",
        "```text\nTobias opened the door.¶Tobias sat.\n```\nNell sat.",
    ],
)
def test_innocent_words_about_the_dead_are_clean(text):
    assert errors(HARBOUR, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Nell remembered to lock the door. Tobias handed her the key.",
        "She remembered that the milk was off. Tobias came in and hung up his coat.",
        "Nell remembered the day.¶Tobias rowed.¶She shook the memory off.¶Tobias opened the door.",
        "Nell handed Tobias the rope, and he tied it off.",
        "Nell confronts Tobias in the kitchen",
        "Rose opened the door.",
        "Rose opens the door.",
        "Grey nodded.",
        "Rose whispers to Nell.",
        "*Tobias* opened the door.",
        "Tobias stared at Nell.",
        "Tobias carried the coffin.",
        "---\nTobias opened the door.\n---\nNell sat.",
        "~~~\nTobias opened the door.\n~~~\nNell sat.",
    ],
)
def test_the_dead_at_work_are_found_beside_innocent_words(text):
    assert [each.rule for each in errors(HARBOUR, text)] == ["acts-against-status"]


@pytest.mark.parametrize("father", [", Edmund,", " Edmund", ", old Edmund,"])
def test_a_wrong_father_is_not_the_dead_one(father):
    assert "acts-against-status" not in [each.rule for each in errors(HARBOUR, f"Nell's father{father} came in.")]


def test_lines_keep_their_numbers_after_what_is_no_prose():
    (error,) = errors(HARBOUR, "---\r\ntitle: Six\r\n---\r\n<!-- a\r\nb -->\r\nTobias opened the door.")
    assert error.quote.line == 6


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Tobias opened a door. Rain fell on stone. Mara looked up, eyes wide. Nobody spoke. Wind howled outside.", []),
        ("Twenty years passed. Nell was fifty-one years old. Nell's hair was grey now. Ruth's hair was thin.", []),
        ('"Je ne sais pas," said Nell.', []),
        ("Inés de la Cruz sits in a café.", []),
        ("Tobias ouvrit la porte. Il pleuvait.", [6]),
        ("Tobias abrió la puerta.", [6]),
        ("Er öffnete die Tür und ging.", [6]),
    ],
)
def test_text_is_foreign_only_on_evidence(text, foreign):
    assert check_prose(HARBOUR, [Chapter(6, text)]).foreign == foreign


@pytest.mark.parametrize("text", BROKEN.strip().splitlines())
def test_the_screen_for_plans_hides_no_error(text):
    assert check_passages(STORY, [(6, text)])


@pytest.mark.parametrize("text", ["Mara, 50, sat down.", "Jack is Mara's father."])
def test_the_screen_agrees_with_the_rules_on_terse_scenes(text):
    errors = [each for each in check_prose(STORY, [Chapter(1, text)]).problems if each.severity == "error"]
    assert len(check_passages(STORY, [(1, text)])) == len(errors) > 0
