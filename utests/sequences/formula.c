#include "utests/sequences/formula.h"

#define UNDEFINED INT64_MAX

static int64_t apply(enum formula_op op, int64_t a, int64_t b, int64_t c)
{
    switch (op) {
#define X(name, text, value) \
    case FORMULA_##name:     \
        return value;
        OPERATORS(X)
#undef X
    default:
        return UNDEFINED;
    }
}

int formula_value(const struct formula *formula, struct term_values *values)
{
    int operands[3] = {0};

    if (formula->op == FORMULA_NUMBER)
        return formula->number;
    if (formula->op == FORMULA_TERM)
        return values->of[formula->number];
    for (unsigned i = 0; i < ARRAY_SIZE(operands) && formula->operands[i]; i++)
        operands[i] = formula_value(formula->operands[i], values);

    int64_t result = apply(formula->op, operands[0], operands[1], operands[2]);
    values->has_met_undefined |= result != (int32_t)result;
    return (int32_t)result;
}

void formula_print(const struct formula *formula, struct text *out)
{
#define TEXT(name, text, ...) text,
    static const char *const terms[] = {TERMS(TEXT)}, *const operators[] = {OPERATORS(TEXT)};
    const struct formula *const *operand = formula->operands;

    if (formula->op == FORMULA_NUMBER)
        return text_printf(out, "%d", formula->number);
    if (formula->op == FORMULA_TERM)
        return text_printf(out, "%s", terms[formula->number]);
    for (const char *letter = operators[formula->op]; *letter; letter++) {
        if (*letter == '#')
            formula_print(*operand++, out);
        else
            text_append(out, letter, 1);
    }
}
