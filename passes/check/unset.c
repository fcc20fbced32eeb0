/* Right programs read uninitialised memory and then discard it, so only its use is a fault. Each lane of a
 * value that may come from such a read has a shadow: zero, or the site of the read. Shadows are built when a
 * use asks for them. */
#include "passes/check/checks.h"

enum { LARGEST_CHOICE = 48 }; /* In blocks. */

struct shadow {
    LLVMValueRef lanes[CHECK_MAX_LANES]; /* NULL for zero. */
};

static bool can_have_shadow(LLVMTypeRef type)
{
    return !is_aggregate(type) && !type_is(type, LLVMVoidTypeKind) && lane_count(type) <= CHECK_MAX_LANES;
}

/* The built-ins that are linked later touch no memory, though not all are declared so. */
static bool calls_arithmetic(LLVMValueRef inst)
{
    LLVMValueRef callee = callee_of(inst);

    return callee && LLVMIsDeclaration(callee) &&
           (is_pure(callee) || (strncmp(name_of(callee), "_Z", 2) == 0 && !is_gen_intrinsic(callee, "")));
}

/* What comes out of a subroutine or from another lane counts as set. */
static bool passes_on_shadows(LLVMValueRef inst)
{
    if (opcode_of(inst) == LLVMCall)
        return calls_arithmetic(inst);
    return opcode_of(inst) != LLVMLoad && opcode_of(inst) != LLVMAlloca;
}

static bool only_computes(LLVMBasicBlockRef block)
{
    foreach_inst (inst, block)
        if (inst != LLVMGetBasicBlockTerminator(block) && has_effect(inst) && !calls_arithmetic(inst))
            return false;
    return LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block));
}

/* A branch whose ways meet again with no effect on the way is a choice between values, as in `a < b ? a : b`.
 * Gives the block where they meet, or NULL. `order` numbers the blocks in reverse postorder. */
static LLVMBasicBlockRef find_meeting(struct pass_context *ctx, LLVMValueRef branch, const struct map *order)
{
    block_list reached = {0};
    LLVMBasicBlockRef block = LLVMGetInstructionParent(branch);

    for (unsigned steps = 0; steps < LARGEST_CHOICE; steps++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        uintptr_t passed = map_get_number(order, block), first = UINTPTR_MAX, last = 0;

        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            if (map_get_number(order, LLVMGetSuccessor(terminator, i)) <= passed)
                return NULL;
            vec_push(&ctx->scratch, &reached, LLVMGetSuccessor(terminator, i));
        }
        vec_foreach (next, &reached) {
            uintptr_t number = map_get_number(order, *next);

            last = MAX(last, number);
            if (number > passed && number < first) {
                first = number;
                block = *next;
            }
        }
        if (first == last)
            return block;
        if (!only_computes(block))
            return NULL;
    }
    return NULL;
}

static void suspect(struct checks *c, LLVMValueRef value, value_list *pending)
{
    if (can_have_shadow(LLVMTypeOf(value)) && !map_get(&c->function.suspects, value)) {
        map_set_number(c->ctx, &c->function.suspects, value, 1);
        vec_push(&c->ctx->scratch, pending, value);
    }
}

/* `choices` takes a branch and its meeting to one variable, which carries the shadow of the condition there.
 */
static void add_choice(struct checks *c, LLVMValueRef branch, LLVMBasicBlockRef meeting, value_list *pending)
{
    struct map *choices = &c->function.choices;

    if (!map_get(choices, meeting)) {
        build_before(c->ctx, c->function.mailbox);

        LLVMValueRef variable = LLVMBuildAlloca(c->ctx->builder, c->ctx->i32, "");
        LLVMBuildStore(c->ctx->builder, const_int(c->ctx->i32, 0), variable);
        map_set(&c->ctx->scratch, choices, meeting, variable);
    }
    map_set(&c->ctx->scratch, choices, branch, map_get(choices, meeting));
    for (LLVMValueRef phi = LLVMGetFirstInstruction(meeting); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        suspect(c, phi, pending);
}

static LLVMValueRef after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef inst = LLVMGetFirstInstruction(block);

    while (LLVMIsAPHINode(inst))
        inst = LLVMGetNextInstruction(inst);
    return inst;
}

