/* Puts the stages one after another in one function, each under a test of its domain.
 *
 * A work-item keeps each of its cells in a private variable, with a flag for each piece that says whether it
 * has been written. A write goes to the variable. A read comes from there, after fetching the pieces that
 * have not been written. After the last stage that could tell, the written pieces go to memory, unless the
 * object is dead. Cleaning then turns the variables into values; mostly the flags are constants, and the
 * branches go.
 *
 * A read of the copy goes to the object that was copied, which still holds what it did before the first
 * stage. */
#include "ir/analysis/private_variables.h"
#include "ir/fusion/fusion.h"

enum { FLAG_BYTES = sizeof(uint32_t), ALPHA = 3 };

struct cell {
    struct ir_inst *bytes, *flags; /* Addresses. */
};

struct joiner {
    const struct ir_chain *chain;
    struct ir_function *function;
    struct ir_builder b; /* Where the next stage goes. */
    struct cell cells[FUSION_MAX_ARGS];
    uint32_t frame_bytes;
};

/* Makes a block at the cursor that runs only if the bool is true, and moves the cursor past it. */
static struct ir_builder build_if(struct ir_builder *b, struct ir_inst *condition)
{
    struct ir_function *function = b->function;
    struct ir_block *head = b->block, *side = ir_add_block(function), *tail = ir_add_block(function);

    for (struct ir_inst *inst = b->before, *next; inst; inst = next) {
        next = inst->next;
        ir_move(tail, NULL, inst);
    }
    memcpy(tail->succ, head->succ, sizeof(tail->succ));
    for (unsigned edge = 0; edge < ir_succ_count(tail); edge++)
        ir_set_pred(tail->succ[edge], ir_pred_index(tail->succ[edge], head), tail);
    ir_end_block(function, head, condition, side, tail);
    ir_end_block(function, side, NULL, tail, NULL);
    vec_push(function->arena, &side->preds, head);
    vec_push(function->arena, &tail->preds, head);
    vec_push(function->arena, &tail->preds, side);
    b->block = tail;
    return ir_builder_before(function, side->last);
}

/* For the work-items of `inner`, where those of `outer` run. */
static struct ir_builder build_if_within(struct ir_builder *b, const struct ir_grid *inner,
                                         const struct ir_grid *outer)
{
    struct ir_inst *is_within = ir_const(b->function, IR_BOOL, true);

    for (unsigned axis = 0; axis < FUSION_AXES; axis++) {
        if (inner->end[axis] == outer->end[axis])
            continue;

        struct ir_inst *is_below = ir_binary_imm(b, IR_ULT, ir_build_index(b, outer, axis), inner->end[axis]);
        is_within = ir_binary(b, IR_AND, is_within, is_below);
    }
    return build_if(b, is_within);
}

static struct ir_inst *build_load(struct ir_builder *b, unsigned space, struct ir_inst *address,
                                  unsigned bytes)
{
    return ir_build(b, &(struct ir_inst){.op = IR_LOAD,
                                         .type = IR_TUPLE,
                                         .space = space,
                                         .bytes = bytes,
                                         .src = &address,
                                         .src_count = 1});
}

static struct ir_inst *build_store(struct ir_builder *b, unsigned space, struct ir_inst *address,
                                   unsigned bytes, struct ir_inst *const *dwords)
{
    struct ir_inst *sources[1 + IR_MAX_TUPLE] = {address};
    uint32_t count = div_round_up(bytes, sizeof(uint32_t));

    memcpy(sources + 1, dwords, count * sizeof(*dwords));
    return ir_build(
        b, &(struct ir_inst){
               .op = IR_STORE, .space = space, .bytes = bytes, .src = sources, .src_count = 1 + count});
}

static void unpack(struct ir_function *function, struct ir_inst *tuple, unsigned bytes,
                   struct ir_inst **dwords)
{
    for (unsigned i = 0; i < div_round_up(bytes, sizeof(uint32_t)); i++)
        dwords[i] = ir_extract(function, tuple, i);
}

static struct ir_inst *new_variable(struct joiner *j, uint32_t bytes)
{
    struct ir_inst *sources[] = {[IR_VARIABLE_OFFSET] = ir_dword(&j->b, j->frame_bytes),
                                 [IR_VARIABLE_SIZE] = ir_dword(&j->b, bytes),
                                 [IR_VARIABLE_ALIGNMENT] = ir_dword(&j->b, IR_MAX_ACCESS_BYTES)};

    j->frame_bytes += align_up(bytes, IR_MAX_ACCESS_BYTES);
    return ir_build(&j->b,
                    &(struct ir_inst){
                        .op = IR_VARIABLE, .type = IR_B32, .src = sources, .src_count = ARRAY_SIZE(sources)});
}

