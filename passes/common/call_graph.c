#include "passes/common/call_graph.h"

enum { ON_PATH = 1, DONE };

struct walk {
    struct pass_context *ctx;
    struct map states, heads;
    VEC(struct visit {
        LLVMValueRef function;
        value_list callees_left;
    })
    path;
    struct call_order order;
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

static void describe_cycle(struct walk *walk, LLVMValueRef first)
{
    struct pass_context *ctx = walk->ctx;
    struct text cycle = {0};
    uint32_t i = 0;

    while (walk->path.items[i].function != first)
        i++;
    for (; i < walk->path.count; i++)
        text_printf(&cycle, "%s -> ", demangle(&ctx->scratch, name_of(walk->path.items[i].function)));
    text_printf(&cycle, "%s", demangle(&ctx->scratch, name_of(first)));
    walk->order.first_cycle = arena_strdup(&ctx->scratch, text_string(&cycle));
    text_free(&cycle);

    value_list calls = calls_of(ctx, first);
    vec_foreach (call, &calls)
        if (function_of(*call) == vec_last(&walk->path).function)
            walk->order.first_back_call = *call;
}

static void note_head(struct walk *walk, LLVMValueRef function)
{
    if (!walk->order.heads.count)
        describe_cycle(walk, function);
    if (!map_get(&walk->heads, function))
        vec_push(&walk->ctx->scratch, &walk->order.heads, function);
    map_set(&walk->ctx->scratch, &walk->heads, function, function);
}

static void enter(struct walk *walk, LLVMValueRef function)
{
    struct pass_context *ctx = walk->ctx;
    uintptr_t state = map_get_number(&walk->states, function);

    if (state == ON_PATH) {
        note_head(walk, function);
    } else if (state != DONE) {
        map_set_number(ctx, &walk->states, function, ON_PATH);
        vec_push(&ctx->scratch, &walk->path, {function, callees_of(ctx, function)});
    }
}

static void walk_from(struct walk *walk, LLVMValueRef root)
{
    struct pass_context *ctx = walk->ctx;

    for (enter(walk, root); walk->path.count;) {
        struct visit *top = &vec_last(&walk->path);

        if (top->callees_left.count) {
            enter(walk, vec_pop(&top->callees_left));
        } else {
            map_set_number(ctx, &walk->states, top->function, DONE);
            vec_push(&ctx->scratch, &walk->order.functions, vec_pop(&walk->path).function);
        }
    }
}

struct call_order order_calls(struct pass_context *ctx)
{
    struct walk walk = {.ctx = ctx};

    foreach_function (function, ctx->module)
        if (is_kernel(function))
            walk_from(&walk, function);
    return walk.order;
}

value_list functions_bottom_up(struct pass_context *ctx, LLVMValueRef root)
{
    struct walk walk = {.ctx = ctx};

    if (!root)
        return order_calls(ctx).functions;
    walk_from(&walk, root);
    return walk.order.functions;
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
