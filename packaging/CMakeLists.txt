# What an installation has beside the programs and libraries, and the Debian package.

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/cruller TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/cruller)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/kernels/ DESTINATION share/doc/cruller/examples)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME cruller)

file(READ ${PROJECT_SOURCE_DIR}/LICENSE licence)
configure_file(copyright.in copyright)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/copyright DESTINATION share/doc/cruller)

configure_file(cruller.pc.in cruller.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cruller.pc DESTINATION ${CRULLER_LIBDIR}/pkgconfig)

add_custom_command(OUTPUT cruller.1.gz
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-manual $<TARGET_FILE:cruller> cruller.1.gz
    DEPENDS make-manual cruller.1.in cruller cruller-gpu
    VERBATIM)
add_custom_target(manual ALL DEPENDS cruller.1.gz)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cruller.1.gz DESTINATION share/man/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME cruller)
set(CPACK_PACKAGE_CONTACT "The Cruller project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenCL driver, compiler and simulator for Intel Gen GPUs")
set(CPACK_PACKAGE_DESCRIPTION "An OpenCL driver for the ICD loader, with its own OpenCL C compiler, and the\n\
cruller command, which compiles, disassembles, runs and simulates kernels.")
set(CPACK_STRIP_FILES ON)

# The .icd file holds the driver's full path, so the staged installation must see the true prefix.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
