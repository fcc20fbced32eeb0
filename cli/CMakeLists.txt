pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

add_library(cli STATIC check.c child.c cli.c compile.c disasm.c fault_filter.c files.c listing.c reports.c sim.c source.c)
target_compile_definitions(cli PUBLIC CRULLER_LIBDIR="${CRULLER_LIBDIR}")
target_link_libraries(cli PUBLIC hw program PRIVATE PkgConfig::CJSON Threads::Threads)

add_executable(cruller main.c)
target_link_libraries(cruller PRIVATE cli)
install(TARGETS cruller DESTINATION bin)

foreach(file CrullerConfig.cmake CrullerEmbed.cmake)
    configure_file(cmake/${file} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cmake/Cruller/${file} COPYONLY)
    install(FILES cmake/${file} DESTINATION ${CRULLER_LIBDIR}/cmake/Cruller)
endforeach()

find_package(OpenCL REQUIRED GLOBAL)
find_package(PNG REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE gpu_sources CONFIGURE_DEPENDS gpu/*.c)
add_executable(cruller-gpu ${gpu_sources})
target_link_libraries(cruller-gpu PRIVATE cli selftest opencl_old_calls OpenCL::OpenCL PNG::PNG ${CSV_LIBRARY} PkgConfig::CJSON)
set_target_properties(cruller-gpu PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cruller)
install(TARGETS cruller-gpu DESTINATION ${CRULLER_LIBDIR}/cruller)
