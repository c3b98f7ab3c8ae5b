#!/usr/bin/env bash
# Add the `nli` extra to the checkout's .venv, for the slow tests. Once it is there, this installs nothing.
# PyTorch comes first and by version, so that a CPU build is taken wherever pip is offered one.
set -euo pipefail
cd "$(dirname "$0")/.."

install=(.venv/bin/python -m pip install --quiet --no-compile --disable-pip-version-check -c requirements-dev.txt)
"${install[@]}" torch==2.13.0
"${install[@]}" --no-build-isolation -e ".[nli]"
