file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(generator STATIC ${sources})
target_link_libraries(generator PUBLIC hw support OpenCL::OpenCL m)

# Each operation of a reference must round by itself.
target_compile_options(generator PUBLIC -ffp-contract=off)
