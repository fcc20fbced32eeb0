/* Sources: Intel's compute runtime 24.35 (hw_info_*.cpp, reg_configs.h), IGC 1.0.17537 (visa/HWCaps.inc) and
 * Mesa 24.1 (intel_device_info.c). Where they differ, the row has the more careful of the two. */
#include "hw/device.h"

#include <stdlib.h>
#include <string.h>

#include "hw/chips.h"
#include "hw/commands.h"

/* clang-format off */
#define SINCE_GEN8                                                                                           \
    .has_halves = true, .has_goto = true, .has_qword_immediates = true, .has_wide_ternary = true,            \
    .has_float_denormals = true, .has_a64 = true, .has_data_port_1 = true, .has_typed_reads = true,          \
    .has_sampler_pages = true, .has_cross_thread_data = true, .has_channel_selects = true,                   \
    .max_payload_bytes = 3072, .least_scratch_bytes = 1024, .has_math_immediates = true,                     \
    .has_logic_inversion = true, .has_command_alu = true, .address_registers = 16,                           \
    .max_scratch_registers = 8, .has_subroutines = true, .has_indirect_destination = true,                   \
    .has_simd32 = true, .has_second_half_mach = true, .has_yuv_formats = true,                               \
    .l3_register = GEN_REG_L3_CONTROL

/* The chips of Intel's driver, which alone shows how to do the first three, and of Mesa's iris. */
#define WITH_INTEL_DRIVER                                                                                    \
    .has_sampler_flush = true, .ends_with_interrupt = true, .stops_on_l3_errors = true, .has_iris = true

#define BEFORE_GEN11                                                                                         \
    .encoding = GEN_ENCODING_GEN8, .has_int64 = true, .has_doubles = true, .has_math_macros = true,          \
    .has_align16 = true, .has_byte_src1 = true, .has_vxh_conditions = true, .needs_nop_after_pow = true,     \
    .needs_flags_read = true, .needs_call_switch = true, .has_send_overlap = true, .has_urb_release = true,  \
    .may_prefetch_state = true, .needs_null_colour_state = true, .max_group_size = 256, SINCE_GEN8

#define SINCE_GEN9                                                                                           \
    .has_4gib_surfaces = true, .has_half_math = true, .has_split_send = true, .has_a64_simd16 = true,        \
    .has_float_atomics = true, .has_csel = true, .has_stateless_bytes = true, .has_block_bounds = true,      \
    .has_sample_lz = true, .has_mocs_table = true, .cached_mocs = 2 << 1, .has_preemption = true,            \
    .preemption = {0x2580, 0x60002}, .command_preemption = {0x2580, 0x60004}, .shared_mocs = 1 << 1,         \
    WITH_INTEL_DRIVER

#define CORE                                                                                                 \
    .threads_per_eu = 7, .thread_ids_per_eu = 7, .has_dword_multiply = true, .has_int64_atomics = true,      \
    .has_llc = true, .address_bits = 48, .l3_ways = 96, .l3_without_local_memory = 0x80000340

#define GEN7                                                                                                 \
    .generation = 7, .encoding = GEN_ENCODING_GEN7, .timestamp_hz = 12500000,                                \
    .has_align16 = true, .has_byte_src1 = true, .has_vxh_conditions = true, .has_send_overlap = true,        \
    .has_urb_release = true, .needs_even_writes = true, .needs_data_headers = true,                          \
    .barrier_id_mask = 0x0f000000, .address_bits = 31, .needs_relocations = true,                            \
    .has_command_parser = true, .has_gen7_layouts = true, .uses_curbe = true, .has_row_layouts = true,       \
    .has_linear_local_sizes = true, .may_prefetch_state = true, .needs_stall_partner = true,                 \
    .base_address_dwords = 10, .select_gpgpu = 0x0002, .max_group_size = 256, .has_rigid_regions = true,     \
    .has_short_multiply = true, .needs_compare_switch = true, .has_doubles = true, .call_source_width = 2,   \
    .address_registers = 8, .max_scratch_registers = 4, .walks_from_zero = true, .has_slow_bytes = true,     \
    .truncates_doubles = true, .flushes_by_writing = true, .needs_scoreboard_stall = true,                   \
    .l3_register = 0xb020, .shared_mocs = 0x1, .has_few_known_forms = true

