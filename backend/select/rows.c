/* Rows of a buffer, with an element for each lane, as an oword block message. It writes all lanes of its
 * answer whatever the mask. So the answer is the rows' own registers only where no lane waits, and they have
 * its layout. Elsewhere the running lanes copy their elements out of it. */
#include "backend/select/selector.h"
#include "hw/messages.h"

static void receive_in_place(struct selector *s, const struct ir_inst *inst, struct message *message)
{
    message->per_lane = true;
    for (unsigned i = 0; i < inst->height; i++)
        message->results[i].type = integer_type(inst->bytes, false);
    message_take_tuple(s, message, inst);
    message->result_count = inst->height;
    message_send(s, message)->no_mask = true;
}

static void receive_and_copy(struct selector *s, const struct ir_inst *inst, struct message *message)
{
    unsigned row_bytes = inst->bytes * s->function->width;
    struct mir_vreg shape = {.bytes = MAX(inst->height * row_bytes, GEN_GRF_BYTES), .is_part = true};
    struct mir_operand row =
        mir_reg(s->function, mir_add_vreg(s->function, shape), integer_type(inst->bytes, false));

    message->lanes = 8;
    message->result_count = 1;
    message_send(s, message)->dst[0] = row;
    row.stride = 1;
    for (const struct ir_inst *part = s->values[inst->id].extract; part; part = s->values[part->id].extract) {
        row.byte = part->index * row_bytes;
        s->in_bundle = false;
        emit(s, GEN_MOV, select_result(s, part, UNSIGNED), row);
    }
}

void select_rows(struct selector *s, const struct ir_inst *inst)
{
    unsigned row_bytes = inst->bytes * s->function->width;

    if (!s->values[inst->id].extract)
        return;

    struct message message = select_block_read(s, inst, gen_block_size_of(inst->height * row_bytes));
    bool fits = inst->bytes > 1 && row_bytes >= GEN_GRF_BYTES && s->function->width <= MIR_MAX_LANES;

    if (fits && s->waiting_from > inst->block->index)
        receive_in_place(s, inst, &message);
    else
        receive_and_copy(s, inst, &message);
}
