cruller_test(backend SOURCES check.c code.c errata.c LIBRARIES test_ir_text backend)
cruller_test(spills SOURCES spills.c LIBRARIES test_gpu support ON_CHIPS)
cruller_test(large SOURCES large.c pressure.c LIBRARIES test_gpu support ON_GPU)
