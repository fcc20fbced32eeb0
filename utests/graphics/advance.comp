// Each element becomes three times itself, plus its x and the constant. IMAGE and AT make it one of an image.
#version 450

layout(local_size_x = 1) in;
layout(push_constant) uniform Constants { uint k; };

#ifdef IMAGE
layout(binding = 0, r32ui) uniform IMAGE image;
#else
layout(binding = 0) buffer Elements { uint elements[]; };
#endif

void main()
{
    ivec3 id = ivec3(gl_GlobalInvocationID);

#ifdef IMAGE
    imageStore(image, id.AT, imageLoad(image, id.AT) * 3 + id.x + k);
#else
    elements[id.x] = elements[id.x] * 3 + id.x + k;
#endif
}
