/* Variables, loads, stores and addresses. */
#include "frontend/il/spirv/reader.h"

static unsigned checked_alignment(struct reader *r, uint64_t alignment)
{
    require(r, is_pow2(alignment) && alignment <= 1 << 20, "an alignment must be a power of two, up to 2^20");
    return alignment;
}

unsigned stated_alignment(struct reader *r, const struct entry *entry)
{
    const uint32_t *literal = entry->decorations[ALIGNMENT], *id = entry->decorations[ALIGNMENT_ID];

    return checked_alignment(r, literal ? *literal : id ? constant_of(r, entry_of(r, *id)) : 1);
}

static const char *built_in_function(struct reader *r, uint32_t built_in)
{
    static const struct {
        SpvBuiltIn built_in;
        char name[28];
    } functions[] = {
        {SpvBuiltInNumWorkgroups, "get_num_groups"},
        {SpvBuiltInWorkgroupSize, "get_local_size"},
        {SpvBuiltInWorkgroupId, "get_group_id"},
        {SpvBuiltInLocalInvocationId, "get_local_id"},
        {SpvBuiltInGlobalInvocationId, "get_global_id"},
        {SpvBuiltInGlobalSize, "get_global_size"},
        {SpvBuiltInEnqueuedWorkgroupSize, "get_enqueued_local_size"},
        {SpvBuiltInGlobalOffset, "get_global_offset"},
        {SpvBuiltInLocalInvocationIndex, "get_local_linear_id"},
        {SpvBuiltInGlobalLinearId, "get_global_linear_id"},
        {SpvBuiltInWorkDim, "get_work_dim"},
        {SpvBuiltInSubgroupSize, "get_sub_group_size"},
        {SpvBuiltInSubgroupMaxSize, "get_max_sub_group_size"},
        {SpvBuiltInNumSubgroups, "get_num_sub_groups"},
        {SpvBuiltInNumEnqueuedSubgroups, "get_enqueued_num_sub_groups"},
        {SpvBuiltInSubgroupId, "get_sub_group_id"},
        {SpvBuiltInSubgroupLocalInvocationId, "get_sub_group_local_id"},
        {SpvBuiltInSubgroupEqMask, "get_sub_group_eq_mask"},
        {SpvBuiltInSubgroupGeMask, "get_sub_group_ge_mask"},
        {SpvBuiltInSubgroupGtMask, "get_sub_group_gt_mask"},
        {SpvBuiltInSubgroupLeMask, "get_sub_group_le_mask"},
        {SpvBuiltInSubgroupLtMask, "get_sub_group_lt_mask"},
    };

    for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
        if (functions[i].built_in == built_in)
            return functions[i].name;
    fail_unsupported(r, "built-in variable", spirv_built_ins, built_in);
}

LLVMValueRef build_built_in_axis(struct reader *r, uint32_t built_in, LLVMValueRef axis, LLVMTypeRef type)
{
    const char *name = built_in_function(r, built_in);

    return build_resize(r->ctx, build_pure_builtin(r->ctx, name, r->ctx->i64, OPERANDS(UNSIGNED(axis))), type,
                        false);
}

/* Each function that reads one gets a private copy. */
LLVMValueRef build_built_in_variable(struct reader *r, const struct entry *variable)
{
    struct pass_context *ctx = r->ctx;
    uint32_t built_in = *variable->decorations[BUILT_IN];
    LLVMTypeRef type = variable->type->element->llvm;
    LLVMValueRef value = LLVMGetPoison(type), copy = build_variable(ctx, type);

    require(r, kind_of(type) == INTEGERS, "a built-in variable must hold integers");
    if (lane_count(type) != 3)
        value = build_pure_builtin(ctx, built_in_function(r, built_in), type, NULL, 0);
    for (unsigned axis = 0; axis < 3 && lane_count(type) == 3; axis++)
        value = build_set_lane(ctx, value, axis,
                               build_built_in_axis(r, built_in, const_int(ctx->i32, axis), lane_type(type)));
    LLVMBuildStore(r->builder, value, copy);
    return copy;
}

