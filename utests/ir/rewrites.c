/* The local rewrites keep the values of expressions. Each form below is filled in many ways: its variables
 * become operands whose bits are partly known, and its constants become edge values. The constant folder then
 * evaluates it on edge values, before and after ir_simplify.
 *
 * In a form, x, y and z are variables, p and q conditions, c and d constants, and m and n shift counts. An
 * operation may be followed by ".TYPE" for its result, "/BITS" for an extension, and "!" for no_wrap. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "ir/analysis/order.h"
#include "ir/build/rewrite.h"
#include "support/map.h"
#include "utests/ir/expect.h"

enum { FILLINGS = 400, INPUTS = 16, LETTERS = 26 };

/* clang-format off */
static const char *const integer_forms[] = {
    "add(x, c)", "add(sub(x, y), y)", "add(y, sub(x, y))", "add(sub(c, x), d)", "add(x, sub(0, y))",
    "add(sub(0, x), y)", "add(add(x, c), d)", "add(add(x, c), add(y, d))",
    "add(mul(udiv(x, c), c), urem(x, c))", "add(urem(x, c), mul(urem(udiv(x, c), d), c))",
    "sub(x, c)", "sub(add(x, c), add(x, d))", "sub(add(x, c), y)", "sub(x, add(y, c))", "sub(x, sub(x, y))",
    "sub(add(x, y), x)", "sub(add(x, y), y)", "sub(x, and(x, c))", "sub(x, sub(0, y))",
    "mul(x, c)", "mul(x, shl(1, y))", "mul(shl(1, x), y)", "mul(add(x, c), d)", "mul(shl(x, n), c)",
    "mul(mul(x, c), d)", "umul_high(x, c)", "smul_wide(x, c)",
    "and(x, x)", "and(x, c)", "and(add(x, c), d)", "and(and(x, c), d)", "and(sext/8(x), c)",
    "or(x, x)", "or(x, c)", "or(or(x, c), d)", "or(and(x, c), shl(and(shr(x, n), d), n))",
    "or(zext/8(x), shl(zext/8(shr(x, n)), n))", "or.64(shl(x, 32), zext/32(y))", "or.64(x, shl(y, 32))",
    "xor(x, x)", "xor(xor(x, c), d)", "not(not(x))", "abs(x)",
    "shl(x, n)", "shr(x, n)", "sar(x, n)", "shl(c, x)", "shl(shl(x, m), n)", "shr(shr(x, m), n)",
    "sar(sar(x, m), n)", "shr(shl(x, m), n)", "shr(shl(x, n), n)", "sar(shl(x, n), n)", "shl(shr(x, n), n)",
    "shl(sar(x, n), n)", "shr(add(x, c), n)", "shl(add(x, c), n)", "shl(mul(x, c), n)", "shr(x, and(y, c))",
    "smin(x, y)", "smax(x, y)", "umin(x, c)", "umax(umax(x, c), d)", "smin(smin(x, c), d)", "smax(x, x)",
    "udiv(x, c)", "urem(x, c)", "sdiv(x, c)", "srem(x, y)", "udiv(x, shl(1, y))", "urem(x, shl(1, y))",

    "zext/8(x)", "sext/16(x)", "zext/8(sext/16(x))", "sext/16(sext/8(x))", "zext/16(sext/8(x))",
    "sext.32/16(low.16(x))", "low.32(sext/32(x))", "low.16(zext/16(x))", "high(sext/32(x))", "high(x)",
    "pack(low.32(x.64), high(x))", "pack(x, c)", "low.32(pack(x, y))", "high(pack(x, y))",

    "zext/8(or(x, shl(y, n)))", "and(xor(shl(x, m), y), c)", "shr(or(x, shl(y, m)), n)", "shl(and(x, c), n)",
    "zext/8(shr(or(or(zext/8(x), shl(zext/8(y), 8)), shl(z, 16)), n))", "low.16(or(x, shl(y, n)))",
    "zext/8(add(zext/8(add(x, y)), z))", "and(add(z, and(add(x, y), c)), d)", "shl(add(sext/16(add(x, y)), z), n)",

    "and(add(x, shl(y, n)), c)", "and(add(add(shl(y, n), x), d), c)", "shr(add(and(x, 7), shl(y, m)), n)",
    "sar(add(add(shl(y, 3), and(x, 7)), shl(z, m)), 3)", "shr(add(add(x, shl(y, m)), c), n)",
    "slt(add(and(x, 7), shl(y, m)), shl(z, n))", "ult(add(shl(y, 4), and(x, c)), shl(z, n))",

    "add(select(p, c, d), 1)", "and(select(p, -1, 0), x)", "and(x, select(p, 0, c))", "mul(select(p, c, 0), x)",
    "or(select(p, x, 0), select(p, 0, y))", "add(select(p, 0, x), select(p, y, 0))",
    "xor(select(p, c, 0), select(q, 0, c))", "and(select(p, c, 0), select(q, d, 0))",
    "or(and(select(p, -1, 0), x), and(not(select(p, -1, 0)), y))", "sub(c, select(p, d, 0))",

    "eq(x, x)", "eq(x, c)", "ult(x, c)", "ult(c, x)", "slt(x, c)", "slt(c, x)", "slt(x, y)", "ult(x, y)",
    "eq(sub(x, y), c)", "eq(xor(x, y), 0)", "eq(select(p, sub(0, x), x), 0)", "eq(srem(x, c), 0)",
    "eq(add(x, c), add(x, d))", "slt(add(x, c), add(x, d))", "slt(add!(x, c), add!(x, d))",
    "slt(add!(x, c), add(x, d))", "slt(x, add!(add!(x, c), d))", "slt(x, add(add!(x, c), d))", "slt(sub!(x, c), x)",
    "ult(add!(x, c), x)", "slt(add(shl(x, n), c), d)", "ult(add(shl(x, n), c), d)",
    "slt(sext.64/32(x), sext.64/32(y))", "ult(sext.64/32(x), c)",
    "and.bool(not(slt(x, 0)), slt(x, y))", "and.bool(not(slt(y, x)), not(slt(x, 0)))",
    "or.bool(slt(x, 0), slt(y, x))", "or.bool(slt(x, 0), not(slt(x, y)))", "and.bool(slt(x, 0), slt(x, y))",
    "or.bool(not(slt(x, 0)), slt(x, y))", "and.bool(p, not(p))", "xor.bool(not(p), p)", "xor.bool(p, p)",
    "xor.bool(p, c)", "or.bool(p, c)", "and.bool(p, c)", "not.bool(not(p))",
    "select(c, x, y)", "select(p, x, x)", "select(not(p), x, y)", "select(p, select(p, x, y), z)",
    "select(p, x, select(p, y, z))", "select.bool(p, q, c)", "select.bool(p, c, q)",
    "select(slt(x, y), x, y)", "select(slt(x, y), y, x)", "select(ult(x, y), x, y)", "select(ult(x, y), y, x)",
    "select(eq(x, y), x, y)", "select(slt(x, 0), sub(0, x), x)", "select(slt(0, x), x, sub(0, x))",
    "select(slt(x, 0), x, sub(0, x))", "select(ult(0, x), x, sub(0, x))",
};

