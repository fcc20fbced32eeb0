#include "hw/formats.h"

static const struct gen_format formats[] = {
#define X(order, bits, kind, code)                     \
    {.channels = #order,                               \
     .channel_count = sizeof(#order) - 1,              \
     .channel_bytes = (bits) / 8,                      \
     .texel_bytes = (sizeof(#order) - 1) * (bits) / 8, \
     .numeric = GEN_##kind,                            \
     .id = (code)},
    GEN_FORMATS(X)
#undef X
#define X(name, layout, code)                                   \
    {.channels = "GBR",                                         \
     .yuv_name = #name,                                         \
     .yuv_layout = GEN_YUV_##layout,                            \
     .channel_count = 3,                                        \
     .channel_bytes = 1,                                        \
     .texel_bytes = GEN_YUV_##layout == GEN_YUV_PACKED ? 2 : 1, \
     .numeric = GEN_UNORM,                                      \
     .id = (code)},
        GEN_YUV_FORMATS(X)
#undef X
};

const struct gen_format *gen_format_by_id(unsigned id)
{
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
        if (formats[i].id == id)
            return &formats[i];
    return NULL;
}
