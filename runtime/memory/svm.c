/* A context keeps its allocations in a tree, by address.
 *
 * Runtimes such as SYCL's let every kernel reach every allocation, of which there may be thousands. So a
 * launch does not hold them one by one. It holds a set, which the context keeps for all launches that reach
 * the same types, until an allocation comes or goes. */
#include "runtime/memory/svm.h"

#include <errno.h>
#include <search.h>
#include <semaphore.h>
#include <stdlib.h>

#include "runtime/base/log.h"
#include "runtime/queue/scheduler.h"

enum { MAX_ALIGNMENT = 2 << 20 };

struct allocation {
    struct _cl_mem mem;
    struct svm_request request;
    sem_t *destroyed; /* If a blocking free waits for that. */
};

/* Under the context's lock. It exists while the context has an allocation. */
struct svm_registry {
    void *tree; /* Of tsearch. */
    size_t count;
    struct svm_set *sets[SVM_ALL_TYPES + 1]; /* By their types; NULL until they are wanted. */
};

static void destroy_allocation(void *object)
{
    struct allocation *allocation = object;

    mem_class.destroy(&allocation->mem);
    if (allocation->destroyed)
        sem_post(allocation->destroyed);
}

static const struct object_class allocation_class = {.destroy = destroy_allocation};

const struct svm_request *svm_request_of(cl_mem allocation)
{
    return &((const struct allocation *)allocation)->request;
}

static int compare_ranges(const void *first, const void *second)
{
    const struct _cl_mem *a = first, *b = second;
    uintptr_t a_start = (uintptr_t)a->mirror.base, b_start = (uintptr_t)b->mirror.base;

    if (a_start < b_start)
        return b_start - a_start < a->size ? 0 : -1;
    return a_start - b_start < b->size ? 0 : 1;
}

static cl_mem find(const struct svm_registry *registry, const void *pointer)
{
    struct _cl_mem wanted;

    wanted.mirror.base = (uint8_t *)pointer;
    wanted.size = 1;

    cl_mem *found = registry ? tfind(&wanted, &registry->tree, compare_ranges) : NULL;
    return found ? *found : NULL;
}

cl_mem svm_hold(cl_context context, const void *pointer)
{
    pthread_mutex_lock(&context->lock);
    cl_mem allocation = find(context->svm_allocations, pointer);
    if (allocation)
        object_hold(allocation);
    pthread_mutex_unlock(&context->lock);
    return allocation;
}

/* Ends a change to the allocations of this type, and lets go of the lock. */
static void finish_change(cl_context context, enum svm_type type)
{
    struct svm_registry *registry = context->svm_allocations;
    struct svm_set *outdated[SVM_ALL_TYPES + 1] = {0};

    for (unsigned types = 0; types <= SVM_ALL_TYPES; types++)
        if (types & type || !registry->count)
            SWAP(outdated[types], registry->sets[types]);
    if (!registry->count) {
        free(registry);
        context->svm_allocations = NULL;
    }
    pthread_mutex_unlock(&context->lock);
    for (unsigned types = 0; types <= SVM_ALL_TYPES; types++)
        object_drop(outdated[types]);
}

static bool enlist(cl_context context, struct allocation *allocation)
{
    pthread_mutex_lock(&context->lock);
    if (!context->svm_allocations)
        context->svm_allocations = calloc(1, sizeof(struct svm_registry));

    struct svm_registry *registry = context->svm_allocations;
    if (!registry) {
        pthread_mutex_unlock(&context->lock);
        return false;
    }

    bool is_listed = tsearch(allocation, &registry->tree, compare_ranges);
    if (is_listed)
        registry->count++;
    finish_change(context, allocation->request.type);
    return is_listed;
}

/* The application may write the memory at any time, so it cannot be cleared at its first use. */
static cl_int give_storage(cl_mem mem, size_t size, size_t alignment)
{
    size_t slack = alignment > GEN_PAGE_BYTES ? alignment - GEN_PAGE_BYTES : 0;
    cl_int status = mem_allocate(mem, size + slack, BO_ZONE_SHARED);

    if (status)
        return status;
    if (slack)
        mem->storage.offset = -(uintptr_t)mem->storage.bo->map % alignment;
    mem->storage.size = mem->size = size;
    mem->mirror.base = mem_host_pointer(mem);
    if (mem->is_stale && bo_discard_pages(mem->storage.bo))
        mem->is_stale = false;
    mem_prepare(mem, 0);
    return CL_SUCCESS;
}

cl_int svm_allocate(cl_context context, const struct svm_request *request, void **pointer)
{
    if (!platform_has_svm())
        return failure(CL_INVALID_OPERATION, "the device lacks shared virtual memory");

    cl_int status = mem_check_size(context, request->flags, request->size);
    if (status)
        return status;
    if (request->alignment > MAX_ALIGNMENT || (request->alignment && !is_pow2(request->alignment)))
        return failure(CL_INVALID_VALUE, "the alignment %u is not a power of two up to %d",
                       request->alignment, MAX_ALIGNMENT);

    struct allocation *allocation = object_new(&allocation_class, sizeof(*allocation));
    if (!allocation)
        return CL_OUT_OF_HOST_MEMORY;
    mem_init(&allocation->mem, context, CL_MEM_OBJECT_BUFFER, request->flags);
    allocation->request = *request;
    if (give_storage(&allocation->mem, request->size, request->alignment) != CL_SUCCESS) {
        object_drop(allocation);
        return CL_OUT_OF_RESOURCES;
    }
    *pointer = mem_host_pointer(&allocation->mem);
    if (enlist(context, allocation))
        return CL_SUCCESS;
    *pointer = NULL;
    object_drop(allocation);
    return CL_OUT_OF_HOST_MEMORY;
}

