file(GLOB sources CONFIGURE_DEPENDS *.c)
cruller_test(passes SOURCES ${sources} LIBRARIES passes llvm_shared)
cruller_test(language SOURCES on_gpu/language.c LIBRARIES test_gpu ON_GPU)
