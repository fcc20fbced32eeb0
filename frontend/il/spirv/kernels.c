/* Makes a kernel, described as Clang would, for each entry point. It calls the entry point's function. */
#include "frontend/il/spirv/reader.h"
#include "program/il.h"
#include "llvm/arguments.h"
#include "llvm/images.h"

/* A queue is passed as its memory, and a struct as a pointer to a copy. */
static LLVMTypeRef parameter_type(const struct reader *r, const struct type *type)
{
    if (type->op == SpvOpTypeQueue || is_aggregate(type->llvm))
        return LLVMPointerTypeInContext(r->ctx->llvm,
                                        type->op == SpvOpTypeQueue ? SPACE_GLOBAL : SPACE_PRIVATE);
    return type->llvm;
}

static LLVMValueRef build_argument(struct reader *r, LLVMValueRef kernel, unsigned index,
                                   const struct entry *parameter)
{
    LLVMValueRef value = LLVMGetParam(kernel, index);
    const struct type *type = parameter->type;
    LLVMTypeRef copied = parameter->decorations[BY_VALUE] ? pointee_of(r, type)->llvm
                         : is_aggregate(type->llvm)       ? type->llvm
                                                          : NULL;

    require(r,
            type->op != SpvOpTypeEvent && type->op != SpvOpTypeDeviceEvent &&
                type->op != SpvOpTypeReserveId && type->op != SpvOpTypeSampledImage,
            "a kernel cannot take an event, a reservation or a sampled image");
    if (parameter->name)
        LLVMSetValueName2(value, parameter->name, strlen(parameter->name));
    if (copied) {
        pass_by_value(kernel, index, copied);
    } else if (type->op == SpvOpTypePointer && type->element && type->element->scalars) {
        unsigned alignment =
            MAX(stated_alignment(r, parameter), LLVMABIAlignmentOfType(r->ctx->layout, type->element->llvm));

        /* The driver places local memory by it. */
        if (space_of(value) == SPACE_LOCAL)
            LLVMSetParamAlignment(value, alignment);
    }
    if (is_aggregate(type->llvm))
        return LLVMBuildLoad2(r->builder, type->llvm, value, "");
    return type->op == SpvOpTypeQueue ? build_as_int(r->ctx, value) : value;
}

static const char *type_name(struct reader *r, const struct entry *parameter)
{
    const struct type *type = parameter->type;

    if (type->op == SpvOpTypeQueue)
        return "queue_t";
    if (type->op != SpvOpTypePointer || parameter->decorations[BY_VALUE])
        return "";
    return arena_printf(r->arena, "%s*",
                        type->element ? opencl_type_name(r->ctx, type->element->llvm) : "void");
}

static const char *qualifiers(struct reader *r, const struct entry *parameter)
{
    const uint32_t *const *has = parameter->decorations;
    bool points = parameter->type->op == SpvOpTypePointer && !has[BY_VALUE];

    if (!points)
        return parameter->type->op == SpvOpTypePipe ? "pipe" : "";
    return arena_printf(r->arena, "%s %s %s",
                        has[NO_WRITE] || space_of(parameter->value) == SPACE_CONSTANT ? "const" : "",
                        has[RESTRICT] ? "restrict" : "", has[VOLATILE] ? "volatile" : "");
}

static const char *pipe_access(struct reader *r __attribute__((unused)), const struct entry *parameter)
{
    return parameter->type->op == SpvOpTypePipe ? image_access_names[parameter->type->access] : "";
}

/* describe_arguments fills in what is left empty. */
static void describe_parameters(struct reader *r, LLVMValueRef kernel, const struct entry *function,
                                const char *list,
                                const char *(*describe)(struct reader *r, const struct entry *parameter))
{
    LLVMValueRef *items = arena_array(r->arena, LLVMValueRef, function->type->count);

    for (uint32_t i = 0; i < function->type->count; i++)
        items[i] = metadata_text(r->ctx, describe(r, function->parameters[i]));
    set_function_metadata(r->ctx, kernel, list, items, function->type->count);
}

/* The translator keeps the types of the source, with their signs, as "KERNEL.TYPE,TYPE,". */
static void use_source_types(struct reader *r, LLVMValueRef kernel)
{
    size_t length = strlen(name_of(kernel));

    vec_foreach (text, &r->argument_types) {
        value_list items = {0};

        if (strncmp(*text, name_of(kernel), length) != 0 || (*text)[length] != '.')
            continue;
        for (const char *type = *text + length + 1, *end; (end = strchr(type, ',')); type = end + 1)
            vec_push(r->arena, &items, metadata_text(r->ctx, arena_strndup(r->arena, type, end - type)));
        if (items.count == LLVMCountParams(kernel))
            set_function_metadata(r->ctx, kernel, "kernel_arg_type", items.items, items.count);
        return;
    }
}

