# shellcheck shell=bash
# darktable's OpenCL programs, from Debian's package.

darktable_kernels=/usr/share/darktable/kernels

# What darktable 4.2 passes to clBuildProgram for an Intel device.
darktable_options=(-w -cl-fast-relaxed-math -DINTEL=1 "-I$darktable_kernels")

# choose_programs [PROGRAM]...: sets `programs` to those named, without .cl, or to all of them.
choose_programs() {
    local program

    programs=("${@%.cl}")
    (($#)) || mapfile -t programs < <(sed -n 's/^\([^# ]*\)\.cl .*/\1/p' $darktable_kernels/programs.conf)
    for program in "${programs[@]}"; do
        [[ -e $darktable_kernels/$program.cl ]] || fail "$darktable_kernels has no program '$program'"
    done
}

# set_commands PROGRAM FOLDER: sets the two commands that compile it, to FOLDER/cruller.bin and FOLDER/igc.bin.
# shellcheck disable=SC2034
set_commands() {
    local source=$darktable_kernels/$1.cl

    mkdir -p "$2"
    cruller_command=("$CRULLER" compile -d "$DEVICE" "${darktable_options[@]}" -o "$2/cruller.bin" "$source")
    ocloc_command=(ocloc compile -q -device "${DEVICE/%icl/icllp}" -options "${darktable_options[*]}" -file "$source"
        -out_dir "$2" -output igc.bin -output_no_suffix)
}