/* Mesa's for kernels. Without local memory its ways would only go to the URB. */
#define L3_SHARES(value) .l3_with_local_memory = (value), .l3_without_local_memory = (value)

/* The credits of L3's queues, and no ways for single kinds of read-only data. */
#define L3_QUEUES(credits) {0xb010, credits}, {0xb024, 0}

/* A thread's id has four bits for its EU, and three for its place there. */
#define GEN75(slices)                                                                                        \
    GEN7, .evidence = GEN_EVIDENCE_GEN75, .threads_per_eu = 7, .thread_ids_per_eu = 7,                       \
    .scratch_slots = (slices) * 2 * 16 * 8, .least_scratch_bytes = 2048, .max_payload_bytes = 3072,          \
    .curbe_registers = 2016, .has_dim = true, .has_wide_ternary = true, .has_data_port_1 = true,             \
    .has_sampler_pages = true, .needs_local_offset = true, .has_cross_thread_data = true,                    \
    .has_channel_selects = true, .has_llc = true, .may_swizzle_tiles = true, .cached_mocs = 0x5,             \
    .needs_narrow_insertion = true, .has_command_alu = true, .has_second_half_mach = true,                   \
    .needs_write_read_back = true, .l3_settings = {L3_QUEUES(0x610000), {0xb038, 0}, {0xe49c, 0x400000}},    \
    L3_SHARES(0x020400a1)

/* The smallest CURBE has 31 registers for each of 32 threads, and the local ids take three. */
#define GEN70(threads)                                                                                       \
    GEN7, .evidence = GEN_EVIDENCE_GEN7, .threads_per_eu = (threads), .thread_ids_per_eu = (threads),        \
    .scratch_slots = 2 * 8 * 8, .least_scratch_bytes = 1024, .max_payload_bytes = 896,                       \
    .hides_topology = true, .has_small_scratch = true, .counts_double_halves = true, .has_short_jmpi = true, \
    .needs_dword_compare = true, .needs_first_accumulator = true, .needs_narrow_compares = true,             \
    .avoids_byte_reads = true

#define GEN8                                                                                                 \
    BEFORE_GEN11, .generation = 8, .timestamp_hz = 12500000, .min_max_signals = true,                        \
    .fdiv_loses_denormals = true, .needs_even_writes = true, .needs_data_headers = true,                     \
    .barrier_id_mask = 0x0f000000, .has_linear_local_sizes = true, .has_row_layouts = true,                  \
    .base_address_dwords = 16, .cached_mocs = 0x78, .select_gpgpu = 0x0002, .needs_stall_partner = true,     \
    .needs_scoreboard_stall = true, .corrupts_upper_dwords = true, .blends_missing_alpha = true,             \
    .shared_mocs = 0x18, .needs_byte_header = true

#define GEN8_CORE(slices)                                                                                    \
    GEN8, CORE, .evidence = GEN_EVIDENCE_GEN8, .timing = &gen8_timing,                                       \
    .scratch_slots = (slices) * 3 * 8 * 7, .spare_scratch_slots = 8 * 7, WITH_INTEL_DRIVER,                  \
    .preemption = {0x2248, 0x4}, .l3_with_local_memory = 0x60000321, .needs_l3_flush = true,                 \
    .has_l3_queue = true

#define GEN8_ATOM                                                                                            \
    GEN8, .evidence = GEN_EVIDENCE_GEN8_ATOM, .timing = &gen9_atom_timing, .threads_per_eu = 7,              \
    .thread_ids_per_eu = 7, .scratch_slots = 2 * 8 * 7, .has_strict_qwords = true, .has_mixed_float = true,  \
    .address_bits = 32, .l3_ways = 96, .l3_with_local_memory = 0x60000121,                                   \
    .l3_without_local_memory = 0x60000160, .flushes_by_writing = true, .uses_curbe = true,                   \
    .curbe_registers = 992

