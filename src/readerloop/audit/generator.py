"""Seeded random histories.

Each history leans on a few operations and leaves the others out (swarm testing), so that a fault which needs two
retractions, or six readers, is not drowned. Two cases are never written, as the model leaves them open: an event
sent both before and after a forget, and one that is retracted before a forget and sent after it.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from random import Random
from typing import Any, Literal

from readerloop.audit.bounds import CHAPTERS, FAR_CHAPTER, LONGEST_COMMENT, Bounds
from readerloop.audit.canaries import NO_CANARY, new_canary
from readerloop.audit.history import ANSWERING, History, Step, observing
from readerloop.audit.wishes import LIFTABLE, LIMIT, TrialWish
from readerloop.core.records import Feedback, Wish
from readerloop.methods.calls import QUERIES
from readerloop.story import Story

PLAIN_IDS = ("ana", "ben", "cleo", "dev", "eli", "fay", "gus", "hana", "ivo", "jun", "kit", "lena", "mo", "nia")
_LONG = "reader-" + "x" * 150
LOOK_ALIKES = (
    ("ana", "Ana"),
    ("7", "007"),
    (_LONG + "1", _LONG + "2"),
    ("u1", "u10"),
    ("900000001", "900000002"),
    ("u%", "u_2"),
    ("读者甲", "读者乙"),
    ("jo", "jo:1"),
    ("zoé", "zoe\u0301"),
    ("kim", "kim "),
    ("a_b", "a-b"),
    ("zoe", "zoë"),
    ("a" + _LONG, "b" + _LONG),
    ("5", "5.0"),
    ("mo", "mo@example.com"),
    ("j.k", "j-k"),
    ("j k", "j/k"),
    ("li+1@example.com", "li@example.com"),
)
"""Pairs of ids that are one to an app that folds case, reads numbers, cuts short, matches patterns or normalises."""
_EVENT_IDS = (("e1", "e2", "e3"), ("e1", "e10", "E1"), ("1", "01", "10"), (_LONG + "1", _LONG + "2", _LONG + "3"))
_JOINED = tuple((f"lu{join}#1", f"1{join}#2") for join in ("", ":", "_", "-"))
"""A reader and an event id. Joined to `2`, the first makes the same key as `lu` does when joined to the second."""
_MOST_CONTEXTS = 6
_RETRACTED = 12
"""More than an app that remembers only its latest retractions is likely to keep."""
_COLOURS = ("red", "blue", "green", "grey", "black", "white")
_THINGS = ("moths", "wasps", "eels", "crabs", "toads", "worms", "ants", "slugs", "bats", "rats")


@dataclass(frozen=True)
class Profile:
    """How a history is drawn. `weights` are those of its operations."""

    weights: dict[str, float]
    readers: int = 1
    rounds: Sequence[int] = (3, 3, 3)
    """The writes before each group of questions."""
    scoped: float = 0.12
    expiring: float = 0.12
    """The chance that a wish has a scope, and that it has an expiry."""
    opening: str = ""
    questions: int = 3
    form: Literal["any", "whole", "buttons", "unspoken", "rambling", "displeased"] = "any"
    """How wishes are made: as heard, by several buttons, by rating and behaviour, at length, or on a bad read."""
    own_limits: float = 0.5
    """The chance that a scope and an expiry stand in an event's typed wishes, if it has any, and not beside them."""


