add_library(frontend STATIC frontend.c objects.c options.c shim.cpp)
target_link_libraries(frontend PUBLIC support llvm_headers)
set_source_files_properties(frontend.c PROPERTIES
    COMPILE_DEFINITIONS CLANG_HEADERS="${CRULLER_CLANG_HEADERS}"
    OBJECT_DEPENDS ${CRULLER_CLANG_HEADERS}/opencl-c-base.h)

# The shim is glue: optimising it would only lengthen the build.
set_source_files_properties(shim.cpp PROPERTIES COMPILE_OPTIONS "-O1;-fno-sanitize=all")