#define GEN9                                                                                                 \
    BEFORE_GEN11, SINCE_GEN9, .generation = 9, .has_mixed_float = true, .call_source_width = 2,              \
    .barrier_id_mask = 0x8f000000, .needs_sampler_header = true, .needs_long_samples = true,                 \
    .needs_barrier_reset = true, .base_address_dwords = 19, .select_gpgpu = 0x1312,                          \
    .arbitration = {0xe404, 0x100}, .needs_early_stall = true, .l3_with_local_memory = 0x60000321,           \
    .has_l3_queue = true

#define GEN9_CORE(slices)                                                                                    \
    GEN9, CORE, .evidence = GEN_EVIDENCE_GEN9_CORE, .timing = &gen9_core_timing,                             \
    .scratch_slots = (slices) * 4 * 8 * 7, .timestamp_hz = 12000000

/* The HD 500 has one bank of L3, with too few ways for the Core parts' layout without local memory. */
#define GEN9_ATOM                                                                                            \
    GEN9, .evidence = GEN_EVIDENCE_GEN9_ATOM, .timing = &gen9_atom_timing, .threads_per_eu = 6,              \
    .thread_ids_per_eu = 6, .scratch_slots = 3 * 6 * 6, .spare_scratch_slots = 6 * 6,                        \
    .timestamp_hz = 19200000, .has_strict_qwords = true, .address_bits = 48, .l3_ways = 80,                  \
    .l3_without_local_memory = 0x60000321

/* A group must fit a subslice as SIMD8 threads. */
#define GEN11(eus)                                                                                           \
    SINCE_GEN9, .generation = 11, .encoding = GEN_ENCODING_GEN11, .evidence = GEN_EVIDENCE_GEN11,            \
    .threads_per_eu = 7, .thread_ids_per_eu = 8, .timestamp_hz = 12000000,                                   \
    .has_rotate = true, .goto_takes_true = true, .has_low_mach = true, .has_no_preempt = true,               \
    .has_wide_subslice_ids = true, .call_source_width = 4, .has_bindless_samplers = true,                    \
    .needs_r2_unpreempted = true, .needs_final_fence = true, .needs_fence_commit = true,                     \
    .has_read_only_cache = true, .has_local_fence = true, .has_local_blocks = true,                          \
    .barrier_id_mask = 0x7f000000, .has_llc = true, .base_address_dwords = 22, .l3_ways = 96,                \
    .l3_with_local_memory = 0xa0000720, .l3_without_local_memory = 0xa0000720, .select_gpgpu = 0x5312,       \
    .arbitration = {0xe48c, 0xc0008}, .coherency = {0xe5f4, 0x100010}, .discards_taps = true,                \
    .has_thread_preemption_bit = true, .has_wide_binding_tables = true, SINCE_GEN8,                          \
    .max_group_size = (eus) > 4 ? 256 : 128

#define GEN11_CORE(eus)                                                                                      \
    GEN11(eus), .timing = &gen11_core_timing, .scratch_slots = 8 * 8 * 8, .address_bits = 48,                \
    .has_int64_atomics = true

#define GEN11_ATOM(eus)                                                                                      \
    GEN11(eus), .timing = &gen11_atom_timing, .scratch_slots = 4 * 8 * 8, .spare_scratch_slots = 4 * 8 * 8,  \
    .address_bits = 36

/* As Intel's compute runtime 24.35 numbers the designs. */
#define IP_VERSION(major, release, revision) .ip_version = (major) << 22 | (release) << 14 | (revision)

