/* Images. Reads with CLK_ADDRESS_CLAMP take the two precautions of Intel's compiler: a negative coordinate
 * becomes -1, lest the sampler round it up to texel 0, and integer texels are fetched instead of sampled. */
#include "libocl/prelude.h"

#define ADDRESS_MODE_MASK \
    (CLK_ADDRESS_CLAMP_TO_EDGE | CLK_ADDRESS_CLAMP | CLK_ADDRESS_REPEAT | CLK_ADDRESS_MIRRORED_REPEAT)

HELPER bool has_address_mode(sampler_t sampler, uint mode)
{
    return (__gen_sampler_bits(sampler) & ADDRESS_MODE_MASK) == mode;
}

/* Only integer texels need the fetch. For the rest it is not worth a branch on the sampler. */
HELPER bool fetches_border(sampler_t sampler, bool is_integer)
{
    return (is_integer || __gen_sampler_is_literal(sampler)) && has_address_mode(sampler, CLK_ADDRESS_CLAMP);
}

HELPER float snap_to_border(float x, sampler_t sampler)
{
    bool nearest = !(__gen_sampler_bits(sampler) & CLK_FILTER_LINEAR);

    return has_address_mode(sampler, CLK_ADDRESS_CLAMP) && nearest && x < 0 ? -1 : x;
}

HELPER int texel_index(float x, sampler_t sampler, uint size)
{
    float scale = __gen_sampler_bits(sampler) & CLK_NORMALIZED_COORDS_TRUE ? size : 1;

    return convert_int_rtn(x * scale);
}

/* A shape lists its coordinates, passing each to AXIS with the name of its extent, or to LAYER. */
#define SHAPE_1D(AXIS, LAYER) AXIS(at, width)
#define SHAPE_1D_ARRAY(AXIS, LAYER) AXIS(at.x, width), LAYER(at.y)
#define SHAPE_2D(AXIS, LAYER) AXIS(at.x, width), AXIS(at.y, height)
#define SHAPE_2D_ARRAY(AXIS, LAYER) AXIS(at.x, width), AXIS(at.y, height), LAYER(at.z)
#define SHAPE_3D(AXIS, LAYER) AXIS(at.x, width), AXIS(at.y, height), AXIS(at.z, depth)

#define AS_IS(x, ...) x
#define AS_FLOAT(x, ...) (float)x
#define SNAPPED(x, extent) snap_to_border(x, sampler)
#define INDEXED(x, extent) texel_index(x, sampler, __gen_image_##extent(image))
#define CLAMPED_LAYER(x) clamp(x, 0, (int)__gen_image_array_size(image) - 1)
#define ROUNDED_LAYER(x) CLAMPED_LAYER(convert_int_rte(x))

/* A texel is named by the suffix of its functions. */
#define TEXEL_f float4
#define TEXEL_h half4
#define TEXEL_i int4
#define TEXEL_ui uint4
#define TEXEL_depth float
#define UNPACK_f(dwords) as_float4(dwords)
#define UNPACK_h(dwords) __builtin_convertvector(as_float4(dwords), half4)
#define UNPACK_i(dwords) as_int4(dwords)
#define UNPACK_ui(dwords) dwords
#define UNPACK_depth(dwords) as_float4(dwords).x
#define PACK_f(texel) as_uint4(texel)
#define PACK_h(texel) as_uint4(__builtin_convertvector(texel, float4))
#define PACK_i(texel) as_uint4(texel)
#define PACK_ui(texel) texel
#define PACK_depth(texel) as_uint4((float4)(texel, 0, 0, 1))

#define DIRECT_READ(access, intrinsic, suffix, kind, IMAGE, SHAPE, width)      \
    BUILTIN TEXEL_##kind read_image##suffix(access IMAGE image, int##width at) \
    {                                                                          \
        return UNPACK_##kind(intrinsic(image, SHAPE(AS_IS, AS_IS)));           \
    }

#define DIRECT_WRITE(access, suffix, kind, IMAGE, SHAPE, width)                                \
    BUILTIN void write_image##suffix(access IMAGE image, int##width at, TEXEL_##kind texel)    \
    {                                                                                          \
        uint4 dwords = PACK_##kind(texel);                                                     \
                                                                                               \
        __gen_image_write(image, dwords.x, dwords.y, dwords.z, dwords.w, SHAPE(AS_IS, AS_IS)); \
    }

#define DIRECT_ACCESS(...)                                 \
    DIRECT_READ(read_only, __gen_image_fetch, __VA_ARGS__) \
    DIRECT_READ(read_write, __gen_image_load, __VA_ARGS__) \
    DIRECT_WRITE(write_only, __VA_ARGS__)                  \
    DIRECT_WRITE(read_write, __VA_ARGS__)

/* A fetch outside the image gives the border colour. CLK_ADDRESS_NONE is sampled, because real programs stray
 * outside with it and expect the edge, which Intel's driver gives. */
