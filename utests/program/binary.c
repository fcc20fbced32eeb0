#include "program/binary.h"

#include <libelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hw/device.h"
#include "program/description.h"
#include "program/guards.h"
#include "utests/test.h"

struct sample {
    struct cruller_program program;
    struct cruller_kernel kernels[2];
    struct cruller_arg args[3];
    struct cruller_field fields[2];
    struct cruller_surface surface;
    struct cruller_sampler sampler;
    uint32_t relocation;
};

static struct sample sample;
static struct arena arena;
static struct text messages;

static struct cruller_program *make_sample(void)
{
    sample = (struct sample){
        .program = {.device_id = 0x1912,
                    .options = "-DN=4",
                    .kernels = sample.kernels,
                    .kernel_count = 2,
                    .data = (const uint8_t *)"0123456789abcdef",
                    .data_size = 16,
                    .relocations = &sample.relocation,
                    .relocation_count = 1},
        .kernels[0] = {.name = "first",
                       .attributes = "vec_type_hint(int)",
                       .code = (const uint8_t *)"code of first...",
                       .code_size = 16,
                       .args = sample.args,
                       .arg_count = 3,
                       .fields = sample.fields,
                       .field_count = 2,
                       .surfaces = &sample.surface,
                       .surface_count = 1,
                       .samplers = &sample.sampler,
                       .sampler_count = 1,
                       .required_group_size = {8, 2, 1},
                       .simd_width = 16,
                       .local_id_axes = 2,
                       .payload_bytes = 32,
                       .local_bytes = 100,
                       .scratch_bytes = 2048,
                       .uses_barrier = true,
                       .instruction_count = 7,
                       .fill_count = 3},
        .kernels[1] = {.name = "second",
                       .code = (const uint8_t *)"8 bytes.",
                       .code_size = 8,
                       .simd_width = 8,
                       .local_id_axes = 1},
        .args = {{"out", "float*", CRULLER_ARG_GLOBAL, .size = 8},
                 {"scale", "float4", CRULLER_ARG_VALUE, .size = 16},
                 {"how", "sampler_t", CRULLER_ARG_SAMPLER, .size = 8}},
        .fields = {{CRULLER_FIELD_BUFFER_ADDRESS, .size = 8}, {CRULLER_FIELD_VALUE, 1, 4, 12, 20}},
        .sampler = {true, 2},
        .relocation = 8,
    };
    return &sample.program;
}

static bool read_back(const void *binary, size_t size, struct cruller_program *program)
{
    arena_free(&arena);
    text_free(&messages);
    return program_read(binary, size, &arena, program, &messages);
}

static bool round_trip(const struct cruller_program *program, struct cruller_program *copy)
{
    size_t size;
    void *binary = program_write(program, &size);
    bool accepted = read_back(binary, size, copy);

    free(binary);
    return accepted;
}

static void assert_is_sample(const struct cruller_program *program)
{
    const struct cruller_kernel *first = &program->kernels[0];

    ck_assert_uint_eq(program->device_id, 0x1912);
    ck_assert_str_eq(program->options, "-DN=4");
    ck_assert_uint_eq(program->data_size, 16);
    ck_assert_mem_eq(program->data, "0123456789abcdef", 16);
    ck_assert(program->relocation_count == 1 && program->relocations[0] == 8);
    ck_assert_uint_eq(program->kernel_count, 2);
    ck_assert_str_eq(first->attributes, "vec_type_hint(int)");
    ck_assert_mem_eq(first->code, "code of first...", 16);
    ck_assert(first->arg_count == 3 && first->args[1].size == 16 &&
              first->args[2].kind == CRULLER_ARG_SAMPLER);
    ck_assert_str_eq(first->args[1].type_name, "float4");
    ck_assert_uint_eq(first->field_count, 2);
    ck_assert_mem_eq(first->fields, sample.fields, sizeof(sample.fields));
    ck_assert(first->surface_count == 1 && first->samplers[0].is_arg && first->samplers[0].value == 2);
    ck_assert(first->required_group_size[1] == 2 && first->simd_width == 16 && first->local_id_axes == 2);
    ck_assert(first->local_bytes == 100 && first->scratch_bytes == 2048 && first->fill_count == 3);
    ck_assert(first->uses_barrier && !first->uses_printf);
    ck_assert_str_eq(program->kernels[1].name, "second");
    ck_assert_str_eq(program->kernels[1].attributes, "");
    ck_assert_uint_eq(program->kernels[1].code_size, 8);
}

TEST(a_program_survives_a_round_trip)
{
    struct cruller_program copy;

    ck_assert(round_trip(make_sample(), &copy));
    assert_is_sample(&copy);
}

