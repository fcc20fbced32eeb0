# shellcheck shell=bash

# Reads a test's output. Three routines fail by faults of CLBlast's own, which docs/applications.md describes.
only_clblast_is_at_fault() {
    awk -F "'" '/Starting tests for/ { routine = $2 }
        / [1-9][0-9]* test\(s\) failed/ && routine !~ /^(iHAMAX|HAXPYBATCHED|HGEMMBATCHED)$/ { exit 1 }'
}

# A kernel that does not compile, or a precision that the device lacks, is only a skip to CLBlast.
check_clblast() {
    local test status=0

    for test in /usr/bin/clblast_test_${1:-*}; do
        simulate "$test" -q > "$SCRATCH/clblast" 2>&1 || (($? == 1)) || status=1
        sed 's/\x1b\[[0-9;]*m//g' "$SCRATCH/clblast" | tee "$SCRATCH/clblast.txt"
        tail -n 5 "$SCRATCH/clblast.txt" | grep -q ' test(s) failed' || status=1
        only_clblast_is_at_fault < "$SCRATCH/clblast.txt" || status=1
        ! grep -E '^ +[-:.Xo/\\]*\\[-:.Xo/\\]*$|All tests skipped' "$SCRATCH/clblast.txt" || status=1
    done
    return $status
}
