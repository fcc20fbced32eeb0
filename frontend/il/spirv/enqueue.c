/* Pipes and device-side enqueue, as the calls that Clang makes for them. */
#include "frontend/il/spirv/reader.h"

static LLVMValueRef take_pointer_in(struct reader *r, unsigned space)
{
    return build_reinterpreted(r, take_value(r), LLVMPointerTypeInContext(r->ctx->llvm, space));
}

/* Either a value or a pointer to one is found in the wild. */
static LLVMValueRef take_range(struct reader *r)
{
    LLVMValueRef range = take_value(r);

    if (is_pointer(range))
        return range;

    LLVMValueRef copy = build_variable(r->ctx, LLVMTypeOf(range));
    LLVMBuildStore(r->builder, range, copy);
    return copy;
}

static LLVMValueRef take_block(struct reader *r)
{
    struct entry *function = take_function(r);

    map_set(r->arena, &r->blocks, function->value, function);
    return LLVMConstAddrSpaceCast(function->value, LLVMPointerTypeInContext(r->ctx->llvm, SPACE_GENERIC));
}

/* The sizes are integers, or the translator's pointers to them. */
static void take_local_sizes(struct reader *r, value_list *arguments)
{
    struct pass_context *ctx = r->ctx;
    uint32_t count = r->end - r->next;
    LLVMValueRef sizes = build_variable(ctx, LLVMArrayType2(ctx->i64, count));

    for (uint32_t i = 0; i < count; i++) {
        const struct entry *entry = take_entry(r);
        LLVMValueRef size =
            is_pointer(entry->value)
                ? LLVMBuildLoad2(r->builder, pointee_of(r, entry->type)->llvm, entry->value, "")
                : entry->value;

        require(r, int_width(LLVMTypeOf(size)), "a local size must be an integer");
        LLVMBuildStore(r->builder, build_resize(ctx, size, ctx->i64, false),
                       build_byte_offset(ctx, sizes, i * sizeof(uint64_t)));
    }
    vec_push(r->arena, arguments, const_int(ctx->i32, count));
    vec_push(r->arena, arguments, sizes);
}

static LLVMValueRef take_argument(struct reader *r, char letter)
{
    switch (letter) {
    case 'h':
        return take_value_of(r, r->ctx->i64);
    case 'G':
    case 'g':
        return take_pointer_in(r, letter == 'G' ? SPACE_GLOBAL : SPACE_GENERIC);
    case 'r':
        return take_range(r);
    case 'b':
        return take_block(r);
    default:
        return take_integer(r, r->ctx->i32);
    }
}

/* The name of a rule is the call's form: its result, its operands, a space and its name. The letters are: v
 * void, i int, h handle, G global pointer, g generic pointer, r range, b block, s scope, _ an int that is
 * left out, * local sizes. */
READER(read_call)
{
    struct pass_context *ctx = r->ctx;
    const char *form = rule->name, *name = strchr(form, ' ') + 1;
    value_list arguments = {0};

    for (const char *letter = form + 1; *letter != ' '; letter++) {
        if (*letter == 's')
            name = arena_printf(r->arena, "__%s_%s", take_group_name(r), name);
        else if (*letter == '_')
            take_value(r);
        else if (*letter == '*')
            take_local_sizes(r, &arguments);
        else
            vec_push(r->arena, &arguments, take_argument(r, *letter));
    }

    /* Clang mangles the others, and lower_handles looks no further than their names. */
    if (*name != '_')
        name = arena_printf(r->arena, "_Z%zu%s", strlen(name), name);

    bool is_test = r->op == SpvOpIsValidEvent || r->op == SpvOpIsValidReserveId;
    LLVMTypeRef type = *form == 'v'   ? LLVMVoidTypeInContext(ctx->llvm)
                       : *form == 'h' ? ctx->i64
                       : is_test      ? ctx->i1
                                      : ctx->i32;
    return build_call(ctx, name, type, arguments.items, arguments.count);
}

