#include "frontend/objects.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>

#include "llvm/position.h"
#include "llvm/shim.h"

/* Named metadata with the math options of each compilation. LLVM's linker joins the lists. */
static const char math_list[] = "cruller.math";

/* Named metadata with an operand for each compilation that has lines only for the errors of a later link. */
static const char unasked_lines[] = "cruller.unasked_lines";

static unsigned count_units_with_lines(LLVMModuleRef module)
{
    return LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu");
}

void object_write(LLVMModuleRef module, const struct build_options *options, struct cruller_result *result)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef math = LLVMConstInt(LLVMInt32TypeInContext(context), options->math, false);

    /* A library has the records of its objects. */
    if (!LLVMGetNamedMetadataNumOperands(module, math_list)) {
        LLVMAddNamedMetadataOperand(module, math_list, LLVMMDNodeInContext(context, &math, 1));
        if (count_units_with_lines(module) && !options->keeps_lines)
            LLVMAddNamedMetadataOperand(module, unasked_lines, LLVMMDNodeInContext(context, NULL, 0));
    }

    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    result->output_size = LLVMGetBufferSize(bitcode);
    result->output = malloc(result->output_size);
    if (result->output)
        memcpy(result->output, LLVMGetBufferStart(bitcode), result->output_size);
    LLVMDisposeMemoryBuffer(bitcode);
}

/* A liberty needs the consent of every object; a demand for accuracy holds for all. */
static unsigned common_math(LLVMModuleRef module)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(module, math_list), in_all = ~0u, in_any = 0;
    LLVMValueRef *nodes = count ? calloc(count, sizeof(*nodes)) : NULL;

    if (!nodes)
        return MATH_ROUNDED_DIVIDE_SQRT;
    LLVMGetNamedMetadataOperands(module, math_list, nodes);
    for (unsigned i = 0; i < count; i++) {
        unsigned math = LLVMConstIntGetZExtValue(LLVMGetOperand(nodes[i], 0));

        in_all &= math;
        in_any |= math;
    }
    free(nodes);
    return in_all | (in_any & MATH_ROUNDED_DIVIDE_SQRT);
}

static LLVMModuleRef read_object(LLVMContextRef context, const struct cruller_file *object)
{
    LLVMMemoryBufferRef bitcode =
        LLVMCreateMemoryBufferWithMemoryRange(object->data, object->size, "", false);
    LLVMModuleRef module = NULL;

    LLVMParseBitcodeInContext2(context, bitcode, &module);
    LLVMDisposeMemoryBuffer(bitcode);
    return module;
}

static bool is_strong_definition(LLVMValueRef global)
{
    return global && !LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage;
}

/* LLVM's linker would refuse it too, but without a line. */
static bool is_defined_once(LLVMModuleRef linked, LLVMValueRef global, struct arena *arena, struct text *log)
{
    const char *symbol = LLVMGetValueName2(global, &(size_t){0});
    LLVMValueRef function = LLVMGetNamedFunction(linked, symbol);
    LLVMValueRef first = function ? function : LLVMGetNamedGlobal(linked, symbol);

    if (!is_strong_definition(global) || !is_strong_definition(first))
        return true;

    char *name = shim_demangle(symbol);
    text_printf(log, "%serror: '%s': symbol multiply defined\n", position_of(arena, global),
                name ? name : symbol);
    free(name);
    if (*position_of(arena, first))
        text_printf(log, "%snote: the first definition is here\n", position_of(arena, first));
    return false;
}

static bool link_object(LLVMModuleRef linked, LLVMModuleRef module, struct arena *arena, struct text *log)
{
    for (LLVMValueRef global = LLVMGetFirstFunction(module); global; global = LLVMGetNextFunction(global))
        if (!is_defined_once(linked, global, arena, log))
            return false;
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
        if (!is_defined_once(linked, global, arena, log))
            return false;
    return !LLVMLinkModules2(linked, module);
}

LLVMModuleRef objects_link(LLVMContextRef context, const struct cruller_request *request,
                           struct build_options *options, struct arena *arena, struct text *log)
{
    LLVMModuleRef linked = NULL;

    for (size_t i = 0; i < request->object_count; i++) {
        const struct cruller_file *object = &request->objects[i];
        LLVMModuleRef module = read_object(context, object);

        if (!module || (linked && !link_object(linked, module, arena, log))) {
            text_printf(log, "%s: cannot %s object %zu%s%s\n", module ? "note" : "error",
                        module ? "link" : "read", i + 1, object->name ? ", " : "",
                        object->name ? object->name : "");
            return NULL;
        }
        linked = linked ? linked : module;
    }
    options->math |= common_math(linked);

    bool lines_are_asked_for =
        options->keeps_lines ||
        count_units_with_lines(linked) > LLVMGetNamedMetadataNumOperands(linked, unasked_lines);
    if (!lines_are_asked_for && request->emit != CRULLER_EMIT_OBJECT)
        LLVMStripModuleDebugInfo(linked);
    return linked;
}
