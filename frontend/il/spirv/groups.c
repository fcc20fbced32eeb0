/* The instructions of work-groups and sub-groups. */
#include "frontend/il/spirv/reader.h"

const char *take_group_name(struct reader *r)
{
    uint64_t scope = take_constant(r);

    require(r, scope == SpvScopeWorkgroup || scope == SpvScopeSubgroup,
            "the scope must be Workgroup or Subgroup");
    return scope == SpvScopeWorkgroup ? "work_group" : "sub_group";
}

/* The detail of the rules here. */
enum { IS_SIGNED = 1, IS_NON_UNIFORM = 2, HAS_INDEX = 4, HAS_NO_SCOPE = 8 };

/* OpenCL C has ints for bools. */
static struct operand take_data(struct reader *r, const struct rule *rule)
{
    LLVMValueRef value = take_kind(r, BOOLS | NUMBERS);

    if (kind_of(LLVMTypeOf(value)) != BOOLS)
        return (struct operand){.value = value, .is_signed = rule->detail & IS_SIGNED};
    return (struct operand)SIGNED(
        build_resize(r->ctx, value, with_int_lanes(r->ctx, LLVMTypeOf(value), 32), false));
}

static LLVMValueRef build_group_call(struct reader *r, const char *name, const struct operand *operands,
                                     unsigned count)
{
    LLVMTypeRef type = result_type(r, BOOLS | NUMBERS);

    if (kind_of(type) != BOOLS)
        return build_builtin(r->ctx, name, type, operands, count);
    return build_from_int(r, build_builtin(r->ctx, name, with_int_lanes(r->ctx, type, 32), operands, count));
}

/* Up to two values, and then perhaps a lane's index. */
READER(read_plain)
{
    const char *group = rule->detail & HAS_NO_SCOPE ? "intel_sub_group" : take_group_name(r);
    struct operand operands[3];
    unsigned count = 0;

    while (count < 2 && r->end - r->next > (rule->detail & HAS_INDEX ? 1 : 0))
        operands[count++] = take_data(r, rule);
    if (rule->detail & HAS_INDEX)
        operands[count++] = (struct operand)UNSIGNED(take_integer(r, r->ctx->i32));
    return build_group_call(r, arena_printf(r->arena, "%s_%s", group, rule->name), operands, count);
}

READER(read_broadcast)
{
    const char *group = take_group_name(r);
    struct operand operands[4] = {take_data(r, rule)};
    LLVMValueRef id = take_kind(r, INTEGERS);
    unsigned axes = lane_count(LLVMTypeOf(id));

    require(r, axes <= 3, "the local id has more than three components");
    for (unsigned i = 0; i < axes; i++)
        operands[1 + i] = (struct operand)UNSIGNED(build_resize(
            r->ctx, build_get_lane(r->ctx, id, i), *group == 'w' ? r->ctx->i64 : r->ctx->i32, false));
    return build_group_call(r, arena_printf(r->arena, "%s_broadcast", group), operands, 1 + axes);
}

static uint32_t take_operation(struct reader *r, SpvGroupOperation last)
{
    uint32_t operation = take_word(r);

    require(r, operation <= last, "the group operation is not supported");
    return operation;
}

READER(read_collective)
{
    static const char *const operations[] = {"reduce", "scan_inclusive", "scan_exclusive",
                                             "clustered_reduce"};
    const char *group = take_group_name(r);
    uint32_t operation = take_operation(r, SpvGroupOperationClusteredReduce);
    bool is_clustered = operation == SpvGroupOperationClusteredReduce;
    struct operand operands[2] = {take_data(r, rule)};

    if (is_clustered)
        operands[1] = (struct operand)UNSIGNED(take_integer(r, r->ctx->i32));
    return build_group_call(r,
                            arena_printf(r->arena, "%s_%s%s_%s", group,
                                         rule->detail & IS_NON_UNIFORM && !is_clustered ? "non_uniform_" : "",
                                         operations[operation], rule->name),
                            operands, is_clustered ? 2 : 1);
}

READER(read_bit_count)
{
    static const char *const names[] = {"bit_count", "inclusive_scan", "exclusive_scan"};
    const char *group = take_group_name(r), *name = names[take_operation(r, SpvGroupOperationExclusiveScan)];

    return build_group_call(r, arena_printf(r->arena, "%s_ballot_%s", group, name),
                            OPERANDS(take_data(r, rule)));
}

READER(read_rotation)
{
    const char *group = take_group_name(r);
    struct operand value = take_data(r, rule);
    struct operand delta = SIGNED(take_integer(r, r->ctx->i32));

    if (!has_more(r))
        return build_group_call(r, arena_printf(r->arena, "%s_rotate", group), OPERANDS(value, delta));
    return build_group_call(r, arena_printf(r->arena, "%s_clustered_rotate", group),
                            OPERANDS(value, delta, UNSIGNED(take_integer(r, r->ctx->i32))));
}

/* `kind` is "block" or "media_block". */
static LLVMValueRef build_block_call(struct reader *r, const char *kind, LLVMTypeRef data,
                                     const struct operand *operands, unsigned count)
{
    static const char *const suffixes[] = {"_uc", "_us", "_ui", "_ul"};
    bool reads = r->type;
    const char *name = arena_printf(r->arena, "intel_sub_group_%s_%s%s%.0u", kind, reads ? "read" : "write",
                                    suffixes[log2_floor(int_width(lane_type(data)) / 8)],
                                    is_vector(data) ? lane_count(data) : 0);

    return build_builtin(r->ctx, name, reads ? data : LLVMVoidTypeInContext(r->ctx->llvm), operands, count);
}

