/* Atomic operations. Lanes take their turns in order. */
#include <math.h>

#include "sim/eu/number.h"
#include "sim/units/lanes.h"

struct atomic {
    unsigned operation, size;
    bool is_float;
};

static uint64_t combine_floats(enum gen_float_atomic operation, uint64_t old, uint64_t a, uint64_t b)
{
    double current = real_from_bits(GEN_F, old), operand = real_from_bits(GEN_F, a);

    if (operation == GEN_ATOMIC_FCMPWR)
        return current == operand ? b : old;
    return isnan(current) || (operation == GEN_ATOMIC_FMAX ? operand > current : operand < current) ? a : old;
}

static uint64_t combine(const struct atomic *atomic, uint64_t old, uint64_t a, uint64_t b)
{
    bool is_greater = sign_extend(a, 8 * atomic->size) > sign_extend(old, 8 * atomic->size);

    if (atomic->is_float)
        return combine_floats(atomic->operation, old, a, b);
    switch (atomic->operation) {
    case GEN_ATOMIC_AND:
        return old & a;
    case GEN_ATOMIC_OR:
        return old | a;
    case GEN_ATOMIC_XOR:
        return old ^ a;
    case GEN_ATOMIC_MOV:
        return a;
    case GEN_ATOMIC_INC:
        return old + 1;
    case GEN_ATOMIC_ADD:
        return old + a;
    case GEN_ATOMIC_SUB:
        return old - a;
    case GEN_ATOMIC_REVSUB:
        return a - old;
    case GEN_ATOMIC_IMAX:
        return is_greater ? a : old;
    case GEN_ATOMIC_IMIN:
        return is_greater ? old : a;
    case GEN_ATOMIC_UMAX:
        return MAX(old, a);
    case GEN_ATOMIC_UMIN:
        return MIN(old, a);
    case GEN_ATOMIC_CMPWR:
        return old == a ? b : old;
    default:
        return old - 1;
    }
}

#define EXCHANGE(type, memory)                                                                        \
    ({                                                                                                \
        type old = __atomic_load_n((type *)(memory), __ATOMIC_RELAXED);                               \
        while (!__atomic_compare_exchange_n((type *)(memory), &old, combine(atomic, old, a, b), true, \
                                            __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {                    \
        }                                                                                             \
        old;                                                                                          \
    })

static uint64_t apply(const struct atomic *atomic, void *memory, uint64_t a, uint64_t b)
{
    uint64_t before =
        atomic->size == sizeof(uint64_t) ? EXCHANGE(uint64_t, memory) : EXCHANGE(uint32_t, memory);

    return before - (atomic->operation == GEN_ATOMIC_PREDEC);
}

static uint64_t operand(const struct atomic *atomic, const struct lanes *lanes, unsigned which, unsigned lane)
{
    unsigned index = which * lanes->width + lane;

    return atomic->size == sizeof(uint64_t) ? ((const uint64_t *)lanes->data)[index] : lanes->data[index];
}

void data_atomic(struct message *m, bool is_a64, bool is_float)
{
    bool is_qword = is_a64 && message_field(m, GEN_A64_ATOMIC_QWORD),
         returns = message_field(m, GEN_ATOMIC_RETURNS);
    struct atomic atomic = {
        .operation = message_field(m, GEN_ATOMIC_OP),
        .size = is_qword ? sizeof(uint64_t) : sizeof(uint32_t),
        .is_float = is_float,
    };
    struct lanes lanes = lanes_of(m, is_a64 || message_field(m, GEN_ATOMIC_SIMD8) ? 8 : 16, is_a64, true);
    unsigned operands =
        is_float ? 1 + (atomic.operation == GEN_ATOMIC_FCMPWR) : gen_atomic_operands(atomic.operation);
    unsigned plane_registers = lanes.width * atomic.size / GEN_GRF_BYTES;

    message_require(m, atomic.operation && !(is_float && (atomic.operation > GEN_ATOMIC_FCMPWR || is_qword)),
                    "has an unknown atomic operation");
    message_require(m, !is_float || sim_options()->device->has_float_atomics,
                    "is a float atomic, which this chip lacks");
    message_require(m, !is_qword || sim_options()->device->has_int64_atomics,
                    "is a 64-bit atomic, which this chip lacks");
    message_expect(m, lanes.address_registers + operands * plane_registers, returns * plane_registers);

    eu_foreach_lane (lane, lanes.enabled & header_lanes(m)) {
        void *memory =
            surface_at(m->thread, lanes.surface, lane_address(m, &lanes, lane, atomic.size), atomic.size);
        uint64_t a = operands > 0 ? operand(&atomic, &lanes, 0, lane) : 0;
        uint64_t b = operands > 1 ? operand(&atomic, &lanes, 1, lane) : 0;
        uint64_t result = memory ? apply(&atomic, memory, a, b) : 0;

        if (returns && is_qword)
            ((uint64_t *)m->response)[lane] = result;
        else if (returns)
            m->response[lane] = result;
    }
}
