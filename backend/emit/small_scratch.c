/* Spills for which small scratch has no room lie in a surface, where each thread has its frame and then
 * those. Only now is it known how far apart the threads are. */
#include "backend/emit/emitter.h"
#include "hw/messages.h"

static unsigned scratch_surface(struct emitter *e)
{
    struct cruller_kernel *kernel = e->function->kernel;
    uint32_t count = kernel->surface_count;

    for (uint32_t i = 0; i < count; i++)
        if (kernel->surfaces[i].kind == CRULLER_SURFACE_SCRATCH)
            return i;

    struct cruller_surface *surfaces = arena_array(e->function->arena, struct cruller_surface, count + 1);
    for (uint32_t i = 0; i < count; i++)
        surfaces[i] = kernel->surfaces[i];
    surfaces[count].kind = CRULLER_SURFACE_SCRATCH;
    kernel->surfaces = surfaces;
    return kernel->surface_count++;
}

static struct gen_operand header_dword(const struct gen_inst *send, unsigned dword)
{
    return (struct gen_operand){
        .file = GEN_GRF, .type = GEN_UD, .nr = send->src[0].nr, .byte = dword * sizeof(uint32_t), .width = 1};
}

static void compute(struct emitter *e, enum gen_opcode op, struct gen_operand dst, struct gen_operand x,
                    struct gen_operand y)
{
    emit_gen(e, &(struct gen_inst){
                    .op = op, .exec_size = 1, .no_mask = true, .dst = as_destination(dst), .src = {x, y}});
}

/* The header is a copy of r0 with the spill's offset. A message to a surface ignores its other dwords. */
void emit_spill_apart(struct emitter *e, struct gen_inst *send)
{
    uint32_t frame_owords = mir_frame_bytes(e->unit) / GEN_OWORD_BYTES;
    uint32_t thread_owords = frame_owords + e->function->kernel->spill_bytes / GEN_OWORD_BYTES;
    struct gen_operand offset = header_dword(send, gen_field_dword(GEN_HEADER_OFFSET));
    struct gen_operand id = header_dword(send, GEN_R0_SCRATCH), start = header_dword(send, 0);

    compute(e, GEN_AND, id, id, immediate(GEN_UD, MIR_THREAD_ID_BITS));
    emit_gen(e, &(struct gen_inst){.op = GEN_MOV,
                                   .exec_size = 1,
                                   .no_mask = true,
                                   .dst = as_destination(start),
                                   .src = {immediate(GEN_UD, thread_owords)}});
    id.type = GEN_UW;
    compute(e, GEN_MUL, start, start, id);
    compute(e, GEN_ADD, offset, offset, start);
    if (frame_owords)
        compute(e, GEN_ADD, offset, offset, immediate(GEN_UD, frame_owords));
    /* Beignet reads a surface's owords only by their bytes. */
    if (gen_unpack(GEN_DATA_TYPE, send->desc) == GEN_DATA0_BLOCK_READ) {
        compute(e, GEN_SHL, offset, offset, immediate(GEN_UD, log2_floor(GEN_OWORD_BYTES)));
        gen_set(&send->desc, GEN_DATA_TYPE, GEN_DATA0_UNALIGNED_BLOCK_READ);
    }
    gen_set(&send->desc, GEN_DESC_SURFACE, scratch_surface(e));
}
