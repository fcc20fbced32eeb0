#include "utests/il/module.h"

#include <stdio.h>

static struct module assemble(const char *text, const char *command, const char *argument)
{
    static unsigned char bytes[1 << 16];
    static bool has_folder;

    if (!has_folder)
        enter_scratch_folder();
    has_folder = true;
    write_text_file("text", text);

    struct outcome outcome = shell("%s%s text -o module", command, argument);
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);

    FILE *file = fopen("module", "rb");
    size_t size = fread(bytes, 1, sizeof(bytes), file);
    fclose(file);
    return (struct module){bytes, size};
}

struct module assemble_spirv(const char *text, const char *version)
{
    return assemble(text, "spirv-as --target-env spv", version);
}

struct module assemble_llvm(const char *text)
{
    return assemble(text, "'" LLVM_BINDIR "/llvm-as'", "");
}

struct module spirv_kernel(const char *annotations, const char *globals, const char *body)
{
    char text[1 << 13];

    snprintf(text, sizeof(text),
             "OpCapability Addresses OpCapability Kernel OpCapability Linkage OpCapability Int64 "
             "OpCapability Int8\n"
             "%%std = OpExtInstImport \"OpenCL.std\" OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %%f "
             "\"f\"\n"
             "%s\n"
             "%%void = OpTypeVoid %%bool = OpTypeBool %%char = OpTypeInt 8 0 %%int = OpTypeInt 32 0\n"
             "%%long = OpTypeInt 64 0 %%float = OpTypeFloat 32 %%int2 = OpTypeVector %%int 2\n"
             "%%global = OpTypePointer CrossWorkgroup %%int %%private = OpTypePointer Function %%int\n"
             "%%kernel = OpTypeFunction %%void %%global %%c0 = OpConstant %%int 0 %%c1 = OpConstant %%int 1\n"
             "%%c2 = OpConstant %%int 2 %%c3 = OpConstant %%int 3 %%minus7 = OpConstant %%int 0xfffffff9\n"
             "%s\n"
             "%%f = OpFunction %%void None %%kernel %%out = OpFunctionParameter %%global %%entry = OpLabel\n"
             "%s\n"
             "OpStore %%out %%result OpReturn OpFunctionEnd\n",
             annotations, globals, body);
    return assemble_spirv(text, "1.4");
}

struct module spirv_sample(const char *version)
{
    char text[1 << 13] = "";
    FILE *file = fopen(SOURCE_DIR "/utests/il/sample.spvasm", "r");

    ck_assert(file && fread(text, 1, sizeof(text) - 1, file));
    fclose(file);
    return assemble_spirv(text, version);
}
