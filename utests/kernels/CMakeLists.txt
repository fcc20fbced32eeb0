cruller_test(kernels SOURCES arithmetic.c calls.c errata.c flow.c memory.c operands.c reference.c LIBRARIES test_gpu support ON_CHIPS)
target_compile_options(test_kernels PRIVATE -ffp-contract=off -fwrapv)
