#include "utests/kernels/reference.h"

/* clang-format off */
REFERENCE_TEST(bytes_and_shorts,
    uchar c = a; signed char d = b; ushort e = b >> 8; short f = a >> 3;
    ulong r = (uchar)(c * d + u);
    r = r * 31 + (signed char)(d >> (c & 7)) + (uchar)(c >> (e & 7)) + (short)(f / (d | 1));
    r = r * 31 + (c < (uchar)d) + 2 * (d < (signed char)f) + 4 * (e > (ushort)f) + (ushort)(e % (c + 1));
    return r ^ (ulong)(long)f << 20;
)

REFERENCE_TEST(dwords,
    uint x = a, y = b; int s = x, t = y;
    ulong r = x * y + (x >> (y & 31)) + (s >> (y & 31)) + (x << (u & 31));
    r = r * 31 + x / (y | 1) + x % (y | 1) + (t > 0 ? s / t + s % t : 7);
    r = r * 31 + x / 7 + x % 1000 + s / -3 + s % 8 + s / 16;
    return r * 31 + (s < t ? s : t) + (x > y ? x : y) + (~x & y) + (x - y) + (5 - x);
)

REFERENCE_TEST(longs,
    long s = a, t = b;
    ulong r = a * b + (a >> (b & 63)) + (s >> (b & 63)) + (a << (u & 63)) + (a << 33) + (s >> 40);
    r = r * 31 + a / (b | 1) + a % (b | 1) + (t > 0 ? s / t + s % t : 7);
    r = r * 31 + a / 7 + a % 1000000007 + s / -3 + s % 8 + u / 10;
    r = r * 31 + (long)(int)a * (int)b + (ulong)(uint)a * (uint)u;
    return r * 31 + (s < t) + 2 * (a < b) + 4 * (a == u) + 8 * (s < -5) + (s > t ? a : b) + (a & 0xffffffff00000f00);
)

REFERENCE_TEST(floats,
    union { float f; uint bits; } r;
    float x = (int)a, y = (uint)b * 0x1p-20f;
    r.f = (x * y - (float)(long)a) * 0.25f + (float)b + (x < y ? -x : y) - (float)u;
    return r.bits + (long)(y * 1000) + (int)(x * 0.125f) + !(x >= y);
)

REFERENCE_TEST(doubles,
    union { double f; ulong bits; } r;
    double x = (long)a, y = b, z = (int)u;
    r.f = (x * y - z) / (y + 3) + (float)x + (x <= y ? -z : 0.1);
    return r.bits + (ulong)(y * 0.3) + (long)(x * 0.25) + (int)(z * 0.5);
)

REFERENCE_TEST(conditions,
    float x = a % 7 ? (float)(a % 100) : (float)(b % 2) * __builtin_inff() * 0, y = b % 100;
    int p = !(x < y), q = a > b, s = u > 3, t = x != y;
    return (p && q ? 1 : 0) + (p || s ? 2 : 0) + (!q && !s ? 4 : 0) + (p != t ? 8 : 0) + (q ? p : s) * 16 +
           ((p && t) || (q && s) ? 32 : 0) + (s && u < 9 ? a : b) * 64;
)

REFERENCE_TEST(more_values_than_registers,
    uint v[160];
    _Pragma("GCC unroll 160") for (uint i = 0; i < 160; i++) v[i] = (i ? v[i - 1] : a) * 2654435761u + b + i;
    for (uint iteration = 0; iteration < (b & 3); iteration++) {
        _Pragma("GCC unroll 160") for (uint i = 0; i < 160; i++) v[i] ^= v[(i + 77) % 160] >> 3;
    }
    ulong r = 0;
    _Pragma("GCC unroll 160") for (uint i = 0; i < 160; i++) r = r * 33 + v[159 - i];
    return r;
)
/* clang-format on */

REFERENCE_TEST(
    a_network_sorts_bytes_and_shorts,
    ushort v[6] = {(uchar)a, (uchar)(a >> 8), (ushort)b, (uint)b >> 16, (uint)a >> 24, (uchar)u};
    ulong sum = 0; for (int i = 0; i < 6; i++) {
        for (int j = i + 1; j < 6; j++) {
            ushort least = v[i] < v[j] ? v[i] : v[j];
            v[j] = v[i] < v[j] ? v[j] : v[i];
            v[i] = least;
        }
        sum = sum * 65599 + v[i];
    } return sum;)

REFERENCE_TEST(saturated_bytes_make_a_dword, int x = (short)a >> 6, y = (signed char)b * 3;
               uint z = (uint)((float)(b >> 8 & 1023) * 0.375F); return (uint)(x < 0     ? 0
                                                                               : x > 255 ? 255
                                                                                         : x) |
                                                                        (z < 255 ? z : 255) << 8 |
                                                                        (uint)(y > 255 ? 255
                                                                               : y < 0 ? 0
                                                                                       : y)
                                                                            << 16 |
                                                                        (uint)(u + (ushort)b / 256) << 24;)

#define SORTING_TEST(name, T)                                                       \
    REFERENCE_TEST(                                                                 \
        name, T v[6] = {a, a >> 16, a >> 24, b, b >> 8, b >> 40}; ulong sorted = 0; \
        for (int step = 0; step < 15; step++) {                                     \
            T x = v[step % 5], y = v[step % 5 + 1];                                 \
            v[step % 5] = x < y ? x : y;                                            \
            v[step % 5 + 1] = x < y ? y : x;                                        \
        } for (int i = 0; i < 6; i++) sorted = sorted * 65537 + v[i];               \
        return sorted;)

SORTING_TEST(a_network_sorts_bytes, uchar)
SORTING_TEST(a_network_sorts_signed_bytes, signed char)
SORTING_TEST(a_network_sorts_shorts, short)
SORTING_TEST(a_network_sorts_unsigned_shorts, ushort)

#define DISTANCE(T, x, y) (((T)(x) > (T)(y) ? (T)(x) : (T)(y)) - ((T)(x) < (T)(y) ? (T)(x) : (T)(y)))
#define DISTANCES_TEST(name, ...) REFERENCE_TEST(name, __VA_ARGS__)

DISTANCES_TEST(distances, return DISTANCE(uchar, a, b) + 257ul * DISTANCE(signed char, a, b) +
                                 ((ulong)DISTANCE(short, a, b) << 20) +
                                 ((ulong)DISTANCE(ushort, a, b) << 40) + DISTANCE(uint, a, b);)

REFERENCE_TEST(rotations, uint x = a, y = u, z = b; return (x << 7 | x >> 25) + (y >> 1 | y << 31) +
                                                           ((ulong)(z << 16 | z >> 16) << 32) +
                                                           (x << 9 | z >> 23);)
