#include "runtime/memory/sampler.h"

#include <stdlib.h>

#include "runtime/base/query.h"
#include "runtime/batch/state.h"

static void destroy_sampler(void *object)
{
    cl_sampler sampler = object;

    free(sampler->properties.items);
    object_drop(sampler->context);
}

const struct object_class sampler_class = {CL_INVALID_SAMPLER, destroy_sampler};

#define MODE(name) [CL_##name - CL_ADDRESS_NONE] = SAMPLER_##name
static const uint32_t addressing_bits[] = {
    MODE(ADDRESS_NONE),   MODE(ADDRESS_CLAMP_TO_EDGE),   MODE(ADDRESS_CLAMP),
    MODE(ADDRESS_REPEAT), MODE(ADDRESS_MIRRORED_REPEAT),
};

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords, cl_addressing_mode addressing_mode,
                           cl_filter_mode filter_mode, cl_int *errcode_ret)
{
    cl_uint addressing = addressing_mode - CL_ADDRESS_NONE;

    if (!object_is(context, &context_class))
        return object_result(NULL, CL_INVALID_CONTEXT, errcode_ret);
    if (addressing >= ARRAY_SIZE(addressing_bits) ||
        (filter_mode != CL_FILTER_NEAREST && filter_mode != CL_FILTER_LINEAR))
        return object_result(NULL, failure(CL_INVALID_VALUE, "the addressing or the filter mode is unknown"),
                             errcode_ret);

    cl_sampler sampler = object_new(&sampler_class, sizeof(*sampler));
    if (!sampler)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);
    sampler->context = object_hold(context);
    sampler->normalized = normalized_coords != CL_FALSE;
    sampler->addressing = addressing_mode;
    sampler->filter = filter_mode;
    sampler->bits = (normalized_coords ? SAMPLER_NORMALIZED : 0) | addressing_bits[addressing] |
                    (filter_mode == CL_FILTER_LINEAR ? SAMPLER_FILTER_LINEAR : SAMPLER_FILTER_NEAREST);
    return object_result(sampler, CL_SUCCESS, errcode_ret);
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *sampler_properties,
                                         cl_int *errcode_ret)
{
    cl_uint normalized = CL_TRUE, addressing = CL_ADDRESS_CLAMP, filter = CL_FILTER_NEAREST;

    for (const cl_sampler_properties *pair = sampler_properties; pair && pair[0]; pair += 2) {
        cl_uint *setting = pair[0] == CL_SAMPLER_NORMALIZED_COORDS ? &normalized
                           : pair[0] == CL_SAMPLER_ADDRESSING_MODE ? &addressing
                           : pair[0] == CL_SAMPLER_FILTER_MODE     ? &filter
                                                                   : NULL;

        if (!setting || property_is_repeated(sampler_properties, pair))
            return object_result(
                NULL, failure(CL_INVALID_VALUE, "the property %#x is unknown or repeated", (unsigned)pair[0]),
                errcode_ret);
        *setting = pair[1];
    }

    cl_sampler sampler = clCreateSampler(context, normalized, addressing, filter, errcode_ret);
    if (!sampler)
        return NULL;
    return object_result(sampler, property_list_copy(&sampler->properties, sampler_properties), errcode_ret);
}

cl_int clRetainSampler(cl_sampler sampler)
{
    return object_retain(sampler, &sampler_class);
}

cl_int clReleaseSampler(cl_sampler sampler)
{
    return object_release(sampler, &sampler_class);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info param_name, QUERY_PARAMETERS)
{
    if (!object_is(sampler, &sampler_class))
        return CL_INVALID_SAMPLER;

    switch (param_name) {
    case CL_SAMPLER_REFERENCE_COUNT:
        return answer_as(QUERY, cl_uint, sampler->object.references);
    case CL_SAMPLER_CONTEXT:
        return answer_as(QUERY, cl_context, sampler->context);
    case CL_SAMPLER_NORMALIZED_COORDS:
        return answer_as(QUERY, cl_bool, sampler->normalized);
    case CL_SAMPLER_ADDRESSING_MODE:
        return answer_as(QUERY, cl_addressing_mode, sampler->addressing);
    case CL_SAMPLER_FILTER_MODE:
        return answer_as(QUERY, cl_filter_mode, sampler->filter);
    case CL_SAMPLER_PROPERTIES:
        return answer(QUERY, sampler->properties.items, sampler->properties.bytes);
    default:
        return unknown_query(param_name);
    }
}
