pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

add_library(test_main STATIC main.c)
target_link_libraries(test_main PUBLIC PkgConfig::CHECK m)

# cruller_test(NAME SOURCES file... [LIBRARIES target...] [ON_GPU | ON_CHIPS])
# An ON_GPU test uses OpenCL through the ICD loader; CTest runs it on the simulator.
# ON_CHIPS runs it on a chip of each other kind as well.
function(cruller_test name)
    cmake_parse_arguments(TEST "ON_GPU;ON_CHIPS" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(test_${name} ${TEST_SOURCES})
    target_link_libraries(test_${name} PRIVATE test_main ${TEST_LIBRARIES})
    target_compile_definitions(test_${name} PRIVATE
        SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}")
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    if(TEST_ON_GPU OR TEST_ON_CHIPS)
        add_test(NAME ${name} COMMAND ${PROJECT_BINARY_DIR}/bin/cruller sim -- $<TARGET_FILE:test_${name}>)
    else()
        add_test(NAME ${name} COMMAND test_${name})
    endif()
    set_tests_properties(${name} PROPERTIES ENVIRONMENT CRULLER_CACHE_DIR=${PROJECT_BINARY_DIR}/cache)
    if(TEST_ON_CHIPS)
        cruller_test_on(${name} bdw glk icl)
    endif()
endfunction()

# cruller_test_on(NAME CHIP...) runs a test on those chips too.
function(cruller_test_on name)
    foreach(chip ${ARGN})
        add_test(NAME ${name}_${chip}
            COMMAND ${PROJECT_BINARY_DIR}/bin/cruller sim -d ${chip} -- $<TARGET_FILE:test_${name}>)
        set_tests_properties(${name}_${chip} PROPERTIES ENVIRONMENT CRULLER_CACHE_DIR=${PROJECT_BINARY_DIR}/cache)

        # The sanitizers are slow. Haswell reaches most of the code for the older chips, and Ice Lake that for the Atoms.
        if(CRULLER_SANITIZE AND chip MATCHES "^(glk|ivb|byt|chv)$")
            set_tests_properties(${name}_${chip} PROPERTIES DISABLED TRUE)
        endif()
    endforeach()
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
