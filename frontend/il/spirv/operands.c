/* Takes the operands of the current instruction, one after another. */
#include "frontend/il/spirv/reader.h"
#include "llvm/images.h"

struct entry *entry_of(struct reader *r, uint32_t id)
{
    enum { BOUND = 3 };

    if (!id || id >= r->module[BOUND])
        fail(r, "the id %u is outside the module's bound", id);

    const void *key = (const void *)(uintptr_t)id;
    struct entry *entry = map_get(&r->entries, key);
    if (!entry) {
        entry = arena_new(r->arena, struct entry);
        entry->id = id;
        map_set(r->arena, &r->entries, key, entry);
    }
    return entry;
}

uint32_t take_word(struct reader *r)
{
    require(r, has_more(r), "an operand is missing");
    return *r->next++;
}

uint64_t take_literal(struct reader *r, LLVMTypeRef type)
{
    uint64_t low = take_word(r);

    return type_bits(r->ctx, type) > 32 ? low | (uint64_t)take_word(r) << 32 : low;
}

const char *take_string(struct reader *r)
{
    const char *text = (const char *)r->next;
    size_t room = (r->end - r->next) * sizeof(uint32_t), length = strnlen(text, room);

    require(r, length < room, "a string has no end");
    r->next += length / sizeof(uint32_t) + 1;
    return text;
}

struct entry *take_id(struct reader *r)
{
    return entry_of(r, take_word(r));
}

const struct type *take_type(struct reader *r)
{
    const struct entry *entry = take_id(r);

    if (!entry->as_type)
        fail(r, "%%%u is not a type", entry->id);
    return entry->as_type;
}

const struct type *take_sized_type(struct reader *r)
{
    const struct type *type = take_type(r);

    require(r, type->scalars, "the type has no size");
    return type;
}

static bool is_made_on_use(const struct entry *entry)
{
    return entry->op == SpvOpConstantSampler || (entry->op == SpvOpVariable && entry->decorations[BUILT_IN]);
}

static void make_in_prologue(struct reader *r, struct entry *entry)
{
    LLVMBasicBlockRef block = LLVMGetInsertBlock(r->builder);

    entry->owner = r->function->value;
    build_before(r->ctx, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(entry->owner)));
    entry->value = entry->op == SpvOpVariable
                       ? build_built_in_variable(r, entry)
                       : build_sampler(r->ctx, const_int(r->ctx->i32, entry->sampler_bits));
    LLVMPositionBuilderAtEnd(r->builder, block);
}

struct entry *take_entry(struct reader *r)
{
    struct entry *entry = take_id(r);
    bool is_local = r->function && entry->owner == r->function->value;

    if (is_made_on_use(entry) && r->function && !is_local) {
        make_in_prologue(r, entry);
        return entry;
    }
    if (!entry->value || !entry->type || !entry->type->scalars || (entry->owner && !is_local))
        fail(r, "%%%u is not a value that is defined here", entry->id);
    return entry;
}

struct entry *take_pointer(struct reader *r)
{
    struct entry *entry = take_entry(r);

    if (entry->type->op != SpvOpTypePointer || !entry->type->element)
        fail(r, "%%%u is not a pointer", entry->id);
    return entry;
}

LLVMValueRef take_value(struct reader *r)
{
    return take_entry(r)->value;
}

static LLVMValueRef checked(struct reader *r, const struct entry *entry, bool has_right_type)
{
    if (!has_right_type)
        fail(r, "%%%u has the wrong type", entry->id);
    return entry->value;
}

LLVMValueRef take_value_of(struct reader *r, LLVMTypeRef type)
{
    const struct entry *entry = take_entry(r);

    return checked(r, entry, LLVMTypeOf(entry->value) == type);
}

LLVMValueRef take_integer(struct reader *r, LLVMTypeRef resized_to)
{
    const struct entry *entry = take_entry(r);

    return build_resize(r->ctx, checked(r, entry, entry->type->op == SpvOpTypeInt), resized_to, false);
}

uint64_t constant_of(struct reader *r, const struct entry *entry)
{
    if (!entry->value || !LLVMIsAConstantInt(entry->value))
        fail(r, "%%%u is not a constant integer", entry->id);
    return LLVMConstIntGetZExtValue(entry->value);
}

uint64_t take_constant(struct reader *r)
{
    return constant_of(r, take_entry(r));
}

enum kind kind_of(LLVMTypeRef type)
{
    LLVMTypeRef lane = lane_type(type);

    return is_float(lane) ? FLOATS : int_width(lane) == 1 ? BOOLS : int_width(lane) ? INTEGERS : 0;
}

LLVMValueRef take_kind(struct reader *r, enum kind kinds)
{
    const struct entry *entry = take_entry(r);

    return checked(r, entry, kind_of(LLVMTypeOf(entry->value)) & kinds);
}

LLVMTypeRef result_type(struct reader *r, enum kind kinds)
{
    require(r, kind_of(r->type->llvm) & kinds, "the result has the wrong type");
    return r->type->llvm;
}

const struct type *pointee_of(struct reader *r, const struct type *pointer)
{
    require(r, pointer->op == SpvOpTypePointer, "the type is not a pointer");
    require(r, pointer->element && pointer->element->scalars, "the pointer's target has no size");
    return pointer->element;
}
