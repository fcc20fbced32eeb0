/* ir_validate knows signatures. The passes and the back end also rely on what this checks: that each
 * operation has a type that it can be selected for, and that its attributes name things that exist. */
#include "ir/stored/format.h"
#include "program/description.h"

enum { AXES = 3, MAX_COORDINATES = 3, MAX_BLOCK_BYTES = 256, MAX_BLOCK_WIDTH = 128 };

struct checker {
    const struct ir_unit *unit;
    uint32_t function; /* Its index. */
};

static bool is_integer(enum ir_type type)
{
    return type == IR_B32 || type == IR_B64;
}

static bool is_number(enum ir_type type)
{
    return type == IR_B16 || is_integer(type);
}

static bool is_subroutine(const struct checker *c)
{
    return c->function + 1 < c->unit->functions.count;
}

static bool arg_is(const struct checker *c, unsigned index, enum cruller_arg_kind kind)
{
    return index < c->unit->kernel->arg_count && c->unit->kernel->args[index].kind == kind;
}

static bool payload_is_valid(const struct checker *c, const struct ir_inst *inst)
{
    struct cruller_field field = ir_field_of(inst);

    if (field.kind == CRULLER_FIELD_BIAS && field.source_offset >= 32)
        return false;
    return is_number(inst->type) && field_suits_kernel(c->unit->kernel, &field);
}

static bool space_is_valid(const struct checker *c, const struct ir_inst *access)
{
    const struct cruller_kernel *kernel = c->unit->kernel;
    unsigned arg = access->space - IR_SPACE_ARG;

    if (access->src[0]->type != (access->space == IR_SPACE_GLOBAL ? IR_B64 : IR_B32))
        return false;
    if (access->space == IR_SPACE_PRINTF)
        return kernel->uses_printf;
    return access->space < IR_SPACE_ARG ||
           (arg < kernel->arg_count && program_arg_is_buffer(&kernel->args[arg]));
}

/* Of a load or a store: a byte, a word, or whole dwords. */
static bool size_is_valid(const struct ir_inst *access)
{
    if (access->op == IR_STORE && ir_operand_count(access) != 1 + div_round_up(access->bytes, 4))
        return false;
    return access->bytes && access->bytes <= 4 * IR_MAX_TUPLE &&
           (access->bytes <= 2 || access->bytes % 4 == 0);
}

static bool atomic_is_valid(const struct ir_inst *atomic)
{
    unsigned sources = atomic->operation == IR_ATOMIC_COMPARE_EXCHANGE ? 3 : 2;

    if (atomic->space == IR_SPACE_PRIVATE)
        return false;
    if (atomic->type != IR_B32 && (atomic->type != IR_B64 || atomic->space != IR_SPACE_GLOBAL))
        return false;
    return atomic->operation <= IR_ATOMIC_COMPARE_EXCHANGE && atomic->src_count == sources;
}

static bool image_access_is_valid(const struct checker *c, const struct ir_inst *inst)
{
    unsigned coordinates = ir_operand_count(inst) - (inst->op == IR_IMAGE_WRITE ? IR_MAX_TUPLE : 0);

    if (inst->op == IR_SAMPLE && !inst->sampler_is_literal && !arg_is(c, inst->sampler, CRULLER_ARG_SAMPLER))
        return false;
    return arg_is(c, inst->image, CRULLER_ARG_IMAGE) && coordinates >= 1 && coordinates <= MAX_COORDINATES;
}

static bool block_is_valid(const struct checker *c, const struct ir_inst *inst)
{
    return arg_is(c, inst->image, CRULLER_ARG_IMAGE) && is_pow2(inst->bytes) && inst->bytes <= 4 &&
           inst->width && inst->width <= MAX_BLOCK_WIDTH && inst->height &&
           inst->height <= MAX_BLOCK_BYTES / inst->width;
}

static bool rows_are_valid(const struct checker *c, const struct ir_inst *inst)
{
    unsigned row_bytes = inst->bytes * c->unit->width;

    return is_pow2(inst->bytes) && inst->bytes <= 4 && is_pow2(inst->height) &&
           inst->height * row_bytes >= GEN_OWORD_BYTES && inst->height * row_bytes <= MAX_BLOCK_BYTES;
}

static bool extract_is_valid(const struct ir_inst *extract)
{
    const struct ir_inst *tuple = extract->src[0];

    if (tuple->op == IR_LOAD_ROWS)
        return extract->index < tuple->height && (extract->type == IR_B32 || extract->type == IR_B16);
    if (extract->type != IR_B32)
        return false;
    if (tuple->op == IR_LOAD)
        return extract->index < div_round_up(tuple->bytes, 4);
    return tuple->op == IR_CALL || extract->index < IR_MAX_TUPLE;
}

