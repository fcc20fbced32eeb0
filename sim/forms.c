#include "sim/forms.h"

#include <string.h>

#include "hw/gen7.h"
#include "sim/drivers.h"
#include "sim/host.h"

enum { MAX_DWORDS = 32 };

/* The fields of a structure that hold an address, a size or a count. The rest of each dword is a form. */
#define AMOUNTS(...) ((const unsigned[]){__VA_ARGS__, 0})
#define DWORD(index) GEN_FIELD(index, 31, 0)

/* One process may hold several drivers, so a shipped one has its letter of hw/evidence.tsv added to the path.
 */
static const char *file_suffix(void)
{
    if (driver_is(DRIVER_INTEL))
        return ".I";
    if (driver_is(DRIVER_MESA))
        return ".M";
    return driver_is(DRIVER_BEIGNET) ? ".B" : "";
}

/* Each line names the chip, since the processes of one command may differ in it. */
static void note_line(const char *form)
{
    struct text path = {0}, line = {0};

    text_printf(&path, "%s%s", sim_options()->forms_path, file_suffix());
    text_printf(&line, "%s %s", sim_options()->device->name, form);
    sim_append_once(text_string(&path), text_string(&line));
    text_free(&path);
    text_free(&line);
}

/* A file starts with the chip's column of hw/evidence.tsv. */
void forms_note_lines(struct text *lines)
{
    struct text column = {0};

    text_printf(&column, "column %u", sim_options()->device->evidence + 1);
    note_line(text_string(&column));
    text_free(&column);
    for (char *rest = lines->data, *form; (form = strsep(&rest, "\n")) && *form;)
        note_line(form);
    text_free(lines);
}

static void note_dwords(const char *name, const uint32_t *dwords, unsigned count, const unsigned *amounts)
{
    uint32_t rest[MAX_DWORDS + 1] = {0};
    struct text lines = {0};

    count = MIN(count, MAX_DWORDS);
    memcpy(rest, dwords, count * sizeof(*dwords));
    for (; *amounts; amounts++) {
        gen_set(rest, *amounts, 0);
        if (gen_field_mask(*amounts) >> 32) /* An address may be sign-extended. */
            rest[gen_field_dword(*amounts) + 1] = 0;
    }
    for (unsigned i = 0; i < count; i++)
        text_printf(&lines, "%s dword %u: %#x\n", name, i, rest[i]);
    forms_note_lines(&lines);
}

static void list_register(const char *name, uint32_t offset, struct text *lines)
{
    if (offset - GEN_REG_GPR0 < GEN_GPR_COUNT * sizeof(uint64_t))
        text_printf(lines, "command %s general register\n", name);
    else
        text_printf(lines, "command %s %#x\n", name, offset);
}

/* Returns false for a command that has nothing to do with registers. */
static bool list_register_forms(const char *name, uint32_t opcode, const uint32_t *command, unsigned dwords,
                                struct text *lines)
{
    switch (opcode) {
    case GEN_MI_LOAD_REGISTER_IMM:
        if (command[1] == CHECK_LAUNCH_REGISTER) /* No GPU is ever sent this. */
            return true;
        for (unsigned i = 1; i + 1 < dwords; i += 2) {
            list_register(name, command[i], lines);
            if (command[i] - GEN_REG_GPR0 >= GEN_GPR_COUNT * sizeof(uint64_t))
                text_printf(lines, "state register %#x: %#x\n", command[i], command[i + 1]);
        }
        return true;
    case GEN_MI_MATH:
        for (unsigned i = 1; i < dwords; i++)
            text_printf(lines, "command %s operation %#x\n", name,
                        (unsigned)gen_unpack(GEN_ALU_OPERATION, command[i]));
        return true;
    case GEN_MI_LOAD_REGISTER_REG:
    case GEN_MI_LOAD_REGISTER_MEM:
    case GEN_MI_STORE_REGISTER_MEM:
        list_register(name, gen_get(command, GEN_MI_REGISTER), lines);
        return true;
    default:
        return false;
    }
}

#define HEAP(heap) GEN_BASE_ADDRESS(GEN_HEAP_##heap), GEN_BASE_SIZE(GEN_HEAP_##heap)
#define AXIS(axis) GEN_WALKER_FIRST_GROUP(axis), GEN_WALKER_END_GROUP(axis)

