"""Search for the engine's best settings, starting from the shipped ones."""

import argparse

from tuning import Tuner

from readerloop.engine.settings import Settings
from readerloop.methods.engine_cohort import EngineCohort
from readerloop.sim.scenarios import SCENARIOS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readers", type=int, default=2000)
    Tuner[Settings](EngineCohort, list(SCENARIOS), parser.parse_args().readers).tune(Settings())


if __name__ == "__main__":
    main()
