/* With -cruller-check, posts the events of hw/checks.h. That comes before any optimisation which adds, widens
 * or moves an access, so the events are those of the source. */
#include <llvm-c/DebugInfo.h>

#include "hw/checks.h"
#include "passes/common/build.h"
#include "passes/pipeline.h"

_Static_assert(CHECK_PRIVATE_TAG == LEGAL_PRIVATE_TAG && CHECK_LOCAL_TAG == LEGAL_LOCAL_TAG,
               "pointers have these tags");

enum { EVENT_WORDS = sizeof(struct check_event) / sizeof(uint32_t), STORE_WORDS = 4 };

struct origin {
    LLVMValueRef base, variable; /* An i64 and an i32, as in an event. */
    bool is_libocls;
};

struct checks {
    struct pass_context *ctx;
    VEC(char) table;
    struct map variables; /* Their offsets in the table. */
    struct map origins;
    LLVMValueRef mailbox;
    value_list first_events; /* The instruction of each kernel that needs the table's address. */
};

static uint32_t add_note(struct checks *c, uint32_t number, const char *text)
{
    uint32_t offset = c->table.count;
    size_t size = align_up(sizeof(struct check_note) + strlen(text) + 1, sizeof(number));

    for (size_t i = 0; i < size; i++)
        vec_push(&c->ctx->scratch, &c->table, 0);
    memcpy(c->table.items + offset, &number, sizeof(number));
    memcpy(c->table.items + offset + sizeof(number), text, strlen(text) + 1);
    return offset;
}

static LLVMValueRef add_site(struct checks *c, LLVMValueRef inst, enum check_kind kind)
{
    const struct cruller_program *program = c->ctx->program;
    struct cruller_line line = unpack_position(LLVMGetDebugLocLine(inst), 0);
    const char *place =
        line.line && line.source < program->source_count
            ? arena_printf(&c->ctx->scratch, "%s:%u", program->sources[line.source].name, line.line)
            : "an unknown line";

    return const_int(c->ctx->i32, add_note(c, kind, place));
}

/* Clang names a local variable KERNEL.NAME, and keeps no name for a private one. */
static uint32_t variable_of(struct checks *c, LLVMValueRef base)
{
    bool is_private = LLVMIsAAllocaInst(base);

    if (!is_private && !LLVMIsAGlobalVariable(base))
        return 0;
    if (!map_get(&c->variables, base)) {
        LLVMTypeRef type = is_private ? LLVMGetAllocatedType(base) : LLVMGlobalGetValueType(base);
        const char *name = is_private ? "" : name_of(base), *dot = strchr(name, '.');

        map_set_number(c->ctx, &c->variables, base,
                       add_note(c, LLVMABISizeOfType(c->ctx->layout, type), dot ? dot + 1 : name));
    }
    return map_get_number(&c->variables, base);
}

/* An address outside its variable has to stay a number. */
static LLVMValueRef strip_offsets(LLVMValueRef pointer)
{
    for (;; pointer = LLVMGetOperand(pointer, 0)) {
        LLVMOpcode opcode = LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : opcode_of(pointer);

        if (opcode_of(pointer) == LLVMGetElementPtr)
            LLVMSetIsInBounds(pointer, false);
        if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast && opcode != LLVMBitCast)
            return pointer;
    }
}

static const struct origin *origin_of(struct checks *c, LLVMValueRef pointer);

static void merge_origins(struct checks *c, LLVMValueRef phi, struct origin *origin)
{
    build_before(c->ctx, phi);
    origin->base = LLVMBuildPhi(c->ctx->builder, c->ctx->i64, "");
    origin->variable = LLVMBuildPhi(c->ctx->builder, c->ctx->i32, "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        struct origin incoming = *origin_of(c, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);

        LLVMAddIncoming(origin->base, &incoming.base, &block, 1);
        LLVMAddIncoming(origin->variable, &incoming.variable, &block, 1);
    }
}

