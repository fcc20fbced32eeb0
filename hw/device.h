/* The chips, and how they differ. */
#pragma once

#include "hw/timing.h"

/* What all of them share. */
enum {
    GEN_VENDOR_ID = 0x8086,
    GEN_NARROWEST_SIMD = 8, /* Of a kernel's threads. */
    GEN_WIDEST_SIMD = 32,
    GEN_FPUS_PER_EU = 2,
    GEN_CACHE_LINE_BYTES = 64, /* Intel, "The Compute Architecture of Intel Processor Graphics Gen9". */
    GEN_BUS_REGISTERS =
        2,                /* That a clock moves to or from a shared function: the Skylake manual, volume 4. */
    GEN_LOCAL_BANKS = 16, /* The Broxton manual, volume 6; as is the next. */
    GEN_BARRIERS_PER_SUBSLICE = 16,
    GEN_SMALL_SCRATCH_BYTES = 12 << 10,
};

/* The type codes and compaction tables of hw/isa/encoding.c. */
enum gen_encoding { GEN_ENCODING_GEN8, GEN_ENCODING_GEN11, GEN_ENCODING_GEN7 };

/* The chips on which a form counts as shown, if a shipped driver uses it on one: hw/evidence.tsv's columns.
 */
enum gen_evidence {
    GEN_EVIDENCE_GEN8,
    GEN_EVIDENCE_GEN9_CORE,
    GEN_EVIDENCE_GEN9_ATOM,
    GEN_EVIDENCE_GEN11,
    GEN_EVIDENCE_GEN8_ATOM,
    GEN_EVIDENCE_GEN75,
    GEN_EVIDENCE_GEN7,
};

/* What a write to a register of the command streamer sets. The offset is zero if the chip has no such thing.
 */
struct gen_setting {
    uint32_t offset, value;
};

struct gen_device {
    const char *name;           /* Of its family, as -d takes it. */
    const char *marketing_name; /* As Intel's driver reports it. */
    uint16_t pci_id;
    uint8_t generation;  /* For people and for binaries. Code asks for a feature instead. */
    uint32_t ip_version; /* What libraries choose their code by. */
    enum gen_encoding encoding;
    enum gen_evidence evidence;
    const struct gen_timing *timing;

    uint8_t slices, subslices_per_slice, eus_per_subslice, threads_per_eu;
    uint8_t thread_ids_per_eu; /* What MEDIA_VFE_STATE counts, in place of the threads. */
    uint16_t scratch_slots; /* Threads index scratch by their place on the chip, fused-off parts included. */
    uint16_t spare_scratch_slots; /* For each slice: what Mesa or Beignet allocates beyond Intel's driver. */
    uint16_t max_clock_mhz;
    uint16_t max_group_size;
    uint32_t local_memory_bytes;
    uint32_t timestamp_hz;
    uint16_t max_payload_bytes; /* Cross-thread, that the compiler may ask for. */
    uint16_t curbe_registers;   /* Where it is used: the most that MEDIA_VFE_STATE can allocate. */
    bool hides_topology;        /* i915 tells neither its subslices nor its EUs. */
    bool has_small_scratch;     /* At most GEN_SMALL_SCRATCH_BYTES for a thread, in steps of 1 KiB. */
    uint16_t least_scratch_bytes;

