/* Refuses what cannot be inlined: recursion, and calls that would multiply the code beyond all use. */
#include "passes/common/query.h"
#include "passes/pipeline.h"

enum { MAX_KERNEL_INSTRUCTIONS = 4 << 20 };

struct node {
    LLVMValueRef function;
    value_list callees; /* One for each call that is still to be counted. */
    uint64_t size;      /* In instructions, with the callees inlined. */
    bool on_path;
};

struct graph {
    struct pass_context *ctx;
    struct map nodes;
    VEC(struct node *) path;
};

static void enter(struct graph *graph, LLVMValueRef function)
{
    struct arena *scratch = &graph->ctx->scratch;
    struct node *node = arena_new(scratch, struct node);

    *node = (struct node){.function = function, .on_path = true};
    foreach_block (block, function) {
        foreach_inst (inst, block) {
            LLVMValueRef callee = callee_of(inst);

            node->size++;
            if (callee && !LLVMIsDeclaration(callee))
                vec_push(scratch, &node->callees, callee);
        }
    }
    map_set(scratch, &graph->nodes, function, node);
    vec_push(scratch, &graph->path, node);
}

static void report_cycle(struct graph *graph, const struct node *first)
{
    struct pass_context *ctx = graph->ctx;
    struct text cycle = {0};
    uint32_t i = 0;

    while (graph->path.items[i] != first)
        i++;
    for (; i < graph->path.count; i++)
        text_printf(&cycle, "%s -> ", demangle(&ctx->scratch, name_of(graph->path.items[i]->function)));
    pass_error(ctx, "OpenCL C does not allow recursion: %s%s", text_string(&cycle),
               demangle(&ctx->scratch, name_of(first->function)));
    text_free(&cycle);
}

static void step(struct graph *graph)
{
    struct node *node = vec_last(&graph->path);

    if (node->size > MAX_KERNEL_INSTRUCTIONS) {
        pass_error(graph->ctx, "function '%s' has more than %d instructions once its calls are inlined",
                   demangle(&graph->ctx->scratch, name_of(node->function)), MAX_KERNEL_INSTRUCTIONS);
    } else if (!node->callees.count) {
        vec_pop(&graph->path)->on_path = false;
    } else {
        struct node *callee = map_get(&graph->nodes, vec_last(&node->callees));

        if (!callee) {
            enter(graph, vec_last(&node->callees));
        } else if (callee->on_path) {
            report_cycle(graph, callee);
        } else {
            node->size += callee->size;
            node->callees.count--;
        }
    }
}

void check_call_graph(struct pass_context *ctx)
{
    struct graph graph = {.ctx = ctx};

    foreach_function (function, ctx->module) {
        if (is_kernel(function) && !map_get(&graph.nodes, function))
            enter(&graph, function);
        while (graph.path.count && !ctx->failed)
            step(&graph);
    }
}
