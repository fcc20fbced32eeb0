#include "passes/enqueue/frames.h"

#include "frontend/options.h"
#include "passes/enqueue/enqueue.h"
#include "program/queue_format.h"
#include "llvm/arguments.h"
#include "llvm/images.h"

enum {
    HEADER_BYTES =
        16,         /* A literal starts with its size, its alignment and its function, which no code reads. */
    SLOT_BYTES = 8, /* Of an image or a sampler; and the alignment of frames and literals. */
};

static LLVMOpcode operation_of(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : opcode_of(value);
}

static bool derives(LLVMValueRef value)
{
    return operation_of(value) == LLVMAddrSpaceCast || operation_of(value) == LLVMGetElementPtr ||
           (operation_of(value) == LLVMBitCast && is_pointer(value));
}

LLVMValueRef base_of(LLVMValueRef pointer)
{
    enum { MAX_STEPS = 64 }; /* Code that cannot be reached may derive a pointer from itself. */

    for (unsigned step = 0; step < MAX_STEPS && derives(pointer); step++)
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

/* Looks at the pointers that are stored through `pointer`, or through those that come from it. */
static const char *find_lost_memory(LLVMValueRef pointer)
{
    const char *found = NULL;

    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use && !found; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use), stored = LLVMGetOperand(user, 0);

        if (derives(user)) {
            found = find_lost_memory(user);
        } else if (opcode_of(user) == LLVMStore && stored != pointer && is_pointer(stored)) {
            LLVMValueRef base = base_of(stored);

            found = opcode_of(base) == LLVMAlloca   ? "private"
                    : space_of(base) == SPACE_LOCAL ? "local"
                                                    : NULL;
        }
    }
    return found;
}

struct literal describe_literal(struct pass_context *ctx, LLVMValueRef variable)
{
    struct literal literal = {.variable = variable, .size = HEADER_BYTES};

    if (!variable)
        return literal;

    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    literal.size = MAX(LLVMABISizeOfType(ctx->layout, type), HEADER_BYTES);
    literal.lost_memory = find_lost_memory(variable);
    for (uint64_t i = 0; type_is(type, LLVMStructTypeKind) && i < member_count(type); i++)
        if (is_opaque_type(member_type(type, i), "spirv.Sampler") ||
            is_opaque_type(member_type(type, i), "spirv.Image"))
            vec_push(&ctx->scratch, &literal.objects, {member_offset(ctx, type, i), member_type(type, i)});
    return literal;
}

LLVMTypeRef frame_type(const struct pass_context *ctx, const struct literal *literal)
{
    return LLVMArrayType2(ctx->i64, MAX(div_round_up(literal->size - HEADER_BYTES, SLOT_BYTES), 1));
}

/* All but the objects: an image that was copied as bytes could not be followed to its argument. */
static void copy_bytes(struct pass_context *ctx, const struct literal *literal, LLVMValueRef variable,
                       LLVMValueRef frame, bool packs)
{
    uint64_t start = HEADER_BYTES;

    for (uint32_t i = 0; i <= literal->objects.count; i++) {
        uint64_t end = i < literal->objects.count ? literal->objects.items[i].offset : literal->size;

        if (start < end) {
            LLVMValueRef to = build_byte_offset(ctx, variable, start),
                         from = build_byte_offset(ctx, frame, start - HEADER_BYTES);

            if (packs)
                SWAP(to, from);
            LLVMBuildMemCpy(ctx->builder, to, SLOT_BYTES, from, SLOT_BYTES, const_int(ctx->i64, end - start));
        }
        start = MAX(start, end + SLOT_BYTES);
    }
}

static LLVMValueRef build_qword(struct pass_context *ctx, LLVMValueRef object)
{
    const char *image = mangled_image(ctx, LLVMTypeOf(object));

    return image ? build_pure_call(ctx, arena_printf(&ctx->scratch, IMAGE_NUMBER "%s", image), ctx->i32,
                                   &object, 1)
                 : build_sampler_bits(ctx, object);
}

