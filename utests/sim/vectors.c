/* The vector steps of every level that the host has must agree with the interpreter, on random instructions.
 */
#include <math.h>
#include <stdlib.h>

#include "hw/isa/rules.h"
#include "hw/messages.h"
#include "sim/dispatcher/translate.h"
#include "sim/eu/interpret.h"
#include "sim/eu/operands.h"
#include "utests/test.h"

enum { FIRST_REGISTER = 8, REGISTERS = 8, INSTRUCTIONS = 1500 };

#define PICK(...) ((const uint64_t[]){__VA_ARGS__}[random() % ARRAY_SIZE(((const uint64_t[]){__VA_ARGS__}))])

static const enum gen_opcode opcodes[] = {
    GEN_MOV,  GEN_SEL,  GEN_NOT,  GEN_AND, GEN_OR,   GEN_XOR,  GEN_SHR,  GEN_SHL,
    GEN_ASR,  GEN_CMP,  GEN_CSEL, GEN_ADD, GEN_MUL,  GEN_MAD,  GEN_MACH, GEN_RNDU,
    GEN_RNDD, GEN_RNDE, GEN_RNDZ, GEN_LZD, GEN_CBIT, GEN_MATH, GEN_ADDC, GEN_SUBB,
};

/* What Gen11 adds or changes. */
static const enum gen_opcode gen11_opcodes[] = {GEN_ROL, GEN_ROR, GEN_MACH, GEN_MAD};

static bool one_in(unsigned count)
{
    return random() % count == 0;
}

/* Often the edge of some type's range. */
static uint32_t random_dword(void)
{
    uint32_t any = (uint32_t)random() << 16 ^ random();

    return PICK(any, any, any % 70, -(any % 70), 0, 0x80000000, 0x7fffffff, 0x7f800000, 0x4f000000,
                0x4f800000, 0xcf000000, 0x477ff000, 0x3f000000 + (any >> 7), 0x33000000 + (any >> 5),
                any & 0x83ff83ff);
}

static enum gen_type random_type(bool is_float)
{
    return is_float ? PICK(GEN_F, GEN_F, GEN_F, GEN_DF, GEN_HF)
                    : PICK(GEN_D, GEN_D, GEN_UD, GEN_UD, GEN_W, GEN_UW, GEN_B, GEN_UB, GEN_Q, GEN_UQ);
}

static struct gen_operand random_register(enum gen_type type)
{
    return (struct gen_operand){
        .file = GEN_GRF,
        .type = type,
        .nr = FIRST_REGISTER + random() % (REGISTERS - 2),
        .byte = one_in(3) ? random() % 4 * gen_type_size(type) : 0,
    };
}

static struct gen_operand random_source(enum gen_type type, unsigned exec_size)
{
    struct gen_operand source = random_register(type);
    unsigned stride = exec_size == 1 ? 0 : PICK(0, 1, 1, 1, 2, 4);

    source.width = stride == 1 ? MIN(exec_size, 4) : 1;
    source.hstride = stride == 1;
    source.vstride = stride * source.width;
    source.negate = one_in(5);
    source.abs = one_in(7);
    return source;
}

static void add_operands(struct gen_inst *inst)
{
    bool is_float = one_in(2);
    enum gen_type type = random_type(is_float);
    unsigned count = gen_source_count(inst);

    for (unsigned i = 0; i < count; i++)
        inst->src[i] = random_source(one_in(3) ? random_type(is_float) : type, inst->exec_size);
    inst->dst = random_register(one_in(2) ? type : random_type(is_float != one_in(3)));
    inst->dst.hstride = inst->acc_write ? 1 : PICK(1, 1, 1, 2, 4);
    inst->dst.byte = inst->acc_write ? 0 : inst->dst.byte;

    if (one_in(4)) {
        type = !is_float && one_in(6) ? PICK(GEN_V, GEN_UV) : inst->src[count - 1].type;
        uint64_t bits = ((uint64_t)random_dword() << 32 | random_dword()) & low_mask(immediate_bits(type));
        inst->src[count - 1] = (struct gen_operand){.file = GEN_IMM, .type = type, .imm = bits};
    } else if (one_in(6) && inst->src[0].hstride == 1 && !inst->src[0].byte) {
        inst->src[0].file = GEN_ARF;
        inst->src[0].nr = GEN_ARF_ACC;
    }
    if (inst->op == GEN_MOV && one_in(4) && inst->src[0].file == GEN_GRF && is_read_evenly(inst, inst->src)) {
        struct gen_operand *operand = one_in(2) ? &inst->dst : &inst->src[0];

        operand->indirect = true;
        operand->address_offset = (int16_t)(operand->nr * GEN_GRF_BYTES + operand->byte);
    } else if (one_in(4) && inst->dst.hstride == 1 && !inst->dst.byte) {
        inst->dst.file = GEN_ARF;
        inst->dst.nr = PICK(GEN_ARF_NULL, GEN_ARF_ACC);
    }
}