/* Only commands hold an allocation for long, so it is destroyed when the last of them has ended. */
static void drop_and_await(cl_context context, struct allocation *allocation)
{
    sem_t destroyed;

    sem_init(&destroyed, false, 0);
    allocation->destroyed = &destroyed;
    object_hold(context);
    object_drop(allocation);
    if (sem_trywait(&destroyed) != 0) {
        scheduler_flush(context->scheduler, true);
        while (sem_wait(&destroyed) != 0 && errno == EINTR)
            continue;
    }
    object_drop(context);
    sem_destroy(&destroyed);
}

bool svm_free(cl_context context, const void *pointer, bool waits)
{
    pthread_mutex_lock(&context->lock);
    struct svm_registry *registry = context->svm_allocations;
    struct allocation *allocation = (struct allocation *)find(registry, pointer);
    if (!allocation || svm_offset(&allocation->mem, pointer)) {
        pthread_mutex_unlock(&context->lock);
        return false;
    }
    tdelete(allocation, &registry->tree, compare_ranges);
    registry->count--;
    finish_change(context, allocation->request.type);

    if (waits)
        drop_and_await(context, allocation);
    else
        object_drop(allocation);
    return true;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    struct svm_request request = {.type = SVM_SHARED, .size = size, .alignment = alignment, .flags = flags};
    void *pointer = NULL;

    if (object_is(context, &context_class) && !(flags & ~(MEM_KERNEL_ACCESS | MEM_INTEL_HINTS)) &&
        mem_flags_are_valid(flags))
        svm_allocate(context, &request, &pointer);
    return pointer;
}

void clSVMFree(cl_context context, void *svm_pointer)
{
    if (object_is(context, &context_class))
        svm_free(context, svm_pointer, false);
}

cl_int pointer_list_set(struct pointer_list *list, const void *pointers, size_t count)
{
    void **items = NULL;

    if (count) {
        items = calloc(count, sizeof(*items));
        if (!items)
            return CL_OUT_OF_HOST_MEMORY;
        memcpy(items, pointers, count * sizeof(*items));
    }
    free(list->items);
    *list = (struct pointer_list){items, count};
    return CL_SUCCESS;
}

cl_int svm_reach_copy(struct svm_reach *copy, const struct svm_reach *model)
{
    cl_int status =
        pointer_list_set(&copy->svm_pointers, model->svm_pointers.items, model->svm_pointers.count);

    copy->types = model->types;
    if (status)
        return status;
    return pointer_list_set(&copy->usm_pointers, model->usm_pointers.items, model->usm_pointers.count);
}

void svm_reach_free(struct svm_reach *reach)
{
    free(reach->svm_pointers.items);
    free(reach->usm_pointers.items);
}

static void destroy_set(void *object)
{
    struct svm_set *set = object;

    for (size_t i = 0; i < set->bos.count; i++)
        object_drop(set->allocations[i]);
}

static const struct object_class set_class = {.destroy = destroy_set};

static void add_to_set(struct svm_set *set, cl_mem allocation)
{
    size_t index = set->bos.count++;

    set->allocations[index] = object_hold(allocation);
    set->bos.items[index] = allocation->storage.bo;
}

struct gathering {
    struct svm_set *set;
    unsigned types;
};

static void gather_by_type(const void *node, VISIT visit, void *data)
{
    const struct gathering *gathering = data;
    cl_mem allocation = *(const cl_mem *)node;

    if ((visit == postorder || visit == leaf) && svm_request_of(allocation)->type & gathering->types)
        add_to_set(gathering->set, allocation);
}

static void gather_listed(struct svm_set *set, const struct svm_registry *registry,
                          const struct pointer_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        cl_mem allocation = find(registry, list->items[i]);

        if (allocation)
            add_to_set(set, allocation);
    }
}

/* NULL when memory ran out. */
static struct svm_set *new_set(const struct svm_registry *registry, const struct svm_reach *reach)
{
    size_t capacity =
        reach->svm_pointers.count + reach->usm_pointers.count + (reach->types ? registry->count : 0);
    struct svm_set *set =
        object_new(&set_class, sizeof(*set) + capacity * (sizeof(cl_mem) + sizeof(struct bo *)));

    if (!set)
        return NULL;
    set->bos.items = (struct bo **)(set->allocations + capacity);
    if (reach->types)
        twalk_r(registry->tree, gather_by_type, &(struct gathering){set, reach->types});
    gather_listed(set, registry, &reach->svm_pointers);
    gather_listed(set, registry, &reach->usm_pointers);
    return set;
}

static struct svm_set *hold_kept_set(struct svm_registry *registry, const struct svm_reach *reach)
{
    struct svm_set **kept = &registry->sets[reach->types];

    if (!*kept)
        *kept = new_set(registry, reach);
    return *kept ? object_hold(*kept) : NULL;
}

cl_int svm_hold_reach(cl_context context, const struct svm_reach *reach, struct svm_set **set)
{
    bool has_pointers = reach->svm_pointers.count || reach->usm_pointers.count;

    *set = NULL;
    if (!reach->types && !has_pointers)
        return CL_SUCCESS;

    pthread_mutex_lock(&context->lock);
    struct svm_registry *registry = context->svm_allocations;
    if (registry)
        *set = has_pointers ? new_set(registry, reach) : hold_kept_set(registry, reach);
    pthread_mutex_unlock(&context->lock);
    return registry && !*set ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}