/* From here on `choices` takes the meeting to the shadow itself. */
static void end_choice(struct checks *c, LLVMBasicBlockRef meeting, LLVMValueRef variable)
{
    struct pass_context *ctx = c->ctx;

    build_before(ctx, after_phis(meeting));
    map_set(&ctx->scratch, &c->function.choices, meeting,
            LLVMBuildLoad2(ctx->builder, ctx->i32, variable, ""));
    LLVMBuildStore(ctx->builder, const_int(ctx->i32, 0), variable);
}

void find_suspects(struct checks *c, const value_list *instructions)
{
    block_list blocks = blocks_in_order(c->ctx, c->ctx->function);
    struct map order = {0};
    value_list pending = {0};

    for (uint32_t i = 0; i < blocks.count; i++)
        map_set_number(c->ctx, &order, blocks.items[i], i + 1);
    vec_foreach (inst, instructions)
        if (map_get(&c->function.read_sites, *inst))
            suspect(c, *inst, &pending);
    while (pending.count) {
        LLVMValueRef value = vec_pop(&pending);

        foreach_use (use, value) {
            LLVMValueRef user = LLVMGetUser(use);
            LLVMBasicBlockRef meeting =
                LLVMIsATerminatorInst(user) ? find_meeting(c->ctx, user, &order) : NULL;

            if (meeting)
                add_choice(c, user, meeting, &pending);
            else if (passes_on_shadows(user))
                suspect(c, user, &pending);
        }
    }
    vec_foreach (block, &blocks)
        if (map_get(&c->function.choices, *block))
            end_choice(c, *block, map_get(&c->function.choices, *block));
}

static LLVMValueRef or_zero(struct pass_context *ctx, LLVMValueRef lane)
{
    return lane ? lane : const_int(ctx->i32, 0);
}

static LLVMValueRef either(struct pass_context *ctx, LLVMValueRef a, LLVMValueRef b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    return build_intrinsic(ctx, intrinsic_id("llvm.umax"), (LLVMValueRef[]){a, b}, 2);
}

static LLVMValueRef both(struct pass_context *ctx, LLVMValueRef a, LLVMValueRef b)
{
    return a && b ? build_intrinsic(ctx, intrinsic_id("llvm.umin"), (LLVMValueRef[]){a, b}, 2) : NULL;
}

static LLVMValueRef choose(struct pass_context *ctx, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b)
{
    if (a == b)
        return a;
    return build_select(ctx, LLVMBuildFreeze(ctx->builder, condition, ""), or_zero(ctx, a), or_zero(ctx, b));
}

static LLVMValueRef any_lane(struct pass_context *ctx, const struct shadow *shadow)
{
    LLVMValueRef any = NULL;

    for (unsigned lane = 0; lane < CHECK_MAX_LANES; lane++)
        any = either(ctx, any, shadow->lanes[lane]);
    return any;
}

static const struct shadow *shadow_of(struct checks *c, LLVMValueRef value);

static void shadow_read(struct checks *c, LLVMValueRef read, struct shadow *shadow)
{
    struct pass_context *ctx = c->ctx;
    LLVMValueRef site = const_int(ctx->i32, map_get_number(&c->function.read_sites, read));

    build_before(ctx, LLVMGetNextInstruction(read));

    LLVMValueRef unset = build_answer(c);
    for (unsigned lane = 0; lane < lane_count(LLVMTypeOf(read)); lane++) {
        LLVMValueRef bit = build_op_const(ctx, LLVMAnd, unset, 1u << lane);

        shadow->lanes[lane] = choose(ctx, build_compare_const(ctx, LLVMIntNE, bit, 0), site, NULL);
    }
}

