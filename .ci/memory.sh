#!/usr/bin/env bash
# Add the memory libraries of examples/ to the checkout's .venv, for the slow tests. They bring 30 more packages.
set -euo pipefail
cd "$(dirname "$0")/.."

.venv/bin/python -m pip install --quiet --no-compile --disable-pip-version-check -c requirements-dev.txt \
    mem0ai==2.2.1 langgraph==1.3.6 langchain-openai==1.8.11
