cruller_test(backend SOURCES allocation.c check.c code.c emission.c errata.c expect.c flags.c gen7.c nesting.c scheduling.c selection.c
    LIBRARIES test_ir_text backend)
cruller_test(spills SOURCES long_flow.c spills.c LIBRARIES test_gpu support ON_CHIPS)
cruller_test_on(spills hsw ivb)
cruller_test(large SOURCES large.c pressure.c LIBRARIES test_gpu support ON_GPU)

set(check_counts /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/counts/check.py $<TARGET_FILE:cruller>)
add_test(NAME counts COMMAND ${check_counts})
add_custom_target(record-counts COMMAND ${check_counts} --record DEPENDS cruller cruller-compiler VERBATIM)
