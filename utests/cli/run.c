#include <math.h>
#include <png.h>

#include "utests/cli/cruller.h"

static const char kernels[] =
    "typedef struct { int a, b; } pair;\n"
    "kernel void values(global long *out, char a, ulong b, float2 c, pair d)\n"
    "{ out[0] = a; out[1] = b; out[2] = c.x * c.y; out[3] = d.b; }\n"
    "kernel void keep(global T *data) {}\n"
    "kernel void ids(global int *out)\n"
    "{ out[(get_global_id(1) - get_global_offset(1)) * 4 + get_global_id(0)] = get_global_id(1) * 10 + "
    "get_local_id(0); }\n"
    "kernel void reverse(global int *data, local int *room)\n"
    "{ size_t i = get_local_id(0); room[i] = data[i]; barrier(CLK_LOCAL_MEM_FENCE); data[i] = room[3 - i]; "
    "}\n"
    "kernel void sample(global float *out, image2d_t image, sampler_t how, float x)\n"
    "{ *out = read_imagef(image, how, (float2)(x, 0.5f)).x; }\n"
    "kernel void is_null(global int *p) { printf(\"%d\\n\", !p); }\n";

static const struct {
    const char *arguments, *output;
} runs[] = {
    {"-k values --global 1 size:4,print -5 0x7fffffffffffffff 1.5f,-4 type:int,8,9",
     "out: -5 9223372036854775807 -6 9\n"},
    {"-k values --global 1 c=3 d=type:int,1 b=2 out=size:4,print a=1", "out: 1 2 9 1\n"},
    {"-k keep data=type:float,0.1,1e30,-inf,16777216,print", "data: 0.1 1e+30 -inf 16777216\n"},
    {"-k keep data=type:uchar3,size:2,ramp,print", "data:\n0 1 2\n3 4 5\n"},
    {"-k keep data=type:half,size:4,0.5,2,print", "data: 0.5 2 0.5 2\n"},
    {"-k ids --global 4x2 --local 2,1 --offset 0,5 print", "out:\n50 51 50 51\n60 61 60 61\n"},
    {"-k reverse --local 4 1,2,3,4,print size:4", "data: 4 3 2 1\n"},
    {"-k sample size:1,print type:float,10,20 linear x=1", "out: 15\n"},
    {"-k sample size:1,print type:float,10,20 normalized,repeat x=1.75", "out: 20\n"},
    {"-k is_null --global 1 null", "1\n"},
};

LOOP_TEST(arguments_reach_the_kernel, ARRAY_SIZE(runs))
{
    write_text_file("k.cl", kernels);
    ck_assert_str_eq(SUCCEEDS(CRULLER_RUN "-DT=int k.cl %s", runs[_i].arguments), runs[_i].output);
}

static const struct {
    const char *arguments;
    int status;
    const char *complaint;
} wrong_runs[] = {
    {"", 2, "choose a kernel with --kernel: values, keep"},
    {"-k kept", 1, "no kernel 'kept'; it has values, keep"},
    {"-k reverse 1,2", 2, "reverse(int* data, int* room) needs an argument for room"},
    {"-k keep 1 2", 2, "has no parameter for '2'"},
    {"-k keep data=1 data=2", 2, "data is given twice"},
    {"-k keep print", 2, "--global"},
    {"-k keep linear", 2, "cannot take 'linear'"},
    {"-k keep 1.5", 1, "'1.5' is not a value of type int"},
    {"-k keep type:uchar,256", 1, "'256' is not a value of type uchar"},
    {"-k keep size:3,1,2", 1, "do not fill evenly"},
    {"-k keep size:0", 2, "out of range"},
    {"-k keep size:65536x65536", 1, "4 GiB"},
    {"-k keep in:odd", 1, "not whole elements"},
    {"-k keep in:absent", 1, "cannot read 'absent'"},
    {"-k keep 1,out:k.cl", 1, "would replace the program"},
    {"-k values size:4 1 2 3 4", 2, "add type:T"},
    {"-k keep --global 10 --local 4 ramp", 1, "the local size 4 does not divide the global size 10"},
    {"-k reverse 1 size:100000", 1, "400000 bytes of local memory"},
};

