/* The log that CRULLER_LOG asks for. While it is off, these return at once. */
#pragma once

#include <CL/cl.h>
#include <stdarg.h>

#include "support/text.h"

bool is_logging(void);

/* Writes one entry, which may have several lines. */
void log_printf(const char *format, ...) PRINTF_LIKE(1);
void log_vprintf(const char *format, va_list args) __attribute__((format(printf, 1, 0)));

/* States why the present call fails, and returns `status`:
 *
 *     return failure(CL_INVALID_VALUE, "the offset %zu is past the buffer's end", offset);
 *
 * The log adds the names of the call and the status. If the call succeeds after all, nothing is written. */
cl_int failure(cl_int status, const char *format, ...) PRINTF_LIKE(2);
void note_cause(const char *format, va_list args) __attribute__((format(printf, 1, 0)));

/* Has this thread's causes appended to `causes`, or dropped if that is NULL. Returns the earlier place. */
struct text *collect_causes(struct text *causes);

/* Without a cause, it gives the meaning of the status. */
void log_failed_call(const char *function, cl_int status, const char *cause);
