find_package(Vulkan REQUIRED)
find_program(GLSLANG glslangValidator REQUIRED)

function(add_shader name source)
    add_custom_command(OUTPUT ${name}.h
        COMMAND ${GLSLANG} --quiet -V ${ARGN} --vn ${name} -o ${name}.h ${CMAKE_CURRENT_SOURCE_DIR}/${source}
        DEPENDS ${source})
endfunction()
add_shader(arithmetic arithmetic.comp)
add_shader(collatz collatz.comp)
add_shader(doubles arithmetic.comp -DHAS_DOUBLES)
add_shader(messages messages.comp)
add_executable(test_vulkan compute.c ../../vulkan.c arithmetic.h collatz.h doubles.h messages.h)
target_include_directories(test_vulkan SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(test_vulkan PRIVATE test_main Vulkan::Vulkan)
set_target_properties(test_vulkan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# anv serves Gen9 and later, and hasvk the older chips. Naming Mesa's OpenCL driver files any forms under Mesa.
# Leaks would be Mesa's or the loader's.
foreach(chip bdw skl glk icl chv hsw ivb byt)
    add_test(NAME vulkan_${chip}
        COMMAND ${PROJECT_BINARY_DIR}/bin/cruller sim -d ${chip} --icd rusticl.icd -- $<TARGET_FILE:test_vulkan>)
    set_tests_properties(vulkan_${chip} PROPERTIES
        ENVIRONMENT "VK_LOADER_DRIVERS_SELECT=intel_*;MESA_SHADER_CACHE_DISABLE=true;ASAN_OPTIONS=detect_leaks=0")
endforeach()
