#include "frontend/il/spirv/reader.h"
#include "llvm/images.h"

enum { MAX_DEPTH = 255 }; /* SPIR-V's own limit. */

static struct type *define(struct reader *r, LLVMTypeRef llvm, uint64_t scalars)
{
    struct type *type = arena_new(r->arena, struct type);

    require(r, scalars <= UINT32_MAX, "the type has 2^32 or more scalars");
    *type = (struct type){.op = r->op, .llvm = llvm, .scalars = scalars};
    return r->result->as_type = type;
}

static void nest(struct reader *r, struct type *outer, const struct type *inner)
{
    require(r, inner->depth < MAX_DEPTH, "types are nested more than 255 deep");
    outer->depth = MAX(outer->depth, inner->depth + 1);
}

READER(read_void)
{
    define(r, LLVMVoidTypeInContext(r->ctx->llvm), 0);
    return NULL;
}

/* The detail is the width, if the instruction does not give it. */
READER(read_integer)
{
    uint32_t bits = rule->detail ? (uint32_t)rule->detail : take_word(r);

    if (!rule->detail && !is_machine_width(bits))
        fail(r, "integers of %u bits are not supported", bits);
    define(r, int_type(r->ctx, bits), 1);
    return ignore(r, rule);
}

READER(read_float)
{
    LLVMContextRef llvm = r->ctx->llvm;
    uint32_t bits = take_word(r);

    if (bits == 16)
        define(r, LLVMHalfTypeInContext(llvm), 1);
    else if (bits == 32)
        define(r, LLVMFloatTypeInContext(llvm), 1);
    else if (bits == 64)
        define(r, LLVMDoubleTypeInContext(llvm), 1);
    else
        fail(r, "floats of %u bits are not supported", bits);
    return NULL;
}

static void define_sequence(struct reader *r, LLVMTypeRef llvm, const struct type *element, uint32_t count)
{
    struct type *type = define(r, llvm, element->scalars * count);

    type->element = element;
    type->count = count;
    nest(r, type, element);
}

READER(read_vector)
{
    const struct type *element = take_type(r);
    uint32_t count = take_word(r);

    require(r, kind_of(element->llvm) && !is_vector(element->llvm),
            "the component must be a number or a bool");
    if (count != 3 && (count < 2 || count > 16 || !is_pow2(count)))
        fail(r, "vectors of %u components are not supported", count);
    define_sequence(r, LLVMVectorType(element->llvm, count), element, count);
    return NULL;
}

READER(read_array)
{
    const struct type *element = take_sized_type(r);
    uint64_t count = take_constant(r);

    require(r, count && count <= UINT32_MAX, "the length must be from 1 to 2^32 - 1");
    define_sequence(r, LLVMArrayType2(element->llvm, count), element, count);
    return NULL;
}

/* Takes the rest of the operands, and gives their types in LLVM. */
static LLVMTypeRef *take_members(struct reader *r, struct type *type)
{
    type->count = r->end - r->next;
    type->members = arena_array(r->arena, const struct type *, type->count);

    LLVMTypeRef *members = arena_array(r->arena, LLVMTypeRef, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        type->members[i] = take_sized_type(r);
        members[i] = type->members[i]->llvm;
        nest(r, type, type->members[i]);
    }
    return members;
}

/* It has a name, so that a message need not spell it out. */
READER(read_struct)
{
    struct type *type =
        define(r, LLVMStructCreateNamed(r->ctx->llvm, arena_printf(r->arena, "struct.%u", r->result->id)), 0);
    LLVMTypeRef *members = take_members(r, type);

    for (uint32_t i = 0; i < type->count; i++)
        type->scalars += type->members[i]->scalars;
    type->scalars = MAX(type->scalars, 1);
    require(r, type->scalars <= UINT32_MAX, "the type has 2^32 or more scalars");
    LLVMStructSetBody(type->llvm, members, type->count, r->result->decorations[PACKED] != NULL);
    return NULL;
}

READER(read_opaque)
{
    define(r, LLVMStructCreateNamed(r->ctx->llvm, take_string(r)), 0);
    return NULL;
}

