#!/bin/bash
# Oclgrind is the second opinion on faults.cl: in each kernel with a planted fault it must find one of that kind,
# unless a comment above the kernel says what it does instead.
cd "$(dirname "$0")/../.." || exit
source scripts/lib/common.sh

declare -A their_words=(
    [out-of-bounds read]='^Invalid read' [out-of-bounds write]='^Invalid write of' [write to]='^Invalid write to'
    [use of]='^Uninitialized|^Controlflow' [data race]='data race'
    [a work-item]='divergence' [work-items wait]='divergence'
)

agreed=0
while read -r kernel first second _; do
    report=$(oclgrind --data-races --uninitialized "$BUILD_DIR/tests/run_faults" utests/sim/faults.cl "$kernel" 2>&1)
    grep -qE "${their_words[$first $second]}" <<< "$report" || fail "in $kernel Oclgrind finds only: $report"
    ((++agreed))
done < <(awk -F '[()]' '/^KERNEL/ { in_kernel = 1; kernel = previous ~ /Oclgrind/ ? "" : $2 }
                        { previous = $0 }
                        sub(/.*\/\/ fault: /, "") { fault = $0 }
                        /^}/ && in_kernel { if (kernel && fault) print kernel, fault; fault = in_kernel = "" }' utests/sim/faults.cl)
((agreed)) || fail "no fault is planted"
echo "Oclgrind agrees on $agreed faults"
