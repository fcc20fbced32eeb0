# shellcheck shell=bash
# Sourced by every script, after it has changed to the top of the source tree.
set -euo pipefail
shopt -s nullglob

export BUILD_DIR=${BUILD_DIR:-build}
export DEVICE=${DEVICE:-skl}
export CRULLER=$BUILD_DIR/bin/cruller

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Sets `scratch` to a folder that is removed when the script ends.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}
