# Source this file to give the tests a real llama.cpp server with a tiny chat model: `. .ci/llama.sh`.
# The first run installs both under ~/.cache/readerloop (about 1 GB); later runs only export the two variables.
# It needs micromamba, and a Python with the dev dependencies: $PYTHON, or else the checkout's .venv.
# shellcheck shell=bash

_readerloop_llama() {
    local root cache model=HuggingFaceTB/SmolLM2-135M-Instruct
    root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
    cache="${XDG_CACHE_HOME:-$HOME/.cache}/readerloop"
    local program="$cache/llama.cpp" weights="$cache/${model#*/}.gguf"

    if [ ! -f "$program/.installed" ] || [ ! -x "$program/bin/llama-server" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "error: micromamba, which installs llama.cpp for the tests, is not on PATH. Install it and run again." >&2
            return 1
        fi
        rm -rf "$program"
        micromamba create --quiet --yes --prefix "$program" --channel conda-forge llama.cpp >&2 || return
        touch "$program/.installed"
    fi
    if [ ! -f "$weights" ]; then
        "${PYTHON:-$root/.venv/bin/python}" "$root/.ci/to_gguf.py" "$model" "$weights" >&2 || return
    fi
    export READERLOOP_TEST_LLAMA_SERVER="$program/bin/llama-server" READERLOOP_TEST_LLAMA_MODEL="$weights"
}

_readerloop_llama
