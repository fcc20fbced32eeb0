cruller_test(enqueue ON_CHIPS SOURCES blocks.c events.c faults.c pipes.c LIBRARIES test_gpu test_scratch)
