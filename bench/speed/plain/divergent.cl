kernel void mandelbrot(global int *out, int width, int height, int limit)
{
    int px = get_global_id(0);
    int py = get_global_id(1);
    float cx = -2.0f + 2.6f * px / width;
    float cy = -1.2f + 2.4f * py / height;
    float x = 0, y = 0;
    int n = 0;

    while (x * x + y * y < 4.0f && n < limit) {
        float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
        n++;
    }
    out[py * width + px] = n;
}

kernel void collatz(global int *out)
{
    ulong n = get_global_id(0) + 1;
    int steps = 0;

    while (n != 1) {
        if (n % 2 == 0)
            n /= 2;
        else
            n = 3 * n + 1;
        steps++;
    }
    out[get_global_id(0)] = steps;
}

kernel void binary_search(global int *positions, global const int *sorted, global const int *keys, int count)
{
    int key = keys[get_global_id(0)];
    int low = 0, high = count;

    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    positions[get_global_id(0)] = low;
}

kernel void primes(global uchar *is_prime, int first)
{
    int n = first + 2 * get_global_id(0);
    bool prime = true;

    for (int divisor = 3; divisor * divisor <= n; divisor += 2) {
        if (n % divisor == 0) {
            prime = false;
            break;
        }
    }
    is_prime[get_global_id(0)] = prime;
}

#define MAX_WORD 32

kernel void edit_distance(global int *out, global const char *words, global const int *lengths,
                          global const char *query, int query_length)
{
    size_t id = get_global_id(0);
    global const char *word = words + id * MAX_WORD;
    int length = lengths[id];
    int row[MAX_WORD + 1];

    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int i = 1; i <= query_length; i++) {
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= length; j++) {
            int replaced = diagonal + (query[i - 1] != word[j - 1]);
            diagonal = row[j];
            row[j] = min(replaced, min(row[j], row[j - 1]) + 1);
        }
    }
    out[id] = row[length];
}

/* A sphere is its centre and, in w, its radius. */
kernel void trace_spheres(global float *out, global const float4 *spheres, int count, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    float3 origin = (float3)(0, 0, -12);
    float3 direction = normalize((float3)((float)x / width - 0.5f, (float)y / height - 0.5f, 1));
    float light = 0, weight = 1;

    for (int bounce = 0; bounce < 3; bounce++) {
        float nearest = INFINITY;
        int hit = -1;
        for (int i = 0; i < count; i++) {
            float3 to_centre = spheres[i].xyz - origin;
            float along = dot(to_centre, direction);
            float inside = spheres[i].w * spheres[i].w - dot(to_centre, to_centre) + along * along;
            if (inside < 0)
                continue;
            float t = along - sqrt(inside);
            if (t > 0.01f && t < nearest) {
                nearest = t;
                hit = i;
            }
        }
        if (hit < 0)
            break;
        origin += nearest * direction;
        float3 normal = normalize(origin - spheres[hit].xyz);
        light += weight * max(dot(normal, (float3)(0.48f, 0.6f, -0.64f)), 0.0f);
        direction -= 2 * dot(direction, normal) * normal;
        weight *= 0.5f;
    }
    out[y * width + x] = light;
}