/* Of a buffer, or of an image at some coordinates. */
READER(read_block)
{
    const struct entry *memory = take_entry(r);
    bool reads = r->type;
    struct operand operands[3] = {UNSIGNED(memory->value)};
    unsigned count = 1;

    if (memory->type->op == SpvOpTypePointer) {
        operands[0].pointee = pointee_of(r, memory->type)->llvm;
        operands[0].points = reads ? POINTS_CONST : POINTS_PLAIN;
    } else {
        operands[count++] = (struct operand)SIGNED(take_kind(r, INTEGERS));
    }
    if (!reads)
        operands[count++] = (struct operand)UNSIGNED(take_kind(r, INTEGERS));

    LLVMTypeRef data = reads ? result_type(r, INTEGERS) : LLVMTypeOf(operands[count - 1].value);
    return build_block_call(r, "block", data, operands, count);
}

READER(read_media_block)
{
    struct operand image = UNSIGNED(take_value(r));
    struct operand place = SIGNED(take_kind(r, INTEGERS));
    struct operand width = SIGNED(take_integer(r, r->ctx->i32));
    struct operand height = SIGNED(take_integer(r, r->ctx->i32));

    if (r->type)
        return build_block_call(r, "media_block", result_type(r, INTEGERS),
                                OPERANDS(place, width, height, image));

    struct operand data = UNSIGNED(take_kind(r, INTEGERS));
    return build_block_call(r, "media_block", LLVMTypeOf(data.value),
                            OPERANDS(place, width, height, data, image));
}

#define PLAIN(op, detail, function) RULE(op, VALUE, read_plain, detail, function)
#define NON_UNIFORM(op, detail, function) \
    RULE(GroupNonUniform##op, VALUE, read_collective, IS_NON_UNIFORM | (detail), function)
#define COLLECTIVE(op, detail, function) \
    RULE(Group##op, VALUE, read_collective, detail, function), NON_UNIFORM(op, detail, function)

const struct rule group_rules[] = {
    PLAIN(GroupAll, 0, "all"),
    PLAIN(GroupAny, 0, "any"),
    RULE(GroupBroadcast, VALUE, read_broadcast),
    COLLECTIVE(IAdd, 0, "add"),
    COLLECTIVE(FAdd, 0, "add"),
    COLLECTIVE(FMin, 0, "min"),
    COLLECTIVE(UMin, 0, "min"),
    COLLECTIVE(SMin, IS_SIGNED, "min"),
    COLLECTIVE(FMax, 0, "max"),
    COLLECTIVE(UMax, 0, "max"),
    COLLECTIVE(SMax, IS_SIGNED, "max"),
    NON_UNIFORM(IMul, 0, "mul"),
    NON_UNIFORM(FMul, 0, "mul"),
    NON_UNIFORM(BitwiseAnd, 0, "and"),
    NON_UNIFORM(BitwiseOr, 0, "or"),
    NON_UNIFORM(BitwiseXor, 0, "xor"),
    NON_UNIFORM(LogicalAnd, 0, "logical_and"),
    NON_UNIFORM(LogicalOr, 0, "logical_or"),
    NON_UNIFORM(LogicalXor, 0, "logical_xor"),
    PLAIN(GroupNonUniformElect, 0, "elect"),
    PLAIN(GroupNonUniformAll, 0, "non_uniform_all"),
    PLAIN(GroupNonUniformAny, 0, "non_uniform_any"),
    PLAIN(GroupNonUniformAllEqual, 0, "non_uniform_all_equal"),
    PLAIN(GroupNonUniformBroadcast, HAS_INDEX, "non_uniform_broadcast"),
    PLAIN(GroupNonUniformBroadcastFirst, 0, "broadcast_first"),
    PLAIN(GroupNonUniformBallot, 0, "ballot"),
    PLAIN(GroupNonUniformInverseBallot, 0, "inverse_ballot"),
    PLAIN(GroupNonUniformBallotBitExtract, HAS_INDEX, "ballot_bit_extract"),
    RULE(GroupNonUniformBallotBitCount, VALUE, read_bit_count),
    PLAIN(GroupNonUniformBallotFindLSB, 0, "ballot_find_lsb"),
    PLAIN(GroupNonUniformBallotFindMSB, 0, "ballot_find_msb"),
    PLAIN(GroupNonUniformShuffle, HAS_INDEX, "shuffle"),
    PLAIN(GroupNonUniformShuffleXor, HAS_INDEX, "shuffle_xor"),
    PLAIN(GroupNonUniformShuffleUp, HAS_INDEX, "shuffle_up"),
    PLAIN(GroupNonUniformShuffleDown, HAS_INDEX, "shuffle_down"),
    RULE(GroupNonUniformRotateKHR, VALUE, read_rotation),
    PLAIN(SubgroupShuffleINTEL, HAS_NO_SCOPE | HAS_INDEX, "shuffle"),
    PLAIN(SubgroupShuffleDownINTEL, HAS_NO_SCOPE | HAS_INDEX, "shuffle_down"),
    PLAIN(SubgroupShuffleUpINTEL, HAS_NO_SCOPE | HAS_INDEX, "shuffle_up"),
    PLAIN(SubgroupShuffleXorINTEL, HAS_NO_SCOPE | HAS_INDEX, "shuffle_xor"),
    RULE(SubgroupBlockReadINTEL, VALUE, read_block),
    RULE(SubgroupBlockWriteINTEL, ACTION, read_block),
    RULE(SubgroupImageBlockReadINTEL, VALUE, read_block),
    RULE(SubgroupImageBlockWriteINTEL, ACTION, read_block),
    RULE(SubgroupImageMediaBlockReadINTEL, VALUE, read_media_block),
    RULE(SubgroupImageMediaBlockWriteINTEL, ACTION, read_media_block),
    {0},
};