static void shadow_phi(struct checks *c, LLVMValueRef phi, struct shadow *shadow)
{
    struct pass_context *ctx = c->ctx;
    LLVMValueRef chooser = map_get(&c->function.choices, LLVMGetInstructionParent(phi));
    unsigned lanes = lane_count(LLVMTypeOf(phi));

    build_before(ctx, phi);
    for (unsigned lane = 0; lane < lanes; lane++)
        shadow->lanes[lane] = LLVMBuildPhi(ctx->builder, ctx->i32, "");

    struct shadow phis = *shadow;
    for (unsigned lane = 0; chooser && lane < lanes; lane++) {
        build_before(ctx, LLVMGetNextInstruction(chooser));
        shadow->lanes[lane] = either(ctx, phis.lanes[lane], chooser);
    }
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        const struct shadow *incoming = shadow_of(c, LLVMGetIncomingValue(phi, i));

        for (unsigned lane = 0; lane < lanes; lane++)
            LLVMAddIncoming(phis.lanes[lane], (LLVMValueRef[]){or_zero(ctx, incoming->lanes[lane])},
                            (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(phi, i)}, 1);
    }
}

/* One lane of one instruction. The shadows of its operands have been built. */
struct lane {
    struct checks *c;
    LLVMValueRef inst;
    unsigned index;
};

static LLVMValueRef operand_shadow(struct lane l, unsigned operand, unsigned lane)
{
    return shadow_of(l.c, LLVMGetOperand(l.inst, operand))->lanes[lane];
}

static unsigned operand_lanes(struct lane l, unsigned operand)
{
    return MIN(lane_count(LLVMTypeOf(LLVMGetOperand(l.inst, operand))), CHECK_MAX_LANES);
}

static LLVMValueRef index_is(struct lane l, unsigned operand, unsigned lane)
{
    return build_compare_const(l.c->ctx, LLVMIntEQ, LLVMGetOperand(l.inst, operand), lane);
}

static LLVMValueRef shadow_extraction(struct lane l)
{
    LLVMValueRef shadow = NULL;

    for (unsigned lane = 0; lane < operand_lanes(l, 0); lane++)
        shadow = choose(l.c->ctx, index_is(l, 1, lane), operand_shadow(l, 0, lane), shadow);
    return either(l.c->ctx, shadow, operand_shadow(l, 1, 0));
}

static LLVMValueRef shadow_shuffle(struct lane l)
{
    int source = LLVMGetMaskValue(l.inst, l.index);
    unsigned lanes = operand_lanes(l, 0);

    return source < 0 || source >= 2 * (int)lanes ? NULL : operand_shadow(l, source / lanes, source % lanes);
}

/* As in memory, what is partly set counts as set. */
static LLVMValueRef shadow_bit_cast(struct lane l)
{
    unsigned from = operand_lanes(l, 0), to = lane_count(LLVMTypeOf(l.inst)), first = l.index * from / to;
    LLVMValueRef shadow = operand_shadow(l, 0, first);

    for (unsigned lane = first + 1; lane < (l.index + 1) * from / to; lane++)
        shadow = both(l.c->ctx, shadow, operand_shadow(l, 0, lane));
    return shadow;
}

/* An operand does not matter where the other is `absorbing`, as in masking. */
static LLVMValueRef shadow_masking(struct lane l, uint64_t absorbing)
{
    struct pass_context *ctx = l.c->ctx;
    LLVMValueRef shadow = either(ctx, operand_shadow(l, 0, l.index), operand_shadow(l, 1, l.index));

    for (unsigned operand = 0; operand < 2; operand++) {
        LLVMValueRef value = build_get_lane(ctx, LLVMGetOperand(l.inst, operand), l.index);
        LLVMValueRef absorbs = build_compare_const(ctx, LLVMIntEQ, value, absorbing);

        shadow = choose(ctx, absorbs, both(ctx, shadow, operand_shadow(l, operand, l.index)), shadow);
    }
    return shadow;
}

static LLVMValueRef shadow_select(struct lane l)
{
    struct pass_context *ctx = l.c->ctx;
    unsigned lane = operand_lanes(l, 0) > 1 ? l.index : 0;
    LLVMValueRef condition = build_get_lane(ctx, LLVMGetOperand(l.inst, 0), lane);

    return either(ctx, choose(ctx, condition, operand_shadow(l, 1, l.index), operand_shadow(l, 2, l.index)),
                  operand_shadow(l, 0, lane));
}

