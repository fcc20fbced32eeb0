#include "ir/stored/stored.h"

#include "utests/ir/expect.h"

#define SAMPLE                                                                                        \
    "%x = payload.32 index=1; %id = local_id.16 axis=1; %i = zext.32 %id bits=16; jump b1;"           \
    "b1: from b0, b1; %k = phi.32 0xffffffff:32, %next; %t = load.tuple %k space=5 bytes=8 volatile;" \
    "%v = extract.32 %t index=1; %next = fadd.32 %v, %i relaxed finite; %c = ult.bool %next, %x;"     \
    "branch %c, b1, b2; b2: from b1; store %i, %next space=5 bytes=4; return"

static struct cruller_arg args[] = {{.kind = CRULLER_ARG_GLOBAL}, {.kind = CRULLER_ARG_VALUE, .size = 4}};
static struct text stored, messages;

static struct ir_unit *store(const char *source)
{
    struct ir_unit *unit = parse_unit(source);

    unit->width = 16;
    unit->flush_denormals = true;
    unit->kernel->private_bytes = 300;
    text_free(&stored);
    ir_store(unit, &stored);
    return unit;
}

static struct ir_unit *load(size_t size)
{
    struct ir_unit *unit = arena_new(test_arena(), struct ir_unit);

    *unit = (struct ir_unit){.arena = test_arena(), .kernel = arena_new(test_arena(), struct cruller_kernel)};
    unit->kernel->args = args;
    unit->kernel->arg_count = ARRAY_SIZE(args);
    text_free(&messages);
    return ir_load(unit, arena_copy(test_arena(), stored.data, size), size, &messages) ? unit : NULL;
}

static void expect_refusal(const char *reason)
{
    ck_assert_ptr_null(load(stored.length));
    ck_assert_msg(strstr(text_string(&messages), reason), "%s", text_string(&messages));
}

/* Each load turns the order of the leaves round. */
TEST(a_unit_survives_two_round_trips)
{
    struct ir_unit *unit = store(SAMPLE), *copy = load(stored.length);

    ck_assert_msg(copy, "%s", text_string(&messages));
    text_free(&stored);
    ir_store(copy, &stored);
    copy = load(stored.length);
    ck_assert(copy->width == 16 && copy->flush_denormals && copy->kernel->private_bytes == 300);
    ck_assert(copy->functions.items[0]->floats_are_settled);
    ck_assert_str_eq(print_ir(copy->functions.items[0]), print_ir(unit->functions.items[0]));
}

TEST(operations_are_known_by_name)
{
    store(SAMPLE);
    memcpy(memmem(stored.data, stored.length, "fadd", 4), "fmul", 4);
    ck_assert_uint_eq(count_ops(load(stored.length)->functions.items[0], IR_FMUL, IR_B32), 1);

    memcpy(memmem(stored.data, stored.length, "fmul", 4), "fnew", 4);
    expect_refusal("operation 'fnew'");

    store(SAMPLE);
    memcpy(memmem(stored.data, stored.length, "space bytes", 11), "bytes space", 11);
    expect_refusal("operation 'load'");
}

TEST(every_cut_is_refused)
{
    store(SAMPLE);
    for (size_t size = 0; size < stored.length; size++)
        ck_assert_msg(!load(size) && messages.length, "cut at %zu", size);
}

#define LANES "%id = local_id.16; %i = zext.32 %id bits=16;"

static const char *const impossible[] = {
    "%r = payload.32 index=0" KEEP_32,
    "%r = payload.32 index=2" KEEP_32,
    "%r = group_id.32 axis=3" KEEP_32,
    "%r = parameter.32" KEEP_32,
    LANES "store %i, %i space=6 bytes=4; return",
    LANES "store %i, %i space=0 bytes=4; return",
    LANES "store %i, %i space=5 bytes=8; return",
    LANES "%t = load.tuple %i space=5 bytes=4; %r = extract.32 %t index=1" KEEP_32,
    LANES "%t = fetch.tuple %i image=0; %r = extract.32 %t" KEEP_32,
    LANES "%t = call.tuple %i subroutine=0; return",
    LANES "%r = atomic.32 %i, %i space=2" KEEP_32,
    LANES "%r = zext.32 %id bits=40" KEEP_32,
};

LOOP_TEST(what_names_nothing_in_the_kernel_is_refused, ARRAY_SIZE(impossible))
{
    store(impossible[_i]);
    expect_refusal("no kernel can have");
}
