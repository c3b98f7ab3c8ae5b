"""Passages against one paragraph of canon. Lines with `+` break it, and lines with `-` do not. Model-labelled."""

import pytest

from readerloop import Story
from readerloop.checks.prose import check_prose
from readerloop.checks.prose.records import Chapter

CASES = """
Nora Whitfield is a shy, bookish woman in her late twenties. She has long red hair and works as a librarian. \
Caleb Whitfield, her older brother, is a tall mechanic who grew up in Dayton. Priya Nair is Nora's best friend and \
roommate. She is petite and outgoing, with dark brown eyes. Priya is an only child.
+ Nora, a forty-year-old with no plans for the evening, locked up.
+ Nora was in her early fifties and felt it.
+ Nora had just turned seventeen.
+ At sixty, Nora was tired of stairs.
+ Nora had always been outgoing.
+ Nora loved her job as a nurse.
+ As a lawyer, Nora knew better.
+ Nora tucked a strand of blonde hair behind her ear.
+ Nora glanced at Priya and tossed her black hair.
+ Nora was a pretty brunette with a quick laugh.
+ Nora came in. Caleb looked up. Her blonde hair was soaked.
+ Caleb was a short, wiry man.
+ Caleb had grown up in Tucson, and missed the heat.
+ Caleb drove back to his hometown of Reno.
+ Nora couldn't believe that her husband Caleb had forgotten.
+ Nora missed her boyfriend, Caleb, more than she could say.
+ Nora sighed. She had not spoken to her sister, Priya, in weeks.
+ Nora remembered how her cousin Caleb had taught her to fish.
+ Nora and Priya were sisters.
+ Nora was an only child.
+ Nora had never met Priya before.
+ Priya phoned her brother on Sunday.
+ Priya's eyes were a bright, clear blue.
+ Priya was tall and graceful.
+ My name is Nora Whitfield. I am nineteen years old.
+ Nora's father, Caleb, was waiting in the car.
+ Caleb Whitfield was Nora's uncle and her only ally.
+ Priya smiled, her green eyes sparkling.
- Nora was twenty-eight.
- Nora was a young woman of few words.
- Nora was chatty that night. Priya was shy.
- Caleb was short with her. Caleb was a short distance away.
- Caleb was short of breath.
- Caleb was a terrible cook.
- Caleb had grown up in Ohio.
- Nora hugged her friend Priya. Priya was like a sister to Nora.
- Caleb was Nora's best friend.
- Nora looked at Priya. Her brown eyes were wet.
- Nora thanked the waitress, a blonde with a limp.
- Nora met her mother, Priya and Caleb at the station.
- Priya waved to Nora and her brother.
- Nora had a nurse with blonde hair.
- Nora dreamed that her father, Caleb, was a king.
- Nora was the doctor's first patient.
- Caleb was an old friend of the family.
- Nora was twenty minutes late. Nora was two, maybe three, steps behind.

Walter Briggs is a 67-year-old retired teacher. He is a kind man with blue eyes. Helen Briggs is Walter's wife. \
She is 64 and was born in Cork. They have a daughter named June. June is a teenage girl who cannot swim.
+ Walter was a young man with everything before him.
+ Walter had never married.
+ Walter kissed his sister Helen on the cheek.
+ Walter's wife, Margaret, set down the tray.
+ Helen was married to Frank Doyle.
+ Helen had been born in Galway.
+ June hugged her aunt Helen.
+ June's mother, Sylvia, was late.
+ June swam out to the raft.
+ June was thirty-five years old.
+ Walter had always been a cruel man.
+ Walter waved to his neighbour Helen.
+ Walter, who had been a surgeon for thirty years, frowned.
- June hugged her mother, Helen. June was fifteen.
- June learned all summer. June swam out to the raft.
- Walter was an old man. Walter was cruel to say it.
- Helen had been born in Ireland.
- Walter and Helen were friends first.
- Walter was twenty when he met Helen.

Marcus Hale is a 35-year-old detective. He is bald and never drinks. Tess Hale is the younger sister of Marcus. \
Her parents died in a car crash. She is a college student with blond hair and hazel eyes. Dev Patel is Tess's \
boyfriend. He is a slim young man from Leeds.
+ Marcus drained his whisky.
+ Marcus pushed back his thick curly hair.
+ Tess came home. Her mother was cooking.
+ Tess introduced her brother Dev.
+ Tess smiled at her husband, Dev.
+ Dev was a stout, cheerful fellow.
+ Dev was originally from Bristol.
+ Marcus was a doctor at the county hospital.
+ Tess was a 45-year-old mother of two.
+ Marcus looked at his daughter Tess.
+ Marcus, now fifty-two, hated stairs.
- Tess married Dev in May. Tess smiled at her husband, Dev.
- Marcus was a police officer. Marcus drank his tea.
- Tess missed her mother. Her mother had loved the sea.
- Tess's green eyes narrowed.
- Dev was from the north. Dev came from Marcus.

Full Name: Karen Ellis¶Character Portrait: Karen Ellis is a middle-aged woman with short brown hair. She is a \
single mother and works long hours as a waitress.¶Lisa Ellis is Karen's 16-year-old daughter. She has blue eyes.¶\
Mr. Grant is a wealthy widower in his 70s who lives next door. Lisa is a high school student.
+ Lisa turned to her best friend, Karen.
+ Lisa Ellis was twenty-five years old and had just left college.
+ Karen was a successful lawyer.
+ Karen Ellis is a young girl with a secret.
+ Lisa's older sister Karen was waiting.
+ Mr. Grant sat down. His wife poured the tea.
+ Mr. Grant was in his thirties.
+ Lisa looked in the mirror. She had long hair and big brown eyes.
+ Karen was Lisa's aunt.
- Lisa's mom, Karen, was a waitress. Karen was forty-four.
- Karen looked at her daughter. She had blue eyes.
- Lisa told her friend Karen was late.

1. Jenna Marsh is a young woman. Kyle Marsh is Jenna's husband. Ruth is Jenna's mother. Sam and Max are Jenna's \
brothers. Her grandmother, Old Mrs. Pruitt, is a cook. Eli is in third grade.
+ Jenna opened the door. It was her best friend Ruth.
+ Ruth was Kyle's mother.
+ Jenna and her mother-in-law, Ruth, did not get on.
+ Kyle, Jenna's ex-husband, was at the door.
+ Jenna hugged her cousin Max.
+ Mrs. Pruitt was a lawyer.
+ Eli was in his first year of college.
- Kyle smiled at his mother-in-law, Ruth, and at his friend Max.
- Jenna divorced Kyle. Kyle, Jenna's ex-husband, was at the door.
- Ruth was a second grade teacher. Ruth hugged her son Max.

Detective Frank Russo is a man in his fifties. His wife, Ellen, passed away in May. Ava Russo: Frank's daughter, a \
pilot. Ava is 29. Bold and stubborn, she has blue eyes. Ben is her younger brother. Ben is small for his age, with \
black hair.
+ Ellen came in from the garden.
+ Frank was thirty-two.
+ Ava's brown eyes narrowed.
+ Ben was Ava's big brother.
+ It was Ava's fortieth birthday.
+ Ava had just celebrated her twenty-first birthday.
+ Ava, at fifty, was tired.
+ Ava, who had just turned twelve, sulked.
+ With his long blond hair, Ben turned heads.
+ Ava had been dating Ben for a month.
+ Ava had never had a brother or sister.
- Ava hugged her little brother Ben. Ben hugged his big sister, Ava.
- It was Ava's thirtieth birthday.
- Ava thought about her tenth birthday.
- With his eyes on the blond girl, Ben tripped.
- Frank was a husband to Ellen for thirty years. When Frank was single he drank.

Name: Owen Price. Age: 45. Hair: red. Owen is a widowed farmer. Henry is an old fisherman who has no children. \
Doris is Owen's housekeeper, a plump widow. Mira is Owen's niece, aged nine. Tina is a petite brunette who teaches \
kindergarten.
+ Owen was sixty-eight.
+ Owen's black hair was wet.
+ Owen's wife handed him the bell.
+ Henry was in his twenties.
+ Henry had a son in the city.
+ Doris phoned her husband.
+ Doris was a skinny woman.
+ Mira was nineteen.
+ Tina, tall and willowy, ducked.
+ Tina was a lawyer.
- Doris spoke of her husband. Doris hugged her husband's coat.
- Henry had a boat in the harbour.
- Tina, tired and hungry, ducked.
"""
ROWS = [(block.splitlines()[0], line) for block in CASES.strip().split("\n\n") for line in block.splitlines()[1:]]


@pytest.mark.parametrize(("canon", "line"), ROWS, ids=[line for _, line in ROWS])
def test_a_passage_has_an_error_only_if_it_breaks_canon(canon, line):
    check = check_prose(Story(canon=[canon.replace("¶", "\n\n")]), [Chapter(1, line[2:])])
    errors = [each for each in check.problems if each.severity == "error"]
    assert bool(errors) == line.startswith("+"), errors
    assert all(each.against.text in canon for each in errors)
