cruller_test(hw SOURCES chips.c decode.c encode.c gen7.c iga.c instructions.c precautions.c print.c validate.c LIBRARIES hw)

add_test(NAME errata_table COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/errata.sh)

add_executable(validate_code validate_code.c)
target_link_libraries(validate_code PRIVATE hw)
set_target_properties(validate_code PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

foreach(chip skl bdw glk icl)
    add_test(NAME iga_examples_${chip} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples.sh)
    set_tests_properties(iga_examples_${chip} PROPERTIES ENVIRONMENT "BUILD_DIR=${PROJECT_BINARY_DIR};DEVICE=${chip}")
endforeach()
