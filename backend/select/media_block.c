/* Blocks of images, as media block messages of one register each. */
#include "backend/select/selector.h"
#include "hw/messages.h"
#include "ir/block_shape.h"

static void set_field(struct selector *s, struct mir_operand header, unsigned field,
                      const struct ir_inst *start, unsigned distance)
{
    header.byte = 4 * gen_field_dword(field);
    emit(s, GEN_ADD, header, select_value(s, start, UNSIGNED), mir_imm(GEN_UD, distance))->merges = true;
}

static struct mir_operand block_header(struct selector *s, const struct ir_inst *inst,
                                       struct block_shape block)
{
    struct mir_operand header = select_register(s), size = header;
    uint32_t last =
        gen_pack(GEN_MEDIA_LAST_COLUMN, block.width - 1) | gen_pack(GEN_MEDIA_LAST_ROW, block.height - 1);

    select_copy_r0(s, header);
    set_field(s, header, GEN_MEDIA_X, inst->src[0], block.x);
    set_field(s, header, GEN_MEDIA_Y, inst->src[1], block.y);
    size.byte = 4 * gen_field_dword(GEN_MEDIA_LAST_COLUMN);
    emit(s, GEN_MOV, size, mir_imm(GEN_UD, last))->merges = true;
    return header;
}

static void move_lanes(struct selector *s, struct mir_operand dst, struct mir_operand src, unsigned first,
                       unsigned count)
{
    struct mir_inst *move = emit(s, GEN_MOV, dst, src);

    move->first_lane = first;
    move->lanes = count;
    move->both_halves = false;
    move->merges = first && mir_vreg(s->function, dst.vreg)->lane_bytes;
}

static void send_block(struct selector *s, const struct ir_inst *inst, struct block_shape block,
                       struct mir_operand data)
{
    bool writes = inst->op == IR_BLOCK_WRITE;
    struct message message = {
        .info = {.desc = select_surface(s, CRULLER_SURFACE_ARG_BLOCKS, inst->image, writes) |
                         gen_pack(GEN_DESC_HEADER, 1) |
                         gen_pack(GEN_DATA_TYPE,
                                  writes ? GEN_DATA1_MEDIA_BLOCK_WRITE : GEN_DATA1_MEDIA_BLOCK_READ),
                 .sfid = GEN_SFID_DATA1,
                 .first_payload = 1,
                 .access = writes ? MIR_WRITES : MIR_READS,
                 .space = MIR_SPACE_IMAGES},
        .lanes = 8,
        .sources = {block_header(s, inst, block), data},
        .source_count = writes ? 2 : 1,
        .results = {data},
        .result_count = writes ? 0 : 1,
    };

    message_send(s, &message);
}

void select_media_block(struct selector *s, const struct ir_inst *inst)
{
    enum gen_type type = integer_type(inst->bytes, false);
    unsigned lanes = MIN(GEN_GRF_BYTES / inst->bytes, select_lanes(s));

    for (unsigned lane = 0; lane < s->function->width; lane += lanes) {
        struct block_shape block =
            block_part(inst->width, inst->height, lane * inst->bytes, lanes * inst->bytes);

        if (!block.width)
            continue;

        struct mir_operand data = select_register(s), elements = retype(data, type);
        elements.stride = 1;
        if (inst->op == IR_BLOCK_WRITE) {
            struct mir_operand value = retype(select_value(s, inst->src[2], UNSIGNED), type);

            move_lanes(s, elements, from_lane(value, lane), lane, lanes);
        }
        send_block(s, inst, block, data);
        if (inst->op == IR_BLOCK_READ)
            move_lanes(s, from_lane(select_result(s, inst, UNSIGNED), lane), elements, lane, lanes);
    }
}
