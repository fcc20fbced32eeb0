#include "sim/dispatcher/defects.h"

#include <stdatomic.h>
#include <string.h>

#include "hw/isa/rules.h"
#include "sim/eu/interpret.h"
#include "sim/faults.h"
#include "sim/units/message.h"

static atomic_bool has_hung;

static const struct eu_step *run_rightly(struct eu_thread *thread, const struct eu_step *step)
{
    return is_send(&step->inst->gen) ? message_send(thread, step) : eu_interpret(thread, step);
}

static const struct eu_step *hang(struct eu_thread *thread, const struct eu_step *step)
{
    if (eu_enabled(thread, &step->mask))
        has_hung = true;
    return run_rightly(thread, step);
}

/* The lowest bit of each result is wrong. What has no result in the general registers is not done at all. */
static const struct eu_step *run_wrongly(struct eu_thread *thread, const struct eu_step *step)
{
    const struct gen_inst *inst = &step->inst->gen;
    uint32_t lanes = eu_enabled(thread, &step->mask);

    if (inst->dst.file != GEN_GRF || inst->dst.indirect)
        return step + 1;

    const struct eu_step *next = run_rightly(thread, step);
    uint8_t *result = thread->general + inst->dst.nr * GEN_GRF_BYTES;
    if (is_send(inst)) {
        for (unsigned byte = 0; lanes && byte < GEN_GRF_BYTES; byte += sizeof(uint32_t))
            result[byte] ^= 1;
    } else {
        for (unsigned lane = 0; lane < inst->exec_size; lane++)
            result[destination_byte(&inst->dst, lane)] ^= lanes >> lane & 1;
    }
    return next;
}

bool defects_add_step(struct eu_kernel *kernel, const struct eu_inst *inst)
{
    const char *hung_form = fault_form(FAULT_HUNG_FORM);
    const char *form = hung_form ? hung_form : fault_form(FAULT_WRONG_FORM);
    struct text forms = {0};

    if (!form)
        return false;
    gen_list_forms(&inst->gen, inst->gen.desc, &forms);

    bool is_named = strstr(text_string(&forms), form);
    text_free(&forms);
    if (is_named)
        eu_add_step(kernel, inst, hung_form ? hang : run_wrongly);
    return is_named;
}

bool defects_take_hang(void)
{
    return atomic_exchange(&has_hung, false);
}
