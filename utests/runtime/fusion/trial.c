#include "utests/runtime/fusion/trial.h"

#include <glob.h>
#include <stdio.h>

#include "program/binary.h"
#include "program/fusion.h"
#include "program/record_format.h"
#include "utests/scratch.h"

enum { MAX_OBJECT_BYTES = 1 << 20, MAX_BINARY_BYTES = 1 << 20 };

static const char object_names[] = "xtuy";

struct contents {
    uint8_t bytes[OBJECT_COUNT][MAX_OBJECT_BYTES];
};

static bool has_images(const struct trial *trial)
{
    return trial->format.image_channel_order;
}

/* The bytes make ordinary floats and halves. */
static cl_mem create_object(const struct trial *trial, unsigned number)
{
    static uint8_t bytes[MAX_OBJECT_BYTES];
    const cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    const cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = trial->width, .image_height = trial->height};
    cl_int status;

    for (size_t i = 0; i < sizeof(bytes); i++)
        bytes[i] = i % 2 ? 0x3c + noise(i + number) % 8 : noise(i + number);

    cl_mem mem = has_images(trial)
                     ? clCreateImage(gpu()->context, flags, &trial->format, &desc, bytes, &status)
                     : clCreateBuffer(gpu()->context, flags, trial->width * sizeof(cl_uint), bytes, &status);
    ck_assert_cl(status);
    return mem;
}

static cl_mem object_named(const cl_mem *objects, char name)
{
    return objects[strchr(object_names, name) - object_names];
}

static void enqueue_copy(const struct trial *trial, cl_mem from, cl_mem to)
{
    if (has_images(trial))
        ck_assert_cl(clEnqueueCopyImage(gpu()->queue, from, to, AT(0), AT(0),
                                        AT(trial->width, trial->height, 1), NO_EVENTS));
    else
        ck_assert_cl(
            clEnqueueCopyBuffer(gpu()->queue, from, to, 0, 0, trial->width * sizeof(cl_uint), NO_EVENTS));
}

static void enqueue_step(const struct trial *trial, const struct step *step, cl_program program,
                         const cl_mem *objects, cl_sampler sampler)
{
    const char *names = step->arguments;

    if (!step->kernel) {
        enqueue_copy(trial, object_named(objects, names[0]), object_named(objects, names[1]));
        return;
    }

    cl_kernel kernel = gpu_kernel_of(program, step->kernel);
    for (cl_uint i = 0; names[i]; i++) {
        if (names[i] == 'n' || names[i] == 'm')
            ck_assert_cl(clSetKernelArg(kernel, i, sizeof(cl_int), names[i] == 'n' ? &trial->n : &trial->m));
        else if (names[i] == 's')
            ck_assert_cl(clSetKernelArg(kernel, i, sizeof(cl_sampler), &sampler));
        else
            ck_assert_cl(
                clSetKernelArg(kernel, i, sizeof(cl_mem), (cl_mem[]){object_named(objects, names[i])}));
    }
    gpu_launch(kernel, step->range);
}

static bool is_released(const struct trial *trial, unsigned number)
{
    return trial->released && strchr(trial->released, object_names[number]);
}

static void read_object(const struct trial *trial, cl_mem mem, void *bytes)
{
    if (has_images(trial))
        ck_assert_cl(clEnqueueReadImage(gpu()->queue, mem, CL_TRUE, AT(0), AT(trial->width, trial->height, 1),
                                        0, 0, bytes, NO_EVENTS));
    else
        gpu_read(mem, bytes, trial->width * sizeof(cl_uint));
}

static void run_trial(const struct trial *trial, const char *planning, struct contents *contents)
{
    cl_mem objects[OBJECT_COUNT];

    setenv("CRULLER_PLANNING", planning, true);
    gpu_new_context(NULL);

    cl_program program = gpu_build(trial->source, trial->options);
    cl_sampler sampler = gpu_sampler(false, CL_ADDRESS_CLAMP_TO_EDGE, trial->filter ?: CL_FILTER_NEAREST);
    for (unsigned i = 0; i < OBJECT_COUNT; i++)
        objects[i] = create_object(trial, i);
    for (const struct step *step = trial->steps; step->arguments; step++)
        enqueue_step(trial, step, program, objects, sampler);
    for (unsigned i = 0; i < OBJECT_COUNT; i++)
        if (is_released(trial, i))
            ck_assert_cl(clReleaseMemObject(objects[i]));
    for (unsigned i = 0; i < OBJECT_COUNT; i++) {
        if (!is_released(trial, i)) {
            read_object(trial, objects[i], contents->bytes[i]);
            ck_assert_cl(clReleaseMemObject(objects[i]));
        }
    }
}

void start_recording(void)
{
    enter_scratch_folder();
    setenv(RECORD_VARIABLE, ".", true);
    setenv("CRULLER_LOG", "log", true);
    setenv("CRULLER_DEBUG", "validate", true);
}

static const struct cruller_kernel *read_first_kernel(const char *path)
{
    static uint8_t binary[MAX_BINARY_BYTES];
    static struct arena arena;
    struct cruller_program program;
    struct text log = {0};
    FILE *file = fopen(path, "rb");

    ck_assert_ptr_nonnull(file);
    ck_assert(program_read(binary, fread(binary, 1, sizeof(binary), file), &arena, &program, &log));
    fclose(file);
    return program.kernels;
}

/* The driver saves a binary when it first launches its code. */
struct fused_launch find_fused_launch(void)
{
    struct fused_launch found = {0};
    glob_t binaries;

    ck_assert_int_eq(glob("*.bin", 0, NULL, &binaries), 0);
    for (size_t i = 0; i < binaries.gl_pathc; i++) {
        const struct cruller_kernel *kernel = read_first_kernel(binaries.gl_pathv[i]);

        if (!strchr(kernel->name, FUSION_SEPARATOR))
            continue;
        ck_assert_msg(!found.name, "both %s and %s have run", found.name, kernel->name);
        found.name = kernel->name;
        found.group_size = kernel->required_group_size[0];
        found.has_cells = kernel->variants->code.items_per_lane[0];
        for (uint32_t arg = 0; arg < kernel->arg_count; arg++)
            found.written += kernel->args[arg].is_written;
    }
    globfree(&binaries);
    return found;
}

void check_trial(const struct trial *trial)
{
    static struct contents plain, planned;

    start_recording();
    run_trial(trial, "off", &plain);
    run_trial(trial, "always", &planned);

    struct fused_launch fused = find_fused_launch();
    ck_assert_msg(strcmp(fused.name ?: "", trial->fused ?: "") == 0, "%s was fused:\n%s",
                  fused.name ?: "nothing", shell("cat log").out);
    ck_assert_uint_eq(fused.written, trial->written);
    ck_assert(fused.has_cells || !trial->has_cells);
    ck_assert(!trial->group_size || fused.group_size == trial->group_size);
    for (unsigned i = 0; i < OBJECT_COUNT; i++)
        ck_assert_msg(memcmp(plain.bytes[i], planned.bytes[i], MAX_OBJECT_BYTES) == 0, "%c differs",
                      object_names[i]);
}
