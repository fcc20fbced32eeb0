/* With -g: lists the source files, and makes each instruction's line a position, which also names its file.
 */
#include <llvm-c/DebugInfo.h>

#include "passes/common/pipeline.h"
#include "llvm/query.h"

struct sources {
    struct map numbers; /* Of LLVM's files, plus 1. */
    VEC(struct cruller_source) list;
};

static bool has_lines(const struct pass_context *ctx)
{
    return LLVMGetNamedMetadataNumOperands(ctx->module, "llvm.dbg.cu");
}

static struct cruller_source copy_source(struct arena *arena, LLVMMetadataRef file)
{
    static const char mark[] = "\xef\xbb\xbf";
    unsigned name_length, text_length;
    const char *name = LLVMDIFileGetFilename(file, &name_length),
               *text = LLVMDIFileGetSource(file, &text_length);

    text = arena_strndup(arena, text_length ? text : "", text_length);
    return (struct cruller_source){arena_strndup(arena, name_length ? name : "", name_length),
                                   strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text};
}

static uint32_t number_of(struct pass_context *ctx, struct sources *sources, LLVMMetadataRef file)
{
    if (!map_get(&sources->numbers, file)) {
        vec_push(ctx->arena, &sources->list, copy_source(ctx->arena, file));
        map_set_number(ctx, &sources->numbers, file, sources->list.count);
    }
    return map_get_number(&sources->numbers, file) - 1;
}

static void give_position(struct pass_context *ctx, struct sources *sources, LLVMValueRef inst)
{
    LLVMMetadataRef place = LLVMInstructionGetDebugLoc(inst);

    if (!place)
        return;

    LLVMMetadataRef scope = LLVMDILocationGetScope(place), file = LLVMDIScopeGetFile(scope);
    uint32_t position = file ? pack_position(number_of(ctx, sources, file), LLVMDILocationGetLine(place)) : 0;
    LLVMInstructionSetDebugLoc(inst, LLVMDIBuilderCreateDebugLocation(ctx->llvm, position, 0, scope, NULL));
}

/* Clang notes where each loop is among its hints, and LLVM treats a branch with any hints more gently. */
static void drop_empty_hints(struct pass_context *ctx, LLVMValueRef branch)
{
    unsigned kind = metadata_kind(ctx, "llvm.loop");
    LLVMValueRef hints = LLVMGetMetadata(branch, kind);

    for (int i = 1; hints && i < LLVMGetNumOperands(hints); i++)
        if (LLVMGetMetadataKind(LLVMValueAsMetadata(LLVMGetOperand(hints, i))) != LLVMDILocationMetadataKind)
            return;
    LLVMSetMetadata(branch, kind, NULL);
}

void describe_sources(struct pass_context *ctx)
{
    struct sources sources = {0};

    if (!has_lines(ctx))
        return;
    foreach_function (function, ctx->module) {
        foreach_block (block, function) {
            foreach_inst (inst, block)
                give_position(ctx, &sources, inst);
            drop_empty_hints(ctx, LLVMGetBasicBlockTerminator(block));
        }
    }
    ctx->program->sources = sources.list.items;
    ctx->program->source_count = sources.list.count;
}

static bool has_position(LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMGetDebugLocLine(value);
}

/* LLVM takes the line from what it hoists or merges. Such code is there for its users. */
void complete_positions(struct pass_context *ctx)
{
    if (!has_lines(ctx))
        return;

    value_list instructions = instructions_in_order(ctx);
    for (uint32_t i = instructions.count; i-- > 0;) {
        LLVMValueRef inst = instructions.items[i];

        foreach_use (use, inst)
            if (!has_position(inst) && has_position(LLVMGetUser(use)))
                LLVMInstructionSetDebugLoc(inst, LLVMInstructionGetDebugLoc(LLVMGetUser(use)));
    }

    LLVMMetadataRef last = NULL;
    vec_foreach (inst, &instructions) {
        if (!has_position(*inst))
            LLVMInstructionSetDebugLoc(*inst, last);
        last = LLVMInstructionGetDebugLoc(*inst);
    }
}
