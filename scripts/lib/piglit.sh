# shellcheck shell=bash
# Listing and running piglit's program@execute tests.

export PIGLIT=/usr/lib/x86_64-linux-gnu/piglit
export SECONDS_ALLOWED=300

# piglit_tests INCLUDE EXCLUDE
# Prints the name and the file of each test that the two patterns choose.
piglit_tests() {
    [[ -d $PIGLIT ]] || fail "piglit is not installed"
    zcat "$PIGLIT/tests/cl.xml.gz" | sed 's/<Test /\n/g' |
        sed -n "s/.*name=\"program@execute@\([^\"]*\)\".*name=\"filename\" value=\"'\([^']*\)'.*/\1 \2/p" |
        INCLUDE=$1 EXCLUDE=$2 awk '$1 ~ ENVIRON["INCLUDE"] && $1 !~ ENVIRON["EXCLUDE"]' | grep . ||
        fail "no test matches"
}

# piglit_result LOG ARGUMENT...
# Runs the tester, and prints pass, skip or fail.
piglit_result() {
    local log=$1 result=

    if timeout "$SECONDS_ALLOWED" "$PIGLIT/bin/cl-program-tester" "${@:2}" > "$log" 2>&1; then
        result=$(sed -n 's/^PIGLIT: {"result": "\(pass\|skip\)" }$/\1/p' "$log")
    else
        echo "exit status $?" >> "$log"
    fi
    echo "${result:-fail}"
}
export -f piglit_result
