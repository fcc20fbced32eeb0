add_executable(witness run.c)
target_link_libraries(witness PRIVATE support opencl_old_calls OpenCL::OpenCL)
set_target_properties(witness PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
