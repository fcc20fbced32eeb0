add_library(speed-layer MODULE layer.c)
target_compile_definitions(speed-layer PRIVATE XXH_INLINE_ALL)
