/* What a thread starts with: r0, the local ids, the cross-thread payload, and the tables that messages index.
 */
#include "backend/select/selector.h"
#include "hw/messages.h"
#include "program/binary.h"

/* Three-source instructions take no immediates. A constant in the payload costs no instruction, but holds its
 * register from the start. */
enum { MAX_LITERAL_BYTES = 6 * GEN_GRF_BYTES, MAX_PAYLOAD_BYTES = 96 * GEN_GRF_BYTES };

static uint32_t add_pinned(struct selector *s, unsigned bytes)
{
    return mir_add_vreg(s->function, (struct mir_vreg){.bytes = bytes, .is_pinned = true});
}

static struct mir_operand add_field(struct selector *s, struct cruller_field field, unsigned alignment)
{
    struct cruller_kernel *kernel = &s->function->kernel;

    field.offset = align_up(kernel->payload_bytes, alignment);
    kernel->payload_bytes = field.offset + field.size;
    vec_push(s->function->arena, &s->fields, field);
    if (field.offset / GEN_GRF_BYTES == s->payload.count)
        vec_push(s->function->arena, &s->payload, add_pinned(s, GEN_GRF_BYTES));

    struct mir_operand operand = mir_reg(s->function, vec_last(&s->payload), GEN_UD);
    operand.byte = field.offset % GEN_GRF_BYTES;
    return operand;
}

static struct mir_operand add_literal_word(struct selector *s, uint32_t bits, unsigned alignment)
{
    s->literal_bytes += 4;
    return add_field(s, (struct cruller_field){.kind = CRULLER_FIELD_LITERAL, .index = bits, .size = 4},
                     alignment);
}

struct mir_operand select_literal(struct selector *s, uint64_t bits, enum gen_type type)
{
    bool is_wide = gen_type_size(type) == 8;
    const void *key = (const void *)(uintptr_t)(bits + 1);
    struct mir_operand *place = map_get(&s->literals[is_wide], key);

    if (!place && key && s->literal_bytes < MAX_LITERAL_BYTES) {
        place = arena_new(s->function->arena, struct mir_operand);
        *place = add_literal_word(s, bits, is_wide ? 8 : 4);
        if (is_wide)
            add_literal_word(s, bits >> 32, 4);
        map_set(s->function->arena, &s->literals[is_wide], key, place);
    }
    if (place)
        return retype(*place, type);

    struct mir_operand scalar = select_temp(s, is_wide ? GEN_UQ : GEN_UD, false);
    emit(s, GEN_MOV, scalar, mir_imm(scalar.type, bits));
    return retype(scalar, type);
}

struct mir_operand select_r0(const struct selector *s, unsigned dword)
{
    struct mir_operand operand = mir_reg(s->function, s->function->r0, GEN_UD);

    operand.byte = dword * 4;
    return operand;
}

static unsigned id_bytes(const struct selector *s)
{
    return align_up(s->function->width * sizeof(uint16_t), GEN_GRF_BYTES);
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
    if (leaf->op == IR_LOCAL_ID) {
        s->local_ids[leaf->axis] = add_pinned(s, id_bytes(s));
        return as_lane_words(mir_reg(s->function, s->local_ids[leaf->axis], GEN_UW));
    }

    unsigned size = leaf->type == IR_B64 ? 8 : 4;
    struct cruller_field field = {leaf->field.kind, leaf->field.index, leaf->field.offset, size, 0};
    return add_field(s, field, size);
}

static struct mir_operand lane_numbers(struct selector *s)
{
    uint32_t vreg = mir_add_vreg(s->function, (struct mir_vreg){.bytes = id_bytes(s)});
    struct mir_operand numbers = as_lane_words(mir_reg(s->function, vreg, GEN_UW));

    emit_for_thread(emit(s, GEN_MOV, numbers, {.file = MIR_IMM, .type = GEN_V, .imm = 0x76543210}), 8);
    for (unsigned done = 8; done < s->function->width; done *= 2) {
        struct mir_operand rest = numbers;

        rest.byte = done * sizeof(uint16_t);
        emit_for_thread(emit(s, GEN_ADD, rest, numbers, mir_imm(GEN_UW, done)), done)->merges = true;
    }
    return numbers;
}