/* What a variable of those may stand for. */
static const char *const operand_forms[] = {
    "x", "x", "x", "x", "x", "x", "zext/8(x)", "sext/16(x)", "shr(x, n)", "sar(x, n)", "shl(x, n)", "and(x, c)",
    "add(zext/16(x), c)", "sub(c, zext/8(x))", "mul(zext/8(x), c)", "udiv(x, c)", "urem(x, c)", "select(p, c, d)",
    "smax(x, c)", "smin(shr(x, n), c)", "umin(x, c)", "xor(shr(x, n), c)", "sar(shr(x, m), n)",
};

static const char *const real_forms[] = {
    "fadd(x, c)", "fadd(fadd(x, c), d)", "fmul(x, c)", "fmul(fneg(x), y)", "fmul(x, fneg(y))",
    "fmul(fmul(x, c), d)", "fma(x, c, y)", "fma(c, d, x)", "fma(x, y, c)", "fdiv(x, 4)", "fneg(fneg(x))",
    "fabs(fneg(x))", "fabs(fabs(x))", "saturate(saturate(x))", "fmul(x, select(p, 1, 0))", "fadd(select(p, c, d), 1)",
    "f2f.32(f2f.64(x.32))", "f2f.64(f2f.32(x.64))", "f2f.16(f2f.32(x.16))", "f2f.32(fmul.64(f2f(x.32), c))",
    "f2f.32(fadd.64(f2f(x.32), fneg(f2f(y.32))))", "f2f.32(fneg.64(fmul(f2f(x.32), f2f(y.32))))",
    "f2f.16(fmul.32(f2f(x.16), c))", "f2f.16(fadd.32(f2f(x.16), f2f(y.16)))",
    "flt(f2f.64(x.32), c)", "fle(c.64, f2f(x.32))", "feq(f2f.32(x.16), c)", "flt(f2f.32(x.64), c)",
    "select(flt(x, y), x, y)", "select(flt(x, 0), fneg(x), x)", "f2s.32(f2f.64(x.32))", "f2u.64(f2f.64(x.32))",
    "f2f.32(fabs.64(f2f(x.32)))", "f2f.32(select.64(p, f2f(x.32), c))", "f2f.32(s2f.64(x.32))", "f2f.32(u2f.64(x.32))",
    "s2f(sext.64/32(x))", "u2f(sext.64/32(x))", "s2f(zext.64/32(x))",
};

