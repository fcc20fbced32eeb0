/* The generator's dice. */
#include <math.h>

#include "generator/generator.h"
#include "support/map.h"

uint64_t random_bits(struct generator *g)
{
    return hash_mix(hash_mix(g->taste, ++g->state), 0);
}

unsigned below(struct generator *g, unsigned limit)
{
    return (random_bits(g) >> 32) * limit >> 32;
}

unsigned between(struct generator *g, unsigned least, unsigned most)
{
    return least + below(g, most - least + 1);
}

bool chance(struct generator *g, unsigned percent)
{
    return below(g, 100) < percent;
}

unsigned to_taste(const struct generator *g, unsigned weight, unsigned thing)
{
    static const unsigned factors[] = {0, 0, 1, 2, 2, 2, 2, 8};

    return weight * factors[hash_mix(hash_mix(~g->taste, thing), weight) % ARRAY_SIZE(factors)];
}

/* The first choice is never shunned. */
static unsigned weight_of(const struct generator *g, const struct choice *choices, unsigned count, unsigned i)
{
    return i ? to_taste(g, choices[i].weight, count << 8 | i) : 2 * choices[i].weight;
}

struct node *choose(struct generator *g, const struct choice *choices, unsigned count,
                    const struct type *type, int depth)
{
    unsigned total = 0;
    struct node *node = NULL;

    for (unsigned i = 0; i < count; i++)
        total += weight_of(g, choices, count, i);
    while (!node) {
        unsigned i = 0;

        for (unsigned left = below(g, total); left >= weight_of(g, choices, count, i); i++)
            left -= weight_of(g, choices, count, i);
        node = choices[i].make(g, type, depth);
    }
    return node;
}

static uint64_t random_integer(struct generator *g, unsigned bits)
{
    uint64_t power =
        UINT64_C(1) << (chance(g, 50) ? below(g, bits) : ONE_OF(g, 7, 8, 15, 16, 31, 32, bits - 1));
    uint64_t noise = random_bits(g);

    switch (below(g, 10)) {
    case 0:
    case 1:
        return noise % 10;
    case 2:
        return -(noise % 10);
    case 3:
        return power;
    case 4:
        return power - 1;
    case 5:
        return (noise & 8 ? power : -power) + noise % 3 - 1;
    case 6:
    case 7:
        return (chance(g, 50) ? 1 : UINT64_MAX) * (power + noise % power);
    default:
        return noise;
    }
}

static double random_real(struct generator *g, unsigned bits)
{
    static const double specials[] = {0.0,      -0.0,      1,   -1,     0.5,     2,
                                      INFINITY, -INFINITY, NAN, 0x1p31, -0x1p31, 0x1p32};
    bool keeps_denormals = g->program->features & FLOAT_DENORMALS;
    int widest = bits == 16 ? 24 : bits == 64 ? 1074 : keeps_denormals ? 149 : 40;
    int reach = chance(g, 90) ? 6 : widest;

    if (chance(g, g->likes_nans ? 25 : 0))
        return NAN;
    if (chance(g, 15))
        return specials[below(g, chance(g, 60) ? 6 : ARRAY_SIZE(specials))];

    double fraction = (double)(int64_t)random_bits(g) / 0x1p63;
    double real = ldexp(fraction, (int)below(g, 2 * reach) - reach);
    return keeps_denormals || fpclassify((float)real) != FP_SUBNORMAL ? real : fraction;
}

union lane random_lane(struct generator *g, const struct type *type, bool is_small)
{
    if (type->kind != REAL)
        return wrap_integer(type, is_small ? below(g, 16) : random_integer(g, type->bits));
    if (!is_small && !g->is_tame)
        return round_real(type, random_real(g, type->bits));

    int whole = (int)below(g, 8) - 3;
    return round_real(type, type->bits > 16 && chance(g, 10) ? whole / 2.0 : whole);
}

static void fill(struct generator *g, const struct type *type, uint8_t *bytes, bool is_small)
{
    struct value value;

    if (is_number(type)) {
        for (unsigned i = 0; i < type->lanes; i++)
            value.lanes[i] = random_lane(g, type, is_small);
        store_value(type, bytes, &value);
    }
    for (unsigned i = 0; type->kind == ARRAY && i < type->length; i++)
        fill(g, type->element, bytes + i * type->element->size, is_small);
    vec_foreach (member, &type->members)
        fill(g, member->type, bytes + member->offset, is_small);
}

uint8_t *random_data(struct generator *g, const struct type *type, bool is_small)
{
    uint8_t *bytes = arena_alloc(g->arena, type->size);

    fill(g, type, bytes, is_small);
    return bytes;
}
