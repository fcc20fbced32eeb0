/* The data port takes a clock for each cache line of a message, and the sampler about ten for any sixteen
 * dwords of a buffer. So the sampler gets the loads that are known to have a line for each lane. Where the
 * lanes only may lie far apart, as in a gather, it could gain a tenth and lose a half. */
#include <stdlib.h>

#include "ir/analysis/range.h"
#include "ir/analysis/stride.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

static bool suits_sampler(const struct ir_inst *load)
{
    if (load->bytes > 4 || !load->src[0]->divergent || load->flags & (IR_UNALIGNED | IR_VOLATILE))
        return false;
    if (load->space < IR_SPACE_DATA || load->space == IR_SPACE_PRINTF)
        return false;

    int stride = abs(ir_lane_stride(load->src[0]));
    return stride >= GEN_CACHE_LINE_BYTES && stride < IR_STRIDE_LARGE;
}

static bool has_images(const struct cruller_kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        if (kernel->args[i].kind == CRULLER_ARG_IMAGE)
            return true;
    return false;
}

/* The sampler reaches 512 MiB, and its cache cannot hold one address both as dwords and as an image's texels.
 * The driver sees to both for a variant, and to the first for constant memory. */
static bool is_within_reach(const struct ir_unit *unit, const struct ir_inst *load)
{
    if (load->space != IR_SPACE_DATA && unit->has_far_pointers)
        return false;
    if (load->space == IR_SPACE_DATA || unit->has_distinct_buffers)
        return true;
    return load->space - (unsigned)IR_SPACE_ARG < unit->kernel->arg_count &&
           unit->kernel->args[load->space - IR_SPACE_ARG].kind == CRULLER_ARG_CONSTANT &&
           !has_images(unit->kernel);
}

/* Shifting the parts of a sum often cancels the shift that made one of them. */
static struct ir_inst *dword_index(struct ir_builder *b, struct ir_inst *address)
{
    for (unsigned i = 0; address->op == IR_ADD && i < 2; i++) {
        struct ir_inst *bias = address->src[i], *offset = address->src[1 - i];

        if (ir_is_bias(bias) && ir_low_zeros(bias) >= 2 && ir_fits(offset, 31))
            return ir_binary(b, IR_ADD, ir_binary_imm(b, IR_SHR, offset, 2),
                             ir_binary_imm(b, IR_SHR, bias, 2));
    }
    return ir_binary_imm(b, IR_SHR, address, 2);
}

/* The sampler ignores a guard, and a surface with a bias may begin before its memory. So the lanes that must
 * not load ask beyond its end. */
static struct ir_inst *safe_index(struct ir_builder *b, const struct ir_unit *unit,
                                  const struct ir_inst *load)
{
    struct ir_inst *index = dword_index(b, load->src[0]);
    bool has_bias = load->space != IR_SPACE_DATA && !unit->has_no_bias;

    if (!has_bias || !(load->flags & IR_GUARDED))
        return index;
    return ir_select(b, load->src[load->src_count - 1], index, ir_const(b->function, IR_B32, UINT32_MAX));
}

static void load_through_sampler(const struct ir_unit *unit, struct ir_function *function,
                                 struct ir_inst *extract)
{
    struct ir_inst *load = extract->src[0], *address = load->src[0];
    struct ir_builder b = ir_builder_before(function, load);
    struct ir_inst *sources[] = {safe_index(&b, unit, load), load->src[load->src_count - 1]};
    struct ir_inst model = {.op = IR_SAMPLER_LOAD,
                            .type = IR_TUPLE,
                            .flags = load->flags,
                            .src = sources,
                            .src_count = load->src_count};

    model.space = load->space;

    struct ir_inst *dword = ir_extract(function, ir_build(&b, &model), 0);
    dword->divergent = true;
    ir_replace(extract,
               load->bytes < 4 ? ir_binary(&b, IR_SHR, dword, ir_binary_imm(&b, IR_SHL, address, 3)) : dword);
}

bool ir_choose_sampler_loads(struct ir_function *function)
{
    const struct ir_unit *unit = function->unit;
    VEC(struct ir_inst *) chosen = {0};

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            const struct ir_inst *load = inst->op == IR_EXTRACT ? inst->src[0] : NULL;

            if (!load || load->op != IR_LOAD || !(load->flags & IR_INVARIANT) || !is_within_reach(unit, load))
                continue;

            if (suits_sampler(load))
                vec_push(function->arena, &chosen, inst);
        }
    }
    vec_foreach (extract, &chosen)
        load_through_sampler(unit, function, *extract);
    return chosen.count > 0;
}
