kernel void nbody(global float4 *accelerations, global const float4 *bodies, int count)
{
    float3 position = bodies[get_global_id(0)].xyz;
    float3 sum = 0;

    for (int j = 0; j < count; j++) {
        float3 d = bodies[j].xyz - position;
        float inverse = rsqrt(dot(d, d) + 0.01f);
        sum += d * (bodies[j].w * inverse * inverse * inverse);
    }
    accelerations[get_global_id(0)] = (float4)(sum, 0);
}

float normal_cdf(float x)
{
    return 0.5f * erfc(-x * M_SQRT1_2_F);
}

kernel void black_scholes(global float *calls, global float *puts, global const float *prices,
                          global const float *strikes, global const float *years, float rate,
                          float volatility)
{
    size_t i = get_global_id(0);
    float spread = volatility * sqrt(years[i]);
    float d1 = (log(prices[i] / strikes[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
    float d2 = d1 - spread;
    float discounted = strikes[i] * exp(-rate * years[i]);

    calls[i] = prices[i] * normal_cdf(d1) - discounted * normal_cdf(d2);
    puts[i] = discounted * normal_cdf(-d2) - prices[i] * normal_cdf(-d1);
}

kernel void dft(global float2 *spectrum, global const float *samples, int count)
{
    int k = get_global_id(0);
    float2 sum = 0;

    for (int n = 0; n < count; n++) {
        float angle = -2 * M_PI_F * k * n / get_global_size(0);
        sum += samples[n] * (float2)(cos(angle), sin(angle));
    }
    spectrum[k] = sum;
}

/* Points are latitude and longitude, in degrees. */
kernel void haversine(global float *kilometres, global const float2 *from, global const float2 *to)
{
    size_t i = get_global_id(0);
    float2 a = radians(from[i]), b = radians(to[i]);
    float h = pow(sin((b.x - a.x) / 2), 2) + cos(a.x) * cos(b.x) * pow(sin((b.y - a.y) / 2), 2);

    kilometres[i] = 2 * 6371.0f * atan2(sqrt(h), sqrt(1 - h));
}

kernel void softmax(global float *out, global const float *in, int classes)
{
    size_t row = get_global_id(0) * classes;
    float largest = -INFINITY, sum = 0;

    for (int c = 0; c < classes; c++)
        largest = fmax(largest, in[row + c]);
    for (int c = 0; c < classes; c++)
        sum += exp(in[row + c] - largest);
    for (int c = 0; c < classes; c++)
        out[row + c] = exp(in[row + c] - largest) / sum;
}

kernel void gelu(global float *values)
{
    float x = values[get_global_id(0)];

    values[get_global_id(0)] = 0.5f * x * (1 + tanh(0.7978845608f * (x + 0.044715f * x * x * x)));
}

kernel void kepler(global double *anomalies, global const double *means, global const double *eccentricities)
{
    size_t i = get_global_id(0);
    double e = eccentricities[i], anomaly = means[i];

    for (int step = 0; step < 5; step++)
        anomaly -= (anomaly - e * sin(anomaly) - means[i]) / (1 - e * cos(anomaly));
    anomalies[i] = anomaly;
}
