find_package(PNG REQUIRED)

cruller_test(cli SOURCES check.c compile.c run.c sim.c LIBRARIES test_scratch PNG::PNG)
target_compile_definitions(test_cli PRIVATE CMAKE_COMMAND="${CMAKE_COMMAND}")
