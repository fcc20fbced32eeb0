/* The shared functions. A message is costed by the memory that it was seen to touch. */
#include "sim/timing/chip.h"

struct lines {
    unsigned count;
    uint32_t numbers[2 * MAX_ACCESSES];
};

static void find_lines(struct chip *chip, struct lines *lines)
{
    const struct accesses *accesses = &chip->accesses;

    lines->count = 0;
    for (const struct byte_range *range = accesses->ranges; range < accesses->ranges + accesses->count;
         range++) {
        uint64_t address = accesses->surface->address + range->offset;

        for (uint64_t line = address / GEN_CACHE_LINE_BYTES;
             line * GEN_CACHE_LINE_BYTES < address + range->size; line++) {
            uint32_t number = hierarchy_line_number(chip->hierarchy,
                                                    line * GEN_CACHE_LINE_BYTES & low_mask(GEN_ADDRESS_BITS));
            unsigned known = lines->count;

            while (known && lines->numbers[known - 1] != number)
                known--;
            if (!known)
                lines->numbers[lines->count++] = number;
        }
    }
}

static unsigned add_line(uint64_t *lines, unsigned count, uint64_t line)
{
    for (unsigned i = 0; i < count; i++)
        if (lines[i] == line)
            return count;
    lines[count] = line;
    return count + 1;
}

/* The data port takes as many lanes at a time as have a line's worth of data, and merges only their accesses.
 * With no number fitted, that gives the times of PerfTest's raw loads. */
static unsigned count_merged_lines(const struct accesses *accesses)
{
    unsigned step = GEN_CACHE_LINE_BYTES >> log2_ceil(accesses->lane_bytes), total = 0;

    for (unsigned first = 0; first < EU_VECTOR_LANES; first += step) {
        uint64_t lines[2 * EU_VECTOR_LANES];
        unsigned count = 0;

        eu_foreach_lane (lane, accesses->lanes & low_mask(step) << first) {
            uint64_t address = accesses->surface->address + accesses->lane_offsets[lane];

            count = add_line(lines, count, address / GEN_CACHE_LINE_BYTES);
            count = add_line(lines, count, (address + accesses->lane_bytes - 1) / GEN_CACHE_LINE_BYTES);
        }
        total += count;
    }
    return total;
}

static bool holds(const uint64_t *dwords, unsigned count, uint64_t dword)
{
    while (count--)
        if (dwords[count] == dword)
            return true;
    return false;
}

/* The most dwords that fall in one bank. One that is named again counts again only for an atomic. */
static unsigned bank_clocks(const struct accesses *accesses, bool is_atomic)
{
    enum { REMEMBERED = 16 }; /* A lane each. */
    uint64_t dwords[GEN_LOCAL_BANKS][REMEMBERED];
    unsigned counts[GEN_LOCAL_BANKS] = {0}, most = 0;

    for (const struct byte_range *range = accesses->ranges; range < accesses->ranges + accesses->count;
         range++) {
        for (uint64_t dword = range->offset / 4; dword * 4 < range->offset + range->size; dword++) {
            unsigned bank = dword % GEN_LOCAL_BANKS;

            if (is_atomic || !holds(dwords[bank], MIN(counts[bank], REMEMBERED), dword))
                dwords[bank][counts[bank]++ % REMEMBERED] = dword;
            most = MAX(most, counts[bank]);
        }
    }
    return most;
}

static unsigned bus_clocks(const struct cost *cost)
{
    return div_round_up(MAX(cost->payload_registers, cost->response_registers), GEN_BUS_REGISTERS);
}

static bool is_atomic(const struct cost *cost)
{
    enum gen_data1_type type = gen_unpack(GEN_DATA_TYPE, cost->descriptor);

    return cost->function == GEN_SFID_DATA1 &&
           (type == GEN_DATA1_ATOMIC || type == GEN_DATA1_A64_ATOMIC || type == GEN_DATA1_FLOAT_ATOMIC ||
            type == GEN_DATA1_A64_FLOAT_ATOMIC);
}

