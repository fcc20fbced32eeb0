/* clang-format off */
/* Kernels for `cruller sim --check`. A line that ends in "fault:" must be reported with that text, and no other
 * line may be. Each runs as two groups of 32. `out` has 64 elements, `in` is read-only and holds 0 to 63, and
 * `shared` has 32. */
#define KERNEL(name) kernel void name(global int *out, global int *in, local int *shared)
#define ID get_global_id(0)
#define LOCAL_ID get_local_id(0)

constant int table[4] = {1, 2, 3, 4};

KERNEL(write_past_a_buffer)
{
    out[ID + 1] = 1; // fault: out-of-bounds write to global memory
}

KERNEL(read_before_a_buffer)
{
    out[ID] = in[ID - 1]; // fault: out-of-bounds read of global memory
}

KERNEL(read_one_byte_too_far)
{
    out[ID] = vload4(0, (global char *)(in + ID) + 1).w; // fault: out-of-bounds read of global memory
}

KERNEL(walk_off_a_buffer)
{
    int sum = 0;

    for (global int *p = ID % 2 ? in : in + 1; p != in + 1000000 + in[1]; p += 1 + 999936 * (p == in + 64))
        sum += *p; // fault: out-of-bounds read of global memory
    out[ID] = sum;
}

KERNEL(count_far_away)
{
    atomic_inc(out + 100000000 * in[ID]); // fault: out-of-bounds write to global memory
}

KERNEL(read_past_a_table)
{
    out[ID] = table[in[ID] % 5]; // fault: out-of-bounds read of global memory
}

KERNEL(write_past_a_local_argument)
{
    shared[LOCAL_ID + 1] = 1; // fault: out-of-bounds write to local memory
}

KERNEL(write_into_the_next_local_array)
{
    local int first[16], second[32];

    second[LOCAL_ID] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    first[LOCAL_ID] = 1; // fault: out-of-bounds write to local memory
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = first[LOCAL_ID % 16] + second[LOCAL_ID];
}

KERNEL(read_past_a_private_array)
{
    int values[4] = {1, 2, 3, in[0]};

    out[ID] = values[in[ID] % 5]; // fault: out-of-bounds read of private memory
}

static void fill(int *values, int count)
{
    for (int i = 0; i <= count; i++)
        values[i] = i; // fault: out-of-bounds write to private memory
}

KERNEL(write_past_a_private_array)
{
    int values[8];

    fill(values, in[8]);
    out[ID] = values[in[ID] % 8];
}

KERNEL(write_far_from_a_private_array)
{
    int values[4] = {0};

    values[in[ID] == 9 ? -1000000 : 0] = 1; // fault: out-of-bounds write to private memory
    out[ID] = values[in[ID] % 4];
}

KERNEL(read_past_one_of_two)
{
    local int first[32], second[32];

    first[LOCAL_ID] = second[LOCAL_ID] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = (in[ID] % 2 ? first : second)[LOCAL_ID + 1]; // fault: out-of-bounds read of local memory
}

KERNEL(copy_too_much)
{
    event_t copied = async_work_group_copy(shared, in, 33, 0); // fault: out-of-bounds write to local memory

    wait_group_events(1, &copied);
}

KERNEL(write_to_the_input)
{
    in[ID] = ID; // fault: write to a read-only buffer
}

KERNEL(read_unwritten_local_memory)
{
    if (LOCAL_ID < 31)
        shared[LOCAL_ID] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = shared[31 - LOCAL_ID]; // fault: use of uninitialised local memory
}

KERNEL(count_from_nothing)
{
    out[ID] = atomic_inc(shared); // fault: use of uninitialised local memory
}

KERNEL(read_an_unwritten_element)
{
    int values[4];

    for (int i = 0; i < in[3]; i++)
        values[i] = i;
    out[ID] = values[in[ID] % 4]; // fault: use of uninitialised private memory
}

KERNEL(read_an_unwritten_scalar)
{
    int value;

    if (in[ID] != 40)
        value = in[ID ^ 1];
    out[ID] = value; // fault: use of uninitialised private memory
}

KERNEL(sum_from_nothing)
{
    int sum;

    for (int i = 0; i < in[4]; i++)
        sum += in[i];
    shared[LOCAL_ID] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = shared[0] > 0 ? in[1] : in[2]; // fault: use of uninitialised local memory
}

KERNEL(branch_on_nothing)
{
    if (shared[LOCAL_ID] > 0) // fault: use of uninitialised local memory
        out[ID] = 1;
}

KERNEL(index_with_nothing)
{
    out[ID] = in[shared[LOCAL_ID] & 63]; // fault: use of uninitialised local memory
}

/* Oclgrind 21.10 crashes. */
KERNEL(use_an_unwritten_lane)
{
    float4 lanes;

    lanes.xyz = in[ID];
    lanes = sin(lanes).wzyx;
    if (in[ID] < 32)
        out[ID] = lanes.y;
    else
        out[ID] = lanes.x; // fault: use of uninitialised private memory
}

struct pair {
    int first, second;
};

