# shellcheck shell=bash
source scripts/lib/openvino.sh

# OpenVINO reads a network's picture from a VA-API surface. The part is a version.
check_openvino_surface() {
    local version library

    export LIBVA_DRIVER_NAME=iHD CRULLER_PLATFORM_VENDOR='Intel(R) Corporation'
    "$PYTHON" utests/applications/make_network.py convolutional "$SCRATCH/convolutional.onnx"
    for version in ${1:-${OPENVINO_VERSIONS[@]}}; do
        library=$(openvino_library "$version") || skip "micromamba cannot install OpenVINO $version"
        "$CRULLER" sim -d kbl -- "$PYTHON" utests/applications/infer_surface.py "$library" "$SCRATCH/convolutional.onnx"
    done
}
