/* An object that another client has exported, and that the rig imports as its surface 1. */
#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <linux/sync_file.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "sim/node/partner.h"
#include "utests/sim/rig.h"

enum { SHARED_ADDRESS = 0x4000000, SHARED_BYTES = 2 * GEN_PAGE_BYTES, DECODED = 0xdec0, STORED = 0x570 };

/* The first reads the object's first dword into the rig's results, and the second stores over it. */
#define READ "mov (8|M0) r20.0<1>:ud 0:uw\nsend (1|M0) r10 r20 0xC 0x02106E01\n"
#define WRITE \
    "mov (8|M0) r20.0<1>:ud 0:uw\nmov (8|M0) r21.0<1>:ud 0x570:uw\nsend (1|M0) null r20 0xC 0x04026E01\n"

static struct {
    int owner, dma_buf;
    uint32_t owner_handle, handle;
    uint32_t decoded, encoded;
} shared;

static int call(int descriptor, unsigned long request, void *argument)
{
    return ioctl(descriptor, request, argument) ? errno : 0;
}

static int export(uint32_t flags)
{
    struct drm_prime_handle prime = {.handle = shared.owner_handle, .flags = flags};

    ck_assert_int_eq(call(shared.owner, DRM_IOCTL_PRIME_HANDLE_TO_FD, &prime), 0);
    return prime.fd;
}

static uint32_t import(int node, int dma_buf)
{
    struct drm_prime_handle prime = {.fd = dma_buf};

    ck_assert_int_eq(call(node, DRM_IOCTL_PRIME_FD_TO_HANDLE, &prime), 0);
    return prime.handle;
}

static void share_with(uint32_t flags)
{
    struct drm_i915_gem_create object = {.size = SHARED_BYTES};

    rig_open();
    shared.owner = open("/dev/dri/renderD128", O_RDWR);
    ck_assert_int_eq(call(shared.owner, DRM_IOCTL_I915_GEM_CREATE, &object), 0);
    shared.owner_handle = object.handle;
    shared.dma_buf = export(flags);
    shared.handle = import(rig.node, shared.dma_buf);
    shared.decoded = DECODED;

    uint32_t *surface = rig_image(GEN_SURFACE_BUFFER, GEN_FORMAT_RAW, 1, 1, 1);
    gen_set(surface, GEN_SURFACE_ADDRESS, SHARED_ADDRESS);
    gen_set_buffer_elements(surface, SHARED_BYTES);
}

static void share(void)
{
    share_with(DRM_RDWR);
}

/* Returns the batch's sync file. `in_fence` may be -1. */
static int launch_after(const char *code, uint64_t object_flags, int in_fence)
{
    struct drm_i915_gem_exec_object2 entries[] = {
        {shared.handle, .offset = SHARED_ADDRESS, .flags = EXEC_OBJECT_PINNED | object_flags}, rig_entry()};
    struct drm_i915_gem_execbuffer2 submission = {
        .buffers_ptr = (uintptr_t)entries,
        .buffer_count = ARRAY_SIZE(entries),
        .batch_start_offset = RIG_OFFSET(batch),
        .flags = I915_EXEC_FENCE_OUT | (in_fence < 0 ? 0 : I915_EXEC_FENCE_IN),
        .rsvd2 = (uint32_t)in_fence,
    };

    rig_load((struct launch){code});
    rig_walker((struct launch){code});
    rig_emit(MI_BATCH_BUFFER_END);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_EXECBUFFER2_WR, &submission), 0);
    return submission.rsvd2 >> 32;
}

static int launch(const char *code, uint64_t object_flags)
{
    return launch_after(code, object_flags, -1);
}

/* Returns the job's sync file. */
static int start_job(uint32_t flags, int in_fence)
{
    struct partner_job job = {
        .bytes = flags & PARTNER_WRITES ? &shared.decoded : &shared.encoded,
        .size = sizeof(uint32_t),
        .flags = flags | PARTNER_FENCE_OUT | (in_fence < 0 ? 0 : PARTNER_FENCE_IN),
        .in_fence = in_fence,
    };

    ck_assert_int_eq(call(shared.dma_buf, PARTNER_SUBMIT, &job), 0);
    return job.out_fence;
}

