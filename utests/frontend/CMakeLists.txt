cruller_test(frontend SOURCES frontend.c guard.c options.c LIBRARIES frontend llvm_shared)
cruller_test(objects SOURCES error_lines.c objects.c LIBRARIES cruller-compiler)
cruller_test(limits SOURCES limits.c LIBRARIES cruller-compiler support Threads::Threads)
