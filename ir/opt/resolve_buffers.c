/* A pointer that comes from a private array, or from a choice between buffers, is a 64-bit address. After
 * unrolling it may turn out to be an argument's address plus an offset, and the access can go through that
 * surface.
 *
 * Accesses of local memory are marked for ir_reach_different_arguments, on the same condition. */
#include <CL/cl.h>

#include "ir/build/builder.h"
#include "ir/passes.h"
#include "program/binding_table.h"

enum { MAX_DEPTH = 8 };

/* The address of a buffer that is one of the terms of `address`, or NULL. */
static struct ir_inst *find_base(struct ir_inst *address, unsigned depth)
{
    if (address->op == IR_PAYLOAD && address->field.kind == CRULLER_FIELD_BUFFER_ADDRESS)
        return address;
    if (address->op != IR_ADD || !depth)
        return NULL;
    return find_base(address->src[0], depth - 1) ?: find_base(address->src[1], depth - 1);
}

/* An argument that has had no offset gets a bias of its own. */
static struct ir_inst *build_bias(struct ir_builder *b, unsigned index)
{
    struct cruller_arg *arg = &b->function->unit->kernel->args[index];

    if (!arg->bias_group)
        arg->bias_group = index + 1;
    return ir_payload(b, IR_B32, CRULLER_FIELD_BIAS, arg->bias_group - 1, 0);
}

static struct ir_inst *build_offset(struct ir_builder *b, struct ir_inst *address, const struct ir_inst *base,
                                    unsigned depth)
{
    if (address == base)
        return build_bias(b, base->field.index);

    unsigned side = find_base(address->src[0], depth - 1) ? 0 : 1;
    struct ir_inst *offset = build_offset(b, address->src[side], base, depth - 1);
    return ir_binary(b, IR_ADD, offset, ir_low(b, ir_other_source(address, side)));
}

static bool resolve(struct ir_function *function, struct ir_inst *access)
{
    const struct cruller_kernel *kernel = function->unit->kernel;
    struct ir_inst *base = find_base(access->src[0], MAX_DEPTH);

    /* Only the messages with 64-bit addresses have 64-bit atomics. */
    if (!base || access->type == IR_B64 || base->field.index >= program_args_with_surfaces(kernel))
        return false;

    const struct cruller_arg *arg = &kernel->args[base->field.index];
    if (arg->kind != CRULLER_ARG_GLOBAL && arg->kind != CRULLER_ARG_CONSTANT)
        return false;

    struct ir_builder b = ir_builder_before(function, access);
    access->src[0] = build_offset(&b, access->src[0], base, MAX_DEPTH);
    access->space = IR_SPACE_ARG + base->field.index;
    if (arg->qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT)
        access->flags |= IR_RESTRICT;
    return true;
}

static bool has_local_arguments_to_tell_apart(const struct cruller_kernel *kernel)
{
    unsigned count = 0;

    for (unsigned i = 0; i < kernel->arg_count; i++)
        count += kernel->args[i].kind == CRULLER_ARG_LOCAL;
    return count > 1;
}

bool ir_resolve_buffers(struct ir_function *function)
{
    bool progress = false;

    if (!function->keeps_provenance)
        return false;

    bool marks_local = has_local_arguments_to_tell_apart(function->unit->kernel);
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (!ir_is(inst, IR_ACCESS))
                continue;
            if (inst->space == IR_SPACE_GLOBAL)
                progress |= resolve(function, inst);
            else if (inst->space == IR_SPACE_LOCAL && marks_local)
                inst->flags |= IR_RESTRICT;
        }
    }
    return progress;
}
