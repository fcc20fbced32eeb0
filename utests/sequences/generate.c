/* A sequence makes some objects, goes through episodes that are drawn at random, and reads all that is left.
 * Each sequence likes some kinds of episode and shuns others. */
#include "support/map.h"
#include "utests/sequences/author.h"

/* The most steps of an episode that is not repeated, and of the end: each object's read, and the waits. */
enum { MAX_EPISODE_STEPS = 32, MAX_WAITS_AT_END = 8 };

static bool has_room(const struct author *a)
{
    const struct sequence *sequence = a->sequence;

    return sequence->steps.count + sequence->object_count + MAX_EPISODE_STEPS + MAX_WAITS_AT_END <= MAX_STEPS;
}

static unsigned any_object(struct author *a)
{
    return pick_object(a, a->sequence->object_count, NULL);
}

static unsigned lasting_object(struct author *a)
{
    return pick_object(a, a->lasting_objects, NULL);
}

/* A temporary that seems to be dead is still held by a later command, or by a view of it. */
static void use_and_release(struct author *a, unsigned temporary)
{
    if (a->is_released[temporary])
        return;
    if (chance(&a->g, 25))
        add_view(a, temporary);
    else if (chance(&a->g, 50))
        add_copy_of(a, temporary);
    else
        add_launch(a, temporary, NO_OBJECT, 0);
    release_object(a, temporary);
}

/* Each launch reads what the last wrote. The temporaries may be released as soon as they are passed on. */
static void chain(struct author *a)
{
    struct generator *g = &a->g;
    unsigned current = lasting_object(a), length = between(g, 2, 4);
    unsigned pointwise_percent = ONE_OF(g, 0, 50, 100), release_percent = ONE_OF(g, 0, 70, 100);
    unsigned kept = NO_OBJECT;

    if (chance(g, 20))
        current = add_copy_of(a, current);
    for (unsigned i = 0; i < length && current != NO_OBJECT; i++) {
        unsigned output = chance(g, 10) ? current : NO_OBJECT;

        if (chance(g, i + 1 == length ? 60 : 10))
            output = lasting_object(a);
        output = add_launch(a, current, output, chance(g, pointwise_percent) ? WANTS_POINTWISE : 0);
        if (current >= a->lasting_objects && output != current) {
            if (chance(g, release_percent))
                release_object(a, current);
            else
                kept = current;
        }
        current = output;
    }
    if (kept != NO_OBJECT && chance(g, 50))
        use_and_release(a, kept);
}

/* The same throws of the dice give nearly the same steps. */
static void recurring_chain(struct author *a)
{
    unsigned repeats = between(&a->g, 2, 4);
    uint64_t start = a->g.state;

    for (unsigned i = 0; i < repeats && has_room(a); i++) {
        a->g.state = start;
        chain(a);
    }
}

static void ping_pong(struct author *a)
{
    unsigned from = any_object(a), to = any_object(a), repeats = between(&a->g, 2, 5);
    uint64_t start = a->g.state;

    for (unsigned i = 0; i < repeats; i++) {
        a->g.state = start;
        add_launch(a, from, to, 0);
        SWAP(from, to);
    }
}

static void lone_launch(struct author *a)
{
    unsigned input = any_object(a);

    add_launch(a, input, any_object(a), 0);
}

static void fill_and_overwrite(struct author *a)
{
    unsigned object = any_object(a), other = any_object(a);

    add_host_transfer(a, STEP_FILL, object, chance(&a->g, 70));
    if (chance(&a->g, 20))
        lone_launch(a);
    if (chance(&a->g, 25))
        add_copy(a, object, other, chance(&a->g, 70));
    else
        add_launch(a, other, object, chance(&a->g, 70) ? WANTS_POINTWISE : 0);
}

static void fill_under_launch(struct author *a)
{
    unsigned input = any_object(a), output = chance(&a->g, 50) ? any_object(a) : NO_OBJECT;

    add_launch(a, input, output, WANTS_FILL_BEFORE | (chance(&a->g, 40) ? WANTS_POINTWISE : 0));
}

static void copy(struct author *a)
{
    unsigned to = any_object(a), from = any_object(a);

    add_copy(a, to, from, chance(&a->g, 40));
}

/* Kernels reach the layers only by way of a copy. */
static void layered_transfers(struct author *a)
{
    unsigned image = add_layered_image(a);
    unsigned twin = image == NO_OBJECT ? NO_OBJECT : add_copy_of(a, image);

    for (unsigned count = between(&a->g, 2, 6); twin != NO_OBJECT && count--;) {
        unsigned other = chance(&a->g, 50) ? twin : any_object(a);

        if (chance(&a->g, 30))
            add_host_transfer(a, STEP_FILL, image, chance(&a->g, 30));
        else if (chance(&a->g, 50))
            add_copy(a, image, other, chance(&a->g, 30));
        else
            add_copy(a, other, image, chance(&a->g, 30));
    }
}

static void host_transfer(struct author *a)
{
    enum step_kind kind = between(&a->g, STEP_FILL, STEP_MAP);
    unsigned object = any_object(a);

    add_host_transfer(a, kind, object, chance(&a->g, 40));
}

