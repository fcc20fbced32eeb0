#!/bin/bash
# Runs OpenCL filters between VA-API surfaces, as Jellyfin does, and fails unless that gives the bytes of plain
# uploads and downloads. The frames are HDR10 in P010 and come out as NV12. Input 1 is a picture with alpha.
# Usage: [FFMPEG=PROGRAM] chain.sh CRULLER CHIP vaapi|qsv|i965 [FILTERS]
set -euo pipefail

cruller=$1 chip=$2 route=$3
filters=${4:-tonemap_opencl=format=nv12:t=bt709:m=bt709:p=bt709:tonemap=hable}
frames=5 size=320x180 picture_size=96x64
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

export LIBVA_DRIVER_NAME=iHD
devices=(-init_hw_device vaapi=va:/dev/dri/renderD128 -init_hw_device opencl=ocl@va)
back=hwmap=derive_device=vaapi:reverse=1,format=vaapi
download=hwdownload
case $route in
vaapi) ;;
qsv)
    devices+=(-init_hw_device qsv=qs@va)
    back=hwmap=derive_device=qsv:reverse=1:extra_hw_frames=16,format=qsv,hwmap=derive_device=vaapi,format=vaapi
    ;;
i965) # It would download with kernels of its own, by commands that are not modelled.
    LIBVA_DRIVER_NAME=i965
    download=hwmap=mode=read+direct
    ;;
*) echo "${0##*/}: there is no route '$route'" >&2 && exit 2 ;;
esac

# filter OUTPUT BEFORE AFTER OPTION...
filter() {
    local hdr=setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc

    # Debian's tone mapping races between its work-groups, unless they run one after another.
    taskset -c "$core" "$cruller" sim --device "$chip" -- "${FFMPEG:-ffmpeg}" -nostdin -loglevel error "${@:4}" \
        -f rawvideo -pixel_format p010le -video_size $size -i "$scratch/in.p010" \
        -f rawvideo -pixel_format yuva420p -video_size $picture_size -i "$scratch/in.yuva" \
        -filter_complex "[0]$hdr,$2,$filters,$3,format=nv12" -f rawvideo "$scratch/$1"
}

core=$(taskset --cpu-list --pid $$ | grep -o '[0-9]*$')
ffmpeg -nostdin -loglevel error -f lavfi -i testsrc2=size=$size \
    -f lavfi -i testsrc2=size=$picture_size:alpha=150,format=yuva420p \
    -map 0 -frames:v $frames -pix_fmt p010le -f rawvideo "$scratch/in.p010" \
    -map 1 -frames:v $frames -f rawvideo "$scratch/in.yuva"
filter plain.nv12 hwupload hwdownload -init_hw_device opencl=ocl -filter_hw_device ocl
filter shared.nv12 hwupload,hwmap=derive_device=opencl "$back,$download" "${devices[@]}" -filter_hw_device va

[[ -s $scratch/plain.nv12 ]]
cmp "$scratch"/{plain,shared}.nv12
echo "$chip, $route: the same $(wc -c < "$scratch/shared.nv12") bytes from $filters"
