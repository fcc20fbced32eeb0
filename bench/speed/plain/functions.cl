/* Single math functions, each applied several times over so that arithmetic is the limit. */
#define REPEATED(name, T, step)                         \
    kernel void name(global T *out, global const T *in) \
    {                                                   \
        T a = in[get_global_id(0)], x = a;              \
                                                        \
        for (int i = 0; i < 8; i++)                     \
            x = step;                                   \
        out[get_global_id(0)] = x;                      \
    }

REPEATED(double_log, double, log(x + 2))
REPEATED(double_exp, double, exp(-x))
REPEATED(double_pow, double, pow(x + 1, a))
REPEATED(double_divide, double, a / (x + 1))
REPEATED(double_sqrt, double, sqrt(x + a))
REPEATED(double_sinpi, double, sinpi(0.25 * x + a))
REPEATED(float_sinpi, float, sinpi(0.25f * x + a))

/* The constant makes a division of doubles. */
REPEATED(mixed_divide, float, 1.0 / (x + a))
