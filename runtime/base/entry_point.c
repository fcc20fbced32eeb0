#include "runtime/base/entry_point.h"

#include <string.h>

#include "runtime/base/log.h"

void *entry_point_address(const struct entry_point *entry)
{
    return is_logging() ? entry->wrapper : entry->function;
}

const struct entry_point *find_entry_point(const struct entry_point *list, const char *name)
{
    for (const struct entry_point *entry = list; entry && entry->name; entry++)
        if (strcmp(entry->name, name) == 0)
            return entry;
    return NULL;
}

/* A function ignores the arguments past its own. */
static uintptr_t call(void *function, const uintptr_t arguments[MAX_ENTRY_PARAMETERS])
{
#define FROM_ARRAY(number) arguments[(number) - 1]
    uintptr_t (*widest)(EACH_OF_14(AS_PARAMETER)) = function;

    return widest(EACH_OF_14(FROM_ARRAY));
#undef FROM_ARRAY
}

uintptr_t call_and_log(const char *name, void *function, enum entry_result result, unsigned count,
                       uintptr_t arguments[MAX_ENTRY_PARAMETERS])
{
    struct text causes = {0};
    cl_int status = CL_SUCCESS;
    uintptr_t *errcode_ret = &arguments[count - 1];

    if (result == RETURNS_OBJECT && !*errcode_ret)
        *errcode_ret = (uintptr_t)&status;

    struct text *outer_causes = collect_causes(&causes);
    uintptr_t value = call(function, arguments);
    collect_causes(outer_causes);

    if (result == RETURNS_STATUS)
        status = (cl_int)value;
    else if (result == RETURNS_OBJECT)
        status = *(cl_int *)*errcode_ret;
    else if (!value)
        log_printf("%s: NULL: %s", name,
                   causes.length ? text_string(&causes) : "an argument is wrong, or memory ran out");
    if (status)
        log_failed_call(name, status, text_string(&causes));
    text_free(&causes);
    return value;
}
