#include "runtime/batch/cost.h"

#include "hw/isa.h"
#include "support/util.h"

/* Trip counts are unknown. Even the smallest piece that these give fills a GT2 some fifty times. */
enum { BYTES_PER_UNIT = 512 * GEN_INST_BYTES, LOOP_FACTOR = 8, MAX_THREAD_COST = 32 };

uint32_t estimate_thread_cost(const struct gen_device *chip, const struct cruller_kernel *kernel)
{
    uint32_t cost = 1 + kernel->code_size / BYTES_PER_UNIT;
    int64_t last_loop_end = -1;
    struct gen_inst inst;

    for (size_t at = 0, size; cost < MAX_THREAD_COST &&
                              (size = gen_decode(chip, kernel->code + at, kernel->code_size - at, &inst));
         at += size) {
        int32_t jump = MIN(inst.jip, inst.uip);

        if (jump >= 0)
            continue;

        /* The first loop counts, and then any that has another inside it. */
        if (last_loop_end < 0 || (int64_t)at + jump <= last_loop_end)
            cost *= LOOP_FACTOR;
        last_loop_end = (int64_t)at;
    }
    return MIN(cost, MAX_THREAD_COST);
}
