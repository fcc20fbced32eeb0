<<<<<<< ours
file(GLOB sources CONFIGURE_DEPENDS *.c)
cruller_test(kernels SOURCES ${sources} LIBRARIES test_gpu support ON_CHIPS)
=======
cruller_test(kernels SOURCES arithmetic.c calls.c errata.c flow.c memory.c operands.c reference.c waiting_lanes.c LIBRARIES test_gpu support ON_CHIPS)
>>>>>>> theirs
target_compile_options(test_kernels PRIVATE -ffp-contract=off -fwrapv)