TEST(variants_ir_and_line_tables_survive_a_round_trip)
{
    struct cruller_line lines[] = {{0, 0, 3}, {8, 0, 0}};
    struct cruller_guard guards[] = {
        {.kind = CRULLER_GUARD_ROWS},
        {CRULLER_GUARD_VALUE, .index = 1, .offset = 8, .size = 8, .value = 0x123456789},
        {CRULLER_GUARD_GLOBAL_SIZE, CRULLER_MULTIPLE_OF, .index = 1, .value = 16},
    };
    struct cruller_kernel code = {
        .code = (const uint8_t *)"code of variant.", .code_size = 16, .simd_width = 32, .local_id_axes = 1};
    struct cruller_variant variants[] = {{guards, 1, .code = code},
                                         {guards, 3, .expected_speedup = 1.5F, .code = code}};
    struct cruller_program copy, *program = make_sample();
    struct text printed = {0};

    variants[1].code.lines = lines;
    variants[1].code.line_count = 2;
    program->sources = &(struct cruller_source){"k.cl", "one\ntwo\nthree"};
    program->source_count = 1;
    program->kernels[0].variants = variants;
    program->kernels[0].variant_count = 2;
    program->kernels[1].ir = (const uint8_t *)"any";
    program->kernels[1].ir_size = 3;
    ck_assert(round_trip(program, &copy));
    assert_is_sample(&copy);
    ck_assert_str_eq(copy.sources->text, "one\ntwo\nthree");
    ck_assert(copy.kernels[0].variant_count == 2 && !copy.kernels[0].ir_size &&
              !copy.kernels[1].variant_count);
    ck_assert_mem_eq(copy.kernels[1].ir, "any", 3);

    const struct cruller_kernel *read = &copy.kernels[0].variants[1].code;
    ck_assert(read->simd_width == 32 && read->arg_count == 3 && read->local_bytes == 100);
    ck_assert_mem_eq(read->code, "code of variant.", 16);
    ck_assert_uint_eq(read->line_count, 2);
    ck_assert_mem_eq(read->lines, lines, sizeof(lines));
    guards_print(&copy.kernels[0].variants[1], &printed);
    ck_assert_str_eq(printed.data, "rows, scale[bytes 8-15] = 0x123456789, global size y multiple of 16; "
                                   "expected to be 1.50 times as fast");
    text_free(&printed);

    lines[0].source = 1;
    ck_assert(!round_trip(program, &copy));
    ck_assert_ptr_nonnull(strstr(text_string(&messages), "invalid line table"));
}

static const struct cruller_guard wrong_guards[] = {
    {CRULLER_GUARD_ROWS, .value = 1},
    {CRULLER_GUARD_VALUE, .index = 0, .size = 4},
    {CRULLER_GUARD_VALUE, .index = 3, .size = 4},
    {CRULLER_GUARD_VALUE, .index = 1, .size = 3},
    {CRULLER_GUARD_VALUE, .index = 1, .size = 16},
    {CRULLER_GUARD_VALUE, .index = 1, .offset = 13, .size = 4},
    {CRULLER_GUARD_VALUE, .index = 1, .size = 1, .value = 256},
    {CRULLER_GUARD_LOCAL_SIZE, .index = 3, .value = 1},
    {CRULLER_GUARD_GLOBAL_SIZE, CRULLER_MULTIPLE_OF, .value = 12},
    {CRULLER_GUARD_GLOBAL_SIZE, CRULLER_MULTIPLE_OF, .value = 0},
    {CRULLER_GUARD_IMAGE_WIDTH, .index = 0},
    {CRULLER_GUARD_WORK_DIM, .index = 1},
};

LOOP_TEST(a_guard_that_does_not_fit_its_kernel_is_refused, ARRAY_SIZE(wrong_guards))
{
    struct cruller_program *program = make_sample(), copy;
    struct cruller_guard guard = wrong_guards[_i];

    program->kernels[0].variants = &(struct cruller_variant){&guard, 1, .code = program->kernels[1]};
    program->kernels[0].variant_count = 1;
    ck_assert(!round_trip(program, &copy));
    ck_assert_ptr_nonnull(strstr(text_string(&messages), "invalid guard"));
}

TEST(an_empty_program_survives_a_round_trip)
{
    struct cruller_program copy;

    ck_assert(round_trip(&(struct cruller_program){.device_id = 1}, &copy));
    ck_assert(copy.device_id == 1 && !copy.kernel_count && !copy.data_size);
}

/* The file holds the sample as format version 1 first wrote it. It must never be made again. */
TEST(a_stored_binary_still_opens)
{
    FILE *file = fopen(SOURCE_DIR "/utests/program/format-1.bin", "rb");
    struct cruller_program program;
    char binary[4096];

    size_t size = fread(binary, 1, sizeof(binary), file);
    fclose(file);
    make_sample();
    ck_assert(read_back(binary, size, &program));
    assert_is_sample(&program);
}

