#include "program/printf_format.h"

#include <string.h>

#include "utests/test.h"

enum { DATA_ADDRESS = 0x10000, STRING_OFFSET = 100 };

static uint8_t buffer[PRINTF_BUFFER_BYTES];
static uint32_t used;
static char data[STRING_OFFSET + sizeof("text")];

static void add_argument(bool is_float, uint8_t element_bytes, uint8_t count, const void *elements)
{
    memcpy(buffer + PRINTF_HEADER_BYTES + used, &(struct printf_tag){is_float, element_bytes, count, 0}, 4);
    memcpy(buffer + PRINTF_HEADER_BYTES + used + 4, elements, element_bytes * count);
    used += 4 + align_up(element_bytes * count, 4);
}

static void start_record(const char *format)
{
    memcpy(data, format, strlen(format) + 1);
    memcpy(data + STRING_OFFSET, "text", sizeof("text"));
    used = 4;
    add_argument(false, 8, 1, &(uint64_t){DATA_ADDRESS});
}

static void expect_rendered(const char *expected)
{
    const struct cruller_program program = {.data = (const uint8_t *)data, .data_size = sizeof(data)};
    struct text out = {0};

    printf_render(buffer, &program, DATA_ADDRESS, &out);
    ck_assert_str_eq(text_string(&out), expected);
    text_free(&out);
}

static void expect_printed(const char *expected)
{
    memcpy(buffer, &used, 4);
    memcpy(buffer + PRINTF_HEADER_BYTES, &used, 4);
    expect_rendered(expected);
}

TEST(percent_signs_and_empty_formats)
{
    start_record("");
    expect_printed("");
    start_record("100%% %%d %");
    expect_printed("100% %d %");
    ck_assert_uint_eq(printf_argument_count("%%d %d %v4hlf %y %"), 2);
}

TEST(integers_take_the_width_of_their_modifier)
{
    start_record("%d %u %hhd %#06x %ld %c");
    for (int i = 0; i < 2; i++)
        add_argument(false, 4, 1, &(int32_t){-1});
    for (int i = 0; i < 2; i++)
        add_argument(false, 4, 1, &(int32_t){0x1ff});
    add_argument(false, 8, 1, &(int64_t){-5000000000});
    add_argument(false, 4, 1, &(int32_t){'x'});
    expect_printed("-1 4294967295 -1 0x01ff -5000000000 x");
}

TEST(vectors_are_joined_by_commas)
{
    start_record("%v3hhd|%5.1v2hlf|%v2lg");
    add_argument(false, 1, 3, (int8_t[]){1, -2, 3});
    add_argument(true, 4, 2, (float[]){1.5f, -2});
    add_argument(true, 8, 2, (double[]){1e100, 0.25});
    expect_printed("1,-2,3|  1.5, -2.0|1e+100,0.25");
}

TEST(strings_come_only_from_the_data)
{
    start_record("[%-6s] [%.2s] [%s]");
    add_argument(false, 8, 1, &(uint64_t){DATA_ADDRESS + STRING_OFFSET});
    add_argument(false, 8, 1, &(uint64_t){DATA_ADDRESS + STRING_OFFSET});
    add_argument(false, 8, 1, &(uint64_t){DATA_ADDRESS + sizeof(data)});
    expect_printed("[text  ] [te] [(null)]");
}

TEST(bad_conversions_are_printed_as_they_stand)
{
    start_record("%n %*d %d %d");
    add_argument(false, 4, 1, &(int32_t){7});
    expect_printed("%n %*d 7 %d");
}

TEST(a_huge_width_is_a_bad_conversion)
{
    start_record("%2000000000d %.10000d %3d");
    add_argument(false, 4, 1, &(int32_t){7});
    expect_printed("%2000000000d %.10000d   7");
}

TEST(a_full_buffer_prints_the_records_that_started_in_it)
{
    enum { RECORD_BYTES = PRINTF_MAX_RECORD_BYTES - 4, RECORD_COUNT = PRINTF_CAPACITY / RECORD_BYTES + 1 };
    char expected[RECORD_COUNT + 1] = {0};

    start_record("x");
    memcpy(buffer + PRINTF_HEADER_BYTES, &(uint32_t){RECORD_BYTES}, 4);
    for (int i = 1; i <= RECORD_COUNT; i++)
        memcpy(buffer + PRINTF_HEADER_BYTES + i * RECORD_BYTES, buffer + PRINTF_HEADER_BYTES, used);
    memset(buffer, 0xff, PRINTF_HEADER_BYTES);
    expect_rendered(memset(expected, 'x', RECORD_COUNT));
}
