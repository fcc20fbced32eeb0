add_library(test_gpu STATIC ../gpu.c)
target_link_libraries(test_gpu PUBLIC test_main opencl_old_calls OpenCL::OpenCL)

cruller_test(runtime ON_GPU LIBRARIES test_gpu
    SOURCES buffers.c events.c images.c launches.c lifetimes.c platform.c programs.c)

# Debian's PyOpenCL is for Debian's Python, whose own leaks are not ours to report.
add_test(NAME pyopencl COMMAND cruller sim -- /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/pyopencl_kernels.py)
set_tests_properties(pyopencl PROPERTIES ENVIRONMENT "PYOPENCL_NO_CACHE=1;ASAN_OPTIONS=detect_leaks=0")
