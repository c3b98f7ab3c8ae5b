"""A block of simulated readers, stepped one chapter at a time."""

from copy import deepcopy
from dataclasses import dataclass
from math import exp, log
from typing import Self

import numpy as np

from readerloop.blocks import (
    NONE,
    Delivery,
    FeedbackBlock,
    Flags,
    Floats,
    Ints,
    PlanBlock,
    StateBlock,
    columns,
    constant,
    count,
    filled,
    sigmoid,
    top_threads,
)
from readerloop.metrics.uplift import reward
from readerloop.sim.draws import Draws, as_normal, as_uniform
from readerloop.sim.hidden_state import HiddenState, Jolts
from readerloop.sim.questions import Round
from readerloop.sim.remarks import DRAWS_PER_REMARK, Remarks, choose_remarks, speak_of_variety, voice
from readerloop.sim.scenarios import Scenario
from readerloop.sim.serial import Serial
from readerloop.sim.traits import Traits, chance, draw_traits
from readerloop.sim.world import Behaviour, HabitParameters, Mechanisms, World


@dataclass(slots=True)
class Reaction:
    """One chapter's outcome. Only `deliveries` may reach a method."""

    deliveries: list[Delivery]
    """Drawn as if every reader stayed."""
    feedback: FeedbackBlock
    """What the readers did and said, whenever it is delivered."""
    reward: Floats
    """Expected, for a reader who reads this chapter."""
    p_continue: Floats
    continued: Flags
    stars: Floats
    """Reported or not."""
    skimmed: Flags
    matched: Floats
    """How many of the expectations that were due this chapter it met."""


@dataclass(slots=True)
class Chances:
    """From enjoyment to what a reader does: first these chances, then one draw of each."""

    stars_above: Floats
    """Four rows: the chance of more than 1, 2, 3 and 4 stars."""
    stay: Floats
    skim: Floats
    swipe: Floats
    reread: Floats

    def expected_reward(self, fatigue: Floats) -> Floats:
        rating = self.stars_above.sum(axis=0) * 0.25
        return reward(rating, self.stay, self.reread, self.swipe, fatigue)

    def stars(self, uniform: Floats) -> Floats:
        stars: Floats = count(uniform < self.stars_above) + 1
        return stars


