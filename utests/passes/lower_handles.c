#include "passes/handles/handles.h"
#include "utests/passes/harness.h"

static void lower(const char *source)
{
    run_passes_on_source(PASSES(lower_handles), source, "-cl-std=CL2.0");
}

TEST(a_pipe_becomes_a_global_pointer)
{
    lower("kernel void k(read_only pipe int in, global int *p) { read_pipe(in, p); }");
    expect_text("@k(" GLOBAL);
    expect_count("@__libocl_read_pipe_2(" GLOBAL, 1);
    expect_no_text("@__read_pipe");
}

TEST(a_queue_is_passed_as_a_buffer_and_used_as_a_number)
{
    lower("int mark(queue_t q, clk_event_t *e) { return enqueue_marker(q, 1, e, e); }"
          "kernel void k(queue_t q) { clk_event_t e = create_user_event(); mark(q, &e); }");
    expect_text("@k(" GLOBAL);
    expect_count("@mark(i64", 2);
    expect_count("@__libocl_enqueue_marker(i64", 1);
    expect_count("i64 @__libocl_create_user_event()", 1);
}

TEST(events_can_be_null_compared_and_chosen)
{
    lower("kernel void k(global int *p) { clk_event_t none = CLK_NULL_EVENT, made = create_user_event();"
          "    p[0] = made == none; release_event(p[1] ? made : none); }");
    expect_text("icmp eq i64");
    expect_text("phi i64");
    expect_count("@__libocl_release_event(i64", 1);
}

TEST(a_programs_own_function_of_such_a_name_stays)
{
    lower("__attribute__((overloadable)) int retain_event(float x) { return x; }"
          "int __my_pipe(int x) { return x; }"
          "kernel void k(global int *p) { *p = retain_event(1.0f) + __my_pipe(2); }");
    expect_no_text("__libocl_");
}

TEST(an_event_cannot_come_from_anywhere)
{
    run_passes(PASSES(lower_handles), "declare void @use(target(\"spirv.DeviceEvent\"))\n"
                                      "define void @f({target(\"spirv.DeviceEvent\")} %s) {\n"
                                      "%e = extractvalue {target(\"spirv.DeviceEvent\")} %s, 0\n"
                                      "call void @use(target(\"spirv.DeviceEvent\") %e)\n"
                                      "ret void }");
    expect_error("this source of a pipe, a queue or an event");
}
