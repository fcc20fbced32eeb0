/* Numbers in text files, as `cruller run` reads and writes them. */
#include "utests/cli/cruller.h"

#define READ_TABLE CRULLER_RUN "k.cl in:table.csv,print"

static void write_table(const char *text)
{
    write_text_file("k.cl", "kernel void k(global float *v) {}\n");
    write_text_file("table.csv", text);
}

static const char *const spellings[] = {
    "1.5,2,3\n4,5,6",
    "\xef\xbb\xbf\"1.5\",\"2\", \"3\"\r\n,,\r\n\r\n4,5,6\r\n",
    "1.5;2;3;\r4;5;6;\r",
    "1.5,2,3,,\n4,5,6,,\n",
    "1.5, 2, 3, 4,\n5, 6,\n",
    "1.5,2,3,\n4,5,6\n",
    "1.5\t2\t3\t\n4\t\t5\t6\n",
    "  1.5 2\n3 4 5\n6 \n",
    "1.5,2,3 4,5,6",
    "1.5 2 3; 4 5 6",
};

LOOP_TEST(each_spelling_gives_the_same_numbers, ARRAY_SIZE(spellings))
{
    write_table(spellings[_i]);
    ck_assert_str_eq(SUCCEEDS(READ_TABLE), "v: 1.5 2 3 4 5 6\n");
}

static const struct {
    const char *text, *complaint;
} wrong_tables[] = {
    {"\"1,5\",\"2,25\"\n", ":1: '1,5' is not a value of type float; write decimals with a point"},
    {"1;2\r\n\r\n1,5;2\r\n", ":3: '1,5' is not a value"},
    {"1,5\t2,25\n", ":1: the commas of '1,5\t2,25' may be decimal commas"},
    {"3 1,5\n", "may be decimal commas"},
    {"1 234;5\n", ":1: '1 234' may be one number or several"},
    {"width,height\n1,2\n", ":1: 'width' is not a value of type float; if this row is a title or a header"},
    {"1,2\n3,x\n", ":2: 'x' is not a value"},
    {"1,,3\n", ":1: a field has no number"},
    {"1,2,\n4,5,6\n", ":1: a field has no number"},
    {"1\t2\t3\n4\t\t6\n", ":2: a field has no number"},
    {"1,2\n3,\"4\n", ":2: a quote does not enclose a whole field"},
    {",\n\n", "has no numbers"},
};

LOOP_TEST(a_doubtful_table_is_refused, ARRAY_SIZE(wrong_tables))
{
    write_table(wrong_tables[_i].text);
    assert_fails(1, wrong_tables[_i].complaint, READ_TABLE);
}

TEST(the_extension_chooses_the_separator)
{
    write_table("1,2,3,4");
    ck_assert_str_eq(SUCCEEDS(CRULLER_RUN "k.cl size:2x2,in:table.csv,out:out.tsv && cat out.tsv"),
                     "1\t2\n3\t4\n");
}
