#!/bin/bash
# iga64 judges the code of the programs in kernels/.
cd "$(dirname "$0")/../.." || exit
source scripts/lib/common.sh
source scripts/lib/kernels.sh

make_scratch
for source in kernels/*.cl; do
    folder=$scratch/$(basename "$source" .cl)
    "$CRULLER" compile -d "$DEVICE" -cl-std=CL3.0 -o "$folder.bin" "$source"
    check_kernels "$folder.bin" "$folder" || fail "iga64 disagrees about $source"
done
kernels=("$scratch"/*/*.krn)
((${#kernels[@]})) || fail "found no kernel"
echo "iga64 agrees about ${#kernels[@]} kernels"