static int decode(uint32_t flags)
{
    return start_job(PARTNER_WRITES | flags, -1);
}

static int encode(void)
{
    return start_job(0, -1);
}

static short poll_for(int descriptor, short events, int milliseconds)
{
    struct pollfd event = {descriptor, events};

    ck_assert_int_ge(poll(&event, 1, milliseconds), 0);
    return event.revents;
}

static void await(int sync_file)
{
    ck_assert_int_eq(poll_for(sync_file, POLLIN, -1), POLLIN);
}

static void sync_access(uint64_t flags)
{
    ck_assert_int_eq(call(shared.dma_buf, DMA_BUF_IOCTL_SYNC, &(struct dma_buf_sync){flags}), 0);
}

static uint32_t *map(int protection)
{
    return mmap(NULL, SHARED_BYTES, protection, MAP_SHARED, shared.dma_buf, 0);
}

static uint32_t count_handles(void)
{
    uint32_t count;

    ck_assert_int_eq(call(shared.dma_buf, PARTNER_COUNT_HANDLES, &count), 0);
    return count;
}

TEST(a_file_has_one_handle_for_a_dma_buf)
{
    struct stat first, second;

    share();

    int again = export(0);
    ck_assert_uint_eq(import(rig.node, again), shared.handle);
    ck_assert_uint_eq(import(shared.owner, again), shared.owner_handle);
    ck_assert(fstat(shared.dma_buf, &first) == 0 && fstat(again, &second) == 0);
    ck_assert_uint_eq(first.st_ino, second.st_ino);
    ck_assert_uint_eq(count_handles(), 2);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){shared.handle}), 0);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){shared.handle}), EINVAL);
    close(shared.owner);
    ck_assert_uint_eq(count_handles(), 0);
    ck_assert_int_eq(lseek(again, 0, SEEK_END), SHARED_BYTES);
    ck_assert(lseek(again, 1, SEEK_SET) == -1 && errno == EINVAL);
}

TEST(prime_refuses_what_linux_refuses)
{
    share_with(0);
    ck_assert(map(PROT_WRITE) == MAP_FAILED && errno == EACCES);
    ck_assert_ptr_ne(map(PROT_READ), MAP_FAILED);
    ck_assert(mmap(NULL, SHARED_BYTES, PROT_READ, MAP_SHARED, shared.dma_buf, GEN_PAGE_BYTES) == MAP_FAILED);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_PRIME_HANDLE_TO_FD, &(struct drm_prime_handle){rig.handle}), EINVAL);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_PRIME_HANDLE_TO_FD, &(struct drm_prime_handle){99}), ENOENT);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_PRIME_FD_TO_HANDLE, &(struct drm_prime_handle){.fd = -1}), EBADF);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_PRIME_FD_TO_HANDLE, &(struct drm_prime_handle){.fd = rig.node}),
                     EINVAL);
    ck_assert_int_eq(call(shared.dma_buf, DMA_BUF_IOCTL_SYNC, &(struct dma_buf_sync){DMA_BUF_SYNC_END}),
                     EINVAL);
}

TEST(closed_dma_bufs_leave_no_descriptors)
{
    share();
    for (unsigned i = 0; i < 2000; i++) {
        int descriptor = export(0);

        ck_assert_int_lt(descriptor, shared.dma_buf + 8);
        close(descriptor);
    }
}

TEST(a_batch_waits_for_the_decoder)
{
    share();
    decode(PARTNER_HELD);

    int fence = launch(READ, 0);
    ck_assert_int_eq(poll_for(fence, POLLIN, 1), 0);
    ck_assert_int_eq(call(shared.dma_buf, PARTNER_RELEASE, NULL), 0);
    await(fence);
    EXPECT_DATA(0, DECODED);
}

