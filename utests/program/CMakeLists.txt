cruller_test(program SOURCES binary.c LIBRARIES program)
