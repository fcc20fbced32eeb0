file(GLOB sources CONFIGURE_DEPENDS *.c)
cruller_test(optimiser SOURCES ${sources} LIBRARIES cruller-compiler support)
