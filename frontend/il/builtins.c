#include "frontend/il/builtins.h"

#include "llvm/arguments.h"
#include "llvm/images.h"

/* The Itanium ABI writes a compound type once, and refers back to it by its number after that. */
struct mangler {
    struct pass_context *ctx;
    VEC(const char *) compounds; /* Spelt in full. */
};

struct spelling {
    const char *full, *written;
};

static struct spelling compound(struct mangler *mangler, const char *prefix, struct spelling inner)
{
    struct arena *arena = &mangler->ctx->scratch;
    const char *full = arena_printf(arena, "%s%s", prefix, inner.full);

    /* The qualifier of private memory counts, though it is spelt as nothing. */
    for (uint32_t i = 0; i < mangler->compounds.count && *prefix; i++)
        if (strcmp(mangler->compounds.items[i], full) == 0)
            return (struct spelling){full, i ? arena_printf(arena, "S%X_", i - 1) : "S_"};
    vec_push(arena, &mangler->compounds, full);
    return (struct spelling){full, arena_printf(arena, "%s%s", prefix, inner.written)};
}

static struct spelling named(struct mangler *mangler, const char *name)
{
    return compound(mangler, name, (struct spelling){"", ""});
}

static const char *scalar_code(LLVMTypeRef type, bool is_signed)
{
    static const char *const signed_codes[] = {"c", "s", "i", "l"};
    static const char *const unsigned_codes[] = {"h", "t", "j", "m"};
    const char *const *integers = is_signed ? signed_codes : unsigned_codes;

    if (is_machine_width(int_width(type)))
        return integers[log2_floor(int_width(type) / 8)];
    if (is_float(type))
        return type_is(type, LLVMHalfTypeKind) ? "Dh" : type_is(type, LLVMFloatTypeKind) ? "f" : "d";
    return int_width(type) == 1 ? "b" : "v";
}

static struct spelling spell_type(struct mangler *mangler, LLVMTypeRef type, bool is_signed)
{
    struct pass_context *ctx = mangler->ctx;
    const char *image = mangled_image(ctx, type), *code = scalar_code(lane_type(type), is_signed);
    struct spelling scalar = {code, code};

    if (image)
        return named(mangler, image);
    if (is_opaque_type(type, "spirv.Sampler"))
        return named(mangler, "11ocl_sampler");
    if (is_opaque_type(type, "spirv.Event"))
        return named(mangler, "9ocl_event");
    return is_vector(type) ? compound(mangler, arena_printf(&ctx->scratch, "Dv%u_", lane_count(type)), scalar)
                           : scalar;
}

static struct spelling spell(struct mangler *mangler, const struct operand *operand)
{
    static const char *const qualifiers[] = {
        [POINTS_PLAIN] = "", [POINTS_CONST] = "K", [POINTS_ATOMIC] = "V"};

    if (operand->enumeration)
        return named(mangler, operand->enumeration);
    if (!operand->pointee)
        return spell_type(mangler, LLVMTypeOf(operand->value), operand->is_signed);

    unsigned space = space_of(operand->value);
    struct spelling pointee = spell_type(mangler, operand->pointee, operand->is_signed);
    if (operand->points == POINTS_ATOMIC)
        pointee = compound(mangler, "U7_Atomic", pointee);

    const char *prefix = arena_printf(&mangler->ctx->scratch, "%s%.0u%s", space ? "U3AS" : "", space,
                                      qualifiers[operand->points]);
    return compound(mangler, "P", compound(mangler, prefix, pointee));
}

static const char *mangle(struct pass_context *ctx, const char *name, const struct operand *operands,
                          unsigned count, LLVMValueRef *arguments)
{
    struct mangler mangler = {.ctx = ctx};
    const char *symbol = arena_printf(&ctx->scratch, "_Z%zu%s%s", strlen(name), name, count ? "" : "v");

    for (unsigned i = 0; i < count; i++) {
        symbol = arena_printf(&ctx->scratch, "%s%s", symbol, spell(&mangler, &operands[i]).written);
        arguments[i] = operands[i].value;
    }
    return symbol;
}

LLVMValueRef build_builtin(struct pass_context *ctx, const char *name, LLVMTypeRef result,
                           const struct operand *operands, unsigned count)
{
    LLVMValueRef arguments[MAX_CALL_ARGUMENTS];

    return build_call(ctx, mangle(ctx, name, operands, count, arguments), result, arguments, count);
}

LLVMValueRef build_pure_builtin(struct pass_context *ctx, const char *name, LLVMTypeRef result,
                                const struct operand *operands, unsigned count)
{
    LLVMValueRef arguments[MAX_CALL_ARGUMENTS];

    return build_pure_call(ctx, mangle(ctx, name, operands, count, arguments), result, arguments, count);
}

LLVMValueRef build_conversion(struct pass_context *ctx, struct operand from, LLVMTypeRef to, bool is_signed,
                              const char *suffix)
{
    const char *name =
        arena_printf(&ctx->scratch, "convert_%s%s%s", is_signed || is_float(lane_type(to)) ? "" : "u",
                     opencl_type_name(ctx, to), suffix);

    return build_pure_builtin(ctx, name, to, &from, 1);
}

static struct operand object_of(struct atomic atomic)
{
    return (struct operand){atomic.pointer, atomic.is_signed, atomic.type, POINTS_ATOMIC, NULL};
}

static struct operand order_of(struct pass_context *ctx, enum memory_order order)
{
    return (struct operand){.value = const_int(ctx->i32, order), .enumeration = "12memory_order"};
}

LLVMValueRef build_atomic_builtin(struct pass_context *ctx, const char *name, struct atomic atomic,
                                  LLVMValueRef value)
{
    LLVMTypeRef result = strcmp(name, "store") == 0 ? LLVMVoidTypeInContext(ctx->llvm) : atomic.type;
    struct operand operands[3] = {object_of(atomic), {.value = value, .is_signed = atomic.is_signed}};
    unsigned count = value ? 3 : 2;

    operands[count - 1] = order_of(ctx, atomic.order);
    return build_builtin(ctx, arena_printf(&ctx->scratch, "atomic_%s_explicit", name), result, operands,
                         count);
}

LLVMValueRef build_compare_exchange(struct pass_context *ctx, struct atomic atomic, LLVMValueRef expected,
                                    LLVMValueRef desired)
{
    LLVMValueRef found = build_variable(ctx, atomic.type);

    atomic.is_signed = false;
    LLVMBuildStore(ctx->builder, expected, found);
    build_builtin(ctx, "atomic_compare_exchange_strong_explicit", ctx->i1,
                  OPERANDS(object_of(atomic), {.value = found, .pointee = atomic.type}, UNSIGNED(desired),
                           order_of(ctx, atomic.order), order_of(ctx, ORDER_RELAXED)));
    return LLVMBuildLoad2(ctx->builder, atomic.type, found, "");
}

LLVMValueRef build_fence(struct pass_context *ctx, const char *name, unsigned flags)
{
    return build_builtin(ctx, name, LLVMVoidTypeInContext(ctx->llvm),
                         OPERANDS(UNSIGNED(const_int(ctx->i32, flags))));
}
