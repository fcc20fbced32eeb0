cruller_test(variants ON_CHIPS SOURCES cells.c facts.c floats.c pair.c stacks.c stencils.c tiles.c LIBRARIES test_gpu cruller-compiler program)
cruller_test(c_api SOURCES c_api.c cell_choice.c contenders.c LIBRARIES cruller-compiler program)

cruller_test(early_variant SOURCES early_variant.c ${PROJECT_SOURCE_DIR}/compiler/kernel.c
    LIBRARIES test_ir_text backend llvm_headers)
target_link_options(test_early_variant PRIVATE LINKER:--wrap=compile_code)
cruller_test(variant_policy ON_GPU SOURCES policy.c LIBRARIES test_gpu test_scratch)
