#include "ir/stored/format.h"
#include "ir/stored/stored.h"

enum { CHUNK_BYTES = 4096, MAX_NUMBER_BYTES = 10 };

struct writer {
    struct text *out;
    uint8_t chunk[CHUNK_BYTES]; /* Saves a call for each byte. */
    size_t length;

    struct {
        uint8_t number; /* Counts from 1; zero until it appears. */
        uint8_t attribute_count;
    } ops[IR_OP_COUNT];
    unsigned op_count;

    uint32_t *numbers; /* Of the function's values, by id. */
    uint32_t position;
};

static void flush(struct writer *w)
{
    text_append(w->out, w->chunk, w->length);
    w->length = 0;
}

static inline void put(struct writer *w, uint64_t number)
{
    if (w->length > CHUNK_BYTES - MAX_NUMBER_BYTES)
        flush(w);
    for (; number >= LEB128_MORE; number >>= LEB128_BITS)
        w->chunk[w->length++] = number | LEB128_MORE;
    w->chunk[w->length++] = number;
}

static inline void put_signed(struct writer *w, int64_t number)
{
    put(w, number < 0 ? 2 * (uint64_t)-number - 1 : 2 * (uint64_t)number);
}

static void put_string(struct writer *w, const char *string)
{
    put(w, strlen(string));
    flush(w);
    text_append(w->out, string, strlen(string));
}

static void put_op(struct writer *w, enum ir_op op)
{
    if (w->ops[op].number) {
        put(w, w->ops[op].number - 1);
        return;
    }
    put(w, w->op_count++);
    put_string(w, ir_ops[op].name);
    put_string(w, ir_ops[op].attributes);
    w->ops[op].number = w->op_count;
    w->ops[op].attribute_count = count_attributes(op);
}

static void put_inst(struct writer *w, const struct ir_inst *inst)
{
    bool moves = inst->position != w->position;

    put_op(w, inst->op);
    put(w, (uint64_t)inst->src_count << SHAPE_SOURCES_SHIFT | (moves ? SHAPE_HAS_POSITION : 0) |
               (inst->flags ? SHAPE_HAS_FLAGS : 0) | inst->type);
    if (inst->flags)
        put(w, inst->flags);
    if (moves)
        put_signed(w, (int64_t)inst->position - w->position);
    w->position = inst->position;
    ir_foreach_src (source, inst)
        put_signed(w, (int64_t)w->numbers[inst->id] - w->numbers[ir_resolve(*source)->id]);

    if (inst->op == IR_CONST)
        put(w, inst->value);
    else if (has_combiner(inst))
        put_op(w, inst->combiner);
    else
        for (unsigned i = 0; i < w->ops[inst->op].attribute_count; i++)
            put(w, inst->attributes[i]);
}

static void put_block(struct writer *w, const struct ir_block *block)
{
    put(w, block->preds.count);
    vec_foreach (pred, &block->preds)
        put(w, (*pred)->index);
    ir_foreach_inst (inst, block)
        put_inst(w, inst);
    put(w, ir_succ_count(block));
    for (unsigned i = 0; i < ir_succ_count(block); i++)
        put(w, block->succ[i]->index);
}

static void put_function(struct writer *w, const struct ir_function *function)
{
    uint32_t value_count = 0;

    w->numbers = arena_array(function->scratch, uint32_t, function->id_count);
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            w->numbers[inst->id] = value_count++;
    }
    put_string(w, function->name);
    put(w, function->blocks.count);
    put(w, value_count);
    ir_foreach_block (block, function)
        put_block(w, block);
}

void ir_store(const struct ir_unit *unit, struct text *out)
{
    struct writer w = {.out = out};

    vec_foreach (function, &unit->functions)
        if ((*function)->blocks.count > STORED_MAX_BLOCKS)
            return;
    put(&w, STORED_VERSION);
    put(&w, unit->width);
    put(&w, unit->flush_denormals);
    put(&w, unit->kernel->private_bytes);
    put(&w, unit->functions.count);
    vec_foreach (function, &unit->functions)
        put_function(&w, *function);
    flush(&w);
}
