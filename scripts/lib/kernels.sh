# shellcheck shell=bash
# The machine code in compiled programs, ours and Intel's.

# extract_kernels PROGRAM FOLDER: writes FOLDER/KERNEL.krn for each section .text.KERNEL, and
# FOLDER/KERNEL.variant1.krn for the variant that a build may give it.
extract_kernels() {
    local name size dumps=()

    mkdir -p "$2"
    for name in $(readelf -SW "$1" | sed -n 's/.*\] \.text\.\([^ ]*\) .*/\1/p'); do
        dumps+=(--dump-section ".text.$name=$2/$name.krn")
    done
    for name in $(readelf -SW "$1" | sed -n 's/.*\] \.variant1\.\([^ ]*\) .*/\1/p'); do
        dumps+=(--dump-section ".variant1.$name=$2/$name.variant1.krn")
    done
    objcopy -I elf64-little "${dumps[@]}" "$1" "$2/copy"
    rm -f "$2/copy" "$2/Intel_Symbol_Table_Void_Program.krn" # A placeholder of IGC's, not a kernel.
    # Intel pads its sections; the kernel's symbol has the true size.
    readelf -sW "$1" | awk '$4 == "FUNC" { print $8, $3 }' | while read -r name size; do
        [[ ! -e $2/$name.krn ]] || truncate -s $((size)) "$2/$name.krn"
    done
}

# Drops comments, empty lines and the spacing of columns.
squeeze_listing() {
    sed -e 's,//.*,,' -e 's/  */ /g' -e 's/ $//' -e '/^$/d'
}

# Passes on iga64's messages, but for the type warnings that Intel's own code draws too: on shr and mach, and on
# Broadwell's mul of dwords. Each is three lines: the text, the instruction, and a pointer into it.
unexpected_warnings() {
    local expected=' (shr|mach) '

    [[ $DEVICE != bdw ]] || expected+='| mul [^:]*:u?d [^:]*:u?d [^:]*:u?d'
    awk -v expected="$expected" '/warning: invalid operand type combination/ {
             message = $0; getline instruction; getline
             if (instruction !~ expected) print message "\n" instruction
             next
         }
         { print }'
}

# check_kernels PROGRAM FOLDER: each of our kernels must be valid, and iga64 must read it as we do and give back
# its bytes without a warning. Whatever a check prints is a failure.
check_kernels() {
    local code name part platform status=0

    case $DEVICE in
    bdw) platform=-p=8 ;;
    icl* | ehl | jsl) platform=-p=11 ;;
    *) platform=-p=9 ;;
    esac
    extract_kernels "$1" "$2"
    for code in "$2"/*.krn; do
        name=$(basename "$code" .krn)
        part=d
        [[ $name != *.variant1 ]] || part='!d'
        {
            iga64 "$platform" -d "$code" -o "$code.asm" || echo "iga64 cannot disassemble it"
            "$CRULLER" disasm --kernel "${name%.variant1}" "$1" | sed "\,^// kernel .* (variant 1)(,,\$ $part" |
                squeeze_listing | diff <(squeeze_listing < "$code.asm") - || true
            iga64 "$platform" -a -Wregions -Wtypes "$code.asm" -o "$code.again" 2>&1 | unexpected_warnings || true
            "$BUILD_DIR/tests/validate_code" "$DEVICE" --precautions "$code" || true
            cmp "$code" "$code.again" || true
        } > "$code.log" 2>&1
        if [[ -s $code.log ]]; then
            echo "kernel $name:"
            head -n 20 "$code.log"
            status=1
        fi
    done
    return $status
}
