file(GLOB variant_sources CONFIGURE_DEPENDS variant*.c)
add_library(variant_compiler OBJECT call.c kernel.c specialise.c ${variant_sources})
target_link_libraries(variant_compiler PUBLIC backend program Threads::Threads PRIVATE llvm_headers)

add_library(cruller-compiler SHARED compile.c describe.c graphviz.c input.c workers.c)
target_link_libraries(cruller-compiler PRIVATE variant_compiler backend ir_llvm il passes frontend program llvm Threads::Threads)
# Keep COMPILER_LIBRARY_NAME in step. It rises when a program that was compiled earlier would break.
set_target_properties(cruller-compiler PROPERTIES SOVERSION 1)
target_link_options(cruller-compiler PRIVATE LINKER:-z,defs)
install(TARGETS cruller-compiler LIBRARY DESTINATION ${CRULLER_LIBDIR})

# cruller_specialise and cruller_fuse, for the driver. Without LLVM it loads at once, and has no constructor that could race
# with the end of the process.
add_library(cruller-variants MODULE fuse.c)
target_link_libraries(cruller-variants PRIVATE variant_compiler)
target_link_options(cruller-variants PRIVATE LINKER:-z,defs LINKER:-Bsymbolic)
set_target_properties(cruller-variants PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cruller)
add_dependencies(cruller-compiler cruller-variants)
install(TARGETS cruller-variants DESTINATION ${CRULLER_LIBDIR}/cruller)
