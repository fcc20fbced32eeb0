#include "passes/common/address.h"

enum { MAX_STEPS = 24 };

struct analysis {
    struct address address;
    unsigned bits, steps;
    uint64_t offset;
    bool overflowed;
};

static void add_term(struct analysis *analysis, struct address_term term)
{
    struct address *address = &analysis->address;

    for (unsigned i = 0; i < address->term_count; i++) {
        if (address->terms[i].value == term.value && address->terms[i].extension == term.extension) {
            address->terms[i].factor += term.factor;
            return;
        }
    }
    if (address->term_count == MAX_ADDRESS_TERMS)
        analysis->overflowed = true;
    else
        address->terms[address->term_count++] = term;
}

static uint64_t extended_value(LLVMValueRef constant, LLVMOpcode extension)
{
    return extension == LLVMZExt ? LLVMConstIntGetZExtValue(constant)
                                 : (uint64_t)LLVMConstIntGetSExtValue(constant);
}

/* Whether extending the result of `inst` is the same as extending its operands. */
static bool commutes_with(LLVMValueRef inst, LLVMOpcode extension)
{
    return !extension || (extension == LLVMSExt ? LLVMGetNSW(inst) : LLVMGetNUW(inst));
}

static void add_value(struct analysis *analysis, struct address_term term);

static void add_operand(struct analysis *analysis, struct address_term term, unsigned index, uint64_t factor)
{
    add_value(analysis,
              (struct address_term){LLVMGetOperand(term.value, index), term.extension, term.factor * factor});
}

static bool add_cast(struct analysis *analysis, struct address_term term)
{
    LLVMOpcode opcode = opcode_of(term.value);

    if (term.extension && term.extension != opcode)
        return false;
    if (int_width(LLVMTypeOf(LLVMGetOperand(term.value, 0))) < analysis->bits)
        term.extension = opcode;
    add_operand(analysis, term, 0, 1);
    return true;
}

static bool add_scaled(struct analysis *analysis, struct address_term term)
{
    LLVMValueRef constant = LLVMIsAConstantInt(LLVMGetOperand(term.value, 1));

    if (!constant || !commutes_with(term.value, term.extension))
        return false;

    uint64_t number = extended_value(constant, term.extension);
    add_operand(analysis, term, 0, opcode_of(term.value) == LLVMShl ? UINT64_C(1) << (number & 63) : number);
    return true;
}

/* False if the value is no sum or multiple. */
static bool add_parts(struct analysis *analysis, struct address_term term)
{
    LLVMOpcode opcode = opcode_of(term.value);

    switch (opcode) {
    case LLVMTrunc:
    case LLVMSExt:
    case LLVMZExt:
        return add_cast(analysis, term);
    case LLVMMul:
    case LLVMShl:
        return add_scaled(analysis, term);
    case LLVMOr:
    case LLVMAdd:
    case LLVMSub:
        if (!(opcode == LLVMOr ? LLVMGetIsDisjoint(term.value) : commutes_with(term.value, term.extension)))
            return false;
        add_operand(analysis, term, 0, 1);
        add_operand(analysis, term, 1, opcode == LLVMSub ? -1 : 1);
        return true;
    default:
        return false;
    }
}

static void add_value(struct analysis *analysis, struct address_term term)
{
    if (LLVMIsAConstantInt(term.value))
        analysis->offset += term.factor * extended_value(term.value, term.extension);
    else if (analysis->steps++ >= MAX_STEPS || !add_parts(analysis, term))
        add_term(analysis, term);
}

/* Leaves only the constants added last, for a sum with too many terms. */
static void add_outermost(struct analysis *analysis, LLVMValueRef value)
{
    if (opcode_of(value) == LLVMAdd && LLVMIsAConstantInt(LLVMGetOperand(value, 1))) {
        analysis->offset = extended_value(LLVMGetOperand(value, 1), 0);
        value = LLVMGetOperand(value, 0);
    }
    add_term(analysis, (struct address_term){value, 0, 1});
}

struct address analyse_address(LLVMValueRef pointer)
{
    LLVMValueRef value = LLVMGetOperand(pointer, 0);
    const struct analysis empty = {.address.space = space_of(pointer), .bits = int_width(LLVMTypeOf(value))};
    struct analysis analysis = empty;

    add_value(&analysis, (struct address_term){value, 0, 1});
    if (analysis.overflowed || analysis.steps > MAX_STEPS) {
        analysis = empty;
        add_outermost(&analysis, value);
    }
    analysis.address.offset = sign_extend(analysis.offset, analysis.bits);

    /* Distances are compared without wrapping around, which needs room to spare. */
    if (analysis.address.offset < -(1 << 30) || analysis.address.offset > 1 << 30) {
        analysis = empty;
        add_term(&analysis, (struct address_term){value, 0, 1});
    }
    return analysis.address;
}

static bool has_term(const struct address *address, const struct address_term *term)
{
    for (const struct address_term *own = address->terms; own < address->terms + address->term_count; own++)
        if (own->value == term->value && own->extension == term->extension && own->factor == term->factor)
            return true;
    return false;
}

bool same_base(const struct address *a, const struct address *b)
{
    if (a->space != b->space || a->term_count != b->term_count)
        return false;
    for (unsigned i = 0; i < a->term_count; i++)
        if (!has_term(b, &a->terms[i]))
            return false;
    return true;
}
