find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL GLX)
find_package(Vulkan REQUIRED)
find_program(GLSLANG glslangValidator REQUIRED)
pkg_check_modules(XCB_DRI3 REQUIRED IMPORTED_TARGET xcb-dri3 x11)

function(add_advance_shader name)
    add_custom_command(OUTPUT advance_${name}.h
        COMMAND ${GLSLANG} --quiet -V ${ARGN} --vn advance_${name} -o advance_${name}.h ${CMAKE_CURRENT_SOURCE_DIR}/advance.comp
        DEPENDS advance.comp)
    target_sources(test_external_memory PRIVATE advance_${name}.h)
endfunction()

cruller_test(external_memory ON_CHIPS SOURCES advance.c external_memory.c ../vulkan.c LIBRARIES test_gpu Vulkan::Vulkan)
target_include_directories(test_external_memory SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_advance_shader(buffer)
add_advance_shader(1d -DIMAGE=uimage1D -DAT=x)
add_advance_shader(1d_array -DIMAGE=uimage1DArray -DAT=xz)
add_advance_shader(2d -DIMAGE=uimage2D -DAT=xy)
add_advance_shader(2d_array -DIMAGE=uimage2DArray -DAT=xyz)
add_advance_shader(3d -DIMAGE=uimage3D -DAT=xyz)

set(gl_sources advance.c gl.c gl_errors.c gl_formats.c gl_gathers.c gl_order.c gl_targets.c)
set(gl_libraries test_gpu OpenGL::OpenGL OpenGL::EGL OpenGL::GLX PkgConfig::XCB_DRI3 PkgConfig::LIBDRM Threads::Threads)
cruller_test(gl_egl ON_GPU SOURCES ${gl_sources} gl_egl_images.c LIBRARIES ${gl_libraries})

foreach(chip bdw glk icl)
    add_test(NAME gl_egl_${chip}
        COMMAND ${CMAKE_COMMAND} -E env CK_RUN_CASE=gl_egl_images.c $<TARGET_FILE:cruller> sim -d ${chip} -- $<TARGET_FILE:test_gl_egl>)
endforeach()

add_executable(test_gl_glx ${gl_sources} dri3.c)
target_link_libraries(test_gl_glx PRIVATE ${gl_libraries})
set_target_properties(test_gl_glx PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME gl_glx COMMAND xvfb-run --auto-servernum --server-args=-noreset $<TARGET_FILE:cruller> sim -- $<TARGET_FILE:test_gl_glx>)

# Leaks would be Mesa's or the loaders'.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT
    "CRULLER_CACHE_DIR=${PROJECT_BINARY_DIR}/cache;VK_LOADER_DRIVERS_SELECT=intel_*;MESA_SHADER_CACHE_DISABLE=true;ASAN_OPTIONS=detect_leaks=0")
set_property(TEST gl_glx APPEND PROPERTY ENVIRONMENT TEST_WINDOW_SYSTEM=glx)

# AddressSanitizer stands between Mesa and ioctl, so the simulator would hold Mesa to our rules.
set_tests_properties(gl_egl gl_egl_bdw gl_egl_glk gl_egl_icl gl_glx PROPERTIES DISABLED $<BOOL:${CRULLER_SANITIZE}>)
