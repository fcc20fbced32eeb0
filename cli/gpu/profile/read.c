/* Reads what the driver and the simulator left in the folder. A command that was killed may have cut the
 * last line of either short, and such a line is passed over. */
#include <cJSON.h>
#include <inttypes.h>
#include <stdlib.h>

#include "cli/gpu/profile/profile.h"
#include "hw/isa.h"
#include "program/binary.h"
#include "program/guards.h"
#include "program/record_format.h"
#include "support/map.h"

enum { PROCESS_BITS = 22, MAX_NUMBERS = 12 };

struct reader {
    struct profile *profile;
    const char *folder;
    struct map programs, codes, places; /* By hash, by description, and by process and address. */
    unsigned added_count;
};

static const void *place_key(uint64_t process, uint64_t address)
{
    return (const void *)(address << PROCESS_BITS | process);
}

static const struct cruller_program *program_of(struct reader *reader, uint64_t hash)
{
    struct cruller_program *program = map_get(&reader->programs, (void *)hash);

    if (!program) {
        const char *path = arena_printf(&cli_arena, "%s/%" PRIu64 ".bin", reader->folder, hash);

        program = arena_alloc(&cli_arena, sizeof(*program));
        *program = parse_binary(path, read_file(path));
        map_set(&cli_arena, &reader->programs, (void *)hash, program);
    }
    return program;
}

static const char *guards_text(const struct cruller_variant *variant)
{
    static struct text guards;

    guards_print(variant, &guards);

    const char *copy = arena_strdup(&cli_arena, text_string(&guards));
    text_free(&guards);
    return copy;
}

/* Variants that the driver added have binaries of their own, so they are numbered as they come. */
static struct code *new_code(struct reader *reader, const struct cruller_program *program,
                             struct cruller_kernel *kernel, uint32_t number)
{
    struct code *code = arena_new(&cli_arena, struct code);

    code->program = program;
    code->kernel = program_code(kernel, number);
    code->costs = arena_array(&cli_arena, struct cost *, code->kernel->code_size / GEN_COMPACT_BYTES);
    code->total.instructions = code->kernel->instruction_count;
    code->name = kernel->name;
    if (program->kind == CRULLER_PROGRAM_VARIANT)
        code->name = arena_printf(&cli_arena, "%s (added variant %u)", kernel->name, ++reader->added_count);
    else if (number)
        code->name = arena_printf(&cli_arena, "%s (variant %u)", kernel->name, number);
    if (number)
        code->guards = guards_text(&kernel->variants[number - 1]);
    return code;
}

static void read_code(struct reader *reader, const uint64_t *numbers)
{
    uint64_t process = numbers[0], address = numbers[1], index = numbers[3], number = numbers[4];
    const struct cruller_program *program = program_of(reader, numbers[2]);

    if (index >= program->kernel_count || number > program->kernels[index].variant_count)
        return;

    struct cruller_kernel *kernel = &program->kernels[index];
    struct code *code = map_get(&reader->codes, program_code(kernel, number));
    if (!code) {
        code = new_code(reader, program, kernel, number);
        map_set(&cli_arena, &reader->codes, code->kernel, code);
    }
    map_set(&cli_arena, &reader->places, place_key(process, address), code);
}

static void read_launch(struct reader *reader, const uint64_t *numbers)
{
    struct profile *profile = reader->profile;
    struct code *code = map_get(&reader->places, place_key(numbers[0], numbers[1]));
    struct launch launch = {.code = code, .start = numbers[2], .end = MAX(numbers[2], numbers[3])};
    uint64_t boxes = numbers[10], overlaps = numbers[11];

    if (!code)
        return;
    if (!code->launches && !code->left_out)
        vec_push(&cli_arena, &profile->codes, code);
    if (!boxes) {
        code->left_out++;
        return;
    }
    if (boxes > 1) {
        code->tiled++;
        code->tiles += boxes;
    } else {
        code->overlapped += overlaps;
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        launch.global[axis] = numbers[4 + axis];
        launch.local[axis] = numbers[7 + axis];
    }
    code->launches++;
    code->nanoseconds += launch.end - launch.start;
    profile->nanoseconds += launch.end - launch.start;
    vec_push(&cli_arena, &profile->launches, launch);
}

