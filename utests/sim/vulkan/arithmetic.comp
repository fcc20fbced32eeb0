// Each invocation doubles its number by way of 64-bit numbers, halves and bit searches; `limit` is 100.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };
layout(push_constant) uniform Constants { uint limit; };

void main()
{
    uint number = numbers[gl_GlobalInvocationID.x], one = limit - 99, wrong = 0;
    int high, low;

    imulExtended(int(number), int(one - 2), high, low);
    wrong |= uint(high + 1) | (uint(-low) ^ number);
    wrong |= uint(findLSB(number * 2 + one));
#ifdef HAS_DOUBLES
    int64_t wide = int64_t(number) << (31 + one);
    wrong |= uint(int64_t(double(wide) * double(one)) >> 32) ^ number;
    wrong |= uint(uint64_t(double(uint64_t(wide)) + double(one)) >> 32) ^ number;
#endif

    float16_t h = float16_t(number), unit = float16_t(one), zero = float16_t(one - 1);
    float16_t sum = clamp(h + unit, 0.0hf, 1.0hf), product = clamp(h * unit, 0.0hf, 1.0hf);
    float16_t fused = clamp(fma(h, h, zero), 0.0hf, 1.0hf);
    wrong |= uint(sum + product + fused + clamp(h, 0.0hf, 1.0hf)) ^ 4;
    wrong |= h < zero ? number : 0;
    numbers[gl_GlobalInvocationID.x] = 2 * number + wrong;
}
