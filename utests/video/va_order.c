/* OpenCL's work against that of a decoder and an encoder. The simulator's partner plays those: it ends as
 * late as it may, and the simulator stops at an access that races with it. */
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include "sim/node/partner.h"
#include "utests/video/va.h"

/* The luma plane is whole tiles, so a picture of one value looks the same in any layout. */
enum { WIDTH = 128, HEIGHT = 64, LUMA_BYTES = WIDTH * HEIGHT };
enum { OLD = 10, DECODED = 90, FILTERED = 170 };

/* Each test runs with each of these. */
static const struct mode {
    cl_bool user_sync;
    bool by_kernel; /* Otherwise by a transfer. */
} modes[] = {{CL_FALSE, true}, {CL_FALSE, false}, {CL_TRUE, true}, {CL_TRUE, false}};

static VASurfaceID surface;
static int dma_buf;
static cl_mem luma;
static uint8_t partner_bytes[LUMA_BYTES];

static void set_up(cl_bool user_sync, cl_command_queue_properties queue_properties)
{
    va_open();
    va_new_context(user_sync, queue_properties);
    surface = va_new_surface(VA_FOURCC_NV12, WIDTH, HEIGHT);
    memset(partner_bytes, OLD, LUMA_BYTES);
    va_write_plane(surface, 0, partner_bytes, WIDTH, HEIGHT);
    dma_buf = va_export(surface);
    luma = va_plane_image(surface, 0, CL_MEM_READ_WRITE);
}

static void start_partner(uint8_t value, uint32_t flags)
{
    memset(partner_bytes, value, LUMA_BYTES);
    ck_assert_int_eq(
        ioctl(dma_buf, PARTNER_SUBMIT, &(struct partner_job){partner_bytes, 0, LUMA_BYTES, .flags = flags}),
        0);
}

static void start_decoder(void)
{
    start_partner(DECODED, PARTNER_WRITES);
}

static void start_encoder(void)
{
    start_partner(0, 0);
}

static void assert_all_are(const uint8_t *bytes, uint8_t value)
{
    for (size_t i = 0; i < LUMA_BYTES; i++)
        if (bytes[i] != value)
            ck_abort_msg("byte %zu is %u, not %u", i, bytes[i], value);
}

static void assert_encoder_gets(uint8_t value)
{
    ck_assert_int_eq(poll(&(struct pollfd){dma_buf, .events = POLLOUT}, 1, -1), 1);
    assert_all_are(partner_bytes, value);
}

static void assert_opencl_reads(uint8_t value, bool by_kernel)
{
    if (by_kernel) {
        cl_ushort4 *texels = sample_image(va.queue, luma, UINT8_MAX);

        for (size_t i = 0; i < LUMA_BYTES; i++)
            assert_texel(texels[i], value, 0, 0, UINT8_MAX);
        free(texels);
    } else {
        uint8_t *bytes = read_whole_image(va.queue, luma);

        assert_all_are(bytes, value);
        free(bytes);
    }
}

static void start_filter(bool by_kernel)
{
    static uint8_t picture[LUMA_BYTES];

    if (by_kernel) {
        cl_kernel kernel = build_kernel(
            va.queue, "kernel void paint(write_only image2d_t image, float value)"
                      "{ write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), value); }");

        GPU_SET_ARGS(kernel, GPU_MEM(luma), GPU_VALUE(float, FILTERED / 255.F));
        launch_over(va.queue, kernel, luma);
    } else {
        memset(picture, FILTERED, LUMA_BYTES);
        ck_assert_cl(clEnqueueWriteImage(va.queue, luma, CL_FALSE, AT(0), AT(WIDTH, HEIGHT, 1), 0, 0, picture,
                                         NO_EVENTS));
    }
}

LOOP_TEST(a_read_follows_the_decoder, ARRAY_SIZE(modes))
{
    set_up(modes[_i].user_sync, 0);
    va_acquire(luma);
    assert_opencl_reads(OLD, modes[_i].by_kernel);
    va_release(luma);
    start_decoder();
    va_acquire(luma);
    assert_opencl_reads(DECODED, modes[_i].by_kernel);
}

