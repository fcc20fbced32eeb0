#!/bin/bash
# Follows docs/tutorial.md: saves each block of C, and runs each command. A command must print what the page shows,
# but a profile, whose times move with the compiler, need only succeed and show the kernel's loop.
cd "$(dirname "$0")/../.." || exit
source scripts/lib/common.sh

make_scratch
page=$PWD/docs/tutorial.md
PATH=$(dirname "$(realpath "$CRULLER")"):$PATH
export CRULLER_CACHE_DIR=$scratch/cache
cd "$scratch" || exit

block='' command='' shown='' count=0

run_pending() {
    local status=0

    [[ $command ]] || return 0
    eval "$command" > output 2>&1 < /dev/null || status=$?
    if [[ $command == "cruller profile"* ]]; then
        if ((status)) || ! grep -q '%.*| *sum += table' output; then
            fail "'$command' gave: $(< output)"
        fi
    else
        diff <(printf %s "$shown") output || fail "'$command' does not print what the page shows"
    fi
    command='' shown='' count=$((count + 1))
}

while IFS= read -r line; do
    case $block:$line in
    :'```c') block=c && : > rows.cl ;;
    :'```console') block=console ;;
    *:'```') block='' && run_pending ;;
    c:*) echo "$line" >> rows.cl ;;
    console:'$ '*)
        run_pending
        command=${line#'$ '}
        ;;
    console:*) shown+=$line$'\n' ;;
    esac
done < "$page"

((count == $(grep -c '^\$ ' "$page"))) || fail "only $count commands ran"
grep -q atomic_add rows.html || fail "the last profile has no page"
