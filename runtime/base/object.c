#include "runtime/base/object.h"

#include <stdlib.h>

#include "runtime/base/callbacks.h"

#ifdef __SANITIZE_ADDRESS__
#include <malloc.h>
#include <sanitizer/asan_interface.h>
#endif

enum { QUARANTINED_OBJECTS = 64 };

cl_icd_dispatch dispatch_table;

struct destructor {
    struct callback callback; /* The newest runs them all. */
    struct object *object;
    struct destructor *next;
    destructor_function function;
    void *user_data;
};

void *object_new(const struct object_class *class, size_t size)
{
    struct object *object = calloc(1, size);

    if (object)
        *object = (struct object){.dispatch = &dispatch_table, .class = class, .references = 1, .holds = 1};
    return object;
}

void *object_hold(void *object)
{
    atomic_fetch_add_explicit(&((struct object *)object)->holds, 1, memory_order_relaxed);
    return object;
}

/* Many programs release an object once too often, and get an error code from Intel's driver. The loader reads
 * the handle before we can, so the last few that were destroyed stay readable, as objects of no class. */
static void quarantine(struct object *object)
{
    static _Atomic(struct object *) quarantined[QUARANTINED_OBJECTS];
    static atomic_uint count;

    object->class = NULL;
#ifdef __SANITIZE_ADDRESS__
    ASAN_POISON_MEMORY_REGION(&object->references,
                              malloc_usable_size(object) - offsetof(struct object, references));
#endif
    free(atomic_exchange(&quarantined[count++ % QUARANTINED_OBJECTS], object));
}

static void destroy(struct object *object)
{
    object->class->destroy(object);
    quarantine(object);
}

static void call_destructors(struct callback *callback)
{
    for (struct destructor *each = (struct destructor *)callback; each; each = each->next)
        each->function(each->object, each->user_data);
}

static void finish_destructors(struct callback *callback)
{
    struct destructor *newest = (struct destructor *)callback;

    destroy(newest->object);
    for (struct destructor *each = newest, *next; each; each = next) {
        next = each->next;
        free(each);
    }
}

void object_drop(void *object)
{
    struct object *header = object;

    if (!header || --header->holds)
        return;

    struct destructor *newest = header->destructors;
    if (newest)
        callback_call(&newest->callback);
    else
        destroy(header);
}

cl_int object_retain(void *handle, const struct object_class *class)
{
    if (!object_is(handle, class))
        return class->invalid;

    struct object *object = object_hold(handle);
    object->references++;
    return CL_SUCCESS;
}

cl_int object_release(void *handle, const struct object_class *class)
{
    struct object *object = handle;

    if (!object_is(handle, class) || !object->references)
        return class->invalid;
    object->references--;
    object_drop(object);
    return CL_SUCCESS;
}

cl_int object_add_destructor(void *handle, const struct object_class *class, destructor_function function,
                             void *user_data)
{
    struct object *object = handle;

    if (!object_is(handle, class))
        return class->invalid;
    if (!function)
        return failure(CL_INVALID_VALUE, "there is no callback");

    struct destructor *destructor = malloc(sizeof(*destructor));
    if (!destructor)
        return CL_OUT_OF_HOST_MEMORY;
    *destructor = (struct destructor){
        .callback = {.call = call_destructors, .finish = finish_destructors},
        .object = object,
        .next = object->destructors,
        .function = function,
        .user_data = user_data,
    };
    while (!atomic_compare_exchange_weak(&object->destructors, &destructor->next, destructor))
        continue;
    return CL_SUCCESS;
}

void *object_result(void *object, cl_int status, cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = status;
    if (status == CL_SUCCESS)
        return object;
    object_drop(object);
    return NULL;
}
