/* Prints each fault once for its kernel and line. */
#include <inttypes.h>
#include <stdio.h>

#include "sim/check/state.h"

static void print_item(struct text *out, const struct checked_launch *launch, uint32_t group, unsigned item)
{
    const struct check_launch *d = launch->description;
    const uint32_t *id = launch->group_ids[group - 1];

    for (unsigned axis = 0; axis < 3; axis++) {
        text_printf(out, "%s%u", axis ? "," : "work-item (",
                    d->offset[axis] + id[axis] * d->local[axis] + item % d->local[axis]);
        item /= d->local[axis];
    }
    text_printf(out, ") of group (%u,%u,%u)", id[0], id[1], id[2]);
}

static void print_place(struct text *out, const struct check_event *access, const struct region *region)
{
    text_printf(out, "  %u byte%s at ", access->size, access->size == 1 ? "" : "s");
    if (!region) {
        text_printf(out, "address %#" PRIx64 "\n", access->address);
        return;
    }
    text_printf(out, "offset %" PRId64 " of ", (int64_t)(access->address - region->address));
    if (region->argument)
        text_printf(out, "argument %u, '%s'", region->argument->number, region->argument->name);
    else if (*region->name)
        text_printf(out, "variable '%s'", region->name);
    else
        text_printf(out, "a private variable");
    if (region->address)
        text_printf(out, ", which has %" PRIu64 " bytes\n", region->size);
    else
        text_printf(out, ", which is NULL\n");
}

void checker_report(const struct finding *f)
{
    const struct checked_launch *launch = checked_launch_of(f->group);
    const char *place = checker_note(launch, f->site)->text;
    uint8_t *is_reported = &launch->is_reported[f->site / sizeof(struct check_note)];
    struct text out = {0};

    if (*is_reported >> f->fault & 1)
        return;
    *is_reported |= 1 << f->fault;
    text_printf(&out, "%s: error: %s, in kernel '%s'", place, f->what, launch->description->kernel);
    if (sim_append_once(sim_options()->check_path, text_string(&out))) {
        text_printf(&out, "\n  by ");
        print_item(&out, launch, f->group->checks->number, f->item);
        text_printf(&out, "\n");
        if (f->access)
            print_place(&out, f->access, f->region);
        if (f->other) {
            text_printf(&out, "  ");
            print_item(&out, launch, f->other->group, f->other->item);
            text_printf(&out, " %s at %s\n", f->others_deed, checker_note(launch, f->other->site)->text);
        }
        fputs(text_string(&out), stderr);
    }
    text_free(&out);
}