static void describe_type_hint(struct reader *r, LLVMValueRef kernel, uint32_t hint)
{
    LLVMContextRef llvm = r->ctx->llvm;
    LLVMTypeRef lanes[] = {r->ctx->i8,
                           int_type(r->ctx, 16),
                           r->ctx->i32,
                           r->ctx->i64,
                           LLVMHalfTypeInContext(llvm),
                           LLVMFloatTypeInContext(llvm),
                           LLVMDoubleTypeInContext(llvm)};
    uint32_t lane = hint & 0xffff, count = hint >> 16;

    require(r, lane < ARRAY_SIZE(lanes) && count <= 16, "a VecTypeHint is invalid");
    set_function_metadata(
        r->ctx, kernel, "vec_type_hint",
        (LLVMValueRef[]){LLVMGetUndef(count > 1 ? LLVMVectorType(lanes[lane], count) : lanes[lane]),
                         const_int(r->ctx->i32, 1)},
        2);
}

static void describe_modes(struct reader *r, LLVMValueRef kernel, const struct entry *function)
{
    static const struct {
        SpvExecutionMode mode;
        const char *name;
        unsigned count;
        bool has_ids;
    } modes[] = {
        {SpvExecutionModeLocalSize, "reqd_work_group_size", 3, false},
        {SpvExecutionModeLocalSizeId, "reqd_work_group_size", 3, true},
        {SpvExecutionModeLocalSizeHint, "work_group_size_hint", 3, false},
        {SpvExecutionModeLocalSizeHintId, "work_group_size_hint", 3, true},
        {SpvExecutionModeSubgroupSize, "intel_reqd_sub_group_size", 1, false},
    };

    for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
        const uint32_t *operands = function->modes[modes[i].mode];
        LLVMValueRef numbers[3];

        if (!operands)
            continue;
        for (unsigned j = 0; j < modes[i].count; j++)
            numbers[j] = const_int(r->ctx->i64,
                                   modes[i].has_ids ? constant_of(r, entry_of(r, operands[j])) : operands[j]);
        set_function_metadata(r->ctx, kernel, modes[i].name, numbers, modes[i].count);
    }
    if (function->modes[SpvExecutionModeVecTypeHint])
        describe_type_hint(r, kernel, *function->modes[SpvExecutionModeVecTypeHint]);
}

/* The translator also exports the function behind a kernel, under the kernel's name. */
static void free_name(struct reader *r, const char *name)
{
    LLVMValueRef namesake = LLVMGetNamedFunction(r->ctx->module, name);

    if (namesake && !LLVMIsDeclaration(namesake) && !is_kernel(namesake)) {
        LLVMSetValueName2(namesake, arena_printf(r->arena, "%%%s", name), strlen(name) + 1);
        LLVMSetLinkage(namesake, LLVMInternalLinkage);
    }
}

static void add_kernel(struct reader *r, const struct entry *function, const char *name)
{
    struct pass_context *ctx = r->ctx;
    uint32_t count = function->type->count;
    LLVMTypeRef *types = arena_array(r->arena, LLVMTypeRef, count);
    LLVMValueRef *arguments = arena_array(r->arena, LLVMValueRef, count);

    for (uint32_t i = 0; i < count; i++)
        types[i] = parameter_type(r, function->parameters[i]->type);
    free_name(r, name);

    LLVMValueRef kernel = LLVMAddFunction(
        ctx->module, name, LLVMFunctionType(LLVMVoidTypeInContext(ctx->llvm), types, count, false));
    if (strcmp(name_of(kernel), name) != 0 || strncmp(name, "llvm.", strlen("llvm.")) == 0)
        fail(r, "the kernel's name '%s' is taken", name);
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    LLVMPositionBuilderAtEnd(r->builder, LLVMAppendBasicBlockInContext(ctx->llvm, kernel, ""));
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = build_argument(r, kernel, i, function->parameters[i]);
    build_call_of(ctx, function->value, arguments);
    LLVMBuildRetVoid(r->builder);

    describe_parameters(r, kernel, function, "kernel_arg_type", type_name);
    describe_parameters(r, kernel, function, "kernel_arg_base_type", type_name);
    describe_parameters(r, kernel, function, "kernel_arg_type_qual", qualifiers);
    describe_parameters(r, kernel, function, "kernel_arg_access_qual", pipe_access);
    use_source_types(r, kernel);
    describe_modes(r, kernel, function);
    if (!ctx->options->uniform_groups)
        allow_uneven_groups(ctx, kernel);
}

static void check_specialisations(struct reader *r)
{
    size_t size = (r->module_end - r->module) * sizeof(uint32_t);

    vec_foreach (constant, &r->ctx->options->spec_constants)
        if (!spirv_constant_size(r->module, size, constant->id))
            fail(r, "the module has no specialisation constant %u", constant->id);
}

/* A block gets its kernel from lower_launches. The translator's entry point only shares the block's name. */
static bool is_block(const struct reader *r, const struct entry_point *point)
{
    LLVMValueRef namesake = LLVMGetNamedFunction(r->ctx->module, point->name);

    return map_get(&r->blocks, point->function->value) || (namesake && map_get(&r->blocks, namesake));
}

void add_kernels(struct reader *r)
{
    check_specialisations(r);
    vec_foreach (point, &r->entry_points) {
        if (point->function->op != SpvOpFunction || point->function->type->element->op != SpvOpTypeVoid)
            fail(r, "the entry point '%s' is not a function without a result", point->name);
        if (!is_block(r, point))
            add_kernel(r, point->function, point->name);
    }
}
