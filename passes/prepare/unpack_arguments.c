/* Reads vector and struct arguments through __gen_arg. A struct becomes a private variable, which SROA takes
 * apart: the pieces that nothing reads then disappear, and with them their place in the payload. */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

static LLVMValueRef build_piece(struct pass_context *ctx, unsigned arg, uint64_t offset, unsigned bits)
{
    LLVMValueRef arguments[] = {const_int(ctx->i32, arg), const_int(ctx->i32, offset)};

    return build_pure_call(ctx, arena_printf(&ctx->scratch, "__gen_arg.i%u", bits), int_type(ctx, bits),
                           arguments, ARRAY_SIZE(arguments));
}

static LLVMValueRef build_vector(struct pass_context *ctx, unsigned arg, LLVMTypeRef type)
{
    unsigned bits = type_bits(ctx, lane_type(type));
    LLVMValueRef vector = LLVMGetPoison(type);

    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        LLVMValueRef piece = build_piece(ctx, arg, lane * bits / 8, bits);

        vector =
            build_set_lane(ctx, vector, lane, LLVMBuildBitCast(ctx->builder, piece, lane_type(type), ""));
    }
    return vector;
}

/* The size of the scalar at `offset`, or of one near it where there is padding. */
static uint64_t scalar_size_at(struct pass_context *ctx, LLVMTypeRef type, uint64_t offset)
{
    while (is_aggregate(type) && offset < LLVMABISizeOfType(ctx->layout, type)) {
        uint64_t index = type_is(type, LLVMStructTypeKind) ? LLVMElementAtOffset(ctx->layout, type, offset)
                                                           : offset / member_offset(ctx, type, 1);

        offset -= member_offset(ctx, type, index);
        type = member_type(type, index);
    }
    return LLVMABISizeOfType(ctx->layout, lane_type(type));
}

/* Padding is copied too, since it may be another member of a union. */
static LLVMValueRef build_struct(struct pass_context *ctx, unsigned arg, LLVMTypeRef type)
{
    LLVMAttributeRef stated = get_attribute(ctx->function, arg + 1, "align");
    unsigned alignment = MAX(stated ? LLVMGetEnumAttributeValue(stated) : 1, 8);
    uint64_t size = LLVMABISizeOfType(ctx->layout, type);
    struct access copy = {LLVMBuildAlloca(ctx->builder, type, ""), alignment, false};

    LLVMSetAlignment(copy.pointer, alignment);
    for (uint64_t offset = 0, bytes; offset < size; offset += bytes) {
        bytes = offset % 8 == 0 && scalar_size_at(ctx, type, offset) == 8 ? 8 : 4;
        while (offset + bytes > size)
            bytes /= 2;
        build_store(ctx, build_piece(ctx, arg, offset, bytes * 8), access_at(ctx, copy, offset));
    }
    return copy.pointer;
}

void unpack_arguments(struct pass_context *ctx)
{
    enum { MAX_ARGUMENT_BYTES = 64 << 10 };

    build_at_entry(ctx);
    for (unsigned i = 0; i < ctx->kernel->arg_count; i++) {
        const struct cruller_arg *arg = &ctx->kernel->args[i];
        LLVMValueRef parameter = LLVMGetParam(ctx->function, i);
        LLVMAttributeRef by_value = get_attribute(ctx->function, i + 1, "byval");

        if (arg->size > MAX_ARGUMENT_BYTES)
            pass_error(ctx, "argument '%s' is too large to pass by value: %u bytes", arg->name, arg->size);
        else if (by_value)
            LLVMReplaceAllUsesWith(parameter, build_struct(ctx, i, LLVMGetTypeAttributeValue(by_value)));
        else if (is_vector(LLVMTypeOf(parameter)))
            LLVMReplaceAllUsesWith(parameter, build_vector(ctx, i, LLVMTypeOf(parameter)));
    }
}
