#!/bin/bash
# `cruller sim --check` must report the faults planted in faults.cl, each once, and nothing else.
cd "$(dirname "$0")/../.." || exit
source scripts/lib/common.sh

make_scratch
export CRULLER_CACHE_DIR=$scratch
check() {
    "$CRULLER" sim --device "$DEVICE" --check -- "$BUILD_DIR/tests/run_faults" utests/sim/faults.cl "$@" 2> "$scratch/report"
}

check && status=0 || status=$?
cat "$scratch/report"
((status == 1)) || fail "the status is $status"
planted=$(grep -n '// fault: ' utests/sim/faults.cl | sed 's,:.*// fault:,: error:,')
while read -r fault; do
    grep -qF "faults.cl:$fault" "$scratch/report" || fail "not reported: line $fault"
done <<< "$planted"
grep -q "^cruller: $(wc -l <<< "$planted") faults found" "$scratch/report" || fail "there are more reports than faults"

check write_past_a_buffer || true
diff - <(sed -n 2,3p "$scratch/report") << 'END'
  by work-item (63,0,0) of group (1,0,0)
  4 bytes at offset 256 of argument 0, 'out', which has 256 bytes
END
if ! check reduce || [[ -s $scratch/report ]]; then
    fail "a right kernel does not pass in silence"
fi
