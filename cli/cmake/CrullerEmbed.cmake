# A script for cruller_embed: writes NAME.h from NAME.bin.

file(READ "${NAME}.bin" bytes HEX)
string(REPEAT "." 48 line)
string(REGEX REPLACE "${line}" "\\0\n" bytes "${bytes}")
string(REGEX REPLACE "[0-9a-f][0-9a-f]" "0x\\0," bytes "${bytes}")
file(WRITE "${NAME}.h" "#pragma once
#include <stddef.h>

static const unsigned char ${NAME}[] = {
${bytes}};
static const size_t ${NAME}_size = sizeof(${NAME});
")
