#include "sim/node/sharing.h"

#include <stdlib.h>

#include "sim/host.h"

struct use {
    struct use *next;
    unsigned references;
    struct user user;
    struct point point;
    atomic_uint accesses;
    bool has_ended;
};

struct overlap {
    struct overlap *next;
    struct use *earlier, *later;
};

static struct use *hold(struct use *use)
{
    use->references++;
    return use;
}

static void release(struct use *use)
{
    if (!--use->references)
        free(use);
}

static void forget_observed_uses(struct sharing *sharing)
{
    for (struct use **link = &sharing->uses, *use; (use = *link);) {
        if (point_is_observed(use->point)) {
            *link = use->next;
            release(use);
        } else {
            link = &use->next;
        }
    }
}

static void add_overlap(struct sharing *sharing, struct use *earlier, struct use *later)
{
    struct overlap *overlap = sim_alloc(sizeof(*overlap));

    if (earlier->user.polls_memory)
        earlier->accesses = 0;
    *overlap = (struct overlap){.next = sharing->overlaps, .earlier = hold(earlier), .later = hold(later)};
    sharing->overlaps = overlap;
}

struct use *sharing_begin(struct sharing *sharing, struct user user, struct point point,
                          const struct fence *fence)
{
    struct use *use = sim_alloc(sizeof(*use));

    use->references = 1;
    use->user = user;
    use->point = point;
    forget_observed_uses(sharing);
    for (struct use *earlier = sharing->uses; earlier; earlier = earlier->next) {
        bool is_same_client = user.client && user.client == earlier->user.client;

        if (!is_same_client && !fence_follows(fence, earlier->point))
            add_overlap(sharing, earlier, use);
    }
    use->next = sharing->uses;
    sharing->uses = hold(use);
    return use;
}

atomic_uint *sharing_accesses(struct use *use)
{
    return &use->accesses;
}

static const char *verb(unsigned accesses)
{
    return accesses & MEMORY_WRITTEN ? "writes" : "reads";
}

static void check_overlap(const struct overlap *overlap)
{
    unsigned earlier = overlap->earlier->accesses, later = overlap->later->accesses;

    if (earlier && later && (earlier | later) & MEMORY_WRITTEN)
        sim_stop("a shared object is not synchronised: %s %s it, and then %s %s it, with no fence or wait "
                 "between them",
                 overlap->earlier->user.name, verb(earlier), overlap->later->user.name, verb(later));
}

static void remove_overlap(struct overlap **link)
{
    struct overlap *overlap = *link;

    *link = overlap->next;
    release(overlap->earlier);
    release(overlap->later);
    free(overlap);
}

void sharing_check(struct sharing *sharing)
{
    for (struct overlap **link = &sharing->overlaps, *overlap; (overlap = *link);) {
        check_overlap(overlap);
        if (overlap->earlier->has_ended && overlap->later->has_ended)
            remove_overlap(link);
        else
            link = &overlap->next;
    }
}

void sharing_end(struct sharing *sharing, struct use *use)
{
    use->has_ended = true;
    release(use);
    sharing_check(sharing);
}

void sharing_free(struct sharing *sharing)
{
    while (sharing->overlaps)
        remove_overlap(&sharing->overlaps);
    for (struct use *use; (use = sharing->uses);) {
        sharing->uses = use->next;
        release(use);
    }
}
