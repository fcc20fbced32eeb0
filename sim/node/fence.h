/* Fences, as vector clocks. Work is numbered along timelines, each of which completes in order. A fence names
 * the last point on each timeline that it follows, directly or not. So it tells both when it is signalled and
 * what is ordered before it. Points that the host has seen complete are before all that it submits
 * afterwards, and are dropped. */
#pragma once

#include "support/util.h"

struct point {
    uint32_t timeline;
    uint64_t number; /* From 1. */
};

/* Zeros are a fence that is signalled. */
struct fence {
    struct point *points;
    unsigned count;
};

uint32_t timeline_new(unsigned engine_class);
struct point timeline_extend(uint32_t timeline);

void point_complete(struct point point);
bool point_is_complete(struct point point);
bool point_is_observed(struct point point);
bool point_is_demanded(struct point point);

void fence_add(struct fence *fence, struct point point);
void fence_join(struct fence *fence, const struct fence *other);
struct fence fence_copy(const struct fence *fence);
void fence_clear(struct fence *fence);

bool fence_is_signalled(const struct fence *fence);
bool fence_follows(const struct fence *fence, struct point point);

/* A bit for each class of engine that has yet to do its part. */
uint32_t fence_busy_classes(const struct fence *fence);

/* The host has learned that the fence is signalled. */
void fence_observe(const struct fence *fence);

/* Something waits for the fence, so work that was put off must now be done. */
void fence_demand(const struct fence *fence);
