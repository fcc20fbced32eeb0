/* The test that the driver runs before it first offers a GPU. */
#pragma once

#include "program/driver_calls.h"

/* Why the device must be withheld, or NULL. Runs the test, unless its verdict is remembered or it is off. */
const char *selftest_objection(cl_device_id device);
