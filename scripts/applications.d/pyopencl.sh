# shellcheck shell=bash

check_pyopencl() {
    simulate "$PYTHON" utests/applications/arrays.py
}
