#include "sim/node/fence.h"

#include <stdlib.h>

#include "sim/host.h"

struct timeline {
    uint64_t submitted, demanded, completed, observed;
    unsigned engine_class;
};

/* A fence may outlive any context, so timelines are never freed. */
static struct timeline *timelines;
static uint32_t timeline_count, timeline_capacity;

uint32_t timeline_new(unsigned engine_class)
{
    if (timeline_count == timeline_capacity) {
        timeline_capacity = MAX(16, 2 * timeline_capacity);
        timelines = sim_realloc(timelines, timeline_capacity * sizeof(*timelines));
    }
    timelines[timeline_count] = (struct timeline){.engine_class = engine_class};
    return timeline_count++;
}

struct point timeline_extend(uint32_t timeline)
{
    timelines[timeline].submitted++;
    return (struct point){timeline, timelines[timeline].submitted};
}

void point_complete(struct point point)
{
    timelines[point.timeline].completed = point.number;
}

bool point_is_complete(struct point point)
{
    return timelines[point.timeline].completed >= point.number;
}

bool point_is_observed(struct point point)
{
    return timelines[point.timeline].observed >= point.number;
}

bool point_is_demanded(struct point point)
{
    return timelines[point.timeline].demanded >= point.number;
}

static struct point *find_point(const struct fence *fence, uint32_t timeline)
{
    for (unsigned i = 0; i < fence->count; i++)
        if (fence->points[i].timeline == timeline)
            return &fence->points[i];
    return NULL;
}

static void drop_observed(struct fence *fence)
{
    unsigned kept = 0;

    for (unsigned i = 0; i < fence->count; i++)
        if (!point_is_observed(fence->points[i]))
            fence->points[kept++] = fence->points[i];
    fence->count = kept;
}

void fence_add(struct fence *fence, struct point point)
{
    if (point_is_observed(point))
        return;

    struct point *known = find_point(fence, point.timeline);
    if (known) {
        known->number = MAX(known->number, point.number);
        return;
    }
    drop_observed(fence);
    fence->points = sim_realloc(fence->points, (fence->count + 1) * sizeof(point));
    fence->points[fence->count++] = point;
}

void fence_join(struct fence *fence, const struct fence *other)
{
    for (unsigned i = 0; i < other->count; i++)
        fence_add(fence, other->points[i]);
}

struct fence fence_copy(const struct fence *fence)
{
    struct fence copy = {0};

    fence_join(&copy, fence);
    return copy;
}

void fence_clear(struct fence *fence)
{
    free(fence->points);
    *fence = (struct fence){0};
}

uint32_t fence_busy_classes(const struct fence *fence)
{
    uint32_t classes = 0;

    for (unsigned i = 0; i < fence->count; i++)
        if (!point_is_complete(fence->points[i]))
            classes |= 1u << timelines[fence->points[i].timeline].engine_class;
    return classes;
}

bool fence_is_signalled(const struct fence *fence)
{
    return !fence_busy_classes(fence);
}

bool fence_follows(const struct fence *fence, struct point point)
{
    const struct point *known = find_point(fence, point.timeline);

    return point_is_observed(point) || (known && known->number >= point.number);
}

void fence_observe(const struct fence *fence)
{
    for (unsigned i = 0; i < fence->count; i++) {
        struct timeline *timeline = &timelines[fence->points[i].timeline];

        timeline->observed = MAX(timeline->observed, fence->points[i].number);
    }
}

void fence_demand(const struct fence *fence)
{
    for (unsigned i = 0; i < fence->count; i++) {
        struct timeline *timeline = &timelines[fence->points[i].timeline];

        timeline->demanded = MAX(timeline->demanded, fence->points[i].number);
    }
}
