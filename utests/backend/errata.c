/* What the code must have for an erratum that neither the validator nor the simulator can see. */

#include "hw/messages.h"
#include "utests/backend/expect.h"

/* The descriptor of the first message. */
static uint32_t first_descriptor(const char *chip, const char *source)
{
    return nth_inst(code_of(chip, "", source), GEN_SEND, 0)->desc;
}

TEST(a_fence_invalidates_the_read_only_cache)
{
    ck_assert(gen_unpack(GEN_FENCE_INVALIDATE, first_descriptor("icl", VALUES "fence memory=2; return")));
    ck_assert(!gen_unpack(GEN_FENCE_INVALIDATE, first_descriptor("icl", VALUES "fence memory=1; return")));
    ck_assert(!gen_unpack(GEN_FENCE_INVALIDATE, first_descriptor("skl", VALUES "fence memory=2; return")));
}
