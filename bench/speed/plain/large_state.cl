/* Kernels that hold much for each work-item, or for each group. */
#define X get_global_id(0)
#define Y get_global_id(1)
#define WIDTH get_global_size(0)

/* The mean colour of the commonest brightness around a pixel. */
kernel void oil_paint(global float4 *out, global const float4 *in, int side, int levels)
{
    float4 sums[256];
    int counts[256], best = 0;

    for (int level = 0; level < levels; level++) {
        sums[level] = 0;
        counts[level] = 0;
    }
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            float4 pixel = in[(Y + y) * (WIDTH + side) + X + x];
            int level = pixel.y * (levels - 1);

            sums[level] += pixel;
            counts[level]++;
        }
    }
    for (int level = 1; level < levels; level++)
        best = counts[level] > counts[best] ? level : best;
    out[Y * WIDTH + X] = sums[best] / counts[best];
}

/* Visits the nodes of a binary tree that lie near a key. */
kernel void walk_tree(global float *out, global const float4 *nodes, int inner_count)
{
    int stack[64], depth = 0;
    float key = nodes[X].z, sum = 0;

    stack[depth++] = 1;
    while (depth) {
        int index = stack[--depth];
        float4 node = nodes[index];

        sum += node.w;
        if (index < inner_count && fabs(node.x - key) < 0.42f)
            stack[depth++] = 2 * index;
        if (index < inner_count && fabs(node.y - key) < 0.42f)
            stack[depth++] = 2 * index + 1;
    }
    out[X] = sum;
}

/* Batcher's network, of which only the steps that lead to the middle are left. */
kernel void median_5x5(global uchar4 *out, global const uchar4 *in)
{
    uchar4 window[25];

#pragma unroll
    for (int i = 0; i < 25; i++)
        window[i] = in[(Y + i / 5) * (WIDTH + 4) + X + i % 5];
#pragma unroll
    for (int level = 0; level < 5; level++) {
#pragma unroll
        for (int step = 0; step < 5; step++) {
#pragma unroll
            for (int i = 0; i < 25; i++) {
                int run = 1 << level, gap = run >> step, other = i + gap;
                bool is_first = step ? i & gap : !(i & gap);

                if (gap && is_first && other < 25 && i / (2 * run) == other / (2 * run)) {
                    uchar4 least = min(window[i], window[other]);

                    window[other] = max(window[i], window[other]);
                    window[i] = least;
                }
            }
        }
    }
    out[Y * WIDTH + X] = window[12];
}

/* Stockham's transform of 1,600 points, by its first five stages of radix 2. */
kernel __attribute__((reqd_work_group_size(50, 1, 1))) void fft_stages(global float2 *out,
                                                                       global const float2 *in)
{
    local float2 points[1600];
    int id = get_local_id(0), start = get_group_id(0) * 1600;

    for (int i = id; i < 1600; i += 50)
        points[i] = in[start + i];
    for (int run = 1; run < 32; run *= 2) {
        float2 even[16], odd[16];

        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 16; i++) {
            int k = id + 50 * i;
            float angle = -M_PI_F * (k & (run - 1)) / run;
            float2 z = points[k + 800];

            even[i] = points[k];
            odd[i] = z * native_cos(angle) + (float2)(-z.y, z.x) * native_sin(angle);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 16; i++) {
            int k = id + 50 * i, place = 2 * k - (k & (run - 1));

            points[place] = even[i] + odd[i];
            points[place + run] = even[i] - odd[i];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = id; i < 1600; i += 50)
        out[start + i] = points[i];
}

kernel void box_filter(global float4 *out, read_only image2d_t in, sampler_t sampler)
{
    float4 sum = 0;

#pragma unroll
    for (int i = 0; i < 81; i++)
        sum += (1 + i % 7) * read_imagef(in, sampler, (int2)(X + i % 9, Y + i / 9));
    out[Y * WIDTH + X] = sum;
}

/* A ray marcher for fractals, in the usual style: one struct of settings, and the distance called from all
 * over. */
