add_library(calibration_bare STATIC bare.c)
target_link_libraries(calibration_bare PUBLIC sim m)

add_executable(calibration-banks EXCLUDE_FROM_ALL banks.c)
target_link_libraries(calibration-banks PRIVATE calibration_bare)

add_executable(calibration-micro EXCLUDE_FROM_ALL micro.c)
target_link_libraries(calibration-micro PRIVATE selftest)

add_executable(calibration-loads EXCLUDE_FROM_ALL loads.c)
target_compile_definitions(calibration-loads PRIVATE CALIBRATION_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
set_source_files_properties(loads.c PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/loads.cl)
target_link_libraries(calibration-loads PRIVATE selftest)

add_library(calibration-shorten MODULE EXCLUDE_FROM_ALL shorten.c)
target_link_libraries(calibration-shorten PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

add_custom_target(calibration
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/table.sh $<TARGET_FILE:cruller> $<TARGET_FILE:calibration-micro>
        $<TARGET_FILE:calibration-banks> $<TARGET_FILE:calibration-shorten> $<TARGET_FILE:calibration-loads>
    DEPENDS cruller-sim
    USES_TERMINAL VERBATIM)
