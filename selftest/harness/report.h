/* The report of the full self-test. It goes to the terminal and to its file as it is made, so that the file
 * tells how far the test came even if the machine froze. */
#pragma once

#include "support/text.h"

void open_report(const char *path);
void report(const char *format, ...) PRINTF_LIKE(1);

/* A message from elsewhere, on one line, without its paths. */
const char *impersonal(const char *message);
