#include "utests/variants/pair.h"

#include <CL/cl_ext.h>

#include "hw/device.h"
#include "hw/isa.h"
#include "hw/messages.h"

static struct arena arena;

__attribute__((destructor)) static void free_arena(void)
{
    arena_free(&arena);
}

static struct cruller_program parse(const void *binary, size_t size)
{
    struct cruller_program program;

    ck_assert(program_read(binary, size, &arena, &program, &(struct text){0}));
    return program;
}

static void *binary_of(cl_program program, size_t *size)
{
    *size = INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);

    void *binary = arena_alloc(&arena, *size);
    ck_assert_cl(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));
    return binary;
}

static cl_kernel load(const struct cruller_program *program)
{
    size_t size;
    void *binary = program_write(program, &size);
    cl_kernel kernel = gpu_kernel_of_binary(binary, size, "f");

    free(binary);
    return kernel;
}

static const struct cruller_kernel *empty_kernel(void)
{
    static const struct cruller_kernel *kernel;
    size_t size;

    if (!kernel) {
        const void *binary = binary_of(gpu_build("kernel void f(void) {}", NULL), &size);

        kernel = parse(binary, size).kernels;
    }
    return kernel;
}

struct pair make_pair(cl_program program, const struct cruller_guard *guards, size_t guard_count)
{
    struct cruller_variant_request request = {.kernel = "f", .guards = guards, .guard_count = guard_count};
    struct cruller_result result;

    request.binary = binary_of(program, &request.binary_size);
    ck_assert_msg(cruller_specialise(&request, &result) == CRULLER_OK, "%s", result.log);

    struct cruller_program both = parse(result.output, result.output_size);
    struct cruller_kernel *kernel = &both.kernels[program_find_kernel(&both, "f")];
    struct pair pair = {.general_code = *kernel, .variant_code = kernel->variants[0].code};
    cruller_result_free(&result);

    kernel->variant_count = 0;
    pair.general = load(&both);
    kernel->variant_count = 1;
    kernel->code = empty_kernel()->code;
    kernel->code_size = empty_kernel()->code_size;
    kernel->line_count = 0;
    pair.variant = load(&both);
    return pair;
}

unsigned count_gathers(const struct cruller_kernel *code)
{
    const struct gen_device *device =
        gen_device_by_pci_id(INFO(cl_uint, clGetDeviceInfo, gpu()->device, CL_DEVICE_ID_INTEL));
    unsigned count = 0;
    struct gen_inst inst;

    for (size_t at = 0, size; (size = gen_decode(device, code->code + at, code->code_size - at, &inst));
         at += size)
        count += (inst.op == GEN_SEND || inst.op == GEN_SENDS) &&
                 (inst.ex_desc & GEN_EX_DESC_SFID) == GEN_SFID_SAMPLER &&
                 gen_unpack(GEN_SAMPLER_TYPE, inst.desc) == GEN_SAMPLE_GATHER4;
    return count;
}

bool has_wide_view(const struct cruller_kernel *code)
{
    for (uint32_t i = 0; i < code->surface_count; i++)
        if (code->surfaces[i].kind == CRULLER_SURFACE_ARG_WIDE)
            return true;
    return false;
}
