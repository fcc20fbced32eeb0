/* Sends what is found to `cruller sim --check`. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "sim/check/state.h"

/* The texts of a table are short enough for this to be one atomic write. */
static void send_record(struct text *record)
{
    int pipe = open(sim_options()->check_path, O_WRONLY | O_CLOEXEC);

    if (pipe < 0 || write(pipe, text_string(record), record->length + 1) < 0)
        sim_stop("cannot reach 'cruller sim --check' at %s: %s", sim_options()->check_path, strerror(errno));
    close(pipe);
    text_free(record);
}

static void print_item(struct text *out, const struct checked_launch *launch, uint32_t group, unsigned item)
{
    const struct check_launch *d = launch->description;
    const uint32_t *id = launch->groups[group - 1].id;

    for (unsigned axis = 0; axis < 3; axis++) {
        text_printf(out, "%s%u", axis ? "," : "work-item (",
                    d->offset[axis] + id[axis] * d->local[axis] + item % d->local[axis]);
        item /= d->local[axis];
    }
    text_printf(out, ") of group (%u,%u,%u)", id[0], id[1], id[2]);
}

static void print_place(struct text *out, const struct checked_launch *launch, const struct place *place)
{
    const struct region *region = place->region;

    text_printf(out, "  %u byte%s at ", place->size, place->size == 1 ? "" : "s");
    if (!region) {
        text_printf(out, "address %#" PRIx64 "\n", place->address);
        return;
    }

    /* Local and private pointers have 32 bits. */
    int64_t offset = place->address - region->address;
    text_printf(out, "offset %" PRId64 " of ", region->address & TAG_MASK ? (int32_t)offset : offset);
    if (region->is_argument)
        text_printf(out, "argument %td, '%s'", region - launch->arguments, region->name);
    else if (*region->name)
        text_printf(out, "variable '%s'", region->name);
    else
        text_printf(out, "a variable");
    if (region->address)
        text_printf(out, ", which has %" PRIu64 " bytes\n", region->size);
    else
        text_printf(out, ", which is NULL\n");
}

void report_fault(const struct visit *v, enum check_fault fault, const char *what, const struct deed *second)
{
    const struct checked_launch *launch = v->launch;
    const char *line = table_text(launch->table, v->site);
    struct text out = {0};

    if (launch->sites[v->site].reported >> fault & 1 || !*launch->description->kernel)
        return;
    launch->sites[v->site].reported |= 1 << fault;
    text_printf(&out, "%c%d%s" CHECK_FIELD_END "%s" CHECK_FIELD_END, CHECK_RECORD_FAULT, fault,
                launch->description->kernel, line);
    text_printf(&out, "%s: error: %s, in kernel '%s'\n    %s\n  by ", line, what, launch->description->kernel,
                line + strlen(line) + 1);
    print_item(&out, launch, v->group->number, v->item_index);
    text_printf(&out, "\n");
    if (v->place.size)
        print_place(&out, launch, &v->place);
    if (second) {
        text_printf(&out, "  ");
        print_item(&out, launch, second->group, second->item);
        text_printf(&out, " %s at %s\n", second->verb, table_text(launch->table, second->site));
    }
    send_record(&out);
}

void report_launch(struct checked_launch *launch)
{
    struct text out = {0};

    if (launch->is_announced || !*launch->description->kernel)
        return;
    launch->is_announced = true;
    text_printf(&out, "%c%s", launch->table ? CHECK_RECORD_CHECKED : CHECK_RECORD_UNCHECKED,
                launch->description->kernel);
    send_record(&out);
}
