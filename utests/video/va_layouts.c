/* Layouts that the VA-API drivers do not choose by themselves. The test rewrites what they export. */
#include <drm_fourcc.h>
#include <unistd.h>
#include <va/va_drmcommon.h>

#include "sim/node/partner.h"
#include "utests/video/va.h"

enum { WIDTH = 600, HEIGHT = 72, ROOMY_SIDE = 512, BYTES = ROOMY_SIDE * ROOMY_SIDE };

/* Of the chroma plane, which has a dma-buf of its own. */
static const struct layout {
    uint64_t modifier;
    uint32_t offset, pitch;
} layouts[] = {
    {DRM_FORMAT_MOD_LINEAR, 1028, 612},
    {I915_FORMAT_MOD_X_TILED, 3 * 4096, 3 * 512},
    {I915_FORMAT_MOD_Y_TILED, 5 * 4096, 7 * 128},
};

static const struct layout *layout;
static int chroma_buffer;
static VAStatus (*real_export)(VADriverContextP, VASurfaceID, uint32_t, uint32_t, void *);

static VAStatus export_moved(VADriverContextP driver, VASurfaceID id, uint32_t type, uint32_t flags,
                             void *result)
{
    VADRMPRIMESurfaceDescriptor *exported = result;

    ck_assert_va(real_export(driver, id, type, flags, result));
    exported->num_objects = 2;
    exported->objects[1].fd = dup(chroma_buffer);
    exported->objects[1].drm_format_modifier = layout->modifier;
    exported->layers[1].object_index[0] = 1;
    exported->layers[1].offset[0] = layout->offset;
    exported->layers[1].pitch[0] = layout->pitch;
    return VA_STATUS_SUCCESS;
}

/* As drm_fourcc.h describes the tiles. */
static size_t place_of(size_t x, size_t y)
{
    switch (layout->modifier) {
    case I915_FORMAT_MOD_X_TILED:
        return y / 8 * 8 * layout->pitch + x / 512 * 4096 + y % 8 * 512 + x % 512;
    case I915_FORMAT_MOD_Y_TILED:
        return y / 32 * 32 * layout->pitch + x / 16 * 512 + y % 32 * 16 + x % 16;
    default:
        return y * layout->pitch + x;
    }
}

LOOP_TEST(the_descriptor_says_where_a_plane_is, ARRAY_SIZE(layouts))
{
    static uint8_t memory[BYTES];

    setenv("CRULLER_SIM_ONE_CHANNEL", "1", true); /* So no tile is swizzled. */
    va_open();
    layout = &layouts[_i];
    chroma_buffer = va_export(va_new_surface(VA_FOURCC_NV12, ROOMY_SIDE, ROOMY_SIDE));
    real_export = va.driver->vaExportSurfaceHandle;
    va.driver->vaExportSurfaceHandle = export_moved;
    fill_with_noise(memory, BYTES);
    ck_assert_int_eq(ioctl(chroma_buffer, PARTNER_SUBMIT,
                           &(struct partner_job){memory, 0, BYTES, .flags = PARTNER_WRITES}),
                     0);

    cl_mem chroma = va_plane_image(va_new_surface(VA_FOURCC_NV12, WIDTH, HEIGHT), 1, CL_MEM_READ_ONLY);
    va_acquire(chroma);

    cl_ushort4 *texels = sample_image(va.queue, chroma, UINT8_MAX);
    uint8_t *bytes = read_whole_image(va.queue, chroma);
    for (size_t i = 0; i < WIDTH / 2 * (HEIGHT / 2); i++) {
        const uint8_t *pair = &memory[layout->offset + place_of(2 * i % WIDTH, 2 * i / WIDTH)];

        assert_texel(texels[i], pair[0], pair[1], 0, UINT8_MAX);
        if (memcmp(&bytes[2 * i], pair, 2) != 0)
            ck_abort_msg("the host reads texel %zu from elsewhere", i);
    }
    free(texels);
    free(bytes);
}
