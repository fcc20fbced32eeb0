# shellcheck shell=bash

# clinfo puts the error of a failed query in angle brackets.
check_clinfo() {
    simulate clinfo | tee "$SCRATCH/clinfo"
    grep -q 'Device Name' "$SCRATCH/clinfo"
    ! grep -E '<[^>]*error[^>]*>|<print' "$SCRATCH/clinfo"
}
