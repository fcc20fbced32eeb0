add_library(speed-layer MODULE layer.c)
target_compile_definitions(speed-layer PRIVATE XXH_INLINE_ALL)

# VkFFT is one very large header, and its host code is not what is measured.
find_path(VKFFT_INCLUDE_DIR vkFFT.h)
if(VKFFT_INCLUDE_DIR)
    add_library(speed-vkfft MODULE EXCLUDE_FROM_ALL hosts/vkfft.c)
    target_compile_options(speed-vkfft PRIVATE -O0)
    target_include_directories(speed-vkfft SYSTEM PRIVATE ${VKFFT_INCLUDE_DIR})
    target_link_libraries(speed-vkfft PRIVATE OpenCL::OpenCL m)
endif()