TEST(a_declared_write_comes_between_two_encoders)
{
    share();

    int before = encode();
    shared.encoded = 1;
    await(launch(WRITE, EXEC_OBJECT_WRITE));
    ck_assert_int_eq(poll_for(before, POLLIN, 0), POLLIN);
    ck_assert_uint_eq(shared.encoded, 0);
    await(encode());
    ck_assert_uint_eq(shared.encoded, STORED);
}

TEST(sync_files_order_what_has_no_implicit_fence)
{
    share();

    int written = launch_after(READ WRITE, EXEC_OBJECT_ASYNC, decode(PARTNER_EXPLICIT));
    await(start_job(PARTNER_EXPLICIT, written));
    EXPECT_DATA(0, DECODED);
    ck_assert_uint_eq(shared.encoded, STORED);
}

TEST(waits_of_the_host_order_an_undeclared_write)
{
    share();
    encode();
    ck_assert_int_eq(poll_for(shared.dma_buf, POLLOUT, -1), POLLOUT);
    launch(WRITE, EXEC_OBJECT_ASYNC);
    rig_wait();
    await(encode());
    ck_assert_uint_eq(shared.encoded, STORED);
}

TEST(a_batch_that_only_lists_the_object_needs_no_order)
{
    share();
    decode(PARTNER_HELD);
    await(launch("", EXEC_OBJECT_ASYNC));
    ck_assert_int_eq(poll_for(shared.dma_buf, POLLIN, 0), 0);
}

TEST(two_readers_need_no_order)
{
    share();
    decode(0);
    start_job(PARTNER_HELD, -1);
    await(launch(READ, 0));
    EXPECT_DATA(0, DECODED);
}

TEST(the_processor_waits_as_reader_or_as_writer)
{
    struct drm_i915_gem_busy busy;

    share();

    const uint32_t *mapped = map(PROT_READ);
    decode(0);
    ck_assert_uint_eq(*mapped, 0);
    sync_access(DMA_BUF_SYNC_READ);
    ck_assert_uint_eq(*mapped, DECODED);
    sync_access(DMA_BUF_SYNC_READ | DMA_BUF_SYNC_END);

    start_job(PARTNER_HELD, -1);
    sync_access(DMA_BUF_SYNC_READ);
    busy.handle = shared.handle;
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_BUSY, &busy), 0);
    ck_assert_uint_eq(busy.busy, 0x10000 << I915_ENGINE_CLASS_VIDEO);
    ck_assert_int_eq(poll_for(shared.dma_buf, POLLIN | POLLOUT, 0), POLLIN);
}

TEST(a_fence_travels_through_every_kind_of_holder)
{
    struct drm_syncobj_create object = {0};
    struct dma_buf_export_sync_file exported = {.flags = DMA_BUF_SYNC_READ};
    struct sync_file_info status = {0};

    share();
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_SYNCOBJ_CREATE, &object), 0);

    struct drm_syncobj_handle holder = {object.handle, DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE,
                                        decode(PARTNER_EXPLICIT | PARTNER_HELD)};
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, &holder), 0);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, &holder), 0);

    struct sync_merge_data merged = {.fd2 = holder.fd};
    ck_assert_int_eq(call(launch("", 0), SYNC_IOC_MERGE, &merged), 0);

    struct dma_buf_import_sync_file imported = {DMA_BUF_SYNC_WRITE, merged.fence};
    ck_assert_int_eq(call(shared.dma_buf, DMA_BUF_IOCTL_IMPORT_SYNC_FILE, &imported), 0);
    ck_assert_int_eq(call(shared.dma_buf, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &exported), 0);
    rig_wait();
    ck_assert(call(exported.fd, SYNC_IOC_FILE_INFO, &status) == 0 && status.status == 0);
    ck_assert_int_eq(call(shared.dma_buf, PARTNER_RELEASE, NULL), 0);
    await(exported.fd);
    ck_assert_uint_eq(*map(PROT_READ), DECODED);
}

