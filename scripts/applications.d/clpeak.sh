# shellcheck shell=bash

# clpeak prints a failed call as "clName (code)" and goes on.
check_clpeak() {
    simulate clpeak ${1:+"--$1"} | tee "$SCRATCH/clpeak"
    grep -q -E ': [0-9]+\.[0-9]+( us)?$' "$SCRATCH/clpeak"
    ! grep -E 'cl[A-Za-z]+ \(-[0-9]+\)|[Ss]kipped|Build Log' "$SCRATCH/clpeak"
}
