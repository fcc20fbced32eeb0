/* Joins what split_accesses has taken apart, less the lanes that nothing reads, and its neighbours in the
 * block: bytes into dwords, dwords into vectors. It goes by the alignment that the source states. Gen IR
 * merges what unrolling and shared addresses bring together later.
 *
 * Accesses with the same base gather in a group until something comes that they may not pass. A merged load
 * takes the place of the first load in it, a merged store that of the last store. */
#include <CL/cl.h>
#include <stdlib.h>

#include "passes/common/address.h"
#include "passes/common/pipeline.h"
#include "passes/common/provenance.h"
#include "llvm/build.h"

/* These bound the work for each access. */
enum { MAX_OPEN_GROUPS = 24, MAX_MEMBERS = 64 };

struct range {
    int64_t start, end;
};

struct member {
    LLVMValueRef inst;
    struct range range;
    unsigned position, alignment;
};

struct group {
    struct address base;
    bool stores, is_invariant;
    VEC(struct member) members;
    struct range extent;
    struct range overwritten; /* Since a group of loads began. */
};

struct merger {
    struct pass_context *ctx;
    VEC(struct group *) open, all;
    unsigned invariant_kind, position;
};

static bool overlap(struct range a, struct range b)
{
    return a.start < b.end && b.start < a.end;
}

static struct range hull(struct range a, struct range b)
{
    return a.start == a.end ? b : (struct range){MIN(a.start, b.start), MAX(a.end, b.end)};
}

static bool is_restricted(const struct pass_context *ctx, unsigned space)
{
    return space >= LEGAL_ARG &&
           ctx->kernel->args[space - LEGAL_ARG].qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT;
}

static bool may_alias(const struct pass_context *ctx, unsigned a, unsigned b)
{
    return ir_spaces_overlap(ir_space_of(a), ir_space_of(b), is_restricted(ctx, a) || is_restricted(ctx, b));
}

static bool touches(const struct group *group, struct range range)
{
    vec_foreach (member, &group->members)
        if (overlap(member->range, range))
            return true;
    return false;
}

/* Whether `group` can still grow once the access that `next` describes has passed. */
static bool survives(const struct merger *merger, const struct group *group, const struct group *next)
{
    bool same = same_base(&group->base, &next->base);

    if (!group->stores && !next->stores)
        return !same || !overlap(group->overwritten, next->extent);
    if (group->is_invariant || next->is_invariant)
        return true;
    if (!same)
        return !may_alias(merger->ctx, group->base.space, next->base.space);
    return !group->stores || !touches(group, next->extent);
}

/* Returns the open group that `next` can join, if there is one. */
static struct group *close_groups(struct merger *merger, const struct group *next)
{
    struct group *match = NULL;
    uint32_t kept = 0;

    for (uint32_t i = merger->open.count == MAX_OPEN_GROUPS; i < merger->open.count; i++) {
        struct group *group = merger->open.items[i];

        if (group->members.count == MAX_MEMBERS || !survives(merger, group, next))
            continue;
        merger->open.items[kept++] = group;
        if (group->stores == next->stores && group->is_invariant == next->is_invariant &&
            same_base(&group->base, &next->base))
            match = group;
    }
    merger->open.count = kept;
    return match;
}

static void add_access(struct merger *merger, LLVMValueRef inst)
{
    struct arena *scratch = &merger->ctx->scratch;
    struct group next = {
        .base = analyse_address(access_of(inst).pointer),
        .stores = opcode_of(inst) == LLVMStore,
        .is_invariant = LLVMGetMetadata(inst, merger->invariant_kind),
    };
    unsigned bytes = int_width(accessed_type(inst)) / 8;

    next.extent = (struct range){next.base.offset, next.base.offset + bytes};

    struct group *group = close_groups(merger, &next);
    if (!group) {
        group = arena_copy(scratch, &next, sizeof(next));
        vec_push(scratch, &merger->open, group);
        vec_push(scratch, &merger->all, group);
    }
    vec_push(scratch, &group->members, {inst, next.extent, merger->position++, LLVMGetAlignment(inst)});
    group->extent = hull(group->extent, next.extent);

    /* Any earlier store of the group may come down to here. */
    vec_foreach (other, &merger->open)
        if (group->stores && same_base(&(*other)->base, &group->base))
            (*other)->overwritten = hull((*other)->overwritten, group->extent);
}

/* Members of a group that become one access. */
struct run {
    const struct member *first, *end;
    unsigned bytes, alignment;
};

/* Loads may leave gaps inside, but no access grows past its ends. */
static bool fill_run(const struct group *group, struct run *run)
{
    int64_t start = run->first->range.start, end = start + run->bytes, reached = start;

    for (run->end = run->first; run->end <= &vec_last(&group->members) && run->end->range.start < end;
         run->end++) {
        struct range range = run->end->range;

        if ((group->stores && range.start != reached) ||
            (range.start - start) / 4 != (range.end - 1 - start) / 4)
            return false;
        reached = MAX(reached, range.end);
    }
    return reached == end && run->end - run->first > 1;
}

