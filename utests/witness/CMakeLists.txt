add_executable(witness run.c)
target_link_libraries(witness PRIVATE support opencl_old_calls OpenCL::OpenCL)
set_target_properties(witness PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
add_executable(shade shade.c)
target_link_libraries(shade PRIVATE OpenGL::OpenGL OpenGL::EGL)
set_target_properties(shade PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

foreach(shader doubles floats flow images integers memory spills)
    add_test(NAME crocus_${shader} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/crocus.sh ${shader} chv hsw ivb byt)
endforeach()
add_test(NAME crocus_longs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/crocus.sh longs chv)

# AddressSanitizer stands between Mesa and ioctl, so the simulator would hold Mesa to our rules.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES
    ENVIRONMENT "BUILD_DIR=${PROJECT_BINARY_DIR}" DISABLED $<BOOL:${CRULLER_SANITIZE}>)
