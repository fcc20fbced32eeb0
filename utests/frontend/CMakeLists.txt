cruller_test(frontend SOURCES frontend.c guard.c options.c LIBRARIES frontend hw llvm_shared)
