#include "hw/isa/tables.h"

#define OPCODE_INFO(id, name, code, form, sources, types, properties) \
    [GEN_##id] = {name, code, GEN_FORM_##form, sources, properties},

const struct gen_opcode_info gen_opcodes[GEN_OPCODE_COUNT] = {GEN_OPCODES(OPCODE_INFO)};

const struct type_info gen_types[GEN_TYPE_COUNT] = {
    [GEN_UB] = {"ub", 1},
    [GEN_UW] = {"uw", 2},
    [GEN_UV] = {"uv", 2},
    [GEN_UD] = {"ud", 4},
    [GEN_UQ] = {"uq", 8},
    [GEN_B] = {"b", 1, .is_signed = true},
    [GEN_W] = {"w", 2, .is_signed = true},
    [GEN_V] = {"v", 2, .is_signed = true},
    [GEN_D] = {"d", 4, .is_signed = true},
    [GEN_Q] = {"q", 8, .is_signed = true},
    [GEN_HF] = {"hf", 2, .is_float = true},
    [GEN_F] = {"f", 4, .is_float = true},
    [GEN_VF] = {"vf", 4, .is_float = true},
    [GEN_DF] = {"df", 8, .is_float = true},
};

const struct arf_info gen_arfs[ARF_KINDS] = {
    [GEN_ARF_NULL >> 4] = {"null", 0, 0, 1},     [GEN_ARF_ADDRESS >> 4] = {"a", 1, 32, 2},
    [GEN_ARF_ACC >> 4] = {"acc", 2, 32, 1},      [GEN_ARF_FLAG >> 4] = {"f", 2, 4, 2},
    [GEN_ARF_CE >> 4] = {"ce", 0, 0, 4},         [GEN_ARF_MESSAGE >> 4] = {"msg", 8, 4, 4},
    [GEN_ARF_STACK >> 4] = {"sp", 0, 16, 4},     [GEN_ARF_STATE >> 4] = {"sr", 2, 16, 1},
    [GEN_ARF_CONTROL >> 4] = {"cr", 1, 12, 4},   [GEN_ARF_NOTIFY >> 4] = {"n", 1, 12, 4},
    [GEN_ARF_IP >> 4] = {"ip", 0, 0, 4},         [GEN_ARF_DEPENDENCY >> 4] = {"tdr", 1, 16, 2},
    [GEN_ARF_TIMESTAMP >> 4] = {"tm", 1, 20, 4}, [GEN_ARF_FLOW >> 4] = {"fc", 5, 32, 4},
    [GEN_ARF_DEBUG >> 4] = {"dbg", 1, 8, 4},
};

const struct math_info gen_math_functions[MATH_FUNCTIONS] = {
    [GEN_MATH_INV] = {"inv", 1},
    [GEN_MATH_LOG] = {"log", 1},
    [GEN_MATH_EXP] = {"exp", 1},
    [GEN_MATH_SQRT] = {"sqt", 1},
    [GEN_MATH_RSQRT] = {"rsqt", 1},
    [GEN_MATH_SIN] = {"sin", 1},
    [GEN_MATH_COS] = {"cos", 1},
    [GEN_MATH_FDIV] = {"fdiv", 2},
    [GEN_MATH_POW] = {"pow", 2},
    [GEN_MATH_IDIV] = {"idiv", 2, .is_integer = true},
    [GEN_MATH_QUOTIENT] = {"iqot", 2, .is_integer = true},
    [GEN_MATH_REMAINDER] = {"irem", 2, .is_integer = true},
    [GEN_MATH_INVM] = {"invm", 2, .is_macro = true},
    [GEN_MATH_RSQRTM] = {"rsqtm", 1, .is_macro = true},
};

const char *const gen_condition_names[CONDITIONS] = {
    [GEN_COND_NONE] = "", [GEN_COND_EQ] = "eq",       [GEN_COND_NE] = "ne",
    [GEN_COND_GT] = "gt", [GEN_COND_GE] = "ge",       [GEN_COND_LT] = "lt",
    [GEN_COND_LE] = "le", [GEN_COND_OVERFLOW] = "ov", [GEN_COND_UNORDERED] = "un",
};

const char *const gen_predicate_suffixes[PREDICATES] = {
    [GEN_PRED_NONE] = "",          [GEN_PRED_NORMAL] = "",        [GEN_PRED_ANYV] = ".anyv",
    [GEN_PRED_ALLV] = ".allv",     [GEN_PRED_ANY2H] = ".any2h",   [GEN_PRED_ALL2H] = ".all2h",
    [GEN_PRED_ANY4H] = ".any4h",   [GEN_PRED_ALL4H] = ".all4h",   [GEN_PRED_ANY8H] = ".any8h",
    [GEN_PRED_ALL8H] = ".all8h",   [GEN_PRED_ANY16H] = ".any16h", [GEN_PRED_ALL16H] = ".all16h",
    [GEN_PRED_ANY32H] = ".any32h", [GEN_PRED_ALL32H] = ".all32h",
};

unsigned gen_type_size(enum gen_type type)
{
    return gen_types[type].size;
}

unsigned gen_source_count(const struct gen_inst *inst)
{
    if (inst->op == GEN_MATH)
        return gen_math_functions[inst->math].sources;
    if (form_of(inst) == GEN_FORM_JUMP)
        return inst->src[0].file == GEN_GRF;
    return gen_opcodes[inst->op].sources;
}

struct gen_operand gen_ternary_source(const struct gen_inst *inst, unsigned index)
{
    struct gen_operand src = inst->src[index];
    unsigned stride = src.width == 1 ? src.vstride : src.hstride;
    bool is_one_row = src.width >= inst->exec_size;

    if (!stride || (src.width > 1 && !is_one_row && src.vstride != src.width * stride))
        return src;
    if (index == 2)
        src.width = 1;
    else if (src.width == 1 && src.hstride)
        return src;
    else if (src.width == 1 || src.width * stride > MAX_TERNARY_VSTRIDE)
        src.width = MAX(MIN(MAX(inst->exec_size, 2), MAX_TERNARY_VSTRIDE / stride), 1);
    src.hstride = stride;
    src.vstride = src.width * stride;
    return src;
}
