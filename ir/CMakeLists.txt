file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
list(FILTER sources EXCLUDE REGEX "/llvm/[^/]*$")
add_library(ir STATIC ${sources})
target_link_libraries(ir PUBLIC support hw program m)

file(GLOB sources CONFIGURE_DEPENDS llvm/*.c)
add_library(ir_llvm STATIC ${sources})
target_link_libraries(ir_llvm PUBLIC ir llvm_helpers)
