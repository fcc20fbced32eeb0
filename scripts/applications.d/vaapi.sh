# shellcheck shell=bash

# Jellyfin's chain in Debian's ffmpeg. A part is a route: vaapi, qsv or i965.
check_vaapi() {
    local -A chips=([vaapi]="kbl glk icl" [qsv]="kbl glk icl" [i965]="kbl glk") # i965 ends with Gen9.
    local route chip

    for route in ${1:-${!chips[@]}}; do
        for chip in ${chips[$route]}; do
            utests/video/chain.sh "$CRULLER" "$chip" "$route"
        done
    done
}
