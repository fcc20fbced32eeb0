file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(hunt ${sources})
target_link_libraries(hunt PRIVATE hw support OpenCL::OpenCL m)
target_compile_options(hunt PRIVATE -ffp-contract=off)
set_target_properties(hunt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_test(NAME hunt COMMAND cruller sim -- $<TARGET_FILE:hunt> 1 400)

cruller_test(found SOURCES found/compiler.c ../kernels/twin.c LIBRARIES test_gpu support ON_CHIPS)
