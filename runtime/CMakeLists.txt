pkg_check_modules(LIBDRM REQUIRED IMPORTED_TARGET GLOBAL libdrm)

add_library(opencl_old_calls INTERFACE)
foreach(version 1_0 1_1 1_2 2_0 2_2)
    target_compile_definitions(opencl_old_calls INTERFACE CL_USE_DEPRECATED_OPENCL_${version}_APIS)
endforeach()

file(GLOB i915_sources CONFIGURE_DEPENDS i915/*.c)
add_library(i915 STATIC ${i915_sources})
target_link_libraries(i915 PUBLIC hw PkgConfig::LIBDRM Threads::Threads)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${i915_sources})
add_library(cruller-icd MODULE ${sources})
target_link_libraries(cruller-icd PRIVATE i915 opencl_old_calls program)

# The macros of sys/queue.h pun types.
target_compile_options(cruller-icd PRIVATE -fno-strict-aliasing)

# Only its headers: the driver loads libva when an application shares surfaces.
pkg_check_modules(LIBVA REQUIRED libva)
target_include_directories(cruller-icd SYSTEM PRIVATE ${LIBVA_INCLUDE_DIRS})

target_compile_definitions(cruller-icd PRIVATE BUILTIN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/builtin")
foreach(name selftest transfer)
    set_source_files_properties(builtin/${name}.c PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/builtin/${name}.cl)
endforeach()

# The loader exports the same names, and worker threads may outlast a dlclose.
target_link_options(cruller-icd PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete LINKER:-z,defs)
set_target_properties(cruller-icd PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cruller)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/cruller.icd CONTENT "$<TARGET_FILE:cruller-icd>\n")

install(TARGETS cruller-icd DESTINATION ${CRULLER_LIBDIR}/cruller)
install(CODE "set(CRULLER_DRIVER ${CRULLER_LIBDIR}/cruller/$<TARGET_FILE_NAME:cruller-icd>)")
install(SCRIPT InstallIcdFile.cmake)
