# The .icd file names the driver by its full path, and the prefix is known only when installing.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
if(prefix STREQUAL "/usr")
    set(icd_file "/etc/OpenCL/vendors/cruller.icd")
else()
    set(icd_file "${prefix}/etc/OpenCL/vendors/cruller.icd")
endif()

message(STATUS "Installing: $ENV{DESTDIR}${icd_file}")
file(WRITE "$ENV{DESTDIR}${icd_file}" "${prefix}/${CRULLER_DRIVER}\n")
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${icd_file}")
