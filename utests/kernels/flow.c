#include "utests/kernels/reference.h"

/* clang-format off */
REFERENCE_TEST(lanes_leave_loops_at_different_times,
    uint i, last = 0; ulong r = 0;
    for (i = 0; i < 20; i++) {
        last = i * i + u;
        if (a >> i & 1) continue;
        uint j = 0;
        while (j < (b & 7)) { if ((a >> j & 3) == 3) break; r = r * 3 + j++ + i; }
        if (r % 5 == 4) break;
        r += j;
    }
    return r * 1000 + i + last;
)

REFERENCE_TEST(uniform_branches_inside_divergent_ones,
    ulong r = 1;
    if (a & 1) {
        if (u == 5) goto late;
        for (uint i = 0; i < (u & 7); i++) r = r * 7 + i + u;
    } else {
        for (uint i = u & 3; i < 6; i++) { if (u > 9 && i == 4) return r; r += b / (i + 1); }
    }
    r = r * 11 + b / (a | 1);
late:
    return r + u / 3;
)

REFERENCE_TEST(switches_fall_through,
    ulong r = 0;
    for (uint i = 0; i < 4; i++) {
        switch ((a >> 4 * i) % 11) {
        case 0: r += b; __attribute__((fallthrough));
        case 1: r *= 3; break;
        case 2: case 7: continue;
        case 4: return r ^ i;
        case 9: r -= u; __attribute__((fallthrough));
        default: r = r / (i + 2) + 1;
        }
        r++;
    }
    return r;
)

REFERENCE_TEST(a_loop_with_two_entries,
    uint n = b & 15; ulong r = u;
    if (a & 2) goto second;
first:
    r = r * 3 + n;
    if (!n--) return r;
second:
    r ^= a >> n;
    if (n--) goto first;
    return r + 1;
)

REFERENCE_TEST(variables_that_swap,
    uint x = a, y = b, z = u, s = 1, t = 2; int flag = a & 4;
    for (uint i = 0; i < a % 9; i++) { uint old = x; x = y; y = z; z = old; old = s; s = t; t += old; flag = !flag && x > y; }
    return (((ulong)x * 3 + y) * 5 + z) * 7 + s * 100 + t + (flag ? 1000 : 0);
)

REFERENCE_TEST(counted_loops_near_the_ends_of_their_range,
    ulong r = 0;
    for (int i = 0x7fffffff - (int)(a % 13); i < 0x7fffffff; i++) r = r * 3 ^ i;
    for (uint i = b % 11; i > 0; i--) r = r * 5 ^ i;
    for (uint i = 0; i < b % 7; i += 1 + (u & 1)) r = r * 7 ^ i;
    for (int i = -0x7fffffff + (int)(u % 9); i > -0x7fffffff; i--) r = r * 9 ^ i;
    for (ulong i = a; i != a + b % 10; i++) r = r * 11 ^ i;
    return r;
)

REFERENCE_TEST(private_arrays_with_uniform_stores,
    uint dwords[44]; uchar bytes[9];
    for (uint i = 0; i < 44 + u % 2 * 44; i++) { dwords[i * 3 % 44] = a + i; bytes[i % 9] = b >> (i & 31); }
    return dwords[b % 44] * 1000ul + bytes[a % 9] + dwords[u % 44];
)

REFERENCE_TEST(private_arrays,
    uint dwords[40]; uchar bytes[13]; ulong longs[5];
    for (uint i = 0; i < 40; i++) { dwords[i] = a + i; bytes[i % 13] = b >> i; longs[i % 5] = a * i; }
    for (uint i = 0; i < (b & 15); i++) { dwords[(a + i * u) % 40] += bytes[(b + i) % 13]; longs[dwords[i] % 5] ^= b; }
    return dwords[b % 40] + longs[a % 5] + bytes[u % 13];
)
/* clang-format on */

/* Too large for registers. Whole vectors go by an index for each lane, and their parts by any. */
LOOP_TEST(vectors_in_scratch_keep_their_parts, DEBUG_MODES)
{
    enum { ITEMS = 70, COUNT = 60 };
    uint sums[ITEMS];

    use_compiler_mode(_i);
    GPU_RUN(
        gpu_kernel(
            "kernel void k(global uint *sums, uint count) {"
            "    uint id = get_global_id(0), sum = 0; uint4 quads[61]; uint2 pairs[61]; uchar bytes[61];"
            "    for (uint i = 0; i < count; i++) {"
            "        quads[i] = i + (uint4)(0, 100, 200, 300); pairs[i] = i + (uint2)(0, 7); bytes[i] = i;"
            "    }"
            "    quads[id % count] += id; pairs[id * 7 % count] += id;"
            "    for (uint i = 0; i < count; i++) {"
            "        uint2 straddling = vload2(0, (uint *)&quads[i] + 1);"
            "        sum = 3 * sum + straddling.x + 5 * straddling.y + pairs[i].y + bytes[(i + id) % count];"
            "        sum += ((uint *)quads)[(4 * i + id) % (4 * count)];"
            "    }"
            "    sums[id] = sum; }",
            NULL),
        GPU_RANGE(ITEMS), GPU_OUT(sums), GPU_VALUE(cl_uint, COUNT));
    for (uint id = 0; id < ITEMS; id++) {
        uint dwords[4 * COUNT], sum = 0;

        for (uint i = 0; i < 4 * COUNT; i++)
            dwords[i] = i / 4 + i % 4 * 100 + (i / 4 == id % COUNT ? id : 0);
        for (uint i = 0; i < COUNT; i++) {
            uint pair = i + 7 + (i == id * 7 % COUNT ? id : 0);

            sum = 3 * sum + dwords[4 * i + 1] + 5 * dwords[4 * i + 2] + pair + (i + id) % COUNT;
            sum += dwords[(4 * i + id) % (4 * COUNT)];
        }
        ck_assert_uint_eq(sums[id], sum);
    }
}
