/* With -cruller-check, posts the events of hw/checks.h. That comes before any optimisation which adds, widens
 * or moves an access, so the events are those of the source. */
#include "passes/check/checks.h"
#include "passes/common/pipeline.h"

enum { COPY_DIGEST_BYTES = 16 };

/* An access, and the site that it has been given. */
struct touch {
    LLVMValueRef inst, pointer;
    LLVMValueRef size; /* NULL if the site has it. */
    struct check_site description;
    uint32_t site;
    struct origin origin;
};

typedef VEC(struct touch) touch_list;

static bool calls_gen(LLVMValueRef inst, const char *name)
{
    return inst && is_gen_intrinsic(callee_of(inst), name);
}

static uint32_t lanes_taken_by(LLVMValueRef user, LLVMValueRef vector)
{
    unsigned lanes = lane_count(LLVMTypeOf(vector));
    uint32_t taken = 0;

    if (opcode_of(user) == LLVMExtractElement && LLVMIsAConstantInt(LLVMGetOperand(user, 1)))
        return 1u << LLVMConstIntGetZExtValue(LLVMGetOperand(user, 1)) % lanes;
    if (opcode_of(user) != LLVMShuffleVector || LLVMGetOperand(user, 1) == vector)
        return low_mask(lanes);
    for (unsigned i = 0; i < LLVMGetNumMaskElements(user); i++)
        if ((unsigned)LLVMGetMaskValue(user, i) < lanes)
            taken |= 1u << LLVMGetMaskValue(user, i);
    return taken;
}

static struct check_site describe(const struct pass_context *ctx, enum check_kind kind, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    bool has_lanes = lane_count(type) <= CHECK_MAX_LANES && type_bits(ctx, lane_type(type)) % 8 == 0;
    unsigned lanes = has_lanes ? lane_count(type) : 1;
    struct check_site site = {
        .kind = kind, .lanes = lanes, .size = LLVMStoreSizeOfType(ctx->layout, type) / lanes};

    if (kind == CHECK_READ && lanes > 1)
        foreach_use (use, value)
            site.used_lanes |= lanes_taken_by(LLVMGetUser(use), value);
    else
        site.used_lanes = low_mask(lanes);
    return site;
}

static void add_touch(struct checks *c, touch_list *touches, struct touch touch)
{
    touch.origin = origin_of(c, touch.pointer);
    if (touch.origin.is_libocls)
        return;
    touch.description.region = touch.origin.region;
    touch.site = add_site_at(c, touch.inst, touch.description);
    if (!touch.origin.is_global && !touch.size)
        map_set_number(c->ctx, &c->function.read_sites, touch.inst, touch.site);
    vec_push(&c->ctx->scratch, touches, touch);
}

static void add_access(struct checks *c, touch_list *touches, LLVMValueRef inst, enum check_kind kind)
{
    LLVMValueRef value = opcode_of(inst) == LLVMStore ? LLVMGetOperand(inst, 0) : inst;

    add_touch(c, touches,
              (struct touch){.inst = inst,
                             .pointer = LLVMGetOperand(inst, address_operand(inst)),
                             .description = describe(c->ctx, kind, value)});
}

static void add_span(struct checks *c, touch_list *touches, LLVMValueRef call, enum check_kind kind)
{
    add_touch(c, touches,
              (struct touch){.inst = call,
                             .pointer = LLVMGetOperand(call, kind == CHECK_COPY_FROM),
                             .size = LLVMGetOperand(call, 2),
                             .description = {.kind = kind, .lanes = 1, .used_lanes = 1}});
}

/* libocl's volatile accesses are parts of its atomics. It sets a 64-bit local one by way of xor. */
static void find_touches(struct checks *c, touch_list *touches, LLVMValueRef inst)
{
    if (opcode_of(inst) == LLVMLoad || opcode_of(inst) == LLVMStore) {
        bool is_atomic = LLVMGetVolatile(inst) && !LLVMGetMetadata(inst, metadata_kind(c->ctx, SOURCE_MARK));

        if (opcode_of(inst) == LLVMStore)
            add_access(c, touches, inst, is_atomic ? CHECK_EXCHANGE : CHECK_WRITE);
        else if (!is_atomic)
            add_access(c, touches, inst, CHECK_READ);
    } else if (calls_gen(inst, "atomic_")) {
        bool sets = calls_gen(inst, "atomic_exchange") || calls_gen(inst, "atomic_xor");

        add_access(c, touches, inst, sets ? CHECK_EXCHANGE : CHECK_UPDATE);
    } else if (LLVMIsAMemSetInst(inst)) {
        add_span(c, touches, inst, CHECK_WRITE);
    } else if (LLVMIsAMemIntrinsic(inst)) {
        add_span(c, touches, inst, CHECK_COPY_FROM);
        add_span(c, touches, inst, CHECK_COPY_TO);
    }
}

static LLVMValueRef build_digest(struct pass_context *ctx, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef digest = const_int(ctx->i32, 0);

    if (is_pointer(value))
        return build_number(ctx, value);
    if (!int_width(lane_type(type)) && !is_float(lane_type(type)))
        return digest;

    /* The fourth lane of a vector of three is undefined. */
    LLVMValueRef bits = build_as_int(ctx, LLVMBuildFreeze(ctx->builder, value, ""));
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        for (unsigned shift = 0; shift < type_bits(ctx, lane_type(type)); shift += 32) {
            LLVMValueRef dword = build_op_const(ctx, LLVMLShr, build_get_lane(ctx, bits, lane), shift);

            digest = build_op(ctx, LLVMAdd, build_op_const(ctx, LLVMMul, digest, 31),
                              build_resize(ctx, dword, ctx->i32, false));
        }
    }
    return digest;
}