/* The clock is that of the family's first chip. */
#define FAMILY_ivb(slices, eus) GEN70((eus) == 6 ? 6 : 8), IP_VERSION(7, 0, 0), .max_clock_mhz = 1150, \
                                .curbe_registers = (eus) == 6 ? 992 : 2016, .timing = &gen7_core_timing, \
                                .has_llc = true, .may_swizzle_tiles = true, .cached_mocs = 0x3, \
                                L3_SHARES(0x020400a1), .l3_settings = {L3_QUEUES(0x730000)}
#define FAMILY_byt(slices, eus) GEN70(8),          IP_VERSION(7, 1, 0), .curbe_registers = 992, \
                                .max_clock_mhz = 850, .cached_mocs = 0x1, .timing = &gen7_atom_timing, \
                                L3_SHARES(0x01040011), .l3_settings = {L3_QUEUES(0xd30000)}
#define FAMILY_hsw(slices, eus) GEN75(slices),     IP_VERSION(7, 5, 0), .max_clock_mhz = 1200, \
                                .timing = &gen75_timing
#define FAMILY_chv(slices, eus) GEN8_ATOM,         IP_VERSION(8, 1, 0), .max_clock_mhz = 600
#define FAMILY_bdw(slices, eus) GEN8_CORE(slices), IP_VERSION(8, 0, 0), .max_clock_mhz = 950
#define FAMILY_skl(slices, eus) GEN9_CORE(slices), IP_VERSION(9, 0, 9), .max_clock_mhz = 1150
#define FAMILY_kbl(slices, eus) GEN9_CORE(slices), IP_VERSION(9, 1, 9), .max_clock_mhz = 1150
#define FAMILY_aml(slices, eus) GEN9_CORE(slices), IP_VERSION(9, 6, 0), .max_clock_mhz = 1050
#define FAMILY_cfl(slices, eus) GEN9_CORE(slices), IP_VERSION(9, 2, 9), .max_clock_mhz = 1200
#define FAMILY_whl(slices, eus) GEN9_CORE(slices), IP_VERSION(9, 5, 0), .max_clock_mhz = 1150
#define FAMILY_cml(slices, eus) GEN9_CORE(slices), IP_VERSION(9, 7, 0), .max_clock_mhz = 1200
#define FAMILY_apl(slices, eus) GEN9_ATOM,         IP_VERSION(9, 3, 0), .max_clock_mhz = 750
#define FAMILY_glk(slices, eus) GEN9_ATOM,         IP_VERSION(9, 4, 0), .max_clock_mhz = 800, \
                                .barrier_mode = {0x731c, 0x800000}
#define FAMILY_icl(slices, eus) GEN11_CORE(eus),   IP_VERSION(11, 0, 0), .max_clock_mhz = 1100
#define FAMILY_ehl(slices, eus) GEN11_ATOM(eus),   IP_VERSION(11, 2, 0), .max_clock_mhz = 850
#define FAMILY_jsl(slices, eus) GEN11_ATOM(eus),   IP_VERSION(11, 2, 0), .max_clock_mhz = 900

