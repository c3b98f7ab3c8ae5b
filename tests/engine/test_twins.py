"""Whatever happens, a reader is the fold of their own live events and of nothing else."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from readerloop import Engine, Feedback
from readerloop.starter import example_story

pytestmark = pytest.mark.slow

STORY = example_story()
READERS = st.sampled_from(["u1", "u10", "U1"])
IDS = st.sampled_from([f"e{number}" for number in range(6)])
CONTEXTS = st.sampled_from([None, *STORY.contexts])
COMMENTS = [
    "Far too slow.",
    "Less romance, more jokes.",
    "No battles for 2 chapters",
    "More dialogue in the hotel chapters",
    "What happened with the rope?",
    "Bring Benno back!",
    "Loved it, more mystery please!",
    "Thanks.",
]
CONTENT = st.fixed_dictionaries(
    {"chapter": st.integers(1, 9)},
    optional={
        "context": CONTEXTS,
        "scope": CONTEXTS,
        "ttl_chapters": st.integers(1, 4),
        "comment": st.sampled_from(COMMENTS),
        "wants": st.dictionaries(st.sampled_from(list(STORY.axes)), st.sampled_from([-1, 1]), max_size=2),
        "axes": st.dictionaries(st.sampled_from(list(STORY.axes)), st.floats(0, 1)),
        "rating": st.integers(1, 5),
        "dwell_seconds": st.floats(0, 1e9),
        "words": st.integers(0, 5000),
        "continued": st.booleans(),
        "reread": st.booleans(),
        "fast_swipe": st.booleans(),
    },
)


def everything(engine, reader, chapter, context):
    members = (engine.state, engine.plan, engine.prompt, engine.predict, engine.explain)
    return [member(reader, chapter, context) for member in members]


class Twins(RuleBasedStateMachine):
    """Two engines share one SQLite file, as two workers would."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.engines = [self.opened(), self.opened()]
        self.sent, self.retracted = {}, set()
        self.query = (10, None)

    def opened(self):
        return Engine(STORY, store=Path(self.folder.name) / "readers.db")

    @rule(worker=st.integers(0, 1), reader=READERS, event_id=IDS, content=CONTENT)
    def observe(self, worker, reader, event_id, content):
        event = self.sent.setdefault((reader, event_id), Feedback(reader=reader, event_id=event_id, **content))
        self.engines[worker].observe(event)

    @rule(worker=st.integers(0, 1), reader=READERS, event_id=IDS)
    def retract(self, worker, reader, event_id):
        self.engines[worker].retract(reader, event_id)
        self.retracted.add((reader, event_id))

    @rule(worker=st.integers(0, 1), reader=READERS)
    def forget(self, worker, reader):
        self.engines[worker].forget(reader)
        self.sent = {key: event for key, event in self.sent.items() if key[0] != reader}
        self.retracted = {key for key in self.retracted if key[0] != reader}

    @rule()
    def restart(self):
        self.engines[0].close()
        self.engines[0] = self.opened()

    @rule(chapter=st.integers(1, 12), context=CONTEXTS)
    def ask_about(self, chapter, context):
        self.query = (chapter, context)

    @invariant()
    def each_reader_equals_a_lone_twin_who_never_sent_what_was_retracted(self):
        for reader in ("u1", "u10", "U1"):
            twin = Engine(STORY)
            for key, event in self.sent.items():
                if key[0] == reader and key not in self.retracted and event.chapter < self.query[0]:
                    twin.observe(event)
            expected = everything(twin, reader, *self.query)
            assert [everything(engine, reader, *self.query) for engine in self.engines] == [expected] * 2

    def teardown(self):
        for engine in self.engines:
            engine.close()
        self.folder.cleanup()


TestTwins = Twins.TestCase
TestTwins.settings = settings(max_examples=12, stateful_step_count=25)
