#include "program/il.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

#include "hw/features.h"

bool is_llvm_bitcode(const void *data, size_t size)
{
    static const char plain[] = "BC\xc0\xde", wrapped[] = "\xde\xc0\x17\x0b";

    return size >= 4 && (memcmp(data, plain, 4) == 0 || memcmp(data, wrapped, 4) == 0);
}

bool is_spirv(const void *data, size_t size)
{
    return size >= sizeof(uint32_t) && spirv_word(data, 0) == SpvMagicNumber;
}

uint32_t spirv_word(const void *module, size_t index)
{
    uint32_t magic, word;

    memcpy(&magic, module, sizeof(magic));
    memcpy(&word, (const char *)module + index * sizeof(word), sizeof(word));
    return magic == SpvMagicNumber ? word : __builtin_bswap32(word);
}

static size_t length_at(const void *module, size_t index)
{
    return spirv_word(module, index) >> SpvWordCountShift;
}

static SpvOp op_at(const void *module, size_t index)
{
    return spirv_word(module, index) & SpvOpCodeMask;
}

bool spirv_is_well_formed(const void *module, size_t size)
{
    size_t count = size / sizeof(uint32_t), index = SPIRV_HEADER_WORDS;

    if (!is_spirv(module, size) || size % sizeof(uint32_t) || count < index ||
        !gen_reads_spirv(spirv_word(module, 1)))
        return false;

    bool is_in_function = false;
    for (; index < count && length_at(module, index); index += length_at(module, index))
        if (op_at(module, index) == SpvOpFunction || op_at(module, index) == SpvOpFunctionEnd)
            is_in_function = op_at(module, index) == SpvOpFunction;
    return index == count && !is_in_function;
}

#define ANY UINT64_MAX

/* The first instruction that starts with these operands, or 0. */
static size_t find(const void *module, size_t size, SpvOp op, const uint64_t *operands, size_t count)
{
    for (size_t index = SPIRV_HEADER_WORDS; index < size / sizeof(uint32_t);
         index += length_at(module, index)) {
        bool matches = op_at(module, index) == op && length_at(module, index) > count;

        for (size_t i = 0; matches && i < count; i++)
            matches = operands[i] == ANY || operands[i] == spirv_word(module, index + 1 + i);
        if (matches)
            return index;
    }
    return 0;
}

#define FIND(op, ...) \
    find(module, size, op, (uint64_t[]){__VA_ARGS__}, ARRAY_SIZE(((uint64_t[]){__VA_ARGS__})))

size_t spirv_constant_size(const void *module, size_t size, uint32_t spec_id)
{
    size_t decoration = FIND(SpvOpDecorate, ANY, SpvDecorationSpecId, spec_id);

    if (!decoration)
        return 0;

    uint32_t id = spirv_word(module, decoration + 1);
    size_t constant = FIND(SpvOpSpecConstant, ANY, id);
    if (!constant)
        return FIND(SpvOpSpecConstantTrue, ANY, id) || FIND(SpvOpSpecConstantFalse, ANY, id);

    uint32_t type_id = spirv_word(module, constant + 1);
    size_t integer = FIND(SpvOpTypeInt, type_id, ANY);
    size_t type = integer ? integer : FIND(SpvOpTypeFloat, type_id, ANY);
    return type ? spirv_word(module, type + 2) / 8 : 0;
}
