file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(passes STATIC ${sources})
target_link_libraries(passes PUBLIC frontend libocl program support llvm_headers)
