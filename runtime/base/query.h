/* Answers to the clGet*Info calls. */
#pragma once

#include <CL/cl.h>
#include <string.h>

#include "runtime/base/log.h"

struct query {
    size_t capacity;
    void *value;
    size_t *size;
};

static inline cl_int answer(struct query query, const void *data, size_t size)
{
    if (query.value && query.capacity < size)
        return failure(CL_INVALID_VALUE, "the answer has %zu bytes, and there is room for %zu", size,
                       query.capacity);
    if (query.value && size)
        memcpy(query.value, data, size);
    if (query.size)
        *query.size = size;
    return CL_SUCCESS;
}

static inline cl_int answer_string(struct query query, const char *text)
{
    return answer(query, text, strlen(text) + 1);
}

static inline cl_int unknown_query(cl_uint name)
{
    return failure(CL_INVALID_VALUE, "the query %#x is unknown", name);
}

#define answer_as(query, type, ...) answer(query, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

/* The parameters that end every such call, and the query that they make. */
#define QUERY_PARAMETERS size_t param_value_size, void *param_value, size_t *param_value_size_ret
#define QUERY ((struct query){param_value_size, param_value, param_value_size_ret})
