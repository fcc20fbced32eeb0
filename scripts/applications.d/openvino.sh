# shellcheck shell=bash
source scripts/lib/openvino.sh

# infer LIBRARY NETWORK: on a Core and on an Atom, in both precisions.
infer() {
    local chip precision

    $PYTHON utests/applications/make_network.py "$2" "$SCRATCH/$2.onnx"
    for chip in kbl glk; do
        for precision in f32 f16; do
            echo "${1##*/}: $2 in $precision on $chip"
            "$CRULLER" sim -d $chip -- "$PYTHON" utests/applications/infer.py "$1" "$SCRATCH/$2.onnx" $precision
        done
    done
}

# The part is a version.
check_openvino() {
    local version library network

    for version in ${1:-${OPENVINO_VERSIONS[@]}}; do
        library=$(openvino_library "$version") || skip "micromamba cannot install OpenVINO $version"
        for network in convolutional depthwise fully-connected fully-connected-batch transformer quantised; do
            infer "$library" $network
        done
    done
}
