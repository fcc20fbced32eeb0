#include "passes/common/call_graph.h"

enum { ON_PATH = 1, DONE };

struct walk {
    struct pass_context *ctx;
    struct map states;
    VEC(struct visit {
        LLVMValueRef function;
        value_list callees_left;
    })
    path;
    value_list order;
};

value_list callees_of(struct pass_context *ctx, LLVMValueRef function)
{
    value_list callees = {0};

    foreach_block (block, function)
        foreach_inst (inst, block)
            if (calls_body(inst))
                vec_push(&ctx->scratch, &callees, callee_of(inst));
    return callees;
}

static void report_cycle(struct walk *walk, LLVMValueRef first)
{
    struct pass_context *ctx = walk->ctx;
    struct text cycle = {0};
    uint32_t i = 0;

    while (walk->path.items[i].function != first)
        i++;
    for (; i < walk->path.count; i++)
        text_printf(&cycle, "%s -> ", demangle(&ctx->scratch, name_of(walk->path.items[i].function)));
    pass_error(ctx, "OpenCL C does not allow recursion: %s%s", text_string(&cycle),
               demangle(&ctx->scratch, name_of(first)));
    text_free(&cycle);
}

static void enter(struct walk *walk, LLVMValueRef function)
{
    struct pass_context *ctx = walk->ctx;
    uintptr_t state = map_get_number(&walk->states, function);

    if (state == ON_PATH) {
        report_cycle(walk, function);
    } else if (state != DONE) {
        map_set_number(ctx, &walk->states, function, ON_PATH);
        vec_push(&ctx->scratch, &walk->path, {function, callees_of(ctx, function)});
    }
}

static void walk_from(struct walk *walk, LLVMValueRef root)
{
    struct pass_context *ctx = walk->ctx;

    for (enter(walk, root); walk->path.count && !ctx->failed;) {
        struct visit *top = &vec_last(&walk->path);

        if (top->callees_left.count) {
            enter(walk, vec_pop(&top->callees_left));
        } else {
            map_set_number(ctx, &walk->states, top->function, DONE);
            vec_push(&ctx->scratch, &walk->order, vec_pop(&walk->path).function);
        }
    }
}

value_list functions_bottom_up(struct pass_context *ctx, LLVMValueRef root)
{
    struct walk walk = {.ctx = ctx};

    if (root) {
        walk_from(&walk, root);
        return walk.order;
    }
    foreach_function (function, ctx->module)
        if (is_kernel(function) && !ctx->failed)
            walk_from(&walk, function);
    return walk.order;
}

bool calls_any(struct pass_context *ctx, LLVMValueRef root, bool (*matches)(LLVMValueRef callee))
{
    value_list functions = functions_bottom_up(ctx, root);

    vec_foreach (function, &functions)
        foreach_block (block, *function)
            foreach_inst (inst, block)
                if (callee_of(inst) && matches(callee_of(inst)))
                    return true;
    return false;
}