/* The struct has the number of axes, the offset, the global size and the local size. */
READER(read_range)
{
    static const unsigned members[] = {2, 3, 1};
    struct pass_context *ctx = r->ctx;
    LLVMTypeRef type = r->type->llvm, axes = LLVMArrayType2(ctx->i64, 3);
    bool is_range = r->type->op == SpvOpTypeStruct && r->type->count == 4 && member_type(type, 0) == ctx->i32;

    for (size_t i = 0; i < ARRAY_SIZE(members); i++)
        require(r, is_range && member_type(type, members[i]) == axes, "the result must be an ndrange_t");

    LLVMValueRef range = LLVMGetPoison(type);
    for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
        LLVMValueRef given = take_value(r), sizes = LLVMConstNull(axes);
        bool is_array = type_is(LLVMTypeOf(given), LLVMArrayTypeKind);
        uint64_t count = is_array ? member_count(LLVMTypeOf(given)) : 1;

        require(r, count <= 3, "a range has at most three axes");
        for (unsigned axis = 0; axis < count; axis++) {
            LLVMValueRef size = is_array ? LLVMBuildExtractValue(r->builder, given, axis, "") : given;

            require(r, int_width(LLVMTypeOf(size)), "a size must be an integer");
            sizes =
                LLVMBuildInsertValue(r->builder, sizes, build_resize(ctx, size, ctx->i64, false), axis, "");
        }
        range = LLVMBuildInsertValue(r->builder, range, sizes, members[i], "");
        if (i == 0)
            range = LLVMBuildInsertValue(r->builder, range, const_int(ctx->i32, count), 0, "");
    }
    return range;
}

#define CALL(op, form) RULE(op, VALUE, read_call, .name = form)
#define VOID_CALL(op, form) RULE(op, ACTION, read_call, .name = "v" form)

const struct rule enqueue_rules[] = {
    CALL(ReadPipe, "iGgii __read_pipe_2"),
    CALL(WritePipe, "iGgii __write_pipe_2"),
    CALL(ReservedReadPipe, "iGhigii __read_pipe_4"),
    CALL(ReservedWritePipe, "iGhigii __write_pipe_4"),
    CALL(ReserveReadPipePackets, "hGiii __reserve_read_pipe"),
    CALL(ReserveWritePipePackets, "hGiii __reserve_write_pipe"),
    VOID_CALL(CommitReadPipe, "Ghii __commit_read_pipe"),
    VOID_CALL(CommitWritePipe, "Ghii __commit_write_pipe"),
    CALL(IsValidReserveId, "ih is_valid_reserve_id"),
    CALL(GetNumPipePackets, "iGii __get_pipe_num_packets_ro"),
    CALL(GetMaxPipePackets, "iGii __get_pipe_max_packets_ro"),
    CALL(GroupReserveReadPipePackets, "hsGiii reserve_read_pipe"),
    CALL(GroupReserveWritePipePackets, "hsGiii reserve_write_pipe"),
    VOID_CALL(GroupCommitReadPipe, "sGhii commit_read_pipe"),
    VOID_CALL(GroupCommitWritePipe, "sGhii commit_write_pipe"),
    CALL(EnqueueMarker, "ihigg enqueue_marker"),
    CALL(EnqueueKernel, "ihiriggbg__* __enqueue_kernel_events_varargs"),
    CALL(GetKernelNDrangeSubGroupCount, "irbg__ __get_kernel_sub_group_count_for_ndrange_impl"),
    CALL(GetKernelNDrangeMaxSubGroupSize, "irbg__ __get_kernel_max_sub_group_size_for_ndrange_impl"),
    CALL(GetKernelWorkGroupSize, "ibg__ __get_kernel_work_group_size_impl"),
    CALL(GetKernelPreferredWorkGroupSizeMultiple,
         "ibg__ __get_kernel_preferred_work_group_size_multiple_impl"),
    VOID_CALL(RetainEvent, "h retain_event"),
    VOID_CALL(ReleaseEvent, "h release_event"),
    CALL(CreateUserEvent, "h create_user_event"),
    CALL(IsValidEvent, "ih is_valid_event"),
    VOID_CALL(SetUserEventStatus, "hi set_user_event_status"),
    VOID_CALL(CaptureEventProfilingInfo, "hiG capture_event_profiling_info"),
    CALL(GetDefaultQueue, "h get_default_queue"),
    RULE(BuildNDRange, VALUE, read_range),
    {0},
};
