# shellcheck shell=bash

# filter_video GRAPH OUTPUT [SIMULATOR OPTION]...
filter_video() {
    local graph=$1 output=$2

    "$CRULLER" sim --device "$DEVICE" "${@:3}" -- ffmpeg -nostdin -y -loglevel error -init_hw_device opencl=gpu:0.0 \
        -filter_hw_device gpu -filter_complex "$graph" -frames:v 2 -f rawvideo "$output"
}

check_ffmpeg() {
    local video=testsrc2=size=320x180,noise=alls=20 hdr=setparams=color_primaries=bt2020:color_trc=smpte2084
    local -A graphs=(
        [tonemap]="$video,format=p010,$hdr:colorspace=bt2020nc,hwupload,
                   tonemap_opencl=tonemap=hable:format=nv12"
        [nlmeans]="$video,format=yuv420p,hwupload,nlmeans_opencl=s=8:r=7"
        [unsharp]="$video,format=yuv420p,hwupload,unsharp_opencl=lx=7:ly=7:la=1.5:ca=0.5"
        [overlay]="$video,format=yuv420p,hwupload[a];testsrc=size=96x64,format=rgba,colorchannelmixer=aa=0.6,
                   format=yuva420p,hwupload[b];[a][b]overlay_opencl=x=40:y=20"
    )
    local filter format graph status=0

    for filter in ${1:-${!graphs[@]}}; do
        [[ $filter == tonemap ]] && format=nv12 || format=yuv420p
        graph="${graphs[$filter]},hwdownload,format=$format"
        echo "$filter"
        filter_video "$graph" "$SCRATCH/ours.yuv"
        # tonemap_opencl never clears its buffer, and Intel's driver takes it from malloc: this has malloc give zeros.
        MALLOC_PERTURB_=255 filter_video "$graph" "$SCRATCH/intels.yuv" --icd intel.icd
        "$PYTHON" utests/applications/compare.py uint8 1 "$SCRATCH"/{ours,intels}.yuv || status=1
    done
    return $status
}
