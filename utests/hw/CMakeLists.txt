cruller_test(hw SOURCES decode.c encode.c iga.c instructions.c print.c validate.c LIBRARIES hw)

add_executable(validate_code validate_code.c)
target_link_libraries(validate_code PRIVATE hw)
set_target_properties(validate_code PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
