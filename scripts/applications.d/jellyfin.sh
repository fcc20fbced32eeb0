# shellcheck shell=bash

# Jellyfin's own ffmpeg has filters that Debian's lacks. JELLYFIN_FFMPEG names it, if it is not where its package
# puts it. A part is one of the graphs.
check_jellyfin() {
    local to_sdr=tonemap_opencl=format=nv12:p=bt709:t=bt709:m=bt709:peak=100:desat=0
    local -A graphs=(
        [bt2390]="$to_sdr:tonemap=bt2390"
        [hable]="$to_sdr:tonemap=hable:tonemap_mode=rgb"
        [scale]="scale_opencl=w=256:h=144:format=nv12"
        [overlay]="scale_opencl=w=256:h=144,$to_sdr:tonemap=bt2390[main];
                   [1]scale,format=yuva420p,hwupload=derive_device=opencl[subtitle];
                   [main][subtitle]overlay_opencl=x=40:y=20:eof_action=pass:repeatlast=0"
    )
    local graph chip route

    export FFMPEG=${JELLYFIN_FFMPEG:-/usr/lib/jellyfin-ffmpeg/ffmpeg}
    [[ -x $FFMPEG ]] || skip "there is no $FFMPEG: set JELLYFIN_FFMPEG"
    for graph in ${1:-${!graphs[@]}}; do
        for chip in kbl glk icl; do
            for route in vaapi qsv; do
                utests/video/chain.sh "$CRULLER" $chip $route "${graphs[$graph]}"
            done
        done
    done
}