LOOP_TEST(a_write_follows_the_encoder, ARRAY_SIZE(modes))
{
    set_up(modes[_i].user_sync, 0);
    start_encoder();
    va_acquire(luma);
    start_filter(modes[_i].by_kernel);
    assert_opencl_reads(FILTERED, modes[_i].by_kernel);
    assert_encoder_gets(OLD);
}

LOOP_TEST(the_encoder_follows_a_release, 2)
{
    set_up(CL_FALSE, 0);
    va_acquire(luma);
    start_filter(_i);
    va_release(luma);
    start_encoder();
    assert_encoder_gets(FILTERED);
}

/* Nothing but the mark on the written object orders these two. */
TEST(the_encoder_follows_a_batch_that_is_only_flushed)
{
    set_up(CL_TRUE, 0);
    va_acquire(luma);
    start_filter(true);
    va_release(luma);
    ck_assert_cl(clFlush(va.queue));
    start_encoder();
    assert_encoder_gets(FILTERED);
}

static unsigned sync_count;
static VAStatus sync_status;
static VAStatus (*real_sync)(VADriverContextP, VASurfaceID);

/* A decoder that submits its work only when it is asked for the picture. */
static VAStatus decode_and_sync(VADriverContextP driver, VASurfaceID id)
{
    ck_assert_uint_eq(id, surface);
    sync_count++;
    start_decoder();
    ck_assert_va(real_sync(driver, id));
    return sync_status;
}

static void hold_decoder_back(VAStatus status)
{
    real_sync = va.driver->vaSyncSurface;
    va.driver->vaSyncSurface = decode_and_sync;
    sync_status = status;
}

LOOP_TEST(an_acquire_asks_for_the_picture_once_even_if_it_is_damaged, 2)
{
    set_up(CL_FALSE, 0);
    hold_decoder_back(_i ? VA_STATUS_ERROR_DECODING_ERROR : VA_STATUS_SUCCESS);

    cl_mem planes[] = {luma, va_plane_image(surface, 1, CL_MEM_READ_ONLY)};
    ck_assert_cl(va.acquire(va.queue, 2, planes, NO_EVENTS));
    assert_opencl_reads(DECODED, true);
    ck_assert_uint_eq(sync_count, 1);
}

TEST(a_failed_wait_acquires_nothing)
{
    set_up(CL_FALSE, 0);
    hold_decoder_back(VA_STATUS_ERROR_OPERATION_FAILED);
    ck_assert_int_eq(va.acquire(va.queue, 1, &luma, NO_EVENTS), CL_OUT_OF_RESOURCES);
    ck_assert_int_eq(va.release(va.queue, 1, &luma, NO_EVENTS), CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL);
}

static cl_event close_queue(void)
{
    cl_event gate = clCreateUserEvent(va.context, NULL);

    ck_assert_cl(clEnqueueBarrierWithWaitList(va.queue, 1, &gate, NULL));
    return gate;
}

static void *open_soon(void *gate)
{
    usleep(50000);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

LOOP_TEST(a_release_waits_for_all_of_the_queue, 2)
{
    pthread_t opener;

    set_up(CL_FALSE, _i ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    va_acquire(luma);

    cl_event gate = close_queue();
    start_filter(true);
    pthread_create(&opener, NULL, open_soon, gate);
    va_release(luma);
    va_read_plane(surface, 0, partner_bytes, WIDTH, HEIGHT);
    assert_all_are(partner_bytes, FILTERED);
    pthread_join(opener, NULL);
}

TEST(a_program_that_synchronises_by_itself_is_never_blocked)
{
    cl_event released;

    set_up(CL_TRUE, 0);
    hold_decoder_back(VA_STATUS_SUCCESS);

    cl_event gate = close_queue();
    va_acquire(luma);
    start_filter(true);
    ck_assert_cl(va.release(va.queue, 1, &luma, 0, NULL, &released));
    ck_assert_uint_eq(sync_count, 0);
    ck_assert_int_gt(status_of(released), CL_COMPLETE);
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clWaitForEvents(1, &released));
    start_encoder();
    assert_encoder_gets(FILTERED);
}
