/* The functions that the application can reach. Each has a wrapper that logs its failures, and that the
 * application is given in its place while the log is on. A list gives each one's number of parameters:
 *
 *     #define FUNCTIONS(X) X(clCreateThingKHR, 3) X(clReleaseThingKHR, 1)
 *     DEFINE_ENTRY_POINTS(entry_points, FUNCTIONS);
 *
 * A function returns its status, or else an object, with `errcode_ret` as its last parameter. Every parameter
 * in OpenCL is an integer or a pointer, which the calling convention lets the wrappers take as a uintptr_t.
 */
#pragma once

#include "support/util.h"

enum entry_result {
    RETURNS_STATUS,
    RETURNS_OBJECT,
    RETURNS_POINTER, /* NULL is its only sign of failure. */
};

struct entry_point {
    const char *name; /* NULL ends a list. */
    void *function, *wrapper;
};

enum { MAX_ENTRY_PARAMETERS = 14 };

/* What to give to the application. */
void *entry_point_address(const struct entry_point *entry);
const struct entry_point *find_entry_point(const struct entry_point *list, const char *name); /* Or NULL. */

uintptr_t call_and_log(const char *name, void *function, enum entry_result result, unsigned count,
                       uintptr_t arguments[MAX_ENTRY_PARAMETERS]);

#define EACH_OF_1(F) F(1)
#define EACH_OF_2(F) EACH_OF_1(F), F(2)
#define EACH_OF_3(F) EACH_OF_2(F), F(3)
#define EACH_OF_4(F) EACH_OF_3(F), F(4)
#define EACH_OF_5(F) EACH_OF_4(F), F(5)
#define EACH_OF_6(F) EACH_OF_5(F), F(6)
#define EACH_OF_7(F) EACH_OF_6(F), F(7)
#define EACH_OF_8(F) EACH_OF_7(F), F(8)
#define EACH_OF_9(F) EACH_OF_8(F), F(9)
#define EACH_OF_10(F) EACH_OF_9(F), F(10)
#define EACH_OF_11(F) EACH_OF_10(F), F(11)
#define EACH_OF_12(F) EACH_OF_11(F), F(12)
#define EACH_OF_13(F) EACH_OF_12(F), F(13)
#define EACH_OF_14(F) EACH_OF_13(F), F(14)
#define AS_PARAMETER(number) uintptr_t parameter##number
#define AS_ARGUMENT(number) parameter##number
#define AS_ZERO(number) 0

/* It does not compile unless the count is right. */
#define RESULT_OF(name, count) \
    _Generic(name(EACH_OF_##count(AS_ZERO)), int32_t: RETURNS_STATUS, default: RETURNS_OBJECT)

#define DEFINE_WRAPPER_WITH(name, count, result)                                    \
    static uintptr_t logged_##name(EACH_OF_##count(AS_PARAMETER))                   \
    {                                                                               \
        uintptr_t arguments[MAX_ENTRY_PARAMETERS] = {EACH_OF_##count(AS_ARGUMENT)}; \
        return call_and_log(#name, name, result, count, arguments);                 \
    }
#define DEFINE_WRAPPER(name, count) DEFINE_WRAPPER_WITH(name, count, RESULT_OF(name, count))
#define ENTRY_POINT(name, count) {#name, name, logged_##name},

#define DEFINE_ENTRY_POINTS(list, FUNCTIONS) \
    FUNCTIONS(DEFINE_WRAPPER)                \
    static const struct entry_point list[] = {FUNCTIONS(ENTRY_POINT){0}}
