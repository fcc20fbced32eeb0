cruller_test(libocl SOURCES coverage.c link.c LIBRARIES frontend hw libocl llvm_shared)
target_compile_definitions(test_libocl PRIVATE CLANG="${CRULLER_CLANG}" CLANG_HEADERS="${CRULLER_CLANG_HEADERS}")