static enum traffic_kind kind_of(const struct chip *chip, const struct timed_thread *thread)
{
    const struct surface *surface = chip->accesses.surface;
    struct surface *const *surfaces = thread->state->group->surfaces;

    if (thread->cost->function == GEN_SFID_SAMPLER)
        return TRAFFIC_SAMPLER;
    if (!chip->accesses.count)
        return TRAFFIC_OTHER;
    if (surface == surfaces[GEN_SURFACE_LOCAL])
        return TRAFFIC_LOCAL;
    if (is_atomic(thread->cost))
        return TRAFFIC_ATOMIC;
    if (surface->is_general_heap)
        return surface->access == ACCESS_WRITE ? TRAFFIC_SCRATCH_WRITE : TRAFFIC_SCRATCH_READ;
    return surface->access == ACCESS_WRITE ? TRAFFIC_WRITE : TRAFFIC_READ;
}

static struct reply time_local(const struct chip *chip, struct timed_thread *thread, uint64_t now)
{
    unsigned clocks = bank_clocks(&chip->accesses, is_atomic(thread->cost));
    struct subslice *subslice = thread->eu->subslice;
    bool has_own_port = chip->device->has_local_fence;
    unsigned line_time = has_own_port ? chip->timing.line.local_port : chip->timing.line.data_port;
    uint64_t accepted_at = port_take(has_own_port ? &subslice->local_port : &subslice->data_port, now,
                                     MAX(clocks, bus_clocks(thread->cost)) * line_time);

    return (struct reply){accepted_at, tagged(accepted_at + chip->timing.latency.local, STALL_LOCAL)};
}

static struct reply time_global(struct chip *chip, struct timed_thread *thread, uint64_t now)
{
    struct port *port = &thread->eu->subslice->data_port;
    struct passage passage = {now, now};
    bool writes = chip->accesses.surface->access == ACCESS_WRITE, updates = is_atomic(thread->cost);
    struct lines lines;

    find_lines(chip, &lines);
    for (unsigned i = 0; i < lines.count; i++)
        hierarchy_access(chip->hierarchy, lines.numbers[i], !writes || updates, writes, now, &passage);

    unsigned turns = updates ? bank_clocks(&chip->accesses, true) : 0;
    unsigned merged = chip->accesses.lane_bytes ? count_merged_lines(&chip->accesses) : lines.count;
    unsigned clocks = MAX(MAX(merged, turns), bus_clocks(thread->cost));
    port_take(port, now, clocks * chip->timing.line.data_port);

    uint64_t accepted_at = port_take(port, passage.accepted_at, 0);
    uint64_t done_at = MAX(accepted_at, passage.done_at) + chip->timing.latency.l3;
    if (writes)
        thread->writes_done_at = MAX(thread->writes_done_at, done_at);
    return (struct reply){accepted_at, tagged(done_at, STALL_MEMORY)};
}

/* Returns the sampler's work on the line. */
static unsigned read_texels(struct chip *chip, struct subslice *subslice, uint32_t number, uint64_t now,
                            struct passage *passage)
{
    struct cache_line *line;
    bool is_hit = cache_find(&subslice->texels, number, &line);

    if (!is_hit) {
        struct passage fill = {passage->accepted_at, now};

        hierarchy_access(chip->hierarchy, number, true, false, now, &fill);
        passage->accepted_at = fill.accepted_at;
        line->ready_at = fill.done_at + chip->timing.latency.l3;
    }
    passage->done_at = MAX(passage->done_at, line->ready_at);
    return is_hit ? chip->timing.line.texel_hit : chip->timing.line.texel_miss;
}

/* The sampler takes four lanes at a time. */
static unsigned least_sampler_work(const struct chip *chip)
{
    enum { QUAD = 4 };
    const struct accesses *accesses = &chip->accesses;
    bool is_buffer = accesses->count && accesses->surface->type == GEN_SURFACE_BUFFER;
    unsigned work = 0;

    for (uint32_t lanes = accesses->lanes; lanes; lanes >>= QUAD)
        if (lanes & low_mask(QUAD))
            work += is_buffer ? chip->timing.line.buffer_quad : chip->timing.line.quad;
    return work;
}

