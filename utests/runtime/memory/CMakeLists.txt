cruller_test(addresses SOURCES addresses.c LIBRARIES i915)

# The driver's own objects are linked in, so that the test can import without an extension. It lies where the
# driver finds the compiler from.
cruller_test(imports ON_CHIPS SOURCES imports.c ../../gpu.c $<TARGET_OBJECTS:cruller-icd>
    LIBRARIES i915 opencl_old_calls program)
cruller_test_on(imports hsw byt)
set_target_properties(test_imports PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/tests)

cruller_test(large_buffers ON_CHIPS SOURCES large_buffers.c LIBRARIES test_gpu hw)
cruller_test_on(large_buffers chv hsw)
