"""Search for each baseline's best settings, starting from the shipped ones."""

import argparse

from tuning import Tuner

from readerloop.methods.baselines import (
    LastFeedback,
    LastFeedbackSettings,
    MovingAverage,
    MovingAverageSettings,
    PromptSettings,
    ReminderCohort,
    StepRule,
    StepRuleSettings,
)
from readerloop.sim.scenarios import DEFAULT_SCENARIOS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readers", type=int, default=2000)
    readers = parser.parse_args().readers
    scenarios = [*DEFAULT_SCENARIOS, "asking"]
    Tuner[StepRuleSettings](StepRule, ["asking"], readers).tune(StepRuleSettings())
    Tuner[LastFeedbackSettings](LastFeedback, scenarios, readers).tune(LastFeedbackSettings())
    Tuner[MovingAverageSettings](MovingAverage, scenarios, readers).tune(MovingAverageSettings())
    Tuner[PromptSettings](ReminderCohort, DEFAULT_SCENARIOS, readers).tune(PromptSettings())


if __name__ == "__main__":
    main()