static LLVMValueRef shadow_arithmetic(struct lane l)
{
    LLVMValueRef shadow = NULL;

    for (int i = 0; i < LLVMGetNumOperands(l.inst); i++) {
        const struct shadow *operand = shadow_of(l.c, LLVMGetOperand(l.inst, i));
        bool is_lanewise = operand_lanes(l, i) == lane_count(LLVMTypeOf(l.inst));

        shadow =
            either(l.c->ctx, shadow, is_lanewise ? operand->lanes[l.index] : any_lane(l.c->ctx, operand));
    }
    return shadow;
}

static LLVMValueRef shadow_lane(struct lane l)
{
    switch (opcode_of(l.inst)) {
    case LLVMExtractElement:
        return shadow_extraction(l);
    case LLVMInsertElement:
        return choose(l.c->ctx, index_is(l, 2, l.index), operand_shadow(l, 1, 0),
                      operand_shadow(l, 0, l.index));
    case LLVMShuffleVector:
        return shadow_shuffle(l);
    case LLVMBitCast:
        return shadow_bit_cast(l);
    case LLVMSelect:
        return shadow_select(l);
    case LLVMAnd:
    case LLVMMul:
        return shadow_masking(l, 0);
    case LLVMOr:
        return shadow_masking(l, UINT64_MAX);
    default:
        return shadow_arithmetic(l);
    }
}

static const struct shadow *shadow_of(struct checks *c, LLVMValueRef value)
{
    static const struct shadow none;
    struct shadow *shadow = map_get(&c->function.shadows, value);

    if (shadow || !map_get(&c->function.suspects, value))
        return shadow ? shadow : &none;
    shadow = arena_new(&c->ctx->scratch, struct shadow);
    if (LLVMIsAPHINode(value)) {
        map_set(&c->ctx->scratch, &c->function.shadows, value, shadow);
        shadow_phi(c, value, shadow);
        return shadow;
    }
    if (map_get(&c->function.read_sites, value)) {
        shadow_read(c, value, shadow);
    } else {
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            shadow_of(c, LLVMGetOperand(value, i));
        if (map_get(&c->function.shadows, value)) /* By way of a loop. */
            return map_get(&c->function.shadows, value);
        build_before(c->ctx, value);
        for (unsigned lane = 0; lane < lane_count(LLVMTypeOf(value)); lane++)
            shadow->lanes[lane] = shadow_lane((struct lane){c, value, lane});
    }
    map_set(&c->ctx->scratch, &c->function.shadows, value, shadow);
    return shadow;
}

LLVMValueRef build_unset_lanes(struct checks *c, LLVMValueRef value, LLVMValueRef before)
{
    struct pass_context *ctx = c->ctx;
    const struct shadow *shadow = shadow_of(c, value);
    LLVMValueRef bits = NULL;

    build_before(ctx, before);
    for (unsigned lane = 0; lane < CHECK_MAX_LANES; lane++) {
        if (shadow->lanes[lane]) {
            LLVMValueRef bit = both(ctx, shadow->lanes[lane], const_int(ctx->i32, 1));

            bits = build_op(ctx, LLVMOr, build_op_const(ctx, LLVMShl, bit, lane), or_zero(ctx, bits));
        }
    }
    return bits;
}

void post_use(struct checks *c, LLVMValueRef value, LLVMValueRef user)
{
    const struct shadow *shadow = shadow_of(c, value);

    build_before(c->ctx, user);

    LLVMValueRef any = any_lane(c->ctx, shadow);
    if (any)
        post(c, add_site_at(c, user, (struct check_site){.kind = CHECK_USE}), (struct event){.value = any});
}

void check_branch(struct checks *c, LLVMValueRef branch)
{
    struct pass_context *ctx = c->ctx;
    LLVMValueRef condition = LLVMGetOperand(branch, 0), variable = map_get(&c->function.choices, branch);

    if (!variable)
        return post_use(c, condition, branch);

    LLVMValueRef shadow = shadow_of(c, condition)->lanes[0];
    build_before(ctx, branch);
    LLVMBuildStore(ctx->builder, either(ctx, LLVMBuildLoad2(ctx->builder, ctx->i32, variable, ""), shadow),
                   variable);
}
