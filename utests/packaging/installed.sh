#!/bin/bash
# Installs under a new prefix, and uses each part from there.
cd "$(dirname "$0")/../.." || exit
source scripts/lib/common.sh

make_scratch
prefix="$scratch/my prefix"
cmake --install "$BUILD_DIR" --prefix "$prefix" > /dev/null
PATH=$prefix/bin:$PATH
export XDG_CACHE_HOME=$scratch/cache

# expect WHAT PATTERN COMMAND...
expect() {
    local output

    output=$("${@:3}") || fail "$1: '${*:3}' failed"
    # shellcheck disable=SC2053
    [[ $output == $2 ]] || fail "$1: expected '$2', got '$output'"
    echo "ok $1"
}

# run_c SOURCE: builds it against the installed library, as "$scratch/user", and runs it.
run_c() {
    local flags

    # pkg-config escapes the space, which read undoes.
    # shellcheck disable=SC2162
    read -a flags <<< "${CFLAGS:-} $(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs cruller)"
    "${CC:-cc}" "$1" "${flags[@]}" -o "$scratch/user" && LD_LIBRARY_PATH=$prefix/lib "$scratch/user"
}

use_library() {
    run_c utests/packaging/library_user.c > "$scratch/one.bin" && cruller disasm "$scratch/one.bin"
}

use_manual() {
    awk '/^```$/ { exit } inside { print } /^```c$/ { inside = 1 }' docs/c-api.md > "$scratch/twice.c"
    run_c "$scratch/twice.c"
}

complete_words() {
    # shellcheck disable=SC1091
    source "$prefix/share/bash-completion/completions/cruller"
    COMP_WORDS=(cruller "$@")
    COMP_CWORD=$#
    _cruller
    echo "${COMPREPLY[*]}"
}

expect "the command" '*1*2.5*4*5.5*' \
    cruller run -d skl "$prefix/share/doc/cruller/examples/saxpy.cl" y=1,2,3,4,print x=ramp a=0.5
expect "the .icd file" "*Cruller*" \
    cruller sim --icd "$prefix/etc/OpenCL/vendors/cruller.icd" -- env ASAN_OPTIONS=detect_leaks=0 clinfo --list
expect "the library" "*kernel one(*EOT*" use_library
expect "its soname" "*NEEDED*libcruller-compiler.so.1*" readelf -d "$scratch/user"
expect "the example of its manual" "twice: SIMD*" use_manual
expect "the man page" '*.SS compile*\\-\\-emit*.SS run*\\-\\-global*' zcat "$prefix/share/man/man1/cruller.1.gz"
expect "command completion" "compile" complete_words com
expect "option completion" "--stats" complete_words compile --st
