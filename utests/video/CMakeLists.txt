add_library(test_texels STATIC texels.c)
target_link_libraries(test_texels PUBLIC test_gpu)
cruller_test(yuv ON_CHIPS LIBRARIES test_texels ${CMAKE_DL_LIBS} SOURCES packed_yuv.c planar_yuv.c va_unloaded.c)

pkg_check_modules(LIBVA_DRM REQUIRED IMPORTED_TARGET libva-drm)
add_library(test_va STATIC va.c)
target_link_libraries(test_va PUBLIC test_texels PkgConfig::LIBVA_DRM PkgConfig::LIBDRM Threads::Threads)
cruller_test(va_api ON_CHIPS LIBRARIES test_va SOURCES va_errors.c va_formats.c va_layouts.c va_order.c va_packed.c)
cruller_test(va_cache ON_GPU LIBRARIES test_va SOURCES va_cache.c)
add_test(NAME va_api_ffmpeg COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/chain.sh $<TARGET_FILE:cruller> kbl vaapi)

# The leaks of the VA-API drivers and of ffmpeg are not ours to report.
set(settings CRULLER_CACHE_DIR=${PROJECT_BINARY_DIR}/cache ASAN_OPTIONS=detect_leaks=0)
set_tests_properties(va_api va_api_bdw va_api_glk va_api_icl va_cache va_api_ffmpeg
    PROPERTIES ENVIRONMENT "${settings};LIBVA_DRIVER_NAME=iHD")

# The older driver has few of the formats.
foreach(case order packed)
    add_test(NAME va_api_i965_${case} COMMAND cruller sim -d kbl -- $<TARGET_FILE:test_va_api>)
    set_tests_properties(va_api_i965_${case}
        PROPERTIES ENVIRONMENT "${settings};LIBVA_DRIVER_NAME=i965;CK_RUN_CASE=va_${case}.c")
endforeach()

# It is the only one for these chips.
cruller_test_on(va_api chv hsw)
set_tests_properties(va_api_chv va_api_hsw PROPERTIES ENVIRONMENT "${settings};LIBVA_DRIVER_NAME=i965")
add_test(NAME va_api_ffmpeg_hsw COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/chain.sh $<TARGET_FILE:cruller> hsw i965)
set_tests_properties(va_api_ffmpeg_hsw PROPERTIES ENVIRONMENT "${settings}")
