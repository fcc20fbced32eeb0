/* Chains on images that are fused, each beside a near miss that is not. */
#include "utests/runtime/fusion/trial.h"

#define MAP(name, body)                                                                             \
    "kernel void " #name "(read_only image2d_t in, write_only image2d_t out, sampler_t s, int n) {" \
    "int2 p = (int2)(get_global_id(0), get_global_id(1)); if (p.x >= n) return;" body "}"
#define PRODUCER MAP(a, "write_imagef(out, p, read_imagef(in, s, p) * 1.1f + (float4)(1, 2, 3, 4));")
#define CONSUMER(where) \
    MAP(b, "write_imagef(out, p, read_imagef(in, " where ").wzyx + read_imagef(in, " where "));")

#define SMALL {.global = {48, 20}}
#define PAIR(order, type) \
    .width = 41, .height = 20, .format = {order, type}, .steps = {{"a", "xtsn", SMALL}, {"b", "tysn", SMALL}}

CHECK(texels_are_passed_on, PRODUCER CONSUMER("s, p"), PAIR(CL_RGBA, CL_FLOAT), .n = 41, .fused = "a+b",
      .written = 2)
CHECK(a_released_image_is_not_written, PRODUCER CONSUMER("p"), PAIR(CL_RGBA, CL_FLOAT), .n = 41,
      .released = "t", .fused = "a+b", .written = 1)
CHECK(missing_channels_read_as_from_the_image, PRODUCER CONSUMER("s, convert_float2(p) + 0.5f"),
      PAIR(CL_RG, CL_FLOAT), .n = 41, .fused = "a+b", .written = 2)
CHECK(the_missing_alpha_of_integers_is_one,
      MAP(a, "write_imagei(out, p, read_imagei(in, p) + 5);")
          MAP(b, "write_imagei(out, p, read_imagei(in, p).wzyx);"),
      PAIR(CL_R, CL_SIGNED_INT32), .n = 41, .fused = "a+b", .written = 2)
CHECK(a_texel_that_was_not_written_comes_from_memory,
      MAP(a, "if (p.x * p.y % 3) write_imagef(out, p, 7);") CONSUMER("s, p"), PAIR(CL_RGBA, CL_FLOAT),
      .n = 41, .fused = "a+b", .written = 2)
CHECK(a_format_that_rounds_is_not_passed_on, PRODUCER CONSUMER("s, p"), PAIR(CL_RGBA, CL_HALF_FLOAT), .n = 41)
CHECK(a_filter_reads_neighbours, PRODUCER CONSUMER("s, convert_float2(p)"), PAIR(CL_RGBA, CL_FLOAT), .n = 41,
      .filter = CL_FILTER_LINEAR)
CHECK(a_neighbouring_texel_is_no_twin, PRODUCER CONSUMER("s, p + (int2)(0, 1)"), PAIR(CL_RGBA, CL_FLOAT),
      .n = 41)
CHECK(a_read_past_the_edge_is_no_twin,
      MAP(a, "if (p.x < 41) write_imagef(out, p, p.x);")
          MAP(b, "if (p.x) write_imagef(out, p - (int2)(1, 0), read_imagef(in, s, p));"),
      PAIR(CL_RGBA, CL_FLOAT), .n = 42)

/* Such a copy is large enough for the GPU. */
#define LARGE {.global = {512, 512}}
#define IN_PLACE                                                     \
    .width = 512, .height = 512, .format = {CL_RGBA, CL_UNORM_INT8}, \
    .steps = {{.arguments = "xt"}, {"b", "txsn", LARGE}}

CHECK(an_image_of_any_format_changes_in_place, CONSUMER("s, p"), IN_PLACE, .n = 500, .released = "t",
      .fused = "copy+b", .written = 1)
CHECK(an_image_is_copied_for_neighbours, CONSUMER("s, p + 1"), IN_PLACE, .n = 500, .released = "t")