/* With IR_FINITE. */
static const char *const finite_forms[] = {
    "fadd(x, c)", "fmul(x, c)", "fma(x, c, y)", "fma(x, y, c)", "fmul(x, select(p, 1, 0))", "fmul(select(p, 0, c), x)",
    "fmin(x, x)", "fmin(fmax(x, 0), 1)", "fmax(fmin(x, 1), 0)", "fmin(fmax(x, c), d)", "f2f.32(fmax.64(f2f(x.32), c))",
    "select(flt(x, y), x, y)", "select(fle(x, y), y, x)", "select(feq(x, y), x, y)",
    "select(flt(x, 0), fneg(x), x)", "select(fle(0, x), x, fneg(x))", "select(flt(0, x), fneg(x), x)",
};

static const uint64_t integers[] = {
    0, 1, 2, 3, 7, 8, 12, 31, 32, 63, 0x7f, 0x80, 0xff, 0x100, 0xff00, 0x7fff, 0x8000, 0xffff, 0x10000, 0xfffffff,
    0x40000000, INT32_MAX, 0x80000000, UINT32_MAX, 0x100000000, INT64_MAX, 0x8000000000000000, -1, -2, -8, -256,
};

static const uint64_t shift_counts[] = {0, 1, 2, 3, 8, 8, 15, 16, 16, 24, 31, 32, 33, 63, 64};

static const double reals[] = {
    0, -0.0, 1, -1, 0.5, 0.1, -3, 1 + 0x1p-10, 1 + 0x1p-23, 1 + 0x1p-24, 0x1p-24, 65504, 0x1p-126, 0x1p-149,
    0x1p31, -0x1p63, 0x1.fffffep127, 1e300, INFINITY, -INFINITY, NAN,
};
/* clang-format on */

enum domain { INTEGERS, REALS, FINITE_REALS };

struct filling {
    enum domain domain;
    enum ir_type width; /* Where the form leaves a type open. */
    struct ir_function *function;
    struct ir_function *constants; /* Takes the values that are found. */
};

#define PICK(array, seed) (array)[hash_mix(seed, 1) % ARRAY_SIZE(array)]

static struct ir_inst *edge_value(const struct filling *f, struct ir_function *function, enum ir_type type,
                                  uint64_t seed)
{
    if (f->domain == INTEGERS || type == IR_BOOL)
        return ir_const(function, type, PICK(integers, seed));
    return ir_real_const(function, type, PICK(reals, seed));
}

struct reader {
    const char *at;
    uint64_t seed;
    char operand; /* In an operand's form, the variable that it stands for. */
};

static struct ir_inst *read_expression(const struct filling *f, struct reader *r, enum ir_type type);

static struct ir_inst *variable(const struct filling *f, unsigned number, enum ir_type type)
{
    struct ir_builder b = {.function = f->function};

