void KEEP_DOUBLE(double value) { KEEP(unpackDouble2x32(value == 0.0lf ? 0.0lf : value)); }
void USE_DOUBLE(double value) { USE(float(value)); }
double next_double() { return double(int(next()) >> 12) * 0.125lf; }

#define ARITHMETIC(a, b, c) { \
    KEEP_DOUBLE(a + b); KEEP_DOUBLE(a * c); KEEP_DOUBLE(-a * b); KEEP_DOUBLE(abs(a) - abs(b)); KEEP_DOUBLE(-a - c); \
    KEEP_DOUBLE(abs(b) * abs(c)); KEEP_DOUBLE(fma(a, b, c)); KEEP_DOUBLE(fma(-abs(a), c, -b)); KEEP_DOUBLE(fma(c, abs(b), abs(a))); \
    KEEP_DOUBLE(fma(b, -c, a)); KEEP_DOUBLE(min(a, b)); KEEP_DOUBLE(max(-a, abs(c))); KEEP_DOUBLE(min(abs(b), -c)); \
    KEEP_DOUBLE(clamp(a, 0.0lf, 1.0lf)); KEEP_DOUBLE(a > b ? -b : abs(c)); KEEP_DOUBLE(-abs(a)); \
    KEEP(float(a)); KEEP(int(b)); KEEP(uint(abs(c))); KEEP(float(-b)); }

void main()
{
    double x = next_double(), y = next_double(), z = next_double();
    double scalar = packDouble2x32(uvec2(0u, uniforms[0] & 0x801f0000u | 0x40000000u));

    ARITHMETIC(x, y, z) ARITHMETIC(scalar, y, x) ARITHMETIC(z, scalar, 2.5lf)
    COMPARE_ALL(x, y, uint) COMPARE_ALL(abs(z), scalar, uint)
    KEEP_DOUBLE(double(next())); KEEP_DOUBLE(double(next_float())); KEEP_DOUBLE(double(-next_float()));
    KEEP_DOUBLE(double(uniforms[1])); KEEP_DOUBLE(double(int(uniforms[2]))); KEEP_DOUBLE(double(uintBitsToFloat(uniforms[3] & 0x3fffffffu | 0x20000000u)));
    KEEP_DOUBLE(floor(x)); KEEP_DOUBLE(trunc(y)); KEEP_DOUBLE(roundEven(z));
    USE_DOUBLE(x / y); USE_DOUBLE(sqrt(abs(z)));

    /* Under divergence. */
    double sum = 0.0lf;
    for (uint i = next() & 7u; i > 0u; i--)
        sum = (i & 1u) != 0u ? sum + x : fma(sum, 0.5lf, y);
    KEEP_DOUBLE(sum);
}
