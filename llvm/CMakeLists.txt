file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(llvm_helpers STATIC ${sources})
target_link_libraries(llvm_helpers PUBLIC support llvm_headers)

# The C++ is glue: optimising it would only lengthen the build.
set_source_files_properties(shim.cpp transforms.cpp PROPERTIES COMPILE_OPTIONS "-O1;-fno-sanitize=all")
