/* Pipes: a ring of packets behind a header. Clang's calls come here by way of passes/handles/lower_handles.c.
 *
 * Readers and writers each have a stock, of packets or of free places, and a position in the ring. A
 * reservation takes from its side's stock and advances its position; a commit adds to the other side's stock.
 * A reservation has its number of packets in the upper half, and its place in the lower. */
#include "libocl/prelude.h"
#include "program/queue_format.h"

#define NO_RESERVATION ULONG_MAX

typedef volatile global struct pipe_header *pipe_pointer;

/* Subtracting at once is quick however many try. Whoever overdraws gives it back, and then goes by exchange,
 * so that another's overdraft fails no one. */
HELPER bool take(volatile global int *stock, int count)
{
    enum { MAX_OVERDRAFT = 1 << 16 }; /* All lanes of the chip together must not wrap the count around. */
    int seen = atomic_or(stock, 0);

    if (seen >= count && count <= MAX_OVERDRAFT) {
        if (atomic_sub(stock, count) >= count)
            return true;
        seen = atomic_add(stock, count) + count;
    }
    while (seen < 0 || seen >= count) {
        int found = seen < 0 ? atomic_or(stock, 0) : atomic_cmpxchg(stock, seen, seen - count);

        if (found == seen && seen >= 0)
            return true;
        seen = found;
    }
    return false;
}

/* Whoever passes the end of the ring turns the position back. */
HELPER ulong reserve(pipe_pointer ring, volatile global int *stock, volatile global uint *position,
                     uint count, uint size)
{
    uint capacity = ring->capacity;

    if (count - 1 >= capacity || size > ring->packet_bytes || !take(stock, count))
        return NO_RESERVATION;

    uint first = atomic_add(position, count) % capacity;
    if (first + count >= capacity)
        atomic_sub(position, capacity);
    return upsample(count, first);
}

HELPER uint packets_in(ulong reservation)
{
    return reservation == NO_RESERVATION ? 0 : reservation >> 32;
}

HELPER global char *packet_at(pipe_pointer ring, ulong reservation, uint index, uint size)
{
    uint place = (uint)reservation + index, capacity = ring->capacity;

    return (global char *)ring + PIPE_HEADER_BYTES + (place < capacity ? place : place - capacity) * size;
}

/* The size and the alignment are literals. */
HELPER void copy_packet(generic void *to, const generic void *from, uint size, uint alignment)
{
    if (alignment >= sizeof(uint))
        __builtin_memcpy((generic uint *)to, (const generic uint *)from, size);
    else if (alignment == sizeof(ushort))
        __builtin_memcpy((generic ushort *)to, (const generic ushort *)from, size);
    else
        __builtin_memcpy(to, from, size);
}

OPERATOR bool __libocl_is_valid_reserve_id(ulong reservation)
{
    return packets_in(reservation);
}

#define PACKET uint size, uint alignment
#define PLACE packet_at(ring, reservation, index, size)

#define DIRECTION(verb, access, stock, position, other_stock, to, from)                       \
    OPERATOR ulong __libocl_reserve_##verb##_pipe(pipe_pointer ring, uint count, PACKET)      \
    {                                                                                         \
        return reserve(ring, &ring->stock, &ring->position, count, size);                     \
    }                                                                                         \
    OPERATOR void __libocl_commit_##verb##_pipe(pipe_pointer ring, ulong reservation, PACKET) \
    {                                                                                         \
        atomic_add(&ring->other_stock, packets_in(reservation));                              \
    }                                                                                         \
    OPERATOR int __libocl_##verb##_pipe_4(pipe_pointer ring, ulong reservation, uint index,   \
                                          generic void *packet, PACKET)                       \
    {                                                                                         \
        if (index >= packets_in(reservation))                                                 \
            return -1;                                                                        \
        copy_packet(to, from, size, alignment);                                               \
        return 0;                                                                             \
    }                                                                                         \
    OPERATOR int __libocl_##verb##_pipe_2(pipe_pointer ring, generic void *packet, PACKET)    \
    {                                                                                         \
        ulong reservation = __libocl_reserve_##verb##_pipe(ring, 1, size, alignment);         \
        int status = __libocl_##verb##_pipe_4(ring, reservation, 0, packet, size, alignment); \
                                                                                              \
        __libocl_commit_##verb##_pipe(ring, reservation, size, alignment);                    \
        return status;                                                                        \
    }                                                                                         \
    OPERATOR uint __libocl_get_pipe_num_packets_##access(pipe_pointer ring, PACKET)           \
    {                                                                                         \
        return max(atomic_or(&ring->packets, 0), 0);                                          \
    }                                                                                         \
    OPERATOR uint __libocl_get_pipe_max_packets_##access(pipe_pointer ring, PACKET)           \
    {                                                                                         \
        return ring->capacity;                                                                \
    }                                                                                         \
    GROUP(verb, work_group, get_local_linear_id(), 0, 0, 0)                                   \
    GROUP(verb, sub_group, get_sub_group_local_id(), 0)

/* The first work-item acts for all. */
#define GROUP(verb, group, id, ...)                                                                     \
    OPERATOR ulong __libocl_##group##_reserve_##verb##_pipe(pipe_pointer ring, uint count, PACKET)      \
    {                                                                                                   \
        return group##_broadcast(id ? 0 : __libocl_reserve_##verb##_pipe(ring, count, size, alignment), \
                                 __VA_ARGS__);                                                          \
    }                                                                                                   \
    OPERATOR void __libocl_##group##_commit_##verb##_pipe(pipe_pointer ring, ulong reservation, PACKET) \
    {                                                                                                   \
        group##_barrier(CLK_GLOBAL_MEM_FENCE);                                                          \
        if (!id)                                                                                        \
            __libocl_commit_##verb##_pipe(ring, reservation, size, alignment);                          \
    }

DIRECTION(read, ro, packets, head, room, packet, PLACE)
DIRECTION(write, wo, room, tail, packets, PLACE, packet)
