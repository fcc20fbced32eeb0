file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(selftest STATIC ${sources})
target_link_libraries(selftest PUBLIC generator PRIVATE hw opencl_old_calls)

file(GLOB kernels CONFIGURE_DEPENDS rates/*.cl)
target_compile_definitions(selftest PRIVATE RATES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/rates")
set_source_files_properties(rates/rates.c PROPERTIES OBJECT_DEPENDS "${kernels}")
