/* Files as constants of the program. */
#pragma once

/* Defines `name` as the text of a file. The build must make the object depend on that file. */
#define EMBED_TEXT(name, path)                                                               \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection"); \
    __attribute__((visibility("hidden"))) extern const char name[]
