cruller_test(backend SOURCES check.c code.c LIBRARIES test_ir_text backend)