/* The rig's batch has ended by the time of the other access, but nothing has told the host so. */
static void write_unannounced(void)
{
    const uint32_t *mapped = map(PROT_READ);

    launch(WRITE, EXEC_OBJECT_ASYNC);
    while (__atomic_load_n(mapped, __ATOMIC_RELAXED) != STORED)
        usleep(1000);
}

static void finish_all(void)
{
    rig_wait();
    poll_for(shared.dma_buf, POLLOUT, -1);
}

TEST(an_access_that_nothing_orders_stops_the_simulator)
{
    const char *undeclared = "a batch without EXEC_OBJECT_WRITE writes it, and then";
    struct drm_i915_gem_set_domain domain = {1, I915_GEM_DOMAIN_CPU};

    EXPECT_STOP("an encoder reads it, and then a batch without EXEC_OBJECT_WRITE writes", share(), encode(),
                launch(READ WRITE, EXEC_OBJECT_ASYNC), finish_all());
    EXPECT_STOP("a decoder writes it, and then a batch", share(), decode(0), launch(READ, EXEC_OBJECT_ASYNC),
                finish_all());
    EXPECT_STOP("a decoder writes it, and then a batch", share(), decode(PARTNER_EXPLICIT),
                launch(READ, EXEC_OBJECT_WRITE), finish_all());
    EXPECT_STOP(undeclared, share(), write_unannounced(), encode(), finish_all());
    EXPECT_STOP(undeclared, share(), write_unannounced(), sync_access(DMA_BUF_SYNC_READ), finish_all());
    EXPECT_STOP(undeclared, share(), write_unannounced(),
                call(shared.owner, DRM_IOCTL_I915_GEM_SET_DOMAIN, &domain), finish_all());
    EXPECT_STOP("the processor writes it, and then a batch", share(), sync_access(DMA_BUF_SYNC_RW),
                launch(READ, 0), finish_all());
    EXPECT_STOP("was written while an encoder was using it", share(), encode(), *map(PROT_WRITE) = 1,
                finish_all());
}

TEST(a_write_must_be_declared_unless_it_is_explicitly_synchronised)
{
    EXPECT_STOP("writes a shared object without EXEC_OBJECT_WRITE", share(), launch(READ WRITE, 0),
                finish_all());
}

TEST(without_a_shared_cache_an_importer_must_announce_its_accesses)
{
    setenv("CRULLER_SIM_DEVICE", "glk", true);
    share();

    uint32_t *memory = map(PROT_READ | PROT_WRITE);
    struct drm_i915_gem_mmap mapping = {shared.handle, .size = SHARED_BYTES};
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_MMAP, &mapping), 0);

    uint32_t *cached = (uint32_t *)mapping.addr_ptr;
    memory[0] = DECODED;
    ck_assert_uint_eq(cached[0], 0);
    sync_access(DMA_BUF_SYNC_RW);
    ck_assert_uint_eq(cached[0], DECODED);
    cached[1] = STORED;
    ck_assert_uint_eq(memory[1], 0);
    sync_access(DMA_BUF_SYNC_RW | DMA_BUF_SYNC_END);
    ck_assert_uint_eq(memory[1], STORED);
}

TEST(only_the_dma_buf_maps_the_memory_of_another_device)
{
    share();
    ck_assert_int_eq(call(shared.dma_buf, PARTNER_DISOWN, NULL), 0);
    ck_assert_int_eq(
        rig_ioctl(DRM_IOCTL_I915_GEM_MMAP, &(struct drm_i915_gem_mmap){shared.handle, .size = 1}), ENXIO);
    ck_assert_ptr_ne(map(PROT_READ), MAP_FAILED);
}

TEST(a_fault_leaves_work_pending_on_each_export)
{
    EXPECT_STOP("a decoder writes it", setenv("CRULLER_SIM_FAULT", "late-writer", true), share(),
                launch(READ, EXEC_OBJECT_ASYNC), finish_all());
    EXPECT_STOP("an encoder reads it", setenv("CRULLER_SIM_FAULT", "late-reader", true), share(),
                launch(WRITE, EXEC_OBJECT_ASYNC), finish_all());
}
