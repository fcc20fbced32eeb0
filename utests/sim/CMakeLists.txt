# Linking the simulator ahead of the C library has the effect of preloading it.
cruller_test(sim SOURCES arithmetic.c chips.c errata.c flow.c gen7.c headers.c images.c messages.c node.c rig.c sharing.c
    stops.c submissions.c vectors.c
    LIBRARIES cruller-sim sim)
target_compile_options(test_sim PRIVATE -Wno-missing-field-initializers)
target_link_options(test_sim PRIVATE LINKER:--no-as-needed)

add_executable(run_faults run_faults.c)
target_link_libraries(run_faults PRIVATE OpenCL::OpenCL)
set_target_properties(run_faults PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

foreach(name check check_oclgrind)
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()

# Oclgrind's library cannot be preloaded ahead of a sanitizer's.
set_tests_properties(check_oclgrind PROPERTIES DISABLED $<BOOL:${CRULLER_SANITIZE}>)

find_program(PIGLIT_TESTER cl-program-tester PATHS /usr/lib/x86_64-linux-gnu/piglit/bin REQUIRED)
add_test(NAME intel_halves
    COMMAND ${PROJECT_BINARY_DIR}/bin/cruller sim -d icl --icd intel.icd --
            ${PIGLIT_TESTER} ${CMAKE_CURRENT_SOURCE_DIR}/intel_halves.cl)
set_tests_properties(intel_halves PROPERTIES
    PASS_REGULAR_EXPRESSION "\"result\": \"pass\"" DISABLED $<BOOL:${CRULLER_SANITIZE}>)

add_subdirectory(vulkan)
