pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(XXHASH REQUIRED libxxhash)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(program STATIC ${sources})
target_compile_definitions(program PUBLIC XXH_INLINE_ALL)
target_include_directories(program SYSTEM PUBLIC ${XXHASH_INCLUDE_DIRS})
target_link_libraries(program PUBLIC hw support PkgConfig::LIBELF ${CMAKE_DL_LIBS} m)
