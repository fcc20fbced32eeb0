# shellcheck shell=bash
# OpenVINO, which Debian lacks.

# shellcheck disable=SC2034
OPENVINO_VERSIONS=(2024.6 2026.4)

# openvino_library VERSION: prints the path of its C API, having installed it from conda-forge if need be.
openvino_library() {
    local home library

    home=$(realpath "$BUILD_DIR")/openvino-$1
    library=$home/lib/libopenvino_c.so.$1.0
    if [[ ! -f $library ]]; then
        micromamba create --quiet --yes --prefix "$home" --channel conda-forge \
            libopenvino-{intel-gpu-plugin,intel-cpu-plugin,onnx-frontend}="$1.0" >&2 || return
    fi
    echo "$library"
}