/* A part of a cell, by its offset. */
struct piece {
    unsigned number; /* Of the object. */
    const struct ir_object *object;
    const struct cell *cell;
    const struct ir_grid *domain;
    uint32_t offset;
};

static struct piece piece_at(const struct joiner *j, unsigned number, uint32_t offset)
{
    return (struct piece){number, &j->chain->objects[number], &j->cells[number], &j->chain->domain, offset};
}

/* The variable starts at a dword of the object, so that accesses keep their alignment. */
static struct ir_inst *address_in_variable(struct ir_builder *b, const struct piece *piece)
{
    uint32_t lead = piece->object->is_image ? 0 : piece->object->place->offset % sizeof(uint32_t);

    return ir_binary_imm(b, IR_ADD, piece->cell->bytes, lead + piece->offset);
}

static struct ir_inst *address_in_buffer(struct ir_builder *b, const struct piece *piece)
{
    return ir_binary_imm(b, IR_ADD, ir_build_linear(b, piece->domain, piece->object->place), piece->offset);
}

static struct ir_inst *address_of_flag(struct ir_builder *b, const struct piece *piece)
{
    uint32_t offset = piece->offset / piece->object->piece_bytes * FLAG_BYTES;

    return ir_binary_imm(b, IR_ADD, piece->cell->flags, offset);
}

static void set_written(struct ir_builder *b, const struct piece *piece, bool is_written)
{
    struct ir_inst *flag = ir_dword(b, is_written);

    build_store(b, IR_SPACE_PRIVATE, address_of_flag(b, piece), FLAG_BYTES, &flag);
}

static struct ir_inst *is_unwritten(struct ir_builder *b, const struct piece *piece)
{
    struct ir_inst *flag = build_load(b, IR_SPACE_PRIVATE, address_of_flag(b, piece), FLAG_BYTES);

    return ir_binary_imm(b, IR_EQ, ir_extract(b->function, flag, 0), 0);
}

static void start_cell(struct joiner *j, unsigned number)
{
    const struct ir_object *object = &j->chain->objects[number];

    j->cells[number].bytes = new_variable(j, object->cell_bytes + sizeof(uint32_t));
    j->cells[number].flags = new_variable(j, object->cell_bytes / object->piece_bytes * FLAG_BYTES);
    for (struct piece piece = piece_at(j, number, 0); piece.offset < object->cell_bytes;
         piece.offset += object->piece_bytes)
        set_written(&j->b, &piece, false);
}

static void write_to_memory(struct ir_builder *b, const struct piece *piece)
{
    const struct ir_object *object = piece->object;
    struct ir_inst *sources[FUSION_AXES + IR_MAX_TUPLE], **dwords = sources + object->place_count;
    struct ir_inst *held =
        build_load(b, IR_SPACE_PRIVATE, address_in_variable(b, piece), object->piece_bytes);

    unpack(b->function, held, object->piece_bytes, dwords);
    if (!object->is_image) {
        build_store(b, IR_SPACE_ARG + piece->number, address_in_buffer(b, piece), object->piece_bytes,
                    dwords);
        return;
    }
    for (uint32_t i = 0; i < object->place_count; i++)
        sources[i] = ir_build_linear(b, piece->domain, &object->place[i]);
    ir_build(b, &(struct ir_inst){.op = IR_IMAGE_WRITE,
                                  .image = piece->number,
                                  .src = sources,
                                  .src_count = object->place_count + IR_MAX_TUPLE});
}

static void finish_cell(struct joiner *j, unsigned number)
{
    const struct ir_object *object = &j->chain->objects[number];

    for (struct piece piece = piece_at(j, number, 0); piece.offset < object->cell_bytes;
         piece.offset += object->piece_bytes) {
        struct ir_builder side = build_if(&j->b, ir_unary(&j->b, IR_NOT, is_unwritten(&j->b, &piece)));

        write_to_memory(&side, &piece);
    }
}

/* An access to a cell. */
struct cell_access {
    struct ir_inst *inst;
    struct piece first;
    uint32_t bytes;
};

static struct ir_inst *guard_of(struct ir_function *function, const struct ir_inst *access)
{
    return access->flags & IR_GUARDED ? access->src[access->src_count - 1]
                                      : ir_const(function, IR_BOOL, true);
}

static struct ir_inst *read_from_memory(struct ir_builder *b, const struct piece *piece,
                                        const struct ir_inst *read)
{
    if (!piece->object->is_image)
        return build_load(b, IR_SPACE_ARG + piece->number, address_in_buffer(b, piece),
                          piece->object->piece_bytes);

    struct ir_inst same = *read;
    same.src_count = ir_operand_count(read);
    same.flags = 0;
    return ir_build(b, &same);
}

