/* Shared virtual memory, and Intel's unified shared memory, which is the same here. An allocation is a hidden
 * buffer that the GPU sees at its address on the host. Thread-safe. */
#pragma once

#include "runtime/batch/batch.h"
#include "runtime/memory/memory.h"

/* Bits, since a kernel may reach several types. clSVMAlloc gives the last. */
enum svm_type { SVM_HOST = 1, SVM_DEVICE = 2, SVM_SHARED = 4, SVM_ALL_TYPES = 7 };

/* What the application asked for. */
struct svm_request {
    enum svm_type type;
    size_t size;
    cl_uint alignment; /* Zero for the default. */
    cl_mem_flags flags;
    cl_bitfield hints;
    cl_device_id device; /* May be NULL. */
};

/* The context has been checked. */
cl_int svm_allocate(cl_context context, const struct svm_request *request, void **pointer);

/* The memory lasts as long as commands use it. With `waits`, so does this call. False unless an allocation
 * starts at the pointer. */
bool svm_free(cl_context context, const void *pointer, bool waits);

const struct svm_request *svm_request_of(cl_mem allocation);

static inline size_t svm_offset(const struct _cl_mem *allocation, const void *pointer)
{
    return (const uint8_t *)pointer - (const uint8_t *)mem_host_pointer(allocation);
}

struct pointer_list {
    void **items;
    size_t count;
};

cl_int pointer_list_set(struct pointer_list *list, const void *pointers, size_t count);

/* What a kernel may reach other than through its arguments. It starts as zeros. */
struct svm_reach {
    unsigned types; /* Every allocation of these. */
    struct pointer_list svm_pointers, usm_pointers;
};

cl_int svm_reach_copy(struct svm_reach *copy, const struct svm_reach *model);
void svm_reach_free(struct svm_reach *reach);

/* Allocations, which it holds. It never changes. */
struct svm_set {
    struct object object;
    struct bo_set bos;
    cl_mem allocations[]; /* As many. */
};

/* Gives a held set of the allocations that are within reach now; NULL if there are none. */
cl_int svm_hold_reach(cl_context context, const struct svm_reach *reach, struct svm_set **set);