static LLVMValueRef add_global(struct reader *r, LLVMTypeRef type, unsigned space, LLVMValueRef initializer)
{
    LLVMLinkage linkage;
    const char *name = symbol_name(r, r->result, &linkage);
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(r->ctx->module, type, name, space);

    if (!initializer && space == SPACE_LOCAL)
        initializer = LLVMGetUndef(type);
    else if (!initializer && !has_linkage(r->result, SpvLinkageTypeImport))
        initializer = LLVMConstNull(type);
    if (initializer)
        LLVMSetInitializer(variable, initializer);
    LLVMSetLinkage(variable, linkage);
    LLVMSetGlobalConstant(variable, space == SPACE_CONSTANT || r->result->decorations[CONSTANT]);
    return variable;
}

READER(read_variable)
{
    LLVMTypeRef type = pointee_of(r, r->type)->llvm;
    uint32_t storage = take_word(r);
    unsigned space = address_space(r, storage);
    LLVMValueRef initializer = has_more(r) ? take_value_of(r, type) : NULL;

    if (r->result->decorations[BUILT_IN]) {
        r->result->type = r->type;
        return NULL;
    }
    require(r, storage != SpvStorageClassInput, "an Input variable must be built in");
    require(r, (storage == SpvStorageClassFunction) == r->is_in_block,
            "variables in functions, and no others, must have the storage class Function");

    LLVMValueRef variable =
        r->is_in_block ? build_variable(r->ctx, type) : add_global(r, type, space, initializer);
    LLVMSetAlignment(variable,
                     MAX(stated_alignment(r, r->result), LLVMABIAlignmentOfType(r->ctx->layout, type)));
    if (r->is_in_block && initializer)
        LLVMBuildStore(r->builder, initializer, variable);
    return variable;
}

static struct access natural_access(struct reader *r, const struct entry *pointer)
{
    const struct type *pointee = pointer->type->element;
    bool is_natural = pointee->scalars && !pointer->is_packed;

    return (struct access){pointer->value,
                           is_natural ? LLVMABIAlignmentOfType(r->ctx->layout, pointee->llvm) : 1,
                           pointer->decorations[VOLATILE]};
}

static struct access take_access(struct reader *r, struct access access)
{
    uint32_t mask = has_more(r) ? take_word(r) : 0;

    require(r,
            !(mask &
              ~(SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask)),
            "a memory operand is not supported");
    access.is_volatile |= mask & SpvMemoryAccessVolatileMask;

    uint32_t alignment = mask & SpvMemoryAccessAlignedMask ? take_word(r) : 0;
    if (alignment)
        access.alignment = checked_alignment(r, alignment);
    return access;
}

READER(read_load)
{
    const struct entry *pointer = take_pointer(r);

    if (pointer->op == SpvOpVariable)
        r->result->loaded_built_in = pointer->decorations[BUILT_IN];
    return build_load(r->ctx, pointee_of(r, pointer->type)->llvm, take_access(r, natural_access(r, pointer)));
}

READER(read_store)
{
    const struct entry *pointer = take_pointer(r);
    LLVMValueRef value = take_value_of(r, pointee_of(r, pointer->type)->llvm);

    return build_store(r->ctx, value, take_access(r, natural_access(r, pointer)));
}

READER(read_copy)
{
    enum { IS_VOLATILE = 3 }; /* Among the arguments of llvm.memcpy. */
    const struct entry *to = take_pointer(r), *from = take_pointer(r);
    LLVMValueRef size =
        r->op == SpvOpCopyMemorySized
            ? take_integer(r, r->ctx->i64)
            : const_int(r->ctx->i64, LLVMABISizeOfType(r->ctx->layout, pointee_of(r, to->type)->llvm));
    const uint32_t *first_operands = r->next;
    struct access target = take_access(r, natural_access(r, to));

    /* Without operands of its own, the source shares those of the target. */
    if (!has_more(r))
        r->next = first_operands;

    struct access source = take_access(r, natural_access(r, from));
    LLVMValueRef copy =
        LLVMBuildMemCpy(r->builder, to->value, target.alignment, from->value, source.alignment, size);
    LLVMSetOperand(copy, IS_VOLATILE, const_int(r->ctx->i1, target.is_volatile || source.is_volatile));
    return NULL;
}

