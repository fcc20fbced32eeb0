#define ARITHMETIC(T, a, b) { \
    KEEP(a + b); KEEP(a - b); KEEP(b - a); KEEP(a * b); KEEP(a & b); KEEP(a | b); KEEP(a ^ b); KEEP(~a); KEEP(-a); \
    KEEP(a << (b & T(31))); KEEP(a >> (b & T(31))); KEEP(min(a, b)); KEEP(max(a, b)); \
    KEEP((a & T(0xffffff)) / (b & T(255) | T(1))); KEEP((a & T(0xffffff)) % (b & T(255) | T(1))); \
    KEEP(bitCount(a)); KEEP(findLSB(a)); KEEP(findMSB(a)); KEEP(bitfieldReverse(a)); \
    KEEP(bitfieldExtract(a, int(b & T(15)), 9)); KEEP(bitfieldInsert(a, b, int(next() & 15u), 7)); \
    KEEP((a & b) == T(0)); KEEP((a | b) != T(0)); KEEP(a + b == T(0)); KEEP((a ^ b) != T(0) ? a : T(7)); }

#define PARTS(a, b) { \
    KEEP(a + bitfieldExtract(b, 8, 8)); KEEP(a + bitfieldExtract(b, 16, 16)); KEEP(a * bitfieldExtract(b, 0, 16)); \
    KEEP(a & bitfieldExtract(b, 24, 8)); KEEP(float(bitfieldExtract(b, 8, 8))); KEEP(float(bitfieldExtract(b, 16, 16))); }

void main()
{
    uint u = next(), v = next(), high, low, carry;
    int i = int(next()), j = int(next()), signed_high, signed_low;

    ARITHMETIC(uint, u, v) ARITHMETIC(int, i, j) ARITHMETIC(uint, uniforms[1], v) ARITHMETIC(int, j, int(uniforms[2]))
    ARITHMETIC(uint, v, 100003u) ARITHMETIC(int, j, 13)
    PARTS(u, v) PARTS(i, j)
    COMPARE_ALL(u, v, uint) COMPARE_ALL(i, j, int) COMPARE_ALL(i, 1000, int) COMPARE_ALL(u, uniforms[3], uint)
    KEEP(abs(i) + j); KEEP(sign(i)); KEEP(i / 7); KEEP(u / 7u); KEEP(i + j > 0); KEEP(i + 5 < 0); KEEP(j - i >= 0);
    KEEP(u > 9u ? -int(next()) : j); KEEP(v > 9u ? j : -int(next())); KEEP(min(-int(next()), j)); KEEP(max(j, -int(next())));
    umulExtended(u, v, high, low); KEEP(high); KEEP(low);
    umulExtended(u, 0x87654321u, high, low); KEEP(high);
    umulExtended(uniforms[4], uniforms[5], high, low); KEEP(high);
    imulExtended(i, j, signed_high, signed_low); KEEP(signed_high); KEEP(signed_low);
    KEEP(uaddCarry(u, v, carry)); KEEP(carry); KEEP(usubBorrow(u, v, carry)); KEEP(carry);
    KEEP(uniforms[u & 15u]); KEEP(packUnorm4x8(unpackUnorm4x8(u))); KEEP(packUnorm2x16(vec2(u & 1u, v & 1u)));
}
