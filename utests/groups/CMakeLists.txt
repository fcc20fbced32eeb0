cruller_test(groups ON_GPU SOURCES exchanges.c ../variants/pair.c LIBRARIES test_gpu cruller-compiler program)
