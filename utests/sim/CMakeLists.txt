# Linking the simulator ahead of the C library has the effect of preloading it.
cruller_test(sim SOURCES arithmetic.c chips.c flow.c images.c messages.c node.c rig.c stops.c vectors.c
    LIBRARIES cruller-sim sim)
target_compile_options(test_sim PRIVATE -Wno-missing-field-initializers)
target_link_options(test_sim PRIVATE LINKER:--no-as-needed)
