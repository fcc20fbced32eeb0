/* Loads, stores, atomics and images. */
#include <CL/cl.h>

#include "ir/block_shape.h"
#include "ir/llvm/translator.h"
#include "llvm/legal.h"

enum { MAX_COORDINATES = 3 };

/* Sets the space of `access`, and its first source. */
static void set_address(struct translator *t, struct ir_inst *access, LLVMValueRef pointer)
{
    access->space = ir_space_of(LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)));

    enum ir_type type = access->space == IR_SPACE_GLOBAL ? IR_B64 : IR_B32;
    struct ir_inst *address = LLVMIsAIntToPtrInst(pointer) ? translate_operand(t, pointer, 0) : NULL;
    if (!address || address->type != type)
        address = translate_refuse(t, "an address that does not come from an integer", type);

    if (access->space >= IR_SPACE_ARG &&
        t->unit->kernel->args[access->space - IR_SPACE_ARG].qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT)
        access->flags |= IR_RESTRICT;
    access->src[0] = address;
    access->src_count = 1;
}

static void describe_access(struct translator *t, struct ir_inst *access, LLVMValueRef inst, LLVMTypeRef type)
{
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    LLVMTypeRef element = is_vector ? LLVMGetElementType(type) : type;
    unsigned count = is_vector ? LLVMGetVectorSize(type) : 1;
    unsigned bits = LLVMGetTypeKind(element) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(element) : 0;

    access->bytes = bits / 8 * count;
    if (is_vector ? bits != 32 || count > IR_MAX_TUPLE : bits != 8 && bits != 16 && bits != 32) {
        translate_refuse(t, "an access of a type that has no message", IR_B32);
        access->bytes = 4;
    }
    if (LLVMGetVolatile(inst))
        access->flags |= IR_VOLATILE;
    if (LLVMGetAlignment(inst) < MIN(access->bytes, 4U))
        access->flags |= IR_UNALIGNED;
}

struct ir_inst *translate_load(struct translator *t, LLVMValueRef load)
{
    struct ir_inst *address, access = {.op = IR_LOAD, .type = IR_TUPLE, .src = &address};

    set_address(t, &access, LLVMGetOperand(load, 0));
    describe_access(t, &access, load, LLVMTypeOf(load));
    if (!(access.flags & IR_VOLATILE) && LLVMGetMetadata(load, t->invariant_kind))
        access.flags |= IR_INVARIANT;

    struct ir_inst *tuple = ir_build(&t->b, &access);
    return translate_type(LLVMTypeOf(load)) == IR_TUPLE ? tuple : ir_extract(t->b.function, tuple, 0);
}

static struct ir_inst *stored_element(struct translator *t, LLVMValueRef vector, unsigned index)
{
    for (; LLVMIsAInsertElementInst(vector); vector = LLVMGetOperand(vector, 0))
        if (translate_literal(t, vector, 2) == index)
            return translate_operand(t, vector, 1);
    if (!LLVMIsAConstant(vector))
        return translate_refuse(t, "a stored vector that is not built in place", IR_B32);
    return translate_value(t, LLVMGetAggregateElement(vector, index));
}

struct ir_inst *translate_store(struct translator *t, LLVMValueRef store)
{
    struct ir_inst *sources[1 + IR_MAX_TUPLE], access = {.op = IR_STORE, .src = sources};
    LLVMValueRef value = LLVMGetOperand(store, 0);

    set_address(t, &access, LLVMGetOperand(store, 1));
    describe_access(t, &access, store, LLVMTypeOf(value));
    if (translate_type(LLVMTypeOf(value)) != IR_TUPLE)
        sources[access.src_count++] = translate_value(t, value);
    else
        for (unsigned i = 0; i < access.bytes / 4; i++)
            sources[access.src_count++] = stored_element(t, value, i);
    return ir_build(&t->b, &access);
}

struct ir_inst *translate_atomic(struct translator *t, LLVMValueRef call, unsigned operation)
{
    struct ir_inst *sources[3],
        access = {.op = IR_ATOMIC, .type = translate_type(LLVMTypeOf(call)), .src = sources};

    set_address(t, &access, LLVMGetOperand(call, 0));
    access.operation = operation;
    if (access.type == IR_B64 && access.space != IR_SPACE_GLOBAL)
        translate_refuse(t, "a 64-bit atomic outside global memory", IR_B64);
    for (; access.src_count < 2U + (operation == IR_ATOMIC_COMPARE_EXCHANGE); access.src_count++)
        sources[access.src_count] = translate_operand(t, call, access.src_count);
    return ir_build(&t->b, &access);
}

