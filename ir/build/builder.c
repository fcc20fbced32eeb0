#include "ir/build/builder.h"

#include "ir/analysis/order.h"
#include "ir/build/rewrite.h"

struct ir_builder ir_builder_after(struct ir_function *function, struct ir_inst *value)
{
    return ir_builder_before(function, ir_first_place_after(value));
}

static bool can_share(const struct ir_inst *inst)
{
    return ir_has(inst, IR_PURE) || inst->op == IR_EXTRACT || inst->flags & IR_INVARIANT;
}

static struct ir_inst *reusable(const struct ir_builder *b, struct ir_inst *known,
                                const struct ir_inst *wanted)
{
    if (!known || !known->block || !ir_dominates(known->block, b->block))
        return NULL;
    if (b->function->floats_are_settled && ir_is(wanted, IR_FLOAT) &&
        (known->flags ^ wanted->flags) & IR_RELAXED)
        return NULL;
    /* The shared value may take only the liberties that both users allow. */
    known->flags &= wanted->flags | ~(IR_CONTRACT | IR_RELAXED | IR_FINITE);
    known->no_wrap &= wanted->no_wrap;
    return known;
}

struct ir_inst *ir_share(struct ir_builder *b, struct ir_inst *inst)
{
    if (!can_share(inst))
        return inst;

    struct ir_inst **slot = ir_table_slot(b->function->scratch, b->known, inst);
    if (!reusable(b, *slot, inst))
        *slot = inst;
    return *slot;
}

struct ir_inst *ir_build(struct ir_builder *b, struct ir_inst *model)
{
    if (ir_has(model, IR_LEAF))
        return ir_leaf(b->function, model);

    ir_resolve_sources(model);
    struct ir_inst *simpler = ir_rewrite(b, model);
    if (simpler)
        return simpler;

    struct ir_inst **slot =
        b->known && can_share(model) ? ir_table_slot(b->function->scratch, b->known, model) : NULL;
    if (slot && reusable(b, *slot, model))
        return *slot;

    struct ir_inst *inst = ir_copy_inst(b->function, model);
    inst->position = b->function->position;
    if (!inst->position && b->before)
        inst->position = b->before->position;
    ir_insert(b->block, b->before, inst);
    ir_foreach_src (source, inst)
        inst->divergent |= (*source)->divergent;
    if (slot)
        *slot = inst;
    return inst;
}

static enum ir_type result_type(enum ir_op op, enum ir_type source)
{
    switch (ir_ops[op].signature[0]) {
    case 'b':
        return IR_BOOL;
    case 'w':
        return IR_B32;
    case 'q':
        return IR_B64;
    default:
        return source;
    }
}

static struct ir_inst *arithmetic(struct ir_builder *b, enum ir_op op, enum ir_type type, uint32_t count,
                                  struct ir_inst **sources)
{
    return ir_build(b, &(struct ir_inst){.op = op,
                                         .type = type,
                                         .flags = b->flags,
                                         .no_wrap = b->no_wrap,
                                         .src = sources,
                                         .src_count = count});
}

struct ir_inst *ir_unary(struct ir_builder *b, enum ir_op op, struct ir_inst *x)
{
    return arithmetic(b, op, result_type(op, x->type), 1, &x);
}

struct ir_inst *ir_binary(struct ir_builder *b, enum ir_op op, struct ir_inst *x, struct ir_inst *y)
{
    return arithmetic(b, op, result_type(op, x->type), 2, (struct ir_inst *[]){x, y});
}

struct ir_inst *ir_binary_imm(struct ir_builder *b, enum ir_op op, struct ir_inst *x, uint64_t y)
{
    bool takes_dword = ir_ops[op].signature[3] == 'w';

    return ir_binary(b, op, x, ir_const(b->function, takes_dword ? IR_B32 : x->type, y));
}

struct ir_inst *ir_fma(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y, struct ir_inst *z)
{
    return arithmetic(b, IR_FMA, x->type, 3, (struct ir_inst *[]){x, y, z});
}

struct ir_inst *ir_select(struct ir_builder *b, struct ir_inst *condition, struct ir_inst *x,
                          struct ir_inst *y)
{
    return arithmetic(b, IR_SELECT, x->type, 3, (struct ir_inst *[]){condition, x, y});
}

struct ir_inst *ir_convert(struct ir_builder *b, enum ir_op op, enum ir_type type, struct ir_inst *x)
{
    return arithmetic(b, op, type, 1, &x);
}

struct ir_inst *ir_extend(struct ir_builder *b, bool is_signed, unsigned bits, enum ir_type type,
                          struct ir_inst *x)
{
    return ir_build(
        b, &(struct ir_inst){
               .op = is_signed ? IR_SEXT : IR_ZEXT, .type = type, .bits = bits, .src = &x, .src_count = 1});
}

struct ir_inst *ir_low(struct ir_builder *b, struct ir_inst *x)
{
    return ir_convert(b, IR_LOW, IR_B32, x);
}

struct ir_inst *ir_negate(struct ir_builder *b, struct ir_inst *x)
{
    return ir_binary(b, IR_SUB, ir_const(b->function, x->type, 0), x);
}

struct ir_inst *ir_extract(struct ir_function *function, struct ir_inst *tuple, unsigned index)
{
    struct ir_builder b = {.function = function, .block = tuple->block, .before = tuple->next};

    return ir_build(&b, &(struct ir_inst){
                            .op = IR_EXTRACT, .type = IR_B32, .index = index, .src = &tuple, .src_count = 1});
}

struct ir_inst *ir_payload(struct ir_builder *b, enum ir_type type, enum cruller_field_kind kind,
                           unsigned index, unsigned offset)
{
    struct ir_inst model = {.op = IR_PAYLOAD, .type = type};

    model.field.kind = kind;
    model.field.index = index;
    model.field.offset = offset;
    return ir_leaf(b->function, &model);
}
