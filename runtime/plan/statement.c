#include "runtime/plan/statement.h"

#include <stdlib.h>
#include <string.h>

void state_regions(struct launch *launch, const struct region *regions, unsigned count)
{
    const struct outline *outline = launch->outline;
    struct statement *statement = malloc(sizeof(*statement) + count * sizeof(*statement->ranges) +
                                         outline->use_count * sizeof(*statement->arguments));

    if (!statement)
        return;
    *statement = (struct statement){.earlier = launch->statements,
                                    .argument_count = outline->use_count,
                                    .range_count = count,
                                    .arguments = (struct stated_argument *)(statement->ranges + count)};
    memcpy(statement->first_group, launch->box.first, sizeof(launch->box.first));
    memcpy(statement->end_group, launch->box.end, sizeof(launch->box.end));
    for (unsigned i = 0; i < count; i++) {
        struct strided_set bytes = regions[i].bytes;

        statement->ranges[i] = (struct stated_range){bytes.low, bytes.high - bytes.low + 1, bytes.repeats,
                                                     bytes.pitch, regions[i].is_written};
    }
    for (unsigned i = 0; i < outline->use_count; i++) {
        const struct use *use = &outline->uses[i];

        statement->arguments[i] =
            (struct stated_argument){use->start, use->size, use->tiling, use->row_pitch, use->is_swizzled};
    }
    launch->statements = statement;
}

void free_statements(struct launch *launch)
{
    for (struct statement *statement = launch->statements, *earlier; statement; statement = earlier) {
        earlier = statement->earlier;
        free(statement);
    }
}
