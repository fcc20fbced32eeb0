#include "utests/sim/rig.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <sysexits.h>

#include "hw/gen7.h"
#include "hw/isa.h"

enum { SIMD16 = 1 };

static const char keep_denormals[] = "(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x4c0:uw {Switch}\n";
static const char prologue[] = "(W) mov (8|M0) r127.0<1>:ud r0.0<8;8,1>:ud\n"
                               "(W) mov (16|M0) r10.0<1>:ud 0:uw\n"
                               "(W) mov (16|M0) r12.0<1>:ud 0:uw\n";
static const char write_results[] = "(W) mov (8|M0) r9.0<1>:ud 0:uw\n"
                                    "(W) send (16|M0) null r9 0xA 0x0A0A0400\n";
static const char end_thread[] = "(W) send (8|M0) null r127 0x27 0x02000010 {EOT}\n";

struct rig rig;
static int child_errors;

int rig_ioctl(unsigned long request, void *argument)
{
    return ioctl(rig.node, request, argument) ? errno : 0;
}

uint32_t *rig_command(uint32_t first_dword, unsigned dwords)
{
    uint32_t *command = rig.next;

    *command = first_dword;
    rig.next += dwords;
    return command;
}

uint32_t *rig_pipe_control(uint32_t flags)
{
    uint32_t *command = rig_emit(PIPE_CONTROL);

    gen_set(command, GEN_PIPE_FLAGS, flags);
    return command;
}

void rig_load_register(uint32_t offset, uint32_t value)
{
    uint32_t *command = rig_emit(MI_LOAD_REGISTER_IMM);

    gen_set(command, GEN_MI_REGISTER, offset);
    gen_set(command, GEN_MI_REGISTER_VALUE, value);
}

void rig_empty_caches(void)
{
    rig_pipe_control(GEN_PIPE_CS_STALL | GEN_PIPE_FLUSH_ALL);
    rig_pipe_control(GEN_PIPE_CS_STALL | GEN_PIPE_SCOREBOARD_STALL);
    rig_pipe_control(GEN_PIPE_CS_STALL | GEN_PIPE_SCOREBOARD_STALL | GEN_PIPE_INVALIDATE_ALL);
}

static void set_up_pipeline(void)
{
    bool is_gen7 = rig.device->has_gen7_layouts;
    unsigned base_dwords = is_gen7 ? GEN_STATE_BASE_ADDRESS_DWORDS : rig.device->base_address_dwords;

    rig_emit(3DSTATE_CC_STATE_POINTERS);
    rig_empty_caches();

    uint32_t *command = rig_emit(PIPELINE_SELECT);
    gen_set(command, GEN_SELECT_MASK, gen_field_mask(GEN_SELECT_PIPELINE));
    gen_set(command, GEN_SELECT_PIPELINE, GEN_PIPELINE_GPGPU);
    if (rig.device->barrier_mode.offset)
        rig_load_register(rig.device->barrier_mode.offset, rig.device->barrier_mode.value);
    if (is_gen7)
        rig_load_register(GEN7_REG_L3_CONTROL,
                          gen_pack(GEN7_L3_LOCAL_MEMORY, true) | gen_pack(GEN7_L3_DATA_WAYS, 16));
    else
        rig_load_register(GEN_REG_L3_CONTROL, rig.device->l3_with_local_memory);

    command = rig_emit(MEDIA_VFE_STATE);
    gen_set(command, GEN_VFE_URB_ENTRIES, 1);
    gen_set(command, GEN7_VFE_GPGPU_MODE, is_gen7);
    gen_set(command, GEN_VFE_SCRATCH_POINTER, RIG_OFFSET(scratch));

    command = rig_command(GEN_STATE_BASE_ADDRESS - GEN_STATE_BASE_ADDRESS_DWORDS + base_dwords, base_dwords);
    if (rig.device->base_address_dwords > gen_field_dword(GEN_BASE_BINDLESS_MODIFY))
        gen_set(command, GEN_BASE_BINDLESS_MODIFY, true);
    for (enum gen_heap heap = 0; heap < GEN_HEAP_COUNT; heap++) {
        gen_set(command, GEN_BASE_MODIFY(heap), true);
        gen_set(command, GEN_BASE_ADDRESS(heap), RIG_ADDRESS);
        if (heap != GEN_HEAP_SURFACE) {
            gen_set(command, GEN_BASE_SIZE_MODIFY(heap), true);
            gen_set(command, GEN_BASE_SIZE(heap), is_gen7 ? UINT32_MAX : sizeof(struct rig_memory));
        }
    }
    rig_empty_caches();

    command = rig_emit(MEDIA_INTERFACE_DESCRIPTOR_LOAD);
    gen_set(command, GEN_LOAD_BYTES, GEN_INTERFACE_DWORDS * sizeof(uint32_t));
    gen_set(command, GEN_LOAD_OFFSET, RIG_OFFSET(interface));
}

