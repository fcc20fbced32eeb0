/* Control flow without goto. */
#include "backend/mir/mir.h"
#include "utests/backend/expect.h"

#define TESTS LOADED "%c = eq.bool %u, 1:32; %d = eq.bool %v, 2:32; %same = eq.bool %x, 3:32;"
#define WORK "store %a, %u space=6 bytes=4;"
#define COUNT(latch) "%n = phi.32 0:32, %m; %m = add.32 %n, 1:32; %more = ult.bool %m, " latch ";"

static bool is_marking(const struct gen_inst *inst)
{
    return inst->op == GEN_MOV && inst->dst.nr == MIR_MARKS_REGISTER && inst->src->file == GEN_IMM;
}

/* The branches and messages, and the instructions that set and test the marks. */
static const char *flow_of(struct code code)
{
    const char *flow = "";

    vec_foreach (inst, &code.insts) {
        if (is_marking(inst))
            flow = arena_printf(test_arena(), "%s mark%u", flow, (unsigned)inst->src->imm);
        else if (inst->op == GEN_CMP && inst->src->nr == MIR_MARKS_REGISTER)
            flow = joined(flow, " ", "test");
        else if (gen_opcodes[inst->op].form != GEN_FORM_BASIC)
            flow = joined(flow, " ", gen_opcodes[inst->op].name);
    }
    return flow + 1;
}

static const struct {
    const char *source, *flow;
} shapes[] = {
    {"branch %c, b1, b2; b1: from b0;" WORK "jump b2; b2: from b0, b1; return", "send if send endif send"},
    {"branch %same, b1, b2; b1: from b0;" WORK "jump b2; b2: from b0, b1; return", "send jmpi send send"},
    {"branch %c, b1, b2; b1: from b0;" WORK "jump b3; b2: from b0;" WORK "jump b3; b3: from b1, b2; return",
     "send if send else send endif send"},

    /* An `if` within the first side goes straight to the end. */
    {"branch %c, b1, b3; b1: from b0; branch %d, b2, b4; b2: from b1;" WORK "jump b4; b3: from b0;" WORK
     "jump b4; b4: from b1, b2, b3; return",
     "send if if send endif else send endif send"},

    /* if (c && d) ... else ...: the second side has two ways in. */
    {"branch %c, b1, b3; b1: from b0; branch %d, b2, b3; b2: from b1;" WORK "jump b4; b3: from b0, b1;" WORK
     "jump b4; b4: from b2, b3; return",
     "mark0 send if if send mark4 endif endif test if send endif send"},

    {"jump b1; b1: from b0, b1;" COUNT("%x") WORK "branch %more, b1, b2; b2: from b1; return",
     "send send jmpi send"},
    {"jump b1; b1: from b0, b1;" COUNT("%u") WORK "branch %more, b1, b2; b2: from b1; return",
     "send send while send"},
    {"jump b1; b1: from b0, b2;" COUNT("%x") "branch %c, b2, b3; b2: from b1;" WORK
                                             "branch %more, b1, b3; b3: from b1, b2; return",
     "send break send while send"},

    /* A return from a loop. */
    {"jump b1; b1: from b0, b2;" COUNT("%x") "branch %c, b2, b4; b2: from b1; branch %more, b1, b3;"
                                             "b3: from b2;" WORK "jump b4; b4: from b1, b3; return",
     "mark0 send mark4 break while test if send endif send"},
};

LOOP_TEST(only_flow_that_does_not_nest_needs_marks, ARRAY_SIZE(shapes))
{
    ck_assert_str_eq(flow_of(code_of("hsw", "simd16", joined(TESTS, shapes[_i].source, ""))),
                     shapes[_i].flow);
}

/* Each pair of them is 64 bytes of code or more. */
static const char *products(unsigned count)
{
    return repeated(count, "%k@ = umul_high.32 %u, 1000@:32; store %a, %k@ space=6 bytes=4;");
}

static struct code guarded(const char *chip, unsigned count)
{
    return code_of(
        chip, "simd16,noschedule",
        joined(TESTS "branch %c, b1, b2; b1: from b0;", products(count), "jump b2; b2: from b0, b1; return"));
}

TEST(a_block_beyond_the_reach_of_an_if_gets_several)
{
    ck_assert_uint_gt(guarded("hsw", 4000).kernel->code_size, 256 << 10);
    ck_assert_uint_gt(count_insts(guarded("hsw", 4000), GEN_IF), 2);
    ck_assert_uint_eq(count_insts(guarded("hsw", 400), GEN_IF), 1);
}

TEST(a_loop_beyond_the_reach_of_a_while_jumps_back)
{
    struct code code = code_of("hsw", "simd16,noschedule",
                               joined(TESTS "jump b1; b1: from b0, b1;" COUNT("%u"), products(4000),
                                      "branch %more, b1, b2; b2: from b1; return"));

    ck_assert_uint_eq(count_insts(code, GEN_WHILE), 0);
    ck_assert_int_lt(nth_inst(code, GEN_JMPI, 1)->jip, -(256 << 10));
}
