# shellcheck shell=bash

icd=

# export_picture NAME DARKTABLE_OPTION...: develops the raw file under `icd`, if that is set. It writes 16-bit
# samples to NAME.rgb, and the same without the outer ten pixels to NAME-inner.rgb.
export_picture() {
    local raw=(-pix_fmt rgb48le -f rawvideo)

    rm -f "$SCRATCH/$1.png"
    "$CRULLER" sim --device "$DEVICE" ${icd:+--icd "$icd"} -- darktable-cli "$SCRATCH/waves.dng" "$SCRATCH/$1.png" --core \
        --configdir "$SCRATCH/darktable-$1" --cachedir "$SCRATCH/darktable-$1" \
        --conf plugins/imageio/format/png/bpp=16 --conf plugins/darkroom/workflow=scene-referred "${@:2}"
    ffmpeg -nostdin -y -loglevel error -i "$SCRATCH/$1.png" "${raw[@]}" "$SCRATCH/$1.rgb" \
        -vf crop=iw-20:ih-20 "${raw[@]}" "$SCRATCH/$1-inner.rgb"
}

# On first sight of a device darktable times it, and turns OpenCL off if the CPU is faster.
export_on_gpu() {
    export_picture "$1" --conf opencl=TRUE
    export_picture "$1" --conf opencl=TRUE -d opencl -d perf | tee "$SCRATCH/darktable.log"
    grep -q "processed .demosaic. on GPU" "$SCRATCH/darktable.log"
    grep -q "processed .filmic rgb. on GPU" "$SCRATCH/darktable.log"
}

# darktable's CPU and OpenCL code differ along the border, so Intel's driver is the judge there.
check_darktable() {
    "$PYTHON" utests/applications/make_raw.py "$SCRATCH/waves.dng"
    export_picture cpu --disable-opencl
    export_on_gpu ours
    "$PYTHON" utests/applications/compare.py uint16 64 "$SCRATCH"/{cpu,ours}-inner.rgb
    icd=intel.icd export_on_gpu intels
    "$PYTHON" utests/applications/compare.py uint16 64 "$SCRATCH"/{intels,ours}.rgb
    "$PYTHON" utests/applications/compare.py uint16 65535 "$SCRATCH"/{intels,cpu}.rgb
}
