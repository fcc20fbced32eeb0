#include "program/binary.h"

#include <libelf.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include "hw/device.h"
#include "program/description.h"
#include "program/version_1.h"

#define NOTE_OWNER "Cruller"
#define CODE_PREFIX ".text."
#define VARIANT_PREFIX_FORMAT ".variant%u."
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

static XXH64_hash_t checksum(const char *file, size_t size)
{
    return XXH64(file + NOTE_END, size - NOTE_END, XXH64(file, CHECKSUM_OFFSET, 0));
}

/* How the name of the section starts that holds a kernel's code of this number. */
static void name_code(uint32_t number, char prefix[PREFIX_BYTES])
{
    if (number)
        snprintf(prefix, PREFIX_BYTES, VARIANT_PREFIX_FORMAT, number);
    else
        strcpy(prefix, CODE_PREFIX);
}

static void set_elf_version(void)
{
    elf_version(EV_CURRENT);
}

static void start_libelf(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, set_elf_version);
}

#define INTEL_NOTE_OWNER "IntelGT"
#define SHT_ZEBIN_ZEINFO 0xff000011
#define NT_INTELGT_PRODUCT_CONFIG 6

struct intel_note {
    Elf64_Nhdr header;
    char owner[sizeof(INTEL_NOTE_OWNER)];
    uint32_t ip_version;
};

struct writer {
    Elf *elf;
    struct intel_note intel_note;
    struct text names;
    bool failed;
};

struct new_section {
    const char *name, *name_suffix;
    Elf64_Word type; /* Zero is SHT_PROGBITS. */
    Elf64_Xword flags, alignment;
    const void *bytes;
    size_t size;
};

static Elf_Data *add_section(struct writer *writer, struct new_section section)
{
    Elf_Scn *scn = elf_newscn(writer->elf);
    Elf64_Shdr *header = elf64_getshdr(scn);
    Elf_Data *data = elf_newdata(scn);

    if (!header || !data) {
        writer->failed = true;
        return NULL;
    }
    header->sh_name = writer->names.length;
    header->sh_type = section.type ?: SHT_PROGBITS;
    header->sh_flags = section.flags;
    data->d_buf = (void *)section.bytes;
    data->d_size = section.size;
    data->d_align = section.alignment ?: 1;
    text_printf(&writer->names, "%s%s%c", section.name, section.name_suffix ?: "", '\0');
    return data;
}

static void add_kernel(struct writer *writer, struct cruller_kernel *kernel)
{
    for (uint32_t number = 0; number <= kernel->variant_count; number++) {
        const struct cruller_kernel *code = program_code(kernel, number);
        char prefix[PREFIX_BYTES];

        name_code(number, prefix);
        add_section(writer, (struct new_section){.name = prefix,
                                                 .name_suffix = kernel->name,
                                                 .flags = SHF_ALLOC | SHF_EXECINSTR,
                                                 .alignment = CODE_ALIGNMENT,
                                                 .bytes = code->code,
                                                 .size = code->code_size});
    }
    add_section(writer, (struct new_section){.name = IR_PREFIX,
                                             .name_suffix = kernel->name,
                                             .bytes = kernel->ir,
                                             .size = kernel->ir_size});
}

/* oneDNN's nGEN builds a kernel and looks in the binary for what Intel's compiler writes: this type of
 * section, and a note. A note that named the product's family would let it patch its own code into the
 * binary. */
static void add_intel_sections(struct writer *writer, uint32_t device_id)
{
    const struct gen_device *device = gen_device_by_pci_id(device_id);

    writer->intel_note = (struct intel_note){
        .header = {.n_namesz = sizeof(INTEL_NOTE_OWNER),
                   .n_descsz = sizeof(uint32_t),
                   .n_type = NT_INTELGT_PRODUCT_CONFIG},
        .owner = INTEL_NOTE_OWNER,
        .ip_version = device ? device->ip_version : 0,
    };
    add_section(writer, (struct new_section){.name = ".ze_info", .type = SHT_ZEBIN_ZEINFO});
    add_section(writer, (struct new_section){.name = ".note.intelgt.compat",
                                             .type = SHT_NOTE,
                                             .alignment = sizeof(Elf64_Word),
                                             .bytes = &writer->intel_note,
                                             .size = sizeof(writer->intel_note)});
}

static bool add_sections(struct writer *writer, const struct cruller_program *program,
                         const struct text *description)
{
    static const struct version_note note = {
        .header = {.n_namesz = sizeof(note.owner),
                   .n_descsz = sizeof(note.checksum),
                   .n_type = FORMAT_VERSION},
        .owner = NOTE_OWNER,
    };

    text_append(&writer->names, "", 1);
    add_section(writer, (struct new_section){.name = ".note.cruller",
                                             .type = SHT_NOTE,
                                             .alignment = sizeof(Elf64_Word),
                                             .bytes = &note,
                                             .size = sizeof(note)});
    Elf_Data *names = add_section(writer, (struct new_section){.name = ".shstrtab", .type = SHT_STRTAB});
    add_section(writer, (struct new_section){.name = ".cruller.description",
                                             .bytes = description->data,
                                             .size = description->length});
    add_section(writer, (struct new_section){.name = ".data",
                                             .flags = SHF_ALLOC | SHF_WRITE,
                                             .alignment = sizeof(uint64_t),
                                             .bytes = program->data,
                                             .size = program->data_size});
    for (uint32_t i = 0; i < program->kernel_count; i++)
        add_kernel(writer, &program->kernels[i]);
    add_intel_sections(writer, program->device_id);
    if (writer->failed || writer->names.truncated)
        return false;
    names->d_buf = writer->names.data;
    names->d_size = writer->names.length;
    return true;
}

/* Returns the size of the file, or a negative number. */
static int64_t write_elf(int fd, const struct cruller_program *program)
{
    struct writer writer = {.elf = elf_begin(fd, ELF_C_WRITE, NULL)};
    Elf64_Ehdr *header = elf64_newehdr(writer.elf);
    struct text description = {0};
    int64_t size = -1;

    description_write(program, &description);
    if (header && !description.truncated && add_sections(&writer, program, &description)) {
        header->e_ident[EI_DATA] = ELFDATA2LSB;
        header->e_type = ET_REL;
        header->e_machine = EM_INTELGT;
        header->e_version = EV_CURRENT;
        header->e_shstrndx = SECTION_NAMES;
        size = elf_update(writer.elf, ELF_C_WRITE);
    }
    elf_end(writer.elf);
    text_free(&writer.names);
    text_free(&description);
    return size;
}

void *program_write(const struct cruller_program *program, size_t *size)
{
    /* libelf writes only to files. */
    int fd = memfd_create("cruller-program", MFD_CLOEXEC);
    if (fd < 0)
        return NULL;

    start_libelf();
    int64_t file_size = write_elf(fd, program);
    char *file = file_size > 0 ? malloc(file_size) : NULL;
    bool complete = file && pread(fd, file, file_size, 0) == file_size;
    close(fd);
    if (!complete) {
        free(file);
        return NULL;
    }

    XXH64_hash_t sum = checksum(file, file_size);
    memcpy(file + CHECKSUM_OFFSET, &sum, sizeof(sum));
    *size = file_size;
    return file;
}

bool program_is_binary(const void *binary, size_t size)
{
    return size >= SELFMAG && memcmp(binary, ELFMAG, SELFMAG) == 0;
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

    XXH64_hash_t sum = checksum(file, size);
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