_UNDO = {"wish": 3, "retract": 3, "early": 0.7, "resend": 1.2, "again": 0.8, "read": 0.5}
_MIXED = Profile({"wish": 5, "retract": 2, "early": 0.5, "resend": 1, "forget": 1, "read": 1}, 3, (6, 5), 0.25, 0.25)
_RETRACTING = Profile(_UNDO, rounds=(3, 1, 2, 1), questions=2)
_SCOPED = Profile({"wish": 6, "read": 1}, rounds=(2, 1, 1), scoped=0.75, expiring=0.2, questions=4)
_EXPIRING = Profile({"wish": 5, "read": 1}, rounds=(2, 2), scoped=0.2, expiring=0.7, questions=4)
_ERASING = Profile({"wish": 3, "read": 1, "forget": 1}, 1, (2, 1), 0.3, 0.3, "erasure")
_CROWD = Profile({"wish": 2, "retract": 1, "forget": 1}, 8, (0, 3), 0, 0, "crowd", form="whole")
_ALIKE = Profile({}, 1, (), 0, 0, "look_alikes", form="whole")
_RESENDING = Profile({"wish": 3, "resend": 3, "read": 1}, 2, (4, 3))
_LONG_RUN = Profile({}, 2, (), 0.05, 0.05, "long_run", form="whole")
_SAME_WORDS = Profile({"retract": 3, "forget": 1, "echo": 2}, 2, (1, 2), 0.2, 0.2, "same_words")
_TOUR = Profile({}, 2, (), 0, 0, "tour", form="whole")
_BUTTONS, _UNSPOKEN, _RAMBLING = (replace(_TOUR, form=form) for form in ("buttons", "unspoken", "rambling"))
_DISPLEASED = replace(_TOUR, form="displeased")
_READING_ON = Profile({}, 1, (), 0, 0.3, "reading_on")
_REDELIVERY = Profile({}, 2, (), 0, 0, "redelivery", form="whole")
_STRAGGLERS = Profile({}, 1, (), 0, 0, "stragglers", form="whole")
_EVERY_SCOPE = Profile({}, 1, (), 0, 0, "every_scope", form="whole")
_FROM_THE_START, _MANY_LIMITS, _LIFTS = (
    Profile({}, 1, (), 0, 0, opening, form="whole") for opening in ("from_the_start", "many_limits", "lifts")
)
PROFILES = (
    *(_TOUR, _ALIKE, _READING_ON, _CROWD, _RETRACTING, _STRAGGLERS, _ERASING, _EVERY_SCOPE, _REDELIVERY, _UNSPOKEN),
    *(_RAMBLING, _BUTTONS, _DISPLEASED, _SAME_WORDS, _ALIKE, _LONG_RUN, _EXPIRING, _SCOPED, _ALIKE, _MIXED),
    *(_RESENDING, _RETRACTING, _SCOPED, _ERASING, _EXPIRING, _RETRACTING),
)


@dataclass
class _Reader:
    name: str
    chapter: int
    event_ids: Sequence[str]
    sent: list[Step] = field(default_factory=list)
    """Since the last forget."""
    retracted: list[Step] = field(default_factory=list)
    late: list[Step] = field(default_factory=list)
    """Retracted, and yet to arrive."""
    ever: list[Step] = field(default_factory=list)
    asked: Step | None = None


class Generator:
    def __init__(self, story: Story, seed: int, members: Collection[str], bounds: Bounds) -> None:
        self.story, self.members, self._seed, self.bounds = story, members, seed, bounds
        self._pairs = 0

    def history(self, number: int, choose: Callable[[Random], TrialWish]) -> History:
        laps, at = divmod(number, len(PROFILES))
        return _Draft(self, Random(f"{self._seed} {number}"), PROFILES[at], laps, choose).written()

    def tour(self, number: int, choose: Callable[[Random], TrialWish]) -> History:
        return _Draft(self, Random(f"{self._seed} tour {number}"), _TOUR, 0, choose).written()

    def about_limits(
        self, number: int, choose: Callable[[Random], TrialWish], heard: Collection[TrialWish]
    ) -> Iterator[History]:
        """With the typed limits that the method has `heard`. Without any, only feedback about chapter 0 is left."""
        plans = [(_FROM_THE_START, LIMIT if LIMIT in heard else None)] * (self.bounds.chapter_zero or LIMIT in heard)
        if LIMIT in heard:
            plans += [(each, LIMIT) for each in (_MANY_LIMITS, *(replace(_TOUR, own_limits=own) for own in (0, 1)))]
        plans += [(_LIFTS, LIFTABLE)] * (LIFTABLE in heard)
        for rank, (profile, wish) in enumerate(plans):
            random = Random(f"{self._seed} limits {number} {rank}")
            yield _Draft(self, random, profile, 0, choose if wish is None else _always(wish)).written()

    def next_pair(self) -> tuple[str, str]:
        self._pairs += 1
        pair = LOOK_ALIKES[(self._pairs - 1) % len(LOOK_ALIKES)]
        plain = PLAIN_IDS[2 * (self._pairs % 5) + 2 :]
        return pair if self.bounds.refused_ids.isdisjoint(pair) else (plain[0], plain[1])


def _always(wish: TrialWish) -> Callable[[Random], TrialWish]:
    return lambda random: wish


