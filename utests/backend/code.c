/* The instructions that small functions get. utests/kernels checks what they compute. */
#include "backend/kernel.h"
#include "hw/isa.h"
#include "utests/ir/expect.h"

static const struct cruller_kernel *compiled(const char *source, unsigned width)
{
    struct ir_unit *unit = optimised_unit(source);
    struct debug_options debug = {.validate = true, .width = width};
    struct text log = {0};

    ck_assert_msg(compile_code(unit, &debug, true, &(float){0}, &log) == KERNEL_DONE, "%s",
                  text_string(&log));
    return unit->kernel;
}

/* The opcodes in order, without the two that end the thread. A capital marks one that runs once a thread. */
static const char *opcodes(const char *source)
{
    const struct cruller_kernel *kernel = compiled(source, 16);
    const char *list = "";
    struct gen_inst inst;

    for (size_t offset = 0, i = 2; i < kernel->instruction_count; i++) {
        offset +=
            gen_decode(gen_device_by_name(NULL), kernel->code + offset, kernel->code_size - offset, &inst);

        const char *name = gen_opcodes[inst.op].name;
        list = arena_printf(test_arena(), "%s%s%c%s", list, *list ? " " : "",
                            inst.no_mask ? name[0] - 'a' + 'A' : name[0], name + 1);
    }
    return list;
}

#define LANES                                                                                               \
    VALUES "%a = shl.32 %i, 2:32; %t = load.tuple %a space=5 bytes=8; %u = extract.32 %t; %v = extract.32 " \
           "%t index=1;"
#define STORE "; store %a, %r space=5 bytes=4; return"

static const char *const cases[][2] = {
    {LANES "%n = fneg.32 %u; %b = fabs.32 %v; %s = fadd.32 %n, %b; %r = saturate.32 %s" STORE,
     "Or shl send add sends"},
    {LANES "%r = fma.32 %u, 0x40400000:32, 0x3fc00000:32" STORE, "Or shl send mad sends"},
    {LANES "%m = mul.32 %x, %y; %r = add.32 %u, %m" STORE, "shl send Mul add sends"},
    {LANES "%c = slt.bool %u, %x; %d = ult.bool %v, %y; %e = or.bool %c, %d; %r = select.32 %e, %u, %v" STORE,
     "shl send cmp cmp sel sends"},
    {LANES "%b = xor.32 %u, %x; %c = xor.32 %v, %y; store %a, %b, %c space=5 bytes=8; return",
     "shl send xor xor sends"},
    {LANES "%w = f2u.32 %u; %r = umin.32 %w, 255:32; store %a, %r space=5 bytes=1; return",
     "Or shl send mov sends"},
    {LANES "%r = fadd.32 %u, %v; %c = flt.bool %r, 0:32; store %a, %r, %c space=5 bytes=4 guarded; return",
     "Or shl send add sends"},
    {LANES "%r = atomic.32 %x, %u space=6; return", "shl send Mov mov Add Add Add Add Sends"},
    {LANES "store %a, %u, %v space=6 bytes=8; return", "shl send sends"},
    {LANES "store %a, %a space=6 bytes=4; store %u, %u, %v space=6 bytes=8; return",
     "shl send mov sends mov mov sends"},
    {LANES "jump b1; b1: from b0, b1; %n = phi.32 0:32, %m; %s = phi.32 %u, %r; %r = mul.32 %s, %v; %m = "
           "not.32 %n;"
           "%c = eq.bool %m, %x; branch %c, b2, b1; b2: from b1" STORE,
     "shl send Mov Not Cmp mul Jmpi sends"},
    {LANES "%c = eq.bool %u, 0:32; branch %c, b1, b2; b1: from b0; store %a, %v space=5 bytes=4; jump b2; "
           "b2: from b0, b1; return",
     "shl send cmp sends"},
    {LANES "%c = eq.bool %u, 0:32; branch %c, b1, b2; b1: from b0; %r = atomic.32 %a, %v space=5; jump b2; "
           "b2: from b0, b1; return",
     "shl send cmp goto sends join"},
};

LOOP_TEST(nothing_is_wasted, ARRAY_SIZE(cases))
{
    ck_assert_str_eq(opcodes(cases[_i][0]), cases[_i][1]);
}