/* A thread's scratch holds its spills, whose size is not known yet, and then each lane's variables in turn.
 */
void select_private_base(struct selector *s, const struct ir_inst *inst)
{
    struct mir_operand thread = select_temp(s, GEN_UD, false), start = select_temp(s, GEN_UD, false);
    struct mir_operand lane = select_temp(s, GEN_UD, true);
    struct mir_operand size = select_literal(s, align_up(s->function->kernel.private_bytes, 4), GEN_UD);

    emit(s, GEN_AND, thread, select_r0(s, GEN_R0_SCRATCH),
         mir_imm(GEN_UD, gen_field_mask(GEN_R0_SCRATCH_POINTER)));
    emit(s, GEN_ADD, start, thread, add_literal_word(s, 0, 4));
    s->private_offset_field = s->fields.count;
    emit(s, GEN_MUL, lane, size, lane_numbers(s));
    emit(s, GEN_ADD, select_result(s, inst, UNSIGNED), lane, start);
}

unsigned select_surface(struct selector *s, enum cruller_surface_kind kind, unsigned arg)
{
    vec_foreach (surface, &s->surfaces)
        if (surface->kind == kind && surface->arg == arg)
            return surface - s->surfaces.items;
    vec_push(s->function->arena, &s->surfaces, (struct cruller_surface){kind, arg});
    return s->surfaces.count - 1;
}

unsigned select_sampler(struct selector *s, bool is_arg, unsigned value)
{
    vec_foreach (sampler, &s->samplers)
        if (sampler->is_arg == is_arg && sampler->value == value)
            return sampler - s->samplers.items;
    vec_push(s->function->arena, &s->samplers, (struct cruller_sampler){is_arg, value});
    return s->samplers.count - 1;
}

static void locate_registers(struct selector *s)
{
    struct cruller_kernel *kernel = &s->function->kernel;

    /* A thread's own payload is never empty. */
    kernel->local_id_axes = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (s->local_ids[axis]) {
            mir_vreg(s->function, s->local_ids[axis])->location = GEN_GRF_BYTES + axis * id_bytes(s);
            kernel->local_id_axes = axis + 1;
        }
    }
    for (uint32_t i = 0; i < s->payload.count; i++)
        mir_vreg(s->function, s->payload.items[i])->location =
            (1 + i) * GEN_GRF_BYTES + kernel->local_id_axes * id_bytes(s);
}

static bool within_limit(const struct selector *s, unsigned count, unsigned limit, const char *what,
                         struct text *log)
{
    return count <= limit || log_error(log, "kernel '%s' uses %u %s; the limit is %u",
                                       s->function->kernel.name, count, what, limit);
}

bool select_finish_payload(struct selector *s, struct text *log)
{
    struct cruller_kernel *kernel = &s->function->kernel;

    kernel->simd_width = s->function->width;
    kernel->payload_bytes = s->payload.count * GEN_GRF_BYTES;
    kernel->fields = s->fields.items;
    kernel->field_count = s->fields.count;
    kernel->surfaces = s->surfaces.items;
    kernel->surface_count = s->surfaces.count;
    kernel->samplers = s->samplers.items;
    kernel->sampler_count = s->samplers.count;
    if (s->private_offset_field)
        s->function->private_offset = &kernel->fields[s->private_offset_field - 1];
    locate_registers(s);

    return within_limit(s, kernel->payload_bytes, MAX_PAYLOAD_BYTES, "bytes of arguments", log) &&
           within_limit(s, kernel->surface_count, PROGRAM_MAX_SURFACES, "buffers and images", log) &&
           within_limit(s, kernel->sampler_count, PROGRAM_MAX_SAMPLERS, "samplers", log);
}

void select_copy_r0(struct selector *s, struct mir_operand dst)
{
    struct mir_operand r0 = select_r0(s, 0);

    r0.stride = 1;
    emit_for_thread(emit(s, GEN_MOV, dst, r0), 8);
}