#define ROW(family, id, slice_count, subslices, eus, marketing)                                              \
    {.name = #family, .marketing_name = "Intel(R) " marketing, .pci_id = (id), .slices = (slice_count),      \
     .subslices_per_slice = (subslices), .eus_per_subslice = (eus),                                          \
     .local_memory_bytes = 64 << 10, FAMILY_##family(slice_count, eus)},
/* clang-format on */

/* The first row is the default. */
static const struct gen_device devices[] = {GEN_CHIPS(ROW)};

const struct gen_device *gen_device_at(size_t index)
{
    return index < ARRAY_SIZE(devices) ? &devices[index] : NULL;
}

const struct gen_device *gen_device_by_pci_id(uint32_t pci_id)
{
    for (size_t i = 0; i < ARRAY_SIZE(devices); i++)
        if (devices[i].pci_id == pci_id)
            return &devices[i];
    return NULL;
}

const struct gen_device *gen_device_by_name(const char *name)
{
    static const char *const aliases[][2] = {{"icllp", "icl"}, {"bxt", "apl"}, {"bsw", "chv"}};

    if (!name)
        return devices;
    for (size_t i = 0; i < ARRAY_SIZE(aliases); i++)
        if (strcmp(aliases[i][0], name) == 0)
            name = aliases[i][1];
    for (size_t i = 0; i < ARRAY_SIZE(devices); i++)
        if (strcmp(devices[i].name, name) == 0)
            return &devices[i];

    char *end;
    unsigned long pci_id = strtoul(name, &end, 16);
    return *end || pci_id > UINT16_MAX ? NULL : gen_device_by_pci_id(pci_id);
}

/* Within a generation, the Atom parts only lack things. Code may rely on the limit to a group's size. */
bool gen_device_suits(const struct gen_device *target, const struct gen_device *chip)
{
    return target->generation == chip->generation && target->has_mixed_float == chip->has_mixed_float &&
           target->has_data_port_1 == chip->has_data_port_1 &&
           target->has_strict_qwords >= chip->has_strict_qwords &&
           target->has_dword_multiply <= chip->has_dword_multiply &&
           target->has_int64_atomics <= chip->has_int64_atomics &&
           target->max_group_size >= chip->max_group_size;
}

bool gen_device_offers(const struct gen_device *device, const char *feature)
{
    /* No open driver writes cr0 on Gen7, without which doubles lose their denormals, or sends Haswell's
     * blocks of images to the second port. */
    bool offers_doubles = device->has_doubles && !device->has_few_known_forms;
    bool offers_media_blocks = !device->has_data_port_1 || !device->has_few_known_forms;
    bool keeps_addresses = !device->needs_relocations;
    const struct {
        const char *name;
        bool is_offered;
    } optional[] = {
        {"cl_khr_fp16", device->has_halves},
        {"cl_khr_fp64", offers_doubles},
        {"__opencl_c_fp64", offers_doubles},
        {"cl_khr_int64_base_atomics", device->has_int64_atomics},
        {"cl_khr_int64_extended_atomics", device->has_int64_atomics},
        {"__opencl_c_read_write_images", device->has_sampler_flush},
        {"__opencl_c_program_scope_global_variables", keeps_addresses},
        {"__opencl_c_pipes", keeps_addresses},
        {"__opencl_c_device_enqueue", keeps_addresses},
        {"cl_khr_gl_sharing", device->has_iris},
        {"cl_intel_media_block_io", offers_media_blocks},
        {"cl_intel_spirv_media_block_io", offers_media_blocks},
        {"cl_intel_packed_yuv", device->has_yuv_formats},
        {"cl_intel_planar_yuv", device->has_yuv_formats},
        {"cl_intel_unified_shared_memory", keeps_addresses},
    };

    for (size_t i = 0; i < ARRAY_SIZE(optional); i++)
        if (strcmp(optional[i].name, feature) == 0)
            return optional[i].is_offered;
    return true;
}

/* Sizes are powers of two: from 4 KiB and counted in those on Gen8, later from 1 KiB and by their logarithm.
 */
enum { LINEAR_LOCAL_UNIT = 4096, LEAST_LOCAL_SIZE = 1024, LAST_LOCAL_CODE = 7 };

unsigned gen_local_size_code(const struct gen_device *device, uint32_t bytes)
{
    if (!bytes)
        return 0;
    if (device->has_linear_local_sizes)
        return 1u << log2_ceil(div_round_up(bytes, LINEAR_LOCAL_UNIT));
    return log2_ceil(div_round_up(bytes, LEAST_LOCAL_SIZE)) + 1;
}

uint32_t gen_local_size(const struct gen_device *device, unsigned code)
{
    if (!code)
        return 0;
    if (device->has_linear_local_sizes)
        return is_pow2(code) ? code * LINEAR_LOCAL_UNIT : UINT32_MAX;
    return code <= LAST_LOCAL_CODE ? (uint32_t)LEAST_LOCAL_SIZE << (code - 1) : UINT32_MAX;
}