value_list build_packing(struct pass_context *ctx, const struct literal *literal, LLVMValueRef frame)
{
    value_list qwords = {0};

    /* SPIR-V need not state the alignment of a packed struct. */
    if (literal->variable)
        LLVMSetAlignment(literal->variable, MAX(LLVMGetAlignment(literal->variable), SLOT_BYTES));
    copy_bytes(ctx, literal, literal->variable, frame, true);
    vec_foreach (object, &literal->objects) {
        LLVMValueRef place = build_byte_offset(ctx, literal->variable, object->offset);

        vec_push(&ctx->scratch, &qwords,
                 build_qword(ctx, LLVMBuildLoad2(ctx->builder, object->type, place, "")));
    }
    return qwords;
}

/* Gives a copy of the literal. */
static LLVMValueRef build_unpacking(struct pass_context *ctx, const struct literal *literal,
                                    LLVMValueRef frame, const LLVMValueRef *objects)
{
    LLVMValueRef copy = build_variable(ctx, LLVMGetAllocatedType(literal->variable));

    LLVMSetAlignment(copy, MAX(LLVMGetAlignment(literal->variable), SLOT_BYTES));
    copy_bytes(ctx, literal, copy, frame, false);
    vec_foreach (object, &literal->objects)
        LLVMBuildStore(ctx->builder, *objects++, build_byte_offset(ctx, copy, object->offset));
    return copy;
}

static LLVMValueRef declare_kernel(struct pass_context *ctx, LLVMValueRef function,
                                   const struct literal *literal)
{
    VEC(LLVMTypeRef) types = {0};

    while (types.count < LLVMCountParams(function))
        vec_push(&ctx->scratch, &types,
                 LLVMPointerTypeInContext(ctx->llvm, types.count ? SPACE_LOCAL : SPACE_PRIVATE));
    vec_foreach (object, &literal->objects)
        vec_push(&ctx->scratch, &types, object->type);

    const char *name = name_of(function);
    LLVMValueRef kernel = LLVMAddFunction(
        ctx->module, arena_printf(&ctx->scratch, BLOCK_PREFIX "%s", name + strspn(name, "%_")),
        LLVMFunctionType(LLVMVoidTypeInContext(ctx->llvm), types.items, types.count, false));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    LLVMSetLinkage(kernel, LLVMInternalLinkage); /* So that those of two objects do not clash. */
    add_attribute(kernel, LLVMAttributeFunctionIndex, "convergent");
    pass_by_value(kernel, 0, frame_type(ctx, literal));
    for (unsigned i = 1; i < LLVMCountParams(function); i++)
        LLVMSetParamAlignment(LLVMGetParam(kernel, i), BLOCK_LOCAL_ALIGNMENT);
    if (!ctx->options->uniform_groups)
        allow_uneven_groups(ctx, kernel);
    return kernel;
}

LLVMValueRef add_block_kernel(struct pass_context *ctx, LLVMValueRef function, const struct literal *literal)
{
    LLVMValueRef kernel = declare_kernel(ctx, function, literal);
    LLVMValueRef *arguments = arena_array(&ctx->scratch, LLVMValueRef, LLVMCountParams(kernel));
    LLVMTypeRef generic = LLVMPointerTypeInContext(ctx->llvm, SPACE_GENERIC);

    LLVMPositionBuilderAtEnd(ctx->builder, LLVMAppendBasicBlockInContext(ctx->llvm, kernel, ""));
    LLVMSetCurrentDebugLocation2(ctx->builder, NULL);
    LLVMGetParams(kernel, arguments);
    arguments[0] = literal->variable
                       ? LLVMBuildAddrSpaceCast(ctx->builder,
                                                build_unpacking(ctx, literal, arguments[0],
                                                                arguments + LLVMCountParams(function)),
                                                generic, "")
                       : LLVMConstNull(generic);

    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    build_call_of(ctx, function, arguments);
    LLVMBuildRetVoid(ctx->builder);
    describe_arguments(ctx, kernel);
    return kernel;
}
