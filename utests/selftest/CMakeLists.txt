cruller_test(selftest SOURCES first_use.c full.c LIBRARIES test_scratch)
