/* Each context has a hardware context of its own, so a hang in one does not fail the others. */
#pragma once

#include <pthread.h>

#include "runtime/plan/setting.h"
#include "runtime/platform/extension.h"

typedef void(CL_CALLBACK *context_notify)(const char *message, const void *details, size_t details_size,
                                          void *user_data);

struct _cl_context {
    struct object object;
    cl_device_id device;
    struct property_list properties;
    context_notify notify;
    void *notify_data;
    struct scheduler *scheduler;
    enum planning planning; /* As the setting was when it was made. */

    pthread_mutex_t lock; /* For the rest. */
    struct svm_registry *svm_allocations;
    struct module *transfers; /* The kernels for copies and fills. */
    bool has_tried_transfers;
    cl_command_queue default_queue; /* On the device. Not held. */
    struct tree *last_tree;         /* Of those that run, or wait for their turn. */

    max_align_t extension_states[];
};

extern const struct object_class context_class;

/* Checks the names, and the platform. The device must have been looked for. */
cl_int context_check_properties(const void *properties);

/* The extension's `context_state_bytes`, which start as zeros. The device must offer the extension. */
void *context_extension_state(cl_context context, const struct extension *extension);

/* As `failure`, and also tells the application's callback, if it has one. For causes that no error code
 * names. */
cl_int context_report(cl_context context, cl_int status, const char *format, ...) PRINTF_LIKE(3);

/* The same for commands that fail after their calls have returned. Gives their status, CL_OUT_OF_RESOURCES.
 */
cl_int context_announce(cl_context context, const char *format, ...) PRINTF_LIKE(2);
