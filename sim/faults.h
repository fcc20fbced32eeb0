/* Failures of the kernel and the GPU, on request: CRULLER_SIM_FAULT=KIND, KIND:N or KIND:FORM.
 *
 * eintr           Every other ioctl fails with EINTR or EAGAIN.
 * nomem-*         That ioctl fails with ENOMEM.
 * hang            The batch is cut short at its first walker. Waits succeed, the reset statistics count it,
 *                 and a context that is not recoverable gets EIO from then on.
 * hang-check:N    The same, for every batch of more than N hardware threads.
 * innocent-reset  As hang, but the statistics blame another context, and this one is not banned.
 * hung-form       A batch hangs if it runs an instruction with a form that contains the text.
 * wrong-form      Each such instruction, branches apart, gets the lowest bit of its results wrong, or is left
 *                 out if it has none.
 * wrong-result    The batch's walkers are skipped.
 * late-*          An object that is exported has a partner still writing or reading it.
 * no-checker      Under --check the node answers as a real one does, which has no checker.
 * denied          Opening the node fails with EACCES.
 * other-vendor    renderD128 is amdgpu, and the simulated GPU is renderD129.
 * unknown-chip    The PCI id is Tiger Lake's. */
#pragma once

#include "support/util.h"

#define FAULTS(X)                            \
    X(INTERRUPT, "eintr")                    \
    X(NO_MEMORY_FOR_OBJECT, "nomem-userptr") \
    X(NO_MEMORY_FOR_BATCH, "nomem-execbuf")  \
    X(HANG, "hang")                          \
    X(HANG_CHECK, "hang-check")              \
    X(INNOCENT_RESET, "innocent-reset")      \
    X(HUNG_FORM, "hung-form")                \
    X(WRONG_FORM, "wrong-form")              \
    X(WRONG_RESULT, "wrong-result")          \
    X(LATE_WRITER, "late-writer")            \
    X(LATE_READER, "late-reader")            \
    X(NO_CHECKER, "no-checker")              \
    X(DENIED, "denied")                      \
    X(OTHER_VENDOR, "other-vendor")          \
    X(UNKNOWN_CHIP, "unknown-chip")

enum fault {
#define X(id, name) FAULT_##id,
    FAULTS(X)
#undef X
};

/* Counts an occasion for the fault. It strikes on the Nth, or without N on every one. */
bool fault_strikes(enum fault fault);

/* N, for a fault whose number is a limit. UINT64_MAX unless that fault is asked for. */
uint64_t fault_limit(enum fault fault);

/* FORM, for a fault that takes one. NULL unless that fault is asked for. */
const char *fault_form(enum fault fault);
