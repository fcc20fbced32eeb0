file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(sequences ${sources} ../hunt/arguments.c)
target_compile_definitions(sequences PRIVATE XXH_INLINE_ALL CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_compile_options(sequences PRIVATE -Wno-missing-field-initializers)
target_link_libraries(sequences PRIVATE generator)
set_target_properties(sequences PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_test(NAME sequences COMMAND cruller sim -- $<TARGET_FILE:sequences> 0 2000)
set_tests_properties(sequences PROPERTIES ENVIRONMENT CRULLER_CACHE_DIR=${PROJECT_BINARY_DIR}/cache)
