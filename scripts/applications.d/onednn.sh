# shellcheck shell=bash

# The part is a type of data.
check_onednn() {
    local chip type

    for chip in kbl glk; do
        for type in ${1:-f32 f16 s8}; do
            "$CRULLER" sim -d $chip -- "$PYTHON" utests/applications/onednn.py "$type"
        done
    done
}
