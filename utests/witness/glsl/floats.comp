#define ARITHMETIC(a, b, c) { \
    KEEP(a + b); KEEP(a * c); KEEP(-a * b + c); KEEP(fma(abs(a), b, -c)); KEEP(fma(a, abs(c), abs(b))); KEEP(fma(c, -b, a)); \
    KEEP(min(a, b)); KEEP(max(-a, abs(c))); KEEP(min(abs(b), -c)); KEEP(abs(a) - abs(b)); KEEP(-a - c); KEEP(abs(b) * abs(c)); \
    KEEP(clamp(a, 0.0, 1.0)); KEEP(clamp(a + c, 0.0, 1.0)); KEEP(clamp(b * c, 0.0, 1.0)); KEEP(clamp(fma(b, b, a), 0.0, 1.0)); \
    KEEP(clamp(min(b, c), 0.0, 1.0)); KEEP(a > 1.0 ? -b : abs(c)); KEEP(b - c > 0.0); KEEP(a * a == 0.0); KEEP(c + 3.0 <= 0.0); }

#define TESTED(v) { KEEP(v == 0.0); KEEP(v != 0.0); KEEP(v < 0.0); KEEP(v <= 0.0); KEEP(v > 0.0); KEEP(v >= 0.0); }
#define X next_float()
#define MODIFIED(m) { \
    KEEP(fma(m(X), X, X)); KEEP(fma(X, m(X), X)); KEEP(fma(X, X, m(X))); KEEP(m(X) + X); KEEP(X + m(X)); KEEP(m(X) * X); \
    KEEP(X * m(X)); KEEP(min(m(X), X)); KEEP(max(X, m(X))); KEEP(m(X) < X); KEEP(X < m(X)); KEEP(X > 1.0 ? m(X) : X); \
    KEEP(X > 1.0 ? X : m(X)); KEEP(m(X)); ROUNDING(m(X)) MATH(m(X), m(X)) }

#define ROUNDING(a) { KEEP(floor(a)); KEEP(ceil(a)); KEEP(trunc(a)); KEEP(roundEven(a)); KEEP(fract(a)); KEEP(int(a)); }

#define MATH(a, b) { USE(1.0 / a); USE(sqrt(a)); USE(inversesqrt(a)); USE(exp2(a)); USE(log2(a)); USE(sin(a)); USE(cos(a)); \
                     USE(pow(a, b)); USE(clamp(exp2(b), 0.0, 1.0)); }

void main()
{
    float x = next_float(), y = next_float(), z = next_float(), scalar = float(uniforms[0] & 15u);

    ARITHMETIC(x, y, z) ARITHMETIC(scalar, y, x) ARITHMETIC(z, scalar, 2.5)
    TESTED(X + X) TESTED(X * X) TESTED(fma(X, X, X)) MODIFIED(-) MODIFIED(abs) MODIFIED(-abs)
    ROUNDING(x) ROUNDING(-y) ROUNDING(abs(z)) ROUNDING(scalar * 0.25)
    MATH(x, y) MATH(-y, abs(z)) MATH(abs(z), -x) MATH(scalar, scalar)
    COMPARE_ALL(x, y, uint) COMPARE_ALL(abs(x), 2.0, uint) COMPARE_ALL(z, abs(scalar), uint)
    KEEP(uint(abs(x))); KEEP(float(next() >> 8)); KEEP(isnan(x)); KEEP(isinf(y)); KEEP(sign(z));

    uint halves = packHalf2x16(vec2(x, y));
    KEEP(halves); KEEP(unpackHalf2x16(halves ^ uniforms[1] & 0x00ff00ffu).x); KEEP(unpackHalf2x16(next() & 0x3bff3bffu | 0x04000400u).y);
    KEEP(unpackHalf2x16(uniforms[2] & 0x3bffu | 0x0400u).x); KEEP(packHalf2x16(vec2(scalar, -z)));
}
