#include "hw/isa/encoding.h"

#include "hw/device.h"

static const struct encoding gen7 = {
    .register_types = {8, {GEN_UD, GEN_D, GEN_UW, GEN_W, GEN_UB, GEN_B, GEN_DF, GEN_F}},
    .immediate_types = {8, {GEN_UD, GEN_D, GEN_UW, GEN_W, GEN_UV, GEN_VF, GEN_V, GEN_F}},
    .ternary_types = {4, {GEN_F, GEN_D, GEN_UD, GEN_DF}},
    .compact_basic = &compact_gen7_basic,
};

static const struct encoding gen8 = {
    .register_types = {11,
                       {GEN_UD, GEN_D, GEN_UW, GEN_W, GEN_UB, GEN_B, GEN_DF, GEN_F, GEN_UQ, GEN_Q, GEN_HF}},
    .immediate_types = {12,
                        {GEN_UD, GEN_D, GEN_UW, GEN_W, GEN_UV, GEN_VF, GEN_V, GEN_F, GEN_UQ, GEN_Q, GEN_DF,
                         GEN_HF}},
    .ternary_types = {5, {GEN_F, GEN_D, GEN_UD, GEN_DF, GEN_HF}},
    .compact_basic = &compact_gen8_basic,
    .compact_ternary = &compact_gen8_ternary,
};

static const struct encoding gen11 = {
    .register_types = {11,
                       {GEN_UD, GEN_D, GEN_UW, GEN_W, GEN_UB, GEN_B, GEN_UQ, GEN_Q, GEN_HF, GEN_F, GEN_DF}},
    .immediate_types = {12,
                        {GEN_UD, GEN_D, GEN_UW, GEN_W, GEN_UV, GEN_V, GEN_UQ, GEN_Q, GEN_HF, GEN_F, GEN_DF,
                         GEN_VF}},
    .ternary_types = {3, {GEN_HF, GEN_F, GEN_DF}},
    .ternary_integer_types = {6, {GEN_UD, GEN_D, GEN_UW, GEN_W, GEN_UB, GEN_B}},
    .compact_basic = &compact_gen11_basic,
    .compact_ternary = &compact_gen8_ternary,
};

const struct encoding *gen_encoding_of(const struct gen_device *device)
{
    static const struct encoding *const encodings[] = {
        [GEN_ENCODING_GEN7] = &gen7, [GEN_ENCODING_GEN8] = &gen8, [GEN_ENCODING_GEN11] = &gen11};

    return encodings[device->encoding];
}
