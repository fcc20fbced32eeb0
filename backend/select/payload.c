/* What a thread starts with: r0, the local ids, the cross-thread payload, and the tables that messages index.
 */
#include "backend/select/selector.h"
#include "hw/messages.h"
#include "program/binary.h"

/* Three-source instructions take no immediates. A constant in the payload costs no instruction, but holds its
 * register from the start. */
enum { MAX_LITERAL_BYTES = 6 * GEN_GRF_BYTES };

struct mir_operand select_pinned(struct selector *s, enum mir_anchor anchor, unsigned location,
                                 struct mir_vreg shape)
{
    shape.pinned = anchor;
    shape.location = location;
    return mir_reg(s->function, mir_add_vreg(s->function, shape), GEN_UD);
}

/* Returns its offset. */
static unsigned add_field(struct selector *s, struct cruller_field field, unsigned alignment)
{
    struct cruller_kernel *kernel = s->function->kernel;

    field.offset = align_up(kernel->payload_bytes, alignment);
    kernel->payload_bytes = field.offset + field.size;
    vec_push(s->function->arena, &s->payload->fields, field);
    return field.offset;
}

/* A payload that is too long is refused later. */
static struct mir_operand payload_at(struct selector *s, unsigned offset)
{
    unsigned index = MIN(offset, s->function->device->max_payload_bytes) / GEN_GRF_BYTES;

    if (!s->payload_registers[index])
        s->payload_registers[index] = select_pinned(s, MIR_FROM_PAYLOAD, index * GEN_GRF_BYTES,
                                                    (struct mir_vreg){.bytes = GEN_GRF_BYTES})
                                          .vreg;

    struct mir_operand operand = mir_reg(s->function, s->payload_registers[index], GEN_UD);
    operand.byte = offset % GEN_GRF_BYTES;
    return operand;
}

static unsigned add_literal_dword(struct selector *s, uint32_t bits, unsigned alignment)
{
    s->payload->literal_bytes += 4;
    return add_field(s, (struct cruller_field){.kind = CRULLER_FIELD_LITERAL, .index = bits, .size = 4},
                     alignment);
}

struct mir_operand select_literal(struct selector *s, uint64_t bits, enum gen_type type)
{
    bool is_wide = gen_type_size(type) == 8;
    struct map *literals = is_wide ? &s->payload->qword_literals : &s->payload->dword_literals;
    const void *key = (const void *)(uintptr_t)(bits + 1);
    uintptr_t place = (uintptr_t)map_get(literals, key);

    if (!place && key && s->payload->literal_bytes < MAX_LITERAL_BYTES) {
        place = add_literal_dword(s, bits, is_wide ? 8 : 4) + 1;
        if (is_wide)
            add_literal_dword(s, bits >> 32, 4);
        map_set(s->function->arena, literals, key, (void *)place);
    }
    if (place)
        return retype(payload_at(s, place - 1), type);

    struct mir_operand scalar = select_temp(s, is_wide ? GEN_UQ : GEN_UD, false);
    emit(s, GEN_MOV, scalar, mir_imm(scalar.type, bits));
    return retype(scalar, type);
}

/* A dword of the words 0, 4, 8 and so on. */
static uint32_t pair_of_offsets(unsigned index)
{
    return 8 * index | (8 * index + 4) << 16;
}

struct mir_operand select_dword_offsets(struct selector *s, unsigned count)
{
    struct mir_operand offsets;

    if (count <= 4) {
        offsets = select_literal(s, pair_of_offsets(0) | (uint64_t)pair_of_offsets(1) << 32, GEN_UQ);
    } else {
        if (!s->payload->dword_offsets) {
            s->payload->dword_offsets = add_literal_dword(s, pair_of_offsets(0), GEN_GRF_BYTES) + 1;
            for (unsigned i = 1; i < GEN_GRF_BYTES / 4; i++)
                add_literal_dword(s, pair_of_offsets(i), 4);
        }
        offsets = payload_at(s, s->payload->dword_offsets - 1);
    }
    offsets.type = GEN_UW;
    offsets.stride = 1;
    return offsets;
}

struct mir_operand select_r0(const struct selector *s, unsigned dword)
{
    struct mir_operand operand = mir_reg(s->function, s->function->r0, GEN_UD);

    operand.byte = dword * 4;
    return operand;
}

static unsigned id_bytes(unsigned width)
{
    return align_up(width * sizeof(uint16_t), GEN_GRF_BYTES);
}

static struct mir_operand as_lane_words(struct mir_operand operand)
{
    operand.type = GEN_UW;
    operand.stride = 1;
    return operand;
}

struct mir_operand select_leaf(struct selector *s, const struct ir_inst *leaf)
{
    static const uint8_t group_dwords[] = {GEN_R0_GROUP_X, GEN_R0_GROUP_Y, GEN_R0_GROUP_Z};

    if (leaf->op == IR_GROUP_ID)
        return select_r0(s, group_dwords[leaf->axis]);
    if (leaf->op == IR_LOCAL_ID || leaf->op == IR_FIRST_ID) {
        struct mir_vreg shape = {.bytes = id_bytes(s->function->width)};

        s->function->kernel->local_id_axes = MAX(s->function->kernel->local_id_axes, leaf->axis + 1U);
        struct mir_operand ids =
            as_lane_words(select_pinned(s, MIR_FROM_IDS, leaf->axis * shape.bytes, shape));
        ids.stride = leaf->divergent;
        return ids;
    }

