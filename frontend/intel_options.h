/* The build options that Intel's driver accepts, and that have no effect here. */
#pragma once

enum intel_option {
    INTEL_OPTION_UNKNOWN,
    INTEL_OPTION_FLAG,
    INTEL_OPTION_WITH_VALUE, /* In the next word. */
    INTEL_OPTION_MISTAKE,    /* It has no effect there either. */
};

enum intel_option classify_intel_option(const char *word);
