cruller_test(il ON_GPU SOURCES llvm.c module.c spirv.c LIBRARIES test_gpu test_scratch)
cruller_test(il_refusals SOURCES module.c refusals.c LIBRARIES cruller-compiler test_scratch)
foreach(test test_il test_il_refusals)
    target_compile_definitions(${test} PRIVATE LLVM_BINDIR="${CRULLER_LLVM_BINDIR}")
endforeach()

add_test(NAME network_example COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/example.sh)
set_tests_properties(network_example PROPERTIES ENVIRONMENT
    "BUILD_DIR=${PROJECT_BINARY_DIR};LLVM_CONFIG=${CRULLER_LLVM_CONFIG};CFLAGS=$<$<BOOL:${CRULLER_SANITIZE}>:-fsanitize=address>")
