/* Arrays as PNG files. An element is a pixel: grey, grey and alpha, RGB or RGBA. The samples are data, so no
 * chunk about gamma or colour changes them. libpng's simplified API always applies those, hence the full one.
 */
#include <math.h>
#include <png.h>
#include <stdlib.h>

#include "cli/gpu/array.h"

enum { RED, GREEN, BLUE, ALPHA, MAX_CHANNELS };

/* Samples of 8 or 16 bits, as libpng reads and writes them. */
struct picture {
    size_t width, height;
    unsigned channels, bits;
    png_bytep *rows;
};

static unsigned largest_sample(const struct picture *picture)
{
    return low_mask(picture->bits);
}

static void allocate_rows(struct picture *picture)
{
    size_t row_bytes = picture->width * picture->channels * picture->bits / 8;
    png_bytep samples = arena_alloc(&cli_arena, row_bytes * picture->height);

    picture->rows = arena_array(&cli_arena, png_bytep, picture->height);
    for (size_t y = 0; y < picture->height; y++)
        picture->rows[y] = samples + y * row_bytes;
}

static unsigned load_sample(const struct picture *picture, png_const_bytep row, size_t index)
{
    return picture->bits == 16 ? png_get_uint_16(row + 2 * index) : row[index];
}

static void store_sample(const struct picture *picture, png_bytep row, size_t index, unsigned sample)
{
    if (picture->bits == 16)
        png_save_uint_16(row + 2 * index, sample);
    else
        row[index] = sample;
}

/* A lone 32-bit integer holds the four bytes of a pixel. */
static struct type pixel_type(const struct array *array)
{
    struct type type = array->type;

    if (type.kind != NUMBER_FLOAT && type.width == 1 && type.scalar_bytes == sizeof(uint32_t))
        type_parse("uchar4", &type);
    if (type.width > MAX_CHANNELS || type.kind == NUMBER_SIGNED)
        fail("%s cannot be a picture: a pixel is one to four unsigned integers or floats", array->name);
    return type;
}

/* Such a channel holds a sample as it is, the way that kernels read integer images. */
static bool is_wide_integer(const struct type *type)
{
    return type->kind != NUMBER_FLOAT && type->scalar_bytes > sizeof(uint16_t);
}

/* The value of a channel at full brightness. */
static double full_scale(const struct type *type, const struct picture *picture)
{
    if (is_wide_integer(type))
        return largest_sample(picture);
    return type->kind == NUMBER_FLOAT ? 1 : low_mask(8 * type->scalar_bytes);
}

static bool has_colour(unsigned channels)
{
    return channels > 2;
}

static bool has_alpha(unsigned channels)
{
    return channels % 2 == 0;
}

/* Gives the pixel in the number of channels that is asked for. */
static void load_pixel(const struct picture *picture, size_t x, size_t y, unsigned channels,
                       double pixel[MAX_CHANNELS])
{
    png_const_bytep row = picture->rows[y];
    size_t first = x * picture->channels;

    for (unsigned i = RED; i <= BLUE; i++)
        pixel[i] = load_sample(picture, row, has_colour(picture->channels) ? first + i : first);

    /* The luma of BT.709, with whole weights so that a grey stays exact. */
    if (!has_colour(channels))
        pixel[0] = (2126 * pixel[RED] + 7152 * pixel[GREEN] + 722 * pixel[BLUE]) / 10000;
    if (has_alpha(channels) && has_alpha(picture->channels))
        pixel[channels - 1] = load_sample(picture, row, first + picture->channels - 1);
    else if (has_alpha(channels))
        pixel[channels - 1] = largest_sample(picture);
}

static void convert_to_array(const struct picture *picture, struct array *array)
{
    struct type type = pixel_type(array);
    double scale = full_scale(&type, picture);

    for (size_t i = 0; i < array_count(array); i++) {
        double pixel[MAX_CHANNELS];

        load_pixel(picture, i % picture->width, i / picture->width, type.width, pixel);
        for (unsigned channel = 0; channel < type.width; channel++) {
            double value = pixel[channel] * scale / largest_sample(picture);

            scalar_store(&type, type.kind == NUMBER_FLOAT ? value : rint(value), array->data,
                         i * type.width + channel);
        }
    }
}