    return ir_payload(&b, type, CRULLER_FIELD_VALUE, number, 0);
}

static struct ir_inst *read_letter(const struct filling *f, const struct reader *r, char letter,
                                   enum ir_type type)
{
    uint64_t seed = hash_mix(r->seed, letter);

    if (strchr("cd", letter))
        return edge_value(f, f->function, type, seed);
    if (strchr("mn", letter))
        return ir_const(f->function, type, PICK(shift_counts, seed));
    if (strchr("pq", letter))
        return read_expression(f, &(struct reader){"ult(x.32, y)", .operand = letter}, IR_BOOL);
    if (r->operand || f->domain != INTEGERS)
        return variable(f, letter + LETTERS * r->operand, type);
    return read_expression(f, &(struct reader){PICK(operand_forms, seed), seed, letter}, type);
}

static enum ir_op op_named(const char *name, size_t length)
{
    for (enum ir_op op = 0; op < IR_OP_COUNT; op++)
        if (strlen(ir_ops[op].name) == length && memcmp(ir_ops[op].name, name, length) == 0)
            return op;
    ck_abort_msg("no operation at '%s'", name);
}

static bool accept(struct reader *r, const char *text)
{
    bool is_there = strncmp(r->at, text, strlen(text)) == 0;

    r->at += is_there ? strlen(text) : 0;
    return is_there;
}

static long read_number(struct reader *r)
{
    char *end;
    long number = strtol(r->at, &end, 10);

    r->at = end;
    return number;
}

static enum ir_type read_type(struct reader *r, enum ir_type otherwise)
{
    if (accept(r, ".bool"))
        return IR_BOOL;
    return accept(r, ".") ? log2_floor(read_number(r) / 4) : otherwise;
}

static enum ir_type type_in_signature(char letter, enum ir_type otherwise)
{
    return letter == 'b' ? IR_BOOL : letter == 'w' ? IR_B32 : letter == 'q' ? IR_B64 : otherwise;
}

static enum ir_type source_type(const struct filling *f, const struct ir_inst *model, char letter)
{
    if (letter == 't')
        return model->type;
    if (letter == 's')
        return model->src[0]->type;
    return model->bits ? IR_B32 : type_in_signature(letter, f->width);
}

/* It is inserted as it stands, without the builder's rewrites. */
static struct ir_inst *read_operation(const struct filling *f, struct reader *r, enum ir_op op,
                                      enum ir_type type)
{
    const char *signature = ir_ops[op].signature;
    struct ir_inst *sources[3];
    struct ir_inst model = {.op = op, .type = type_in_signature(signature[0], type), .src = sources};

    model.bits = accept(r, "/") ? read_number(r) : 0;
    model.no_wrap = accept(r, "!") && model.type == IR_B32;
    model.flags = f->domain == FINITE_REALS ? IR_FINITE : 0;
    for (const char *letter = strchr(signature, ':') + 1; *letter; letter++)
        sources[model.src_count++] = read_expression(f, r, source_type(f, &model, *letter));

    struct ir_inst *inst = ir_copy_inst(f->function, &model);
    ir_insert(f->function->blocks.items[0], NULL, inst);
    return inst;
}

static struct ir_inst *read_expression(const struct filling *f, struct reader *r, enum ir_type type)
{
    r->at += strspn(r->at, "(), ");
    if (strchr("-0123456789", *r->at) && f->domain == INTEGERS)
        return ir_const(f->function, type, read_number(r));
    if (strchr("-0123456789", *r->at))
        return ir_real_const(f->function, type, (double)read_number(r));

    const char *name = r->at;
    size_t length = strcspn(name, "./!(), ");
    r->at += length;
    type = read_type(r, type);
    return length == 1 ? read_letter(f, r, *name, type) : read_operation(f, r, op_named(name, length), type);
}

static bool breaks_no_wrap(const struct ir_inst *inst)
{
    int64_t x = (int32_t)inst->src[0]->value, y = (int32_t)inst->src[1]->value;
    int64_t exact = inst->op == IR_SUB ? x - y : x + y;

    return exact != (int32_t)exact;
}

static bool breaks_finite(const struct ir_inst *inst, const struct ir_inst *value)
{
    return inst->flags & IR_FINITE && value->type != IR_BOOL && !isfinite(ir_real_value(value));
}

