#include "sim/eu/forms.h"

#include "hw/isa/header_forms.h"
#include "sim/forms.h"

/* Never zero. */
static uint64_t digest(uint32_t descriptor, const struct gen_header_form *header)
{
    const uint64_t prime = 0x100000001b3;
    uint64_t sum = (descriptor * prime + header->copied_from_r0) * prime + header->says_nothing;

    for (size_t i = 0; i < ARRAY_SIZE(header->controls); i++)
        sum = sum * prime + header->controls[i];
    return sum << 1 | 1;
}

static const struct eu_step *note_instruction(struct eu_thread *thread, const struct eu_step *step)
{
    struct eu_inst *inst = (struct eu_inst *)step->inst;
    struct gen_header_form header = {0};
    struct text lines = {0};

    if (!is_branch(&inst->gen) && !eu_channels(thread, &step->mask))
        return step + 1;

    struct eu_descriptors descriptors = eu_descriptors_of(thread, inst);
    uint32_t descriptor = descriptors.desc;
    struct gen_inst gen = inst->gen;
    gen.ex_desc = descriptors.ex_desc;

    bool has_header = gen_sends_header(&gen, descriptor);
    if (has_header) {
        const uint32_t *dwords = (const uint32_t *)(thread->general + inst->gen.src[0].nr * GEN_GRF_BYTES);

        header = gen_header_form(&gen, descriptor, dwords, thread->first_r0);
    }
    if (inst->noted_as == digest(descriptor, &header))
        return step + 1;
    inst->noted_as = digest(descriptor, &header);
    gen_list_forms(&gen, descriptor, &lines);
    if (has_header)
        gen_list_header_forms(&gen, descriptor, &header, &lines);
    forms_note_lines(&lines);
    return step + 1;
}

void forms_add_step(struct eu_kernel *kernel, const struct eu_inst *inst)
{
    if (sim_options()->forms_path)
        eu_add_step(kernel, inst, note_instruction);
}
