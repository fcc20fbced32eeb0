/* Local memory has sixteen banks of dwords. If the elements of an array are a multiple of 32 bytes, each
 * field of all of them lies in one bank or two, and lanes that read different elements take turns. A dword of
 * padding after each element spreads them over all banks.
 *
 * The program cannot tell, if its pointers into the array go only to loads and stores, each of which lies in
 * one element at a constant place. The padding must fit in what a group would be given anyway. */
#include "hw/device.h"
#include "passes/common/pipeline.h"
#include "llvm/build.h"

enum { PADDING = 4, CONFLICTING_BYTES = GEN_LOCAL_BANKS * 4 / 2 };

/* A pointer into the array, or the load or store that uses one. */
struct place {
    LLVMValueRef value;
    LLVMValueRef index; /* Of an element, or NULL. */
    uint64_t offset;    /* From there. */
};

struct array {
    LLVMValueRef variable;
    uint64_t element_bytes, count;
    VEC(struct place) accesses;
    value_list pointers; /* Each after the one that it is made from. */
    bool is_indexed;
};

static bool follow_gep(struct pass_context *ctx, const struct array *array, struct place *place)
{
    struct gep_offset offset = {.constant = place->offset};

    add_gep_offset(ctx, &offset, place->value);
    place->offset = offset.constant;
    vec_foreach (term, &offset.terms) {
        if (place->index || term->stride != array->element_bytes)
            return false;
        place->index = term->index;
    }
    return true;
}

static bool is_within_element(struct pass_context *ctx, const struct array *array, struct place place,
                              LLVMValueRef pointer)
{
    LLVMValueRef user = place.value;
    bool is_load = opcode_of(user) == LLVMLoad;

    if (!is_load && (opcode_of(user) != LLVMStore || LLVMGetOperand(user, 0) == pointer))
        return false;

    uint64_t end =
        place.offset % array->element_bytes + LLVMStoreSizeOfType(ctx->layout, accessed_type(user));
    return place.offset < array->count * array->element_bytes && end <= array->element_bytes;
}

/* False if the variable has any other use. */
static bool find_accesses(struct pass_context *ctx, struct array *array)
{
    VEC(struct place) pending = {0};

    vec_push(&ctx->scratch, &pending, {.value = array->variable});
    while (pending.count) {
        struct place pointer = vec_pop(&pending);

        foreach_use (use, pointer.value) {
            struct place place = {LLVMGetUser(use), pointer.index, pointer.offset};

            if (LLVMIsAConstantExpr(place.value) && !LLVMGetFirstUse(place.value))
                continue;
            if (!LLVMIsAInstruction(place.value) || function_of(place.value) != ctx->function)
                return false;
            if (opcode_of(place.value) == LLVMGetElementPtr && follow_gep(ctx, array, &place)) {
                vec_push(&ctx->scratch, &pending, place);
                vec_push(&ctx->scratch, &array->pointers, place.value);
            } else if (is_within_element(ctx, array, place, pointer.value)) {
                vec_push(&ctx->scratch, &array->accesses, place);
                array->is_indexed |= place.index != NULL;
            } else {
                return false;
            }
        }
    }
    return true;
}

static void pad(struct pass_context *ctx, struct array *array)
{
    LLVMTypeRef element = LLVMArrayType2(ctx->i8, array->element_bytes + PADDING);
    LLVMTypeRef type = LLVMArrayType2(element, array->count);
    LLVMValueRef padded =
        LLVMAddGlobalInAddressSpace(ctx->module, type, name_of(array->variable), SPACE_LOCAL);

    LLVMSetInitializer(padded, LLVMGetUndef(type));
    LLVMSetLinkage(padded, LLVMInternalLinkage);
    LLVMSetAlignment(padded, PADDING);
    vec_foreach (access, &array->accesses) {
        build_before(ctx, access->value);

        LLVMValueRef start = access->index ? build_gep(ctx, element, padded, &access->index, 1) : padded;
        LLVMValueRef offset =
            const_int(ctx->i64, access->offset + access->offset / array->element_bytes * PADDING);
        LLVMSetOperand(access->value, address_operand(access->value),
                       build_gep(ctx, ctx->i8, start, &offset, 1));
        LLVMSetAlignment(access->value, MIN(LLVMGetAlignment(access->value), PADDING));
    }
    while (array->pointers.count)
        LLVMInstructionEraseFromParent(vec_pop(&array->pointers));
}

static bool takes_local_argument(const struct cruller_kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        if (kernel->args[i].kind == CRULLER_ARG_LOCAL)
            return true;
    return false;
}

static value_list list_variables(struct pass_context *ctx)
{
    value_list variables = {0};

    for (LLVMValueRef each = LLVMGetFirstGlobal(ctx->module); each; each = LLVMGetNextGlobal(each)) {
        if (space_of(each) != SPACE_LOCAL)
            continue;
        foreach_use (use, each) {
            if (LLVMIsAInstruction(LLVMGetUser(use)) && function_of(LLVMGetUser(use)) == ctx->function) {
                vec_push(&ctx->scratch, &variables, each);
                break;
            }
        }
    }
    return variables;
}

/* A group gets a power of two. This allows for the worst gaps between variables. */
static uint64_t spare_bytes(const struct pass_context *ctx, const value_list *variables)
{
    uint64_t bytes = 0, gaps = 0;

    vec_foreach (variable, variables) {
        bytes += LLVMABISizeOfType(ctx->layout, LLVMGlobalGetValueType(*variable));
        gaps += LLVMPreferredAlignmentOfGlobal(ctx->layout, *variable);
    }

    uint64_t given = UINT64_C(1) << log2_ceil(MAX(bytes, 1));
    return given - MIN(given, bytes + gaps);
}

void pad_local_arrays(struct pass_context *ctx)
{
    if (takes_local_argument(ctx->kernel))
        return;

    value_list variables = list_variables(ctx);
    uint64_t spare = spare_bytes(ctx, &variables);
    vec_foreach (variable, &variables) {
        LLVMTypeRef type = LLVMGlobalGetValueType(*variable);

        if (!type_is(type, LLVMArrayTypeKind))
            continue;

        struct array array = {.variable = *variable,
                              .element_bytes = LLVMABISizeOfType(ctx->layout, LLVMGetElementType(type)),
                              .count = member_count(type)};
        if (array.element_bytes && array.element_bytes % CONFLICTING_BYTES == 0 &&
            array.count * PADDING <= spare && find_accesses(ctx, &array) && array.is_indexed) {
            pad(ctx, &array);
            spare -= array.count * PADDING;
        }
    }
}
