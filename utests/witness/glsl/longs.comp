#ifdef GL_ARB_gpu_shader_int64
void KEEP_LONG(uint64_t value) { KEEP(unpackUint2x32(value)); }
void KEEP_LONG(int64_t value) { KEEP_LONG(uint64_t(value)); }
uint64_t next_long() { return packUint2x32(uvec2(next(), next())); }

#define ARITHMETIC(T, a, b) { \
    KEEP_LONG(a + b); KEEP_LONG(a - b); KEEP_LONG(a * b); KEEP_LONG(a & b); KEEP_LONG(a | b); KEEP_LONG(a ^ b); \
    KEEP_LONG(~a); KEEP_LONG(-a); KEEP_LONG(a << (next() & 63u)); KEEP_LONG(a >> (next() & 63u)); KEEP_LONG(a >> 7); \
    KEEP_LONG(min(a, b)); KEEP_LONG(max(a, b)); KEEP_LONG((next() & 1u) != 0u ? a : b); COMPARE_ALL(a, b, uint) \
    KEEP(float(a >> 44)); KEEP(unpackDouble2x32(double(b >> 20))); KEEP_LONG(T(abs(next_float()))); \
    KEEP_LONG(T(double(next()))); KEEP(uint(a)); }
#endif

void main()
{
#ifdef GL_ARB_gpu_shader_int64
    uint64_t u = next_long(), v = next_long(), scalar = packUint2x32(uvec2(uniforms[0], uniforms[1]));
    int64_t i = int64_t(next_long()), j = int64_t(next_long());

    ARITHMETIC(uint64_t, u, v) ARITHMETIC(int64_t, i, j) ARITHMETIC(uint64_t, scalar, v) ARITHMETIC(int64_t, i, 0x123456789l)
    KEEP_LONG(uint64_t(next())); KEEP_LONG(int64_t(int(next()))); KEEP_LONG(int64_t(int(uniforms[2]))); KEEP_LONG(abs(i));
    KEEP_LONG(uint64_t(next()) * uint64_t(next())); KEEP_LONG(int64_t(int(next())) * int64_t(int(next())));
    KEEP_LONG(int64_t(int(next())) * 3l + int64_t(int(next()))); KEEP_LONG(int64_t(double(int(next())) * 0.5));
#endif
}
