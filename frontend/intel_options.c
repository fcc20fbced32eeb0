#include "frontend/intel_options.h"

#include <fnmatch.h>

#include "support/util.h"

/* These tune IGC's code, serve its tools, or are for later chips. They are what BuildOptionsAreValid in its
 * clang_tb.cpp lets pass, and the rest of their families. The first pattern that matches counts. */
static const struct {
    const char *pattern;
    enum intel_option kind;
} options[] = {
    {"-cl-intel-num-thread-per-eu", INTEL_OPTION_WITH_VALUE},
    {"-cl-intel-reqd-eu-thread-count", INTEL_OPTION_WITH_VALUE},
    {"-cl-intel-*-grf-kernel", INTEL_OPTION_WITH_VALUE},
    {"-ze-opt-*-grf-kernel", INTEL_OPTION_WITH_VALUE},
    {"-*-gtpin-scratch-area-size", INTEL_OPTION_WITH_VALUE},
    {"-igc_opts", INTEL_OPTION_WITH_VALUE},
    {"-Xfinalizer", INTEL_OPTION_WITH_VALUE},

    {"-cl-intel-?*", INTEL_OPTION_FLAG},
    {"-ze-?*", INTEL_OPTION_FLAG},
    {"-cl-force-global-mem-allocation", INTEL_OPTION_FLAG},
    {"-cl-fp64-gen-*emu", INTEL_OPTION_FLAG},
    {"-cl-include-sip-*", INTEL_OPTION_FLAG},
    {"-cl-kernel-debug-enable", INTEL_OPTION_FLAG},
    {"-cl-match-sincospi", INTEL_OPTION_FLAG},
    {"-cl-no-local-to-generic", INTEL_OPTION_FLAG},
    {"-cl-poison-unsupported-fp64-kernels", INTEL_OPTION_FLAG},
    {"-dump-opt-*", INTEL_OPTION_FLAG},
    {"-dwarf-column-info", INTEL_OPTION_FLAG},
    {"-profiler", INTEL_OPTION_FLAG},
    {"-spir-std=*", INTEL_OPTION_FLAG},

    {"-cl-std=CL2.1", INTEL_OPTION_MISTAKE},
    {"-s?*", INTEL_OPTION_MISTAKE}, /* Such as -std=CL1.2. */
};

enum intel_option classify_intel_option(const char *word)
{
    for (size_t i = 0; i < ARRAY_SIZE(options); i++)
        if (fnmatch(options[i].pattern, word, 0) == 0)
            return options[i].kind;
    return INTEL_OPTION_UNKNOWN;
}
