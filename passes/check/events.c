/* The table of sites, and the code that writes to a mailbox. */
#include <llvm-c/DebugInfo.h>

#include "frontend/options.h"
#include "passes/check/checks.h"

enum { EVENT_DWORDS = sizeof(struct check_event) / sizeof(uint32_t), STORE_DWORDS = 4, LONGEST_TEXT = 240 };

uint32_t add_text(struct checks *c, const char *text, size_t length)
{
    uint32_t offset = c->text.count;

    for (size_t i = 0; i < MIN(length, LONGEST_TEXT); i++)
        vec_push(&c->ctx->scratch, &c->text, text[i]);
    vec_push(&c->ctx->scratch, &c->text, 0);
    return offset;
}

static uint32_t add_place(struct checks *c, struct cruller_line place)
{
    const struct cruller_program *program = c->ctx->program;
    const char *name = "<no line>", *text = "";

    if (place.line && place.source < program->source_count) {
        line_list *lines = &c->sources[place.source];

        if (!lines->count)
            *lines = split_lines(&c->ctx->scratch, program->sources[place.source].text);
        name = arena_printf(&c->ctx->scratch, "%s:%u", program->sources[place.source].name, place.line);
        name += strlen(name) - MIN(strlen(name), LONGEST_TEXT);
        text = place.line <= lines->count ? lines->items[place.line - 1] : "";
        text += strspn(text, " \t");
    }

    uint32_t offset = add_text(c, name, strlen(name));
    add_text(c, text, strcspn(text, "\r\n"));
    return offset;
}

uint32_t add_site(struct checks *c, struct check_site site)
{
    vec_push(&c->ctx->scratch, &c->sites, site);
    return c->sites.count - 1;
}

uint32_t add_site_at(struct checks *c, LLVMValueRef inst, struct check_site site)
{
    uintptr_t position = LLVMGetDebugLocLine(inst);
    const void *key = (void *)(position + 1);

    if (!map_get(&c->places, key))
        map_set_number(c->ctx, &c->places, key, add_place(c, unpack_position(position, 0)));
    site.text = map_get_number(&c->places, key);
    return add_site(c, site);
}

LLVMValueRef add_table(struct checks *c)
{
    struct pass_context *ctx = c->ctx;
    size_t site_bytes = c->sites.count * sizeof(struct check_site);
    size_t size = sizeof(struct check_table) + site_bytes + c->text.count;
    struct check_table *table = arena_alloc(&ctx->scratch, size);

    *table = (struct check_table){c->sites.count, c->text.count};
    memcpy(table->sites, c->sites.items, site_bytes);
    memcpy(table->sites + c->sites.count, c->text.items, c->text.count);

    LLVMValueRef bytes = LLVMConstStringInContext(ctx->llvm, (const char *)table, size, true);
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(ctx->module, LLVMTypeOf(bytes), "", SPACE_CONSTANT);
    LLVMSetInitializer(variable, bytes);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetLinkage(variable, LLVMInternalLinkage);
    LLVMSetAlignment(variable, _Alignof(struct check_table));
    return variable;
}

LLVMValueRef build_mailbox(struct pass_context *ctx)
{
    LLVMValueRef index = const_int(ctx->i32, 0);

    for (unsigned axis = 0; axis < 3; axis++) {
        LLVMValueRef number = const_int(ctx->i32, axis);
        LLVMValueRef id = build_pure_call(ctx, "_Z14__gen_local_idj", ctx->i32, &number, 1);

        index = build_op(ctx, LLVMOr, index, build_op_const(ctx, LLVMShl, id, 8 * axis));
    }
    index =
        build_resize(ctx, build_op_const(ctx, LLVMMul, index, sizeof(struct check_event)), ctx->i64, false);

    uint64_t first = ctx->options->device->has_a64 ? CHECK_MAILBOXES : CHECK_NARROW_MAILBOXES;
    return build_pointer(ctx, build_op_const(ctx, LLVMOr, index, first), SPACE_GLOBAL);
}

LLVMValueRef build_number(struct pass_context *ctx, LLVMValueRef pointer)
{
    return build_cast(ctx, LLVMPtrToInt, pointer, ctx->i64);
}

static LLVMValueRef dword_of(struct pass_context *ctx, LLVMValueRef number, unsigned shift)
{
    return number ? build_resize(ctx, build_op_const(ctx, LLVMLShr, number, shift), ctx->i32, false) : NULL;
}

static struct access mailbox_dword(const struct checks *c, unsigned index)
{
    struct access mailbox = {c->function.mailbox, sizeof(struct check_event), true};

    return access_at(c->ctx, mailbox, index * sizeof(uint32_t));
}

/* Each half of the event is one message, from its first dword that is not zero. */
void post(const struct checks *c, uint32_t site, struct event e)
{
    struct pass_context *ctx = c->ctx;
    LLVMValueRef dwords[EVENT_DWORDS] = {
        dword_of(ctx, e.base, 0),    dword_of(ctx, e.base, 32),
        dword_of(ctx, e.size, 0),    e.unset,
        dword_of(ctx, e.address, 0), dword_of(ctx, e.address, 32),
        dword_of(ctx, e.value, 0),   const_int(ctx->i32, site),
    };

    for (unsigned first = 0, end = STORE_DWORDS; end <= EVENT_DWORDS; first = end, end += STORE_DWORDS) {
        while (first < end && !dwords[first])
            first++;
        if (first == end)
            continue;

        LLVMValueRef vector =
            LLVMConstNull(first + 1 == end ? ctx->i32 : LLVMVectorType(ctx->i32, end - first));
        for (unsigned i = first; i < end; i++)
            if (dwords[i])
                vector = build_set_lane(ctx, vector, i - first, dwords[i]);
        build_store(ctx, vector, mailbox_dword(c, first));
    }
}

LLVMValueRef build_answer(const struct checks *c)
{
    return build_load(c->ctx, c->ctx->i32, mailbox_dword(c, 0));
}