static LLVMValueRef take_index(struct reader *r)
{
    const struct entry *index = take_entry(r);

    require(r, index->type->op == SpvOpTypeInt, "an index must be an integer");
    return build_resize(r->ctx, index->value, r->ctx->i64, true);
}

enum { HAS_ELEMENT = 1, IN_BOUNDS = 2 };

READER(read_access_chain)
{
    const struct entry *base = take_pointer(r);
    const struct type *pointee = pointee_of(r, base->type), *type = pointee;
    value_list indices = {0};

    r->result->is_packed = base->is_packed;
    vec_push(r->arena, &indices, rule->detail & HAS_ELEMENT ? take_index(r) : const_int(r->ctx->i64, 0));
    while (has_more(r)) {
        if (type->op == SpvOpTypeStruct) {
            uint64_t member = take_constant(r);

            require(r, member < type->count, "the struct has no such member");
            vec_push(r->arena, &indices, const_int(r->ctx->i32, member));
            r->result->is_packed |= LLVMIsPackedStruct(type->llvm);
            type = type->members[member];
        } else {
            require(r, type->op == SpvOpTypeArray || type->op == SpvOpTypeVector,
                    "there are too many indices");
            vec_push(r->arena, &indices, take_index(r));
            type = type->element;
        }
    }
    return (rule->detail & IN_BOUNDS ? LLVMBuildInBoundsGEP2 : LLVMBuildGEP2)(
        r->builder, pointee->llvm, base->value, indices.items, indices.count, "");
}

READER(read_pointer_comparison)
{
    LLVMValueRef first = take_pointer(r)->value;

    return build_compare(r->ctx, rule->detail, first, take_value_of(r, LLVMTypeOf(first)));
}

static LLVMValueRef size_of(struct reader *r, const struct type *pointer, LLVMTypeRef type)
{
    return const_int(type, LLVMABISizeOfType(r->ctx->layout, pointee_of(r, pointer)->llvm));
}

READER(read_pointer_difference)
{
    struct pass_context *ctx = r->ctx;
    const struct entry *first = take_pointer(r);
    LLVMValueRef second = build_as_int(ctx, take_value_of(r, LLVMTypeOf(first->value)));
    LLVMValueRef bytes = build_op(ctx, LLVMSub, build_as_int(ctx, first->value), second);

    require(r, r->type->op == SpvOpTypeInt, "the result must be an integer");
    return build_resize(ctx, LLVMBuildExactSDiv(r->builder, bytes, size_of(r, first->type, ctx->i64), ""),
                        r->type->llvm, true);
}

READER(read_size)
{
    return size_of(r, take_pointer(r)->type, result_type(r, INTEGERS));
}

const struct rule memory_rules[] = {
    RULE(Variable, IN_MODULE | VALUE, read_variable),
    RULE(Load, VALUE, read_load),
    RULE(Store, ACTION, read_store),
    RULE(CopyMemory, ACTION, read_copy),
    RULE(CopyMemorySized, ACTION, read_copy),
    RULE(AccessChain, PURE, read_access_chain),
    RULE(InBoundsAccessChain, PURE, read_access_chain, IN_BOUNDS),
    RULE(PtrAccessChain, PURE, read_access_chain, HAS_ELEMENT),
    RULE(InBoundsPtrAccessChain, PURE, read_access_chain, HAS_ELEMENT | IN_BOUNDS),
    RULE(PtrEqual, VALUE, read_pointer_comparison, LLVMIntEQ),
    RULE(PtrNotEqual, VALUE, read_pointer_comparison, LLVMIntNE),
    RULE(PtrDiff, VALUE, read_pointer_difference),
    RULE(SizeOf, PURE | IN_MODULE, read_size),
    RULE(LifetimeStart, ACTION, ignore),
    RULE(LifetimeStop, ACTION, ignore),
    {0},
};
