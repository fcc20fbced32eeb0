/* Chains on buffers that are fused, each beside a near miss that is not. */
#include "utests/runtime/fusion/trial.h"

enum { COUNT = 1024 };

#define ID "int i = get_global_id(0);"
#define MAP(name, body) "kernel void " #name "(global float *in, global float *out, int n) {" ID body "}"
#define LOOP(name, head, body) MAP(name, "int size = get_global_size(0); for (" head ") {" body "}")
#define STRIDING "long k = i; k < n; k += size"

#define PRODUCER MAP(a, "out[i] = in[i] * 1.1f;")
#define ALL {.global = {COUNT}, .local = {64}}
#define FEW {.global = {96}, .local = {32}}
#define PLANE {.global = {48, 20}, .local = {16, 4}}

/* a goes from x to t, and b from there to y. */
#define PAIR(first, second) .width = COUNT, .steps = {{"a", "xtn", first}, {"b", "tyn", second}}
#define RANGE(...) {__VA_ARGS__}

/* With contraction, the product and the sum would become one fma. */
CHECK(twins_are_fused_and_round_as_before, PRODUCER MAP(b, "out[i] = in[i] + 0.7f;"),
      .options = "-cl-fast-relaxed-math", PAIR(ALL, ALL), .fused = "a+b", .written = 2)
CHECK(a_released_buffer_is_not_written, PRODUCER MAP(b, "out[i] = in[i] + 0.7f;"), PAIR(ALL, ALL),
      .released = "t", .fused = "a+b", .written = 1)
CHECK(a_released_buffer_is_written_for_a_later_launch,
      PRODUCER MAP(b, "out[i] = in[i] + 0.7f;") MAP(c, "out[i] = in[n - 1 - i];"), .width = COUNT, .n = COUNT,
      .steps = {{"a", "xtn", ALL}, {"b", "tyn", ALL}, {"c", "tun", ALL}}, .released = "t", .fused = "a+b",
      .written = 2)
CHECK(a_released_buffer_is_written_for_a_later_copy, PRODUCER MAP(b, "out[i] = in[i] + 0.7f;"),
      .width = COUNT, .steps = {{"a", "xtn", ALL}, {"b", "tyn", ALL}, {.arguments = "tu"}}, .released = "t",
      .fused = "a+b", .written = 2)
CHECK(a_long_chain_may_overwrite_its_buffers, PRODUCER, .width = COUNT,
      .steps = {{"a", "xtn", ALL}, {"a", "txn", ALL}, {"a", "xxn", ALL}, {"a", "xtn", ALL}},
      .fused = "a+a+a+a", .written = 2)
CHECK(a_neighbour_is_no_twin, PRODUCER MAP(b, "out[i] = in[i ^ 1];"), PAIR(ALL, ALL))
CHECK(a_shifted_read_is_no_twin, PRODUCER MAP(b, "if (i < n) out[i] = in[i + 1];"), PAIR(ALL, ALL),
      .n = COUNT - 1)
CHECK(an_offset_may_make_twins, MAP(a, "out[i + 64] = in[i];") MAP(b, "out[i] = in[i];"),
      PAIR(RANGE(.global = {512}), RANGE(.global = {512}, .offset = {64})), .fused = "a+b", .written = 2)
CHECK(an_offset_may_part_twins, PRODUCER MAP(b, "out[i] = in[i];"),
      PAIR(RANGE(.global = {512}), RANGE(.global = {512}, .offset = {64})))
CHECK(the_producer_may_read_anywhere, MAP(a, "out[i] = in[i * 7 % n];") MAP(b, "out[i] = -in[i];"),
      PAIR(ALL, ALL), .n = COUNT, .fused = "a+b", .written = 2)
CHECK(the_consumer_must_not_overwrite_what_others_read,
      MAP(a, "out[i] = in[i * 7 % n];") MAP(b, "out[i] = -in[i];"), .width = COUNT, .n = COUNT,
      .steps = {{"a", "xtn", ALL}, {"b", "txn", ALL}})
CHECK(what_was_not_written_comes_from_memory,
      MAP(a, "if (as_int(in[i]) & 2) out[i] = 5;") MAP(b, "out[i] = in[i];"), PAIR(ALL, ALL), .released = "t",
      .fused = "a+b", .written = 1)