READER(read_function_type)
{
    const struct type *result = take_type(r);
    struct type *type = define(r, NULL, 0);
    LLVMTypeRef *parameters = take_members(r, type);

    require(r, result->scalars || result->op == SpvOpTypeVoid, "a function cannot return this type");
    type->element = result;
    type->llvm = LLVMFunctionType(result->llvm, parameters, type->count, false);
    return NULL;
}

unsigned address_space(struct reader *r, SpvStorageClass storage)
{
    switch (storage) {
    case SpvStorageClassFunction:
    case SpvStorageClassInput:
        return SPACE_PRIVATE;
    case SpvStorageClassCrossWorkgroup:
        return SPACE_GLOBAL;
    case SpvStorageClassUniformConstant:
        return SPACE_CONSTANT;
    case SpvStorageClassWorkgroup:
        return SPACE_LOCAL;
    case SpvStorageClassGeneric:
        return SPACE_GENERIC;
    default:
        fail_unsupported(r, "storage class", spirv_storage_classes, storage);
    }
}

/* OpTypeForwardPointer leaves the target for later. */
READER(read_pointer)
{
    struct entry *entry = r->result ? r->result : take_id(r);
    LLVMTypeRef llvm = LLVMPointerTypeInContext(r->ctx->llvm, address_space(r, take_word(r)));

    if (!entry->as_type) {
        require(r, entry->op == SpvOpNop, "the id is defined twice");
        entry->as_type = arena_new(r->arena, struct type);
        *entry->as_type = (struct type){.op = SpvOpTypePointer, .llvm = llvm, .scalars = 1};
    }
    require(r, entry->as_type->llvm == llvm, "the storage class is not the one that was announced");
    if (r->result)
        entry->as_type->element = take_type(r);
    return NULL;
}

READER(read_image)
{
    take_type(r);

    uint32_t dim = take_word(r), depth = take_word(r), arrayed = take_word(r), multisampled = take_word(r);
    take_word(r);
    take_word(r);

    uint32_t access = take_word(r);
    const struct image_shape *shape = image_shapes;
    while (shape->name &&
           (shape->dim != dim || shape->is_depth != (depth == 1) || shape->is_array != arrayed))
        shape++;
    require(r, !multisampled, "multisampled images are not supported");
    require(r, shape->name && access < IMAGE_ACCESS_COUNT, "OpenCL has no such image");
    define(r, image_type(r->ctx, shape, access), 1);
    return NULL;
}

READER(read_sampled_image)
{
    const struct type *image = take_type(r);
    LLVMTypeRef pair[] = {image->llvm, opaque_type(r->ctx, "spirv.Sampler")};

    require(r, image->op == SpvOpTypeImage, "the operand is not an image");
    define(r, LLVMStructTypeInContext(r->ctx->llvm, pair, ARRAY_SIZE(pair), false), 1);
    return NULL;
}

READER(read_named)
{
    define(r, opaque_type(r->ctx, rule->name), 1);
    return NULL;
}

/* Pipes, queues and the like have the types that passes/handles/lower_handles.c gives them. */
READER(read_pipe)
{
    struct type *type = define(r, LLVMPointerTypeInContext(r->ctx->llvm, SPACE_GLOBAL), 1);

    type->access = take_word(r);
    require(r, type->access < IMAGE_READ_WRITE, "a pipe must be read-only or write-only");
    return NULL;
}

#define TYPE(name, ...) RULE(Type##name, IN_MODULE | HAS_ID, __VA_ARGS__)

const struct rule type_rules[] = {
    TYPE(Void, read_void),
    TYPE(Bool, read_integer, 1),
    TYPE(Int, read_integer),
    TYPE(Float, read_float),
    TYPE(Vector, read_vector),
    TYPE(Array, read_array),
    TYPE(Struct, read_struct),
    TYPE(Opaque, read_opaque),
    TYPE(Function, read_function_type),
    TYPE(Pointer, read_pointer),
    RULE(TypeForwardPointer, IN_MODULE, read_pointer),
    TYPE(Image, read_image),
    TYPE(SampledImage, read_sampled_image),
    TYPE(Sampler, read_named, .name = "spirv.Sampler"),
    TYPE(Event, read_named, .name = "spirv.Event"),
    TYPE(Pipe, read_pipe),
    TYPE(Queue, read_integer, 64),
    TYPE(DeviceEvent, read_integer, 64),
    TYPE(ReserveId, read_integer, 64),
    {0},
};
