add_library(test_ir_text STATIC expect.c)
target_link_libraries(test_ir_text PUBLIC test_main ir)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/expect.c$")
cruller_test(ir SOURCES ${sources} LIBRARIES test_ir_text)
