/* Reads and writes of consecutive memory, at the address in the header. */
#include "sim/units/message.h"

enum { OWORD_DWORDS = GEN_OWORD_BYTES / sizeof(uint32_t), ALL_LANES = (1 << MESSAGE_LANES) - 1 };

struct block {
    struct surface *surface;
    uint64_t address;
    unsigned first, dwords; /* In the registers. */
    uint32_t mask;          /* A bit for each dword of two registers, and again for the next two. */
};

static void move(const struct message *m, struct block block, bool is_write)
{
    unsigned registers = div_round_up(block.dwords, GEN_GRF_DWORDS), size = block.dwords * sizeof(uint32_t);
    uint32_t *data = (is_write ? (uint32_t *)m->payload : m->response) + block.first;
    uint32_t wanted = low_mask(MIN(block.dwords, MESSAGE_LANES)) << block.first;

    message_expect(m, is_write ? registers : 0, is_write ? 0 : registers);
    message_require(m, block.address % sizeof(uint32_t) == 0, "has an address that is not a multiple of 4");
    if ((block.mask & wanted) == wanted && mapping_holds(&block.surface->window, block.address, size)) {
        uint8_t *memory = surface_at(m->thread, block.surface, block.address, size);

        if (is_write)
            memcpy(memory, data, size);
        else
            memcpy(data, memory, size);
        return;
    }

    /* Without a check of bounds, the hardware reads what lies beyond, and destroys it. */
    bool has_bounds = sim_options()->device->has_block_bounds;
    for (unsigned i = 0; i < block.dwords; i++) {
        if (!(block.mask >> (block.first + i) % MESSAGE_LANES & 1))
            continue;

        uint32_t *memory = (uint32_t *)surface_at(m->thread, block.surface, block.address + i * sizeof(*data),
                                                  sizeof(*data));
        if (memory && is_write)
            *memory = data[i];
        else if (memory)
            data[i] = *memory;
        else if (is_write)
            message_require(m, has_bounds, "writes beyond its surface, which this chip does not prevent");
        else if (has_bounds)
            data[i] = 0;
        else
            sim_poison(&data[i], sizeof(*data));
    }
}

/* Any of an oword's four channels enables all of it. */
static uint32_t whole_owords(uint32_t lanes)
{
    lanes |= lanes >> 1;
    lanes |= lanes >> 2;
    return (lanes & 0x1111) * 0xf;
}

static struct block oword_block(const struct message *m, bool is_a64, bool is_write)
{
    enum gen_block_size size = message_field(m, GEN_BLOCK_SIZE);

    message_require(m, m->header, "needs a header");
    message_require(m, size <= GEN_BLOCK_8, "has a reserved size");
    return (struct block){
        .surface = message_buffer(m, is_a64, is_write),
        .first = size == GEN_BLOCK_1_HIGH ? OWORD_DWORDS : 0,
        .dwords = size < GEN_BLOCK_2 ? OWORD_DWORDS : OWORD_DWORDS << (size - GEN_BLOCK_1_HIGH),
        .mask = ALL_LANES,
    };
}

void data_block(struct message *m, bool is_aligned, bool is_write)
{
    struct block block = oword_block(m, false, is_write);
    uint32_t offset = gen_get(m->header, GEN_HEADER_OFFSET);

    message_require(
        m, message_field(m, GEN_DESC_SURFACE) != GEN_SURFACE_LOCAL || sim_options()->device->has_local_blocks,
        "moves a block of local memory, which this chip cannot");
    block.address = (uint32_t)(message_base(m) + (is_aligned ? offset * GEN_OWORD_BYTES : offset));
    if (is_aligned)
        block.mask = is_write ? m->lanes : whole_owords(m->lanes);
    move(m, block, is_write);
}

void data_a64_block(struct message *m, bool is_write)
{
    enum gen_a64_block_kind kind = message_field(m, GEN_A64_BLOCK_KIND);
    struct block block = oword_block(m, true, is_write);

    block.address = gen_get(m->header, GEN_HEADER_A64_ADDRESS);
    if (kind == GEN_A64_BLOCK_HWORDS) {
        enum gen_block_size size = message_field(m, GEN_BLOCK_SIZE);

        message_require(m, size != GEN_BLOCK_1_LOW, "has a reserved size");
        block.first = 0;
        block.dwords = GEN_GRF_DWORDS << (size - GEN_BLOCK_1_HIGH);
    }
    message_require(m, kind == GEN_A64_BLOCK_UNALIGNED ? !is_write : block.address % GEN_OWORD_BYTES == 0,
                    "needs an address that is a multiple of 16");
    move(m, block, is_write);
}

void data_scratch(struct message *m)
{
    bool is_write = message_field(m, GEN_SCRATCH_WRITE);
    unsigned registers = 1 << message_field(m, GEN_SCRATCH_LOG2_REGISTERS);
    unsigned offset = message_field(m, GEN_SCRATCH_OFFSET) * GEN_GRF_BYTES;
    struct block block = {
        .surface = surface_find(m->thread, GEN_SURFACE_STATELESS, data_access(is_write)),
        .address = m->thread->scratch_offset + offset,
        .dwords = registers * GEN_GRF_DWORDS,
        .mask = message_field(m, GEN_SCRATCH_DWORD_MASK) ? m->lanes : whole_owords(m->lanes),
    };

    message_require(m, m->header && gen_get(m->header, GEN_R0_SCRATCH_POINTER) == m->thread->scratch_offset,
                    "needs a header with the scratch pointer of r0");
    message_require(m,
                    gen_get(m->header, GEN_R0_SCRATCH_SIZE) == m->thread->group->dispatch->scratch_size_code,
                    "needs a header with the scratch size of r0");
    message_require(m,
                    offset + registers * GEN_GRF_BYTES <= m->thread->group->dispatch->scratch_bytes &&
                        block.address + registers * GEN_GRF_BYTES <= block.surface->size,
                    "goes beyond the thread's scratch, or beyond the general heap");
    message_open_scratch(m);
    move(m, block, is_write);
}
