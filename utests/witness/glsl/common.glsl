/* Stands before each shader. KEEP is for what every implementation gets exactly alike, and USE for the rest. */
#extension GL_ARB_gpu_shader_int64 : enable

layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(std430, binding = 1) buffer Kept { uint kept[]; };
layout(std430, binding = 2) buffer Used { uint used[]; };
uniform uint uniforms[16];

#define ID gl_GlobalInvocationID.x
#define ROW (gl_NumWorkGroups.x * gl_WorkGroupSize.x)

uint column = 0u, kept_rows = 0u, used_rows = 0u;

uint next() { return inputs[ID + 7u * column++]; }

/* Few enough bits that sums and products are exact. */
float next_float() { return float(int(next()) >> 24) * 0.25; }

void KEEP(uint value) { kept[kept_rows++ * ROW + ID] = value; }
void KEEP(int value) { KEEP(uint(value)); }
void KEEP(bool value) { KEEP(value ? 3u : 5u); }
void KEEP(float value) { KEEP(value == 0.0 ? 0u : floatBitsToUint(value)); }
void KEEP(uvec2 value) { KEEP(value.x); KEEP(value.y); }
void KEEP(uvec4 value) { KEEP(value.xy); KEEP(value.zw); }
void USE(float value) { used[used_rows++ * ROW + ID] = floatBitsToUint(value); }
void USE(vec4 value) { USE(value.x); USE(value.y); USE(value.z); USE(value.w); }

/* Each comparison as a value, as a choice and as a branch. */
#define COMPARE(a, op, b, T) { KEEP(a op b); KEEP(b op a ? T(next()) : T(next())); if (a op -b) used[ID] = next(); }
#define COMPARE_ALL(a, b, T) COMPARE(a, ==, b, T) COMPARE(a, !=, b, T) COMPARE(a, <, b, T) COMPARE(a, >=, b, T) \
                             COMPARE(a, >, b, T) COMPARE(a, <=, b, T)
