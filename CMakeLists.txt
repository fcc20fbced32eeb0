cmake_minimum_required(VERSION 3.25)
project(Cruller VERSION 0.1.0 LANGUAGES C CXX)

option(CRULLER_TESTS "Build the tests" ON)
option(CRULLER_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(CRULLER_WERROR "Treat compiler warnings as errors" OFF)
set(CRULLER_LLVM_VERSION 19 CACHE STRING "Major version of Clang and LLVM")

include(cmake/Settings.cmake)
include(cmake/Llvm.cmake)

foreach(folder support hw program llvm libocl frontend passes ir backend compiler runtime sim cli generator selftest examples packaging bench/speed bench/times/host)
    add_subdirectory(${folder})
endforeach()

if(CRULLER_TESTS)
    enable_testing()
    add_subdirectory(utests)
endif()
