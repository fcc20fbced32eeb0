cruller_test(build_reports ON_GPU SOURCES reports.c LIBRARIES test_gpu test_scratch)
