/* The linker, on modules written by hand. */
#include "libocl/link.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <stdlib.h>
#include <string.h>

#include "utests/test.h"

/* Links a program whose kernel makes one call. Returns its text, or the log if the link fails. */
static char *link_call(const char *result, const char *symbol, const char *types, const char *arguments,
                       unsigned flags)
{
    struct text source = {0}, log = {0};
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module;
    char *problem = NULL;

    text_printf(&source,
                "target triple = \"spir64\"\n"
                "declare spir_func %s @%s(%s)\n"
                "declare spir_func float @_Z3tanf(float)\n"
                "define spir_kernel void @k() {\n call spir_func %s @%s(%s)\n ret void\n}\n",
                result, symbol, types, result, symbol, arguments);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(source.data, source.length, "");
    ck_assert_msg(!LLVMParseIRInContext(context, buffer, &module, &problem), "%s", problem);

    bool linked = libocl_link(module, flags, &log);
    ck_assert(!LLVMVerifyModule(module, LLVMPrintMessageAction, NULL));

    char *printed = LLVMPrintModuleToString(module);
    text_printf(&log, " is misdeclared");

    char *outcome = strdup(linked ? printed : text_string(&log));
    LLVMDisposeMessage(printed);
    LLVMContextDispose(context);
    text_free(&source);
    text_free(&log);
    return outcome;
}

#define DEFINES(type, symbol) "define internal spir_func " type " @" symbol "("
#define DECLARES(type, symbol) "declare spir_func " type " @" symbol "("
#define FLOAT(symbol) "float", symbol, "float", "float 1.0"
#define FLOAT2(symbol) "<2 x float>", symbol, "<2 x float>", "<2 x float> poison"

static const struct {
    const char *result, *symbol, *types, *arguments;
    unsigned flags;
    const char *present, *absent;
} cases[] = {
    /* Only what is called comes in, not its neighbours in the piece, nor what is merely declared. */
    {FLOAT("_Z3sinf"), 0, DEFINES("float", "_Z3sinf"), "_Z3sind"},
    {FLOAT("_Z3sinf"), 0, DECLARES("float", "_Z3tanf"), "__gen_sin"},
    {FLOAT("_Z7unknownf"), 0, DECLARES("float", "_Z7unknownf"), "internal"},
    {FLOAT2("_Z7unknownDv2_f"), 0, DECLARES("<2 x float>", "_Z7unknownDv2_f"), "internal"},
    {FLOAT("_Z999sinf"), 0, DECLARES("float", "_Z999sinf"), "internal"},
    {FLOAT2("_Z3sinDv2_"), 0, DECLARES("<2 x float>", "_Z3sinDv2_"), "internal"},

    /* Heavy functions wait, even behind a vector form. Light ones and those with pointers do not. */
    {FLOAT("_Z3sinf"), LIBOCL_DEFER_HEAVY, DECLARES("float", "_Z3sinf"), "internal"},
    {FLOAT2("_Z3sinDv2_f"), LIBOCL_DEFER_HEAVY, DECLARES("float", "_Z3sinf"), "declare spir_func <2"},
    {FLOAT("_Z4fabsf"), LIBOCL_DEFER_HEAVY, DEFINES("float", "_Z4fabsf"), NULL},
    {"float", "_Z6sincosfPf", "float, ptr", "float 1.0, ptr null", LIBOCL_DEFER_HEAVY,
     DEFINES("float", "_Z6sincosfPf"), NULL},

    /* The options choose other forms. */
    {FLOAT2("_Z3sinDv2_f"), LIBOCL_RELAXED_MATH | LIBOCL_DEFER_HEAVY, "__gen_sinf", "TWO_OVER_PI"},
    {FLOAT("_Z4sqrtf"), 0, "__gen_sqrtf", "rounded_sqrt"},
    {FLOAT("_Z4sqrtf"), LIBOCL_ROUNDED_SQRT, DEFINES("float", "_Z12rounded_sqrtf"), "__gen_sqrtf"},

    /* Vector forms: repeated types, a scalar operand, a width in the name, a pointer, and special lanes. */
    {"<2 x i32>", "_Z5clampDv2_iS_S_", "<2 x i32>, <2 x i32>, <2 x i32>",
     "<2 x i32> poison, <2 x i32> poison, <2 x i32> poison", 0, DEFINES("i32", "_Z5clampiii"), NULL},
    {"<3 x half>", "_Z5ldexpDv3_Dhi", "<3 x half>, i32", "<3 x half> poison, i32 1", 0, "@_Z5ldexpDhi(",
     NULL},
    {"<16 x i8>", "_Z23convert_uchar16_sat_rteDv16_f", "<16 x float>", "<16 x float> poison", 0,
     "@_Z21convert_uchar_sat_rtef(", NULL},
    {"<2 x double>", "_Z5frexpDv2_dPU3AS1Dv2_i", "<2 x double>, ptr addrspace(1)",
     "<2 x double> poison, ptr addrspace(1) null", 0, "getelementptr inbounds i32", NULL},
    {"<2 x double>", "_Z4modfDv2_dPU3AS3S_", "<2 x double>, ptr addrspace(3)",
     "<2 x double> poison, ptr addrspace(3) null", 0, "getelementptr inbounds double", NULL},
    {"<2 x i64>", "_Z5isnanDv2_d", "<2 x double>", "<2 x double> poison", 0, "@_Z10lane_isnand(",
     "@_Z5isnand("},

    /* A piece may itself call a vector form. */
    {"<2 x float>", "_Z11vload_half2mPU3AS1KDh", "i64, ptr addrspace(1)", "i64 0, ptr addrspace(1) null", 0,
     "fpext half", "declare spir_func <2"},

    {"i32", "_Z3sinf", "float", "float 1.0", 0, "_Z3sinf is misdeclared", NULL},
};

LOOP_TEST(links_what_is_called, ARRAY_SIZE(cases))
{
    char *outcome =
        link_call(cases[_i].result, cases[_i].symbol, cases[_i].types, cases[_i].arguments, cases[_i].flags);

    ck_assert_msg(strstr(outcome, cases[_i].present), "no '%s' in %.2000s", cases[_i].present, outcome);
    ck_assert_msg(!cases[_i].absent || !strstr(outcome, cases[_i].absent), "'%s' in %.2000s",
                  cases[_i].absent, outcome);
    free(outcome);
}