static void convert_from_array(const struct array *array, struct picture *picture)
{
    struct type type = pixel_type(array);
    double scale = full_scale(&type, picture);
    size_t per_row = picture->width * picture->channels;

    for (size_t i = 0; i < per_row * picture->height; i++) {
        double brightness = scalar_load(&type, array->data, i) / scale;
        double clamped = fmin(fmax(brightness, 0), 1);

        store_sample(picture, picture->rows[i / per_row], i % per_row,
                     lrint(clamped * largest_sample(picture)));
    }
}

/* libpng's error pointer is the start of the message. */
static void report_error(png_structp png, png_const_charp cause)
{
    fail("%s: %s", (const char *)png_get_error_ptr(png), cause);
}

/* They are about chunks that play no part here. */
static void ignore_warning(png_structp png, png_const_charp warning)
{
    (void)png, (void)warning;
}

static void read_bytes(png_structp png, png_bytep to, size_t size)
{
    struct bytes *rest = png_get_io_ptr(png);

    if (size > rest->size)
        png_error(png, "the file ends too soon");
    memcpy(to, rest->data, size);
    rest->data = (char *)rest->data + size;
    rest->size -= size;
}

static struct picture read_header(png_structp png, png_infop info)
{
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    png_set_expand(png); /* Palettes, transparent colours, and samples of under 8 bits. */
    png_set_interlace_handling(png);
    png_read_update_info(png, info);
    return (struct picture){
        .width = png_get_image_width(png, info),
        .height = png_get_image_height(png, info),
        .channels = png_get_channels(png, info),
        .bits = png_get_bit_depth(png, info),
    };
}

void array_from_picture(struct array *array, const char *path)
{
    struct bytes file = read_file(path);
    char *action = arena_printf(&cli_arena, "cannot read '%s'", path);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, action, report_error, ignore_warning);
    png_infop info = png_create_info_struct(png);

    if (!info)
        fail("out of memory");
    png_set_read_fn(png, &file, read_bytes);

    struct picture picture = read_header(png, info);
    const size_t size[] = {picture.width, picture.height, 1};
    if (array->size[0] && memcmp(array->size, size, sizeof(size)) != 0)
        fail("'%s' is %zux%zu, which is not the size given for %s", path, size[0], size[1], array->name);
    memcpy(array->size, size, sizeof(size));
    array_from_numbers(array, &(struct words){0});

    allocate_rows(&picture);
    png_read_image(png, picture.rows);
    png_destroy_read_struct(&png, &info, NULL);
    convert_to_array(&picture, array);

    struct type type = pixel_type(array);
    array->has_16_bit_samples = picture.bits == 16 && type.kind != NUMBER_FLOAT && type.scalar_bytes > 1;
}

void picture_check(const struct array *array)
{
    pixel_type(array);
    if (array->size[2] != 1)
        fail("%s cannot be a picture: it has three dimensions", array->name);
}

static void write_picture(const struct picture *picture, FILE *file, const char *path)
{
    char *action = arena_printf(&cli_arena, "cannot write '%s'", path);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, action, report_error, ignore_warning);
    png_infop info = png_create_info_struct(png);
    int colour_type = (has_colour(picture->channels) ? PNG_COLOR_MASK_COLOR : 0) |
                      (has_alpha(picture->channels) ? PNG_COLOR_MASK_ALPHA : 0);

    if (!info)
        fail("out of memory");
    png_init_io(png, file);
    png_set_IHDR(png, info, picture->width, picture->height, (int)picture->bits, colour_type,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_rows(png, info, picture->rows);
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
}

void array_to_picture(const struct array *array, const char *path)
{
    struct type type = pixel_type(array);
    bool has_16_bits = is_wide_integer(&type) ? array->has_16_bit_samples : type.scalar_bytes > 1;
    struct picture picture = {array->size[0], array->size[1], type.width, .bits = has_16_bits ? 16 : 8};
    char *encoded;
    size_t size;

    allocate_rows(&picture);
    convert_from_array(array, &picture);

    FILE *stream = open_memstream(&encoded, &size);
    if (!stream)
        fail("out of memory");
    write_picture(&picture, stream, path);
    if (fclose(stream))
        fail("out of memory");
    write_file(path, (struct bytes){encoded, size});
    free(encoded);
}