static void select_origin(struct checks *c, LLVMValueRef select, struct origin *origin)
{
    const struct origin *first = origin_of(c, LLVMGetOperand(select, 1)),
                        *second = origin_of(c, LLVMGetOperand(select, 2));

    build_before(c->ctx, select);
    origin->base = build_select(c->ctx, LLVMGetOperand(select, 0), first->base, second->base);
    origin->variable = build_select(c->ctx, LLVMGetOperand(select, 0), first->variable, second->variable);
}

/* Moves the builder. */
static const struct origin *origin_of(struct checks *c, LLVMValueRef pointer)
{
    struct pass_context *ctx = c->ctx;
    LLVMValueRef base = strip_offsets(pointer);
    struct origin *origin = map_get(&c->origins, base);

    if (origin)
        return origin;
    origin = arena_new(&ctx->scratch, struct origin);
    map_set(&ctx->scratch, &c->origins, base, origin);
    if (opcode_of(base) == LLVMPHI) {
        merge_origins(c, base, origin);
    } else if (opcode_of(base) == LLVMSelect) {
        select_origin(c, base, origin);
    } else {
        build_before(ctx, LLVMGetNextInstruction(LLVMIsAInstruction(base) ? base : c->mailbox));
        origin->base = build_cast(ctx, LLVMPtrToInt, base, ctx->i64);
        origin->variable = const_int(ctx->i32, variable_of(c, base));
        origin->is_libocls = callee_of(base) && is_gen_intrinsic(callee_of(base), "local_");
    }
    return origin;
}

static LLVMValueRef build_mailbox(struct pass_context *ctx)
{
    LLVMValueRef index = const_int(ctx->i32, 0);

    for (unsigned axis = 0; axis < 3; axis++) {
        LLVMValueRef number = const_int(ctx->i32, axis);
        LLVMValueRef id = build_pure_call(ctx, "_Z14__gen_local_idj", ctx->i32, &number, 1);

        index = build_op(ctx, LLVMOr, index, build_op_const(ctx, LLVMShl, id, 8 * axis));
    }
    index =
        build_resize(ctx, build_op_const(ctx, LLVMMul, index, sizeof(struct check_event)), ctx->i64, false);
    return build_pointer(ctx, build_op_const(ctx, LLVMOr, index, CHECK_MAILBOXES), SPACE_GLOBAL);
}

/* What is NULL is zero. */
struct event {
    LLVMValueRef address, base, variable, size, value, site;
};

static LLVMValueRef word_of(struct pass_context *ctx, LLVMValueRef number, unsigned shift)
{
    return number ? build_resize(ctx, build_op_const(ctx, LLVMLShr, number, shift), ctx->i32, false)
                  : const_int(ctx->i32, 0);
}

static void post(const struct checks *c, struct event e)
{
    struct pass_context *ctx = c->ctx;
    const LLVMValueRef fields[EVENT_WORDS] = {e.address,  e.address, e.base,  e.base,
                                              e.variable, e.size,    e.value, e.site};
    struct access mailbox = {c->mailbox, sizeof(struct check_event), true};

    for (unsigned first = 0; first < EVENT_WORDS; first += STORE_WORDS) {
        LLVMValueRef vector = LLVMConstNull(LLVMVectorType(ctx->i32, STORE_WORDS));

        for (unsigned i = 0; i < STORE_WORDS; i++)
            vector = build_set_lane(ctx, vector, i, word_of(ctx, fields[first + i], first ? 0 : i % 2 * 32));
        build_store(ctx, vector, access_at(ctx, mailbox, first * sizeof(uint32_t)));
    }
}

