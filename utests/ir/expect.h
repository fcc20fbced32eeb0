/* Tests on Gen IR text. A semicolon may stand for a new line. */
#pragma once

#include "ir/passes.h"
#include "utests/test.h"

/* The start of a function that has the dwords %x and %y, the 64-bit values %p and %q, and a per-lane dword
 * %i.
 */
#define VALUES                                                                   \
    "%x = payload.32 index=0; %y = payload.32 index=1; %p = payload.64 index=2;" \
    "%q = payload.64 index=3; %id = local_id.16; %i = zext.32 %id bits=16;"

/* Ends that keep %r alive. */
#define KEEP_32 "; store 0:32, %r space=1 bytes=4; return"
#define KEEP_64 "; %low = low.32 %r; %high = high.32 %r; store %low, %high space=1 bytes=4; return"
#define KEEP_BOOL "; %dword = select.32 %r, %x, %y; store 0:32, %dword space=1 bytes=4; return"

struct arena *test_arena(void);

/* Ordered, without dead code, and freed when the test ends. */
struct ir_function *parse_ir(const char *source);
struct ir_function *try_to_parse_ir(const char *source, struct text *log);
struct ir_unit *parse_unit(const char *source);
struct ir_unit *optimised_unit(const char *source);
const char *print_ir(struct ir_function *function); /* With values numbered in order. */
unsigned count_ops(const struct ir_function *function, enum ir_op op, enum ir_type type);

/* With an estimate of divergence before, and the blocks in order after. */
bool run_pass(bool (*pass)(struct ir_function *), struct ir_function *function);

void expect_ir(bool (*pass)(struct ir_function *), const char *source, const char *expected);

static inline void expect_unchanged(bool (*pass)(struct ir_function *), const char *source)
{
    expect_ir(pass, source, source);
}