#define SAMPLED_ACCESS(suffix, kind, IMAGE, SHAPE, width, is_integer)                                  \
    BUILTIN TEXEL_##kind read_image##suffix(read_only IMAGE image, sampler_t sampler, int##width at)   \
    {                                                                                                  \
        if (!fetches_border(sampler, is_integer))                                                      \
            return UNPACK_##kind(__gen_image_sample(image, sampler, SHAPE(AS_FLOAT, AS_FLOAT)));       \
        return UNPACK_##kind(__gen_image_fetch(image, SHAPE(AS_IS, CLAMPED_LAYER)));                   \
    }                                                                                                  \
    BUILTIN TEXEL_##kind read_image##suffix(read_only IMAGE image, sampler_t sampler, float##width at) \
    {                                                                                                  \
        if (is_integer && has_address_mode(sampler, CLK_ADDRESS_CLAMP))                                \
            return UNPACK_##kind(__gen_image_fetch(image, SHAPE(INDEXED, ROUNDED_LAYER)));             \
        return UNPACK_##kind(__gen_image_sample(image, sampler, SHAPE(SNAPPED, AS_IS)));               \
    }

#define ACCESS(suffix, kind, is_integer, IMAGE, SHAPE, width) \
    DIRECT_ACCESS(suffix, kind, IMAGE, SHAPE, width)          \
    SAMPLED_ACCESS(suffix, kind, IMAGE, SHAPE, width, is_integer)
#define COLOUR_ACCESS(...)           \
    ACCESS(f, f, false, __VA_ARGS__) \
    ACCESS(h, h, false, __VA_ARGS__) \
    ACCESS(i, i, true, __VA_ARGS__)  \
    ACCESS(ui, ui, true, __VA_ARGS__)

COLOUR_ACCESS(image1d_t, SHAPE_1D, )
COLOUR_ACCESS(image1d_array_t, SHAPE_1D_ARRAY, 2)
COLOUR_ACCESS(image2d_t, SHAPE_2D, 2)
COLOUR_ACCESS(image2d_array_t, SHAPE_2D_ARRAY, 4)
COLOUR_ACCESS(image3d_t, SHAPE_3D, 4)
ACCESS(f, depth, false, image2d_depth_t, SHAPE_2D, 2)
ACCESS(f, depth, false, image2d_array_depth_t, SHAPE_2D_ARRAY, 4)
DIRECT_ACCESS(f, f, image1d_buffer_t, SHAPE_1D, )
DIRECT_ACCESS(h, h, image1d_buffer_t, SHAPE_1D, )
DIRECT_ACCESS(i, i, image1d_buffer_t, SHAPE_1D, )
DIRECT_ACCESS(ui, ui, image1d_buffer_t, SHAPE_1D, )

#define IMAGE_QUERY(IMAGE, RESULT, name, value)                         \
    FUNCTION(RESULT, get_image_##name, (read_only IMAGE image), value)  \
    FUNCTION(RESULT, get_image_##name, (write_only IMAGE image), value) \
    FUNCTION(RESULT, get_image_##name, (read_write IMAGE image), value)

#define QUERIES_1D(IMAGE)                                                       \
    IMAGE_QUERY(IMAGE, int, width, __gen_image_width(image))                    \
    IMAGE_QUERY(IMAGE, int, channel_data_type, __gen_image_channel_type(image)) \
    IMAGE_QUERY(IMAGE, int, channel_order, __gen_image_channel_order(image))
#define HEIGHT_QUERY(IMAGE) IMAGE_QUERY(IMAGE, int, height, __gen_image_height(image))
#define LAYER_QUERY(IMAGE) IMAGE_QUERY(IMAGE, size_t, array_size, __gen_image_array_size(image))
#define QUERIES_2D(IMAGE) \
    QUERIES_1D(IMAGE)     \
    HEIGHT_QUERY(IMAGE)   \
    IMAGE_QUERY(IMAGE, int2, dim, ((int2)(get_image_width(image), get_image_height(image))))

QUERIES_1D(image1d_t)
QUERIES_1D(image1d_buffer_t)
QUERIES_1D(image1d_array_t)
QUERIES_2D(image2d_t)
QUERIES_2D(image2d_depth_t)
QUERIES_2D(image2d_array_t)
QUERIES_2D(image2d_array_depth_t)
QUERIES_1D(image3d_t)
LAYER_QUERY(image1d_array_t)
LAYER_QUERY(image2d_array_t)
LAYER_QUERY(image2d_array_depth_t)
HEIGHT_QUERY(image3d_t)
IMAGE_QUERY(image3d_t, int, depth, __gen_image_depth(image))
IMAGE_QUERY(image3d_t, int4, dim,
            ((int4)(get_image_width(image), get_image_height(image), get_image_depth(image), 0)))