struct ir_inst *translate_image_access(struct translator *t, LLVMValueRef call, unsigned op)
{
    struct ir_inst *sources[MAX_COORDINATES + IR_MAX_TUPLE], access = {.op = op, .src = sources};
    unsigned first_coordinate = op == IR_IMAGE_WRITE ? 1 + IR_MAX_TUPLE : op == IR_SAMPLE ? 2 : 1;

    access.image = translate_parameter(t, LLVMGetOperand(call, 0));
    for (unsigned i = first_coordinate; i < LLVMGetNumArgOperands(call) && access.src_count < MAX_COORDINATES;
         i++)
        sources[access.src_count++] = translate_operand(t, call, i);

    if (op == IR_SAMPLE) {
        LLVMValueRef sampler = LLVMGetOperand(call, 1);

        access.sampler_is_literal = LLVMIsACallInst(sampler) != NULL;
        access.sampler =
            access.sampler_is_literal ? translate_literal(t, sampler, 0) : translate_parameter(t, sampler);
    }
    if (op == IR_IMAGE_WRITE) {
        for (unsigned i = 0; i < IR_MAX_TUPLE; i++)
            sources[access.src_count++] = translate_operand(t, call, 1 + i);
    } else {
        access.type = IR_TUPLE;
        access.flags = IR_INVARIANT;
    }
    return ir_build(&t->b, &access);
}

/* The operands of __gen_media_read and __gen_media_write. */
enum {
    BLOCK_IMAGE,
    BLOCK_X,
    BLOCK_Y,
    BLOCK_ELEMENT_BYTES,
    BLOCK_WIDTH,
    BLOCK_HEIGHT,
    BLOCK_INDEX,
    BLOCK_VALUE
};

/* The limits are those of cl_intel_media_block_io. A width of zero asks for rows of an element a lane. */
static struct block_shape shape_of(struct translator *t, LLVMValueRef call, unsigned element_bytes)
{
    enum { MAX_WIDTH = 32, MAX_BYTES = 256 };
    unsigned bytes = element_bytes * t->unit->width;
    const struct ir_inst *columns = translate_operand(t, call, BLOCK_WIDTH);
    const struct ir_inst *rows = translate_operand(t, call, BLOCK_HEIGHT);

    if (columns->op != IR_CONST || rows->op != IR_CONST) {
        translate_refuse(t, "a media block whose width or height is not a constant", IR_B32);
        return (struct block_shape){0};
    }
    if (!columns->value)
        return block_part(bytes, rows->value, 0, bytes);

    uint64_t width = columns->value * element_bytes;
    if (width % 4 || width > MAX_WIDTH || rows->value << log2_ceil(width) > MAX_BYTES) {
        translate_refuse(
            t, "a media block whose rows are not 4 to 32 bytes in steps of 4, or that is over 256 bytes",
            IR_B32);
        return (struct block_shape){0};
    }
    return block_part(width, rows->value, translate_literal(t, call, BLOCK_INDEX) * bytes, bytes);
}

static struct ir_inst *block_coordinate(struct translator *t, LLVMValueRef call, unsigned operand,
                                        unsigned distance)
{
    struct ir_inst *start = ir_unary(&t->b, IR_FIRST_LANE, translate_operand(t, call, operand));

    return ir_binary_imm(&t->b, IR_ADD, start, distance);
}

struct ir_inst *translate_block_access(struct translator *t, LLVMValueRef call, unsigned op)
{
    struct ir_inst *sources[3],
        access = {.op = op, .type = op == IR_BLOCK_READ ? IR_B32 : IR_VOID, .src = sources};

    access.image = translate_parameter(t, LLVMGetOperand(call, BLOCK_IMAGE));
    access.bytes = translate_literal(t, call, BLOCK_ELEMENT_BYTES);

    struct block_shape shape = shape_of(t, call, access.bytes);
    if (!shape.width)
        return op == IR_BLOCK_READ ? ir_dword(&t->b, 0) : NULL;
    access.width = shape.width;
    access.height = shape.height;
    sources[access.src_count++] = block_coordinate(t, call, BLOCK_X, shape.x);
    sources[access.src_count++] = block_coordinate(t, call, BLOCK_Y, shape.y);
    if (op == IR_BLOCK_WRITE)
        sources[access.src_count++] = translate_operand(t, call, BLOCK_VALUE);
    return ir_build(&t->b, &access);
}
