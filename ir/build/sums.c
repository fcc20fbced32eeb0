#include "ir/build/sums.h"

#include "ir/analysis/range.h"

enum { MAX_STEPS = 48 };

static bool add_term(struct ir_sum *sum, struct ir_inst *value, uint32_t factor)
{
    struct ir_term *term = sum->terms, *end = sum->terms + sum->count;

    while (term < end && term->value->id < value->id)
        term++;
    if (term < end && term->value == value) {
        term->factor += factor;
        return true;
    }
    if (sum->count == IR_MAX_TERMS)
        return false;
    memmove(term + 1, term, (end - term) * sizeof(*term));
    *term = (struct ir_term){value, factor};
    sum->count++;
    return true;
}

/* False if the sum is too long. */
static bool add(struct ir_sum *sum, struct ir_inst *value, uint32_t factor, unsigned *steps)
{
    if (++*steps > MAX_STEPS)
        return false;
    if (value->op == IR_CONST) {
        sum->constant = (int32_t)(sum->constant + factor * (uint32_t)value->value);
        return true;
    }
    if (value->op == IR_ADD || value->op == IR_SUB)
        return add(sum, value->src[0], factor, steps) &&
               add(sum, value->src[1], value->op == IR_ADD ? factor : -factor, steps);
    if (ir_is_with_const(value, IR_MUL))
        return add(sum, value->src[0], factor * value->src[1]->value, steps);
    if (ir_is_with_const(value, IR_SHL))
        return add(sum, value->src[0], factor << value->src[1]->value % 32, steps);
    return add_term(sum, value, factor);
}

struct ir_sum ir_sum_of(struct ir_inst *value)
{
    struct ir_sum sum = {0};
    unsigned steps = 0;

    return add(&sum, value, 1, &steps) ? sum : (struct ir_sum){.terms = {{value, 1}}, .count = 1};
}

bool ir_have_same_terms(const struct ir_sum *a, const struct ir_sum *b)
{
    for (unsigned i = 0; i < a->count && i < b->count; i++)
        if (a->terms[i].value != b->terms[i].value || a->terms[i].factor != b->terms[i].factor)
            return false;
    return a->count == b->count;
}

unsigned ir_low_zeros_of_terms(const struct ir_sum *sum)
{
    unsigned zeros = 32;

    for (const struct ir_term *term = sum->terms; term < sum->terms + sum->count; term++)
        if (term->factor)
            zeros = MIN(zeros, __builtin_ctz(term->factor) + ir_low_zeros(term->value));
    return zeros;
}

struct ir_inst *ir_build_terms(struct ir_builder *b, const struct ir_sum *sum)
{
    struct ir_inst *total = ir_dword(b, 0);

    for (const struct ir_term *term = sum->terms; term < sum->terms + sum->count; term++)
        total = ir_binary(b, IR_ADD, total, ir_binary_imm(b, IR_MUL, term->value, term->factor));
    return total;
}
