layout(std430, binding = 0) readonly buffer Pairs { uvec2 pairs[]; };
layout(std430, binding = 0) readonly buffer Triples { uvec3 triples[]; };
layout(std430, binding = 0) readonly buffer Quads { uvec4 quads[]; };
layout(std430, binding = 2) buffer UsedPairs { uvec2 used_pairs[]; };
layout(std430, binding = 2) buffer UsedTriples { uvec3 used_triples[]; };
layout(std430, binding = 2) buffer UsedQuads { uvec4 used_quads[]; };
layout(std430, binding = 2) buffer UsedSigned { int used_signed[]; };
layout(std140, binding = 0) uniform Constants { uvec4 constants[1024]; };

shared uint singles[64], counters[16];
shared int signed_counters[4];
shared uvec2 shared_pairs[64];
shared uvec3 shared_triples[64];
shared uvec4 shared_quads[64];

#define ATOMICS(DO, place, signed_place) { \
    DO(atomicAdd(place[0], value)); DO(atomicAnd(place[1], value)); DO(atomicOr(place[2], value)); \
    DO(atomicXor(place[3], value)); DO(atomicMin(place[4], value)); DO(atomicMax(place[5], value)); \
    DO(atomicAdd(place[6], 1u)); DO(atomicAdd(place[7], ~0u)); DO(atomicExchange(place[8], value)); \
    DO(atomicCompSwap(place[9], value, ID)); DO(atomicMin(signed_place[0], int(value))); DO(atomicMax(signed_place[1], int(value))); }
#define DROP(x) x
#define RETURN(x) USE(float(x))

void main()
{
    uint local = gl_LocalInvocationID.x, other = 63u - local, value = next(), array[200];
    uvec3 triple = triples[value & 63u];

    KEEP(pairs[value & 127u]); KEEP(triple.x ^ triple.y + triple.z); KEEP(quads[value & 63u]); KEEP(quads[uniforms[0] & 63u]);
    KEEP(constants[value & 1023u]); KEEP(constants[uniforms[1] & 1023u]); KEEP(constants[900]);
    used_pairs[ID] = uvec2(value, local); used_triples[ID + 64u] = triple; used_quads[ID + 256u] = quads[local];

    singles[local] = value; shared_pairs[local] = pairs[ID]; shared_triples[local] = triple; shared_quads[local] = quads[ID];
    counters[local & 15u] = 0x1234u; signed_counters[local & 3u] = 5;
    memoryBarrierShared(); barrier();
    triple = shared_triples[other];
    KEEP(singles[other]); KEEP(shared_pairs[other]); KEEP(triple.x + triple.y ^ triple.z); KEEP(shared_quads[other]);

    ATOMICS(DROP, counters, signed_counters) ATOMICS(DROP, used, used_signed)
    memoryBarrier(); barrier();
    KEEP(counters[local & 7u]); KEEP(signed_counters[local & 1u]);
    barrier();
    ATOMICS(RETURN, counters, signed_counters) ATOMICS(RETURN, used, used_signed)

    for (uint i = 0u; i < 200u; i++)
        array[i] = inputs[ID + i];
    array[value % 200u] = local;
    KEEP(array[next() % 200u]);
}
