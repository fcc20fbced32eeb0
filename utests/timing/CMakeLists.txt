add_subdirectory(${PROJECT_SOURCE_DIR}/bench/calibration ${PROJECT_BINARY_DIR}/bench/calibration)

cruller_test(timing_eu SOURCES eu.c LIBRARIES calibration_bare)

pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
cruller_test(timing_launches ON_GPU SOURCES launches.c LIBRARIES test_gpu test_scratch PkgConfig::CJSON)

# Linking the simulator ahead of the C library has the effect of preloading it.
cruller_test(timing_walkers SOURCES walkers.c ../sim/rig.c LIBRARIES cruller-sim sim test_scratch)
target_link_options(test_timing_walkers PRIVATE LINKER:--no-as-needed)
