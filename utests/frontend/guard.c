#include <llvm-c/Linker.h>
#include <string.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "frontend/shim.h"
#include "utests/test.h"

static LLVMModuleRef module_with_variable(LLVMContextRef llvm)
{
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("test", llvm);
    LLVMTypeRef type = LLVMInt32TypeInContext(llvm);

    LLVMSetInitializer(LLVMAddGlobal(module, type, "twice"), LLVMConstNull(type));
    return module;
}

static void link_clashing_modules(void *llvm)
{
    ck_assert(LLVMLinkModules2(module_with_variable(llvm), module_with_variable(llvm)));
}

TEST(an_error_goes_to_the_log)
{
    LLVMContextRef llvm = LLVMContextCreate();
    struct text log = {0};

    ck_assert(llvm_guard(llvm, &log, link_clashing_modules, llvm));
    ck_assert_ptr_nonnull(strstr(text_string(&log), "twice"));
    text_free(&log);
    LLVMContextDispose(llvm);
}

static void parse_bad_layout(void *module)
{
#ifdef __SANITIZE_ADDRESS__
    __lsan_disable(); /* What LLVM holds at a fatal error is lost. */
#endif
    LLVMSetDataLayout(module, "?");
}

TEST(a_fatal_error_returns)
{
    static LLVMContextRef abandoned;
    struct text log = {0};

    abandoned = LLVMContextCreate();
    ck_assert(!llvm_guard(abandoned, &log, parse_bad_layout, module_with_variable(abandoned)));
    ck_assert_ptr_nonnull(strstr(text_string(&log), "error: LLVM failed: "));
    text_free(&log);
}
