/* The payload holds its registers from the start of a thread, so it cannot be as large as a kernel's
 * arguments can. Those past its room become far fields: the driver puts them in a buffer, and each block that
 * uses one loads it. */
#include <stdlib.h>

#include "hw/isa.h"
#include "ir/analysis/order.h"
#include "ir/build/builder.h"
#include "ir/passes.h"

struct far_field {
    uint32_t offset;
    struct ir_inst *loaded; /* In the latest block that uses it. */
    bool is_far;
};

struct lowering {
    struct ir_function *function;
    struct cruller_kernel *kernel;
    struct far_field *fields; /* By value. */
    uint32_t id_count;
};

/* In bytes. Padding, literals and the fields of the launch take room as well. SIMD32 keeps the second half of
 * each value in the upper half of the registers, and a call passes its arguments in the registers after the
 * payload. */
static unsigned room_for_arguments(const struct ir_unit *unit)
{
    if (unit->width < 32)
        return unit->device->max_payload_bytes / 2;
    return unit->functions.count > 1 ? 0 : 16 * GEN_GRF_BYTES;
}

static bool is_of_argument(const struct ir_inst *inst)
{
    if (inst->op != IR_PAYLOAD)
        return false;
    switch (inst->field.kind) {
    case CRULLER_FIELD_DATA_ADDRESS ... CRULLER_FIELD_GROUP_COUNT:
    case CRULLER_FIELD_LAUNCH:
    case CRULLER_FIELD_FIRST_GROUP:
        return false;
    default:
        return true;
    }
}

static uint64_t rank_of(const struct ir_inst *payload)
{
    return (uint64_t)payload->field.index << 32 | (uint32_t)payload->field.kind << 16 | payload->field.offset;
}

static int compare_ranks(const void *left, const void *right)
{
    uint64_t a = rank_of(*(struct ir_inst *const *)left), b = rank_of(*(struct ir_inst *const *)right);

    return (a > b) - (a < b);
}

static struct ir_inst *load_field(const struct lowering *l, struct ir_builder *b,
                                  const struct ir_inst *payload)
{
    struct ir_inst *address = ir_dword(b, l->fields[payload->id].offset);
    struct ir_inst model = {
        .op = IR_LOAD, .type = IR_TUPLE, .flags = IR_INVARIANT, .src = &address, .src_count = 1};

    model.space = IR_SPACE_ARG + l->kernel->arg_count;
    model.bytes = ir_field_of(payload).size;

    struct ir_inst *tuple = ir_build(b, &model), *low = ir_extract(l->function, tuple, 0);
    if (payload->type == IR_B64)
        return ir_binary(b, IR_PACK, low, ir_extract(l->function, tuple, 1));
    return payload->type == IR_B16 ? ir_convert(b, IR_LOW, IR_B16, low) : low;
}

static void load_source(const struct lowering *l, struct ir_inst **source, struct ir_inst *user)
{
    struct far_field *field = (*source)->id < l->id_count ? &l->fields[(*source)->id] : NULL;
    struct ir_builder b = ir_builder_before(l->function, user);

    if (!field || !field->is_far)
        return;
    if (!field->loaded || field->loaded->block != user->block)
        field->loaded = load_field(l, &b, *source);
    *source = field->loaded;
}

static void load_in_block(const struct lowering *l, struct ir_block *block)
{
    for (struct ir_inst *inst = ir_first_after_phis(block); inst; inst = inst->next)
        ir_foreach_src (source, inst)
            load_source(l, source, inst);
    for (unsigned edge = 0; edge < ir_succ_count(block); edge++) {
        unsigned pred = ir_pred_index(block->succ[edge], block);

        ir_foreach_phi (phi, block->succ[edge])
            load_source(l, &phi->src[pred], block->last);
    }
}

static void make_far(struct lowering *l, const struct ir_inst *payload)
{
    struct cruller_field *field = &l->kernel->far_fields[l->kernel->far_field_count++];

    *field = ir_field_of(payload);
    field->offset = l->kernel->far_bytes;
    l->kernel->far_bytes += field->size;
    l->fields[payload->id] = (struct far_field){.offset = field->offset, .is_far = true};
}

/* Subroutines get the kernel's arguments as parameters. */
bool ir_lower_far_fields(struct ir_function *function)
{
    const struct ir_unit *unit = function->unit;
    VEC(struct ir_inst *) payloads = {0};
    unsigned bytes = 0, room = room_for_arguments(unit);

    ir_foreach_inst (inst, function->blocks.items[0]) {
        if (is_of_argument(inst)) {
            vec_push(function->arena, &payloads, inst);
            bytes += ir_field_of(inst).size;
        }
    }
    if (bytes <= room)
        return false;

    struct lowering l = {
        .function = function,
        .kernel = unit->kernel,
        .fields = arena_array(function->arena, struct far_field, function->id_count),
        .id_count = function->id_count,
    };
    unit->kernel->far_fields = arena_array(unit->arena, struct cruller_field, payloads.count);
    qsort(payloads.items, payloads.count, sizeof(*payloads.items), compare_ranks);
    bytes = 0;
    vec_foreach (payload, &payloads) {
        bytes += ir_field_of(*payload).size;
        if (bytes > room)
            make_far(&l, *payload);
    }
    ir_foreach_block (block, function)
        load_in_block(&l, block);
    return true;
}
