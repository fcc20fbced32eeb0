pkg_check_modules(SIM_DRM REQUIRED libdrm)

# Registers are bytes that instructions read under any type, and each operation must round by itself.
add_compile_options(-fno-strict-aliasing -ffp-contract=off -fno-math-errno)

file(GLOB sources CONFIGURE_DEPENDS host.c memory.c */*.c)
list(FILTER sources EXCLUDE REGEX "/vectors\\.c$")
add_library(sim STATIC ${sources})
target_include_directories(sim SYSTEM PUBLIC ${SIM_DRM_INCLUDE_DIRS})
target_link_libraries(sim PUBLIC hw Threads::Threads)

# The vector steps are built for three levels of x86-64. They stay within one structure, where a sanitizer
# could find nothing and would keep them from being vectorised.
set(level_v1 -march=x86-64)
set(level_v3 -mavx2 -mfma)
set(level_v4 -mavx512vl -mavx512dq -mavx512bw -mfma -mprefer-vector-width=512)
foreach(level v1 v3 v4)
    add_library(sim_vectors_${level} OBJECT eu/vectors.c)
    target_compile_definitions(sim_vectors_${level} PRIVATE EU_VECTORS=eu_vectors_${level})
    target_compile_options(sim_vectors_${level} PRIVATE
        ${level_${level}} -O2 -fopenmp-simd -fno-trapping-math -fno-sanitize=all)
    target_sources(sim PRIVATE $<TARGET_OBJECTS:sim_vectors_${level}>)
endforeach()

add_library(cruller-sim SHARED preload.c)
target_link_libraries(cruller-sim PRIVATE sim ${CMAKE_DL_LIBS})
set_target_properties(cruller-sim PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cruller)
install(TARGETS cruller-sim LIBRARY DESTINATION ${CRULLER_LIBDIR}/cruller)