static uint32_t *describe_surface(unsigned index, enum gen_surface_type type, enum gen_format_id format,
                                  size_t offset)
{
    uint32_t *surface = rig.memory->surfaces[index];

    rig.memory->binding_table[index] = RIG_OFFSET(surfaces) + index * sizeof(*rig.memory->surfaces);
    gen_set(surface, GEN_SURFACE_TYPE, type);
    gen_set(surface, GEN_SURFACE_FORMAT, format);
    gen_set(surface, GEN_SURFACE_ADDRESS, RIG_ADDRESS + offset);
    return surface;
}

void rig_open(void)
{
    rig.device = gen_device_by_name(getenv("CRULLER_SIM_DEVICE"));
    rig.node = open("/dev/dri/renderD128", O_RDWR | O_CLOEXEC);
    rig.memory = mmap(NULL, sizeof(*rig.memory), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    rig.next = rig.memory->batch;

    struct drm_i915_gem_userptr object = {.user_ptr = (uintptr_t)rig.memory,
                                          .user_size = sizeof(*rig.memory)};
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_USERPTR, &object), 0);
    rig.handle = object.handle;
    gen_set_buffer_elements(describe_surface(0, GEN_SURFACE_BUFFER, GEN_FORMAT_RAW, RIG_OFFSET(data)),
                            sizeof(rig.memory->data));
    set_up_pipeline();
}

uint32_t *rig_image(enum gen_surface_type type, enum gen_format_id format, unsigned width, unsigned height,
                    unsigned pitch)
{
    uint32_t *surface = describe_surface(1, type, format, RIG_OFFSET(image));

    gen_set(surface, GEN_SURFACE_LAST_X, width - 1);
    gen_set(surface, GEN_SURFACE_LAST_Y, height - 1);
    gen_set(surface, GEN_SURFACE_LAST_PITCH_BYTE, pitch - 1);
    gen_set(surface, GEN_SURFACE_HORIZONTAL_ALIGNMENT, GEN_SURFACE_ALIGN_4);
    gen_set(surface, GEN_SURFACE_VERTICAL_ALIGNMENT, GEN_SURFACE_ALIGN_4);
    for (unsigned channel = 0; channel < 4; channel++)
        gen_set(surface, GEN_SURFACE_SWIZZLE(channel), GEN_SWIZZLE_RED + channel);
    return surface;
}

static void assemble(struct launch launch)
{
    int source = memfd_create("source", 0), binary = memfd_create("binary", 0);
    char command[128];

    dprintf(source, "%s%s%s\n%s%s", rig.device->has_float_denormals ? keep_denormals : "", prologue,
            launch.code, launch.keeps_data ? "" : write_results, end_thread);
    snprintf(command, sizeof(command), "iga64 -p=%u%s -Wnone -a /dev/fd/%d -o /dev/fd/%d",
             rig.device->generation, rig.device->has_gen7_layouts ? "p5" : "", source, binary);
    ck_assert_msg(system(command) == 0, "iga64 does not assemble:\n%s", launch.code);
    ck_assert_int_gt(read(binary, rig.memory->code, sizeof(rig.memory->code)), 0);
    close(source);
    close(binary);
}

void rig_load(struct launch launch)
{
    uint32_t *interface = rig.memory->interface, *payload = rig.memory->payload;

    assemble(launch);
    for (unsigned lane = 0; lane < 2 * GEN_GRF_DWORDS; lane++)
        *payload++ = lane;
    for (unsigned i = 0; i < launch.threads * GEN_GRF_DWORDS; i++)
        *payload++ = i / GEN_GRF_DWORDS;

    gen_set(interface, GEN_INTERFACE_KERNEL, RIG_OFFSET(code));
    gen_set(interface, GEN_INTERFACE_KERNEL_SETS_DENORMALS, true);
    gen_set(interface, GEN_INTERFACE_SAMPLERS, RIG_OFFSET(sampler));
    gen_set(interface, GEN_INTERFACE_BINDING_TABLE, RIG_OFFSET(binding_table));
    gen_set(interface, GEN_INTERFACE_THREAD_REGISTERS, 1);
    gen_set(interface, GEN_INTERFACE_CROSS_THREAD_REGISTERS, 2);
    gen_set(interface, GEN_INTERFACE_THREADS, MAX(launch.threads, 1));
    gen_set(interface, GEN_INTERFACE_BARRIER, launch.has_local_memory);
    gen_set(interface, GEN_INTERFACE_LOCAL_MEMORY, launch.has_local_memory);
}

