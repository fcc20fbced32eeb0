/* The counts and the profile of a walker. docs/internals/timing.md explains each field. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "sim/timing/chip.h"
#include "sim/timing/timing.h"

#define STALL_NAME(id, name) name,
static const char *const stall_names[] = {STALL_CAUSES(STALL_NAME)};

static const char *const traffic_names[TRAFFIC_KINDS] = {
    [TRAFFIC_READ] = "read",
    [TRAFFIC_WRITE] = "write",
    [TRAFFIC_ATOMIC] = "atomic",
    [TRAFFIC_SCRATCH_READ] = "scratch_read",
    [TRAFFIC_SCRATCH_WRITE] = "scratch_write",
    [TRAFFIC_LOCAL] = "local",
    [TRAFFIC_SAMPLER] = "sampler",
    [TRAFFIC_OTHER] = "other",
};

struct tally {
    uint64_t executions, fpu_clocks, stalls[STALL_COUNT];
};

static void add_to_tally(struct tally *tally, const struct timed_inst *inst)
{
    const struct cost *cost = &inst->cost;

    tally->executions += inst->executions;
    for (enum stall cause = 0; cause < STALL_COUNT; cause++)
        tally->stalls[cause] += inst->stalls[cause];
    tally->stalls[STALL_CONFLICT] += inst->executions * cost->conflict_clocks;
    if (cost->unit == UNIT_BRANCH)
        tally->stalls[STALL_BRANCH] += inst->executions * (cost->thread_clocks - cost->unit_clocks);
    if (cost->unit <= UNIT_FPU1)
        tally->fpu_clocks += inst->executions * cost->unit_clocks;
}

static uint64_t hash_code(const struct eu_kernel *kernel)
{
    uint64_t hash = 0;

    for (size_t offset = 0; offset < kernel->code_size; offset += sizeof(uint64_t))
        hash = hash_mix(hash, *(const uint64_t *)(kernel->code + offset));
    return hash;
}

static void print_count(struct text *out, const char *name, uint64_t count)
{
    text_printf(out, "%s\"%s\":%" PRIu64, text_string(out)[out->length - 1] == '{' ? "" : ",", name, count);
}

static void print_traffic(const struct timed_walker *walker, struct text *out)
{
    const struct traffic *traffic = walker->traffic;
    struct traffic total = {0};

    for (enum traffic_kind kind = 0; kind < TRAFFIC_KINDS; kind++) {
        total.messages += traffic[kind].messages;
        total.bytes += traffic[kind].bytes;
    }
    print_count(out, "messages", total.messages);
    print_count(out, "bytes", total.bytes);
    print_count(out, "spill_bytes",
                traffic[TRAFFIC_SCRATCH_READ].bytes + traffic[TRAFFIC_SCRATCH_WRITE].bytes);
    print_count(out, "l3_bytes", walker->passed.l3_lines * GEN_CACHE_LINE_BYTES);
    print_count(out, "llc_bytes", walker->passed.llc_lines * GEN_CACHE_LINE_BYTES);
    print_count(out, "dram_bytes", walker->passed.dram_lines * GEN_CACHE_LINE_BYTES);
    print_count(out, "page_misses", walker->passed.page_walks);

    text_printf(out, ",\"messages_by_kind\":{");
    for (enum traffic_kind kind = 0; kind < TRAFFIC_KINDS; kind++)
        print_count(out, traffic_names[kind], traffic[kind].messages);
    text_printf(out, "},\"bytes_by_kind\":{");
    for (enum traffic_kind kind = 0; kind < TRAFFIC_KINDS; kind++)
        print_count(out, traffic_names[kind], traffic[kind].bytes);
    text_printf(out, "}");
}

static void print_counts(const struct timed_walker *walker, struct text *out)
{
    const struct dispatch *d = &walker->dispatch;
    const struct gen_device *device = sim_options()->device;
    struct tally total = {0};

    for (uint32_t i = 0; i < d->kernel->insts.count; i++)
        add_to_tally(&total, &walker->insts[i]);

    text_printf(out, "{\"code_hash\":\"%016" PRIx64 "\"", hash_code(d->kernel));
    if (d->note.kernel)
        text_printf(out, ",\"kernel\":\"%s\"", d->note.kernel);
    print_count(out, "code_bytes", d->kernel->code_size);
    print_count(out, "simd", __builtin_popcount(d->lanes));
    print_count(out, "groups", d->groups);
    print_count(out, "threads", d->groups * d->threads);
    text_printf(out, ",\"calibrated\":%s", gen_device_is_calibrated(device) ? "true" : "false");
    print_count(out, "cycles", walker->clocks);
    print_count(out, "launch_cycles", walker->launch_clocks);
    print_count(out, "nanoseconds", walker->clocks * 1000 / device->max_clock_mhz);
    print_count(out, "instructions", total.executions);
    print_count(out, "fpu_cycles", total.fpu_clocks);
    print_traffic(walker, out);
    text_printf(out, ",\"stalls\":{");
    for (enum stall cause = 0; cause < STALL_COUNT; cause++)
        print_count(out, stall_names[cause], total.stalls[cause]);
    text_printf(out, "}}\n");
}

static void print_instruction(const struct timed_walker *walker, uint32_t index, struct text *out)
{
    const struct eu_inst *inst = &walker->dispatch.kernel->insts.items[index];
    struct tally tally = {0};
    enum stall chief = 0;
    uint64_t stalls = 0;

    add_to_tally(&tally, &walker->insts[index]);
    for (enum stall cause = 0; cause < STALL_COUNT; cause++) {
        stalls += tally.stalls[cause];
        if (tally.stalls[cause] > tally.stalls[chief])
            chief = cause;
    }
    text_printf(out, "%6u %10" PRIu64 " %11" PRIu64 " %12" PRIu64 " %-13s ", inst->offset, tally.executions,
                tally.fpu_clocks, stalls, stalls ? stall_names[chief] : "-");
    gen_print(sim_options()->device, &inst->gen, inst->offset, out);
    text_printf(out, "%s\n", walker->insts[index].cost.conflict_clocks ? " // bank conflict" : "");
}

static void print_profile(const struct timed_walker *walker, struct text *out)
{
    print_counts(walker, out);
    text_printf(out, "offset executions  fpu_cycles stall_cycles chief_cause   instruction\n");
    for (uint32_t i = 0; i < walker->dispatch.kernel->insts.count; i++)
        print_instruction(walker, i, out);
    text_printf(out, "\n");
}

/* For `cruller profile`. It leaves out the instructions that never ran, and the causes that never held. */
static void print_costs(const struct timed_walker *walker, struct text *out)
{
    const struct eu_kernel *kernel = walker->dispatch.kernel;

    text_printf(out, "{");
    print_count(out, "process", getpid());
    print_count(out, "address", walker->dispatch.kernel_address);
    text_printf(out, ",\"instructions\":[");
    for (uint32_t i = 0; i < kernel->insts.count; i++) {
        const struct timed_inst *inst = &walker->insts[i];
        struct tally tally = {0};

        if (!inst->executions)
            continue;
        add_to_tally(&tally, inst);
        text_printf(out, "%s{", i ? "," : "");
        print_count(out, "offset", kernel->insts.items[i].offset);
        print_count(out, "executions", tally.executions);
        print_count(out, "active_lanes", inst->active_lanes);
        print_count(out, "fpu_cycles", tally.fpu_clocks);
        print_count(out, "bytes", inst->bytes);
        print_count(out, "scratch_bytes", inst->scratch_bytes);
        text_printf(out, ",\"stalls\":{");
        for (enum stall cause = 0; cause < STALL_COUNT; cause++)
            if (tally.stalls[cause])
                print_count(out, stall_names[cause], tally.stalls[cause]);
        text_printf(out, "}}");
    }
    text_printf(out, "]}\n");
}

static void print_code(const struct timed_walker *walker, struct text *out)
{
    text_printf(out, "%016" PRIx64 "\n", hash_code(walker->dispatch.kernel));
}

static void append(const char *path, void (*print)(const struct timed_walker *, struct text *),
                   const struct timed_walker *walker)
{
    struct text report = {0};

    if (!path)
        return;
    print(walker, &report);
    if (report.truncated)
        sim_stop("out of memory");

    FILE *file = fopen(path, "ae");
    if (!file || fputs(text_string(&report), file) == EOF || fclose(file) == EOF)
        sim_stop("cannot write '%s': %s", path, strerror(errno));
    text_free(&report);
}

void report_walker(const struct timed_walker *walker)
{
    append(sim_options()->counts_path, print_counts, walker);
    append(sim_options()->costs_path, print_costs, walker);
    append(sim_options()->profile_path, print_profile, walker);
}

void timing_report_code(const struct dispatch *dispatch)
{
    if (sim_options()->codes_path)
        append(sim_options()->codes_path, print_code, &(struct timed_walker){.dispatch = *dispatch});
}
