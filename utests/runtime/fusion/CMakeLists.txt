cruller_test(fusion ON_CHIPS LIBRARIES test_gpu test_scratch program SOURCES buffers.c images.c policy.c trial.c)