static struct gen_inst random_instruction(enum gen_opcode op)
{
    for (;;) {
        struct gen_inst inst = {.op = op, .exec_size = PICK(1, 2, 4, 8, 8, 16, 16), .flag = random() % 4};

        inst.first_channel = random() % 32 & -MAX(inst.exec_size, 4);
        inst.math = op == GEN_MATH ? PICK(GEN_MATH_INV, GEN_MATH_SQRT, GEN_MATH_EXP, GEN_MATH_RSQRT,
                                          GEN_MATH_FDIV, GEN_MATH_QUOTIENT, GEN_MATH_REMAINDER)
                                   : 0;
        inst.pred = one_in(3) ? PICK(GEN_PRED_NORMAL, GEN_PRED_NORMAL, GEN_PRED_ANY2H) : GEN_PRED_NONE;
        inst.pred_inverse = inst.pred && one_in(2);
        inst.cond = one_in(3) ? GEN_COND_EQ + random() % GEN_COND_LE : GEN_COND_NONE;
        inst.no_mask = one_in(3);
        inst.saturate = one_in(5);
        inst.acc_write = op == GEN_ADDC || op == GEN_SUBB ||
                         (op == GEN_MACH && !(sim_options()->device->has_low_mach && one_in(2)));
        add_operands(&inst);
        if (!gen_validate(sim_options()->device, &inst))
            return inst;
    }
}

/* The kernel is the instruction, a wait at which the thread pauses, and an end that is never reached. */
static size_t encode_kernel(const struct gen_inst *inst, uint8_t *code)
{
    struct gen_operand notification = {.type = GEN_UD, .nr = GEN_ARF_NOTIFY, .width = 1};
    struct gen_inst insts[] = {
        *inst,
        {GEN_WAIT, .exec_size = 1, .no_mask = true, .src = {notification}},
        {GEN_JMPI, .exec_size = 1, .no_mask = true},
    };
    size_t size = 0;

    for (size_t i = 0; i < ARRAY_SIZE(insts); i++)
        size += gen_encode(sim_options()->device, &insts[i], false, code + size);
    return size;
}

static void randomize(void *memory, size_t size)
{
    for (size_t i = 0; i < size / sizeof(uint32_t); i++)
        ((uint32_t *)memory)[i] = random_dword();
}

/* Returns whether the instruction had vector steps. */
static bool run(const struct gen_inst *inst, const struct eu_vectors *vectors, const struct eu_thread *before,
                struct eu_thread *after)
{
    uint8_t code[3 * GEN_INST_BYTES];
    struct eu_kernel *kernel = translate_kernel(code, encode_kernel(inst, code), vectors);
    bool is_vectorized = true;

    *after = *before;
    after->kernel = kernel;
    after->resume = kernel->steps.items;
    eu_run(after);
    vec_foreach (step, &kernel->steps)
        is_vectorized &= step->run != eu_interpret;
    eu_free_kernel(kernel);
    return is_vectorized;
}

/* Which NaN an operation gives is not defined. */
static void unify_nans(struct eu_thread *thread, const struct gen_inst *inst)
{
    struct gen_operand dst = eu_as_source(&inst->dst);
    uint64_t values[EU_MAX_LANES];

    if (!gen_types[dst.type].is_float || is_null(&dst) || inst->op == GEN_CMP)
        return;
    eu_read_elements(thread, &dst, low_mask(inst->exec_size), values);
    for (unsigned lane = 0; lane < inst->exec_size; lane++)
        if (isnan(real_from_bits(dst.type, values[lane])))
            values[lane] = UINT64_MAX;
    eu_write_elements(thread, &dst, low_mask(inst->exec_size), values);
}

static void expect_same(struct eu_thread *found, struct eu_thread *wanted, const struct gen_inst *inst,
                        unsigned rank)
{
    struct text listing = {0};
    const uint32_t *a = (const uint32_t *)found, *b = (const uint32_t *)wanted;
    size_t size = offsetof(struct eu_thread, flags[EU_FLAG_DERIVED]), i = 0;

    unify_nans(found, inst);
    unify_nans(wanted, inst);
    if (memcmp(a, b, size) == 0)
        return;
    while (a[i] == b[i])
        i++;
    gen_print(sim_options()->device, inst, 0, &listing);
    ck_abort_msg("%s: with vectors of rank %u and cr0 %#x, dword %zu is %#x, not %#x", text_string(&listing),
                 rank, found->control[0], i, a[i], b[i]);
}

static void compare_on_random_instructions(enum gen_opcode op)
{
    static struct eu_thread before = {.may_keep_denormals = true, .flags[EU_FLAG_ALWAYS] = UINT32_MAX},
                            wanted, found;
    unsigned vectorized = 0;

    srandom(op);
    for (unsigned i = 0; i < INSTRUCTIONS; i++) {
        struct gen_inst inst = random_instruction(op);

        randomize(before.general + FIRST_REGISTER * GEN_GRF_BYTES, REGISTERS * GEN_GRF_BYTES);
        randomize(before.float_accumulator, sizeof(before.float_accumulator));
        randomize(before.integer_accumulator, sizeof(before.integer_accumulator));
        randomize(before.flags, EU_FLAG_DERIVED * sizeof(uint32_t));
        before.active = one_in(2) ? UINT32_MAX : random_dword();
        before.control[0] =
            PICK(0x4c0, 0x4c0, 0x40, 0x480) | gen_pack(GEN_CR0_ROUNDING, one_in(2) ? random() : 0);

        run(&inst, NULL, &before, &wanted);
        for (unsigned rank = 0; eu_host_vectors(rank); rank++) {
            vectorized += run(&inst, eu_host_vectors(rank), &before, &found) && rank == 0;
            expect_same(&found, &wanted, &inst, rank);
        }
    }
    ck_assert_uint_gt(vectorized, INSTRUCTIONS / 10);
}

LOOP_TEST(vectors_agree_with_the_interpreter, ARRAY_SIZE(opcodes))
{
    compare_on_random_instructions(opcodes[_i]);
}

LOOP_TEST(vectors_agree_on_gen11, ARRAY_SIZE(gen11_opcodes))
{
    setenv("CRULLER_SIM_DEVICE", "icl", true);
    compare_on_random_instructions(gen11_opcodes[_i]);
}
