/* After its first fault the reader gives zeros, which every caller can take, and loops end. */
#include "ir/stored/format.h"
#include "ir/stored/stored.h"

enum { MIN_INST_BYTES = 2 };

struct reader {
    const uint8_t *next, *end;
    struct arena *arena;
    struct text *log;
    bool failed;

    uint8_t ops[IR_OP_COUNT]; /* By stored number. */
    unsigned op_count;

    struct ir_function *function;
    struct ir_inst *stand_ins; /* By number. Each has its value as its replacement, once that is read. */
    uint32_t value_count, next_value, position;
};

static uint64_t fail(struct reader *r)
{
    if (!r->failed)
        log_error(r->log, "the stored IR is malformed");
    r->failed = true;
    return 0;
}

static uint64_t get(struct reader *r, uint64_t largest)
{
    uint64_t number = 0;

    for (unsigned shift = 0; shift < 64 && r->next < r->end && !r->failed; shift += LEB128_BITS) {
        uint8_t byte = *r->next++;

        number |= (uint64_t)(byte & (LEB128_MORE - 1)) << shift;
        if (!(byte & LEB128_MORE))
            return number <= largest ? number : fail(r);
    }
    return fail(r);
}

/* Of things that take at least `item_bytes` each, so that memory grows only with the input. */
static uint32_t get_count(struct reader *r, size_t item_bytes, uint32_t largest)
{
    uint32_t count = get(r, largest);

    return count <= (size_t)(r->end - r->next) / item_bytes ? count : fail(r);
}

static int64_t get_signed(struct reader *r)
{
    int64_t number = (int64_t)get(r, 2 * (uint64_t)UINT32_MAX);

    return number % 2 ? -(number + 1) / 2 : number / 2;
}

static const char *get_string(struct reader *r)
{
    uint32_t length = get_count(r, 1, UINT32_MAX);
    const char *string = arena_strndup(r->arena, (const char *)r->next, length);

    r->next += length;
    return string;
}

static void define_op(struct reader *r)
{
    const char *name = get_string(r), *attributes = get_string(r);

    for (unsigned op = 0; op < IR_OP_COUNT; op++) {
        if (strcmp(ir_ops[op].name, name) == 0 && strcmp(ir_ops[op].attributes, attributes) == 0) {
            r->ops[r->op_count++] = op;
            return;
        }
    }
    if (!r->failed)
        log_error(r->log, "the stored IR has an operation '%.32s' that this Cruller does not know", name);
    r->failed = true;
}

static enum ir_op get_op(struct reader *r)
{
    unsigned number = get(r, MIN(r->op_count, IR_OP_COUNT - 1));

    if (number == r->op_count)
        define_op(r);
    return r->ops[number];
}

static struct ir_block *get_block(struct reader *r)
{
    return r->function->blocks.items[get(r, r->function->blocks.count - 1)];
}

static struct ir_inst *get_source(struct reader *r)
{
    int64_t number = r->next_value - get_signed(r);

    if (number < 0 || number >= r->value_count)
        number = (int64_t)fail(r);
    return &r->stand_ins[number];
}

static void get_attributes(struct reader *r, struct ir_inst *inst)
{
    if (inst->op == IR_CONST)
        inst->value = get(r, low_mask(MIN(ir_bits(inst->type), 64)));
    else if (has_combiner(inst))
        inst->combiner = get_op(r);
    else
        for (unsigned i = 0, count = count_attributes(inst->op); i < count; i++)
            inst->attributes[i] = get(r, UINT16_MAX);
}

static void get_inst(struct reader *r, struct ir_block *block)
{
    struct ir_inst model = {.op = get_op(r)};
    uint64_t shape = get(r, UINT32_MAX);

    model.type = shape & SHAPE_TYPE_MASK;
    model.src_count = shape >> SHAPE_SOURCES_SHIFT;
    if (shape & SHAPE_HAS_FLAGS)
        model.flags = get(r, UINT8_MAX);
    if (shape & SHAPE_HAS_POSITION)
        r->position += get_signed(r);
    model.position = r->position;
    if (model.type > IR_TUPLE || model.src_count > r->end - r->next || r->next_value == r->value_count ||
        (ir_has(&model, IR_LEAF) && model.src_count))
        fail(r);
    if (r->failed)
        return;

    struct ir_inst *inst = ir_copy_inst(r->function, &model);
    ir_foreach_src (source, inst)
        *source = get_source(r);
    get_attributes(r, inst);
    if (ir_has(inst, IR_LEAF))
        inst = ir_leaf(r->function, inst);
    else
        ir_insert(block, NULL, inst);
    r->stand_ins[r->next_value++].replacement = inst;
}

/* Each block but the first follows one of its predecessors, so all are reachable. */
static void get_block_contents(struct reader *r, struct ir_block *block)
{
    bool is_reached = !block->index;

    for (uint32_t count = get_count(r, 1, STORED_MAX_BLOCKS); count; count--) {
        vec_push(r->arena, &block->preds, get_block(r));
        is_reached |= vec_last(&block->preds)->index < block->index;
    }
    if (!is_reached)
        fail(r);
    while (!r->failed && !(block->last && ir_has(block->last, IR_ENDS_BLOCK)))
        get_inst(r, block);
    for (unsigned i = 0, count = get(r, ARRAY_SIZE(block->succ)); i < count; i++)
        block->succ[i] = get_block(r);
}

static struct ir_function *get_function(struct reader *r)
{
    struct ir_function *function = ir_new_function(r->arena, get_string(r));
    uint32_t block_count = get_count(r, MIN_INST_BYTES, STORED_MAX_BLOCKS);

    function->floats_are_settled = true;
    r->function = function;
    r->value_count = get_count(r, MIN_INST_BYTES, UINT32_MAX);
    r->stand_ins = arena_array(r->arena, struct ir_inst, r->value_count);
    r->next_value = 0;
    while (function->blocks.count < block_count)
        ir_add_block(function);
    ir_foreach_block (block, function)
        get_block_contents(r, block);
    if (!block_count || r->next_value != r->value_count)
        fail(r);
    if (r->failed)
        return function;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            ir_resolve_sources(inst);
    }
    r->failed = !ir_validate(function, r->log);
    return function;
}

bool ir_load(struct ir_unit *unit, const uint8_t *bytes, size_t size, struct text *log)
{
    struct reader r = {.next = bytes, .end = bytes + size, .arena = unit->arena, .log = log};
    uint32_t version = get(&r, UINT32_MAX);

    if (!r.failed && version != STORED_VERSION)
        return log_error(log, "the stored IR has version %u, and this Cruller reads version %d", version,
                         STORED_VERSION);
    unit->width = get(&r, UINT8_MAX);
    unit->flush_denormals = get(&r, true);
    unit->kernel->private_bytes = get(&r, UINT32_MAX);
    for (uint32_t count = get_count(&r, 1, UINT16_MAX); count && !r.failed; count--)
        vec_push(r.arena, &unit->functions, get_function(&r));
    if (!unit->functions.count || r.next != r.end)
        fail(&r);
    return !r.failed && stored_check(unit, log);
}