static void redirect_read(struct ir_function *function, const struct cell_access *access)
{
    struct ir_inst *read = access->inst;
    struct ir_builder b = ir_builder_before(function, read);
    uint32_t piece_bytes = access->first.object->piece_bytes;

    for (struct piece piece = access->first; piece.offset < access->first.offset + access->bytes;
         piece.offset += piece_bytes) {
        struct ir_inst *is_missing =
            ir_binary(&b, IR_AND, guard_of(function, read), is_unwritten(&b, &piece));
        struct ir_builder side = build_if(&b, is_missing);
        struct ir_inst *dwords[IR_MAX_TUPLE];

        unpack(function, read_from_memory(&side, &piece, read), piece_bytes, dwords);
        build_store(&side, IR_SPACE_PRIVATE, address_in_variable(&side, &piece), piece_bytes, dwords);
    }

    struct ir_inst *load =
        build_load(&b, IR_SPACE_PRIVATE, address_in_variable(&b, &access->first), access->bytes);
    load->flags = read->flags & IR_UNALIGNED;
    ir_replace(read, load);
}

/* A texel is kept as a read would give it. */
static void redirect_write(struct ir_function *function, const struct cell_access *access,
                           const struct fusion_arg *arg)
{
    struct ir_inst *write = access->inst, **dwords = write->src + ir_place_source_count(write);
    struct ir_builder b = ir_builder_before(function, write);
    struct ir_builder side = build_if(&b, guard_of(function, write));

    for (unsigned channel = arg->exact_channels ?: IR_MAX_TUPLE; channel < IR_MAX_TUPLE; channel++)
        dwords[channel] = ir_dword(&side, channel == ALPHA ? arg->opaque : 0);

    struct ir_inst *store = build_store(&side, IR_SPACE_PRIVATE, address_in_variable(&side, &access->first),
                                        access->bytes, dwords);
    store->flags = write->flags & IR_UNALIGNED;
    for (struct piece piece = access->first; piece.offset < access->first.offset + access->bytes;
         piece.offset += piece.object->piece_bytes)
        set_written(&side, &piece, true);
    ir_remove(write);
}

static struct cell_access describe_access(const struct joiner *j, const struct ir_linear_values *values,
                                          struct ir_inst *inst, unsigned number)
{
    const struct ir_object *object = &j->chain->objects[number];
    struct ir_linear address;

    if (object->is_image)
        return (struct cell_access){inst, piece_at(j, number, 0), object->cell_bytes};
    ir_is_linear(values, inst->src[0], &address);
    return (struct cell_access){inst, piece_at(j, number, address.offset - object->place->offset),
                                inst->bytes};
}

/* Whether memory changes is a matter of the whole chain now. Cleaning finds that out again for buffers. */
static void renumber_access(const struct joiner *j, const struct ir_stage *stage, struct ir_inst *access)
{
    const struct fusion_shape *shape = j->chain->shape;
    unsigned number = ir_object_of(stage, access);

    if (number == shape->copy_to)
        number = shape->copy_from;
    if (ir_is(access, IR_ACCESS)) {
        access->space = IR_SPACE_ARG + number;
        access->flags &= ~(IR_INVARIANT | IR_RESTRICT);
        return;
    }
    access->image = number;
    if (access->op == IR_SAMPLE && !access->sampler_is_literal)
        access->sampler = stage->args[access->sampler];
    if (j->chain->objects[number].writers)
        access->flags &= ~IR_INVARIANT;
}

/* Where the stage had groups of another size, its ids follow from the index. A limit of an id held only in
 * the range of the stage. */
static struct ir_inst *build_id_of_stage(struct joiner *j, const struct ir_stage *stage,
                                         const struct ir_inst *id)
{
    const struct ir_grid *domain = &j->chain->domain;
    uint32_t local = stage->domain.local[id->axis];

    if (local == domain->local[id->axis])
        return ir_leaf(j->function, &(struct ir_inst){.op = id->op, .type = id->type, .axis = id->axis});

    struct ir_inst *index = ir_build_index(&j->b, domain, id->axis);
    struct ir_inst *value = ir_binary_imm(&j->b, id->op == IR_GROUP_ID ? IR_UDIV : IR_UREM, index, local);
    return id->type == IR_B16 ? ir_convert(&j->b, IR_LOW, IR_B16, value) : value;
}

