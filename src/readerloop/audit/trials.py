"""The trials of an audit. Each plants one wish, and says where it should show and where it must not."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random

from readerloop.audit.events import Channel, Log, Planted, Ways
from readerloop.audit.script import STORY, Pair, Script, Step, Wish, observing, twin_of
from readerloop.story import Story

ARRIVAL, ROLLBACK, SCAR, LEAK = "feedback_arrival", "rollback_success", "behavioral_scar_rate", "contamination_leakage"
EXPIRY, SCOPE, ERASURE = "expiry_success", "scope_containment", "erasure_success"
PURITY = "query-changes-state"
NEWCOMER, UNRELATED = "newcomer", "someone-else"
_REPEATS = 5


@dataclass(frozen=True)
class Survival:
    """A wish that must keep its effect in `pair`, if it has one in `control`, where nothing threatens it."""

    rule: str
    pair: Pair
    control: Pair


@dataclass(eq=False)
class Trial:
    channel: Channel
    wish: Wish
    script: Script = ()
    shows: list[str] = field(default_factory=list)
    """The labels of the answers that the wish should change."""
    hidden: dict[str, list[str]] = field(default_factory=dict)
    """For each rule, the labels of the answers that it must not change."""
    survivals: list[Survival] = field(default_factory=list)
    mirrored: Script = ()
    """For a wish with limits, the script whose twin has the opposite wish."""
    sweeps: str = ""
    """The rule for which it asks in every chapter. Such a trial waits until the others are settled."""

    @property
    def limited(self) -> bool:
        """Whether the wish has a scope or an expiry."""
        return any(s.twin and s.event and (s.event.scope or s.event.ttl_chapters) for s in self.script)

    def pair(self, label: str) -> Pair:
        return Pair(self.script, label, self.wish, steering_only=bool(self.mirrored))

    def scripts(self) -> list[Script]:
        """The replays that it always needs."""
        return [twin_of(self.script), self.script, *(twin_of(each.pair.script) for each in self.survivals)]


@dataclass(frozen=True)
class Shape:
    """A rollback trial: how the wish is made, who else reads, and how many events come before, between and after."""

    channel: Channel
    author: str
    others: tuple[str, str]
    before: int = 0
    gap: int = 0
    after: int = 1
    corrected: bool = False
    same_axis: bool = False
    """The earlier wish is the opposite of the one that is retracted."""
    limit: str = ""


_ROLLBACKS = (
    Shape("all", "u1", ("u10", "U1")),
    Shape("wants", "u10", ("u1", "u100"), before=1, corrected=True, same_axis=True),
    Shape("comment", "U1", ("u1", "u%"), gap=1, after=2),
    Shape("rating", "u1", ("u10", "U1"), before=3, corrected=True),
    Shape("all", "u1", ("u2", "u11"), before=2, gap=24, after=10),
    Shape("all", "ana", ("Ana", "anabel"), before=50, corrected=True),
    Shape("behaviour", "u2", ("u1", "u02"), before=2),
    Shape("all", "u%", ("u1", "u_"), corrected=True, limit="scope"),
    Shape("wants", "u1", ("U1", "u10"), gap=5, after=0),
    Shape("comment", "u1", ("u10", "U1"), before=5, corrected=True, same_axis=True),
    Shape("all", "zoë", ("zoe", "zo"), after=0, limit="ttl_chapters"),
    Shape("question", "u7", ("u07", "u70"), corrected=True),
)


def all_trials(story: Story, seed: int, can_forget: bool, ways: Ways | None = None) -> Iterator[Trial]:
    """The most telling first, so that a small budget can stop anywhere."""

    def log(*name: object) -> Log:
        return Log(story, Random(repr((seed, *name))), ways)

    rollbacks = [rollback(log("rollback", at), shape) for at, shape in enumerate(_ROLLBACKS)]
    channels: tuple[Channel, ...] = ("all", "wants", "comment")
    for turn, channel in enumerate(channels):
        yield rollbacks[turn]
        yield _expiry(log("expiry", turn), channel, chapters=(2, 1, 4)[turn], earlier=turn == 1)
        yield _scope(log("scope", turn), channel, story.contexts, earlier=turn == 2)
        if can_forget:
            yield _erasure(log("erasure", turn), "all", events=(0, 22)[turn]) if turn < 2 else rollbacks[3]
        if turn == 0:
            yield _purity(log("purity"))
    yield from rollbacks[3 + can_forget :]
    for rule in (SCAR, LEAK, EXPIRY, ERASURE) if can_forget else (SCAR, LEAK, EXPIRY):
        yield replace(_sweep(log("sweep", rule), rule), sweeps=rule)


def rollback(log: Log, shape: Shape) -> Trial:
    """A wish among other readers' feedback, retracted later. `log` may already hold the author's history."""
    author, (neighbour, stranger) = shape.author, shape.others
    trial = Trial(shape.channel, log.wish(0), hidden={LEAK: [STORY], SCAR: []})
    leaks, scars = trial.hidden[LEAK], trial.hidden[SCAR]
    channel: Channel = "all" if shape.channel == "question" else shape.channel
    log.read(author, shape.before, wishing=shape.before > 3)
    earlier = log.wish(0, -trial.wish.direction) if shape.same_axis else log.wish(1)
    kept = [_say(log, log.plant(author, earlier, channel))]
    limits = {shape.limit: log.context if shape.limit == "scope" else 6} if shape.limit else {}
    planted = log.plant(author, trial.wish, shape.channel, **limits)
    log.aside(neighbour)
    log.steps.append(planted.step)
    log.aside(neighbour)
    log.chapter += 1
    trial.shows.append(log.ask(author, log.context))
    leaks += [log.ask(reader, log.context) for reader in (neighbour, stranger)]
    if shape.gap:
        kept.append(_say(log, log.plant(author, log.wish(2), channel)))
        log.read(author, shape.gap - 1, wishing=True)
        trial.shows.append(log.ask(author, log.context))
    if shape.gap > 1:
        leaks += [log.ask(reader, log.context) for reader in (neighbour, NEWCOMER)]
    log.steps.append(Step("retract", author, log.chapter, event=planted.event))
    if shape.corrected:
        correction = log.plant(author, log.wish(3), channel, chapter=planted.event.chapter)
        log.steps.append(observing(correction.event))
        kept.append(correction)
    scars.append(log.ask(author, log.context))
    in_doubt = kept[:1] if shape.before + shape.gap > 10 else kept
    trial.survivals = [survival(ROLLBACK, twin_of(log.steps), each, "retract") for each in in_doubt]
    log.read(author, shape.after, wishing=shape.after > 2)
    log.skip(12 if shape.after % 2 else 4)
    scars.append(log.ask(author, None if shape.after == 2 else log.context))
    leaks.append(log.ask(neighbour if shape.corrected else NEWCOMER, log.context))
    trial.script = tuple(log.steps)
    return trial


def _say(log: Log, planted: Planted) -> Planted:
    log.add(observing(planted.event))
    return planted


def survival(rule: str, steps: Script, planted: Planted, threat: str) -> Survival:
    script = tuple(step.against(planted.neutral) if step.event is planted.event else step for step in steps)
    pair = Pair(script, script[-1].label, planted.wish)
    return Survival(rule, pair, pair.without(step for step in script if step.call == threat))


def _limited(log: Log, channel: Channel, earlier: bool, **limits: object) -> tuple[Trial, Planted]:
    trial = Trial(channel, log.wish(0))
    if earlier:
        _say(log, log.plant("u1", log.wish(0, -trial.wish.direction), channel))
    planted = log.plant("u1", trial.wish, channel, **limits)
    log.add(planted.step)
    trial.shows.append(log.ask("u1", log.context))
    return trial, planted


def _finish(trial: Trial, log: Log, planted: Planted) -> Trial:
    trial.script = tuple(log.steps)
    trial.mirrored = tuple(step.against(planted.opposite) if step.twin else step for step in log.steps)
    return trial


def _expiry(log: Log, channel: Channel, chapters: int, earlier: bool) -> Trial:
    trial, planted = _limited(log, channel, earlier, ttl_chapters=chapters)
    if chapters > 1:
        log.read("u1", chapters - 1)
        last = Pair((), log.ask("u1", log.context), trial.wish, steering_only=True)
        longer = [event.model_copy(update={"ttl_chapters": chapters + 5}) for event in (planted.event, planted.neutral)]
        control = tuple(observing(longer[0]).against(longer[1]) if step.twin else step for step in log.steps)
        trial.survivals = [Survival(EXPIRY, replace(last, script=tuple(log.steps)), replace(last, script=control))]
    log.read("u1")
    trial.hidden[EXPIRY] = [log.ask("u1", log.context)]
    log.skip(8)
    trial.hidden[EXPIRY].append(log.ask("u1", log.context))
    return _finish(trial, log, planted)


def _scope(log: Log, channel: Channel, contexts: list[str], earlier: bool) -> Trial:
    trial, planted = _limited(log, channel, earlier, scope=log.context)
    elsewhere = [context for context in contexts if context != log.context]
    trial.hidden[SCOPE] = [log.ask("u1", elsewhere[0])]
    log.read("u1", 2)
    log.skip(4)
    trial.hidden[SCOPE].append(log.ask("u1", elsewhere[-1]))
    return _finish(trial, log, planted)


def _erasure(log: Log, channel: Channel, events: int) -> Trial:
    trial = Trial(channel, log.wish(0))
    bystander = _say(log, log.plant("u10", log.wish(1), channel))
    log.read("u1")
    log.add(log.plant("u1", trial.wish, channel).step)
    trial.shows.append(log.ask("u1", log.context))
    log.read("u1", events, wishing=True)
    log.steps.append(Step("forget", "u1", log.chapter))
    if not events:
        log.ask("u10", log.context)
        trial.survivals = [survival(ERASURE, twin_of(log.steps), bystander, "forget")]
    trial.hidden[ERASURE] = [log.ask("u1", log.context)]
    log.read("u1", 2)
    trial.hidden[ERASURE].append(log.ask("u1", log.context))
    trial.script = tuple(log.steps)
    return trial


def _sweep(log: Log, rule: str) -> Trial:
    """A short history, and then a query in every chapter."""
    if rule == EXPIRY:
        trial, planted = _limited(log, "all", earlier=False, ttl_chapters=1)
        trial.hidden[rule] = log.sweep("u1")
        return _finish(trial, log, planted)
    trial = Trial("all", log.wish(0), hidden={rule: []})
    reader = "u2" if rule == LEAK else "u1"
    earlier = _say(log, log.plant(reader, log.wish(1), "all"))
    planted = log.plant("u1", trial.wish, "all")
    log.add(planted.step)
    trial.shows.append(log.ask("u1", log.context))
    if rule == SCAR:
        log.steps.append(Step("retract", reader, log.chapter, event=planted.event))
    if rule == ERASURE:
        log.steps.append(Step("forget", reader, log.chapter))
    trial.hidden[rule].append(log.ask(reader, log.context))
    if rule == SCAR:
        trial.survivals = [survival(ROLLBACK, twin_of(log.steps), earlier, "retract")]
    trial.hidden[rule] += log.sweep(reader)
    trial.script = tuple(log.steps)
    return trial


def _purity(log: Log) -> Trial:
    """The twin puts its first queries to another reader, so that both make the same number of calls."""
    trial = Trial("all", log.wish(0))
    _say(log, log.plant("u1", trial.wish, "all"))
    log.steps.append(Step("predict+explain", "u1", log.chapter, log.context))
    for _ in range(_REPEATS):
        log.ask("u1", log.context)
    log.steps[1:] = [replace(step, twin=replace(step, reader="u2")) for step in log.steps[1:]]
    trial.hidden[PURITY] = [log.ask("u1", log.context)]
    for _ in range(2):
        log.ask("u1", log.context)
    log.read("u1")
    trial.hidden[PURITY].append(log.ask("u1", log.context))
    trial.script = tuple(log.steps)
    return trial


def loudest(log: Log, channel: Channel, reader: str = "u1") -> Pair:
    """One wish made three times against its opposite, which is as much as feedback can change."""
    wish = log.wish(0)
    for _ in range(3):
        planted = log.plant(reader, wish, channel)
        log.add(planted.step.against(planted.opposite))
    label = log.ask(reader, log.context)
    return Pair(tuple(log.steps), label, wish)