uint32_t *rig_walker(struct launch launch)
{
    uint32_t *walker = rig_emit(GPGPU_WALKER);

    gen_set(walker, GEN_WALKER_DATA_BYTES, sizeof(rig.memory->payload));
    gen_set(walker, GEN_WALKER_DATA_OFFSET, RIG_OFFSET(payload));
    gen_set(walker, GEN_WALKER_SIMD, SIMD16);
    gen_set(walker, GEN_WALKER_LAST_THREAD_X, MAX(launch.threads, 1) - 1);
    gen_set(walker, GEN_WALKER_RIGHT_MASK, launch.last_thread_lanes ? launch.last_thread_lanes : UINT32_MAX);
    gen_set(walker, GEN_WALKER_BOTTOM_MASK, UINT32_MAX);
    for (unsigned axis = 0; axis < 3; axis++)
        gen_set(walker, GEN_WALKER_END_GROUP(axis), axis ? 1 : MAX(launch.groups, 1));
    rig_emit(MEDIA_STATE_FLUSH);
    return walker;
}

struct drm_i915_gem_exec_object2 rig_entry(void)
{
    return (struct drm_i915_gem_exec_object2){
        .handle = rig.handle, .offset = RIG_ADDRESS, .flags = EXEC_OBJECT_PINNED};
}

int rig_submit_entries(struct drm_i915_gem_exec_object2 *entries, unsigned count, uint32_t context)
{
    struct drm_i915_gem_execbuffer2 submission = {
        .buffers_ptr = (uintptr_t)entries,
        .buffer_count = count,
        .batch_start_offset = RIG_OFFSET(batch),
        .flags = I915_EXEC_RENDER | I915_EXEC_NO_RELOC,
        .rsvd1 = context,
    };

    *rig.next = GEN_MI_BATCH_BUFFER_END;
    return rig_ioctl(DRM_IOCTL_I915_GEM_EXECBUFFER2, &submission);
}

void rig_wait(void)
{
    ck_assert_int_eq(
        rig_ioctl(DRM_IOCTL_I915_GEM_WAIT, &(struct drm_i915_gem_wait){rig.handle, .timeout_ns = -1}), 0);
}

void rig_finish(void)
{
    struct drm_i915_gem_exec_object2 entry = rig_entry();

    ck_assert_int_eq(rig_submit_entries(&entry, 1, 0), 0);
    rig_wait();
}

void rig_run(struct launch launch)
{
    if (!rig.memory)
        rig_open();
    rig_load(launch);
    rig_walker(launch);
    rig_finish();
}

void expect_dwords(const uint32_t *found, const uint32_t *wanted, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        ck_assert_msg(found[i] == wanted[i], "dword %u is %#x, not %#x", i, found[i], wanted[i]);
}

bool enter_child(void)
{
    child_errors = memfd_create("errors", 0);
    if (fork())
        return false;
    dup2(child_errors, STDERR_FILENO);
    return true;
}

void expect_child_stop(const char *text)
{
    char message[1024] = "";
    int status;

    ck_assert_int_gt(wait(&status), 0);
    ck_assert_int_ge(pread(child_errors, message, sizeof(message) - 1, 0), 0);
    ck_assert_msg(WIFEXITED(status) && WEXITSTATUS(status) == EX_SOFTWARE && strstr(message, text),
                  "wanted a stop with '%s', got status %#x with '%s'", text, status, message);
    close(child_errors);
}

void rig_spinning_walker(void)
{
    struct launch launch = {"mov (8|M0) r20.0<1>:ud 0:uw\nSPIN:\nsend (1|M0) r21 r20 0xC 0x02106E00\n"
                            "cmp (1|M0) (eq)f0.0 null<1>:d r21.0<0;1,0>:d 0:w\n(W&f0.0) jmpi SPIN",
                            .keeps_data = true};

    rig_load(launch);
    rig_walker(launch);
}
