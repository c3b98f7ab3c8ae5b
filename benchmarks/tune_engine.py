"""Search for the engine's best settings, starting from the shipped ones."""

import argparse

from tuning import Tuner

from readerloop.engine.model.settings import EngineSettings
from readerloop.methods.built_in import EngineCohort
from readerloop.sim.scenarios import DEFAULT_SCENARIOS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readers", type=int, default=2000)
    Tuner[EngineSettings](EngineCohort, DEFAULT_SCENARIOS, parser.parse_args().readers).tune(EngineSettings())


if __name__ == "__main__":
    main()
