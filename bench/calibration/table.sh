#!/bin/bash
# Prints the tables that docs/internals/timing.md sums up. The build target `calibration` runs it.
set -euo pipefail

cruller=$1 micro=$2 banks=$3 shorten=$4 loads=$5
here=$(dirname "$0")

timed() {
    CRULLER_SIM_ISOLATE=1 "$cruller" sim --timing --icd intel.icd -- "$@"
}

# The dynamic linker splits LD_PRELOAD at spaces, but not its search path.
short_clpeak() {
    LARGEST_BUFFER=$1 LD_LIBRARY_PATH=$(dirname "$shorten") LD_PRELOAD=$(basename "$shorten") \
        timed clpeak --use-event-timer "${@:2}"
}

# The compute tests take 4 threads of floats for each of the chip's 168. Only a full run has the one for halves.
{
    short_clpeak $((4 * 168 * 32 * 4))
    short_clpeak $((16 << 20)) --global-bandwidth
} | awk -f "$here/clpeak.awk" | awk -v limit=10 -f "$here/table.awk"
echo
{
    timed "$micro"
    "$banks"
} | awk -v limit=20 -f "$here/table.awk"
echo
for chip in skl icl; do
    "$cruller" sim --device "$chip" --timing --icd intel.icd -- "$loads"
done | awk -v limit=20 -f "$here/table.awk"
