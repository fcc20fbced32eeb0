# shellcheck shell=bash
# The programs of the benchmark: darktable's, `gemm` and `hashcat`.

hashcat_kernels=/usr/share/hashcat/OpenCL

# SHA-256 by brute force, as hashcat 6.2 builds it for an Intel GPU.
hashcat_options=(-w -DKERNEL_STATIC "-DINCLUDE_PATH=$hashcat_kernels" '-DXM2S(x)=#x' '-DM2S(x)=XM2S(x)'
    -DVENDOR_ID=8 -DDEVICE_TYPE=4 -DLOCAL_MEM_TYPE=1 -DVECT_SIZE=1 -DKERN_TYPE=1400 -DATTACK_EXEC=11 -DATTACK_KERN=3
    -DATTACK_MODE=3 -DDGST_R0=3 -DDGST_R1=7 -DDGST_R2=2 -DDGST_R3=6 -DDGST_ELEM=8)

# capture_gemm FOLDER: CLBlast puts its source together as it runs, so an OpenCL layer saves it from a real call.
# Prints the files' path, without .cl or .options.
capture_gemm() {
    local build
    build=$(realpath "$BUILD_DIR")

    mkdir -p "$1/results"
    env -C "$1" OPENCL_LAYERS="$build/lib/libspeed-layer.so" PYTHONPATH="$PWD/bench" CRULLER_CACHE_DIR=cache \
        "$build/bin/cruller" sim -- /usr/bin/python3 -m speed.hosts.clblast sgemm >&2
    echo "$1/$(awk '$1 == "Xgemm" { print $2 }' "$1/launches.tsv")"
}

# set_program PROGRAM FOLDER: sets the two commands that compile it, to FOLDER/cruller.bin and FOLDER/igc.bin.
# shellcheck disable=SC2034,SC2154
set_program() {
    local source=$darktable_kernels/$1.cl options=("${darktable_options[@]}") saved

    mkdir -p "$2"
    if [[ $1 == hashcat ]]; then
        source=$hashcat_kernels/m01400_a3-optimized.cl options=("${hashcat_options[@]}")
    elif [[ $1 == gemm ]]; then
        saved=$(capture_gemm "$2")
        source=$saved.cl
        read -r -a options <<< "$(< "$saved.options")"
    fi
    [[ -e $source ]] || fail "there is no program '$1'"
    cruller_command=("$CRULLER" compile -d skl "${options[@]}" -o "$2/cruller.bin" "$source")
    ocloc_command=(ocloc compile -q -device skl -options "${options[*]}" -file "$source"
        -out_dir "$2" -output igc.bin -output_no_suffix)
}
