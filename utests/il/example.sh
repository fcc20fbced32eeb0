#!/bin/bash
# The neural network builds outside the source tree, and agrees with the host.
cd "$(dirname "$0")/../.." || exit
source scripts/lib/common.sh
source scripts/lib/network.sh

make_scratch
build_network_example "$scratch"
cruller sim --device icl -- "$scratch/network/network" | tee "$scratch/output"
grep -q '^dense_relu(outputs, inputs, weights, biases): SIMD' "$scratch/output" || fail "the kernel is not described"
grep -q 'All 3 layers agree' "$scratch/output" || fail "not every layer was checked"