CHECK(each_keeps_its_own_bound, MAP(a, "if (i < n) out[i] = in[i] * 3;") MAP(b, "if (i < n) out[i] = in[i];"),
      .width = COUNT, .n = 700, .m = 901, .steps = {{"a", "xtn", ALL}, {"b", "tym", ALL}}, .fused = "a+b",
      .written = 2)
CHECK(each_keeps_its_own_groups,
      MAP(a, "out[i] = get_local_id(0) + 100 * get_group_id(0);")
          MAP(b,
              "out[i] = in[i] * get_local_id(0) + get_group_id(0) * get_num_groups(0) + get_local_size(0);"),
      PAIR(ALL, RANGE(.global = {960}, .local = {48})), .fused = "a+b", .written = 2)
CHECK(tiny_groups_are_not_passed_on,
      MAP(a, "out[i] = get_group_id(0) + get_local_id(0);") MAP(b, "out[i] = in[i] * get_local_id(0);"),
      PAIR(RANGE(.global = {COUNT}, .local = {1}), ALL), .fused = "a+b", .written = 2, .group_size = 64)
CHECK(a_constant_is_passed_on_with_the_same_bits, MAP(a, "out[i] = 0;") MAP(b, "out[i] = in[i] * -out[i];"),
      .options = "-cl-fast-relaxed-math", PAIR(ALL, ALL), .fused = "a+b", .written = 2)
CHECK(one_place_for_all_is_no_cell, MAP(a, "if (i == n) *out = in[i];") MAP(b, "out[i] = *in;"),
      PAIR(ALL, ALL), .n = 900)
CHECK(a_cell_may_be_read_in_other_parts,
      MAP(a, "((global uchar4 *)out)[i] = convert_uchar4(as_uchar4(in[i]).wzyx);")
          MAP(b, "global uchar *p = (global uchar *)in + 4 * i; out[i] = p[1] + vload_half(1, (global half "
                 "*)p); p[2] = 9;"),
      PAIR(ALL, ALL), .fused = "a+b", .written = 2)
CHECK(cells_may_have_three_bytes,
      MAP(a, "vstore3(as_uchar4(in[i]).xyz, i, (global uchar *)out + 1);")
          MAP(b, "uchar3 c = vload3(i, (global uchar *)in + 1); out[i] = c.x + c.y * c.z;"),
      PAIR(ALL, ALL), .fused = "a+b", .written = 2)
CHECK(cells_may_be_vectors,
      MAP(a, "((global float8 *)out)[i] = ((global float8 *)in)[i] * 3;") MAP(b, "out[i] = in[8 * i + 5];"),
      PAIR(FEW, FEW), .fused = "a+b", .written = 2)
CHECK(a_table_of_the_program_comes_along, MAP(a, "out[i] = in[i] * 1e30f;") MAP(b, "out[i] = sin(in[i]);"),
      PAIR(ALL, ALL), .fused = "a+b", .written = 2)
CHECK(atomics_are_left_alone, PRODUCER MAP(b, "atomic_add((global int *)out, as_int(in[i]));"),
      PAIR(ALL, ALL))

#define ITERATE(name) \
    MAP(name, "uint v = as_uint(in[i]); for (int k = 0; k < n; k++) v = v * v + k; out[i] = v;")
CHECK(short_loops_are_fused, ITERATE(a) ITERATE(b), PAIR(ALL, ALL), .n = 200, .fused = "a+b", .written = 2)
CHECK(one_long_loop_is_fused, PRODUCER ITERATE(b), PAIR(ALL, ALL), .n = 300, .fused = "a+b", .written = 2)
CHECK(long_loops_do_not_add_up_in_one_group, ITERATE(a) ITERATE(b), PAIR(ALL, ALL), .n = 300)

#define ROWS(name, test) \
    MAP(name, "int j = get_global_id(1); if (" test ") out[j * n + i] = in[j * n + i] + j;")
CHECK(rows_may_be_shorter_than_the_range, ROWS(a, "i < n") ROWS(b, "i < n"), PAIR(PLANE, PLANE), .n = 41,
      .fused = "a+b", .written = 2)
