/* What the commands that use the GPU share. */
#pragma once

#include <CL/cl.h>

#include "cli/cli.h"

extern const struct command run_command, profile_command, devices_command, selftest_command;

void expect_no_arguments(int argc, char **argv);

/* Prints a line for each render node, and returns whether the driver can use one. */
bool describe_gpus(void);

/* Without a GPU, or if `simulated` names a chip, starts this command again on the simulator. */
const struct gen_device *find_gpu(const struct gen_device *simulated, int argc, char **argv);

void open_own_driver(cl_platform_id *platform, cl_device_id *device);
