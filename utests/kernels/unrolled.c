/* Loops that unroll, and the private arrays that then become values. */
#include "utests/kernels/reference.h"

/* clang-format off */
REFERENCE_TEST(a_step_that_becomes_constant_may_count_down,
    int steps[2]; ulong r = a;
    for (int i = 0; i < 2; i++) steps[i] = i + 1;
    for (int i = 5; i > -(int)(b & 15); i -= steps[1]) r = r * 3 + i / 4 + (i < 0);
    return r;
)

REFERENCE_TEST(an_index_may_be_far_from_its_offset,
    uint four[4] = {a, b, u, 7}, triples[2][3] = {{a, b, 1}, {u, 2, a >> 9}};
    volatile uint exponent = 0x3f800000 + (a & 3), third = 0x15555555 + (b & 1);
    volatile int quarter = 0x40000000 + (b & 3);
    four[quarter - 0x40000000] = 5;
    return four[exponent - 0x3f800000] * 3UL + triples[third - 0x15555555][1];
)

REFERENCE_TEST(bytes_and_shorts_overlap_longs,
    union { ulong q[3]; uint d[6]; ushort w[12]; uchar c[24]; } m; ulong r = 0;
    for (int i = 0; i < 3; i++) m.q[i] = a * (i + 1) + b;
    for (uint k = 0; k < (u & 7); k++) {
        m.q[0] += m.d[3];
        if (a >> k & 1) m.w[5] = k;
        for (int i = 17; i < 23; i += 3) m.c[i] ^= m.c[i + 1];
    }
    for (int i = 0; i < 6; i++) r = r * 31 + m.d[i];
    return r;
)

REFERENCE_TEST(unset_bytes_do_not_spoil_their_neighbours,
    union { uint d[2]; uchar c[8]; } m;
    for (int i = 0; i < 8; i += 2) m.c[i] = a >> i;
    if (b & 1) m.c[1] = 3;
    return (m.d[0] & 0xff00ff) * 5UL + (m.d[1] & 0xff00ff) + (b & 1 ? m.c[1] : 0);
)

REFERENCE_TEST(values_leave_unrolled_loops_by_any_exit,
    uint s = 0, t = 1, terms[4] = {a, b, u, a >> 32}; int i, j = 9;
    for (i = 0; i < 4; i++) {
        s += terms[i];
        if (s % 5 == 0) break;
        for (j = 0; j < i; j++) {
            uint old = s; s = t; t = old + terms[j];
            if (s % 7 == 0) goto done;
            if (s % 11 == 0) return t;
        }
    }
    s++;
done:
    return (s * 3UL + t) * 100 + i * 10 + j;
)

REFERENCE_TEST(known_counts_may_wrap,
    ulong r = 0;
    for (uchar i = 250; i != 4; i++) r = r * 3 + i;
    for (uint i = 0xfffffffc; i != 3; i++) r = r * 3 + i / 3;
    for (uint i = 5; i < 6; i--) r = r * 3 + i;
    for (uint i = 0x7ffffffe; (int)i > 0; i++) r = r * 3 + i;
    for (uint i = a; i < (uint)a + 4; i++) r = r * 3 + 1;
    for (uint i = b; i != (uint)b + 6; i += 2) r = r * 3 + i;
    return r;
)
/* clang-format on */

/* Not valid C, but Intel's driver gives these results. */
TEST(an_ignored_load_past_an_end_does_not_spoil_its_neighbour)
{
    cl_uint in[7] = {1, 2, 4, 8, 16, 32, 64}, out[14];
    cl_kernel kernel = gpu_kernel(
        "kernel void k(global uint *out, global uint *in) { uint a[7];"
        "    for (int i = 0; i < 7; i++) a[i] = in[i];"
        "    for (int i = 0; i < 7; i++) { uint x = a[i], y = a[i + 1]; out[i] = i < 6 ? x + y : x; }"
        "    for (int i = 0; i < 7; i++) { uint x = a[i - 1], y = a[i]; out[7 + i] = i ? x + y : y; } }",
        NULL);

    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(out), GPU_IN(in));
    for (unsigned i = 0; i < 7; i++) {
        ck_assert_uint_eq(out[i], in[i] + (i < 6 ? in[i + 1] : 0));
        ck_assert_uint_eq(out[7 + i], in[i] + (i ? in[i - 1] : 0));
    }
}
