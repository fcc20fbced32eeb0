/* Reads a SPIR-V module in one pass, and builds LLVM IR as it goes. Each opcode has a rule, which says where
 * the instruction may stand and whether it has a result, and takes the other operands in their order.
 * Functions, blocks and pointer types get their values when they are first named, and phis are filled in at
 * the end of their function. What OpenCL C has a built-in for becomes a call of that. */
#include "frontend/il/spirv/reader.h"

#include "frontend/il/steps.h"
#include "hw/features.h"
#include "program/il.h"

const struct spirv_name *find_name(const struct spirv_name *names, uint32_t number)
{
    while (*names->name && names->number != number)
        names++;
    return *names->name ? names : NULL;
}

void fail(struct reader *r, const char *format, ...)
{
    struct text *log = r->ctx->log;
    const struct spirv_name *op = find_name(spirv_instructions, r->op);
    va_list args;

    text_printf(log, "error: SPIR-V");
    if (r->start)
        text_printf(log, " word %td", r->start - r->module);
    if (r->start && op)
        text_printf(log, ", %s", op->name);
    if (r->start && r->result)
        text_printf(log, " %%%u", r->result->id);
    text_printf(log, ": ");
    va_start(args, format);
    text_vprintf(log, format, args);
    va_end(args);
    text_printf(log, "\n");
    r->ctx->failed = true;
    longjmp(r->failure, 1);
}

void fail_unsupported(struct reader *r, const char *what, const struct spirv_name *names, uint32_t number)
{
    const struct spirv_name *known = find_name(names, number);

    if (known)
        fail(r, "the %s %s is not supported", what, known->name);
    fail(r, "the %s %u is unknown", what, number);
}

void require(struct reader *r, bool holds, const char *complaint)
{
    if (!holds)
        fail(r, "%s", complaint);
}

void seek(struct reader *r, const uint32_t *instruction)
{
    size_t length = *instruction >> SpvWordCountShift;

    r->start = instruction;
    r->op = *instruction & SpvOpCodeMask;
    r->result = NULL;
    require(r, length, "the instruction has no length");
    require(r, length <= (size_t)(r->module_end - instruction), "the module ends inside the instruction");
    r->next = instruction + 1;
    r->end = instruction + length;
}

LLVMValueRef ignore(struct reader *r, const struct rule *rule __attribute__((unused)))
{
    r->next = r->end;
    return NULL;
}

static const void *key_of(uint32_t op)
{
    return (const void *)((uintptr_t)op + 1);
}

static const struct rule *rule_for(struct reader *r, uint32_t op)
{
    const struct rule *rule = map_get(&r->rules, key_of(op));

    if (!rule)
        fail_unsupported(r, "instruction", spirv_instructions, op);
    return rule;
}

/* The builder folds the operation. If it cannot, the function takes the pieces. */
READER(read_constant_operation)
{
    const struct rule *operation = rule_for(r, take_word(r));
    LLVMValueRef holder = LLVMAddFunction(r->ctx->module, "", LLVMFunctionType(r->ctx->i32, NULL, 0, false));

    require(r, operation->flags & IN_CONSTANT, "a constant cannot have this operation");
    LLVMPositionBuilderAtEnd(r->builder, LLVMAppendBasicBlockInContext(r->ctx->llvm, holder, ""));

    LLVMValueRef value = operation->read(r, operation);
    require(r, LLVMIsConstant(value), "the operation cannot be done before the program runs");
    LLVMClearInsertionPosition(r->builder);
    LLVMDeleteFunction(holder);
    return value;
}

static void index_rules(struct reader *r)
{
    static const struct rule own_rules[] = {
        RULE(SpecConstantOp, IN_MODULE | HAS_TYPE, read_constant_operation), {0}};
    static const struct rule *const lists[] = {
        own_rules,    annotation_rules,      type_rules,       constant_rules,  function_rules,
        memory_rules, arithmetic_rules,      conversion_rules, composite_rules, extended_rules,
        image_rules,  synchronisation_rules, group_rules,      enqueue_rules,   integer_rules,
    };

    for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
        for (const struct rule *rule = lists[i]; rule->read; rule++)
            map_set(r->arena, &r->rules, key_of(rule->op), (void *)rule);
}

static void check_place(struct reader *r, const struct rule *rule)
{
    if (r->is_in_block)
        require(r, rule->flags & IN_BLOCK, "the instruction cannot be inside a block");
    else if (r->function)
        require(r, rule->flags & IN_FUNCTION, "the instruction cannot be between blocks");
    else
        require(r, rule->flags & IN_MODULE, "the instruction must be inside a function");
}

/* Functions, blocks and pointer types can be used before their definitions, which gives them their meaning.
 */
static bool is_free(const struct entry *entry, SpvOp op)
{
    if (entry->op != SpvOpNop)
        return false;
    if (entry->value)
        return op == (LLVMValueIsBasicBlock(entry->value) ? SpvOpLabel : SpvOpFunction);
    return !entry->as_type || op == SpvOpTypePointer;
}

static void read_instruction(struct reader *r)
{
    const struct rule *rule = rule_for(r, r->op);

    check_place(r, rule);
    r->type = (rule->flags & HAS_TYPE) == HAS_TYPE ? take_type(r) : NULL;
    if (rule->flags & HAS_ID) {
        r->result = take_id(r);
        require(r, is_free(r->result, r->op), "the id is defined twice");
    }

    LLVMValueRef value = rule->read(r, rule);
    require(r, !has_more(r), "there are too many operands");
    if (value && r->type) {
        require(r, LLVMTypeOf(value) == r->type->llvm, "the result type does not suit the operands");
        r->result->value = value;
        r->result->type = r->type;
        r->result->owner = r->function ? r->function->value : NULL;
    }
    if (r->result)
        r->result->op = r->op;
}

static void load_words(struct reader *r, const void *bytes, size_t size)
{
    enum { VERSION = 1, BOUND = 3, MAX_BOUND = (1 << 22) - 1 };
    size_t count = size / sizeof(uint32_t);
    uint32_t *words = arena_array(r->arena, uint32_t, count);

    require(r, size % sizeof(uint32_t) == 0, "the size is not a whole number of words");
    require(r, count >= SPIRV_HEADER_WORDS, "the module ends inside its header");
    for (size_t i = 0; i < count; i++)
        words[i] = spirv_word(bytes, i);
    if (!gen_reads_spirv(words[VERSION]))
        fail(r, "version %u.%u is not supported; 1.0 to 1.%d are", words[VERSION] >> 16,
             words[VERSION] >> 8 & 0xff, GEN_SPIRV_MINOR_VERSION);
    require(r, words[BOUND] <= MAX_BOUND, "the module has more ids than SPIR-V allows");
    r->module = words;
    r->module_end = words + count;
}

static void read_module(struct reader *r, const void *bytes, size_t size)
{
    load_words(r, bytes, size);
    index_rules(r);
    for (const uint32_t *at = r->module + SPIRV_HEADER_WORDS; at < r->module_end;
         at += *at >> SpvWordCountShift) {
        seek(r, at);
        read_instruction(r);
    }
    r->start = NULL;
    require(r, !r->function, "the module ends inside a function");
    require(r, r->has_memory_model, "the module has no OpMemoryModel");
    add_kernels(r);
}

void read_spirv(struct pass_context *ctx, const void *bytes, size_t size)
{
    struct reader *r = arena_new(&ctx->scratch, struct reader);

    r->ctx = ctx;
    r->builder = ctx->builder;
    r->arena = &ctx->scratch;
    if (!setjmp(r->failure))
        read_module(r, bytes, size);
}