/* Oclgrind 21.10 finds nothing. */
KERNEL(copy_an_unwritten_member)
{
    struct pair made, copy;

    made.first = 1;
    if (in[ID] != 7)
        made.second = 2;
    copy = made;
    out[ID] = copy.first;
    out[ID] += copy.second; // fault: use of uninitialised private memory
}

KERNEL(leave_before_a_barrier)
{
    if (in[LOCAL_ID] >= 16)
        return;
    barrier(CLK_LOCAL_MEM_FENCE); // fault: a work-item does not reach this barrier
    out[ID] = 1;
}

KERNEL(loop_unevenly_around_a_barrier)
{
    for (int i = 0; i < 2 + (in[LOCAL_ID] == 3); i++)
        barrier(CLK_LOCAL_MEM_FENCE); // fault: a work-item does not reach this barrier
}

/* Which of the two is reported depends on the order of the code, so they share a line. */
#define EITHER(condition, first, second) if (condition) { first; } else { second; }

KERNEL(wait_at_different_barriers)
{
    EITHER(in[ID] % 2, barrier(1); out[ID] = 1, out[ID] = 2; barrier(2)) // fault: work-items wait at different
}

KERNEL(write_one_element_together)
{
    out[0] = ID; // fault: data race between two writes
}

KERNEL(write_the_same_place_in_each_group)
{
    out[LOCAL_ID] = ID; // fault: data race between two writes
}

KERNEL(forget_a_barrier)
{
    shared[LOCAL_ID] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[LOCAL_ID] = in[ID];
    out[ID] = shared[LOCAL_ID ^ 1]; // fault: data race between a read and a write
}

KERNEL(forget_the_second_barrier)
{
    shared[LOCAL_ID] = in[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = shared[LOCAL_ID ^ 1];
    shared[LOCAL_ID] = 0; // fault: data race between a read and a write
}

KERNEL(fence_the_wrong_memory)
{
    out[ID] = in[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[LOCAL_ID] = out[ID ^ 1]; // fault: data race between a read and a write
}

KERNEL(fence_instead_of_waiting)
{
    shared[LOCAL_ID] = in[ID];
    mem_fence(CLK_LOCAL_MEM_FENCE);
    out[ID] = shared[LOCAL_ID & ~1]; // fault: data race between a read and a write
}

KERNEL(clear_while_others_count)
{
    if (!ID)
        out[0] = 0;
    atomic_inc(out); // fault: data race between two writes
}

KERNEL(copy_to_one_place)
{
    ((global struct pair *)out)[0] = ((global struct pair *)in)[ID / 2]; // fault: data race between two writes
}

/* The rest are right, though they come close. */

KERNEL(reduce)
{
    shared[LOCAL_ID] = in[ID];
    for (int step = 16; step; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (LOCAL_ID < step)
            shared[LOCAL_ID] += shared[LOCAL_ID + step];
    }
    if (!LOCAL_ID)
        atomic_add(out, shared[0]);
}

KERNEL(share_words_and_values)
{
    ((global char *)out)[ID] = ID;
    ((global int4 *)out)[4].x = 7;
    if (ID == 5)
        ((global int4 *)out)[4].y = ((global int4 *)out)[4].z;
}

KERNEL(read_only_what_was_written)
{
    struct {
        char tag;
        long number;
    } first, second;
    float4 lanes;
    float whole;
    int value;

    first.tag = 1;
    second = first;
    lanes.y = fract(in[ID] / 3.0f, &whole);
    if (in[ID] % 2)
        value = in[63 - ID];
    out[ID] = (in[ID] % 2 ? value : 0) + (ID < 63 ? in[ID + 1] : 0) + second.tag + lanes.y + whole;
}

KERNEL(copy_and_wait)
{
    event_t copied[4];

    for (int i = 0; i < in[4]; i++)
        copied[i] = async_work_group_copy(shared + 8 * i, in + 32 * get_group_id(0) + 8 * i, 8, 0);
    wait_group_events(4, copied);
    out[ID] = shared[31 - LOCAL_ID];
}

KERNEL(discard_what_was_never_written)
{
    if (LOCAL_ID < 20)
        shared[LOCAL_ID] = in[ID];
    barrier(CLK_LOCAL_MEM_FENCE);

    int largest = shared[LOCAL_ID] > shared[0] ? shared[LOCAL_ID] : shared[0];
    out[ID] = largest & -(LOCAL_ID < 20);
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[LOCAL_ID] += largest;
    if (LOCAL_ID < 20)
        out[ID] += shared[LOCAL_ID];
}

KERNEL(let_the_last_group_add_up)
{
    if (LOCAL_ID)
        return;
    out[1 + get_group_id(0)] = in[ID];
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    if (atomic_inc(out) == 1)
        out[3] = out[1] + out[2];
}

/* The compiler reads ahead in such code, and joins neighbouring reads. */
KERNEL(stop_at_the_ends)
{
    int sum = ID ? in[ID - 1] : 0;

    for (int i = ID; i < 64 && in[i] < 100; i++)
        sum += in[i] + (i + 1 < 64 && in[i + 1]);
    out[ID] = sum + ((global uchar *)in)[253] + ((global uchar *)in)[255] + vload3(0, in + 61).z;
}