    /* Instructions. */
    bool has_int64, has_doubles;
    bool has_halves; /* Otherwise only f16to32 and f32to16 know them. */
    bool has_goto;   /* And join. */
    bool has_dim;    /* The instruction that loads a double. */
    bool has_qword_immediates;
    bool has_few_known_forms;  /* Only Beignet and Mesa show what works: see backend/select/known_forms.c. */
    bool truncates_doubles;    /* As it converts them to floats. */
    bool counts_double_halves; /* The regions and execution sizes of doubles count floats. */
    bool has_short_jmpi;       /* Its distance counts 8 bytes, as those of Gen7's other branches do. */
    bool has_wide_ternary;     /* A three-source instruction may have 16 channels. */
    bool has_float_denormals;  /* Otherwise floats are flushed whatever cr0 says. */
    bool has_subroutines;      /* Otherwise the compiler inlines every call. */
    bool has_indirect_destination;
    bool has_simd32;              /* Of a kernel's threads. */
    bool has_second_half_mach;    /* mach works on channels 8 to 15. */
    bool needs_dword_compare;     /* The null destination of a cmp on 16 channels has dwords. */
    bool needs_first_accumulator; /* An integer accumulator is used only on channels 0 to 7. */
    bool needs_narrow_compares;   /* A cmp of 16 dwords has no destination, and no explicit accumulator spans
                                     two registers. */
    bool has_math_immediates;
    bool has_logic_inversion;    /* A logic instruction inverts a negated source. Otherwise it negates it. */
    bool has_rigid_regions;      /* The halves of an instruction step by whole registers. */
    bool has_short_multiply;     /* A mul of two dwords takes the low word of the second. */
    bool needs_compare_switch;   /* A cmp without a destination switches the thread. */
    bool needs_narrow_insertion; /* bfi1 and bfi2 have at most 8 channels. */
    uint8_t address_registers;   /* The words of a0. */
    bool has_dword_multiply;     /* Otherwise the second factor of a mul is a word. */
    bool has_strict_qwords; /* 64-bit operands cannot move within a register, or be indirect or an ARF. */
    bool has_mixed_float;   /* Otherwise only a mov has both float and half operands. */
    bool has_half_math;
    bool has_math_macros;   /* madm, invm and rsqtm. */
    bool has_align16;       /* Three-source instructions use it, and lrp exists. Otherwise they are Align1. */
    bool goto_takes_true;   /* Otherwise the channels whose predicate is false take a forward goto. */
    bool has_low_mach;      /* Without accumulator write, mach gives the low half of the product. */
    bool has_rotate;        /* rol and ror. */
    bool has_byte_src1;     /* Otherwise only the first source can be a byte. */
    bool needs_even_writes; /* A destination's channels divide evenly between its registers, or owords. */
    bool needs_nop_after_pow; /* See gen_validate_pair. */
    bool needs_flags_read;    /* A flag that was written must be read before the thread ends. */
    bool needs_call_switch;   /* A thread switch after a call and at its target: Skylake workaround 0242. */
    bool has_csel;
    bool has_no_preempt;     /* The thread control of that name. */
    bool has_vxh_conditions; /* A conditional modifier goes with a source that has an address for each row. */
    bool has_wide_subslice_ids; /* sr0.0 has three bits for them, and so the EU's id lies lower. */
    uint8_t call_source_width;  /* Of the region that a call's null source must have. Zero for no region. */
    bool fdiv_loses_denormals;  /* math.fdiv gives zero for a denormal divisor. */
    bool min_max_signals;       /* While denormals are kept, sel with a condition picks a signalling NaN. */

    /* Messages. */
    bool has_split_send;
    bool has_send_overlap; /* A response may overwrite its own payload. */
    bool has_a64;          /* Messages with 64-bit addresses. */
    bool has_a64_simd16;
    bool avoids_byte_reads; /* No driver sends a byte scattered read. */
    bool has_slow_bytes;    /* Byte scattered messages are slower than untyped ones. */
    bool needs_byte_header; /* On a byte scattered message that writes dwords to a surface. */
    bool has_data_port_1;   /* Otherwise untyped messages go to port 0, and typed ones to the render cache. */
    bool has_typed_reads;   /* Of every format that can be written. */
    bool has_sampler_flush; /* The message that empties its cache. */
    bool has_sampler_pages; /* A header can point to samplers beyond the first 16. */
    bool needs_local_offset; /* The kernel copies its group's place in local memory from r0 to sr0. */
    bool has_float_atomics, has_int64_atomics;
    bool has_sample_lz;       /* And ld_lz. Without them, the parameters of ld are u, level, v, r. */
    bool needs_data_headers;  /* On typed messages, and on 32-bit stateless ones. */
    bool has_local_fence;     /* Local memory is outside L3, and needs a fence of its own. */
    bool has_stateless_bytes; /* Byte scattered messages take 32-bit stateless addresses. */
    bool has_local_blocks;    /* Oword block messages reach local memory. */
    bool needs_fence_commit;
    bool has_urb_release;       /* The message that ends a thread has a bit that keeps its URB entry. */
    bool has_block_bounds;      /* Oword block messages keep within their surface. */
    bool has_bindless_samplers; /* A bit of the sampler's header, in which r0 has other data, selects them. */
    bool needs_sampler_header;  /* On every message to the sampler, when preemption is on. */
    bool needs_long_samples;    /* No answer of just one register: Skylake workaround 0752. */
    bool needs_barrier_reset;   /* n0.0 is cleared before each barrier. */
    bool needs_r2_unpreempted;  /* A send from r2 holds off preemption. */
    bool needs_final_fence;     /* A thread that has written memory commits it before it ends. */
    bool has_read_only_cache;   /* In the data port. A fence that acquires must invalidate it. */
    uint8_t max_scratch_registers; /* In one message. */
    uint32_t barrier_id_mask; /* A barrier's payload is zero but for these bits of r0.2, in its dword 2. */

