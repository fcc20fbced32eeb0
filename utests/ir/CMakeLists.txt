add_library(test_ir_text STATIC expect.c)
target_link_libraries(test_ir_text PUBLIC test_main ir)

cruller_test(ir LIBRARIES test_ir_text
    SOURCES addresses.c divergence.c flow.c fuse.c loads.c lower.c motion.c narrow.c presume.c reassociate.c
        simplify.c stores.c text.c trip_counts.c wide.c)
