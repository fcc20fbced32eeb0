#include "hw/isa/header_forms.h"

#include "hw/isa/rules.h"
#include "hw/messages.h"

#define ALL UINT32_MAX
#define ID 0x8f000000U /* Of a barrier. */
#define MEDIA_SIZE 0x003f003fU

struct header_kind {
    const char *name;
    uint32_t amounts[GEN_HEADER_DWORDS]; /* A dword with any of these never counts as r0's. */
};

static const struct header_kind sampler = {"sampler",
                                           {[GEN_R0_SAMPLERS] = ALL << 1}}; /* Bit 0 chooses a heap. */
static const struct header_kind sampler_flush = {"sampler flush", {[GEN_R0_SAMPLERS] = ALL}};
static const struct header_kind end_of_thread = {"end of thread", {0}};
static const struct header_kind fence = {"fence", {0}};
static const struct header_kind scratch = {"scratch", {0}};
static const struct header_kind typed = {"typed", {0}};
static const struct header_kind scattered = {"scattered", {0}};
static const struct header_kind media_block = {"media block", {ALL, ALL, MEDIA_SIZE}};
static const struct header_kind barrier = {"barrier", {ID, ID, ID, ID, ID, ID, ID, ID}};

/* Intel's compiler leaves the rest of these headers as it finds the register. */
static const struct header_kind block = {"block", {ALL, ALL, ALL, ALL, ALL, ALL, ALL, ALL}};
static const struct header_kind stateless_block = {"stateless block", {ALL, ALL, ALL, ALL, ALL, 0, ALL, ALL}};

static const struct header_kind *kind_on_port_0(uint32_t descriptor)
{
    if (gen_unpack(GEN_SCRATCH_MESSAGE, descriptor))
        return &scratch;
    switch (gen_unpack(GEN_DATA_TYPE, descriptor)) {
    case GEN_DATA0_BLOCK_READ:
    case GEN_DATA0_UNALIGNED_BLOCK_READ:
    case GEN_DATA0_BLOCK_WRITE:
        return gen_unpack(GEN_DESC_SURFACE, descriptor) < GEN_BINDING_TABLE_ENTRIES ? &block
                                                                                    : &stateless_block;
    case GEN_DATA0_FENCE:
        return &fence;
    default:
        return &scattered;
    }
}

static const struct header_kind *kind_on_port_1(uint32_t descriptor)
{
    switch (gen_unpack(GEN_DATA_TYPE, descriptor)) {
    case GEN_DATA1_A64_BLOCK_READ:
    case GEN_DATA1_A64_BLOCK_WRITE:
        return &block;
    case GEN_DATA1_MEDIA_BLOCK_READ:
    case GEN_DATA1_MEDIA_BLOCK_WRITE:
        return &media_block;
    case GEN_DATA1_TYPED_READ:
    case GEN_DATA1_TYPED_WRITE:
        return &typed;
    default:
        return &scattered;
    }
}

static const struct header_kind *kind_of(const struct gen_inst *inst, uint32_t descriptor)
{
    switch (inst->ex_desc & GEN_EX_DESC_SFID) {
    case GEN_SFID_SAMPLER:
        return gen_unpack(GEN_SAMPLER_TYPE, descriptor) == GEN_SAMPLE_CACHE_FLUSH ? &sampler_flush : &sampler;
    case GEN_SFID_GATEWAY:
        return &barrier;
    case GEN_SFID_SPAWNER:
        return &end_of_thread;
    case GEN_SFID_DATA1:
        return kind_on_port_1(descriptor);
    default:
        return kind_on_port_0(descriptor);
    }
}

bool gen_sends_header(const struct gen_inst *inst, uint32_t descriptor)
{
    if (!is_send(inst))
        return false;

    const struct header_kind *kind = kind_of(inst, descriptor);
    return kind == &barrier || kind == &end_of_thread || gen_unpack(GEN_DESC_HEADER, descriptor);
}

struct gen_header_form gen_header_form(const struct gen_inst *inst, uint32_t descriptor,
                                       const uint32_t *header, const uint32_t *r0)
{
    const struct header_kind *kind = kind_of(inst, descriptor);
    struct gen_header_form form = {0};

    for (unsigned i = 0; i < GEN_HEADER_DWORDS; i++) {
        if (kind->amounts[i] == ALL || (!kind->amounts[i] && !header[i] && !r0[i]))
            form.says_nothing |= 1U << i;
        else if (!kind->amounts[i] && header[i] == r0[i])
            form.copied_from_r0 |= 1U << i;
        else
            form.controls[i] = header[i] & ~kind->amounts[i];
    }
    return form;
}

void gen_list_header_forms(const struct gen_inst *inst, uint32_t descriptor,
                           const struct gen_header_form *form, struct text *out)
{
    for (unsigned i = 0; i < GEN_HEADER_DWORDS; i++) {
        if (form->says_nothing >> i & 1)
            continue;
        text_printf(out, "header %s dword %u: ", kind_of(inst, descriptor)->name, i);
        if (form->copied_from_r0 >> i & 1)
            text_printf(out, "r0\n");
        else
            text_printf(out, "%#x\n", form->controls[i]);
    }
}