class Readers:
    def __init__(self, world: World, scenario: Scenario, serial: Serial, draws: Draws) -> None:
        self.world, self.scenario, self.serial, self.draws = world, scenario, serial, draws
        self.who = draw_traits(world, serial.layout, draws, scenario.devotion)
        self.mind = HiddenState(serial.layout, self.who, world.dynamics)
        self._mechanisms = world.mechanisms or Mechanisms()
        lurching = self._mechanisms.lurching
        self.jolts = Jolts(serial.layout, self.who, lurching, world.tastes.variety) if lurching else None
        self._accustomed = filled(len(draws), 0) if self._mechanisms.relative_stars else None
        """The enjoyment that stars are measured from, where they are relative."""
        self.twist = scenario.twist(serial, self.who, draws)
        self.chapter = 1
        """The chapter that they will read next."""
        rates = scenario.rates(world)
        self._p_rating = chance(rates["rating_rate"], self.who.rates)
        self._p_remark = chance(rates["comment_rate"], self.who.comments)

    def __len__(self) -> int:
        return len(self.draws)

    @property
    def context(self) -> int:
        return self.serial.context[self.chapter]

    def fork(self) -> Self:
        """The same readers at the same point, free to read other chapters from here on."""
        return deepcopy(
            self, {id(shared): shared for shared in (self.world, self._mechanisms, self.scenario, self.draws)}
        )

    def truth(self) -> StateBlock:
        """The hidden state before the next chapter."""
        mind = self.mind
        awaited = top_threads(mind.waiting.astype(np.int8) + mind.due)
        return StateBlock(
            self._ideal(), mind.trust, mind.fatigue, mind.satisfaction, awaited, briefs=self.twist.briefs()
        )

    def read(self, plan: PlanBlock, *, heard: bool = True) -> Reaction:
        """Where nobody hears them, readers feel and ask the same, but their remarks are not put into words."""
        chapter, mind = self.chapter, self.mind
        ideal = self._ideal()
        treats, tedium = self.twist.experience(chapter, plan)
        mind.take_in(chapter, plan.axes, tedium)
        if (lost := self.twist.trust_lost()) is not None:
            mind.trust -= lost
        felt = self.world.response.felt(ideal - plan.axes, self.who.linkage)
        miss = self.world.response.miss(felt, self.who.importance)
        paid, matched = mind.settle_threads(plan.pays_off)

        levels = self.draws.levels("reaction", chapter, 8)
        mood, dwell = as_normal(levels[0]), as_normal(levels[4])
        (stay, skim, reread), (stars, rates, speaks) = as_uniform(levels[1:4]), as_uniform(levels[5:])
        enjoyment = self._enjoyment(mood, miss, paid + treats)
        if self.jolts:
            self.jolts.take_in(plan.axes)
            enjoyment -= self.jolts.cost * self.jolts.latest
        mind.enjoy(enjoyment)
        odds = self._chances(enjoyment)

        skimmed, given = skim < odds.skim, odds.stars(stars)
        feedback = self._observed(plan, skimmed, skim < odds.swipe, reread < odds.reread, dwell)
        feedback.rating = _reported(given, rates < self._p_rating)
        willing = self._p_remark * (mind.trust + 0.5).clip(0, 1)  # readers who feel ignored go quiet
        if self.world.mechanisms:
            self._apply_mechanisms(enjoyment, feedback, willing)
        remarks = self._speak((speaks < willing).nonzero()[0], ideal, felt, enjoyment)
        if heard:
            voice(remarks, self.serial.phrases, feedback)

        self.chapter += 1
        deliveries, reward = self.twist.deliver(chapter, feedback), odds.expected_reward(mind.fatigue)
        return Reaction(deliveries, feedback, reward, odds.stay, stay < odds.stay, given, skimmed, matched)

    def answer(self, axes: Flags, last: Floats | None) -> Round:
        """Would they like more or less of these axes than in the `last` chapter, or else than the story's default?"""
        questions = self.scenario.questions
        assert questions is not None
        lean = self.who.ideal - (self.serial.layout.default if last is None else last)
        return questions.put(axes, lean, self.world.tastes.ideal_sd, self.draws, self.chapter)

    def worth(self, axes: Floats, ideal: Floats | None = None) -> Floats:
        """The expected reward of a next chapter with these axes, other things being usual. Nothing changes."""
        weights, response = self.world.enjoyment, self.world.response
        felt = response.felt((self._ideal() if ideal is None else ideal) - axes, self.who.linkage)
        enjoyment = weights.best - weights.miss * response.miss(felt, self.who.importance)
        return self._chances(enjoyment - weights.fatigue * self.mind.fatigue).expected_reward(self.mind.fatigue)

    def _ideal(self) -> Floats:
        return self.twist.ideal(self.chapter, self.context)

    def _apply_mechanisms(self, enjoyment: Floats, feedback: FeedbackBlock, willing: Floats) -> None:
        """What enjoyment does, in some worlds, to dwell, to the will to speak and to later stars."""
        mechanisms = self._mechanisms
        if mechanisms.dwell_slope:
            feedback.dwell_seconds *= np.exp(mechanisms.dwell_slope * enjoyment)
        if mechanisms.venting:
            willing *= 2 * sigmoid(-mechanisms.venting * enjoyment)
        if self._accustomed is not None:
            rate = self.world.dynamics.satisfaction_rate
            self._accustomed += rate * (mechanisms.relative_stars * enjoyment - self._accustomed)

    def _enjoyment(self, mood: Floats, miss: Floats, paid: Floats) -> Floats:
        weights = self.world.enjoyment
        enjoyment = weights.mood_sd * mood
        enjoyment += weights.best + weights.chapter_sd * self.serial.quality[self.chapter]
        enjoyment -= weights.miss * miss
        enjoyment += weights.payoff * paid - weights.fatigue * self.mind.fatigue
        return enjoyment

    def _chances(self, enjoyment: Floats) -> Chances:
        stay = self.world.behaviour.stay
        attachment = stay.trust * self.mind.trust + stay.satisfaction * self.mind.satisfaction
        attachment -= (stay.trust + stay.satisfaction) / 2 - stay.at(self.chapter)
        return chances(self.world.behaviour, self.who, enjoyment, attachment, self._accustomed)

    def _observed(self, plan: PlanBlock, skimmed: Flags, swiped: Flags, reread: Flags, normal: Floats) -> FeedbackBlock:
        """What an app sees without asking."""
        words = self.serial.words[self.chapter]
        feedback = FeedbackBlock.blank(f"c{self.chapter}", self.chapter, self.context, plan.axes)
        feedback.continued, feedback.words = constant(len(self), 1, np.int8), constant(len(self), words, np.float32)
        feedback.fast_swipe, feedback.reread = swiped.view(np.int8), reread.view(np.int8)
        full_read = words * self.who.seconds_per_word
        feedback.dwell_seconds = dwell_seconds(
            self.world.habits, full_read, skimmed.astype(np.float32), swiped.astype(np.float32), normal
        )
        return feedback

    def _speak(self, speakers: Ints, ideal: Floats, felt: Floats, enjoyment: Floats) -> Remarks:
        chapter = self.chapter
        remarks = choose_remarks(
            speakers,
            columns(felt, speakers),
            columns(self.who.importance, speakers),
            self.who.cares,
            columns(enjoyment, speakers),
            open_threads=(self.serial.layout.opens <= chapter).nonzero()[0],
            habits=self.world.habits,
            speaks_of=self._mechanisms.speaks_of,
            button_share=self.scenario.buttons(self.world),
            thread_share=self.scenario.thread_share,
            levels=self.draws.only(speakers).levels("remark", chapter, DRAWS_PER_REMARK + len(felt)),
        )
        if share := self._mechanisms.variety_remarks:
            tired = self.mind.fatigue[speakers]
            jolted = self.jolts.latest[speakers] if self.jolts else np.zeros_like(tired)
            speak_of_variety(remarks, tired, jolted, share, self.draws.only(speakers).uniform("samey", chapter)[0])
        self.twist.shape(chapter, remarks)
        # Only a wish for good is judged by the chapters that follow it.
        wishing = (remarks.voiced[0] & (remarks.scope == NONE) & (remarks.ttl_chapters == 0)).nonzero()[0]
        axis, sign = remarks.axis[0][wishing], np.sign(remarks.gap[0][wishing])
        self.mind.request(chapter, speakers[wishing], axis, sign, ideal)
        threads = remarks.thread.ravel()
        asking = (threads != NONE).nonzero()[0]  # in both rows, so an asker is found by wrapping round
        self.mind.expect(chapter, speakers.take(asking, mode="wrap"), threads[asking])
        return remarks


