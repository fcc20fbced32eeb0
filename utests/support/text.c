#include "support/text.h"

#include "support/debug_words.h"
#include "utests/test.h"

TEST(text_grows_by_pieces_of_any_length)
{
    struct text text = {0};
    size_t length = 0;

    ck_assert_str_eq(text_string(&text), "");
    for (int width = 0; width < 200; width++) {
        text_printf(&text, "%*s", width % 7, "");
        text_append(&text, "xy", 1);
        length += width % 7 + 1;
        ck_assert_uint_eq(text.length, length);
        ck_assert_uint_eq(strlen(text_string(&text)), length);
    }
    text_free(&text);
    ck_assert(!log_error(&text, "%d is odd", 3));
    ck_assert_str_eq(text_string(&text), "error: 3 is odd\n");
    text_free(&text);
}

TEST(truncated_text_takes_no_more)
{
    struct text text = {0};

    text_printf(&text, "kept");
    text.truncated = true;
    text_printf(&text, "a");
    text_append(&text, "b", 1);
    ck_assert_str_eq(text_string(&text), "kept");
    text_free(&text);
}

TEST(lines_end_in_any_of_three_ways)
{
    struct arena arena = {0};
    line_list lines = split_lines(&arena, "a\r\nb\rc\n\nd");

    ck_assert_uint_eq(lines.count, 5);
    for (uint32_t i = 0; i < lines.count; i++)
        ck_assert_int_eq(*lines.items[i], "abc\nd"[i]);
    ck_assert_uint_eq(split_lines(&arena, "a\n").count, 1);
    ck_assert_uint_eq(split_lines(&arena, "").count, 0);
    arena_free(&arena);
}

TEST(debug_words_match_whole)
{
    static const char words[] = "validate,,skip=ir.unroll_wholly,skip=ir.fuse";

    ck_assert(debug_has_word(words, "", "validate"));
    ck_assert(debug_skips(words, "ir.unroll_wholly") && debug_skips(words, "ir.fuse"));
    ck_assert(!debug_skips(words, "ir.unroll") && !debug_skips(words, "ir.fused"));
    ck_assert(!debug_skips(words, "validate") && !debug_skips(NULL, "ir.fuse"));
}