TEST(each_kernel_has_a_section_of_exactly_its_code)
{
    size_t size, names, found = 0;
    char *binary = program_write(make_sample(), &size);
    Elf *elf = elf_memory(binary, size);

    ck_assert_int_eq(elf_getshdrstrndx(elf, &names), 0);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (strcmp(elf_strptr(elf, names, elf64_getshdr(section)->sh_name), ".text.second") == 0) {
            const Elf_Data *data = elf_getdata(section, NULL);

            ck_assert_uint_eq(data->d_size, 8);
            ck_assert_mem_eq(data->d_buf, "8 bytes.", 8);
            found++;
        }
    }
    ck_assert_uint_eq(found, 1);
    elf_end(elf);
    free(binary);
}

TEST(a_note_names_the_chip_as_intels_binaries_do)
{
    size_t size;
    char *binary = program_write(make_sample(), &size);
    const struct {
        Elf64_Nhdr header;
        char owner[8];
        uint32_t ip_version;
    } note = {
        {sizeof(note.owner), sizeof(note.ip_version), 6}, "IntelGT", gen_device_by_name("skl")->ip_version};

    ck_assert_ptr_nonnull(memmem(binary, size, &note, sizeof(note)));
    free(binary);
}

TEST(any_cut_or_changed_byte_is_refused)
{
    struct cruller_program program;
    size_t size;
    char *binary = program_write(make_sample(), &size);

    for (size_t i = 0; i < size; i++) {
        ck_assert_msg(!read_back(binary, i, &program), "cut at %zu", i);
        binary[i] ^= 1;
        ck_assert_msg(!read_back(binary, size, &program) && messages.length, "changed at %zu", i);
        binary[i] ^= 1;
    }
    free(binary);
}

TEST(a_later_format_is_named)
{
    struct cruller_program program;
    size_t size;
    char *binary = program_write(make_sample(), &size);

    binary[sizeof(Elf64_Ehdr) + offsetof(Elf64_Nhdr, n_type)] = 9;
    ck_assert(!read_back(binary, size, &program));
    ck_assert_ptr_nonnull(strstr(text_string(&messages), "format version 9"));
    free(binary);
}

static const struct {
    uint32_t *place, value;
    const char *complaint;
} wrong_values[] = {
    {&sample.relocation, 9, "relocation"},
    {&sample.fields[1].offset, 21, "payload field"},
    {&sample.fields[1].offset, UINT32_MAX, "payload field"},
    {&sample.fields[1].index, 0, "payload field"},
    {&sample.fields[0].index, 3, "payload field"},
    {&sample.fields[0].kind, CRULLER_FIELD_KIND_COUNT, "payload field"},
    {&sample.surface.arg, 1, "surface"},
    {&sample.surface.kind, CRULLER_SURFACE_PRINTF, "surface"},
    {&sample.sampler.value, 0, "sampler"},
    {&sample.args[0].kind, 40, "argument"},
    {&sample.args[0].alignment, 3, "argument"},
    {&sample.kernels[0].simd_width, 4, "SIMD width"},
    {&sample.kernels[0].local_id_axes, 0, "local ids"},
    {&sample.kernels[0].payload_bytes, 33, "payload size"},
    {&sample.kernels[0].scratch_bytes, PROGRAM_MAX_SCRATCH_BYTES + 1, "scratch"},
    {&sample.kernels[0].required_group_size[2], 0, "work-group size"},
    {&sample.kernels[1].code_size, 7, "'second' has an invalid code size"},
};

LOOP_TEST(a_description_that_breaks_a_rule_is_refused, ARRAY_SIZE(wrong_values))
{
    struct cruller_program *program = make_sample(), copy;

    *wrong_values[_i].place = wrong_values[_i].value;
    ck_assert(!round_trip(program, &copy));
    ck_assert_msg(strstr(text_string(&messages), wrong_values[_i].complaint), "%s", text_string(&messages));
}

static bool reads_with_extra_entry(uint32_t tag, uint32_t size)
{
    struct text bytes = {0};
    struct cruller_program program;

    text_append(&bytes, (uint32_t[]){tag, size, 0}, 3 * sizeof(uint32_t));
    description_write(make_sample(), &bytes);

    bool accepted = description_read((uint8_t *)bytes.data, bytes.length, &arena, &program, &messages);
    text_free(&bytes);
    return accepted && program.kernel_count == 2;
}

TEST(unknown_entries_are_skipped_unless_essential)
{
    ck_assert(reads_with_extra_entry(1000, 4));
    ck_assert(!reads_with_extra_entry(0x80000000 | 1000, 4));
    ck_assert(!reads_with_extra_entry(1000, UINT32_MAX));
}

/* The checksum does not stop a file that was made wrong on purpose. */
TEST(a_scrambled_description_is_read_within_its_bounds)
{
    struct text bytes = {0};
    struct cruller_program program;
    size_t refused = 0;

    description_write(make_sample(), &bytes);
    for (size_t i = 0; i < bytes.length; i++) {
        uint8_t *copy = memcpy(malloc(bytes.length), bytes.data, bytes.length);

        copy[i] = 0xff;
        refused += !description_read(copy, bytes.length, &arena, &program, &messages);
        free(copy);
    }
    ck_assert_uint_gt(refused, 0);
    text_free(&bytes);
}
