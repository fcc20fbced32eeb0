add_library(test_gpu STATIC ../gpu.c)
target_link_libraries(test_gpu PUBLIC test_main opencl_old_calls OpenCL::OpenCL)

add_library(test_scratch STATIC ../scratch.c)
target_link_libraries(test_scratch PUBLIC test_main support)

cruller_test(runtime ON_GPU LIBRARIES test_gpu program
    SOURCES buffers.c codes.c events.c images.c launches.c lifetimes.c platform.c programs.c svm.c)
cruller_test(driver_cache ON_GPU SOURCES cache.c LIBRARIES test_gpu test_scratch)

# These need the simulator, to make things go wrong or to be another chip.
cruller_test(driver_faults ON_GPU SOURCES faults.c LIBRARIES test_gpu test_scratch)
cruller_test(driver_chips ON_GPU SOURCES chips.c LIBRARIES test_gpu test_scratch)

# Debian's PyOpenCL is for Debian's Python, whose own leaks are not ours to report.
add_test(NAME pyopencl COMMAND cruller sim -- /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/pyopencl_kernels.py)
set_tests_properties(pyopencl PROPERTIES ENVIRONMENT "PYOPENCL_NO_CACHE=1;CRULLER_CACHE_MIB=0;ASAN_OPTIONS=detect_leaks=0")
