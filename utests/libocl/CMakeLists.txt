cruller_test(libocl SOURCES link.c LIBRARIES libocl llvm_shared)
