/* What a case is made of. It gives arrays to a kernel, changes the host's copies as the kernel should have,
 * and expects the two to agree. All that it makes is released when it ends. */
#pragma once

#include "selftest/harness/cases.h"

enum { ITEMS = 64 }; /* Most kernels run as one work-group of so many. */

struct array {
    const struct type *type; /* A scalar. */
    size_t count;
    uint8_t *bytes; /* The host's copy. */
    cl_mem buffer;
    double absolute_error, relative_error; /* What reals may differ by. */
};

#define UCHAR number_type(UNSIGNED, 8, 1)
#define FLOAT number_type(REAL, 32, 1)

#define foreach_scalar(type) \
    for (unsigned type##_index = 0; (type = scalar_at(type##_index, features_of(host.chip))); type##_index++)

/* A case gets the same data however it is reached. */
void seed_arrays(const char *name);
uint64_t random_qword(void);
double random_between(double least, double most);

/* Reals are small whole numbers, so that their sums are exact. */
struct array *random_array(const struct type *type, size_t count);
union lane element(const struct array *array, size_t index);
void set_element(struct array *array, size_t index, union lane value);
void set_real(struct array *array, size_t index, long double value);

/* Made from the host's copy at the first call. */
cl_mem buffer_of(struct array *array);
cl_mem keep_memory(cl_mem memory);

/* The kernel is named `test`. */
cl_kernel build_kernel(const char *format, ...) PRINTF_LIKE(1);

/* The arguments are memory objects or samplers. */
#define HANDLES(...) (void *[]){__VA_ARGS__}, ARRAY_SIZE(((void *[]){__VA_ARGS__}))
void set_arguments(cl_kernel kernel, void *const *handles, unsigned count);
void launch(cl_kernel kernel, size_t items, size_t group_size);
#define RUN(kernel, ...)                              \
    do {                                              \
        cl_kernel kernel_ = kernel;                   \
        set_arguments(kernel_, HANDLES(__VA_ARGS__)); \
        launch(kernel_, ITEMS, ITEMS);                \
    } while (0)

void expect_bytes(const struct array *array, const uint8_t *got);
void expect(const struct array *array); /* Of its buffer. */

void release_objects(void);