static LLVMValueRef build_digest(struct pass_context *ctx, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef digest = const_int(ctx->i32, 0);

    if (is_pointer(value))
        return build_cast(ctx, LLVMPtrToInt, value, ctx->i64);
    if (!int_width(lane_type(type)) && !is_float(lane_type(type)))
        return digest;

    /* The fourth lane of a vector of three is undefined. */
    LLVMValueRef bits = build_as_int(ctx, LLVMBuildFreeze(ctx->builder, value, ""));
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        for (unsigned shift = 0; shift < type_bits(ctx, lane_type(type)); shift += 32)
            digest = build_op(ctx, LLVMAdd, build_op_const(ctx, LLVMMul, digest, 31),
                              word_of(ctx, build_get_lane(ctx, bits, lane), shift));
    }
    return digest;
}

struct touch {
    enum check_kind kind;
    LLVMValueRef pointer, size, value;
    uint64_t offset;
};

static void post_access(struct checks *c, LLVMValueRef inst, struct touch touch)
{
    struct pass_context *ctx = c->ctx;
    const struct origin *origin = origin_of(c, touch.pointer);

    if (origin->is_libocls)
        return;
    build_before(ctx, inst);
    post(c, (struct event){
                .address = build_op_const(
                    ctx, LLVMAdd, build_cast(ctx, LLVMPtrToInt, touch.pointer, ctx->i64), touch.offset),
                .base = origin->base,
                .variable = origin->variable,
                .size = touch.size,
                .value = touch.value ? build_digest(ctx, touch.value) : NULL,
                .site = add_site(c, inst, touch.kind),
            });
}

static LLVMValueRef size_of(const struct pass_context *ctx, LLVMTypeRef type)
{
    return const_int(ctx->i32, LLVMStoreSizeOfType(ctx->layout, type));
}

/* Clang reads a whole vector to get or to replace one lane. */
static void check_load(struct checks *c, LLVMValueRef load, struct touch touch)
{
    LLVMUseRef use = LLVMGetFirstUse(load);
    LLVMValueRef user = use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
    LLVMOpcode opcode = user ? opcode_of(user) : 0;

    if (opcode == LLVMExtractElement && LLVMIsAConstantInt(LLVMGetOperand(user, 1))) {
        touch.size = size_of(c->ctx, LLVMTypeOf(user));
        touch.offset =
            LLVMConstIntGetZExtValue(LLVMGetOperand(user, 1)) * LLVMConstIntGetZExtValue(touch.size);
    } else if (touch.kind == CHECK_READ && is_vector(LLVMTypeOf(load)) &&
               (opcode == LLVMInsertElement || opcode == LLVMShuffleVector)) {
        touch.kind = CHECK_COPY;
    }
    post_access(c, load, touch);
}

/* libocl makes its atomic loads and stores of volatile ones. */
static void check_access(struct checks *c, LLVMValueRef inst)
{
    bool is_atomic = LLVMGetVolatile(inst) && !LLVMGetMetadata(inst, metadata_kind(c->ctx, CHECK_OPTION + 1));
    struct touch touch = {
        .kind = CHECK_READ, .pointer = access_of(inst).pointer, .size = size_of(c->ctx, accessed_type(inst))};

    if (opcode_of(inst) == LLVMStore) {
        touch.kind = is_atomic ? CHECK_ATOMIC : CHECK_WRITE;
        touch.value = LLVMGetOperand(inst, 0);
        post_access(c, inst, touch);
    } else if (!is_atomic) {
        check_load(c, inst, touch);
    }
}

static bool calls_gen(LLVMValueRef inst, const char *name)
{
    return inst && callee_of(inst) && is_gen_intrinsic(callee_of(inst), name);
}

/* A barrier's flags are those of the fence before it. libocl's own have none, and order local memory. */
static void check_synchronisation(struct checks *c, LLVMValueRef call, LLVMValueRef previous)
{
    bool is_barrier = calls_gen(call, "barrier");

    if (!is_barrier && calls_gen(LLVMGetNextInstruction(call), "barrier"))
        return;
    build_before(c->ctx, call);
    post(c,
         (struct event){
             .value = is_barrier && calls_gen(previous, "fence") ? LLVMGetOperand(previous, 0)
                                                                 : const_int(c->ctx->i32, CHECK_LOCAL_FENCE),
             .site = add_site(c, call, is_barrier ? CHECK_BARRIER : CHECK_FENCE),
         });
}

