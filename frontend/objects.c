#include "frontend/objects.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>

/* Named metadata with the math options of each compilation. LLVM's linker joins the lists. */
static const char math_list[] = "cruller.math";

void object_write(LLVMModuleRef module, const struct build_options *options, struct cruller_result *result)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef math = LLVMConstInt(LLVMInt32TypeInContext(context), options->math, false);

    if (!LLVMGetNamedMetadataNumOperands(module, math_list))
        LLVMAddNamedMetadataOperand(module, math_list, LLVMMDNodeInContext(context, &math, 1));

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

LLVMModuleRef objects_link(LLVMContextRef context, const struct cruller_request *request,
                           struct build_options *options, struct text *log)
{
    LLVMModuleRef linked = NULL;

    for (size_t i = 0; i < request->object_count; i++) {
        const struct cruller_file *object = &request->objects[i];
        LLVMModuleRef module = read_object(context, object);

        if (!module || (linked && LLVMLinkModules2(linked, module))) {
            log_error(log, "cannot %s object %zu%s%s", module ? "link" : "read", i + 1,
                      object->name ? ", " : "", object->name ? object->name : "");
            return NULL;
        }
        linked = linked ? linked : module;
    }
    options->math |= common_math(linked);
    return linked;
}