def _reported(stars: Floats, rated: Flags) -> Floats:
    """NaN where no rating is given. Dividing 0 by 0 is faster than `np.where`, which branches on each reader."""
    given = rated.astype(np.float32)
    with np.errstate(invalid="ignore"):
        return stars * given / given


def chances(links: Behaviour, who: Traits, enjoyment: Floats, attachment: Floats, accustomed: Floats | None) -> Chances:
    """`attachment` is what trust, satisfaction and the habit of reading add to the logit of staying."""
    rated = enjoyment if accustomed is None else enjoyment - accustomed
    against = np.empty((8, len(enjoyment)), np.float32)  # the odds against each, which are exp(-logit)
    top_star, stay, skim, swipe, reread = logits = against[3:]
    np.subtract(who.harshness, links.stars_slope * rated, out=top_star)
    for row, link in (stay, links.stay), (skim, links.skim), (swipe, links.swipe), (reread, links.reread):
        np.multiply(enjoyment, -link.slope, out=row)
        row -= link.base
    stay -= who.loyalty + attachment
    skim -= who.skims
    with np.errstate(over="ignore"):  # endless odds against are a chance of 0
        np.exp(logits, out=logits)
        for row, threshold in zip(against[:4], links.stars, strict=True):  # the four share one exponential
            np.multiply(top_star, exp(-threshold), out=row)
    against += 1
    np.divide(1, against, out=against)
    swipe *= skim
    return Chances(against[:4], stay, skim, swipe, reread)


def dwell_seconds(
    habits: HabitParameters, full_read: Floats, skimmed: Floats, swiped: Floats, normal: Floats
) -> Floats:
    """A mixture of three log-normals: a read, a skim, and a skim so short that it is a fast swipe."""
    spread = habits.log_speed_sd_within + (habits.log_skim_time_sd - habits.log_speed_sd_within) * skimmed
    log_share = spread * normal
    log_share += log(habits.skim_time) * skimmed
    log_share += log(habits.swipe_time / habits.skim_time) * swiped
    seconds: Floats = full_read * np.exp(log_share)
    return seconds
