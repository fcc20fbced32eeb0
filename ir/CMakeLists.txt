file(GLOB sources CONFIGURE_DEPENDS *.c analysis/*.c build/*.c lower/*.c opt/*.c text/*.c)
add_library(ir STATIC ${sources})
target_link_libraries(ir PUBLIC support hw m)

file(GLOB sources CONFIGURE_DEPENDS llvm/*.c)
add_library(ir_llvm STATIC ${sources})
target_link_libraries(ir_llvm PUBLIC ir llvm_helpers)
