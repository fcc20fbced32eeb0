#include <llvm-c/IRReader.h>
#include <llvm/Config/llvm-config.h>

#include "frontend/il/steps.h"
#include "program/il.h"

LLVMModuleRef parse_llvm(LLVMContextRef context, const struct cruller_request *request, struct text *log)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t skipped = request->source_size >= 3 && memcmp(request->source, byte_order_mark, 3) == 0 ? 3 : 0;
    const char *name = request->file_name && *request->file_name ? request->file_name : "<source>";
    LLVMModuleRef module;
    char *complaint;

    /* The parser takes over the buffer. */
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
        request->source + skipped, request->source_size - skipped, name);
    if (!LLVMParseIRInContext(context, buffer, &module, &complaint))
        return module;
    if (is_llvm_bitcode(request->source, request->source_size))
        log_error(log, "the LLVM bitcode is damaged, or is from a later LLVM than %d", LLVM_VERSION_MAJOR);
    text_printf(log, "%s", complaint);
    LLVMDisposeMessage(complaint);
    return NULL;
}
