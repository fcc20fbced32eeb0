file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cruller-compiler SHARED ${sources})
target_link_libraries(cruller-compiler PRIVATE backend ir_llvm il passes frontend program llvm Threads::Threads)
# Keep COMPILER_LIBRARY_NAME in step. It rises when a program that was compiled earlier would break.
set_target_properties(cruller-compiler PROPERTIES SOVERSION 1)
target_link_options(cruller-compiler PRIVATE LINKER:-z,defs)
install(TARGETS cruller-compiler LIBRARY DESTINATION ${CRULLER_LIBDIR})
