/* Each image has 32 texels a side, and 4 layers or slices. */
uniform sampler1D line;
uniform sampler2D plane;
uniform sampler3D volume;
uniform sampler1DArray lines;
uniform sampler2DArray planes;
uniform samplerBuffer row;
uniform usampler2D numbers;
layout(r32ui) coherent uniform uimage2D written;
layout(rgba8) writeonly uniform image2DArray written_planes;
layout(rgba8) writeonly uniform image3D written_volume;
layout(rgba8) writeonly uniform image1D written_line;

void KEEP_COLOUR(vec4 colour) { KEEP(packUnorm4x8(colour)); }

void main()
{
    ivec3 at = ivec3(next() & 31u, next() & 31u, next() & 3u);
    vec3 centre = (vec3(at) + 0.5) / vec3(32, 32, 4), outside = centre * 3.0 - 1.0;
    ivec2 own = ivec2(ID & 31u, ID >> 5);

    KEEP_COLOUR(texelFetch(line, at.x, 0)); KEEP_COLOUR(texelFetch(plane, at.xy, 0)); KEEP_COLOUR(texelFetch(volume, at, 0));
    KEEP_COLOUR(texelFetch(lines, at.xz, 0)); KEEP_COLOUR(texelFetch(planes, at, 0)); KEEP_COLOUR(texelFetch(row, at.x));
    KEEP(texelFetch(numbers, at.xy, 0)); KEEP(textureLod(numbers, centre.xy, 0.0));
    USE(vec4(textureLod(numbers, outside.xy, 0.0))); /* Ivy Bridge has no border for integers. */
    KEEP_COLOUR(textureLod(line, centre.x, 0.0)); KEEP_COLOUR(textureLod(plane, outside.xy, 0.0));
    KEEP_COLOUR(textureLod(volume, centre, 0.0)); KEEP_COLOUR(textureLod(lines, vec2(centre.x, at.z), 0.0));
    KEEP_COLOUR(textureLod(planes, vec3(centre.xy, at.z), 0.0));
    KEEP_COLOUR(textureGather(plane, centre.xy + 0.25 / 32.0, 0)); KEEP_COLOUR(textureGather(plane, centre.xy + 0.25 / 32.0, 1));

    imageStore(written, own, uvec4(next()));
    imageStore(written_planes, at, vec4(centre, 1)); imageStore(written_volume, at, vec4(centre, 1));
    imageStore(written_line, at.x, vec4(centre, 1));
    memoryBarrier();
    KEEP(imageLoad(written, own).x);
}
