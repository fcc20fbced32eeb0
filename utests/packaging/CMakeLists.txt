add_test(NAME installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh)
set_tests_properties(installed PROPERTIES ENVIRONMENT
    "BUILD_DIR=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};CFLAGS=$<$<BOOL:${CRULLER_SANITIZE}>:-fsanitize=address>")

# The script builds it against the installation; this only gives it compile commands for the linter.
add_library(library_user OBJECT EXCLUDE_FROM_ALL library_user.c)
