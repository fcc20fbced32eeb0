/* The byte scattered messages that no driver sends on Gen7. A dword that is not aligned is stored as two
 * words. Where there are no such reads at all, a load takes the dwords that hold its bytes, and shifts them.
 * A surface starts at a dword and has whole ones, so those are within it. */
#include "ir/build/builder.h"
#include "ir/passes.h"

enum { DWORD_BYTES = 4, WORD_BYTES = 2 };

static struct ir_inst *access_like(struct ir_builder *b, const struct ir_inst *access,
                                   struct ir_inst *address, struct ir_inst *value, unsigned bytes)
{
    struct ir_inst *sources[3] = {address, value}, model = *access;

    if (access->flags & IR_GUARDED)
        sources[access->src_count - 1] = access->src[access->src_count - 1];
    model.src = sources;
    model.bytes = bytes;
    if (bytes == DWORD_BYTES)
        model.flags &= ~IR_UNALIGNED;
    return ir_build(b, &model);
}

static void store_words(struct ir_builder *b, struct ir_inst *store)
{
    struct ir_inst *address = store->src[0], *value = store->src[1];
    struct ir_inst *next = ir_binary_imm(b, IR_ADD, address, WORD_BYTES);

    access_like(b, store, address, value, WORD_BYTES);
    access_like(b, store, next, ir_binary_imm(b, IR_SHR, value, 16), WORD_BYTES);
    ir_remove(store);
}

static struct ir_inst *dword_around(struct ir_builder *b, const struct ir_inst *load, unsigned byte)
{
    struct ir_inst *address = ir_binary_imm(b, IR_ADD, load->src[0], byte);

    address = ir_binary_imm(b, IR_AND, address, ~(uint64_t)(DWORD_BYTES - 1));
    return ir_extract(b->function, access_like(b, load, address, NULL, DWORD_BYTES), 0);
}

/* If all bytes lie in one dword, it is read twice, and the second copy lands above them or nowhere. */
static struct ir_inst *load_bytes(struct ir_builder *b, const struct ir_inst *load)
{
    struct ir_inst *count = ir_binary_imm(b, IR_SHL, ir_low(b, load->src[0]), 3);
    struct ir_inst *low = ir_binary(b, IR_SHR, dword_around(b, load, 0), count);

    if (!(load->flags & IR_UNALIGNED))
        return low;

    struct ir_inst *high = ir_binary_imm(b, IR_SHL, dword_around(b, load, load->bytes - 1), 1);
    return ir_binary(b, IR_OR, low, ir_binary(b, IR_SHL, high, ir_unary(b, IR_NOT, count)));
}

static bool moves_bytes(const struct ir_inst *access)
{
    return access->bytes < DWORD_BYTES || access->flags & IR_UNALIGNED;
}

bool ir_lower_small_accesses(struct ir_function *function)
{
    const struct gen_device *device = function->device;
    uint32_t id_count = function->id_count;

    if (!device->has_few_known_forms)
        return false;

    struct ir_inst ***dwords_of = arena_array(function->scratch, struct ir_inst **, id_count);
    VEC(struct ir_inst *) loads = {0};
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            struct ir_builder b = ir_builder_before(function, inst);

            if (inst->op == IR_STORE && inst->bytes == DWORD_BYTES && moves_bytes(inst))
                store_words(&b, inst);
            if (inst->op == IR_LOAD && moves_bytes(inst) && device->avoids_byte_reads) {
                dwords_of[inst->id] = arena_new(function->scratch, struct ir_inst *);
                *dwords_of[inst->id] = load_bytes(&b, inst);
                vec_push(function->scratch, &loads, inst);
            }
        }
    }
    ir_replace_extracts(function, dwords_of, id_count);
    vec_foreach (load, &loads)
        ir_remove(*load);
    return function->id_count > id_count;
}
