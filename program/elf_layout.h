/* What the writer and the reader of binaries agree on. */
#pragma once

#include <libelf.h>
#include <xxhash.h>

#include "support/util.h"

#define NOTE_OWNER "Cruller"
#define CODE_PREFIX ".text."
#define IR_PREFIX ".ir."

enum { FORMAT_VERSION = 2, CODE_ALIGNMENT = 16, PREFIX_BYTES = 32 };

/* It comes right after the ELF header, so that a reader can verify the file before it parses any of it. */
struct version_note {
    Elf64_Nhdr header; /* n_type is the format version. */
    char owner[sizeof(NOTE_OWNER)];
    uint8_t checksum[sizeof(XXH64_hash_t)];
};

enum {
    NOTE_OFFSET = sizeof(Elf64_Ehdr),
    CHECKSUM_OFFSET = NOTE_OFFSET + offsetof(struct version_note, checksum),
    NOTE_END = NOTE_OFFSET + sizeof(struct version_note),
};

enum { SECTION_NOTE = 1, SECTION_NAMES, SECTION_DESCRIPTION, SECTION_DATA, SECTION_FIRST_KERNEL };

/* The file has at least NOTE_END bytes. */
XXH64_hash_t file_checksum(const void *file, size_t size);

/* How the name of the section starts that holds a kernel's code of this number. */
void name_code(uint32_t number, char prefix[PREFIX_BYTES]);

void start_libelf(void);
