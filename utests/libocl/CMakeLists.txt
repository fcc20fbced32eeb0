cruller_test(libocl SOURCES coverage.c link.c LIBRARIES frontend hw libocl llvm_shared)
target_compile_definitions(test_libocl PRIVATE CLANG="${CRULLER_CLANG}" CLANG_HEADERS="${CRULLER_CLANG_HEADERS}")

pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr)
cruller_test(builtins ON_GPU
    SOURCES claims.c convert.c evaluate.c image.c integer.c integer_dot.c math.c media_block.c reals.c
        references.c sub_group.c work_group.c
    LIBRARIES test_gpu support PkgConfig::MPFR)
set_tests_properties(builtins PROPERTIES ENVIRONMENT CRULLER_SIM_MATH_ERROR=1)
