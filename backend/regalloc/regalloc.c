#include "backend/regalloc/regalloc.h"

#include "backend/regalloc/assign.h"
#include "backend/regalloc/spill.h"
#include "support/bitset.h"

enum {
    /* Pressure counts a value and its copy in a payload twice, though they will often share. */
    COPY_ALLOWANCE = 12 * GEN_GRF_BYTES,
    LOW_PRESSURE = 112 * GEN_GRF_BYTES,
    MIN_BUDGET = 8 * GEN_GRF_BYTES,
};

static bool try_to_assign(struct mir_function *function, struct ranges ranges, bool coalesce, unsigned spare)
{
    struct groups groups = find_groups(function, ranges, coalesce);

    return !payloads_overlap(function, &groups) && assign_locations(function, &groups, spare);
}

static unsigned note_peak(struct mir_function *function, struct ranges *ranges)
{
    unsigned peak = peak_pressure(function, ranges);

    function->peak_bytes = MAX(function->peak_bytes, peak);
    return peak;
}

/* A value that sits in a payload is harder to place than its copy. Coalescing consumes the ranges. */
static bool assign(struct mir_function *function)
{
    struct ranges ranges = find_ranges(function);
    unsigned peak = note_peak(function, &ranges);

    unsigned spare =
        peak < LOW_PRESSURE && !function->is_subroutine ? (LOW_PRESSURE - peak) / GEN_GRF_BYTES : 0;

    if (peak <= MIR_FILE_BYTES + COPY_ALLOWANCE && try_to_assign(function, ranges, true, spare))
        return true;
    if (peak > MIR_FILE_BYTES || function->must_coalesce)
        return false;
    return try_to_assign(function, find_ranges(function), false, 0);
}

/* A call writes all that its callee does, but for the payload: only code that never returns writes that. */
static void add_clobbers(struct mir_function *function, struct mir_inst *call)
{
    uint64_t lost[BITSET_WORDS(GEN_GRF_COUNT)], named[BITSET_WORDS(GEN_GRF_COUNT)] = {0};
    unsigned count = 0;

    mir_foreach_def (def, call)
        mir_add_registers(function, def->vreg, named);
    mir_add_registers(function, call->src[call->src_count - 1].vreg, named);
    for (size_t i = 0; i < ARRAY_SIZE(lost); i++)
        lost[i] = call->callee->written[i] & ~named[i];
    bitset_foreach (reg, lost, GEN_GRF_COUNT)
        count++;

    struct mir_operand *operands =
        arena_array(function->arena, struct mir_operand, call->dst_count + count + call->src_count);
    memcpy(operands, call->dst, call->dst_count * sizeof(*operands));
    bitset_foreach (reg, lost, GEN_GRF_COUNT) {
        struct mir_vreg vreg = {
            .bytes = GEN_GRF_BYTES, .pinned = MIR_FROM_R0, .location = reg * GEN_GRF_BYTES};

        operands[call->dst_count++] = mir_reg(function, mir_add_vreg(function, vreg), GEN_UD);
    }
    call->src = memcpy(operands + call->dst_count, call->src, call->src_count * sizeof(*operands));
    call->dst = operands;
}

static void note_written_registers(struct mir_function *function)
{
    mir_foreach_block (block, function) {
        mir_foreach_inst (inst, block) {
            mir_foreach_def (def, inst)
                mir_add_registers(function, def->vreg, function->written);
        }
    }
}

/* Values of several sizes leave gaps, so room for all of them may not be a place for each. */
static bool spill_until_assigned(struct mir_function *function, unsigned budget)
{
    for (; budget >= MIN_BUDGET; budget -= budget / 8) {
        struct ranges ranges = find_ranges(function);

        if (note_peak(function, &ranges) > budget && !spill(function, &ranges, budget))
            return false;
        if (assign(function))
            return true;
    }
    return false;
}

static void prepare_calls(struct mir_function *function)
{
    mir_foreach_block (block, function) {
        mir_foreach_inst (inst, block) {
            if (!inst->callee)
                continue;
            add_clobbers(function, inst);
            function->spill_end = MAX(function->spill_end, inst->callee->spill_end);
        }
    }
}

bool allocate_registers(struct mir_function *function, unsigned budget)
{
    if (function->has_calls)
        prepare_calls(function);
    if (!(budget ? spill_until_assigned(function, budget) : assign(function)))
        return false;
    if (function->is_subroutine)
        note_written_registers(function);
    return true;
}
