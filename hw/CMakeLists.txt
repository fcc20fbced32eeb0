file(GLOB sources CONFIGURE_DEPENDS *.c isa/*.c)
add_library(hw STATIC ${sources})
target_link_libraries(hw PUBLIC support m)
