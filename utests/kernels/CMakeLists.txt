file(GLOB sources CONFIGURE_DEPENDS *.c)
cruller_test(kernels SOURCES ${sources} LIBRARIES test_gpu support ON_CHIPS)
target_compile_options(test_kernels PRIVATE -ffp-contract=off -fwrapv)
cruller_test_on(kernels hsw ivb)
