#include "utests/passes/integer_cases.h"

#include <stdio.h>

#include "utests/passes/harness.h"

/* All bits of the operands are set from %a and %b, and all bits of the result count in %r. */
static const char before[] =
    "%wa = sext i64 %a to i256\n %wb = zext i64 %b to i256\n %ua = shl i256 %wa, 70\n"
    "%ub = shl i256 %wb, 50\n %fa = xor i256 %wa, %ub\n %fb = xor i256 %wb, %ua\n"
    "%x = trunc i256 %fa to T\n %y = trunc i256 %fb to T\n";
static const char after[] = "\n %w = sext T %z to i256\n %h = lshr i256 %w, 61\n %t = lshr i256 %w, 123\n"
                            "%f = add i256 %w, %h\n %g = add i256 %f, %t\n %r = trunc i256 %g to i64";

static void append_for_width(struct text *body, const char *pattern, unsigned bits)
{
    for (; *pattern; pattern++) {
        if (strncmp(pattern, "BITS", 4) == 0) {
            text_printf(body, "%u", bits);
            pattern += 3;
        } else if (*pattern == 'T') {
            text_printf(body, "i%u", bits);
        } else {
            text_append(body, pattern, 1);
        }
    }
}

void expect_legal_integers(const char *operation, unsigned bits)
{
    struct text body = {0};
    char type[16];

    append_for_width(&body, before, bits);
    append_for_width(&body, operation, bits);
    append_for_width(&body, after, bits);
    expect_same_values(
        PASSES(lower_intrinsics, promote_odd_integers, expand_large_integers, remove_dead_code, check_legal),
        text_string(&body));
    text_free(&body);

    snprintf(type, sizeof(type), " i%u ", bits);
    if (bits > 1)
        expect_no_text(type);
}
