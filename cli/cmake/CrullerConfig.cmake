# For find_package(Cruller): the executable Cruller::cruller, and
#
#   cruller_embed(TARGET FILE.cl [NAME name] [DEVICE device] [OPTIONS option...])
#
# which compiles FILE.cl while TARGET is built, and gives it the header NAME.h, with the array NAME and its
# NAME_size for clCreateProgramWithBinary. NAME is FILE_cl by default.

if(CMAKE_VERSION VERSION_LESS 3.21)
    set(Cruller_FOUND FALSE)
    set(Cruller_NOT_FOUND_MESSAGE "Cruller needs CMake 3.21 or later")
    return()
endif()
cmake_policy(VERSION 3.21)

if(NOT TARGET Cruller::cruller)
    get_filename_component(cruller_program "${CMAKE_CURRENT_LIST_DIR}/../../../bin/cruller" ABSOLUTE)
    add_executable(Cruller::cruller IMPORTED)
    set_target_properties(Cruller::cruller PROPERTIES IMPORTED_LOCATION "${cruller_program}")
    unset(cruller_program)
endif()

function(cruller_embed target source)
    cmake_parse_arguments(PARSE_ARGV 2 KERNELS "" "NAME;DEVICE" "OPTIONS")
    if(KERNELS_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "cruller_embed does not know the arguments ${KERNELS_UNPARSED_ARGUMENTS}")
    endif()
    if(NOT KERNELS_NAME)
        get_filename_component(KERNELS_NAME "${source}" NAME)
    endif()
    if(KERNELS_DEVICE)
        list(APPEND KERNELS_OPTIONS -d "${KERNELS_DEVICE}")
    endif()

    string(MAKE_C_IDENTIFIER "${KERNELS_NAME}" name)
    get_filename_component(source "${source}" ABSOLUTE)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-kernels")
    set(binary "${folder}/${name}.bin")
    file(MAKE_DIRECTORY "${folder}")

    add_custom_command(OUTPUT "${binary}"
        COMMAND Cruller::cruller compile ${KERNELS_OPTIONS} -MD -o "${binary}" "${source}"
        DEPENDS "${source}" "$<TARGET_FILE:Cruller::cruller>"
        DEPFILE "${binary}.d"
        VERBATIM)
    add_custom_command(OUTPUT "${folder}/${name}.h"
        COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CrullerEmbed.cmake"
        DEPENDS "${binary}"
        WORKING_DIRECTORY "${folder}"
        VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${name}.h")
    target_include_directories(${target} PRIVATE "${folder}")
endfunction()
