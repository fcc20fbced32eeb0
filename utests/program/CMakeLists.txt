cruller_test(program SOURCES binary.c footprint.c LIBRARIES program)
