#pragma once

#include "runtime/platform/extension.h"

/* Every extension of the API, whether or not the device offers it. */
extern const struct extension_row extension_table[];
extern const size_t extension_table_size;

/* The extensions of the language and the API that the device offers. Without a device, only cl_khr_icd. */
cl_int answer_extension_names(cl_device_id device, struct query query);
cl_int answer_extension_versions(cl_device_id device, struct query query);
