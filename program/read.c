/* Reads a binary, which may be anything: first the checksum, then the bounds of the sections, then the
 * description and its rules. */
#include "program/description.h"
#include "program/elf_layout.h"
#include "program/version_1.h"

bool program_is_binary(const void *binary, size_t size)
{
    return size >= SELFMAG && memcmp(binary, ELFMAG, SELFMAG) == 0;
}

uint64_t program_checksum(const void *binary)
{
    uint64_t sum;

    memcpy(&sum, (const char *)binary + CHECKSUM_OFFSET, sizeof(sum));
    return sum;
}

static bool verify(const char *file, size_t size, uint32_t *version, struct text *log)
{
    struct version_note note = {0};

    if (program_is_binary(file, size) && size >= NOTE_END)
        memcpy(&note, file + NOTE_OFFSET, sizeof(note));
    if (memcmp(note.owner, NOTE_OWNER, sizeof(note.owner)) != 0)
        return log_error(log, "not a Cruller program binary");
    *version = note.header.n_type;
    if (!*version || *version > FORMAT_VERSION)
        return log_error(log, "the binary has format version %u, and this Cruller reads versions 1 to %d",
                         *version, FORMAT_VERSION);

    XXH64_hash_t sum = file_checksum(file, size);
    if (memcmp(note.checksum, &sum, sizeof(sum)) != 0)
        return log_error(log, "the binary is cut short or damaged: its checksum is wrong");
    return true;
}

struct section {
    const char *name;
    const uint8_t *bytes;
    uint32_t size;
};

static bool find_section(Elf *elf, size_t index, const char *file, size_t size, struct section *section)
{
    const Elf64_Shdr *header = elf64_getshdr(elf_getscn(elf, index));

    if (!header || header->sh_offset > size || header->sh_size > MIN(size - header->sh_offset, UINT32_MAX))
        return false;
    *section = (struct section){elf_strptr(elf, SECTION_NAMES, header->sh_name),
                                (const uint8_t *)file + header->sh_offset, header->sh_size};
    return section->name && !(header->sh_flags & SHF_COMPRESSED);
}

/* Returns how many there are, or 0. The sections point into `file`. */
static size_t list_sections(char *file, size_t size, struct section *sections, size_t capacity)
{
    start_libelf();
    Elf *elf = elf_memory(file, size);
    const Elf64_Ehdr *header = elf64_getehdr(elf);
    size_t count = 0;

    if (!header || header->e_ident[EI_DATA] != ELFDATA2LSB || header->e_shoff % _Alignof(Elf64_Shdr) ||
        elf_getshdrnum(elf, &count) || count > capacity)
        count = 0;

    /* libelf would inflate a compressed table of names into memory of its own. */
    const Elf64_Shdr *names = count ? elf64_getshdr(elf_getscn(elf, SECTION_NAMES)) : NULL;
    if (!names || names->sh_flags)
        count = 0;
    for (size_t i = SECTION_NOTE; i < count; i++)
        if (!find_section(elf, i, file, size, &sections[i]))
            count = 0;
    elf_end(elf);
    return count;
}

/* The sections that have not been taken yet. */
struct cursor {
    const struct section *next, *end;
    struct text *log;
};

static bool take_section(struct cursor *cursor, const char *prefix, const char *kernel, const uint8_t **bytes,
                         uint32_t *size)
{
    const struct section *section = cursor->next;

    if (section == cursor->end || strncmp(section->name, prefix, strlen(prefix)) != 0 ||
        strcmp(section->name + strlen(prefix), kernel) != 0)
        return log_error(cursor->log, "the binary has no section %s%s", prefix, kernel);
    *bytes = section->bytes;
    *size = section->size;
    cursor->next++;
    return true;
}

static bool take_code(struct cursor *cursor, const char *prefix, struct cruller_kernel *code)
{
    return take_section(cursor, prefix, code->name, &code->code, &code->code_size);
}

static bool take_kernels(struct cursor *cursor, const struct cruller_program *program)
{
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        struct cruller_kernel *kernel = &program->kernels[i];

        for (uint32_t number = 0; number <= kernel->variant_count; number++) {
            char prefix[PREFIX_BYTES];

            name_code(number, prefix);
            if (!take_code(cursor, prefix, program_code(kernel, number)))
                return false;
        }
        if (!take_section(cursor, IR_PREFIX, kernel->name, &kernel->ir, &kernel->ir_size))
            return false;
    }
    return true;
}

static bool take_version_1_kernels(struct cursor *cursor, const struct cruller_program *program)
{
    for (uint32_t i = 0; i < program->kernel_count; i++)
        if (!take_code(cursor, CODE_PREFIX, &program->kernels[i]))
            return false;
    for (uint32_t i = 0; i < program->kernel_count; i++)
        for (uint32_t j = 0; j < program->kernels[i].variant_count; j++)
            if (!take_code(cursor, VERSION_1_VARIANT_PREFIX, &program->kernels[i].variants[j].code))
                return false;
    return true;
}

bool program_read(const void *binary, size_t size, struct arena *arena, struct cruller_program *program,
                  struct text *log)
{
    uint32_t version = 0;

    if (!verify(binary, size, &version, log))
        return false;

    size_t capacity = size / sizeof(Elf64_Shdr);
    struct section *sections = arena_array(arena, struct section, capacity);
    size_t count = list_sections(arena_copy(arena, binary, size), size, sections, capacity);
    if (count < SECTION_FIRST_KERNEL)
        return log_error(log, "the binary's table of sections is damaged");

    struct span description = {sections[SECTION_DESCRIPTION].bytes, sections[SECTION_DESCRIPTION].size};
    if (version == 1)
        description = version_1_migrate(description, arena);
    if (!description_read(description.bytes, description.size, arena, program, log))
        return false;
    program->data = sections[SECTION_DATA].bytes;
    program->data_size = sections[SECTION_DATA].size;

    struct cursor cursor = {sections + SECTION_FIRST_KERNEL, sections + count, log};
    bool has_code = version == 1 ? take_version_1_kernels(&cursor, program) : take_kernels(&cursor, program);
    return has_code && description_check(program, log);
}