struct fold {
    float4 rows[3], shift;
    float scale, inner, outer, limit;
};

struct light {
    float4 direction, colour;
};

struct scene {
    struct fold folds[3];
    struct light lights[2];
    float4 eye, fog;
    float detail, far, bailout, softness;
};

float4 apply_fold(constant struct fold *fold, float4 z, float3 c)
{
    float3 p = 2 * clamp(z.xyz, -fold->limit, fold->limit) - z.xyz;
    float factor = fold->scale * fold->outer / clamp(dot(p, p), fold->inner, fold->outer);

    p = (float3)(dot(fold->rows[0].xyz, p), dot(fold->rows[1].xyz, p), dot(fold->rows[2].xyz, p));
    return (float4)(p * factor + c + fold->shift.xyz, z.w * fabs(factor) + 1);
}

float4 apply_power(constant struct fold *fold, float4 z, float3 c)
{
    float r = length(z.xyz), power = powr(r, fold->scale - 1);
    float theta = fold->scale * asin(z.z / r), phi = fold->scale * atan2(z.y, z.x);
    float3 direction = (float3)(cos(theta) * cos(phi), cos(theta) * sin(phi), sin(theta));

    return (float4)(direction * power * r + c, z.w * power * fold->scale + 1);
}

float distance_to(constant struct scene *scene, float3 c, int iterations)
{
    float4 z = (float4)(c, 1);

    for (int i = 0; i < iterations && dot(z.xyz, z.xyz) < scene->bailout; i++)
        z = i % 3 == 2 ? apply_power(&scene->folds[2], z, c) : apply_fold(&scene->folds[i % 3], z, c);
    return 0.5f * length(z.xyz) * log(length(z.xyz) + 1) / z.w;
}

float3 normal_at(constant struct scene *scene, float3 p, int iterations)
{
    float3 x = (float3)(scene->detail, 0, 0), y = x.yxz, z = x.yzx;

    return normalize((float3)(distance_to(scene, p + x, iterations) - distance_to(scene, p - x, iterations),
                              distance_to(scene, p + y, iterations) - distance_to(scene, p - y, iterations),
                              distance_to(scene, p + z, iterations) - distance_to(scene, p - z, iterations)));
}

float visibility(constant struct scene *scene, float3 p, float3 direction, int iterations, int steps)
{
    float light = 1, t = 4 * scene->detail;

    for (int i = 0; i < steps && t < scene->far && light > 0.05f; i++) {
        float d = distance_to(scene, p + t * direction, iterations);

        light = fmin(light, scene->softness * d / t);
        t += fmax(d, scene->detail);
    }
    return light;
}

kernel void march_fractal(global float4 *out, constant struct scene *scene, int iterations, int steps)
{
    float3 p = scene->eye.xyz, colour = 0, weight = 1;
    float3 ray = normalize((float3)((float)X / WIDTH - 0.5f, (float)Y / get_global_size(1) - 0.5f, 1));

    for (int bounce = 0; bounce < 2; bounce++) {
        float t = 0, d = INFINITY;

        for (int i = 0; i < steps && d > scene->detail && t < scene->far; i++) {
            d = distance_to(scene, p + t * ray, iterations);
            t += d;
        }
        if (t >= scene->far)
            break;
        p += t * ray;

        float3 normal = normal_at(scene, p, iterations);
        float ambient = visibility(scene, p, normal, iterations, 4);
        for (int i = 0; i < 2; i++) {
            constant struct light *light = &scene->lights[i];
            float facing = dot(normal, light->direction.xyz);

            if (facing > 0)
                colour += weight * light->colour.xyz * facing *
                          visibility(scene, p, light->direction.xyz, iterations, steps / 2);
        }
        colour = mix(scene->fog.xyz, colour + 0.1f * ambient * weight, exp(-t * scene->fog.w));
        ray -= 2 * dot(ray, normal) * normal;
        p += 4 * scene->detail * normal;
        weight *= 0.4f;
    }
    out[Y * WIDTH + X] = (float4)(colour, 1);
}
