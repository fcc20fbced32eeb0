/* What the commands that use the GPU share. */
#pragma once

#include "cli/cli.h"
#include "program/driver_calls.h"

extern const struct command run_command, profile_command, devices_command, selftest_command;

void expect_no_arguments(int argc, char **argv);

/* The one that our driver would use, or NULL. The process may still fork, and choose any driver. */
const struct found_gpu *probe_gpu(void);

/* Prints a line for each render node, and returns whether the driver can use one. */
bool describe_gpus(void);

/* Without a GPU, or if `simulated` names a chip, starts this command again on the simulator. */
const struct gen_device *find_gpu(const struct gen_device *simulated, int argc, char **argv);

/* Opens the named driver, or else our own. */
void open_driver(cl_platform_id *platform, cl_device_id *device);

/* These fail if another driver was named. */
void expect_own_driver(void);
void open_own_driver(cl_platform_id *platform, cl_device_id *device);