static bool find_run(const struct group *group, struct run *run)
{
    static const unsigned sizes[] = {IR_MAX_ACCESS_BYTES, 12, 8, 4, 2};

    run->alignment = 1;
    vec_foreach (member, &group->members)
        run->alignment = MAX(run->alignment,
                             alignment_at(member->alignment, run->first->range.start - member->range.start));
    for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
        run->bytes = sizes[i];
        if ((run->bytes <= 4 || run->alignment >= 4) && fill_run(group, run))
            return true;
    }
    return false;
}

/* Also moves the builder to where the merged access goes. */
static struct access build_run_access(struct pass_context *ctx, const struct group *group,
                                      const struct run *run)
{
    const struct member *place = run->first;

    for (const struct member *member = run->first; member < run->end; member++)
        if ((member->position > place->position) == group->stores)
            place = member;
    build_before(ctx, place->inst);

    const struct member *known = group->stores ? run->first : place;
    LLVMValueRef address = LLVMGetOperand(access_of(known->inst).pointer, 0);
    address = build_op_const(ctx, LLVMAdd, address, run->first->range.start - known->range.start);
    return (struct access){build_pointer(ctx, address, group->base.space), run->alignment, false};
}

static LLVMTypeRef run_type(struct pass_context *ctx, const struct run *run)
{
    return run->bytes > 4 ? LLVMVectorType(ctx->i32, run->bytes / 4) : int_type(ctx, run->bytes * 8);
}

static void merge_loads(struct merger *merger, const struct run *run, struct access access)
{
    struct pass_context *ctx = merger->ctx;
    LLVMValueRef load = build_load(ctx, run_type(ctx, run), access);

    LLVMSetMetadata(load, merger->invariant_kind, LLVMGetMetadata(run->first->inst, merger->invariant_kind));
    for (const struct member *member = run->first; member < run->end; member++) {
        unsigned offset = member->range.start - run->first->range.start;
        LLVMValueRef bits =
            build_op_const(ctx, LLVMLShr, build_get_lane(ctx, load, offset / 4), offset % 4 * 8);

        LLVMReplaceAllUsesWith(member->inst, build_resize(ctx, bits, LLVMTypeOf(member->inst), false));
    }
}

static void merge_stores(struct pass_context *ctx, const struct run *run, struct access access)
{
    LLVMValueRef value = LLVMGetPoison(run_type(ctx, run)), dword = NULL;
    LLVMTypeRef dword_type = lane_type(LLVMTypeOf(value));

    for (const struct member *member = run->first; member < run->end; member++) {
        unsigned offset = member->range.start - run->first->range.start;
        LLVMValueRef piece = LLVMGetOperand(member->inst, 0);

        /* An undefined piece must not spoil its neighbours. */
        piece = LLVMIsUndef(piece) ? LLVMConstNull(dword_type) : build_resize(ctx, piece, dword_type, false);
        dword = offset % 4 ? build_op(ctx, LLVMOr, dword, build_op_const(ctx, LLVMShl, piece, offset % 4 * 8))
                           : piece;
        if (member + 1 == run->end || (member->range.end - run->first->range.start) % 4 == 0)
            value = build_set_lane(ctx, value, offset / 4, dword);
    }
    build_store(ctx, value, access);
}

static void erase_access(LLVMValueRef inst)
{
    LLVMValueRef pointer = access_of(inst).pointer;

    LLVMInstructionEraseFromParent(inst);
    if (!LLVMGetFirstUse(pointer))
        LLVMInstructionEraseFromParent(pointer);
}

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;

    if (a->range.start != b->range.start)
        return a->range.start < b->range.start ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

static void merge_group(struct merger *merger, struct group *group)
{
    qsort(group->members.items, group->members.count, sizeof(struct member), compare_members);
    for (struct run run = {.first = group->members.items}; run.first < &vec_last(&group->members);) {
        if (!find_run(group, &run)) {
            run.first++;
            continue;
        }
        struct access access = build_run_access(merger->ctx, group, &run);
        if (group->stores)
            merge_stores(merger->ctx, &run, access);
        else
            merge_loads(merger, &run, access);
        for (; run.first < run.end; run.first++)
            erase_access(run.first->inst);
    }
}

void merge_accesses(struct pass_context *ctx)
{
    struct merger merger = {.ctx = ctx, .invariant_kind = metadata_kind(ctx, "invariant.load")};

    foreach_block (block, ctx->function) {
        foreach_inst (inst, block) {
            if ((opcode_of(inst) == LLVMLoad || opcode_of(inst) == LLVMStore) && !LLVMGetVolatile(inst))
                add_access(&merger, inst);
            else if (has_effect(inst)) /* The branch at the end too. */
                merger.open.count = 0;
        }
    }
    vec_foreach (group, &merger.all)
        merge_group(&merger, *group);
}
