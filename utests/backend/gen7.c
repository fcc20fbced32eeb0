/* What Haswell and Ivy Bridge need of selection and emission. Each case is followed by its near miss. */
#include "utests/backend/expect.h"

#define ON(chip, text) chip, "noschedule,simd16", LOADED text STORE_R
#define INVERTED "%n = not.32 %v; %r = and.32 %u, %n"
#define DOUBLED "%w = u2f.64 %u; %s = fadd.64 %w, %w; %r = f2u.32 %s"
#define PRODUCT "%r = umul_high.32 %u, %v"
#define FUSED "%r = fma.32 %u, %v, %u"
#define SHUFFLED "%r = shuffle.32 %u, %v"
#define UNKNOWN "%w = pack.64 %u, %v; %l = load.tuple %w bytes=4; %r = extract.32 %l"

static const struct outline_case cases[] = {
    {ON("hsw", INVERTED), "not(16) d d; and(16) d d d"},
    {ON("bdw", INVERTED), "and(16) d d -d"},
    {ON("hsw", DOUBLED), "mov(4@12) df ud; add(8) df df df; add(8@8) df df df"},
    {ON("ivb", DOUBLED), "add(4@8) df df df; add(4@12) df df df"},
    {ON("hsw", PRODUCT), "mul(8) ud ud ud; mach(8) ud ud ud; mul(8@8) ud ud ud; mach(8@8) ud ud ud"},
    {ON("ivb", PRODUCT), "W mach(8) ud ud ud; W mul(8) ud ud ud; W mach(8) ud ud ud; mov(16) ud ud"},
    {ON("hsw", FUSED), "mad(16) f f f f"},
    {ON("ivb", FUSED), "mad(8) f f f f; mad(8@8) f f f f"},
    {ON("hsw", "%r = fma.32 %x, %y, %x"), "W mad(8) f f0 f0 f0; W mov(1) ud ud0"},
    {ON("bdw", "%r = fma.32 %x, %y, %x"), "W mad(1) f f0 f0 f0"},
    {ON("hsw", "%l = load.tuple %x space=6 bytes=4; %r = extract.32 %l"),
     "W mov(1) flag #uw; W (f0.0) send(8)"},
    {ON("bdw", "%l = load.tuple %x space=6 bytes=4; %r = extract.32 %l"), "W send(1)"},
    {ON("hsw", SHUFFLED), "add(8) uw uw #uw; mov(8) ud ud; add(8@8) uw uw #uw; mov(8@8) ud ud"},
    {ON("bdw", SHUFFLED), "add(16) uw uw #uw; mov(16) ud ud"},
};

LOOP_TEST(instructions_keep_the_rules_of_gen7, ARRAY_SIZE(cases))
{
    expect_outline(&cases[_i]);
}

static bool has_surface(struct code code, enum cruller_surface_kind kind)
{
    for (uint32_t i = 0; i < code.kernel->surface_count; i++)
        if (code.kernel->surfaces[i].kind == kind)
            return true;
    return false;
}

TEST(an_unknown_buffer_is_reached_through_a_surface_over_all_addresses)
{
    ck_assert(has_surface(code_of(ON("hsw", UNKNOWN)), CRULLER_SURFACE_ADDRESS_SPACE));
    ck_assert(!has_surface(code_of(ON("bdw", UNKNOWN)), CRULLER_SURFACE_ADDRESS_SPACE));
}

TEST(only_haswell_finds_its_own_local_memory)
{
    const char *local = LOADED "store %a, %u space=1 bytes=4; return";

    ck_assert_uint_eq(nth_inst(code_of("hsw", "", local), GEN_SHR, 0)->dst.nr, GEN_ARF_STATE);
    ck_assert_uint_eq(count_insts(code_of("ivb", "", local), GEN_SHR), 0);
    ck_assert_uint_eq(count_insts(code_of(ON("hsw", FUSED)), GEN_SHR), 0);
}

TEST(only_doubles_have_a_float_mode)
{
    ck_assert_uint_eq(count_insts(code_of(ON("hsw", DOUBLED)), GEN_OR), 1);
    ck_assert_uint_eq(count_insts(code_of(ON("hsw", FUSED)), GEN_OR), 0);
}
