/* Arrays as PNG files. An element is a pixel: grey, RGB or RGBA. */
#include <math.h>
#include <png.h>

#include "cli/gpu/array.h"

enum { BRIGHTEST = 255 };

/* A lone 32-bit integer holds the four bytes of a pixel. */
static struct type pixel_type(const struct array *array)
{
    struct type type = array->type;

    if (type.kind != NUMBER_FLOAT && type.width == 1 && type.scalar_bytes == sizeof(uint32_t))
        type_parse("uchar4", &type);
    return type;
}

static png_uint_32 pixel_format(const struct array *array)
{
    static const png_uint_32 formats[] = {PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA};
    struct type type = pixel_type(array);

    if (type.width > ARRAY_SIZE(formats) || type.kind == NUMBER_SIGNED)
        fail("%s cannot be a picture: a pixel is one to four unsigned integers or floats", array->name);
    return formats[type.width - 1];
}

/* The value of a channel at full brightness. Wide integers are what kernels read from 8-bit images. */
static long double full_scale(const struct type *type)
{
    if (type->kind == NUMBER_FLOAT)
        return 1;
    return type->scalar_bytes == sizeof(uint16_t) ? UINT16_MAX : BRIGHTEST;
}

void array_from_picture(struct array *array, const char *path)
{
    struct bytes file = read_file(path);
    png_image png = {.version = PNG_IMAGE_VERSION};
    png_uint_32 format = pixel_format(array);

    if (!png_image_begin_read_from_memory(&png, file.data, file.size))
        fail("cannot read '%s': %s", path, png.message);
    if (array->size[0] &&
        (array->size[0] != png.width || array->size[1] != png.height || array->size[2] != 1))
        fail("'%s' is %ux%u, which is not the size given for %s", path, png.width, png.height, array->name);
    memcpy(array->size, (size_t[]){png.width, png.height, 1}, sizeof(array->size));
    array_from_numbers(array, &(struct words){0});

    struct type type = pixel_type(array);
    size_t count = array_count(array) * type.width;
    uint8_t *channels = arena_alloc(&cli_arena, count);
    png.format = format;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    if (!png_image_finish_read(&png, NULL, channels, 0, NULL))
        fail("cannot read '%s': %s", path, png.message);
    for (size_t i = 0; i < count; i++)
        scalar_store(&type, channels[i] * full_scale(&type) / BRIGHTEST, array->data, i);
}

void picture_check(const struct array *array)
{
    pixel_format(array);
    if (array->size[2] != 1)
        fail("%s cannot be a picture: it has three dimensions", array->name);
}

struct bytes picture_encode(const struct array *array)
{
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = array->size[0],
        .height = array->size[1],
        .format = pixel_format(array),
    };
    struct type type = pixel_type(array);
    size_t count = array_count(array) * type.width;
    uint8_t *channels = arena_alloc(&cli_arena, count);

    for (size_t i = 0; i < count; i++) {
        double brightness = scalar_load(&type, array->data, i) / full_scale(&type);

        channels[i] = lrint(fmin(fmax(brightness, 0), 1) * BRIGHTEST);
    }

    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    void *file = arena_alloc(&cli_arena, size);
    if (!png_image_write_to_memory(&png, file, &size, false, channels, 0, NULL))
        fail("cannot make a picture of %s: %s", array->name, png.message);
    return (struct bytes){file, size};
}
