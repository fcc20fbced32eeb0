find_package(PNG REQUIRED)

cruller_test(cli SOURCES check.c compile.c pictures.c run.c sim.c tables.c LIBRARIES test_scratch PNG::PNG)
target_compile_definitions(test_cli PRIVATE CMAKE_COMMAND="${CMAKE_COMMAND}")

add_test(NAME tutorial COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tutorial.sh)
set_tests_properties(tutorial PROPERTIES ENVIRONMENT BUILD_DIR=${PROJECT_BINARY_DIR})
