file(GLOB sources CONFIGURE_DEPENDS mir/*.c regalloc/*.c schedule/*.c select/*.c)
add_library(backend STATIC ${sources} debug.c emit.c kernel.c)
target_link_libraries(backend PUBLIC ir hw)

add_library(cruller-compiler SHARED compile.c describe.c graphviz.c input.c workers.c)
target_link_libraries(cruller-compiler PRIVATE backend ir_llvm il passes frontend program llvm Threads::Threads)
target_link_options(cruller-compiler PRIVATE LINKER:-z,defs)
install(TARGETS cruller-compiler LIBRARY DESTINATION ${CRULLER_LIBDIR})