    struct cruller_field field = ir_field_of(leaf);
    return payload_at(s, add_field(s, field, field.size));
}

struct mir_operand select_lane_numbers(struct selector *s)
{
    uint32_t vreg = mir_add_vreg(s->function, (struct mir_vreg){.bytes = id_bytes(s->function->width)});
    struct mir_operand numbers = as_lane_words(mir_reg(s->function, vreg, GEN_UW));

    emit_for_thread(emit(s, GEN_MOV, numbers, {.file = MIR_IMM, .type = GEN_V, .imm = 0x76543210}), 8);
    for (unsigned done = 8; done < s->function->width; done *= 2) {
        struct mir_operand rest = numbers;

        rest.byte = done * sizeof(uint16_t);
        emit_for_thread(emit(s, GEN_ADD, rest, numbers, mir_imm(GEN_UW, done)), done)->merges = true;
    }
    return numbers;
}

struct mir_operand select_private_offset(struct selector *s)
{
    if (!s->payload->private_offset_field) {
        add_literal_dword(s, 0, 4);
        s->payload->private_offset_field = s->payload->fields.count;
    }
    return payload_at(s, s->payload->fields.items[s->payload->private_offset_field - 1].offset);
}

unsigned select_surface(struct selector *s, enum cruller_surface_kind kind, unsigned arg, bool writes)
{
    const struct cruller_kernel *kernel = s->function->kernel;

    if (kernel->far_bytes && kind == CRULLER_SURFACE_ARG && arg == kernel->arg_count)
        kind = CRULLER_SURFACE_FAR_FIELDS;
    vec_foreach (surface, &s->payload->surfaces) {
        if (surface->kind == kind && surface->arg == arg) {
            surface->is_written |= writes;
            return surface - s->payload->surfaces.items;
        }
    }
    vec_push(s->function->arena, &s->payload->surfaces, (struct cruller_surface){kind, arg, writes});
    return s->payload->surfaces.count - 1;
}

unsigned select_sampler(struct selector *s, bool is_arg, unsigned value)
{
    vec_foreach (sampler, &s->payload->samplers)
        if (sampler->is_arg == is_arg && sampler->value == value)
            return sampler - s->payload->samplers.items;
    vec_push(s->function->arena, &s->payload->samplers, (struct cruller_sampler){is_arg, value});
    return s->payload->samplers.count - 1;
}

/* Returns whether they all exist. */
static bool locate_pinned(struct mir_function *function)
{
    const struct cruller_kernel *kernel = function->kernel;
    unsigned ids = kernel->local_id_axes * id_bytes(function->width);
    bool ids_come_last = function->device->uses_curbe;
    const unsigned anchors[] = {
        [MIR_FROM_IDS] = GEN_GRF_BYTES + (ids_come_last ? kernel->payload_bytes : 0),
        [MIR_FROM_PAYLOAD] = GEN_GRF_BYTES + (ids_come_last ? 0 : ids),
        [MIR_FROM_CALL_AREA] = GEN_GRF_BYTES + ids + kernel->payload_bytes,
    };

    vec_foreach (vreg, &function->vregs) {
        if (vreg->pinned && !vreg->bytes)
            vreg->bytes = anchors[MIR_FROM_CALL_AREA];
        vreg->location += anchors[vreg->pinned];
        if (vreg->location + vreg->bytes > MIR_FILE_BYTES / mir_half_count(function, vreg))
            return false;
    }
    return true;
}

static bool within_limit(const struct cruller_kernel *kernel, unsigned count, unsigned limit,
                         const char *what, struct text *log)
{
    return count <= limit ||
           log_error(log, "kernel '%s' uses %u %s; the limit is %u", kernel->name, count, what, limit);
}

bool select_finish_payload(struct mir_unit *unit, const struct payload *payload, struct text *log)
{
    struct cruller_kernel *kernel = &unit->kernel;
    const struct gen_device *device = unit->functions->device;
    unsigned max_samplers = device->has_sampler_pages ? PROGRAM_MAX_SAMPLERS : GEN_SAMPLERS_PER_TABLE;

    /* The hardware takes no cross-thread payload without one for each thread. */
    kernel->local_id_axes = MAX(kernel->local_id_axes, 1);
    kernel->payload_bytes = align_up(kernel->payload_bytes, GEN_GRF_BYTES);
    kernel->fields = payload->fields.items;
    kernel->field_count = payload->fields.count;
    kernel->surfaces = payload->surfaces.items;
    kernel->surface_count = payload->surfaces.count;
    kernel->samplers = payload->samplers.items;
    kernel->sampler_count = payload->samplers.count;
    if (payload->private_offset_field)
        unit->private_offset = &kernel->fields[payload->private_offset_field - 1];

    if (!within_limit(kernel, kernel->payload_bytes, device->max_payload_bytes, "bytes of arguments", log) ||
        !within_limit(kernel, kernel->surface_count, PROGRAM_MAX_SURFACES, "buffers and images", log) ||
        !within_limit(kernel, kernel->sampler_count, max_samplers, "samplers", log))
        return false;
    for (uint32_t i = 0; i < unit->function_count; i++)
        if (!locate_pinned(&unit->functions[i]))
            return log_error(log, "kernel '%s' has too many arguments to call functions as well",
                             kernel->name);
    return true;
}

void select_copy_r0(struct selector *s, struct mir_operand dst)
{
    struct mir_operand r0 = select_r0(s, 0);

    r0.stride = 1;
    emit_for_thread(emit(s, GEN_MOV, dst, r0), 8);
}
