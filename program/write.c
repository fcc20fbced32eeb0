/* Writes a binary. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hw/device.h"
#include "program/description.h"
#include "program/elf_layout.h"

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

    XXH64_hash_t sum = file_checksum(file, file_size);
    memcpy(file + CHECKSUM_OFFSET, &sum, sizeof(sum));
    *size = file_size;
    return file;
}
