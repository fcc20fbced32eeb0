file(GLOB sources CONFIGURE_DEPENDS emit/*.c mir/*.c regalloc/*.c schedule/*.c select/*.c)
add_library(backend STATIC ${sources} emit.c kernel.c)
target_link_libraries(backend PUBLIC ir hw)