static void read_log_line(struct reader *reader, char *line)
{
    uint64_t numbers[MAX_NUMBERS] = {0};
    char *rest = line + strcspn(line, " ");

    for (unsigned i = 0; i < MAX_NUMBERS; i++)
        numbers[i] = strtoull(rest, &rest, 10);
    if (strncmp(line, "code ", strlen("code ")) == 0)
        read_code(reader, numbers);
    else
        read_launch(reader, numbers);
}

static double number_in(const cJSON *object, const char *name)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, name);

    return cJSON_IsNumber(item) ? item->valuedouble : 0;
}

static unsigned number_of_cause(struct profile *profile, const char *name)
{
    const char **causes = profile->stall_causes;
    unsigned cause = 0;

    while (cause < MAX_STALL_CAUSES - 1 && causes[cause] && strcmp(causes[cause], name) != 0)
        cause++;
    if (!causes[cause])
        causes[cause] = arena_strdup(&cli_arena, name);
    return cause;
}

static void read_instruction(struct profile *profile, struct code *code, const cJSON *counts)
{
    uint64_t offset = number_in(counts, "offset");
    struct cost cost = {
        .cycles = number_in(counts, "fpu_cycles"),
        .lanes = number_in(counts, "active_lanes"),
        .lane_slots = number_in(counts, "executions") * code->kernel->simd_width,
        .bytes = number_in(counts, "bytes"),
        .scratch_bytes = number_in(counts, "scratch_bytes"),
    };
    const cJSON *stall, *stalls = cJSON_GetObjectItemCaseSensitive(counts, "stalls");

    if (offset >= code->kernel->code_size)
        return;
    cJSON_ArrayForEach(stall, stalls)
    {
        cost.stalls[number_of_cause(profile, stall->string)] += stall->valuedouble;
        cost.cycles += stall->valuedouble;
    }

    struct cost **sum = &code->costs[offset / GEN_COMPACT_BYTES];
    if (!*sum)
        *sum = arena_alloc(&cli_arena, sizeof(**sum));
    add_cost(*sum, &cost);
    add_cost(&code->total, &cost);
}

static void read_costs_line(struct reader *reader, char *line)
{
    cJSON *launch = cJSON_Parse(line);
    struct code *code =
        map_get(&reader->places, place_key(number_in(launch, "process"), number_in(launch, "address")));
    const cJSON *counts, *list = code ? cJSON_GetObjectItemCaseSensitive(launch, "instructions") : NULL;

    cJSON_ArrayForEach(counts, list) read_instruction(reader->profile, code, counts);
    cJSON_Delete(launch);
}

static void read_lines(struct reader *reader, const char *name, void (*read_line)(struct reader *, char *))
{
    FILE *file = fopen(arena_printf(&cli_arena, "%s/%s", reader->folder, name), "re");
    char *line = NULL;
    size_t capacity = 0;

    if (!file)
        return;
    for (ssize_t length; (length = getline(&line, &capacity, file)) > 0 && line[length - 1] == '\n';)
        read_line(reader, line);
    free(line);
    fclose(file);
}

static int compare_slowest_first(const void *first, const void *second)
{
    const struct code *a = *(struct code *const *)first, *b = *(struct code *const *)second;

    return a->nanoseconds == b->nanoseconds  ? strcmp(a->name, b->name)
           : a->nanoseconds < b->nanoseconds ? 1
                                             : -1;
}

static int compare_earliest_first(const void *first, const void *second)
{
    const struct launch *a = first, *b = second;

    return (a->start > b->start) - (a->start < b->start);
}

/* Between modelled launches lies mostly the time that it took to simulate them, so they are closed up. */
static void set_origin(struct profile *profile)
{
    uint64_t origin = profile->launches.items->start, end = 0;

    vec_foreach (launch, &profile->launches) {
        if (profile->is_modelled)
            origin = launch->start - end;
        launch->start -= origin;
        end = launch->end -= origin;
    }
}

void read_profile(struct profile *profile, const char *folder)
{
    struct reader reader = {.profile = profile, .folder = folder};

    read_lines(&reader, RECORD_LOG_NAME, read_log_line);
    read_lines(&reader, COSTS_NAME, read_costs_line);
    if (!profile->launches.count)
        return;
    qsort(profile->codes.items, profile->codes.count, sizeof(struct code *), compare_slowest_first);
    qsort(profile->launches.items, profile->launches.count, sizeof(struct launch), compare_earliest_first);
    for (unsigned i = 0; i < profile->codes.count; i++)
        profile->codes.items[i]->rank = i;
    set_origin(profile);
}
