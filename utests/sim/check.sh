#!/bin/bash
# `cruller sim --check` must report the faults planted in faults.cl, each once, and nothing else.
cd "$(dirname "$0")/../.." || exit
source scripts/lib/common.sh

make_scratch
export CRULLER_CACHE_DIR=$scratch
planted=$(grep -n '// fault: ' utests/sim/faults.cl | sed 's,:.*// fault:,: error:,')

check_all() {
    local status=0 fault

    echo "$1 ${CRULLER_DEBUG:-}"
    "$CRULLER" sim --device "$1" --check -- "$BUILD_DIR/tests/run_faults" utests/sim/faults.cl 2> "$scratch/report" ||
        status=$?
    while read -r fault; do
        grep -qF "faults.cl:$fault" "$scratch/report" || fail "$(< "$scratch/report") lacks line $fault"
    done <<< "$planted"
    grep -q "^cruller: $(wc -l <<< "$planted") faults in" "$scratch/report" ||
        fail "$(< "$scratch/report") has more reports than there are faults"
    ((status == 1)) || fail "the status is $status"
}

for chip in skl bdw glk icl; do
    check_all $chip
done
CRULLER_CACHE_MIB=0 CRULLER_DEBUG=validate,calls,spill check_all skl
