// Each invocation counts the Collatz steps of its number, up to a limit, and gives the count of its mirror
// image in the group. That takes a divergent loop, shared memory and a barrier.
#version 450

layout(local_size_x = 64) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };
layout(push_constant) uniform Constants { uint limit; };

shared uint counts[gl_WorkGroupSize.x];

void main()
{
    uint number = numbers[gl_GlobalInvocationID.x];
    uint count = 0;

    while (number != 1) {
        if (count == limit)
            break;
        number = number % 2 == 0 ? number / 2 : 3 * number + 1;
        count++;
    }
    counts[gl_LocalInvocationIndex] = count;
    barrier();
    numbers[gl_GlobalInvocationID.x] = counts[gl_WorkGroupSize.x - 1 - gl_LocalInvocationIndex];
}
