/* An access is judged against the variable or argument from which its pointer was derived, so that one which
 * lands in a neighbour is still a fault. */
#include "passes/check/checks.h"

static LLVMValueRef strip_offsets(LLVMValueRef pointer)
{
    for (;; pointer = LLVMGetOperand(pointer, 0)) {
        LLVMOpcode opcode = LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : opcode_of(pointer);

        if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast && opcode != LLVMBitCast)
            return pointer;
    }
}

/* Clang names a local variable KERNEL.NAME, and inlining makes NAME.i of a private one. */
static uint32_t site_of_variable(struct checks *c, LLVMValueRef variable, LLVMTypeRef type)
{
    if (!map_get(&c->variables, variable)) {
        const char *name = name_of(variable);
        bool is_global = LLVMIsAGlobalVariable(variable);

        if (is_global && strchr(name, '.'))
            name = strchr(name, '.') + 1;

        struct check_site site = {
            .kind = is_global && LLVMIsGlobalConstant(variable) ? CHECK_DECLARE_CONSTANT : CHECK_DECLARE,
            .size = LLVMABISizeOfType(c->ctx->layout, type),
            .text = add_text(c, name, strcspn(name, ".")),
        };
        map_set_number(c->ctx, &c->variables, variable, add_site(c, site));
    }
    return map_get_number(&c->variables, variable);
}

static void declare(struct checks *c, LLVMValueRef variable, LLVMTypeRef type, LLVMValueRef before)
{
    build_before(c->ctx, before);
    post(c, site_of_variable(c, variable, type), (struct event){.address = build_number(c->ctx, variable)});
    map_set_number(c->ctx, &c->function.declared, variable, 1);
}

static void declare_global(struct checks *c, LLVMValueRef variable)
{
    if (!map_get(&c->function.declared, variable))
        declare(c, variable, LLVMGlobalGetValueType(variable), c->function.body);
}

static void declare_locals_in(struct checks *c, LLVMValueRef user)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);

        if (LLVMIsAGlobalVariable(operand) && space_of(operand) == SPACE_LOCAL)
            declare_global(c, operand);
        else if (LLVMIsAConstantExpr(operand))
            declare_locals_in(c, operand);
    }
}

/* The variable of an inlined function starts afresh at each call. */
static void declare_private(struct checks *c, LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    LLVMValueRef count = LLVMIsAConstantInt(LLVMGetOperand(variable, 0));

    if (count && LLVMConstIntGetZExtValue(count) != 1)
        type = LLVMArrayType2(type, LLVMConstIntGetZExtValue(count));
    foreach_use (use, variable)
        if (is_llvm_intrinsic(callee_of(LLVMGetUser(use)), "lifetime.start"))
            declare(c, variable, type, LLVMGetNextInstruction(LLVMGetUser(use)));
    if (!map_get(&c->function.declared, variable))
        declare(c, variable, type, LLVMGetNextInstruction(variable));
}

static void declare_copied_parameter(struct checks *c, LLVMValueRef parameter, LLVMTypeRef type)
{
    declare(c, parameter, type, c->function.body);

    uint32_t variable = site_of_variable(c, parameter, type);
    struct check_site write = {.kind = CHECK_WRITE,
                               .lanes = 1,
                               .used_lanes = 1,
                               .size = c->sites.items[variable].size,
                               .region = variable};
    post(c, add_site(c, write), (struct event){.address = build_number(c->ctx, parameter)});
}

void declare_variables(struct checks *c, const value_list *instructions)
{
    for (unsigned i = 0; i < LLVMCountParams(c->ctx->function); i++) {
        LLVMAttributeRef by_value = get_attribute(c->ctx->function, i + 1, "byval");

        if (by_value)
            declare_copied_parameter(c, LLVMGetParam(c->ctx->function, i),
                                     LLVMGetTypeAttributeValue(by_value));
    }
    vec_foreach (inst, instructions) {
        declare_locals_in(c, *inst);
        if (LLVMIsAAllocaInst(*inst))
            declare_private(c, *inst);
        else if (opcode_of(*inst) == LLVMGetElementPtr)
            LLVMSetIsInBounds(*inst, false); /* An address outside its variable has to stay a number. */
    }
}