static void view(struct author *a)
{
    add_view(a, any_object(a));
}

static void release(struct author *a)
{
    unsigned object = any_object(a);

    if (object >= a->lasting_objects)
        release_object(a, object);
}

static void change_queue(struct author *a)
{
    a->queue = below(&a->g, a->sequence->queue_count);
}

/* No step at all if the draw meets none. */
static step_set any_command(struct author *a)
{
    unsigned index = below(&a->g, a->sequence->steps.count);

    return is_command(&a->sequence->steps.items[index]) && !a->may_fail_commands ? step_bit(index) : 0;
}

static void marker(struct author *a)
{
    step_set waits = any_command(a);

    add_step(a, (struct step){ONE_OF(&a->g, STEP_MARKER, STEP_BARRIER), .waits = waits});
}

/* The commands pile up behind a user event. If it fails, so does the first of them. */
static void hold_back(struct author *a)
{
    step_set event = step_bit(a->sequence->steps.count);
    bool fails = a->may_fail_commands && chance(&a->g, 70);

    if (a->unset_user_events)
        return;
    add_step(a, (struct step){STEP_USER_EVENT});
    chain(a);
    if (fails || chance(&a->g, 50))
        add_step(a, (struct step){STEP_SET_STATUS, .waits = event, .status = fails ? -1 : CL_COMPLETE});
}

static void synchronise(struct author *a)
{
    struct step step = {between(&a->g, STEP_FLUSH, STEP_POLL), a->queue};

    if (step.kind > STEP_FINISH)
        step.waits = any_command(a);
    if (step.kind > STEP_FINISH && !step.waits)
        step.kind = STEP_FLUSH;
    add_step(a, step);
}

static const struct episode {
    unsigned weight;
    void (*add)(struct author *a);
} episodes[] = {
    {8, chain},
    {3, recurring_chain},
    {3, ping_pong},
    {6, lone_launch},
    {2, fill_and_overwrite},
    {5, fill_under_launch},
    {4, copy},
    {3, host_transfer},
    {2, view},
    {1, layered_transfers},
    {1, release},
    {5, change_queue},
    {2, marker},
    {2, hold_back},
    {2, synchronise},
};

static void add_episode(struct author *a)
{
    unsigned weights[ARRAY_SIZE(episodes)], total = 0, i = 0;

    for (unsigned j = 0; j < ARRAY_SIZE(episodes); j++) {
        weights[j] = j ? to_taste(&a->g, episodes[j].weight, j) : episodes[j].weight;
        total += weights[j];
    }
    for (unsigned left = below(&a->g, total); left >= weights[i]; i++)
        left -= weights[i];
    episodes[i].add(a);
}

static void choose_queues(struct author *a)
{
    struct sequence *sequence = a->sequence;

    sequence->queue_count = ONE_OF(&a->g, 1, 1, 1, 2, MAX_QUEUES);
    for (unsigned i = 0; i < sequence->queue_count; i++) {
        if (chance(&a->g, 25))
            sequence->queues[i] |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        if (chance(&a->g, 25))
            sequence->queues[i] |= CL_QUEUE_PROFILING_ENABLE;
    }
    a->may_fail_commands = sequence->queue_count == 1 &&
                           !(sequence->queues[0] & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) &&
                           chance(&a->g, 10);
}

static void add_lasting_objects(struct author *a)
{
    unsigned image_percent = ONE_OF(&a->g, 0, 30, 50, 80);

    for (unsigned count = between(&a->g, 3, 6); count--;) {
        if (chance(&a->g, image_percent))
            add_object(a, chance(&a->g, 85) ? OF_REAL_TEXELS : OF_UINT_TEXELS, false);
        else
            add_object(a, OF_UINT, false);
    }
    for (unsigned count = below(&a->g, 3); count--;)
        add_view(a, any_object(a));
    a->lasting_objects = a->sequence->object_count;
}

static void read_everything(struct author *a)
{
    for (unsigned i = 0; i < a->sequence->object_count; i++)
        if (!a->is_released[i])
            add_host_transfer(a, STEP_READ, i, true);
    for (unsigned queue = 0; queue < a->sequence->queue_count; queue++)
        add_step(a, (struct step){STEP_FINISH, queue});
}

struct sequence *generate_sequence(struct arena *arena, const struct pool *pool, uint64_t seed)
{
    struct author a = {{.arena = arena, .taste = hash_mix(0, seed)}, pool, arena_new(arena, struct sequence)};

    a.width = ONE_OF(&a.g, 8, 16, 16, 32, between(&a.g, 5, 40));
    a.height = ONE_OF(&a.g, 4, 8, 8, 12, between(&a.g, 2, 16));
    a.pitch = a.width + (chance(&a.g, 25) ? below(&a.g, 9) : 0);
    choose_queues(&a);
    add_lasting_objects(&a);
    for (unsigned count = between(&a.g, 2, 10); count-- && has_room(&a);)
        add_episode(&a);
    read_everything(&a);
    return a.sequence;
}
