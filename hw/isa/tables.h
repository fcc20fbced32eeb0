/* What the parts of hw/isa share: facts about types and registers, and questions about an instruction. */
#pragma once

#include "hw/device.h"
#include "hw/isa.h"

struct type_info {
    const char *name;
    uint8_t size; /* Of one element. */
    bool is_float, is_signed;
};

struct arf_info {
    const char *name;
    uint8_t count;   /* 0 for a single register whose name has no number. */
    uint8_t bytes;   /* 0 for one that is addressed only as a whole. */
    uint8_t granule; /* The smallest access, in bytes. */
};

struct math_info {
    const char *name;
    uint8_t sources;
    bool is_integer, is_macro;
};

/* For the paths that every emitted instruction takes: they make constants of the tables' rows. */
#define FLATTENED __attribute__((flatten))
#define UNROLLED _Pragma("GCC unroll 32")

enum { ARF_KINDS = 16, MATH_FUNCTIONS = 16, CONDITIONS = 16, PREDICATES = 16 };
enum { MAX_EXEC_SIZE = 32, MAX_WIDTH = 16, CHANNEL_GROUP_SIZE = 4 };
enum { ADDRESS_REGISTERS = 16, ADDRESS_OFFSET_BITS = 10 };
enum { MAX_TERNARY_VSTRIDE = 8, TERNARY_DST_ALIGNMENT = 8 };

/* A row without a name is a reserved encoding. */
extern const struct type_info gen_types[GEN_TYPE_COUNT];
extern const struct arf_info gen_arfs[ARF_KINDS];
extern const struct math_info gen_math_functions[MATH_FUNCTIONS];
extern const char *const gen_condition_names[CONDITIONS];
extern const char *const gen_predicate_suffixes[PREDICATES];

static inline enum gen_form form_of(const struct gen_inst *inst)
{
    return gen_opcodes[inst->op].form;
}

static inline bool has_property(const struct gen_inst *inst, enum gen_opcode_property property)
{
    return gen_opcodes[inst->op].properties & property;
}

static inline bool is_send(const struct gen_inst *inst)
{
    return form_of(inst) == GEN_FORM_SEND || form_of(inst) == GEN_FORM_SPLIT_SEND;
}

static inline bool is_branch(const struct gen_inst *inst)
{
    return form_of(inst) == GEN_FORM_BRANCH || form_of(inst) == GEN_FORM_JUMP;
}

static inline bool is_call(const struct gen_inst *inst)
{
    return inst->op == GEN_CALL || inst->op == GEN_CALLA;
}

/* The steps of IEEE division and square root, whose operands name an accumulator in place of a region. */
static inline bool is_macro(const struct gen_inst *inst)
{
    return inst->op == GEN_MADM || (inst->op == GEN_MATH && gen_math_functions[inst->math].is_macro);
}

/* invm and rsqtm set a flag for the channels whose result is already final. */
static inline bool has_early_out(const struct gen_inst *inst)
{
    return inst->op == GEN_MATH && is_macro(inst);
}

static inline bool uses_flag(const struct gen_inst *inst)
{
    return inst->pred || inst->cond || has_early_out(inst);
}

/* Selects use their condition to choose, and leave the flags alone. */
static inline bool writes_flag(const struct gen_inst *inst)
{
    return (inst->cond && inst->op != GEN_SEL && inst->op != GEN_CSEL) || has_early_out(inst);
}

static inline bool ends_thread(const struct gen_inst *inst)
{
    return is_send(inst) && inst->ex_desc & GEN_EX_DESC_EOT;
}

static inline bool falls_through(const struct gen_inst *inst)
{
    return inst->pred || (inst->op != GEN_JMPI && inst->op != GEN_RET && !ends_thread(inst));
}

static inline bool has_gen7_encoding(const struct gen_device *device)
{
    return device->encoding == GEN_ENCODING_GEN7;
}

/* Gen7's else has only a JIP. */
static inline bool has_uip(const struct gen_device *device, const struct gen_inst *inst)
{
    return has_property(inst, GEN_OP_UIP) && (inst->op != GEN_ELSE || !has_gen7_encoding(device));
}

static inline bool is_align16(const struct gen_device *device, const struct gen_inst *inst)
{
    return device->has_align16 && (form_of(inst) == GEN_FORM_TERNARY || is_macro(inst));
}

static inline bool is_align1_ternary(const struct gen_device *device, const struct gen_inst *inst)
{
    return !device->has_align16 && form_of(inst) == GEN_FORM_TERNARY;
}

/* The elements in a row of an Align16 operand. */
static inline unsigned row_elements(enum gen_type type)
{
    return type == GEN_DF ? 2 : 4;
}

static inline unsigned element_size(const struct gen_operand *operand)
{
    return gen_types[operand->type].size;
}

static inline bool is_arf(const struct gen_operand *operand, enum gen_arf kind)
{
    return operand->file == GEN_ARF && (operand->nr & 0xf0) == kind;
}

static inline bool is_null(const struct gen_operand *operand)
{
    return is_arf(operand, GEN_ARF_NULL);
}

static inline bool is_dword_multiply(const struct gen_inst *inst)
{
    return inst->op == GEN_MUL && !gen_types[inst->src[0].type].is_float &&
           element_size(&inst->src[0]) == sizeof(uint32_t) && element_size(&inst->src[1]) == sizeof(uint32_t);
}

/* Whether every channel reads the same element. */
static inline bool is_scalar(const struct gen_operand *source)
{
    return source->vstride == 0 && source->hstride == 0;
}

/* A source of an Align1 three-source instruction, with the same elements in a region that the form has, if
 * there is one. The form has no width, and for the last source a single stride. */
struct gen_operand gen_ternary_source(const struct gen_inst *inst, unsigned index);

/* The null register may leave its stride at zero, which has no encoding. */
static inline unsigned destination_stride(const struct gen_operand *dst)
{
    return is_null(dst) && !dst->hstride ? 1 : dst->hstride;
}

static inline bool is_packed_immediate(enum gen_type type)
{
    return type == GEN_UV || type == GEN_V || type == GEN_VF;
}

static inline unsigned immediate_bits(enum gen_type type)
{
    return is_packed_immediate(type) ? 32 : gen_types[type].size * 8;
}

static inline bool has_known_controls(const struct gen_inst *inst)
{
    return inst->pred < PREDICATES && gen_predicate_suffixes[inst->pred] && inst->cond < CONDITIONS &&
           gen_condition_names[inst->cond] && inst->thread_control <= GEN_THREAD_NO_PREEMPT &&
           (inst->op != GEN_MATH || (inst->math < MATH_FUNCTIONS && gen_math_functions[inst->math].name));
}
