/* This program does not link libva. */
#include <dlfcn.h>
#include <string.h>

#include "utests/gpu.h"

TEST(libva_is_not_loaded_without_a_display)
{
    char extensions[8192];

    ck_assert_cl(clGetDeviceInfo(gpu()->device, CL_DEVICE_EXTENSIONS, sizeof(extensions), extensions, NULL));
    ck_assert_ptr_nonnull(strstr(extensions, "cl_intel_va_api_media_sharing"));
    ck_assert_ptr_nonnull(
        clGetExtensionFunctionAddressForPlatform(gpu()->platform, "clCreateFromVA_APIMediaSurfaceINTEL"));
    ck_assert_ptr_null(dlopen("libva.so.2", RTLD_LAZY | RTLD_NOLOAD));
}
