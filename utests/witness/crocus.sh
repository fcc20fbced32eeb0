#!/bin/bash
# Mesa's crocus gets the answers on the simulator that llvmpipe gets on the processor.
# Usage: crocus.sh SHADER CHIP...
cd "$(dirname "$0")/../.." || exit
source scripts/lib/common.sh

shade=("$BUILD_DIR/tests/shade" utests/witness/glsl/common.glsl "utests/witness/glsl/$1.comp")
export MESA_SHADER_CACHE_DISABLE=true
make_scratch

LIBGL_ALWAYS_SOFTWARE=1 "${shade[@]}" > "$scratch/wanted"
[[ -s $scratch/wanted ]] || fail "the shader keeps nothing"
for chip in "${@:2}"; do
    # Naming Mesa's OpenCL driver files any forms under Mesa.
    "$CRULLER" sim --device "$chip" --icd rusticl.icd -- "${shade[@]}" > "$scratch/found" 2> "$scratch/log" ||
        fail "on $chip: $(cat "$scratch/log")"
    grep -q Intel "$scratch/log" || fail "on $chip Mesa did not use the simulator"
    cmp -s "$scratch/wanted" "$scratch/found" || fail "on $chip: $(diff "$scratch/wanted" "$scratch/found" | head)"
done