static struct reply time_sampler(struct chip *chip, const struct timed_thread *thread, uint64_t now)
{
    struct subslice *subslice = thread->eu->subslice;
    struct passage passage = {now, now};
    struct lines lines;
    unsigned work = 0;

    find_lines(chip, &lines);
    for (unsigned i = 0; i < lines.count; i++)
        work += read_texels(chip, subslice, lines.numbers[i], now, &passage);

    unsigned clocks = MAX(bus_clocks(thread->cost), chip->accesses.bytes / GEN_CACHE_LINE_BYTES);
    work = MAX(work, least_sampler_work(chip));
    port_take(&subslice->sampler, now, MAX(work, clocks * chip->timing.line.filter));

    uint64_t accepted_at = port_take(&subslice->sampler, passage.accepted_at, 0);
    return (struct reply){
        accepted_at, tagged(MAX(accepted_at, passage.done_at) + chip->timing.latency.sampler, STALL_SAMPLER)};
}

static struct reply time_barrier(struct chip *chip, const struct timed_thread *thread, uint64_t now)
{
    const struct group *group = thread->state->group;

    for (unsigned i = 0; i < group->thread_count && !group->barrier_arrivals; i++) {
        struct timed_thread *other = chip_thread(chip, group->threads[i]->slot);

        other->notified_at = now + chip->timing.latency.barrier;
        if (other->is_blocked)
            issue_wake(chip, other);
    }
    return (struct reply){.accepted_at = now};
}

/* A fence, or a message none of whose lanes reached memory. */
static struct reply time_empty(const struct chip *chip, const struct timed_thread *thread, uint64_t now)
{
    const struct cost *cost = thread->cost;
    bool is_fence =
        cost->function == GEN_SFID_DATA0 && gen_unpack(GEN_DATA_TYPE, cost->descriptor) == GEN_DATA0_FENCE;
    uint64_t accepted_at =
        port_take(&thread->eu->subslice->data_port, now, bus_clocks(cost) * chip->timing.line.data_port);
    uint64_t done_at = MAX(accepted_at + chip->timing.latency.l3, is_fence ? thread->writes_done_at : 0);

    return (struct reply){accepted_at, tagged(done_at, STALL_MEMORY)};
}

struct reply messages_time(struct chip *chip, struct timed_thread *thread, uint64_t now)
{
    enum traffic_kind kind = kind_of(chip, thread);
    struct reply reply;

    chip->hierarchy->passed = &thread->walker->passed;
    if (thread->cost->function == GEN_SFID_GATEWAY)
        reply = time_barrier(chip, thread, now);
    else if (kind == TRAFFIC_SAMPLER)
        reply = time_sampler(chip, thread, now);
    else if (kind == TRAFFIC_LOCAL)
        reply = time_local(chip, thread, now);
    else if (kind == TRAFFIC_OTHER)
        reply = time_empty(chip, thread, now);
    else
        reply = time_global(chip, thread, now);

    uint64_t delivered_at =
        port_take(&thread->eu->subslice->responses, now,
                  thread->cost->response_registers * chip->timing.line.response / GEN_BUS_REGISTERS);
    reply.ready = MAX(reply.ready, tagged(delivered_at, tag_of(reply.ready)));

    thread->walker->traffic[kind].messages++;
    thread->walker->traffic[kind].bytes += chip->accesses.bytes;
    if (kind == TRAFFIC_SCRATCH_READ || kind == TRAFFIC_SCRATCH_WRITE)
        thread->next->scratch_bytes += chip->accesses.bytes;
    else if (kind != TRAFFIC_LOCAL)
        thread->next->bytes += chip->accesses.bytes;
    chip->accesses.count = chip->accesses.bytes = chip->accesses.lane_bytes = 0;
    return reply;
}
