#include "cli/gpu/profile/profile.h"

#define TEXT(...) arena_printf(&cli_arena, __VA_ARGS__)

void add_cost(struct cost *sum, const struct cost *cost)
{
    sum->cycles += cost->cycles;
    sum->lanes += cost->lanes;
    sum->lane_slots += cost->lane_slots;
    sum->bytes += cost->bytes;
    sum->scratch_bytes += cost->scratch_bytes;
    for (unsigned cause = 0; cause < MAX_STALL_CAUSES; cause++)
        sum->stalls[cause] += cost->stalls[cause];
}

double share_of(const struct profile *profile, const struct code *code, const struct cost *cost)
{
    return profile->is_modelled ? cost->cycles / MAX(code->total.cycles, 1)
                                : cost->instructions / MAX(code->total.instructions, 1);
}

static const char *scaled_text(double value, double step, const char *const units[4])
{
    unsigned unit = 0;

    for (; value >= 999.5 && unit < 3; unit++)
        value /= step;
    return TEXT(value < 999.5 ? "%.3g %s" : "%.0f %s", value, units[unit]);
}

const char *duration_text(double nanoseconds)
{
    return scaled_text(nanoseconds, 1000, (const char *const[]){"ns", "us", "ms", "s"});
}

static const char *bytes_text(double bytes)
{
    return bytes > 0 ? scaled_text(bytes, 1024, (const char *const[]){"B", "KiB", "MiB", "GiB"}) : "";
}

static const char *lanes_text(const struct cost *cost)
{
    return cost->lane_slots > 0 ? TEXT("%.0f%%", 100 * cost->lanes / cost->lane_slots) : "";
}

/* The cause with the most cycles, and its share of the cost. */
static const char *stall_text(const struct profile *profile, const struct cost *cost)
{
    unsigned chief = 0;

    for (unsigned cause = 0; cause < MAX_STALL_CAUSES; cause++)
        if (cost->stalls[cause] > cost->stalls[chief])
            chief = cause;
    return cost->stalls[chief] > 0
               ? TEXT("%s %.0f%%", profile->stall_causes[chief], 100 * cost->stalls[chief] / cost->cycles)
               : "";
}

unsigned kernel_cells(const struct profile *profile, const struct code *code,
                      const char *cells[KERNEL_COLUMNS])
{
    static const char *const headings[KERNEL_COLUMNS] = {"kernel", "time",    "share",      "launches",
                                                         "mean",   "SIMD",    "spills",     "lanes",
                                                         "memory", "scratch", "chief stall"};

    if (code) {
        const char *figures[KERNEL_COLUMNS] = {
            code->name,
            duration_text(code->nanoseconds),
            TEXT("%.1f%%", 100.0 * code->nanoseconds / MAX(profile->nanoseconds, 1)),
            TEXT("%.0f", (double)code->launches),
            duration_text((double)code->nanoseconds / MAX(code->launches, 1)),
            TEXT("%u", code->kernel->simd_width),
            TEXT("%u", code->kernel->spill_count),
            lanes_text(&code->total),
            bytes_text(code->total.bytes),
            bytes_text(code->total.scratch_bytes),
            stall_text(profile, &code->total),
        };
        memcpy(cells, figures, sizeof(figures));
    } else {
        memcpy(cells, headings, sizeof(headings));
    }
    return profile->is_modelled ? KERNEL_COLUMNS : MEASURED_KERNEL_COLUMNS;
}

unsigned row_cells(const struct profile *profile, const struct code *code, const struct cost *cost,
                   const char *cells[ROW_COLUMNS])
{
    const char *headings[ROW_COLUMNS] = {profile->is_modelled ? "cost" : "code", "lanes", "memory", "scratch",
                                         "chief stall"};

    if (code) {
        double share = share_of(profile, code, cost);
        const char *figures[ROW_COLUMNS] = {share > 0 ? TEXT("%.1f%%", 100 * share) : "", lanes_text(cost),
                                            bytes_text(cost->bytes), bytes_text(cost->scratch_bytes),
                                            stall_text(profile, cost)};
        memcpy(cells, figures, sizeof(figures));
    } else {
        memcpy(cells, headings, sizeof(headings));
    }
    return profile->is_modelled ? ROW_COLUMNS : MEASURED_ROW_COLUMNS;
}

/* `list` is empty, or goes on with a comma. */
static const char *with_count(const char *list, uint64_t count, const char *what)
{
    return count ? TEXT("%s%s%.0f %s", list, *list ? ", " : "", (double)count, what) : list;
}

const char *planning_text(const struct code *code)
{
    const char *list = with_count("", strchr(code->kernel->name, '+') ? code->launches : 0, "fused");

    list = with_count(list, code->tiled, TEXT("cut into %.0f tiles", (double)code->tiles));
    list = with_count(list, code->overlapped, "overlapped");
    return with_count(list, code->left_out, "left out");
}

static const char *clock_text(const struct profile *profile)
{
    if (profile->is_modelled)
        return gen_device_is_calibrated(profile->device) ? "modelled"
                                                         : "modelled, with no calibration for this chip";
    return is_on_simulator() ? "spent simulating" : "measured";
}

const char *summary_text(const struct profile *profile)
{
    const char *clock = clock_text(profile);

    return TEXT("%s: %u launch%s, %s %s", profile->device->marketing_name, profile->launches.count,
                profile->launches.count == 1 ? "" : "es", duration_text(profile->nanoseconds), clock);
}
