/* Functions with a second result are written for a private pointer. These are the other address spaces. */
#include "real.h"

#define SECOND_RESULT_IN(space, name, RESULT, arguments, ...) \
    BUILTIN T name(__VA_ARGS__, space RESULT *address)        \
    {                                                         \
        RESULT second;                                        \
        T first = name arguments;                             \
                                                              \
        *address = second;                                    \
        return first;                                         \
    }

#define SECOND_RESULT(name, RESULT, arguments, ...)                \
    SECOND_RESULT_IN(global, name, RESULT, arguments, __VA_ARGS__) \
    SECOND_RESULT_IN(local, name, RESULT, arguments, __VA_ARGS__)  \
    SECOND_RESULT_IN(generic, name, RESULT, arguments, __VA_ARGS__)

SECOND_RESULT(fract, T, (x, &second), T x)
SECOND_RESULT(modf, T, (x, &second), T x)
SECOND_RESULT(sincos, T, (x, &second), T x)
SECOND_RESULT(frexp, int, (x, &second), T x)
SECOND_RESULT(lgamma_r, int, (x, &second), T x)
SECOND_RESULT(remquo, int, (x, y, &second), T x, T y)
