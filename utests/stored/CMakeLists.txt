cruller_test(stored ON_CHIPS SOURCES stored.c version_1.c version_2.c LIBRARIES test_gpu test_scratch cruller-compiler program)

# Their forms are those of an earlier compiler.
set_property(TEST stored stored_bdw stored_glk stored_icl APPEND PROPERTY ENVIRONMENT CRULLER_FORMS_DIR=)