CHECK(rows_must_not_overlap,
      ROWS(a, "i < n") MAP(b, "int j = get_global_id(1); out[j * 48 + i] = in[j * n + i];"),
      PAIR(PLANE, PLANE), .n = 41)

#define SCALE LOOP(a, STRIDING, "out[k] = in[k] * 3;")
CHECK(grid_stride_loops_are_fused, SCALE LOOP(b, STRIDING, "out[k] = exp(in[k]);"), PAIR(FEW, FEW), .n = 1001,
      .released = "t", .fused = "a+b", .written = 1)
CHECK(a_loop_may_be_shorter_than_its_range, SCALE LOOP(b, STRIDING, "out[k] = in[k];"), PAIR(FEW, FEW),
      .n = 50, .fused = "a+b", .written = 2)
CHECK(a_loop_fuses_with_a_plain_map, SCALE MAP(b, "out[i] = in[i];"), PAIR(FEW, ALL), .n = 1001,
      .fused = "a+b", .written = 2)
CHECK(an_iteration_keeps_the_ids_of_its_work_item,
      SCALE LOOP(b, STRIDING, "out[k] = in[k] + i + get_group_id(0);"), PAIR(FEW, FEW), .n = 1001,
      .fused = "a+b", .written = 2)
CHECK(a_loop_must_not_end_by_the_id_of_its_work_item,
      SCALE LOOP(b, "int k = i; k < n - i; k += size", "out[k] = in[k];"), PAIR(FEW, FEW), .n = 1001)
CHECK(iterations_must_not_add_up, SCALE LOOP(b, STRIDING, "out[i] += in[k];"), PAIR(FEW, FEW), .n = 1001)
CHECK(a_loop_must_not_carry_a_value,
      SCALE MAP(b, "float sum = 0; for (int k = i; k < n; k += get_global_size(0))"
                   "out[k] = sum += in[k];"),
      PAIR(FEW, FEW), .n = 1001)
CHECK(a_loop_must_step_by_the_range, SCALE LOOP(b, "int k = i; k < n; k += 2 * size", "out[k] = in[k];"),
      PAIR(FEW, FEW), .n = 1001)
CHECK(a_loop_must_not_end_early, SCALE LOOP(b, STRIDING, "if (as_int(in[k]) & 4) break; out[k] = in[k];"),
      PAIR(FEW, FEW), .n = 1001)

#define BYTES(name, operation) MAP(name, "((global uchar *)out)[i] = ((global uchar *)in)[i]" operation ";")
#define MANY {.global = {1 << 16}}
CHECK(fused_code_may_run_several_work_items_to_a_lane, BYTES(a, "+ 9") BYTES(b, "* 3"), .width = 1 << 14,
      .steps = {{"a", "xtn", MANY}, {"b", "tyn", MANY}}, .fused = "a+b", .written = 2, .has_cells = true)

/* Such a copy is large enough for the GPU. */
#define LARGE {.global = {1 << 18}}
CHECK(a_released_copy_is_not_made, PRODUCER, .width = 1 << 18,
      .steps = {{.arguments = "xt"}, {"a", "txn", LARGE}}, .released = "t", .fused = "copy+a", .written = 1)
CHECK(a_copy_that_is_kept_is_made, PRODUCER, .width = 1 << 18,
      .steps = {{.arguments = "xt"}, {"a", "txn", LARGE}})
CHECK(a_copy_keeps_what_its_original_had, PRODUCER MAP(b, "out[i] = in[i];"), .width = 1 << 18,
      .steps = {{.arguments = "xt"}, {"a", "txn", LARGE}, {"b", "tyn", LARGE}}, .released = "t",
      .fused = "copy+a+b", .written = 2)
CHECK(a_copy_is_made_for_neighbours, MAP(a, "out[i] = in[i ^ 64];"), .width = 1 << 18,
      .steps = {{.arguments = "xt"}, {"a", "txn", LARGE}}, .released = "t")
CHECK(a_row_and_a_column_do_not_become_a_plane, PRODUCER MAP(b, "i = get_global_id(1); out[i] = in[i];"),
      .width = 1 << 18,
      .steps = {{.arguments = "xt"}, {"a", "tun", {.global = {512}}}, {"b", "tyn", {.global = {1, 512}}}},
      .released = "t")
