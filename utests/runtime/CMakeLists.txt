add_library(test_gpu STATIC ../gpu.c)
target_link_libraries(test_gpu PUBLIC test_main opencl_old_calls OpenCL::OpenCL)
