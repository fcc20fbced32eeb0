#include "sim/faults.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "sim/host.h"

static const char *const names[] = {
#define X(id, name) name,
    FAULTS(X)
#undef X
};

static size_t chosen = ARRAY_SIZE(names);
static uint64_t number;
static const char *form;

static void read_choice(void)
{
    const char *text = getenv("CRULLER_SIM_FAULT");

    if (!text || !*text)
        return;

    size_t length = strcspn(text, ":");
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        if (strlen(names[i]) == length && strncmp(names[i], text, length) == 0)
            chosen = i;

    if (chosen == FAULT_HUNG_FORM || chosen == FAULT_WRONG_FORM) {
        if (!text[length] || !text[length + 1])
            sim_stop("CRULLER_SIM_FAULT is '%s', which needs ':' and the text of a form", text);
        form = strdup(text + length + 1);
        return;
    }

    char *end = NULL;
    if (text[length])
        number = strtoull(text + length + 1, &end, 10);
    if (chosen == ARRAY_SIZE(names) || (end && (*end || !number)))
        sim_stop("CRULLER_SIM_FAULT is '%s', not a kind of fault with an optional ':N'", text);
}

static bool is_chosen(enum fault fault)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_choice);
    return chosen == fault;
}

bool fault_strikes(enum fault fault)
{
    static atomic_uint_fast64_t occasions;

    if (!is_chosen(fault))
        return false;

    uint64_t occasion = ++occasions;
    return !number || occasion == number;
}

uint64_t fault_limit(enum fault fault)
{
    return is_chosen(fault) ? number : UINT64_MAX;
}

const char *fault_form(enum fault fault)
{
    return is_chosen(fault) ? form : NULL;
}