static struct ir_inst *translate_leaf(struct joiner *j, const struct ir_stage *stage,
                                      const struct ir_inst *leaf)
{
    struct ir_inst model = *leaf;

    if (leaf->op == IR_GROUP_ID || leaf->op == IR_LOCAL_ID)
        return build_id_of_stage(j, stage, leaf);
    if (leaf->op == IR_PAYLOAD && leaf->field.kind == CRULLER_FIELD_DATA_ADDRESS) {
        model.field.kind = CRULLER_FIELD_BUFFER_ADDRESS;
        model.field.index = stage->args[stage->unit->kernel->arg_count];
    } else if (leaf->op == IR_PAYLOAD && leaf->field.kind != CRULLER_FIELD_LITERAL) {
        model.field.index = stage->args[leaf->field.index];
    }
    return ir_leaf(j->function, &model);
}

/* The blocks of `from` become those of the fused function, and run where `side` ended. */
static void move_blocks(struct ir_function *function, struct ir_function *from, struct ir_block *side)
{
    struct ir_block *first = from->blocks.items[0], *last = vec_last(&from->blocks), *after = side->succ[0];

    ir_foreach_block (block, from) {
        block->index = function->blocks.count;
        vec_push(function->arena, &function->blocks, block);
        ir_foreach_inst (inst, block) {
            ir_resolve_sources(inst);
            inst->id = function->id_count++;
            inst->position = 0;
        }
    }
    function->classes |= from->classes;
    ir_end_block(function, last, NULL, after, NULL);
    ir_set_pred(after, ir_pred_index(after, side), last);
    ir_end_block(function, side, NULL, first, NULL);
    vec_push(function->arena, &first->preds, side);
}

static void add_stage(struct joiner *j, const struct ir_stage *stage)
{
    struct ir_function *function = j->function, *from = vec_last(&stage->unit->functions);
    struct ir_linear_values values = ir_find_linear_values(from, &stage->domain);
    VEC(struct cell_access) accesses = {0};

    ir_foreach_block (block, from) {
        ir_foreach_inst (inst, block) {
            if (!ir_reaches_object(inst))
                continue;

            unsigned number = ir_object_of(stage, inst);
            if (j->chain->objects[number].has_cells)
                vec_push(function->arena, &accesses, describe_access(j, &values, inst, number));
            renumber_access(j, stage, inst);
        }
    }
    ir_foreach_inst (inst, from->blocks.items[0])
        if (ir_has(inst, IR_LEAF))
            ir_replace(inst, translate_leaf(j, stage, inst));
    move_blocks(function, from, build_if_within(&j->b, &stage->domain, &j->chain->domain).block);

    vec_foreach (access, &accesses) {
        if (ir_writes_object(access->inst))
            redirect_write(function, access, &j->chain->shape->args[access->first.number]);
        else
            redirect_read(function, access);
    }
}

/* New branches may have come between a tuple and its extracts. */
static void rejoin_extracts(struct ir_function *function)
{
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            ir_resolve_sources(inst);
            if (inst->op == IR_EXTRACT && inst->src[0]->block != block)
                ir_move(inst->src[0]->block, inst->src[0]->next, inst);
        }
    }
}

struct ir_grid ir_fused_range(const struct ir_chain *chain)
{
    struct ir_grid range = chain->domain;

    for (unsigned axis = 0; axis < FUSION_AXES; axis++)
        range.end[axis] = div_round_up(range.end[axis], range.local[axis]) * range.local[axis];
    return range;
}

void ir_join_stages(const struct ir_chain *chain, struct ir_unit *unit)
{
    struct ir_function *function = ir_new_function(unit->arena, unit->kernel->name);
    struct ir_block *entry = function->blocks.items[0];
    struct ir_grid range = ir_fused_range(chain);
    struct joiner j = {.chain = chain, .function = function};

    function->floats_are_settled = true;
    function->device = unit->device;
    vec_push(unit->arena, &unit->functions, function);
    ir_end_block(function, entry, NULL, NULL, NULL);
    j.b = ir_builder_before(function, entry->last);
    j.b = build_if_within(&j.b, &chain->domain, &range);

    for (uint32_t number = 0; number < chain->shape->arg_count; number++)
        if (chain->objects[number].has_cells)
            start_cell(&j, number);
    for (uint32_t i = 0; i < chain->stage_count; i++) {
        add_stage(&j, &chain->stages[i]);
        for (uint32_t number = 0; number < chain->shape->arg_count; number++) {
            const struct ir_object *object = &chain->objects[number];

            if (object->has_cells && !object->is_dead &&
                log2_floor(object->writers | object->copy_readers) == i)
                finish_cell(&j, number);
        }
    }
    rejoin_extracts(function);
}
