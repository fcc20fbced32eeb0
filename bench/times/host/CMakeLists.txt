add_executable(host-cost main.c clock.c commands.c crowds.c memory.c programs.c video.c)
target_link_libraries(host-cost PRIVATE support opencl_old_calls OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(host-cost SYSTEM PRIVATE ${LIBDRM_INCLUDE_DIRS})
set_target_properties(host-cost PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