/* NULL where the value is not defined: it divides by zero, or its flags promise what does not hold. */
static struct ir_inst *evaluate(const struct filling *f, struct ir_inst *inst, uint64_t input)
{
    inst = ir_resolve(inst);

    struct ir_inst *sources[3], model = *inst;
    if (inst->op == IR_CONST)
        return inst;
    if (inst->op == IR_PAYLOAD)
        return edge_value(f, f->constants, inst->type, hash_mix(input, inst->field.index));

    model.src = sources;
    for (uint32_t i = 0; i < inst->src_count; i++) {
        sources[i] = evaluate(f, inst->src[i], input);
        if (!sources[i] || breaks_finite(inst, sources[i]))
            return NULL;
    }
    if (inst->no_wrap && (inst->op == IR_ADD || inst->op == IR_SUB) && breaks_no_wrap(&model))
        return NULL;

    struct ir_inst *result = ir_fold_constants(f->constants, &model);
    return result && breaks_finite(inst, result) ? NULL : result;
}

static bool are_alike(enum domain domain, const struct ir_inst *a, const struct ir_inst *b)
{
    if (!b || a->type != b->type)
        return false;
    if (a->value == b->value)
        return true;
    if (domain == INTEGERS || a->type == IR_BOOL)
        return false;
    if (domain == FINITE_REALS)
        return ir_real_value(a) == ir_real_value(b);
    return isnan(ir_real_value(a)) && isnan(ir_real_value(b));
}

/* Returns how many inputs gave a value to compare. */
static unsigned check_filling(struct filling *f, const char *form, uint64_t seed)
{
    struct ir_inst *root = read_expression(f, &(struct reader){form, seed, 0}, f->width), *before[INPUTS];
    struct ir_inst *end =
        ir_copy_inst(f->function, &(struct ir_inst){.op = IR_RETURN, .src = &root, .src_count = 1});
    unsigned compared = 0;

    ir_insert(f->function->blocks.items[0], NULL, end);
    ir_order_blocks(f->function);
    ir_remove_dead_code(f->function);
    for (unsigned i = 0; i < INPUTS; i++)
        before[i] = evaluate(f, root, hash_mix(seed, i));

    ir_simplify(f->function);
    ir_remove_dead_code(f->function);
    for (const struct ir_inst *inst = end->prev; inst; inst = inst->prev)
        if (ir_check_types(inst))
            ck_abort_msg("%s gives wrong types:\n%s", form, print_ir(f->function));
    for (unsigned i = 0; i < INPUTS; i++) {
        if (before[i] && !are_alike(f->domain, before[i], evaluate(f, root, hash_mix(seed, i))))
            ck_abort_msg("%s, filling %" PRIu64 ", was %#" PRIx64 " for input %u, but this is not:\n%s", form,
                         seed, before[i]->value, i, print_ir(f->function));
        compared += before[i] != NULL;
    }
    return compared;
}

static void check_form(enum domain domain, const char *form)
{
    unsigned compared = 0;

    for (unsigned seed = 0; seed < FILLINGS; seed++) {
        struct filling f = {domain, seed % 2 ? IR_B64 : IR_B32, ir_new_function(test_arena(), "form"),
                            ir_new_function(test_arena(), "constants")};

        f.function->is_being_cleaned = seed % 8 < 6;
        compared += check_filling(&f, form, seed);
        arena_clear(test_arena());
    }
    ck_assert_msg(compared > FILLINGS * INPUTS / 4, "%s seldom has a value", form);
}

TEST(integers_keep_their_bits)
{
    for (size_t i = 0; i < ARRAY_SIZE(integer_forms); i++)
        check_form(INTEGERS, integer_forms[i]);
}

TEST(reals_keep_their_bits_or_stay_nans)
{
    for (size_t i = 0; i < ARRAY_SIZE(real_forms); i++)
        check_form(REALS, real_forms[i]);
}

TEST(finite_reals_keep_their_values)
{
    for (size_t i = 0; i < ARRAY_SIZE(finite_forms); i++)
        check_form(FINITE_REALS, finite_forms[i]);
}
