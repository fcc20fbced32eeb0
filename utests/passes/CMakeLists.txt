file(GLOB sources CONFIGURE_DEPENDS *.c)
cruller_test(passes SOURCES ${sources} LIBRARIES passes llvm_shared)
