/* Inline assembly with no instruction is a barrier for the compiler. It becomes a fence that names no memory,
 * which costs nothing but keeps accesses in order, and each output is the input that is tied to it. */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "frontend/il/builtins.h"
#include "frontend/il/steps.h"

/* White space and comments. */
static bool has_no_instruction(const char *text)
{
    while (*text) {
        if (isspace((unsigned char)*text))
            text++;
        else if (strncmp(text, "//", 2) == 0)
            text = strchrnul(text, '\n');
        else if (strncmp(text, "/*", 2) == 0 && strstr(text + 2, "*/"))
            text = strstr(text + 2, "*/") + 2;
        else
            return false;
    }
    return true;
}

/* Under relaxed math the barrier is there to stop arithmetic from being fused or reordered. */
static LLVMValueRef build_hidden(struct pass_context *ctx, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);

    if (!(ctx->options->math & MATH_RELAXED) || !is_float(lane_type(type)))
        return value;

    struct access variable = {build_variable(ctx, type), LLVMABIAlignmentOfType(ctx->layout, type), true};
    build_store(ctx, value, variable);
    return build_load(ctx, type, variable);
}

/* NULL if the two differ in type. Several outputs are the members of a struct. */
static LLVMValueRef build_output(struct pass_context *ctx, LLVMValueRef outputs, unsigned index,
                                 LLVMValueRef input)
{
    LLVMTypeRef type = LLVMTypeOf(outputs);

    if (!type_is(type, LLVMStructTypeKind))
        return type == LLVMTypeOf(input) ? build_hidden(ctx, input) : NULL;
    if (index >= member_count(type) || member_type(type, index) != LLVMTypeOf(input))
        return NULL;
    return LLVMBuildInsertValue(ctx->builder, outputs, build_hidden(ctx, input), index, "");
}

/* Among the constraints, = starts an output, ~ a clobber, and a number an input that is tied to that output.
 * Inputs take an argument each, and so do outputs with a *, which are in memory. */
static LLVMValueRef build_outputs(struct pass_context *ctx, LLVMValueRef call, char *constraints)
{
    LLVMValueRef outputs = LLVMGetUndef(LLVMTypeOf(call));
    VEC(unsigned) members = {0}; /* Of each output. */
    unsigned argument = 0, member = 0;

    while (outputs && constraints) {
        const char *constraint = strsep(&constraints, ",");
        bool in_memory = strchr(constraint, '*');

        if (*constraint == '=') {
            vec_push(&ctx->scratch, &members, in_memory ? UINT_MAX : member);
            if (!in_memory)
                member++;
        } else if (isdigit((unsigned char)*constraint)) {
            unsigned long tied = strtoul(constraint, NULL, 10);

            if (tied < members.count && members.items[tied] != UINT_MAX)
                outputs = build_output(ctx, outputs, members.items[tied], LLVMGetOperand(call, argument));
        }
        if (in_memory || !strchr("=~", *constraint))
            argument++;
    }
    return outputs;
}

LLVMValueRef build_empty_assembly(struct pass_context *ctx, LLVMValueRef call)
{
    LLVMValueRef assembly = LLVMGetCalledValue(call);
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(assembly, &length);

    if (!has_no_instruction(arena_strndup(&ctx->scratch, text, length)))
        return NULL;
    text = LLVMGetInlineAsmConstraintString(assembly, &length);

    char *constraints = arena_strndup(&ctx->scratch, text, length);
    if (LLVMGetInlineAsmHasSideEffects(assembly) || strstr(constraints, "~{memory}") ||
        strchr(constraints, '*'))
        build_fence(ctx, "mem_fence", 0);
    return build_outputs(ctx, call, constraints);
}
