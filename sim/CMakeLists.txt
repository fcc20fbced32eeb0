pkg_check_modules(SIM_DRM REQUIRED libdrm)

# Registers are bytes that instructions read under any type. Each operation must round by itself.
add_compile_options(-fno-strict-aliasing -ffp-contract=off -fno-math-errno)

file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
file(GLOB vector_sources CONFIGURE_DEPENDS */vector_*.c)
file(GLOB preload_sources CONFIGURE_DEPENDS preload/*.c)
list(REMOVE_ITEM sources ${vector_sources} ${preload_sources})
add_library(sim STATIC ${sources})
target_include_directories(sim SYSTEM PUBLIC ${SIM_DRM_INCLUDE_DIRS})
target_compile_options(sim PRIVATE -frounding-math)
target_link_libraries(sim PUBLIC hw Threads::Threads)

# The vector steps are built for three levels of x86-64. A sanitizer would keep them from being vectorised,
# and has little to find: they stay within a thread's registers and a window that has been checked.
foreach(level v1 v3 v4)
    string(REPLACE -v1 "" architecture x86-64-${level})
    add_library(sim_vectors_${level} OBJECT ${vector_sources})
    target_compile_definitions(sim_vectors_${level} PRIVATE EU_LEVEL=${level})
    target_compile_options(sim_vectors_${level} PRIVATE
        -march=${architecture} -mprefer-vector-width=512 -O2 -fopenmp-simd -fno-trapping-math -fno-sanitize=all)
    target_sources(sim PRIVATE $<TARGET_OBJECTS:sim_vectors_${level}>)
endforeach()

# Linting one level is enough.
set_target_properties(sim_vectors_v3 sim_vectors_v4 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Without instructions for floor and its like, the compiler would use a trick that assumes the default mode.
target_compile_options(sim_vectors_v1 PRIVATE -frounding-math)

add_library(cruller-sim SHARED ${preload_sources})
target_link_libraries(cruller-sim PRIVATE sim ${CMAKE_DL_LIBS})
set_target_properties(cruller-sim PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cruller)
install(TARGETS cruller-sim LIBRARY DESTINATION ${CRULLER_LIBDIR}/cruller)