/* A copy is known by its first bytes. */
static LLVMValueRef build_written_value(struct pass_context *ctx, const struct touch *touch)
{
    if (touch->description.kind == CHECK_WRITE)
        return LLVMGetOperand(touch->inst, opcode_of(touch->inst) != LLVMStore);
    if (touch->description.kind != CHECK_COPY_TO || !LLVMIsAConstantInt(touch->size) ||
        LLVMIsNull(touch->size))
        return NULL;

    LLVMTypeRef start =
        LLVMVectorType(ctx->i8, MIN(LLVMConstIntGetZExtValue(touch->size), COPY_DIGEST_BYTES));
    return build_load(ctx, start, (struct access){LLVMGetOperand(touch->inst, 1), 1, false});
}

/* Local and private memory remember what is unset. Global memory does not, so writing it there is a use. */
static void post_touch(struct checks *c, const struct touch *touch)
{
    struct pass_context *ctx = c->ctx;
    LLVMValueRef inst = touch->inst;
    struct event event = {.base = touch->origin.base, .size = touch->size};

    post_use(c, touch->pointer, inst);
    if (opcode_of(inst) == LLVMStore && !touch->origin.is_global)
        event.unset = build_unset_lanes(c, LLVMGetOperand(inst, 0), inst);
    else if (opcode_of(inst) == LLVMStore)
        post_use(c, LLVMGetOperand(inst, 0), inst);
    for (unsigned i = 1; calls_gen(inst, "atomic_") && i < LLVMGetNumArgOperands(inst); i++)
        post_use(c, LLVMGetOperand(inst, i), inst);

    build_before(ctx, inst);
    event.address = build_number(ctx, touch->pointer);
    event.value = space_of(touch->pointer) == SPACE_PRIVATE ? NULL : build_written_value(ctx, touch);
    if (event.value)
        event.value = build_digest(ctx, event.value);
    post(c, touch->site, event);
}

static void post_flags(struct checks *c, LLVMValueRef call, enum check_kind kind, LLVMValueRef flags)
{
    build_before(c->ctx, call);
    post(c, add_site_at(c, call, (struct check_site){.kind = kind}), (struct event){.value = flags});
}

/* A barrier's flags are those of the fence before it. libocl's own have none, and order local memory. */
static void check_control(struct checks *c, LLVMValueRef previous, LLVMValueRef inst, LLVMValueRef next)
{
    if (calls_gen(inst, "barrier"))
        post_flags(c, inst, CHECK_BARRIER,
                   calls_gen(previous, "fence") ? LLVMGetOperand(previous, 0)
                                                : const_int(c->ctx->i32, CHECK_LOCAL_FENCE));
    else if (calls_gen(inst, "fence") && !calls_gen(next, "barrier"))
        post_flags(c, inst, CHECK_FENCE, LLVMGetOperand(inst, 0));
    else if (calls_gen(inst, "check_sub_group_barrier"))
        post_flags(c, inst, CHECK_SUB_GROUP_BARRIER, LLVMGetOperand(inst, 0));
    else if (calls_gen(inst, "image_write")) /* The image may lack the other channels. */
        post_use(c, LLVMGetOperand(inst, 1), inst);
    else if (opcode_of(inst) == LLVMSwitch || (opcode_of(inst) == LLVMBr && LLVMIsConditional(inst)))
        check_branch(c, inst);
}

struct insertion {
    struct checks checks;
    value_list table_uses;
};

static void check_function(struct pass_context *ctx, void *data)
{
    struct insertion *insertion = data;
    struct checks *c = &insertion->checks;
    value_list instructions = instructions_in_order(ctx);
    touch_list touches = {0};

    build_at_entry(ctx);
    c->function = (struct function_checks){.mailbox = build_mailbox(ctx), .body = instructions.items[0]};
    if (ctx->kernel) {
        LLVMValueRef table =
            build_number(ctx, LLVMConstNull(LLVMPointerTypeInContext(ctx->llvm, SPACE_CONSTANT)));

        vec_push(&ctx->scratch, &insertion->table_uses, table);
        post(c, 0, (struct event){.address = table});
    }
    declare_variables(c, &instructions);
    vec_foreach (inst, &instructions)
        find_touches(c, &touches, *inst);
    find_suspects(c, &instructions);
    vec_foreach (touch, &touches)
        post_touch(c, touch);
    for (uint32_t i = 0; i < instructions.count; i++)
        check_control(c, i ? instructions.items[i - 1] : NULL, instructions.items[i],
                      i + 1 < instructions.count ? instructions.items[i + 1] : NULL);
}

static void erase_calls(struct pass_context *ctx, const char *name)
{
    value_list calls = calls_of(ctx, LLVMGetNamedFunction(ctx->module, name));

    vec_foreach (call, &calls)
        LLVMInstructionEraseFromParent(*call);
}

void insert_checks(struct pass_context *ctx)
{
    if (!ctx->options->has_checks)
        return;

    struct insertion insertion = {
        .checks = {.ctx = ctx, .sources = arena_array(&ctx->scratch, line_list, ctx->program->source_count)}};
    struct checks *c = &insertion.checks;

    TRANSFORM_MODULE(ctx, SROA_WITHOUT_BRANCHES, DEAD_CODE);
    erase_calls(ctx, HOLD_MARK);
    add_site(c, (struct check_site){.text = add_text(c, "", 0)});
    for_each_function(ctx, true, check_function, &insertion);
    erase_calls(ctx, SUB_GROUP_BARRIER_MARK);

    LLVMValueRef table = add_table(c);
    vec_foreach (use, &insertion.table_uses)
        LLVMSetOperand(*use, 0, table);
}