static bool is_merge(LLVMValueRef pointer)
{
    return opcode_of(pointer) == LLVMPHI || opcode_of(pointer) == LLVMSelect;
}

/* NULL if there are several. */
static LLVMValueRef only_root(struct checks *c, LLVMValueRef pointer)
{
    struct map seen = {0};
    value_list pending = {0};
    LLVMValueRef root = NULL;

    for (;; pointer = vec_pop(&pending)) {
        pointer = strip_offsets(pointer);
        if (!is_merge(pointer)) {
            if (root && root != pointer)
                return NULL;
            root = pointer;
        } else if (!map_get(&seen, pointer)) {
            map_set_number(c->ctx, &seen, pointer, 1);
            for (int i = opcode_of(pointer) == LLVMSelect; i < LLVMGetNumOperands(pointer); i++)
                vec_push(&c->ctx->scratch, &pending, LLVMGetOperand(pointer, i));
        }
        if (!pending.count)
            return root;
    }
}

static LLVMValueRef base_of(struct checks *c, LLVMValueRef pointer);

static void merge_bases(struct checks *c, LLVMValueRef phi)
{
    build_before(c->ctx, phi);

    LLVMValueRef base = LLVMBuildPhi(c->ctx->builder, c->ctx->i64, "");
    map_set(&c->ctx->scratch, &c->function.bases, phi, base);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        LLVMAddIncoming(base, (LLVMValueRef[]){base_of(c, LLVMGetIncomingValue(phi, i))},
                        (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(phi, i)}, 1);
}

static LLVMValueRef build_base(struct checks *c, LLVMValueRef root)
{
    if (opcode_of(root) == LLVMSelect) {
        LLVMValueRef first = base_of(c, LLVMGetOperand(root, 1)),
                     second = base_of(c, LLVMGetOperand(root, 2));

        build_before(c->ctx, root);
        return build_select(c->ctx, LLVMGetOperand(root, 0), first, second);
    }
    if (LLVMIsAGlobalVariable(root))
        declare_global(c, root);
    build_before(c->ctx, LLVMGetNextInstruction(LLVMIsAInstruction(root) ? root : c->function.mailbox));
    return build_number(c->ctx, root);
}

static LLVMValueRef base_of(struct checks *c, LLVMValueRef pointer)
{
    LLVMValueRef root = strip_offsets(pointer);

    if (!map_get(&c->function.bases, root)) {
        if (opcode_of(root) == LLVMPHI)
            merge_bases(c, root);
        else
            map_set(&c->ctx->scratch, &c->function.bases, root, build_base(c, root));
    }
    return map_get(&c->function.bases, root);
}

static uint32_t region_of(struct checks *c, LLVMValueRef root)
{
    const struct cruller_kernel *kernel = c->ctx->kernel;

    if (LLVMIsAGlobalVariable(root))
        declare_global(c, root);
    for (unsigned i = 0; kernel && LLVMIsAArgument(root) && i < kernel->arg_count; i++) {
        enum cruller_arg_kind kind = kernel->args[i].kind;

        if (root == LLVMGetParam(c->ctx->function, i) &&
            (kind == CRULLER_ARG_GLOBAL || kind == CRULLER_ARG_CONSTANT || kind == CRULLER_ARG_LOCAL))
            return CHECK_ARGUMENT + i;
    }
    return map_get_number(&c->variables, root);
}

struct origin origin_of(struct checks *c, LLVMValueRef pointer)
{
    LLVMValueRef root = only_root(c, pointer);
    unsigned space = space_of(root && space_of(pointer) == SPACE_GENERIC ? root : pointer);
    struct origin origin = {
        .region = root ? region_of(c, root) : 0,
        .is_libocls = root && is_gen_intrinsic(callee_of(root), "local_"),
        .is_global = space == SPACE_GLOBAL || space == SPACE_CONSTANT,
    };

    if (!origin.region && !origin.is_libocls)
        origin.base = base_of(c, pointer);
    return origin;
}
