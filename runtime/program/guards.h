/* Whether the guards of program/guards.h hold for a launch. */
#pragma once

#include "runtime/program/kernel.h"

/* With the kernel's present arguments, if the launch ran `code`. */
bool guard_holds(const struct _cl_kernel *kernel, const struct ndrange *range,
                 const struct cruller_kernel *code, const struct cruller_guard *guard);

/* The first of the kernel's variants whose guards all hold. The general code has none. */
struct variant *choose_variant(const struct _cl_kernel *kernel, const struct ndrange *range);

/* The variant that a local size should be chosen for, or NULL. A kernel can see its local
 * size, so no variant counts that was added later, or that tests a number. */
const struct cruller_variant *variant_to_plan_for(const struct _cl_kernel *kernel);

/* Whether the arguments lie beyond what the general code can reach. */
bool needs_far_variant(const struct _cl_kernel *kernel);

/* The first that is for far pointers, and whose guards hold; or NULL. */
struct variant *find_far_variant(const struct _cl_kernel *kernel, const struct ndrange *range);