LOOP_TEST(a_wrong_argument_names_its_cause, ARRAY_SIZE(wrong_runs))
{
    write_text_file("k.cl", kernels);
    write_text_file("odd", "12345");
    assert_fails(wrong_runs[_i].status, wrong_runs[_i].complaint, CRULLER_RUN "-DT=int k.cl %s",
                 wrong_runs[_i].arguments);
}

TEST(it_says_when_it_falls_back_to_the_simulator)
{
    bool has_gpu = shell("CRULLER_CACHE_MIB=0 " CRULLER " devices").status == 0;
    struct outcome outcome = shell(CRULLER_RUN KERNEL("saxpy") " y=1,2,3,4,print x=ramp a=0.5");

    ck_assert_str_eq(outcome.out, "y: 1 2.5 4 5.5\n");
    ck_assert(has_gpu == !strstr(outcome.err, "runs on the simulator"));
}

TEST(a_binary_runs_with_text_and_raw_files)
{
    write_text_file("a, b.csv", "\xef\xbb\xbf"
                                "1, 2, \"3\"\r\n,,\r\n4,5,6\r\n");
    SUCCEEDS(CRULLER " compile " KERNEL("matmul"));
    SUCCEEDS(CRULLER_RUN KERNEL("saxpy") " size:6,7,out:b.raw ramp 1");
    SUCCEEDS(CRULLER_RUN "matmul.bin --global 16x16 c=size:2x2,out:c.csv 'a=in:a, b.csv' b=in:b.raw 2 3 2");
    ck_assert_str_eq(SUCCEEDS("cat c.csv"), "58,64\n139,154\n");
}

TEST(the_histogram_counts_bytes)
{
    write_text_file("text", "abracadabra");
    ck_assert_str_eq(SUCCEEDS(CRULLER_RUN KERNEL(
                         "histogram") " size:256,out:- in:text 11 | od -An -tu4 -j388 -N16 | xargs"),
                     "5 2 1 1\n");
}

enum { WIDTH = 48, HEIGHT = 36 };

static void read_picture(const char *path, uint8_t pixels[HEIGHT][WIDTH][4])
{
    png_image png = {.version = PNG_IMAGE_VERSION};

    ck_assert(png_image_begin_read_from_file(&png, path));
    ck_assert(png.width == WIDTH && png.height == HEIGHT);
    png.format = PNG_FORMAT_RGBA;
    ck_assert(png_image_finish_read(&png, NULL, pixels, 0, NULL));
}

TEST(the_mandelbrot_set_is_drawn_and_blurred)
{
    static uint8_t sharp[HEIGHT][WIDTH][4], soft[HEIGHT][WIDTH][4];

    SUCCEEDS(
        CRULLER_RUN KERNEL("mandelbrot") " picture=size:48x36,out:set.png centre=-0.7,0 span=3.2 limit=50");
    SUCCEEDS(CRULLER_RUN KERNEL("blur") " in:set.png out:soft.png 1");
    read_picture("set.png", sharp);
    read_picture("soft.png", soft);

    /* The origin is in the set, a corner is not, and the real axis is a mirror. */
    ck_assert_mem_eq(sharp[HEIGHT / 2][34], ((uint8_t[]){0, 0, 0, 255}), 4);
    ck_assert_int_gt(sharp[0][0][2], 0);
    ck_assert_mem_eq(sharp[10], sharp[HEIGHT - 1 - 10], sizeof(sharp[10]));

    for (int x = 1; x < WIDTH - 1; x++) {
        double sum = 0, total_weight = 0;

        for (int i = 0; i < 9; i++) {
            int dx = i % 3 - 1, dy = i / 3 - 1;
            double weight = exp(-2.0 * (dx * dx + dy * dy));

            sum += weight * sharp[12 + dy][x + dx][1];
            total_weight += weight;
        }
        ck_assert_double_eq_tol(soft[12][x][1], sum / total_weight, 0.6);
    }
}
