/* What comes before the types: capabilities, entry points, names and decorations. */
#include "frontend/il/spirv/reader.h"

READER(read_capability)
{
#define X(name) SpvCapability##name
    static const SpvCapability supported[] = {
        X(Addresses),
        X(Linkage),
        X(Kernel),
        X(Vector16),
        X(Float16Buffer),
        X(Float16),
        X(Float64),
        X(Int64),
        X(Int64Atomics),
        X(ImageBasic),
        X(ImageReadWrite),
        X(Groups),
        X(LiteralSampler),
        X(Int16),
        X(GenericPointer),
        X(Int8),
        X(Sampled1D),
        X(Image1D),
        X(SampledBuffer),
        X(ImageBuffer),
        X(Pipes),
        X(DeviceEnqueue),
        X(SubgroupDispatch),
        X(GroupNonUniform),
        X(GroupNonUniformVote),
        X(GroupNonUniformArithmetic),
        X(GroupNonUniformBallot),
        X(GroupNonUniformShuffle),
        X(GroupNonUniformShuffleRelative),
        X(GroupNonUniformClustered),
        X(GroupNonUniformRotateKHR),
        X(SubgroupShuffleINTEL),
        X(SubgroupBufferBlockIOINTEL),
        X(SubgroupImageBlockIOINTEL),
        X(SubgroupImageMediaBlockIOINTEL),
        X(ExpectAssumeKHR),
        X(BitInstructions),
        X(DotProduct),
        X(DotProductInput4x8Bit),
        X(DotProductInput4x8BitPacked),
    };
#undef X
    uint32_t capability = take_word(r);

    for (size_t i = 0; i < ARRAY_SIZE(supported); i++)
        if (supported[i] == capability)
            return NULL;
    fail_unsupported(r, "capability", spirv_capabilities, capability);
}

READER(read_extension)
{
    static const char *const supported[] = {
        "SPV_KHR_no_integer_wrap_decoration",
        "SPV_KHR_linkonce_odr",
        "SPV_KHR_expect_assume",
        "SPV_KHR_non_semantic_info",
        "SPV_KHR_bit_instructions",
        "SPV_KHR_integer_dot_product",
        "SPV_KHR_subgroup_rotate",
        "SPV_INTEL_subgroups",
        "SPV_INTEL_media_block_io",
    };
    const char *name = take_string(r);

    for (size_t i = 0; i < ARRAY_SIZE(supported); i++)
        if (strcmp(supported[i], name) == 0)
            return NULL;
    fail(r, "the extension %s is not supported", name);
}

READER(read_memory_model)
{
    uint32_t addressing = take_word(r), model = take_word(r);

    if (addressing != SpvAddressingModelPhysical64)
        fail_unsupported(r, "addressing model", spirv_addressing_models, addressing);
    if (model != SpvMemoryModelOpenCL)
        fail_unsupported(r, "memory model", spirv_memory_models, model);
    r->has_memory_model = true;
    return NULL;
}

READER(read_entry_point)
{
    uint32_t model = take_word(r);
    struct entry *function = take_id(r);
    const char *name = take_string(r);

    if (model != SpvExecutionModelKernel)
        fail_unsupported(r, "execution model", spirv_execution_models, model);
    vec_push(r->arena, &r->entry_points, {function, name});
    return ignore(r, rule);
}

/* Gives them, having checked that they are there. */
static const uint32_t *take_words(struct reader *r, unsigned count)
{
    const uint32_t *first = r->next;

    while (count--)
        take_word(r);
    return first;
}

READER(read_execution_mode)
{
    struct entry *function = take_id(r);
    uint32_t mode = take_word(r);

    switch (mode) {
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId:
    case SpvExecutionModeLocalSizeHint:
    case SpvExecutionModeLocalSizeHintId:
        function->modes[mode] = take_words(r, 3);
        return NULL;
    case SpvExecutionModeVecTypeHint:
    case SpvExecutionModeSubgroupSize:
        function->modes[mode] = take_words(r, 1);
        return NULL;
    case SpvExecutionModeContractionOff:
        r->forbids_contraction = true;
        return NULL;
    default:
        fail_unsupported(r, "execution mode", spirv_execution_modes, mode);
    }
}

READER(read_name)
{
    struct entry *entry = take_id(r);

    entry->name = take_string(r);
    return NULL;
}

READER(read_string)
{
    static const char prefix[] = "kernel_arg_type.";
    const char *text = take_string(r);

    if (strncmp(text, prefix, strlen(prefix)) == 0)
        vec_push(r->arena, &r->argument_types, text + strlen(prefix));
    return NULL;
}

static void decorate_parameter(struct reader *r, struct entry *target)
{
    uint32_t attribute = take_word(r);

    if (attribute == SpvFunctionParameterAttributeByVal)
        target->decorations[BY_VALUE] = r->next;
    else if (attribute == SpvFunctionParameterAttributeNoAlias)
        target->decorations[RESTRICT] = r->next;
    else if (attribute == SpvFunctionParameterAttributeNoWrite)
        target->decorations[NO_WRITE] = r->next;
}