static const struct {
    uint32_t opcode;
    const unsigned *amounts;
} command_amounts[] = {
    {GEN_MI_STORE_DATA_IMM, AMOUNTS(GEN_STORE_ADDRESS, GEN_STORE_QWORD_VALUE)},
    {GEN_MI_BATCH_BUFFER_START, AMOUNTS(GEN_BATCH_ADDRESS)},
    {GEN_STATE_BASE_ADDRESS,
     AMOUNTS(HEAP(GENERAL), HEAP(DYNAMIC), HEAP(INDIRECT), HEAP(INSTRUCTION),
             GEN_BASE_ADDRESS(GEN_HEAP_SURFACE), GEN_BASE_BINDLESS_ADDRESS, GEN_BASE_BINDLESS_SIZE)},
    {GEN_STATE_SIP, AMOUNTS(DWORD(1), DWORD(2))},
    {GEN_GPGPU_CSR_BASE_ADDRESS, AMOUNTS(DWORD(1), DWORD(2))},
    {GEN_MEDIA_VFE_STATE, AMOUNTS(GEN_VFE_LAST_THREAD, GEN_VFE_SCRATCH_POINTER, GEN_VFE_SCRATCH_SIZE,
                                  GEN_VFE_STACK_SIZE, GEN_VFE_CURBE_SIZE)},
    {GEN_MEDIA_CURBE_LOAD, AMOUNTS(GEN_LOAD_BYTES, GEN_LOAD_OFFSET)},
    {GEN_MEDIA_INTERFACE_DESCRIPTOR_LOAD, AMOUNTS(GEN_LOAD_BYTES, GEN_LOAD_OFFSET)},
    {GEN_GPGPU_WALKER, AMOUNTS(GEN_WALKER_DESCRIPTOR, GEN_WALKER_DATA_BYTES, GEN_WALKER_DATA_OFFSET,
                               GEN_WALKER_LAST_THREAD_X, AXIS(0), AXIS(1), AXIS(2), GEN_WALKER_RIGHT_MASK)},
    {GEN_PIPE_CONTROL, AMOUNTS(GEN_PIPE_ADDRESS, GEN_PIPE_VALUE)},
};

void forms_note_command(const char *name, uint32_t opcode, const uint32_t *command, unsigned dwords)
{
    const unsigned *amounts = AMOUNTS(0);
    struct text lines = {0}, title = {0};

    if (!sim_options()->forms_path)
        return;
    if (list_register_forms(name, opcode, command, dwords, &lines))
        return forms_note_lines(&lines);
    for (size_t i = 0; i < ARRAY_SIZE(command_amounts); i++)
        if (command_amounts[i].opcode == opcode)
            amounts = command_amounts[i].amounts;
    text_printf(&title, "command %s", name);
    note_dwords(text_string(&title), command, dwords, amounts);
    text_free(&title);
}

void forms_note_interface(const uint32_t *state)
{
    if (sim_options()->forms_path)
        note_dwords("state interface", state, GEN_INTERFACE_DWORDS,
                    AMOUNTS(GEN_INTERFACE_KERNEL, GEN_INTERFACE_SAMPLERS, GEN_INTERFACE_SAMPLER_PREFETCH,
                            GEN_INTERFACE_BINDING_TABLE, GEN_INTERFACE_SURFACE_PREFETCH,
                            GEN_INTERFACE_THREAD_REGISTERS, GEN_INTERFACE_THREADS, GEN_INTERFACE_LOCAL_MEMORY,
                            GEN_INTERFACE_CROSS_THREAD_REGISTERS));
}

void forms_note_surface(const uint32_t *state)
{
    struct text format = {0};

    if (!sim_options()->forms_path)
        return;
    text_printf(&format, "state surface format %#x\n", (unsigned)gen_get(state, GEN_SURFACE_FORMAT));
    forms_note_lines(&format);
    note_dwords("state surface", state, GEN_SURFACE_DWORDS,
                AMOUNTS(GEN_SURFACE_FORMAT, GEN_SURFACE_LAYER_PITCH, GEN_SURFACE_LAST_X, GEN_SURFACE_LAST_Y,
                        GEN_SURFACE_LAST_Z, GEN_SURFACE_LAST_PITCH_BYTE, GEN_SURFACE_LAST_WRITABLE_Z,
                        GEN_SURFACE_FIRST_LAYER, GEN_SURFACE_CHROMA_ROW, GEN_SURFACE_ADDRESS));
}

void forms_note_sampler(const uint32_t *state)
{
    if (sim_options()->forms_path)
        note_dwords(
            "state sampler", state, GEN_SAMPLER_DWORDS,
            AMOUNTS(sim_options()->device->has_gen7_layouts ? GEN7_SAMPLER_BORDER : GEN_SAMPLER_BORDER));
}