static bool combiner_is_valid(enum ir_op combiner)
{
    switch (combiner) {
    case IR_ADD:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_UMIN:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX:
    case IR_FADD:
    case IR_FMUL:
    case IR_FMIN:
    case IR_FMAX:
        return true;
    default:
        return false;
    }
}

/* Those that the signatures leave open. */
static bool types_are_valid(const struct ir_inst *inst)
{
    enum ir_type source = inst->src_count ? inst->src[0]->type : inst->type;

    switch (inst->op) {
    case IR_CONST:
    case IR_UNDEF:
    case IR_PHI:
    case IR_BROADCAST:
    case IR_SELECT:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_NOT:
        return true;
    case IR_ZEXT:
    case IR_SEXT:
        return is_integer(inst->type) && is_number(source) && source <= inst->type && inst->bits &&
               inst->bits <= ir_bits(source);
    case IR_LOW:
        return is_number(inst->type) && inst->type < source;
    case IR_F2F:
        return is_number(inst->type) && is_number(source) && inst->type != source;
    default:
        return !ir_has(inst, IR_PURE) ||
               (is_number(source) && (inst->type != IR_BOOL || ir_is(inst, IR_COMPARE)));
    }
}

static bool may_be_guarded(const struct ir_inst *inst)
{
    return inst->op == IR_LOAD || inst->op == IR_STORE || inst->op == IR_SAMPLE || inst->op == IR_FETCH ||
           inst->op == IR_IMAGE_WRITE;
}

static bool inst_is_valid(const struct checker *c, const struct ir_inst *inst)
{
    if (!types_are_valid(inst) || (inst->flags & IR_GUARDED && !may_be_guarded(inst)))
        return false;

    switch (inst->op) {
    case IR_PAYLOAD:
        return payload_is_valid(c, inst);
    case IR_GROUP_ID:
        return inst->axis < AXES;
    case IR_LOCAL_ID:
    case IR_FIRST_ID:
        return inst->axis < AXES && inst->type == IR_B16;
    case IR_LANE:
        return inst->type == IR_B16;
    case IR_PARAMETER:
        return is_subroutine(c) && inst->index < IR_MAX_CALL_DWORDS;
    case IR_LOAD:
    case IR_STORE:
        return space_is_valid(c, inst) && size_is_valid(inst);
    case IR_ATOMIC:
        return space_is_valid(c, inst) && atomic_is_valid(inst);
    case IR_LOAD_ROWS:
        return c->unit->width && space_is_valid(c, inst) && rows_are_valid(c, inst);
    case IR_SAMPLE:
    case IR_FETCH:
    case IR_IMAGE_WRITE:
        return image_access_is_valid(c, inst);
    case IR_BLOCK_READ:
    case IR_BLOCK_WRITE:
        return c->unit->width && block_is_valid(c, inst);
    case IR_REDUCE:
    case IR_SCAN:
        return c->unit->width && combiner_is_valid(inst->combiner);
    case IR_CALL:
        return inst->subroutine < c->function && inst->src_count <= IR_MAX_CALL_DWORDS;
    case IR_RETURN:
        return inst->src_count <= (is_subroutine(c) ? IR_MAX_CALL_DWORDS : 0);
    case IR_EXTRACT:
        return extract_is_valid(inst);
    case IR_ZEXT:
    case IR_SEXT:
    case IR_FENCE:
        return true;
    case IR_VARIABLE: /* Cleaning leaves none. */
        return false;
    default: /* The others that have attributes do not occur between cleaning and tuning. */
        return !count_attributes(inst->op);
    }
}

bool stored_check(const struct ir_unit *unit, struct text *log)
{
    if (unit->width && unit->width != 8 && unit->width != 16 && unit->width != 32)
        return log_error(log, "the stored IR has the SIMD width %u", unit->width);

    for (struct checker c = {unit, 0}; c.function < unit->functions.count; c.function++) {
        ir_foreach_block (block, unit->functions.items[c.function]) {
            ir_foreach_inst (inst, block) {
                if (inst_is_valid(&c, inst))
                    continue;
                log_error(log, "the stored IR has an instruction that no kernel can have:");
                ir_print_inst(inst, log);
                text_printf(log, "\n");
                return false;
            }
        }
    }
    return true;
}
