"""From enjoyment to what a reader does: first the chances, then one draw of each."""

from dataclasses import dataclass
from math import log

import numpy as np

from readerloop.blocks import Floats, count, sigmoid
from readerloop.metrics.uplift import reward
from readerloop.sim.population import Population
from readerloop.sim.world import Behaviour, Habits


@dataclass(slots=True)
class Chances:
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


def chances(links: Behaviour, who: Population, enjoyment: Floats, attachment: Floats) -> Chances:
    """`attachment` is what trust, satisfaction and the habit of reading add to the logit of staying."""
    logits = np.empty((8, len(enjoyment)), np.float32)
    np.add(np.array(links.stars, np.float32)[:, None], links.stars_slope * enjoyment - who.harshness, out=logits[:4])
    stay, skim, swipe, reread = logits[4:]
    for row, link in (stay, links.stay), (skim, links.skim), (swipe, links.swipe), (reread, links.reread):
        np.multiply(enjoyment, link.slope, out=row)
        row += link.base
    stay += who.loyalty + attachment
    skim += who.skims
    sigmoid(logits, out=logits)
    swipe *= skim
    return Chances(logits[:4], stay, skim, swipe, reread)


def dwell_seconds(habits: Habits, full_read: Floats, skimmed: Floats, swiped: Floats, normal: Floats) -> Floats:
    """A mixture of three log-normals: a read, a skim, and a skim so short that it is a fast swipe."""
    spread = habits.log_speed_sd_within + (habits.log_skim_time_sd - habits.log_speed_sd_within) * skimmed
    log_share = spread * normal
    log_share += log(habits.skim_time) * skimmed
    log_share += log(habits.swipe_time / habits.skim_time) * swiped
    seconds: Floats = full_read * np.exp(log_share)
    return seconds