static void check_call(struct checks *c, LLVMValueRef call, LLVMValueRef previous)
{
    LLVMValueRef callee = callee_of(call);

    if (calls_gen(call, "barrier") || calls_gen(call, "fence")) {
        check_synchronisation(c, call, previous);
    } else if (calls_gen(call, "atomic_")) {
        post_access(c, call,
                    (struct touch){.kind = calls_gen(call, "atomic_exchange") ? CHECK_ATOMIC : CHECK_UPDATE,
                                   LLVMGetOperand(call, 0),
                                   size_of(c->ctx, LLVMTypeOf(call))});
    } else if (LLVMIsAMemIntrinsic(call)) {
        if (!LLVMIsAMemSetInst(call))
            post_access(c, call,
                        (struct touch){.kind = CHECK_COPY, LLVMGetOperand(call, 1), LLVMGetOperand(call, 2)});
        post_access(c, call,
                    (struct touch){.kind = CHECK_WRITE, LLVMGetOperand(call, 0), LLVMGetOperand(call, 2)});
    } else if (!is_gen_intrinsic(callee, "") && !LLVMGetIntrinsicID(callee)) {
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
            if (is_pointer(LLVMGetOperand(call, i)) && space_of(LLVMGetOperand(call, i)) != SPACE_CONSTANT &&
                space_of(LLVMGetOperand(call, i)) != SPACE_GLOBAL)
                post_access(c, call, (struct touch){.kind = CHECK_LEND, LLVMGetOperand(call, i)});
    }
}

static void check_function(struct pass_context *ctx, void *data)
{
    struct checks *c = data;
    value_list instructions = instructions_in_order(ctx);
    LLVMValueRef previous = NULL;

    c->origins = (struct map){0};
    build_at_entry(ctx);
    c->mailbox = build_mailbox(ctx);
    if (ctx->kernel) {
        LLVMValueRef table = build_cast(
            ctx, LLVMPtrToInt, LLVMConstNull(LLVMPointerTypeInContext(ctx->llvm, SPACE_CONSTANT)), ctx->i64);

        vec_push(&ctx->scratch, &c->first_events, table);
        post(c, (struct event){.address = table});
    }
    vec_foreach (inst, &instructions) {
        if (opcode_of(*inst) == LLVMLoad || opcode_of(*inst) == LLVMStore)
            check_access(c, *inst);
        else if (callee_of(*inst))
            check_call(c, *inst, previous);
        previous = *inst;
    }
}

void insert_checks(struct pass_context *ctx)
{
    struct checks c = {.ctx = ctx};

    if (!ctx->options->has_checks)
        return;
    run_llvm_passes(ctx, "function(sroa<preserve-cfg>,adce)");

    value_list holds = calls_of(ctx, LLVMGetNamedFunction(ctx->module, HOLD_VARIABLE));
    vec_foreach (call, &holds)
        LLVMInstructionEraseFromParent(*call);
    add_note(&c, 0, "");
    for_each_function(ctx, true, check_function, &c);

    LLVMValueRef bytes = LLVMConstStringInContext(ctx->llvm, c.table.items, c.table.count, true);
    LLVMValueRef table = LLVMAddGlobalInAddressSpace(ctx->module, LLVMTypeOf(bytes), "", SPACE_CONSTANT);
    LLVMSetInitializer(table, bytes);
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMInternalLinkage);
    LLVMSetAlignment(table, _Alignof(struct check_note));
    vec_foreach (cast, &c.first_events)
        LLVMSetOperand(*cast, 0, table);
}
