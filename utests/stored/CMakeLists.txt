cruller_test(stored ON_CHIPS SOURCES version_1.c LIBRARIES test_gpu test_scratch cruller-compiler program)
