file(GLOB sources CONFIGURE_DEPENDS *.c)
cruller_test(support SOURCES ${sources} LIBRARIES support)
