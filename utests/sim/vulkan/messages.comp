// Each kind of message to a buffer of the binding table. Each invocation doubles its number by way of atomics and
// of vectors; `limit` is 100.
#version 450
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Unsigned { uint numbers[]; };
layout(binding = 0) buffer Signed { int signed_numbers[]; };
layout(binding = 0) buffer Bytes { uint8_t bytes[]; };
layout(binding = 0) buffer Words { uint16_t words[]; };
layout(binding = 0) buffer Pairs { uvec2 pairs[]; };
layout(binding = 0) buffer Triples { uvec3 triples[]; };
layout(binding = 0) buffer Quads { uvec4 quads[]; };
layout(push_constant) uniform Constants { uint limit; };

shared uint own[gl_WorkGroupSize.x];
shared int signed_own[gl_WorkGroupSize.x];

// None of these changes its place, which holds `number`.
#define ATOMICS(USE, place, signed_place) \
    USE(atomicAdd(place, zero)) USE(atomicAdd(place, 1u)) USE(atomicAdd(place, ~0u) - 1) USE(atomicAnd(place, ~zero)) \
    USE(atomicOr(place, zero)) USE(atomicXor(place, zero)) USE(atomicMin(place, ~zero)) USE(atomicMax(place, zero)) \
    USE(atomicExchange(place, number)) USE(atomicCompSwap(place, zero, limit)) \
    USE(uint(atomicMin(signed_place, int(number)))) USE(uint(atomicMax(signed_place, int(zero))))
#define DROP(value) value;
#define COMPARE(value) wrong |= (value) ^ number;

void wait_for_group()
{
    memoryBarrierBuffer();
    barrier();
}

void main()
{
    uint id = gl_GlobalInvocationID.x, lane = gl_LocalInvocationIndex;
    uint number = numbers[id], zero = limit - 100, wrong = 0;

    own[lane] = number;
    signed_own[lane] = int(number);
    ATOMICS(DROP, numbers[id], signed_numbers[id])
    ATOMICS(COMPARE, numbers[id], signed_numbers[id])
    ATOMICS(DROP, own[lane], signed_own[lane])
    ATOMICS(COMPARE, own[lane], signed_own[lane])
    bytes[4 * id] = uint8_t(uint(bytes[4 * id]) + zero);
    wait_for_group();
    words[2 * id] = uint16_t(uint(words[2 * id]) + zero);
    wait_for_group();
    if (id % 2 == 0)
        pairs[id / 2] += uvec2(zero);
    wait_for_group();
    if (id % 4 == 0)
        triples[id / 4] += uvec3(zero);
    wait_for_group();
    if (id % 4 == 0)
        quads[id / 4] *= 2;
    wait_for_group();
    numbers[id] += wrong;
}
