/* What the code must have for an erratum that neither the validator nor the simulator can see. */
#include "backend/kernel.h"
#include "hw/isa/tables.h"
#include "hw/messages.h"
#include "utests/ir/expect.h"

/* The descriptor of the first message. */
static uint32_t first_descriptor(const char *chip, const char *source)
{
    const struct gen_device *device = gen_device_by_name(chip);
    struct ir_unit *unit = optimised_unit(source);
    struct text log = {0};
    struct gen_inst inst = {0};

    unit->device = device;
    ck_assert_msg(compile_kernel(unit, device, &(struct debug_options){0}, &log), "%s", text_string(&log));
    for (size_t at = 0; !is_send(&inst);)
        at += gen_decode(device, unit->kernel->code + at, unit->kernel->code_size - at, &inst);
    return inst.desc;
}

TEST(a_fence_invalidates_the_read_only_cache)
{
    ck_assert(gen_unpack(GEN_FENCE_INVALIDATE, first_descriptor("icl", VALUES "fence memory=2; return")));
    ck_assert(!gen_unpack(GEN_FENCE_INVALIDATE, first_descriptor("icl", VALUES "fence memory=1; return")));
    ck_assert(!gen_unpack(GEN_FENCE_INVALIDATE, first_descriptor("skl", VALUES "fence memory=2; return")));
}
