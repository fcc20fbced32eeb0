/* The inside of the SPIR-V reader. It trusts nothing: operands are taken through functions that check them,
 * and the first fault ends the reading. What LLVM's verifier can find without harm is left to it. */
#pragma once

#include <spirv/unified1/spirv.h>

#include "frontend/il/builtins.h"
#include "frontend/il/spirv/grammar.h"
#include "frontend/options.h"

struct type {
    SpvOp op;
    LLVMTypeRef llvm;
    const struct type *element;  /* Of a vector or array; a pointee; the result of a function. */
    const struct type **members; /* Or parameters. */
    uint32_t count, depth;
    uint64_t scalars;
    uint32_t access; /* Of a pipe. */
};

/* Each points to the operands of the decoration, or is NULL. */
enum decoration {
    SPEC_ID,
    BUILT_IN,
    ALIGNMENT,
    ALIGNMENT_ID,
    ROUNDING,
    FAST_MATH,
    LINKAGE,
    PACKED,
    CONSTANT,
    VOLATILE,
    RESTRICT,
    SATURATED,
    NO_SIGNED_WRAP,
    NO_UNSIGNED_WRAP,
    BY_VALUE,
    NO_WRITE,
    DECORATION_COUNT
};

/* What is known of an id. */
struct entry {
    uint32_t id;
    SpvOp op; /* That defines it; OpNop until then. */
    const char *name;
    const uint32_t *decorations[DECORATION_COUNT];

    struct type *as_type;
    const struct type *type; /* Of a value or a function. */
    LLVMValueRef value;
    LLVMValueRef owner; /* The function, for what is local to one. */
    uint32_t sampler_bits;
    const uint32_t *loaded_built_in; /* The decoration of the built-in variable whose value this is. */
    bool is_packed;                  /* It points into a packed struct. */

    struct entry **parameters; /* Of a function. */
    const uint32_t *modes[SpvExecutionModeLocalSizeHintId + 1];
};

struct entry_point {
    struct entry *function;
    const char *name;
};

struct reader {
    struct pass_context *ctx;
    LLVMBuilderRef builder;
    struct arena *arena;
    jmp_buf failure;

    const uint32_t *module, *module_end;
    struct map entries, rules;
    struct map blocks; /* The LLVM functions that kernels launch. */
    VEC(struct entry_point) entry_points;
    VEC(const char *) argument_types; /* Strings in which the Khronos translator keeps them. */
    bool has_memory_model, has_declared_functions, forbids_contraction;

    /* The current instruction. */
    const uint32_t *start, *next, *end;
    SpvOp op;
    const struct type *type; /* Of its result. */
    struct entry *result;

    /* The current function. */
    struct entry *function;
    unsigned parameter_count;
    bool is_in_block;
    VEC(const uint32_t *) phis;
    VEC(struct entry *) labels;
};

enum rule_flags {
    HAS_ID = 1,
    HAS_TYPE = 2 | HAS_ID,
    IN_MODULE = 4,   /* Outside functions. */
    IN_FUNCTION = 8, /* Outside blocks. */
    IN_BLOCK = 16,
    IN_CONSTANT = 32, /* As the operation of OpSpecConstantOp. */

    ANYWHERE = IN_MODULE | IN_FUNCTION | IN_BLOCK,
    ACTION = IN_BLOCK,
    VALUE = IN_BLOCK | HAS_TYPE,
    PURE = VALUE | IN_CONSTANT,
};

struct rule {
    SpvOp op;
    unsigned flags;
    LLVMValueRef (*read)(struct reader *r, const struct rule *rule); /* Gives the result's value, if any. */
    int detail;
    const char *name;
};

#define RULE(name, flags, ...) {SpvOp##name, flags, .read = __VA_ARGS__}
#define READER(function) \
    static LLVMValueRef function(struct reader *r, const struct rule *rule __attribute__((unused)))

/* Each ends with a rule that has no function. */
extern const struct rule annotation_rules[], type_rules[], constant_rules[], function_rules[], memory_rules[],
    arithmetic_rules[], integer_rules[], conversion_rules[], composite_rules[], extended_rules[],
    image_rules[], synchronisation_rules[], group_rules[], enqueue_rules[];

/* reader.c */
_Noreturn void fail(struct reader *r, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void fail_unsupported(struct reader *r, const char *what, const struct spirv_name *names,
                                uint32_t number);
void require(struct reader *r, bool holds, const char *complaint);
const struct spirv_name *find_name(const struct spirv_name *names, uint32_t number); /* Or NULL. */
void seek(struct reader *r, const uint32_t *instruction);
LLVMValueRef ignore(struct reader *r, const struct rule *rule);

/* operands.c */
static inline bool has_more(const struct reader *r)
{
    return r->next < r->end;
}

struct entry *entry_of(struct reader *r, uint32_t id);
uint32_t take_word(struct reader *r);
uint64_t take_literal(struct reader *r, LLVMTypeRef type); /* Of one or two words. */
const char *take_string(struct reader *r);
struct entry *take_id(struct reader *r); /* It need not be defined yet. */
const struct type *take_type(struct reader *r);
const struct type *take_sized_type(struct reader *r);
struct entry *take_entry(struct reader *r); /* Of a value. */
struct entry *take_pointer(struct reader *r);
LLVMValueRef take_value(struct reader *r);
LLVMValueRef take_value_of(struct reader *r, LLVMTypeRef type);
LLVMValueRef take_integer(struct reader *r, LLVMTypeRef resized_to); /* A scalar. */
uint64_t take_constant(struct reader *r);
uint64_t constant_of(struct reader *r, const struct entry *entry);

/* The kinds of scalars, and of vectors of them. */
enum kind { BOOLS = 1, INTEGERS = 2, FLOATS = 4, NUMBERS = INTEGERS | FLOATS };

enum kind kind_of(LLVMTypeRef type); /* 0 for any other type. */
LLVMValueRef take_kind(struct reader *r, enum kind kinds);
LLVMTypeRef result_type(struct reader *r, enum kind kinds);
const struct type *pointee_of(struct reader *r, const struct type *pointer); /* Its size is known. */

/* The others. */
unsigned address_space(struct reader *r, SpvStorageClass storage);
bool has_linkage(const struct entry *entry, SpvLinkageType type);
const char *symbol_name(struct reader *r, const struct entry *entry, LLVMLinkage *linkage);
LLVMValueRef build_built_in_variable(struct reader *r, const struct entry *variable);
LLVMValueRef build_built_in_axis(struct reader *r, uint32_t built_in, LLVMValueRef axis, LLVMTypeRef type);
LLVMValueRef build_reinterpreted(struct reader *r, LLVMValueRef value, LLVMTypeRef type);
LLVMValueRef build_from_int(struct reader *r, LLVMValueRef value); /* As the result: a bool or another int. */
const char *rounding_suffix(struct reader *r, uint32_t mode);
const char *take_group_name(struct reader *r); /* "work_group" or "sub_group" */
struct entry *take_function(struct reader *r);
unsigned stated_alignment(struct reader *r, const struct entry *entry); /* 1 if it has none. */
void add_kernels(struct reader *r);
