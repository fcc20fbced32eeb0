/* SPIR-V modules, through the reader and its checks. */
#include <stdlib.h>

#include "frontend/il/il.h"
#include "program/il.h"
#include "utests/fuzz/target.h"
#include "llvm/shim.h"

struct job {
    struct cruller_request request;
    struct build_options options;
    LLVMContextRef context;
    struct arena *arena;
    struct text *log;
};

static void read_module(void *data)
{
    struct job *job = data;

    ENSURE(il_read(job->context, &job->request, &job->options, job->arena, job->log) || job->log->length);
}

void fuzz(uint8_t *data, size_t size, struct arena *arena, struct text *text)
{
    struct job job = {{.source = (const char *)data, .source_size = size}, .arena = arena, .log = text};

    if (!is_spirv(data, size))
        return;
    if (spirv_is_well_formed(data, size))
        spirv_constant_size(data, size, 1);
    ENSURE(build_options_parse(&job.options, &job.request, arena, text));
    job.context = LLVMContextCreate();
    ENSURE(llvm_guard(job.context, text, read_module, &job));
    LLVMContextDispose(job.context);
}