class _Draft:
    def __init__(
        self, source: Generator, random: Random, profile: Profile, laps: int, choose: Callable[[Random], TrialWish]
    ) -> None:
        self._source, self._story, self._random, self._profile = source, source.story, random, profile
        self._laps, self._choose = laps, choose
        self._steps: list[Step] = []
        self._touched: list[_Reader] = []
        self._wishes: list[TrialWish] = []
        self._words: list[TrialWish] = []
        self._bounds = bounds = source.bounds
        self._contexts: list[str | None] = [*bounds.contexts] or [None]
        far, last = random.random() < 0.1 and bounds.far_chapters, bounds.last_chapter
        self._first = FAR_CHAPTER if far else max(1, min(random.choice([1, 1, 2, 7, 8, last - 20]), last - 4))
        self._last = self._first + CHAPTERS if far else last
        self._event_ids = random.choice([ids for ids in _EVENT_IDS if bounds.refused_ids.isdisjoint(ids)])
        self._readers = [self._new_reader(name) for name in PLAIN_IDS[: profile.readers]]
        self._newcomers = iter(PLAIN_IDS[profile.readers :])

    def written(self) -> History:
        profile, random = self._profile, self._random
        if profile.opening:
            getattr(self, f"_{profile.opening}")()
        weights = {name: weight for name, weight in profile.weights.items() if name != "forget" or self._can_forget}
        for writes in profile.rounds:
            for name in random.choices(list(weights), list(weights.values()), k=writes):
                reader = random.choice(self._readers)
                getattr(self, f"_{name}" if reader.sent or name in ("read", "early") else "_wish")(reader)
                self._touched.append(reader)
            self._questions()
        history = self._bounds.clamped(tuple(self._steps))
        typed = [
            step for step in dict.fromkeys(history) if step.wish and step.wish.outright and self._bounds.own_limits
        ]
        moved = {step: _with_own_limits(step) for step in typed if random.random() < profile.own_limits}
        return tuple(moved.get(step, step) for step in history)

    @property
    def _can_forget(self) -> bool:
        return "forget" in self._source.members

    def _new_reader(self, name: str) -> _Reader:
        return _Reader(name, self._first, self._event_ids)

    def _event(self, reader: _Reader, wish: TrialWish | None, name: str | None = None, **fields: Any) -> Step:
        random, story, count = self._random, self._story, len(reader.ever)
        if wish:
            wish, more = (wish, {}) if name else self._in_form(wish)
            fields = wish.fields(story, name or new_canary(random)) | more | fields
        reader.chapter = min(reader.chapter + (count > 0 and random.random() < 0.6), self._last - 2)
        late = random.choice([1, 2, 2, 7, 15]) if random.random() < 0.15 else 0
        frame = {
            "event_id": reader.event_ids[count] if count < len(reader.event_ids) else f"n{count}",
            "reader": reader.name,
            "chapter": max(1, reader.chapter - late),
            "context": random.choice([None, *self._contexts]),
        }
        reader.ever.append(observing(Feedback.parse(frame | fields), wish))
        return reader.ever[-1]

    def _in_form(self, wish: TrialWish) -> tuple[TrialWish, dict[str, Any]]:
        """The wish as it is made this time, and the fields that this adds to its event."""
        random, form = self._random, self._profile.form
        if form == "any":
            form = (
                random.choice(["buttons", "unspoken", "rambling", "displeased"]) if random.random() < 0.2 else "whole"
            )
        if form == "rambling" and self._bounds.long_comments:
            length = random.choice([400, 700, 1300] if random.random() < 0.85 else [LONGEST_COMMENT])
            return wish.rambling(length, wish_first=random.random() < 0.5), {}
        if form == "displeased":
            read = {"words": 2400, "dwell_seconds": random.choice([0, 5, 40, 300]), "fast_swipe": True}
            return wish, {"rating": 1, "continued": False, "axes": None, **read}
        if wish.kind == "axis" and form == "unspoken":
            rating, behaviour = random.choice([(True, True), (True, True), (True, False), (False, True)])
            return wish.by(rating=rating, behaviour=behaviour), {}
        if wish.kind == "axis" and form == "buttons":
            axes = random.sample(list(self._story.axes), min(random.choice([2, 3]), len(self._story.axes)))
            wants = {axis: random.choice([-1, 1]) for axis in axes[1:]} | {wish.subject: wish.direction}
            return wish.by(button=True), {"wants": dict(random.sample(list(wants.items()), len(wants)))}
        return wish, {}

    def _limits(self) -> dict[str, Any]:
        random, profile = self._random, self._profile
        scope = random.choice(self._contexts) if random.random() < profile.scoped else None
        ttl = random.choice([1, 2, 2, 3, 5, 11]) if random.random() < profile.expiring else None
        return {"scope": scope, "ttl_chapters": ttl}

    def _distinct_wishes(self) -> Iterator[TrialWish]:
        """Each on a subject of its own, for as long as there are more. Only axes have buttons and ratings."""
        drawn = [self._choose(self._random) for _ in range(40)]
        if self._profile.form in ("buttons", "unspoken"):
            drawn = [wish for wish in drawn if wish.kind == "axis"] or drawn
        return cycle({wish.subject: wish for wish in drawn}.values())

    def _worded_wishes(self) -> list[TrialWish]:
        drawn = [self._choose(self._random) for _ in range(12)]
        return sorted(drawn, key=lambda wish: not wish.comment)[:8]

    def _wish_event(self, reader: _Reader, wish: TrialWish | None = None) -> Step:
        """Wishes often return to an earlier subject, either way, so that one can wrongly override another."""
        random = self._random
        if wish is None and self._wishes and random.random() < 0.3:
            wish = random.choice(self._wishes)
            wish = wish.opposite() if random.random() < 0.6 else wish
        self._wishes.append(wish := wish or self._choose(random))
        return self._event(reader, wish, **self._limits())

    def _send(self, reader: _Reader, step: Step) -> None:
        self._steps.append(step)
        reader.sent.append(step)

    def _wish(self, reader: _Reader, wish: TrialWish | None = None) -> None:
        self._send(reader, reader.late.pop() if reader.late and not wish else self._wish_event(reader, wish))

    def _read(self, reader: _Reader) -> None:
        random = self._random
        fields: dict[str, Any] = {
            "axes": {axis: round(random.uniform(0.2, 0.8), 2) for axis in self._story.axes},
            "rating": random.choice([1, 2, 3, 4.5, 5]),
            "continued": random.random() < 0.8,
            "dwell_seconds": random.choice([0, 40, 600, 1100]),
            "words": 2400,
            "reread": random.random() < 0.3,
            "fast_swipe": random.random() < 0.3,
            "comment": f"I read this chapter on the train. Greetings from {new_canary(random).title()}.",
        }
        some = {name: value for name, value in fields.items() if random.random() < 0.6}
        self._send(reader, self._event(reader, None, **some, **self._limits()))

    def _take_back(self, reader: _Reader, step: Step) -> None:
        self._steps.append(Step("retract", reader.name, reader.chapter, event_id=step.event_id))
        reader.retracted.append(step)

    def _retract(self, reader: _Reader) -> None:
        standing = [step for step in reader.sent if step not in reader.retracted]
        if not standing:
            return self._wish(reader)
        wishes = [step for step in standing if step.wish] or standing
        return self._take_back(reader, self._random.choice([wishes[0], wishes[-1], self._random.choice(standing)]))

    def _again(self, reader: _Reader) -> None:
        self._take_back(reader, self._random.choice(reader.retracted[-2:] or reader.sent))

    def _early(self, reader: _Reader) -> None:
        step = self._wish_event(reader)
        self._take_back(reader, step)
        if self._random.random() < 0.7:
            self._send(reader, step)
        else:
            reader.late.append(step)

    def _resend(self, reader: _Reader) -> None:
        undone = [step for step in reader.sent if step in reader.retracted]
        self._steps.append(self._random.choice(undone if undone and self._random.random() < 0.7 else reader.sent))

    def _forget(self, reader: _Reader) -> None:
        if self._can_forget:
            self._steps.append(Step("forget", reader.name, reader.chapter))
            reader.sent, reader.retracted, reader.late = [], [], []

    def _tour(self) -> None:
        """Every way for an event not to be live, each on a subject of its own, so that one answer shows any of them."""
        random, (reader, other) = self._random, self._readers
        wishes, contexts = self._distinct_wishes(), self._contexts
        here, elsewhere = random.sample(contexts, 2) if len(contexts) > 1 else (None, *contexts)
        chapter = self._first + 3

        def said(who: _Reader, **fields: Any) -> Step:
            return self._event(who, next(wishes), **fields).changed(chapter=self._first)

        def taken_back(step: Step) -> Step:
            return Step("retract", step.reader, chapter, event_id=step.event_id)

        kept, first, second, early = (said(reader) for _ in range(4))
        if self._profile.form == "displeased":  # a live bad read would hide the mark that the others leave
            kept = kept.changed(rating=None, continued=True, fast_swipe=None)
        erased = [said(other), said(other, scope=here), said(other, ttl_chapters=9)]
        ask = Step("ask", reader.name, chapter, here)
        limited = [said(reader, ttl_chapters=2), said(reader, scope=elsewhere), said(reader).changed(chapter=chapter)]
        limited.append(said(reader, ttl_chapters=1, scope=here))
        self._steps += [kept, *random.sample([first, second, *erased], 5), ask, ask.by(other.name)]
        runs = [
            [taken_back(first), taken_back(second), second, taken_back(first)],
            [taken_back(early), early],
            [kept],
            [taken_back(erased[0]), *[Step("forget", other.name, chapter)] * self._can_forget, said(other)],
            *([step] * random.choice([1, 2]) for step in limited),
        ]
        self._steps += [step for run in random.sample(runs, len(runs)) for step in run]
        self._steps += [replace(ask, context=None), replace(ask, members=ANSWERING), ask.by(other.name)]

    def _from_the_start(self) -> None:
        """A wish from before the story must hold from its first chapter to its last."""
        (reader,), chapter = self._readers, int(not self._bounds.chapter_zero)
        wish = max(self._worded_wishes(), key=lambda each: each.lasts)
        self._steps.append(self._event(reader, wish).changed(chapter=chapter, context=None))
        self._steps += [Step("ask", reader.name, each) for each in (chapter + 1, self._last)]

    def _many_limits(self) -> None:
        """Sixty limits come between two others, as from a form."""
        (reader,) = self._readers
        many = [
            Wish(kind="limit", subject=f"{colour} {thing}", direction=-1) for thing in _THINGS for colour in _COLOURS
        ]
        self._steps += [self._event(reader, LIMIT), self._event(reader, None, wishes=many), self._event(reader, LIMIT)]
        self._ask(reader, plainly=True)

    def _lifts(self) -> None:
        """A limit must return where its lift has expired, is out of scope or is retracted."""
        (reader,), lift, here = self._readers, LIFTABLE.opposite(), self._random.choice(self._contexts)
        given: list[dict[str, Any]] = [{"ttl_chapters": 1}, {"scope": here}, {}]
        said = [self._event(reader, LIFTABLE), *(self._event(reader, lift, **each) for each in given)]
        limit, passing, local, undone = (step.changed(chapter=self._first) for step in said)
        ask = Step("ask", reader.name, self._first + 2)
        self._steps += [limit, passing, ask, local, replace(ask), undone]
        self._take_back(reader, undone)
        self._steps.append(replace(ask))

    def _redelivery(self) -> None:
        """Many retractions, and many other readers, stand between a retraction and its event's next arrival."""
        (reader, other), wishes = self._readers, self._distinct_wishes()
        kept, early = (self._event(reader, next(wishes)) for _ in range(2))
        repeats = [kept.wish] * (_RETRACTED // 2)  # enough to drive a level to its end
        undone = [self._event(reader, wish) for wish in (*repeats, *islice(wishes, _RETRACTED // 2))]
        self._steps += [Step("retract", other.name, event_id=kept.event_id), kept]
        self._take_back(reader, early)
        self._steps += undone
        for step in undone:
            self._take_back(reader, step)
        self._ask(reader, plainly=True)
        self._steps += [self._event(self._new_reader(name), None, continued=True) for name in self._newcomers]
        self._wish(other)
        self._forget(other)
        self._steps += [kept, early, *undone[:2], undone[-1]]
        self._ask(reader, plainly=True)
        self._send(reader, self._event(reader, next(wishes)))
        self._ask(reader, plainly=True)

    def _reading_on(self) -> None:
        """As an app is really used: a chapter, feedback about it, and the next chapter."""
        (reader,), wishes, context = self._readers, self._distinct_wishes(), self._random.choice(self._contexts)
        chapters = range(self._first, self._first + 4)
        for chapter in chapters:
            self._steps.append(Step("ask", reader.name, chapter, context))
            self._send(reader, self._event(reader, next(wishes), **self._limits()).changed(chapter=chapter))
            if chapter == chapters[2]:
                self._retract(reader)
        self._steps.append(Step("ask", reader.name, chapters.stop, context))

    def _stragglers(self) -> None:
        """A reader who is far into the story sends and takes back feedback about its start, and then rereads."""
        (reader,), wishes, now = self._readers, self._distinct_wishes(), max(2, self._last - 10)
        start, context = max(1, now - 28), self._random.choice(self._contexts)

        def said(chapter: int, **fields: Any) -> Step:
            return self._event(reader, next(wishes), **fields).changed(chapter=chapter)

        def asks(*chapters: int) -> list[Step]:
            return [Step("ask", reader.name, chapter, context) for chapter in chapters]

        old, lasting = said(start), said(start, ttl_chapters=now + 1 - start)
        self._steps += [old, lasting, said(now), *asks(now + 1), said(start), said(start, ttl_chapters=3)]
        self._take_back(reader, old)
        self._steps += asks(now + 1, now + 2, start + 3, start)

    def _every_scope(self) -> None:
        """A wish for each context, and a question in each. The last context looks like the first."""
        (reader,), wishes, contexts = self._readers, self._distinct_wishes(), self._contexts
        if len(contexts) > _MOST_CONTEXTS:
            contexts = [contexts[0], *self._random.sample(contexts[1:-1], _MOST_CONTEXTS - 2), contexts[-1]]
        scopes = [*contexts, *filter(None, [self._bounds.miscased])]
        self._steps += [self._event(reader, next(wishes), scope=scope) for scope in scopes]
        self._steps += [Step("ask", reader.name, reader.chapter + 1, context) for context in contexts]

    def _erasure(self) -> None:
        (reader,) = self._readers
        for _ in range(3):
            self._wish(reader)
        if self._random.random() < 0.4:
            self._retract(reader)
        self._ask(reader)
        self._forget(reader)
        self._ask(reader, 3)
        for _ in range(2):
            self._wish(reader)
        self._forget(reader)
        self._ask(reader, 2)

    def _same_words(self) -> None:
        """Events that say the very same, and so have no canary. Then two whose ids make one key when joined."""
        one, other = self._readers
        self._words = self._worded_wishes()[:2]
        self._send(one, self._event(one, self._words[0], NO_CANARY, ttl_chapters=1))
        self._send(one, self._event(one, self._words[0], NO_CANARY))
        for reader in (one, other, one):
            self._send(reader, self._event(reader, self._words[1], NO_CANARY))
        self._take_back(one, self._random.choice([one.sent[2], one.sent[3]]))
        self._steps += [Step("ask", reader.name, reader.chapter + 2) for reader in (one, other)]
        joined = [pair for pair in _JOINED if self._bounds.refused_ids.isdisjoint(pair)]
        pairs = [*(("lu", event_id) for _, event_id in joined), *((name, "2") for name, _ in joined)]
        for name, event_id in pairs:
            self._steps.append(self._wish_without_limits(self._new_reader(name)).changed(event_id=event_id))
        self._steps += [Step("retract", "lu", event_id=event_id) for _, event_id in joined]
        self._steps += [Step("ask", name, self._first + 1) for name, _ in joined]

    def _echo(self, reader: _Reader) -> None:
        scope = self._random.choice([None, None, *self._contexts])
        self._send(reader, self._event(reader, self._random.choice(self._words), NO_CANARY, scope=scope))

    def _crowd(self) -> None:
        """One reader is there first, and the last has no wish. The rest ask for two things, one in the same words."""
        first, *crowd, last = self._readers
        wish, *others = self._worded_wishes()
        chorus = max([wish, *others], key=lambda each: (each.kind == "axis", each != wish, each.direction))
        self._wish(first)
        for reader in crowd:
            self._wish(reader, wish)
            self._send(reader, self._event(reader, chorus, NO_CANARY))
        self._send(last, self._event(last, None, continued=True))
        self._touched += [first, last]

    def _long_run(self) -> None:
        """The first wish is alone on its subject, so that it shows if later ones push it out. So is another
        reader's."""
        reader, quiet = self._readers
        self._send(quiet, self._wish_without_limits(quiet))
        first = self._event(reader, max(self._worded_wishes(), key=lambda wish: wish.lasts))
        self._send(reader, first)
        for count in range(52 if self._laps % 2 else 26):
            wish = self._choose(self._random)
            if count % 4 == 3 or (first.wish and wish.subject == first.wish.subject):
                self._read(reader)
            else:
                self._wish(reader, wish)
            if count == 11:
                self._ask(reader, plainly=True)
            reader.chapter = min(reader.chapter, self._first + count // 2, max(1, self._last - 10))
        self._ask(quiet, plainly=True)
        self._steps.append(first)
        self._ask(reader, plainly=True)
        for _ in range(2):
            self._retract(reader)
            self._ask(reader, 2)
        self._forget(reader)
        self._ask(reader)

    def _look_alikes(self) -> None:
        """Each of a pair uses the same event ids, and what the first does must not reach the second."""
        pairs = [self._source.next_pair() for _ in range(6)]
        self._readers = list({name: self._new_reader(name) for pair in pairs for name in pair}.values())
        by_name = {reader.name: reader for reader in self._readers}
        couples = [(by_name[one], by_name[other]) for one, other in pairs]
        for _, other in couples:
            self._send(other, self._wish_without_limits(other))
        for one, _ in couples:
            self._ask(one, plainly=True)
        for one, _ in couples:
            self._send(one, self._wish_without_limits(one))
            self._retract(one)
            self._forget(one)
        for _, other in couples:
            self._ask(other, plainly=True)

    def _wish_without_limits(self, reader: _Reader) -> Step:
        return self._event(reader, self._choose(self._random))

    def _questions(self) -> None:
        touched = list({id(reader): reader for reader in reversed(self._touched)}.values())[:3]
        self._touched = []
        for reader in touched:
            self._ask(reader, self._profile.questions if len(self._readers) == 1 else 2)
        if len(self._readers) > 1 or self._random.random() < 0.15:
            newcomer = self._new_reader(next(self._newcomers))
            newcomer.chapter = max(reader.chapter for reader in self._readers)
            self._ask(newcomer)

    def _ask(self, reader: _Reader, times: int = 1, *, plainly: bool = False) -> None:
        """The next chapter first, and then the edges of one event's time and scope, or anywhere."""
        random, contexts = self._random, [None, *self._contexts]
        if reader.asked and not plainly and random.random() < 0.6:  # a cache would answer this one as before
            self._steps.append(replace(reader.asked))
        for count in range(times):
            chapter, context = reader.chapter + 1, random.choice(contexts)
            events = [step.event for step in reader.ever if step.event]
            limited = [event for event in events if event.scope or event.ttl_chapters]
            if events and not plainly and (count or random.random() < 0.3):
                event = random.choice(limited if limited and random.random() < 0.8 else events)
                ttl = event.ttl_chapters
                edges = [ttl, ttl, ttl + 1, ttl + 1, 0] if ttl else [0, 1, chapter - event.chapter]
                chapter = event.chapter + random.choice([*edges, random.randint(2, 14), random.randint(2, 30)])
                if scope := event.scope:
                    alike = [each for each in self._bounds.contexts if scope in each or each in scope]
                    context = random.choice([context, context, scope, None, *alike])
            chapter = (
                chapter if chapter <= self._last else random.randint(min(reader.chapter + 1, self._last), self._last)
            )
            members = ANSWERING if random.random() < 0.12 else QUERIES
            self._steps.append(Step("ask", reader.name, chapter, context, members=members))
            reader.asked = reader.asked if count else self._steps[-1]


def _with_own_limits(step: Step) -> Step:
    """With its event's scope and expiry moved into its typed wishes."""
    event = step.event
    assert event
    limits = {"scope": event.scope, "expiry": event.ttl_chapters and event.chapter + event.ttl_chapters}
    wishes = [wish.model_copy(update=limits) for wish in event.wishes or ()]
    return step.changed(wishes=wishes, scope=None, ttl_chapters=None)


def odd_ids(history: History) -> set[str]:
    """Those that an app may fairly refuse."""
    ids = {text for step in history for text in (step.reader, step.event_id)}
    odd = {text for group in (*LOOK_ALIKES, *_JOINED, *_EVENT_IDS[1:]) for text in group} - {*PLAIN_IDS, *_EVENT_IDS[0]}
    return ids & odd
