#pragma once

#include "runtime/batch/launch.h"
#include "runtime/queue/scheduler.h"

/* Finds out why a batch failed with this errno, and tells the application. `first` is the batch's first
 * launch. */
enum context_loss report_loss(cl_context context, const struct batch *batch, const struct launch *first,
                              int error);
