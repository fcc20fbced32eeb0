#include "bench/calibration/bare.h"

#include <stdlib.h>

#include "hw/messages.h"
#include "sim/dispatcher/translate.h"
#include "sim/timing/timing.h"

enum { LANES = 16, ROW = 8, LAST_REGISTER = GEN_GRF_COUNT - 1 };

struct gen_operand bare_vector(unsigned nr, enum gen_type type)
{
    return (struct gen_operand){
        .file = GEN_GRF, .type = type, .nr = nr, .vstride = ROW, .width = ROW, .hstride = 1};
}

struct gen_operand bare_scalar(unsigned nr, enum gen_type type)
{
    return (struct gen_operand){.file = GEN_GRF, .type = type, .nr = nr, .width = 1};
}

struct gen_inst bare_mad(unsigned dst, struct gen_operand a, struct gen_operand b, struct gen_operand c)
{
    return (struct gen_inst){
        .op = GEN_MAD, .exec_size = LANES, .dst = bare_vector(dst, a.type), .src = {a, b, c}};
}

static struct eu_kernel *assemble(const struct gen_inst *body, size_t count, size_t repeats)
{
    const struct gen_operand last = bare_vector(LAST_REGISTER, GEN_UD);
    const struct gen_inst ending[] = {
        {.op = GEN_MOV, .exec_size = ROW, .dst = last, .src = {bare_vector(0, GEN_UD)}},
        {
            .op = GEN_SEND,
            .exec_size = ROW,
            .src = {last},
            .desc = gen_pack(GEN_DESC_MESSAGE_LENGTH, 1) | GEN_SPAWNER_END_THREAD,
            .ex_desc = GEN_SFID_SPAWNER | GEN_EX_DESC_EOT,
        },
    };
    size_t repeated = count * repeats, size = 0;
    uint8_t *code = sim_alloc((repeated + ARRAY_SIZE(ending)) * GEN_INST_BYTES);

    for (size_t i = 0; i < repeated + ARRAY_SIZE(ending); i++)
        size += gen_encode(sim_options()->device, i < repeated ? &body[i % count] : &ending[i - repeated],
                           false, code + size);

    struct eu_kernel *kernel = translate_kernel(code, size, eu_host_vectors(0));
    free(code);
    return kernel;
}

uint64_t bare_clocks(const struct gen_inst *body, size_t count, size_t repeats, unsigned threads)
{
    struct eu_kernel *kernel = assemble(body, count, repeats);
    uint64_t clocks = timing_run(&(struct dispatch){
        .kernel = kernel,
        .group_count = {threads, 1, 1},
        .groups = threads,
        .threads = 1,
        .threads_per_row = 1,
        .lanes = low_mask(LANES),
        .right_lanes = UINT32_MAX,
        .bottom_lanes = UINT32_MAX,
    });

    eu_free_kernel(kernel);
    return clocks;
}
