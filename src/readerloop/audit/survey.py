"""Which wishes a method follows at all, so that one that adapts only some axes is tried on those."""

from random import Random

from readerloop.audit.answers import changes
from readerloop.audit.events import Log, Ways, open_ways
from readerloop.audit.script import Script, Step, observing
from readerloop.audit.tester import Tester
from readerloop.story import Story

_MOST_AXES = 8
_FOLLOWED = 2


class Survey:
    def __init__(self, story: Story, seed: int) -> None:
        ways = open_ways(story)
        log = Log(story, Random(f"{seed} survey"), ways)
        wishes = [
            log.wish(rank, way)
            for rank, axis in enumerate(log.axes[: min(len(ways), _MOST_AXES)])
            for way in ways[axis]
        ]
        planted = [log.plant("u1", wish, "all") for wish in wishes]
        neutral = planted[0].neutral.model_copy(update={"rating": None})
        events = [neutral.model_copy(update={"wants": p.event.wants, "comment": p.event.comment}) for p in planted]
        query = Step("ask", "u1", 2, log.context, label="q")
        self._wishes = wishes
        self.scripts: list[Script] = [(observing(event), query) for event in (neutral, *events)]

    def followed(self, tester: Tester) -> Ways | None:
        """`None` if it follows none in words, as a method that reads only ratings does."""
        untouched, *answers = (replay["q"] for replay in tester.replayer.play(self.scripts))
        ways: Ways = {}
        for wish, answer in zip(self._wishes, answers, strict=True):
            if tester.noise.strength(found := changes(answer, untouched), wish, found) >= _FOLLOWED:
                ways.setdefault(wish.axis, []).append(wish.direction)
        return ways or None
