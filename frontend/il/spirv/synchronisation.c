/* Barriers, atomics and asynchronous copies. Every memory scope gets the widest that the device has. */
#include "frontend/il/spirv/reader.h"
#include "llvm/images.h"

enum {
    ALL_MEMORY = SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsCrossWorkgroupMemoryMask |
                 SpvMemorySemanticsImageMemoryMask
};

/* The strongest, if they are not known before the program runs. */
static uint32_t take_semantics(struct reader *r)
{
    LLVMValueRef semantics = take_integer(r, r->ctx->i32);

    return LLVMIsAConstantInt(semantics) ? LLVMConstIntGetZExtValue(semantics)
                                         : ALL_MEMORY | SpvMemorySemanticsSequentiallyConsistentMask;
}

static uint32_t take_scope_and_semantics(struct reader *r)
{
    take_integer(r, r->ctx->i32);
    return take_semantics(r);
}

READER(read_barrier)
{
    const char *name =
        r->op == SpvOpControlBarrier ? arena_printf(r->arena, "%s_barrier", take_group_name(r)) : "mem_fence";
    uint32_t semantics = take_scope_and_semantics(r);

    return build_fence(r->ctx, name,
                       (semantics & SpvMemorySemanticsWorkgroupMemoryMask ? FENCE_LOCAL : 0) |
                           (semantics & SpvMemorySemanticsCrossWorkgroupMemoryMask ? FENCE_GLOBAL : 0) |
                           (semantics & SpvMemorySemanticsImageMemoryMask ? FENCE_IMAGE : 0));
}

static enum memory_order order_for(uint32_t semantics)
{
    if (semantics & SpvMemorySemanticsSequentiallyConsistentMask)
        return ORDER_SEQ_CST;
    if (semantics & SpvMemorySemanticsAcquireReleaseMask)
        return ORDER_ACQ_REL;
    if (semantics & SpvMemorySemanticsAcquireMask)
        return ORDER_ACQUIRE;
    return semantics & SpvMemorySemanticsReleaseMask ? ORDER_RELEASE : ORDER_RELAXED;
}

static struct atomic take_atomic(struct reader *r)
{
    const struct entry *pointer = take_pointer(r);
    LLVMTypeRef type = pointee_of(r, pointer->type)->llvm;

    require(r, kind_of(type) & NUMBERS && !is_vector(type) && type_bits(r->ctx, type) >= 32,
            "only numbers of 32 or 64 bits can be atomic");
    return (struct atomic){pointer->value, type, false, order_for(take_scope_and_semantics(r))};
}

/* The detail of an atomic tells its operand. */
enum { GIVEN, GIVEN_SIGNED, NO_VALUE, ZERO, ONE };

READER(read_atomic)
{
    struct atomic atomic = take_atomic(r);
    LLVMValueRef value = NULL;

    atomic.is_signed = rule->detail == GIVEN_SIGNED;
    if (rule->detail < NO_VALUE) {
        value = take_value_of(r, atomic.type);
    } else if (rule->detail > NO_VALUE) {
        require(r, kind_of(atomic.type) == INTEGERS, "the pointer's target must be an integer");
        value = const_int(atomic.type, rule->detail == ONE);
    }
    value = build_atomic_builtin(r->ctx, rule->name, atomic, value);
    return r->op == SpvOpAtomicFlagTestAndSet ? build_from_int(r, value) : value;
}

READER(read_compare_exchange)
{
    struct atomic atomic = take_atomic(r);

    take_semantics(r); /* Those of a failure are never the stronger. */

    LLVMValueRef desired = take_value_of(r, atomic.type);
    return build_compare_exchange(r->ctx, atomic, take_value_of(r, atomic.type), desired);
}

static struct operand take_elements(struct reader *r, bool is_const)
{
    const struct entry *pointer = take_pointer(r);

    return (struct operand){.value = pointer->value,
                            .pointee = pointer->type->element->llvm,
                            .points = is_const ? POINTS_CONST : POINTS_PLAIN};
}

static void take_work_group(struct reader *r)
{
    require(r, take_constant(r) == SpvScopeWorkgroup, "the scope must be Workgroup");
}

READER(read_copy)
{
    LLVMTypeRef event = opaque_type(r->ctx, "spirv.Event");

    take_work_group(r);

    struct operand to = take_elements(r, false), from = take_elements(r, true);
    LLVMValueRef count = take_integer(r, r->ctx->i64), stride = take_integer(r, r->ctx->i64);
    return build_builtin(
        r->ctx, "async_work_group_strided_copy", event,
        OPERANDS(to, from, UNSIGNED(count), UNSIGNED(stride), UNSIGNED(take_value_of(r, event))));
}

READER(read_wait)
{
    take_work_group(r);

    LLVMValueRef count = take_integer(r, r->ctx->i32);
    return build_builtin(r->ctx, "wait_group_events", LLVMVoidTypeInContext(r->ctx->llvm),
                         OPERANDS(SIGNED(count), take_elements(r, false)));
}

#define ATOMIC(op, operand, function) RULE(Atomic##op, VALUE, read_atomic, operand, function)

const struct rule synchronisation_rules[] = {
    RULE(ControlBarrier, ACTION, read_barrier),
    RULE(MemoryBarrier, ACTION, read_barrier),
    ATOMIC(Load, NO_VALUE, "load"),
    ATOMIC(Exchange, GIVEN, "exchange"),
    ATOMIC(IIncrement, ONE, "fetch_add"),
    ATOMIC(IDecrement, ONE, "fetch_sub"),
    ATOMIC(IAdd, GIVEN, "fetch_add"),
    ATOMIC(ISub, GIVEN, "fetch_sub"),
    ATOMIC(SMin, GIVEN_SIGNED, "fetch_min"),
    ATOMIC(UMin, GIVEN, "fetch_min"),
    ATOMIC(SMax, GIVEN_SIGNED, "fetch_max"),
    ATOMIC(UMax, GIVEN, "fetch_max"),
    ATOMIC(And, GIVEN, "fetch_and"),
    ATOMIC(Or, GIVEN, "fetch_or"),
    ATOMIC(Xor, GIVEN, "fetch_xor"),
    ATOMIC(FlagTestAndSet, ONE, "exchange"),
    RULE(AtomicStore, ACTION, read_atomic, GIVEN, "store"),
    RULE(AtomicFlagClear, ACTION, read_atomic, ZERO, "store"),
    RULE(AtomicCompareExchange, VALUE, read_compare_exchange),
    RULE(AtomicCompareExchangeWeak, VALUE, read_compare_exchange),
    RULE(GroupAsyncCopy, VALUE, read_copy),
    RULE(GroupWaitEvents, ACTION, read_wait),
    {0},
};