/* The others are promises that nothing depends on, or need a capability that has been refused. */
READER(read_decoration)
{
    static const struct {
        SpvDecoration number;
        unsigned operand_count;
    } known[] = {
        [SPEC_ID] = {SpvDecorationSpecId, 1},
        [BUILT_IN] = {SpvDecorationBuiltIn, 1},
        [ALIGNMENT] = {SpvDecorationAlignment, 1},
        [ALIGNMENT_ID] = {SpvDecorationAlignmentId, 1},
        [ROUNDING] = {SpvDecorationFPRoundingMode, 1},
        [FAST_MATH] = {SpvDecorationFPFastMathMode, 1},
        [LINKAGE] = {SpvDecorationLinkageAttributes, 0},
        [PACKED] = {SpvDecorationCPacked, 0},
        [CONSTANT] = {SpvDecorationConstant, 0},
        [VOLATILE] = {SpvDecorationVolatile, 0},
        [RESTRICT] = {SpvDecorationRestrict, 0},
        [SATURATED] = {SpvDecorationSaturatedConversion, 0},
        [NO_SIGNED_WRAP] = {SpvDecorationNoSignedWrap, 0},
        [NO_UNSIGNED_WRAP] = {SpvDecorationNoUnsignedWrap, 0},
    };
    struct entry *target = take_id(r);
    uint32_t number = take_word(r);

    require(r, !r->has_declared_functions, "decorations must come before the functions");
    for (size_t i = 0; i < ARRAY_SIZE(known); i++)
        if (known[i].number == number)
            target->decorations[i] = take_words(r, known[i].operand_count);
    if (number == SpvDecorationFuncParamAttr)
        decorate_parameter(r, target);
    if (number == SpvDecorationLinkageAttributes) {
        take_string(r);
        take_word(r);
    }
    return ignore(r, rule);
}

READER(read_group_decoration)
{
    const struct entry *group = take_id(r);

    require(r, group->op == SpvOpDecorationGroup, "the first operand is not a decoration group");
    while (has_more(r)) {
        struct entry *target = take_id(r);

        for (size_t i = 0; i < DECORATION_COUNT; i++)
            if (group->decorations[i])
                target->decorations[i] = group->decorations[i];
    }
    return NULL;
}

bool has_linkage(const struct entry *entry, SpvLinkageType type)
{
    const uint32_t *operands = entry->decorations[LINKAGE];

    return operands && operands[strlen((const char *)operands) / sizeof(uint32_t) + 1] == type;
}

const char *symbol_name(struct reader *r, const struct entry *entry, LLVMLinkage *linkage)
{
    const char *name = (const char *)entry->decorations[LINKAGE];

    /* The sign keeps it from being taken for a built-in. */
    if (!name) {
        *linkage = LLVMInternalLinkage;
        return entry->name ? arena_printf(r->arena, "%%%s", entry->name)
                           : arena_printf(r->arena, "%%%u", entry->id);
    }
    if (strncmp(name, "llvm.", strlen("llvm.")) == 0)
        fail(r, "the name '%s' is reserved", name);
    *linkage = has_linkage(entry, SpvLinkageTypeLinkOnceODR) ? LLVMWeakODRLinkage : LLVMExternalLinkage;
    return name;
}

const struct rule annotation_rules[] = {
    RULE(Capability, IN_MODULE, read_capability),
    RULE(Extension, IN_MODULE, read_extension),
    RULE(MemoryModel, IN_MODULE, read_memory_model),
    RULE(EntryPoint, IN_MODULE, read_entry_point),
    RULE(ExecutionMode, IN_MODULE, read_execution_mode),
    RULE(ExecutionModeId, IN_MODULE, read_execution_mode),
    RULE(Name, IN_MODULE, read_name),
    RULE(String, IN_MODULE | HAS_ID, read_string),
    RULE(Decorate, IN_MODULE, read_decoration),
    RULE(DecorateId, IN_MODULE, read_decoration),
    RULE(DecorationGroup, IN_MODULE | HAS_ID, ignore),
    RULE(GroupDecorate, IN_MODULE, read_group_decoration),
    RULE(DecorateString, IN_MODULE, ignore),
    RULE(MemberDecorate, IN_MODULE, ignore),
    RULE(MemberDecorateString, IN_MODULE, ignore),
    RULE(GroupMemberDecorate, IN_MODULE, ignore),
    RULE(MemberName, IN_MODULE, ignore),
    RULE(Source, IN_MODULE, ignore),
    RULE(SourceContinued, IN_MODULE, ignore),
    RULE(SourceExtension, IN_MODULE, ignore),
    RULE(ModuleProcessed, IN_MODULE, ignore),
    RULE(Nop, ANYWHERE, ignore),
    RULE(Line, ANYWHERE, ignore),
    RULE(NoLine, ANYWHERE, ignore),
    {0},
};
