add_library(test_gpu STATIC ../gpu.c)
target_link_libraries(test_gpu PUBLIC test_main opencl_old_calls OpenCL::OpenCL)

add_library(test_scratch STATIC ../scratch.c)
target_link_libraries(test_scratch PUBLIC test_main support)

cruller_test(driver_launches ON_CHIPS LIBRARIES test_gpu program SOURCES arguments.c guards.c edges.c images.c launches.c leniency.c platform.c svm.c)
cruller_test_on(driver_launches chv hsw ivb byt)
cruller_test(runtime ON_GPU LIBRARIES test_gpu SOURCES buffers.c callbacks.c events.c forks.c lifetimes.c maps.c programs.c)

# A new file of extensions/ runs on every chip. A new subfolder with a CMakeLists.txt is added too.
file(GLOB extension_tests CONFIGURE_DEPENDS extensions/*.c)
cruller_test(extensions ON_CHIPS LIBRARIES test_gpu test_scratch SOURCES ${extension_tests})
file(GLOB subfolder_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${subfolder_lists})
    get_filename_component(subfolder ${list} DIRECTORY)
    add_subdirectory(${subfolder})
endforeach()

cruller_test(host_memory SOURCES host_memory.c ${PROJECT_SOURCE_DIR}/runtime/platform/host_memory.c LIBRARIES test_scratch)
cruller_test(driver_cache ON_GPU SOURCES cache.c LIBRARIES test_gpu test_scratch)
cruller_test(added_variants ON_GPU SOURCES variants.c LIBRARIES test_gpu test_scratch PkgConfig::LIBDRM)

# These need the simulator, to make things go wrong or to be another chip.
cruller_test(driver_faults ON_GPU SOURCES faults.c LIBRARIES test_gpu test_scratch)
cruller_test(driver_log ON_GPU SOURCES log.c LIBRARIES test_gpu test_scratch)
cruller_test(planning ON_GPU SOURCES planning.c LIBRARIES test_gpu test_scratch)
cruller_test(driver_chips ON_GPU SOURCES chips.c older_chips.c LIBRARIES test_gpu test_scratch)
cruller_test(profile SOURCES profile.c LIBRARIES test_scratch)

# The driver once more, inside a test that may see its insides, and under ThreadSanitizer, which does not go with the other sanitizers.
# The test lies where the driver finds the compiler from. GCC 12's sanitizer cannot take wide address randomisation.
if(NOT CRULLER_SANITIZE)
    get_target_property(driver_sources cruller-icd SOURCES)
    get_target_property(i915_sources i915 SOURCES)
    add_executable(test_driver_threads callbacks.c events.c fences.c lifetimes.c priorities.c variants.c ../gpu.c ../scratch.c ${driver_sources} ${i915_sources})
    target_link_libraries(test_driver_threads PRIVATE test_main opencl_old_calls program hw PkgConfig::LIBDRM)
    target_compile_definitions(test_driver_threads PRIVATE $<TARGET_PROPERTY:cruller-icd,COMPILE_DEFINITIONS>)
    target_include_directories(test_driver_threads SYSTEM PRIVATE ${LIBVA_INCLUDE_DIRS})
    target_compile_options(test_driver_threads PRIVATE -O1 -g1 -fno-strict-aliasing -fsanitize=thread)
    target_link_options(test_driver_threads PRIVATE -fsanitize=thread)
    set_target_properties(test_driver_threads PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/tests EXPORT_COMPILE_COMMANDS OFF)
    add_test(NAME driver_threads COMMAND setarch -R $<TARGET_FILE:cruller> sim -- $<TARGET_FILE:test_driver_threads>)
    set_tests_properties(driver_threads PROPERTIES ENVIRONMENT
        "CRULLER_CACHE_DIR=${PROJECT_BINARY_DIR}/cache;TSAN_OPTIONS=halt_on_error=1 ignore_noninstrumented_modules=1")
endif()

# Debian's PyOpenCL is for Debian's Python, whose own leaks are not ours to report.
add_test(NAME pyopencl COMMAND cruller sim -- /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/pyopencl_kernels.py)
set_tests_properties(pyopencl PROPERTIES ENVIRONMENT "PYOPENCL_NO_CACHE=1;CRULLER_CACHE_MIB=0;ASAN_OPTIONS=detect_leaks=0")

add_test(NAME compare_state
    COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/compare_state.py $<TARGET_FILE:cruller> bdw skl glk icl)
set_tests_properties(compare_state PROPERTIES ENVIRONMENT PYOPENCL_NO_CACHE=1 DISABLED $<BOOL:${CRULLER_SANITIZE}>)
