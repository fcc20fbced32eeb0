#include "runtime/plan/setting.h"

#include <stdlib.h>
#include <string.h>

enum planning read_planning_setting(void)
{
    const char *value = secure_getenv("CRULLER_PLANNING") ?: "";

    if (strcmp(value, "off") == 0)
        return PLANNING_OFF;
    return strcmp(value, "always") == 0 ? PLANNING_ALWAYS : PLANNING_ON;
}