    /* Memory and commands. */
    uint8_t address_bits;
    bool
        needs_relocations; /* All processes share an address space, in which i915 places and moves objects. */
    bool has_command_parser; /* i915 checks each batch, and runs a copy. */
    bool has_command_alu;    /* MI_MATH, its registers, and MI_LOAD_REGISTER_REG. */
    bool has_gen7_layouts;   /* Of commands and states. */
    bool uses_curbe;         /* For payloads. A thread then has the cross-thread registers before its own. */
    bool walks_from_zero;    /* A walker's later rows start at group 0, so kernels add the ids of its first
                                group. */
    bool has_cross_thread_data; /* Otherwise the CURBE has a copy of those registers for each thread. */
    bool has_iris;              /* Mesa's OpenGL driver is that, and not crocus. */
    bool has_yuv_formats;       /* That a shipped driver samples in a kernel. */
    bool has_channel_selects;   /* GEN_SURFACE_SWIZZLE. */
    bool may_swizzle_tiles;     /* Bit 6 of an address in a tile may depend on higher ones. i915 tells. */
    bool has_4gib_surfaces;     /* Otherwise a raw buffer surface covers at most 2 GiB. */
    bool has_llc;               /* It shares the processor's last cache. */
    bool has_row_layouts;   /* A 1D array lies as a 2D one does, and the slices of a 3D image have no pitch of
                               their own. */
    bool needs_early_stall; /* Before a PIPE_CONTROL that writes, not just in it: Skylake workaround 0673. */
    bool needs_stall_partner;     /* A PIPE_CONTROL that stalls must flush, write or stall the scoreboard. */
    bool needs_scoreboard_stall;  /* Before the state cache is invalidated. */
    bool flushes_by_writing;      /* A flush is known to be over only when its PIPE_CONTROL has written. */
    bool needs_write_read_back;   /* And that write only when the command streamer has read it. */
    bool ends_with_interrupt;     /* Intel's driver asks for one after each batch. No other does. */
    bool stops_on_l3_errors;      /* GEN_L3_STOP_ON_ERROR must be set. */
    bool needs_l3_flush;          /* Before L3 is divided. */
    bool needs_null_colour_state; /* Before the GPGPU pipeline is selected. */
    bool corrupts_upper_dwords;   /* Of what a PIPE_CONTROL writes. */
    bool blends_missing_alpha;    /* With the border's, for some formats, unless the swizzle makes it one. */
    bool discards_taps;           /* Of a filter, unless GEN_SURFACE_KEEP_ALL_TAPS is set. */
    bool has_thread_preemption_bit; /* GEN_INTERFACE_NO_THREAD_PREEMPTION. */
    bool may_prefetch_state;      /* Otherwise an interface descriptor counts no surfaces and no samplers. */
    bool has_preemption;          /* i915 interrupts a batch for another. */
    bool has_mocs_table;          /* A MOCS field is an index into i915's table, and not the policy itself. */
    bool has_wide_binding_tables; /* GEN_GT_WIDE_BINDING_TABLES. */
    bool has_l3_queue;            /* GEN_REG_L3_QUEUE must change around kernels that fence images. */
    uint16_t select_gpgpu;        /* The low half of PIPELINE_SELECT. */
    bool has_linear_local_sizes;  /* See gen_local_size_code. */
    uint8_t base_address_dwords;  /* The length of STATE_BASE_ADDRESS. */
    uint8_t cached_mocs;          /* The policy that uses every cache, for the MOCS fields. */
    uint8_t shared_mocs;  /* L3, and the last cache only if the page table allows: the display does not snoop
                             it. */
    uint8_t l3_ways;      /* That GEN_REG_L3_CONTROL may share out. */
    uint16_t l3_register; /* GEN_REG_L3_CONTROL, or Gen7's. */
    uint32_t l3_with_local_memory, l3_without_local_memory; /* For that. */
    struct gen_setting l3_settings[4];                      /* That go with either. */
    struct gen_setting preemption, arbitration, coherency;  /* What every context starts by setting. */
    struct gen_setting command_preemption; /* In place of `preemption`: a walker is never interrupted. */
    struct gen_setting barrier_mode;       /* After the GPGPU pipeline is selected. */
};

/* Each gives NULL for a chip that is not supported. */
const struct gen_device *gen_device_by_pci_id(uint32_t pci_id);
const struct gen_device *
gen_device_by_name(const char *name); /* Or a PCI id in text; NULL means the default. */

/* Every chip in turn, and then NULL. Those of a family are together. */
const struct gen_device *gen_device_at(size_t index);

/* Whether code that was compiled for `target` runs on `chip`. */
bool gen_device_suits(const struct gen_device *target, const struct gen_device *chip);

/* False for an extension or a feature of hw/features.h that this chip lacks. */
bool gen_device_offers(const struct gen_device *device, const char *feature);

/* GEN_INTERFACE_LOCAL_MEMORY for at least so many bytes, and the reverse, which is UINT32_MAX if reserved. */
unsigned gen_local_size_code(const struct gen_device *device, uint32_t bytes);
uint32_t gen_local_size(const struct gen_device *device, unsigned code);

static inline unsigned gen_device_eus(const struct gen_device *device)
{
    return device->slices * device->subslices_per_slice * device->eus_per_subslice;
}

/* Whether the timing model has been fitted to measurements of such a chip. */
static inline bool gen_device_is_calibrated(const struct gen_device *device)
{
    return device->timing->fitted_eus == gen_device_eus(device);
}

static inline unsigned gen_device_threads(const struct gen_device *device)
{
    return gen_device_eus(device) * device->threads_per_eu;
}

static inline unsigned gen_device_safe_scratch_slots(const struct gen_device *device)
{
    return device->scratch_slots + device->slices * device->spare_scratch_slots;
}
